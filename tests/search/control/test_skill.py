from search.base.limits import Limits
from search.base.settings import Settings
from search.book.formats import book_named
from tests.games import played


def test_a_higher_level_stays_longer_in_the_book(searcher):
    def book_plies(level):
        searcher.configure(Settings(skill_level=level, own_book=True))
        game, notes = played(None), []
        while len(notes) == len(game.moves) < 20:
            searcher.search(game, Limits(depth=1), on_note=notes.append)
            game.push(next(iter(book_named("").moves(game))))
        return len(notes)

    assert [book_plies(level) for level in (0, 3, 20)] == [6, 12, 20]


def test_a_beginner_overlooks_a_threat_and_a_good_player_does_not(searcher):
    # The network sees some threats even at a glance, so there are several.
    attacked_chariots = [
        "rnbakabn1/9/1c6c/p1p1p1p2/9/8P/P1P1P1P2/1C5C1/9/RNBAKABNR w",  # By a cannon,
        "rnbakab1r/9/1c5c1/p1p1p1n1p/9/5R3/P1P1P1P1P/1C5C1/9/RNBAKABN1 w",  # by a horse,
        "rnbakabnr/9/1c5c1/p1p1p3p/9/5Rp2/P1P1P3P/1C5C1/9/RNBAKABN1 w",  # by a soldier
        "rn1akabnr/9/1c2b2c1/p3p1p1p/2R6/9/P1P1P1P1P/1C5C1/9/1NBAKABNR w",  # and by an elephant.
    ]

    def loses_a_chariot(fen):
        game = played(fen)
        game.push(searcher.search(game, Limits(nodes=5000)).move)
        return any(game.piece_at(reply[2:]) == "R" for reply in game.legal_moves())

    def lost_chariots(level):
        searcher.configure(Settings(skill_level=level))
        return sum(map(loses_a_chariot, attacked_chariots * 150))  # A loss is rare, and random.

    assert lost_chariots(0) > 0
    assert lost_chariots(14) == 0
