import json
import re
import subprocess
import sys

import pytest

from search.base.settings import Settings
from search.training.shards import recipe_of
from search.training.trainer import trainer_for
from search.tree.margins import TUNABLES
from search.xiangqi.nnue.file import NETWORK

SMALL = "--games", 100, "--nodes", 20, "--epochs", 1, "--match-games", 4, "--match-nodes", 100


@pytest.mark.parametrize("variant", ["xiangqi", "janggi"])
def test_the_loop_goes_on_where_it_stopped(command, tmp_path, searcher, variant):
    loop = "train", "loop", tmp_path, "--variant", variant, *SMALL
    assert "Generation 1 against 0: Elo" in command(*loop, "--generations", 1).stdout
    shard = tmp_path / "games" / "1" / "000000.games"
    written = shard.stat().st_mtime_ns

    printed = command(*loop, "--generations", 2).stdout
    assert "Generation 1" not in printed
    assert "from 104 games" in printed  # With those of the first match.
    assert shard.stat().st_mtime_ns == written
    state = json.loads((tmp_path / "loop.json").read_text())
    for result in state["generations"]:
        points = sum(half_points * n for half_points, n in enumerate(result["pentanomial"]))
        assert (sum(result["pentanomial"]), result["promoted"]) == (2, points > 4)
    best = tmp_path / f"{state['best']}.eval"
    assert (tmp_path / "best.eval").read_bytes() == best.read_bytes()
    searcher.configure(Settings(eval_file=str(best)))


def test_each_generation_goes_on_from_the_last_with_a_window_of_games(command, tmp_path):
    def header(number):
        return NETWORK.read(tmp_path / f"{number}.eval")[0]["recipe"]

    loop = "train", "loop", tmp_path, *SMALL, "--window", 2, "--generations", 3
    printed = command(*loop, "--only-main").stdout
    assert re.findall(r"Generation (\d) against", printed) == ["3"]
    assert [header(number)["games"] for number in (1, 2, 3)] == [100, 200, 200]
    assert header(1)["core_hours"] < header(2)["core_hours"] < header(3)["core_hours"]
    assert header(3)["positions"] - header(1)["positions"] > header(3)["samples"]
    assert header(3)["positions"] - header(1)["positions"] < 2 * header(3)["samples"]
    players = [recipe_of(tmp_path / "games" / str(n) / "000000.games")["eval_file"] for n in (2, 3)]
    fingerprint = trainer_for("xiangqi").fingerprint
    assert players == [fingerprint(str(tmp_path / f"{number}.eval")) for number in (1, 2)]
    assert (tmp_path / "latest.eval").read_bytes() == (tmp_path / "3.eval").read_bytes()


def test_the_loop_plays_on_a_cluster(command, tmp_path, cluster_address):
    command("train", "loop", tmp_path, *SMALL, "--generations", 1, "--scheduler", cluster_address)
    (result,) = json.loads((tmp_path / "loop.json").read_text())["generations"]
    assert sum(result["pentanomial"]) == 2


def test_a_start_that_cannot_be_fitted_is_refused_before_any_game(command, tmp_path):
    seed, folder = tmp_path / "seed.net", tmp_path / "run"
    command("train", "seed", "--out", seed)
    refusal = command("train", "loop", folder, "--start", seed, *SMALL, status=1).stderr
    assert "it has 0 of 128 lanes" in refusal
    assert not any(folder.iterdir())


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("{", "is damaged"),
        ('{"job": "tuner", "version": 1}', "is not the state of a training loop"),
        ('{"job": "training loop", "version": 2}', "needs a newer Hanxin"),
    ],
)
def test_a_state_that_cannot_be_used_is_named_and_kept(command, tmp_path, state, cause):
    (tmp_path / "loop.json").write_text(state)
    assert cause in command("train", "loop", tmp_path, *SMALL, status=1).stderr
    assert (tmp_path / "loop.json").read_text() == state


def tune(folder, pairs, *more):
    flags = "--pairs", str(pairs), "--nodes", "100", "--only", "razor", "--rate", "0.5", *more
    tuner = sys.executable, "-m", "engine.training.tuner", folder / "state", "--untimed"
    return subprocess.run([*tuner, *flags], capture_output=True, text=True, check=False)


def test_the_tuner_moves_only_the_chosen_margins_and_resumes_with_its_games(command, tmp_path):
    for pairs in 3, 56:
        assert tune(tmp_path, pairs, "--keep", tmp_path / "games").returncode == 0
        state = json.loads((tmp_path / "state").read_text())
        assert state["pairs"] == pairs
    assert set(state["values"]) == {"razor_base", "razor_per_ply"}
    assert all(value != TUNABLES[name].default for name, value in state["values"].items())
    assert "112 games" in command("train", "summary", tmp_path / "games").stdout
    command("train", "fit", tmp_path / "games", "--out", tmp_path / "fitted", "--epochs", 1)
    assert "trains xiangqi, not janggi" in tune(tmp_path, 60, "--variant", "janggi").stderr


def test_the_tuner_leaves_a_folder_of_other_games_alone(command, tmp_path):
    command("train", "play", tmp_path / "games", "--games", 100, "--nodes", 10)
    assert "another kind" in tune(tmp_path, 1, "--keep", tmp_path / "games").stderr
    assert len(list((tmp_path / "games").iterdir())) == 1
