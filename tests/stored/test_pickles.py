"""Objects as each release pickled them. A pickle names modules and classes, so moving one of
those must leave its old name working. Never write these files again."""

import json
import pickle
from pathlib import Path

import pytest

import hanxin

STORED = Path(__file__).parent
SECOND_LINES = {
    "0.1.0": (147, None, (422, 535, 43), 2, 171, 0.112),
    "0.2.0": (147, None, (422, 535, 43), 2, 171, 0.112),
    "0.3.0": (159, None, (528, 431, 41), 2, 226, 0.029),
}


@pytest.fixture(params=SECOND_LINES)
def release(request):
    return request.param


@pytest.fixture
def unpickled(release):
    folder = STORED / release / "pickles"
    return lambda name: pickle.loads((folder / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize(
    ("name", "plies", "reason", "fen"),
    [
        ("mate", 5, "checkmate", "rnb1kaCnr/4a4/1c4c2/p1p1p3p/9/9/P1P1P1P1P/1C7/9/RNBAKABNR b"),
        ("chesmayne", 8, "repetition", "5k3/9/1c7/9/9/R8/9/9/9/3K5 w"),
        ("move limit", 2, "move-limit", "rnbakab1r/9/1c4nc1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/"),
        ("janggi", 2, None, "rnba1abnr/4k4/1c5c1/1pp1p1p1p/9/9/P1P1P1P1P/1CN4C1/4K4/R1BA1ABNR w"),
        ("ferry", 4, None, "rnbakabnr/9/9/2p1p1p1p/9/w8/P1P1P1P1P/9/9/RNBAKABNR w e4e5"),
    ],
)
def test_a_board_keeps_its_history_and_rules(unpickled, name, plies, reason, fen):
    board = unpickled("boards")[name]
    assert type(board) is hanxin.Board
    assert board.fen().startswith(fen)
    assert len(board.moves) == plies
    assert (board.outcome() and board.outcome().reason) == reason
    before = board.fen()
    board.push(board.pop())
    assert board.fen() == before


def test_a_game_keeps_its_tags_comments_and_variations(unpickled):
    game = unpickled("games")["annotated"]
    assert type(game) is hanxin.Game
    stored = json.loads((STORED / "0.1.0" / "game.jsonl").read_text(encoding="utf-8"))
    read = json.loads(game.text("jsonl"))
    for field in "moves", "result", "tags", "notes", "variations", "final_fen":
        assert read[field] == stored[field]


@pytest.mark.parametrize(("name", "result"), [("janggi", "*"), ("mate", "1-0")])
def test_a_game_can_be_replayed_written_and_pickled_again(unpickled, name, result):
    game, board = unpickled("games")[name], unpickled("boards")[name]
    for twin in game, pickle.loads(pickle.dumps(game)), *hanxin.parse_games(game.text()):
        assert (twin.board(), twin.moves, twin.result) == (board, board.moves, result)


def test_a_node_keeps_its_comment_and_replies(unpickled):
    node = unpickled("node")
    assert (node.move, node.comment) == ("h2e2", "The central cannon")
    assert [reply.move for reply in node.variations] == ["h9g7", "b9c7"]
    assert node.board().moves == ["h2e2"]


def test_an_outcome_and_an_analysis_keep_their_fields(unpickled, release):
    results = unpickled("results")
    assert results["outcome"] == hanxin.Outcome("red", "1-0", "checkmate", "Black is checkmated")
    analysis = results["analysis"]
    assert type(analysis) is hanxin.Analysis
    assert (analysis.move, analysis.mate, analysis.wdl) == ("g6g9", 1, (1000, 0, 0))
    assert analysis.lines[1] == hanxin.Line("b2b9", ("b2b9", "c9e7"), *SECOND_LINES[release])
