"""A real Dask scheduler and two workers, all on loopback."""

import json
import subprocess
import sys

import pytest

pytest.importorskip("distributed")


@pytest.fixture
def cluster(arena):
    processes = []
    address_file = arena.folder / "scheduler.json"

    def dask(*arguments):
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *options]
        processes.append(subprocess.Popen(command, cwd=arena.folder, stderr=subprocess.DEVNULL))

    try:
        dask("scheduler", "--port", "0", "--scheduler-file", address_file)
        arena.wait_for(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        address = json.loads(address_file.read_text())["address"]
        for _ in range(2):
            dask("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", ".")
        yield address, *processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_match_outlives_a_worker_but_not_the_scheduler(arena, cluster):
    psutil = pytest.importorskip("psutil")
    address, scheduler, *workers = cluster
    engines = arena.mock("ucci", "--think", 0.05, logged=True), arena.mock("uci1", logged=True)
    match = (*engines, "--depth", 1, "--max-moves", 6, "--scheduler", address, "--json")

    runner = arena.start(*match, "--games", 100_000)
    arena.wait_for(lambda: all(len(psutil.Process(w.pid).children()) >= 3 for w in workers))
    arena.wait_for(arena.rounds)
    workers[0].kill()
    last = max(arena.rounds()) + 6
    arena.wait_for(lambda: arena.rounds()[:last] == list(range(1, last + 1)))

    scheduler.kill()
    output, errors = runner.communicate(timeout=300)
    assert runner.returncode == 1
    assert "lost touch with the Dask scheduler" in errors
    assert "Traceback" not in errors
    summary = json.loads(output.splitlines()[-1])
    assert summary["endings"] == {"adjudicated-length": len(set(arena.rounds()))}
    arena.wait_for(lambda: not arena.survivors())


def test_a_stopped_match_leaves_nothing_running_on_the_cluster(arena, cluster):
    engines = [arena.mock("uci0", "--think", 5, logged=True)] * 2
    runner = arena.start(*engines, "--depth", 1, "--scheduler", cluster[0], "--concurrency", 1)
    arena.wait_for(lambda: "go depth 1" in arena.heard())
    runner.kill()
    arena.wait_for(lambda: not arena.survivors())
    assert arena.heard().count("go depth 1") < 10


def test_a_bad_address_is_explained(arena):
    done = arena.run("a", "b", "--scheduler", "nonsense://", status=1)
    assert "cannot reach the Dask scheduler" in done.stderr
