from fnmatch import fnmatchcase

import pytest

import hanxin
from engine.study.review.causes import Opinion, cause_of
from engine.study.wording import Assessment
from movegen.starting import new_game
from search.base.reports import Score

FAR_AHEAD = "2bakab2/9/9/p3p3p/9/9/P3P3P/1C2C1N2/9/RNBAKABR1 w"
CHASE = "2bk1a3/4a4/4b4/9/c8/1R7/3r5/4B4/4A4/4KAB2 w"
OPENING = "h2e2 h9g7 i0i2 i9h9 i2h2 h7h5 h2h4 g6g5 h4g4"


def reviewed(fen, moves):
    board = hanxin.Board(fen or hanxin.START_FEN)
    for move in moves.split():
        board.push(move)
    return hanxin.review(hanxin.Game(board), depth=5)


@pytest.mark.parametrize(
    ("fen", "moves", "cause", "words"),
    [
        (None, "h2g2 d9e8 g2g6 h7g7", "allows-mate", "h7g7 allows mate in 1: 3. g6g9."),
        ("4k4/R8/9/9/9/p8/9/9/9/1R1K5 w", "a8a4", "missed-mate", "misses mate in 1: 1. b0b9."),
        (None, OPENING, "loses-material", "loses the chariot for the soldier: 5... g5g4"),
        (None, f"{OPENING} a6a5", "missed-material", "which wins the chariot"),
        (FAR_AHEAD, "h0h7 a6a5 h7i7", "loses-material", "h7i7 loses the chariot * 2... g9i7"),
        (CHASE, "b4a4 a5e5 a4e4 e5a5 e4a4 a5e5 a4e4 e5a5 e4a4", "breaks-rule", "perpetual chase"),
    ],
)
def test_an_error_is_given_its_cause_even_in_a_decided_game(fen, moves, cause, words):
    review = reviewed(fen, moves)
    last = review.moves[-1]
    assert last in review.errors and last.cause == cause
    assert fnmatchcase(last.explanation, f"*{words}*")
    assert getattr(review, f"{last.side}_accuracy") < 90
    assert last.explanation in review.annotated.mainline()[-1].comment
    assert review.annotated.moves == moves.split()
    board = review.annotated.board()
    for move in last.refutation:
        board.push(move)


def test_the_loss_is_the_fall_in_chances_whatever_the_cause_counts_for():
    *_, before, hung = reviewed(FAR_AHEAD, "h0h7 a6a5 h7i7").moves
    assert hung.loss == pytest.approx(before.red_chance - hung.red_chance, abs=0.02)
    assert hung.loss < hung.penalty == 0.2 and hung.verdict == "blunder"


def test_a_quiet_move_in_a_won_game_is_no_error_and_has_no_cause():
    (move,) = reviewed(FAR_AHEAD, "a3a4").moves
    assert (move.verdict, move.cause, move.refutation, move.explanation) == (None, None, (), None)


def test_any_of_several_mates_in_one_will_do():
    for move in ("a1d1", "b2d2"):
        review = reviewed("3k5/9/9/9/9/p8/9/1R7/R8/4K4 w", move)
        assert review.annotated.result == "1-0" and not review.errors


def opinion(score, line):
    return Opinion(Score(score), tuple(line.split()), Assessment("", (0, 1000, 0)))


def test_a_review_names_the_tactic_and_the_pieces():
    (move,) = reviewed("4k4/9/r8/3N5/8p/2P6/9/4B4/9/3AKA3 b", "i5i4").moves
    assert (move.cause, move.themes[0]) == ("loses-material", "fork")
    assert "Red's horse on d6 forks Black's general and Black's chariot on a7" in move.explanation


def test_a_review_names_the_mate_that_is_allowed_or_missed():
    (missed,) = reviewed("4k4/9/4N4/8p/9/1C7/9/9/9/3K5 w", "b4b5").moves
    assert (missed.cause, missed.themes) == ("missed-mate", ("cannon-behind-horse",))
    allowed = reviewed(None, "h2g2 d9e8 g2g6 h7g7").moves[-1]
    assert (allowed.cause, allowed.themes) == ("allows-mate", ("smothered-mate",))


def test_the_answer_to_a_wrong_try_can_keep_the_better_line_secret():
    game = new_game()
    best, played = opinion(0, "i0i1 a6a5 i1d1 a5a4 a3a4"), opinion(-60, "b2b1 h9g7 b1b3 i9h9 h0g2")
    cause = cause_of(game, best, played)
    assert (cause.kind, cause.themes) == ("positional", ("undeveloped-chariot",))
    assert "i0i1" in str(cause.sentence(game, "b2b1", "ucci"))
    assert "i0i1" not in str(cause.sentence(game, "b2b1", "ucci", hides_better=True))


def test_a_draw_by_repetition_is_a_theme_unless_the_better_line_has_it_too():
    game, loop = new_game(), opinion(0, "h0g2 h9g7 g2h0 g7h9")
    assert cause_of(game, opinion(80, "h2e2 h9g7"), loop).themes == ("repetition",)
    assert cause_of(game, opinion(80, "b0c2 b9c7 c2b0 c7b9"), loop).themes == ()


def test_a_draw_that_lies_ahead_is_told_with_the_whole_line_that_reaches_it():
    def said(game, best, played):
        cause = cause_of(game, opinion(80, best), opinion(0, played))
        return str(cause.sentence(game, played[:4], "ucci"))

    loop = "a3a4 a6a5 c3c4 c6c5 g3g4 g6g5 h0g2 h9g7 g2h0 g7h9"
    told = said(new_game(), "h2e2 h9g7", loop)
    assert told.startswith("a3a4 allows a draw by repetition: 1... a6a5")
    assert told.endswith("5. g2h0 g7h9.") and "three times" not in told
    assert "draw" not in said(new_game(), "b0c2 b9c7 c2b0 c7b9", loop)
    last_soldier = new_game("4k4/9/4P4/9/9/9/9/9/9/5K3 w")
    assert "drawn after 1... e9e8: " in said(last_soldier, "f0f1 e9d9", "e7e8 e9e8")
