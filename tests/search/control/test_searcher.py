import json
import os
import random
import subprocess
import sys

import pytest

from movegen.errors import HanxinError
from movegen.jit.cache import ROOT
from movegen.starting import new_game
from search.base.limits import Limits
from search.base.scores import MAX_EVAL
from search.base.settings import FULL_SKILL, MAX_HASH_MB, Settings
from search.bench import MIDDLEGAMES, SIGNATURE
from search.control.searcher import Searcher
from tests.games import colours_swapped, mirrored, played, random_position

MATE_IN_TWO = "4k4/9/9/9/9/9/9/9/R8/1R1K5 w"

SACRIFICES = "2r4r1/4ac3/4k4/3P1cp2/9/9/9/9/1n1K5/CR1R5 w"  # A mate in 6, all checks.
BEFORE_SACRIFICES = "2r5r/4ac3/4k4/3P1cp2/9/9/9/9/1n1K5/CR1R5 b"


def best(searcher, game, **limits):
    return searcher.search(game, Limits(**limits)).lines[0]


def test_bench_signature(command):
    assert json.loads(command("bench", "--json").stdout)["nodes"] == SIGNATURE


def test_one_thread_is_deterministic(searcher):
    game = new_game(MIDDLEGAMES[0])
    first = best(searcher, game, nodes=50_000)
    searcher.new_game()
    assert best(searcher, game, nodes=50_000)._replace(time_ms=0) == first._replace(time_ms=0)
    assert first.nodes == 50_000


def test_mate_distances_are_true_for_both_sides(searcher):
    game = new_game(MATE_IN_TWO)
    line = best(searcher, game, depth=10)
    assert (line.score.mate, len(line.pv)) == (2, 3)
    game.push(line.pv[0])
    assert best(searcher, game, depth=10).score.mate == -1
    game.push_all(list(line.pv[1:]))
    answer = searcher.search(game, Limits(depth=3))
    assert (answer.move, answer.lines[0].score.mate) == (None, 0)


def test_stalemate_is_a_mate(searcher):
    line = best(searcher, new_game("3k5/9/2P6/9/9/9/9/9/9/4K4 w"), depth=1)
    assert (line.pv, line.score.mate) == (("c7c8",), 1)


def test_every_reported_line_is_legal_and_every_mate_real(searcher):
    chance, mates = random.Random(5), 0
    for _ in range(150):
        game = random_position(chance, 0.5)
        line = best(searcher, game, depth=7)
        game.push_all(list(line.pv))
        if line.score.mate_plies is not None and len(line.pv) == abs(line.score.mate_plies):
            assert not game.legal_moves(), game.start_fen
            mates += 1
    assert mates > 20


def test_published_mate_problems(searcher, shared_data):
    lines = (shared_data / "mates.epd").read_text("utf-8").splitlines()
    problems = [line.split(" ; ") for line in lines if line[:1] != "#"]
    assert problems
    for fen, mate, first_moves in problems:
        moves, game = int(mate.split()[1]), new_game(fen)
        searcher.new_game()
        line = best(searcher, game, mate=moves, nodes=500_000)
        assert 0 < line.score.mate <= moves, fen
        assert moves > 4 or line.pv[0] in first_moves, fen
        game.push_all(list(line.pv))
        assert len(line.pv) < line.score.mate_plies or not game.legal_moves()


def test_go_mate_finds_quiet_keys_and_ends_when_there_is_no_mate(searcher):
    assert best(searcher, new_game(MATE_IN_TWO), mate=2).score.mate == 2
    assert best(searcher, new_game(), mate=2).score.mate is None


def test_a_mate_by_sacrifices_is_found_and_then_played_out(searcher):
    game = new_game(SACRIFICES)
    line = best(searcher, game, nodes=1_000_000)
    assert (line.score.mate, len(line.pv)) == (6, 11)
    while not game.outcome():  # The proof is kept, so even a hurried search follows it.
        game.push(best(searcher, game, nodes=3_000).pv[0])
    assert (game.outcome().result, len(game.moves) <= 11) == ("1-0", True)


def test_a_move_that_allows_a_mate_by_sacrifices_is_given_up(searcher):
    searcher.configure(Settings(evaluation="material", lines=2))
    game = new_game(BEFORE_SACRIFICES)
    lines = searcher.search(game, Limits(nodes=300_000, only_moves=("i9h9", "i9i1"))).lines
    assert [(line.pv[0], line.score.mate) for line in lines][1] == ("i9h9", -6)


def test_a_search_with_proofs_is_repeatable(searcher):
    lines = set()
    for _ in range(2):
        searcher.new_game()
        lines.add(best(searcher, new_game(SACRIFICES), nodes=100_000)._replace(time_ms=0))
    assert len(lines) == 1


def test_go_mate_keeps_to_the_moves_and_the_move_limit(searcher):
    key = best(searcher, new_game(SACRIFICES), mate=6).pv[0]
    line = best(searcher, new_game(SACRIFICES), mate=6, nodes=100_000, banned_moves=(key,))
    assert line.pv[0] != key
    assert best(searcher, new_game(f"{MATE_IN_TWO} - - 118 90"), mate=2).score.mate is None
    assert best(searcher, new_game(f"{MATE_IN_TWO} - - 117 90"), mate=2).score.mate == 2


def test_lines_are_distinct_and_in_order(searcher):
    searcher.configure(Settings(lines=100))
    lines = searcher.search(new_game(), Limits(depth=4)).lines
    assert sorted(line.pv[0] for line in lines) == sorted(new_game().legal_moves())
    scores = [line.score.value for line in lines]
    assert scores == sorted(scores, reverse=True)


def test_only_and_banned_moves_are_obeyed(searcher):
    game, moves = new_game(), ("e0e1", "b2b9", "nonsense")
    assert best(searcher, game, depth=5, only_moves=moves, banned_moves=("e0e1",)).pv[0] == "b2b9"
    assert best(searcher, game, depth=5, banned_moves=tuple(game.legal_moves())).pv


def test_search_avoids_a_losing_repetition(searcher):
    game = played("4k4/9/R8/9/9/9/9/9/9/3K5 w", "a7a9 e9e8 a9a8 e8e9 a8a9 e9e8 a9a8 e8e9")
    assert best(searcher, game, depth=6).pv[0] != "a8a9"
    forced = best(searcher, game, depth=6, only_moves=("a8a9",)).score
    assert forced.value < -MAX_EVAL
    assert forced.mate is None


def test_search_steers_into_a_winning_repetition_and_calls_it_no_mate(searcher):
    game = played("5k3/9/1c7/9/9/R8/9/9/9/3K5 w", "a4b4 b7a7 b4a4 a7b7 a4b4 b7a7 b4a4")
    line = best(searcher, game, depth=8)
    assert (line.pv[0], line.score.mate) == ("a7b7", None)
    assert line.score.value > MAX_EVAL


def test_online_the_search_counts_the_checks_ahead(searcher):
    fen = "5n3/3k5/9/9/9/6R2/9/5K3/9/9 w"
    checks = "g4d4 d8e8 d4d8 e8e7 d8e8 e7d7 e8e7 d7d8 e7d7 d8e8 d7e7 e8d8"
    for rules, wins in ("wxf", True), ("online", False):
        game = played(fen, checks, repetition=rules)
        line = best(searcher, game, depth=6, only_moves=("e7d7",))
        assert (line.score.value > -MAX_EVAL) == wins


def test_search_obeys_the_chesmayne_rule(searcher):
    game = played(
        "4k4/9/R8/9/9/9/9/9/9/3K5 w", "a7a9 e9e8 a9a8 e8e9 a8a9 e9e8", repetition="chesmayne"
    )
    assert game.is_legal(best(searcher, game, depth=5, only_moves=("a9a8",)).pv[0])


@pytest.mark.parametrize("release", ["stop", "ponderhit"])
def test_pondering_holds_even_a_finished_answer(searcher, release):
    answers = []
    search = searcher.start(new_game(), Limits(ponder=True, depth=1), on_answer=answers.append)
    assert search.wait(0.2) is None
    getattr(search, release)()
    assert [search.wait(60)] == answers


@pytest.mark.parametrize("limits", [{"time": 0}, {"time": -5}, {"movetime": 0}, {"nodes": 0}])
def test_with_no_time_at_all_there_is_still_a_searched_move(searcher, limits):
    assert best(searcher, new_game("3k5/9/9/9/9/9/9/9/9/r1R1K4 w"), **limits).depth >= 1


def test_refused_settings_keep_the_old_ones(tmp_path):
    searcher = Searcher(Settings(hash_mb=2))
    for wrong in {"hash_mb": MAX_HASH_MB + 1}, {"threads": 0}, {"eval_file": str(tmp_path / "no")}:
        with pytest.raises(HanxinError):
            searcher.configure(Settings(**wrong))
    assert searcher.settings == Settings(hash_mb=2)


def test_a_beginner_varies_and_errs_but_takes_a_mate(searcher):
    searcher.configure(Settings(skill_level=0))
    assert len({searcher.search(new_game(), Limits(depth=20)).move for _ in range(20)}) > 2
    game = new_game("4k4/8R/R8/9/8p/9/9/9/9/3K5 w")
    assert all(best(searcher, game, depth=20).score.mate == 1 for _ in range(10))


def test_higher_skill_levels_search_further(searcher):
    nodes = []
    for level in range(0, FULL_SKILL + 1, 5):
        searcher.new_game()
        searcher.configure(Settings(skill_level=level))
        nodes.append(best(searcher, new_game(), nodes=250_000).nodes)
    assert nodes == sorted(set(nodes))


def test_fuzzing_with_bounds_checks():
    done = subprocess.run(
        [sys.executable, "-m", "tests.search.fuzz", "100"],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 100


@pytest.mark.parametrize(
    "fen",
    [
        "1r2kab2/3ra4/2n1b4/p1p1pP2p/9/4R4/PcP1c3P/N1C1C4/4A4/1RB1KAB2 b",
        "1rbak4/4a4/4b1C2/4C3p/2c1P4/9/P3P3P/2r6/4AR3/3AK4 w",
    ],
)
def test_pruning_does_not_hide_a_quiet_move_that_ends_in_sacrifices(searcher, fen):
    assert best(searcher, new_game(fen), nodes=50_000).score.value > MAX_EVAL


def test_a_check_that_only_the_facing_general_protects_is_not_pruned(searcher):
    fen = "r2ak1b2/4aR3/4b2r1/p2Rn1p1p/4C4/2p6/P3c1P1P/4C1c2/4A4/2BAK1B2 w"
    assert best(searcher, new_game(fen), nodes=200_000).pv[0] == "d6e6"
    for twin, move in mirrored(fen, "d6e6"), colours_swapped(fen, "d6e6"):
        searcher.new_game()
        assert best(searcher, new_game(twin), nodes=500_000).pv[0] == move


def test_a_search_that_is_cut_short_while_failing_low_says_so(searcher):
    bounds = []
    for fen in MIDDLEGAMES:
        for nodes in range(3_000, 9_000, 500):
            searcher.new_game()
            reports = []
            searcher.search(new_game(fen), Limits(nodes=nodes), reports.append)
            if reports[-1].score.bound == "upper":
                bounds.append(reports[-1].score.value - reports[-2].score.value)
    assert max(bounds) < 0


def test_a_lead_in_material_does_not_hide_a_lost_position(searcher):
    game = new_game("3n1k3/4P4/9/9/R8/R8/CC3r3/3p5/4p4/3K5 w")
    assert best(searcher, game, nodes=1_000_000).score.value < 0


def test_a_line_that_ends_on_a_fail_high_is_not_a_single_move(searcher):
    lengths = []
    for fen in MIDDLEGAMES:
        for nodes in range(3_000, 9_000, 500):
            searcher.new_game()
            line = best(searcher, new_game(fen), nodes=nodes)
            lengths += [len(line.pv)] * (line.score.bound == "lower")
    assert len(lengths) > 3
    assert min(lengths) > 1


def test_a_long_search_ends_with_a_long_line(searcher):
    game = new_game("3aka3/3P1n3/RR2b4/4p4/1Cb4C1/6B1r/9/4p4/3pp4/5K3 w")
    line = best(searcher, game, nodes=4_000_000)
    game.push_all(line.pv)
    assert len(line.pv) >= 8
