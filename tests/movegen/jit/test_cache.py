import os
import shutil
import subprocess
import sys

from movegen.jit import cache


def launch(folder, index=2, **environment):
    return subprocess.run(
        [sys.executable, "-m", "tests.movegen.jit.tiny", str(index)],
        cwd=cache.ROOT,
        env=os.environ | {"HANXIN_CACHE": str(folder)} | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )


def test_a_second_launch_uses_the_cache_and_a_damaged_one_is_replaced(tmp_path):
    assert launch(tmp_path).stdout == "-200 False\n"
    [path] = tmp_path.glob("*.code")
    written = path.stat().st_mtime_ns
    assert launch(tmp_path).stdout == "-200 False\n"
    assert path.stat().st_mtime_ns == written

    path.write_bytes(path.read_bytes()[:-40] + bytes(40 * [255]))
    assert launch(tmp_path).stdout == "-200 False\n"
    assert cache.read_code(path)


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert launch(tmp_path / "file" / "cache").stdout == "-200 False\n"


def test_bounds_checks_catch_a_wild_index(tmp_path):
    assert launch(tmp_path, 2, NUMBA_BOUNDSCHECK="1").returncode == 0
    for index in 3, -1:
        assert "out of bounds in doubled" in launch(tmp_path, index, NUMBA_BOUNDSCHECK="1").stderr


def test_editing_any_callee_renames_the_code(tmp_path, monkeypatch):
    for package in "movegen", "search":
        shutil.copytree(cache.ROOT / package, tmp_path / package)
    monkeypatch.setattr(cache, "ROOT", tmp_path)
    names = set()
    edited = ["movegen/xiangqi/chase.py", "search/tree/margins.py", "movegen/jit/primitives.py"]
    for path in ["search/__init__.py", *edited]:
        with (tmp_path / path).open("a") as file:
            file.write("# Edited\n")
        names.add(cache.code_path("search", "search.xiangqi.worker"))
    assert len(names) == 1 + len(edited)
