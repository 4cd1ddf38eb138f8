import random

import pytest

from movegen.errors import HanxinError
from movegen.jit.language import allocate
from movegen.starting import new_game
from search.base.limits import Limits
from search.base.settings import Settings
from search.control.searcher import Searcher
from search.training.trainer import trainer_for
from search.xiangqi.exchange import gains
from search.xiangqi.nnue.file import BUILT_IN, NETWORK, read_networks, write_networks
from search.xiangqi.worker import CODE, XiangqiWorker
from tests.games import colours_swapped, mirrored, random_game, random_position

DOCUMENTED = {
    "standard": {"R": 900, "C": 450, "N": 400, "B": 200, "A": 200, "P": 100, "K": 0},
    "exchange": {"R": 1200, "C": 600, "N": 500, "B": 300, "A": 200, "P": 100, "K": 0},
}


def material(game, values, side):
    total = 0
    for point, letter in game.pieces().items():
        is_across = letter in "Pp" and (point[1] >= "5") == letter.isupper()
        value = 200 if is_across else values[letter.upper()]
        total += value if letter.islower() == side else -value
    return total


def full(searcher, fen):
    return sum(searcher.evaluate(new_game(fen)))


@pytest.mark.parametrize("table", DOCUMENTED)
def test_material_is_exactly_the_documented_values(searcher, table):
    searcher.configure(Settings(evaluation="material", piece_values=table))
    for game in random_game(6, 60):
        assert searcher.evaluate(game) == (material(game, DOCUMENTED[table], game.side), 0)
        line, end = searcher.search(game, Limits(depth=4)).lines[0], game.copy()
        end.push_all(list(line.pv))
        if line.score.mate is None and line.score.value:
            assert line.score.value == material(end, DOCUMENTED[table], game.side)


def test_mirroring_or_swapping_colours_keeps_the_score(searcher):
    chance = random.Random(7)
    for _ in range(40):
        fen = random_position(chance).fen()
        twins = fen, mirrored(fen)[0], colours_swapped(fen)[0]
        assert len({full(searcher, twin) for twin in twins}) == 1, fen


def test_incremental_interpreted_scores_equal_compiled_recounts(searcher):
    worker = allocate(XiangqiWorker)
    worker.adopt(Settings())
    assert CODE.is_loaded
    for ply, game in enumerate(random_game(8, 100)):
        if ply % 3 != 1:  # So that it has to catch up over more than one move.
            assert worker.evaluator.evaluate(game.board, ply) == full(searcher, game.fen())


def test_memos_from_like_positions_leave_the_score_alone(searcher):
    chance, worker = random.Random(3), allocate(XiangqiWorker)
    worker.adopt(Settings())
    for _ in range(40):
        game = random_position(chance)
        for move in game.legal_moves():
            child = game.copy()
            child.push(move)
            child.copy_board_to(worker.board)
            assert CODE.evaluate(worker) == sum(searcher.evaluate(child)), child.fen()


@pytest.mark.parametrize(
    "boards",
    [
        ("3k5/1R7/9/1c7/9/9/9/9/9/4K4", "3k5/9/9/1c1c5/9/9/9/9/9/4K4"),
        ("5k3/9/2N6/9/9/2r6/9/9/9/4K4", "5k3/9/9/9/9/2r2p3/9/9/9/4K4"),
    ],
)
def test_a_piece_on_the_file_is_not_taken_for_one_on_the_rank(boards):
    """In each pair, the Zobrist key of the one is half the other's."""

    def last_score(boards):
        worker = allocate(XiangqiWorker)
        worker.adopt(Settings())
        for board in boards:
            score = worker.evaluator.evaluate(new_game(f"{board} w").board, 0)
        return score

    assert last_score(boards) == last_score(boards[1:])


def test_a_new_network_owes_nothing_to_the_last(searcher, tmp_path):
    trainer_for("xiangqi").write_seed(tmp_path / "seed.net")
    settings, limits = Settings(eval_file=str(tmp_path / "seed.net")), Limits(depth=6)
    searcher.search(new_game(), limits)
    searcher.configure(settings)
    used, fresh = (
        one.search(new_game(), limits).lines[0] for one in (searcher, Searcher(settings))
    )
    assert (used.nodes, used.score) == (fresh.nodes, fresh.score)


@pytest.mark.parametrize(
    ("fen", "move", "gain"),
    [
        ("3k5/9/9/r8/9/9/9/9/9/R3K4 w", "a0a6", 900),
        ("r2k5/9/9/p8/9/9/9/9/9/R3K4 w", "a0a6", -800),
        ("c2k5/9/9/p8/9/9/9/9/9/R3K4 w", "a0a6", 100),  # The cannon has no screen.
        ("c2k5/n8/9/p8/9/9/9/9/9/R3K4 w", "a0a6", -800),
        ("r2k5/9/9/p8/9/R8/9/9/9/C3K4 w", "a4a6", -800),  # The chariot was the cannon's screen.
        ("3k5/1n7/1c7/p8/9/9/9/9/9/R3K4 w", "a0a6", 100),  # A blocked leg.
        ("4k4/4a4/3nb4/9/4C4/9/9/9/9/3R1K3 w", "d0d7", 400),  # The cannon pins the advisor.
        ("4k4/4a4/3nb4/4p4/4C4/9/9/9/9/3R1K3 w", "d0d7", -500),  # A third screen frees it.
        ("4k4/4a4/r2nb4/9/4C4/9/9/9/9/3R1K3 w", "d0d7", -500),  # Another piece retakes.
        ("4k4/4a4/3n5/9/4R4/9/9/9/9/3R1K3 w", "d0d7", 400),  # A chariot pins it.
        ("4k4/4a4/4r4/R8/9/9/9/9/4C4/5K3 w", "a6e6", -900),  # A pinned piece may keep to its line.
        ("4ka3/9/9/9/9/9/5R3/9/9/5K3 w", "f3f9", 200),  # The generals would face each other.
        ("4ka3/9/9/9/9/9/5R3/5A3/9/5K3 w", "f3f9", -700),  # An advisor stands between them.
    ],
)
def test_exchanges(fen, move, gain):
    game = new_game(fen)
    target, origin = divmod(game.encode(move), 256)
    assert gains(game.board, 0, origin, target, gain)
    assert not gains(game.board, 0, origin, target, gain + 1)


@pytest.mark.parametrize(
    "fen",
    [
        "2b1ka3/4a4/4b4/9/9/9/9/R8/4A4/2BAK1B2 w",  # A chariot against the full guard.
        "2b1k4/9/4b4/9/9/9/9/N8/4A4/2BAK1B2 w",  # A horse against two elephants.
        "4k4/9/9/9/9/9/9/C8/9/3K5 w",  # A cannon with no screen.
        "P3k4/9/9/9/9/9/9/9/4A4/2BAK1B2 w",  # A soldier on the last rank.
    ],
)
def test_book_draws_score_near_nothing(searcher, fen):
    assert abs(searcher.search(new_game(fen), Limits(depth=10)).lines[0].score.value) < 150


@pytest.mark.parametrize(
    "fen",
    [
        "2b1ka3/4a4/4b4/9/9/9/9/NC7/4A4/2BAK1B2 w",  # Horse and cannon against the full guard.
        "4ka3/4a4/4b4/9/9/9/9/R8/9/3K5 w",  # A chariot against a broken guard.
        "4k4/4a4/9/9/9/9/9/N8/9/3K5 w",  # A horse against one advisor.
        "4k4/9/9/9/P8/9/9/9/9/3K5 w",  # A soldier against a bare general.
    ],
)
def test_book_wins_score_as_wins(searcher, fen):
    assert searcher.search(new_game(fen), Limits(depth=10)).lines[0].score.value > 150


def test_a_bad_network_is_named(tmp_path):
    path, data = tmp_path / "x.net", BUILT_IN.read_bytes()
    for contents, cause in [
        (b"a text", "not a Hanxin network"),
        (b"", "damaged"),
        (data[:-1], "damaged"),
        (data[:8] + b"\x63" + data[9:], "format 99: it needs a newer Hanxin"),
    ]:
        path.write_bytes(contents)
        with pytest.raises(HanxinError, match=cause):
            read_networks(path)
    write_networks(path, read_networks(BUILT_IN)[:1] * 3, {})
    with pytest.raises(HanxinError, match="damaged"):
        read_networks(path)
    NETWORK.write(path, {"width": 8}, b"too short")
    with pytest.raises(HanxinError, match=r"x\.net is damaged"):
        read_networks(path)
