"""The openings of duels."""

import random
from collections.abc import Callable

from engine.matches.openings import read_openings
from movegen.games import new_game
from movegen.rules import Rules
from search.training.duel import Duellist, Pair

RANDOM_PLIES = 4  # For a game that has no set of openings.

Pairing = Callable[[int, Duellist, Duellist], Pair]


def pairing(variant: str, nodes: int, is_timed: bool = False) -> Pairing:
    """A function that gives a pair of games its opening, always the same one for a number."""
    openings = [opening.moves.split() for opening in read_openings(None, Rules(variant))]

    def pair(number: int, first: Duellist, second: Duellist) -> Pair:
        moves = openings[number % len(openings)] or random_opening(variant, random.Random(number))
        return Pair(number, first, second, variant, nodes, None, tuple(moves), is_timed)

    return pair


def random_opening(variant: str, chance: random.Random) -> list[str]:
    game = new_game(variant=variant)
    while len(game.moves) < RANDOM_PLIES and not game.outcome():
        game.push(chance.choice(sorted(game.legal_moves())))
    return game.moves
