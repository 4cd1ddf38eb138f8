import json
import subprocess
import sys

import pytest

from search.settings import Settings
from search.tree.margins import TUNABLES

SMALL = "--games", 100, "--nodes", 20, "--epochs", 1, "--match-games", 4, "--match-nodes", 100


@pytest.mark.parametrize("variant", ["xiangqi", "janggi"])
def test_the_loop_goes_on_where_it_stopped(command, tmp_path, searcher, variant):
    loop = "train", "loop", tmp_path, "--variant", variant, *SMALL
    assert "Generation 1 against 0: Elo" in command(*loop, "--generations", 1).stdout
    shard = tmp_path / "games" / "1" / "000000.games"
    written = shard.stat().st_mtime_ns

    printed = command(*loop, "--generations", 2).stdout
    assert "Generation 1" not in printed
    assert "from 200 games" in printed
    assert shard.stat().st_mtime_ns == written
    state = json.loads((tmp_path / "loop.json").read_text())
    for result in state["generations"]:
        points = sum(half_points * n for half_points, n in enumerate(result["pentanomial"]))
        assert (sum(result["pentanomial"]), result["promoted"]) == (2, points > 4)
    best = tmp_path / f"{state['best']}.eval"
    assert (tmp_path / "best.eval").read_bytes() == best.read_bytes()
    searcher.configure(Settings(eval_file=str(best)))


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


def test_the_tuner_moves_only_the_chosen_margins_and_resumes_with_its_games(command, tmp_path):
    def tune(pairs):
        flags = "--pairs", str(pairs), "--nodes", "100", "--only", "razor", "--rate", "0.5"
        tuner = sys.executable, "-m", "engine.training.tuner", tmp_path / "state", "--untimed"
        subprocess.run(
            [*tuner, *flags, "--keep", tmp_path / "games"], check=True, capture_output=True
        )
        return json.loads((tmp_path / "state").read_text())

    assert tune(3)["pairs"] == 3
    state = tune(12)
    moved = {name for name, value in state["values"].items() if value != TUNABLES[name].default}
    assert (state["pairs"], moved) == (12, {"razor_base", "razor_per_ply"})
    assert "24 games" in command("train", "summary", tmp_path / "games").stdout
    command("train", "fit", tmp_path / "games", "--out", tmp_path / "fitted", "--epochs", 1)
