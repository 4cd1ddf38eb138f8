"""The basic wins are won against a real defender, inside the move limit."""

import subprocess
from pathlib import Path

import pytest

from movegen.games import new_game
from movegen.outcome import RED
from search.limits import Limits
from tests.engine.protocols.gui import Gui

PEER = Path("/usr/games/fairy-stockfish")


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


@pytest.mark.parametrize(
    "fen",
    [
        pytest.param("4ka3/4a4/4b4/9/9/9/9/R8/9/3K5 w", id="chariot, an elephant missing"),
        pytest.param("2b1k4/4a4/4b4/9/9/9/9/R8/9/3K5 w", id="chariot, an advisor missing"),
        pytest.param("3aka3/9/9/9/9/9/9/9/4A4/R3K4 w", id="chariot, two advisors"),
        pytest.param("4k4/4a4/9/9/9/9/9/N8/9/3K5 w", id="horse, one advisor"),
        pytest.param("9/4k4/3a5/9/9/9/9/9/9/1N3K3 w", id="horse, one raised advisor"),
        pytest.param("4k4/9/9/9/9/9/P8/9/9/3K5 w", id="soldier, bare general"),
    ],
)
def test_a_basic_win_is_converted(searcher, defender, fen):
    game = new_game(fen)
    while not game.outcome():
        if game.side == RED:
            game.push(searcher.search(game, Limits(nodes=60_000, depth=40)).move)
        else:
            position = f"position fen {game.start_fen} moves {' '.join(game.moves)}"
            game.push(defender.best(position, "go nodes 10000 depth 40"))
    assert game.outcome().winner == RED, game.moves
