"""Files of the formats that 0.1.0 had. They must always open whole, so never write them again."""

import json
import shutil
from pathlib import Path

import pytest

from movegen.starting import new_game
from search.base.settings import Settings
from search.training.trainer import trainer_for

FILES = Path(__file__).with_name("0.1.0")
POSITIONAL_SCORES = {
    "1rbk1a2r/4a1c2/2n1c1n1b/p1p3pRp/9/4C4/P1PCP1P1P/2N3N2/9/R1BAKAB2 w": 154,
    "1rbak2r1/4c4/2nRb1n1c/p1p1p1p2/8p/P1P3PC1/4P3P/B1N1B1C2/4A4/4KA1NR w": -186,
    "2b1kab1r/4a4/4c4/p1p1n1N1p/4C4/9/P1c1P3P/2N1B4/9/3AKABR1 w": 117,
}


def scores_by(searcher, network):
    searcher.configure(Settings(eval_file=str(network)))
    return {fen: searcher.evaluate(new_game(fen)).positional for fen in POSITIONAL_SCORES}


def test_a_network_scores_as_it_did(searcher):
    assert scores_by(searcher, FILES / "coarse.net") == POSITIONAL_SCORES


def test_self_play_knows_its_teachers_again_when_resumed():
    assert trainer_for("xiangqi").fingerprint(str(FILES / "coarse.net")) == "ab31ef3f4344de1f"
    assert trainer_for("janggi").fingerprint(str(FILES / "janggi.weights")) == "fb9cfa4f02e379ff"


def test_a_checkpoint_exports_to_the_same_scores(command, searcher, tmp_path):
    command("train", "export", FILES / "coarse.checkpoint", "--out", tmp_path / "net")
    assert scores_by(searcher, tmp_path / "net") == pytest.approx(POSITIONAL_SCORES, abs=2)


def test_a_fit_goes_on_from_old_games_and_an_old_checkpoint(command, tmp_path):
    start = "--start", FILES / "coarse.checkpoint"
    done = command("train", "fit", FILES / "games", *start, "--out", tmp_path / "new")
    assert "from 8 games" in done.stdout
    summary = json.loads(command("train", "summary", FILES / "games", "--json").stdout)
    assert (summary["red_score"]["mean"], summary["plies"]["mean"]) == (0.25, 139.125)
    assert summary["red_score"]["low"] == 0


def test_a_variants_weights_score_as_they_did(searcher):
    searcher.configure(Settings(eval_file=str(FILES / "janggi.weights")))
    game = new_game(variant="janggi")
    game.push_all(["b0c2", "a6b6"])
    assert searcher.evaluate(game).positional == -51


def test_a_book_still_finds_its_positions(command):
    shown = command("book", "show", FILES / "games.book", "--moves", "h2e2", "--json").stdout
    assert json.loads(shown) == {"move": "b9c7", "weight": 1, "share": 1}
    shown = command("book", "show", FILES / "games.book", "--moves", "b2e2", "--json").stdout
    assert json.loads(shown) == {"move": "h9g7", "weight": 1, "share": 1}


@pytest.mark.parametrize("name", ["game.jsonl", "game.pgn"])
def test_a_game_keeps_its_tags_comments_and_variations(command, name):
    stored = json.loads((FILES / "game.jsonl").read_text(encoding="utf-8"))
    read = json.loads(command("convert", FILES / name, "--to", "jsonl").stdout)
    for field in "moves", "result", "tags", "notes", "variations":
        assert read[field] == stored[field]


def play(command, pgn, *flags):
    limits = "--depth", 1, "--max-moves", 6, "--concurrency", 1
    command("match", "hanxin", "hanxin", *limits, "--pgn", pgn, *flags)


@pytest.mark.parametrize("release", ["0.1.0", "0.3.0"])
def test_a_match_from_the_built_in_openings_is_resumed(command, tmp_path, release):
    stored = FILES.with_name(release) / "match.pgn"
    pgn = Path(shutil.copy(stored, tmp_path))
    play(command, pgn, "--games", 3, "--resume")
    assert pgn.read_text().startswith(stored.read_text())
    assert pgn.read_text().count("[Round ") == 3


def test_a_list_of_openings_is_played(command, tmp_path):
    play(command, tmp_path / "m.pgn", "--games", 1, "--openings", FILES / "openings.txt")
    assert "1. B2-E2 {book}" in (tmp_path / "m.pgn").read_text()
