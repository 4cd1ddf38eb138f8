import pytest

from engine.records.files import read_games

# Red's third move leaves a chariot to be taken for nothing.
GAME = """[Red "Ann \x1b[2J"]
[Black "Bo"]

1. h2e2 {Mine.} h9g7 2. i0i2 i9h9 3. i2h2 h7h5 4. h2h4 g6g5 5. h4g4 g5g4 *
"""


@pytest.fixture(autouse=True)
def game_file(tmp_path):
    (tmp_path / "game.pgn").write_text(GAME)


def test_a_blunder_is_shown_marked_and_given_a_better_line(hanxin, tmp_path):
    out = hanxin("review", "game.pgn", "--depth", 4, "--pgn", "out.pgn", "--html", "o.html").stdout
    assert "5. h4g4?? blunder" in out and "Better: 5. " in out and "B00 Central Cannon" in out
    assert "█" in out and "Bo: accuracy" in out and "\x1b" not in out
    (record,) = read_games(tmp_path / "out.pgn")
    blunder = record.main_line()[8]
    assert (blunder.mark, len(blunder.parent.children)) == ("??", 2)
    assert record.main_line()[0].comment.startswith("Mine.\nHanxin: ")
    assert "h4g4" in (tmp_path / "o.html").read_text("utf-8")

    again = hanxin("review", "out.pgn", "--depth", 4, "--pgn", "-").stdout
    assert again == (tmp_path / "out.pgn").read_text("utf-8")


def test_a_collection_is_reviewed_past_a_bad_game(hanxin):
    games = f'[Red "X"]\n\n1. h2e2 h2e2 *\n\n{GAME}'
    done = hanxin("review", "-", "--depth", 4, "--json", typed=games, status=1)
    (review,) = done.objects
    assert "game 1" in done.stderr and review["game"] == 2
    assert review["moves"][8]["verdict"] == "blunder" and review["red"]["blunders"] >= 1


def test_no_file_is_lost(hanxin, tmp_path):
    hanxin("review", "game.pgn", "--pgn", "./game.pgn", status=2)
    assert "no game" in hanxin("review", "-", "--pgn", "game.pgn", typed="hello", status=1).stderr
    assert (tmp_path / "game.pgn").read_text() == GAME
    assert hanxin("review", "game.pgn", "--html", "nowhere/page.html", status=1).stdout == ""
