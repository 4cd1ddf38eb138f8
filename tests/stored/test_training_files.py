"""Training files as releases 0.2.0 and 0.3.0 write them."""

import json
import shutil
from pathlib import Path

from engine.training.tuner import Tuner
from movegen.starting import new_game
from search.base.settings import Settings
from search.training.shards import read_shard, seconds_of

FILES = Path(__file__).with_name("0.2.0") / "training"
WIDE = Path(__file__).with_name("0.3.0")
ENDING = "3k5/4a4/9/9/9/9/9/N8/9/4K4 w"
NONE_TO_THREE_CHARIOTS = [
    "cn1k5/4a4/9/p1p6/9/9/P1P6/N8/9/C3K4 w",
    "rn1k5/4a4/9/p1p6/9/9/P1P6/N8/9/C3K4 w",
    "rn1k5/4a4/9/p1p6/9/9/P1P6/N8/9/R3K4 w",
    "rn1k5/4a4/9/p1p6/9/9/P1P6/N8/9/R3K3R w",
]


def positional_scores(searcher, network, *more):
    searcher.configure(Settings(eval_file=str(network)))
    return [searcher.evaluate(new_game(fen)).positional for fen in (None, ENDING, *more)]


def test_each_of_two_networks_scores_its_own_positions(searcher):
    scores = positional_scores(searcher, FILES / "two.net", *NONE_TO_THREE_CHARIOTS)
    assert scores == [20, 100, 20, 20, 20, 20]


def test_each_of_four_networks_scores_its_own_stage(command, searcher, tmp_path):
    command("train", "export", WIDE / "stages.checkpoint", "--out", tmp_path / "net")
    for network in WIDE / "stages.net", tmp_path / "net":
        scores = positional_scores(searcher, network, *NONE_TO_THREE_CHARIOTS)
        assert scores == [10, 20, 40, 30, 30, 10]


def test_a_fit_gives_two_networks_the_other_stages_from_the_main_one(command, searcher, tmp_path):
    command("train", "play", tmp_path / "games", "--games", 100, "--nodes", 30)
    fit = "--start", FILES / "two.net", "--epochs", 1, "--rate", 0, "--out", tmp_path / "fit"
    assert "(no chariots)" in command("train", "fit", tmp_path / "games", *fit).stdout
    command("train", "export", tmp_path / "fit", "--out", tmp_path / "net")
    scores = positional_scores(searcher, tmp_path / "net", *NONE_TO_THREE_CHARIOTS)
    assert scores == [20, 100, 20, 20, 20, 20]


def test_a_checkpoint_with_an_ending_network_is_exported(command, searcher, tmp_path):
    command("train", "export", FILES / "two.checkpoint", "--out", tmp_path / "net")
    assert positional_scores(searcher, tmp_path / "net") == [20, 100]


def test_networks_of_two_widths_keep_their_last_lanes(command, searcher, tmp_path):
    command("train", "export", WIDE / "wide.checkpoint", "--out", tmp_path / "net")
    for network in WIDE / "wide.net", tmp_path / "net":
        assert positional_scores(searcher, network) == [100, 200]


def test_games_from_endings_replay():
    games = list(read_shard(FILES / "000000.games", "xiangqi"))
    assert len(games) == 4
    for played in games:
        game = new_game(played.fen)
        game.push_all([game.decode(move) for move in memoryview(played.moves).cast("i")])
        assert len(game.pieces()) <= 16


def test_late_games_keep_their_recipe_and_their_time(command, tmp_path):
    folder = shutil.copytree(WIDE / "games", tmp_path / "games")
    play = "train", "play", folder, "--eval-file", FILES / "two.net", "--nodes", 30, "--seed", 1
    command(*play, "--games", 200, "--late", 0.5)
    assert "another" in command(*play, "--games", 300, status=1).stderr
    kept = folder / "000000.games"
    assert (len(list(read_shard(kept, "xiangqi"))), seconds_of(kept)) == (100, 0.295)


def test_a_finished_loop_is_known_to_be_finished(command, tmp_path):
    shutil.copy(FILES / "loop.json", tmp_path)
    shutil.copy(FILES / "two.net", tmp_path / "1.eval")
    assert command("train", "loop", tmp_path, "--generations", 1).stdout == ""
    assert (tmp_path / "best.eval").read_bytes() == (FILES / "two.net").read_bytes()


def test_a_loop_may_have_generations_with_no_match(command, tmp_path):
    shutil.copy(WIDE / "loop.json", tmp_path)
    shutil.copy(FILES / "two.net", tmp_path / "0.eval")
    shutil.copy(WIDE / "wide.net", tmp_path / "2.eval")
    assert command("train", "loop", tmp_path, "--generations", 2).stdout == ""
    assert (tmp_path / "best.eval").read_bytes() == (FILES / "two.net").read_bytes()
    assert (tmp_path / "latest.eval").read_bytes() == (WIDE / "wide.net").read_bytes()


def test_a_loop_that_was_killed_in_its_match_keeps_the_pairs_played(command, tmp_path):
    """A network draws a pair with itself, so only a replayed pair would change the result."""
    shutil.copy(FILES / "loop-in-a-match.json", tmp_path / "loop.json")
    for number in 0, 1:
        shutil.copy(FILES / "two.net", tmp_path / f"{number}.eval")
    match = "--match-games", 6, "--match-nodes", 100
    command("train", "loop", tmp_path, "--generations", 1, *match)
    (result,) = json.loads((tmp_path / "loop.json").read_text())["generations"]
    assert result["pentanomial"] == [0, 0, 1, 1, 1]


def test_a_tuning_run_goes_on_from_its_values():
    tuner = Tuner(FILES / "tuner.json", "xiangqi", ["razor_base"])
    assert (tuner.state["pairs"], round(tuner.values["razor_base"])) == (6, 231)
