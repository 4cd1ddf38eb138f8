"""The basic wins are won against a real defender, inside the move limit."""

import random
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from movegen.errors import HanxinError
from movegen.games import new_game
from movegen.outcome import RED
from movegen.xiangqi.geometry import FILES, POINTS, RANKS, can_stand
from movegen.xiangqi.pieces import LETTERS
from search.limits import Limits
from tests.engine.protocols.gui import Gui

PEER = Path("/usr/games/fairy-stockfish")
THINKING = Limits(nodes=60_000, depth=40)


@pytest.fixture
def defender():
    if not PEER.exists():
        pytest.skip("Debian's fairy-stockfish is not installed")
    with subprocess.Popen([PEER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        peer = Gui(process.stdin, process.stdout)
        peer.send("ucci")
        yield peer
        peer.send("quit")
        peer.rest()


def scattered(letters, seed):
    """The pieces at random, with Red to move and all of Red's on its own side of the river."""
    chance = random.Random(seed)
    while True:
        board = ["1"] * POINTS
        for letter in letters:
            points = range(POINTS // 2 if letter.isupper() else POINTS)
            free = [
                at for at in points if board[at] == "1" and can_stand(LETTERS.index(letter), at)
            ]
            board[chance.choice(free)] = letter
        rows = ["".join(board[FILES * rank :][:FILES]) for rank in reversed(range(RANKS))]
        with suppress(HanxinError):  # Black may be in check.
            return new_game(re.sub("1+", lambda run: str(len(run[0])), "/".join(rows)) + " w")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("pieces", ["KRkaab", "KRkabb", "KARkaa", "KNka", "KPk"])
def test_a_basic_win_is_converted_in_good_time(searcher, defender, pieces, seed):
    game = scattered(pieces, seed)
    while not game.outcome():
        if game.side == RED:
            game.push(searcher.search(game, THINKING).move)
        else:
            position = f"position fen {game.start_fen} moves {' '.join(game.moves)}"
            game.push(defender.best(position, "go nodes 10000 depth 40"))
    assert game.outcome().winner == RED, (game.start_fen, game.moves)
    assert len(game.moves) < 80, (game.start_fen, game.moves)


@pytest.mark.parametrize("seed", range(6))
def test_a_mate_that_is_announced_comes_nearer_with_every_move(searcher, seed):
    """Hanxin defends too, and with the same hash table, so it knows the longest way."""
    game, due = scattered("KNka", seed), []
    while not game.outcome():
        answer = searcher.search(game, THINKING)
        if game.side == RED and (plies := answer.lines[0].score.mate_plies):
            due.append(len(game.moves) + plies)
        game.push(answer.move)
    assert game.outcome().winner == RED
    assert [*due, len(game.moves)] == sorted([*due, len(game.moves)], reverse=True)


def test_a_remembered_mate_is_shown_whole(searcher):
    game = new_game("5k3/4a4/9/9/9/9/9/9/9/3NK4 w")
    assert searcher.search(game, Limits(nodes=500_000)).lines[0].score.mate_plies
    line = searcher.search(game, Limits(depth=3)).lines[0]
    assert line.score.mate_plies == len(line.pv) > 20
    for move in line.pv:
        game.push(move)
    assert game.outcome().winner == RED


def test_a_remembered_mate_is_not_claimed_past_the_move_limit(searcher):
    fen = "5k3/4a4/9/9/9/9/9/9/9/3NK4 w - - {} 100"
    assert searcher.search(new_game(fen.format(0)), Limits(nodes=500_000)).lines[0].score.mate_plies
    assert not searcher.search(new_game(fen.format(104)), Limits(depth=4)).lines[0].score.mate_plies
