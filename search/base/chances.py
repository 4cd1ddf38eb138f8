"""What a score means: the chances of a win, a draw and a loss.

With fewer pieces left to attack with, a level game is surer to be drawn and a lead says more.
`hanxin train chances` fits the curves to self-play; docs/strength.md has the method.
"""

import math
from typing import NamedTuple

from search.base.scores import is_decisive

FULL_FORCE = 100


class Curve(NamedTuple):
    even_money: float
    """The score that wins half its games."""
    spread: float
    """Each further step of this size multiplies the odds by e."""


OPENING_CURVE = Curve(148, 99)
BARE_CURVE = Curve(1319, 52)


def curve_at(force_left: int, bare: Curve = BARE_CURVE, opening: Curve = OPENING_CURVE) -> Curve:
    """Even money changes most with the last pieces, and the spread with the first."""
    share = force_left / FULL_FORCE
    shares = share * (FULL_FORCE + 1) / (force_left + 1), share**2
    return Curve(*(b + s * (o - b) for b, o, s in zip(bare, opening, shares, strict=True)))


def chances(score: int, force_left: int, has_draws: bool = True) -> tuple[int, int, int]:
    """In thousandths. `force_left` is the percentage of the attacking pieces' value."""
    if is_decisive(score):
        return (1000, 0, 0) if score > 0 else (0, 0, 1000)
    even_money, spread = curve_at(force_left)
    win, loss = (1000 / (1 + math.exp((even_money - s) / spread)) for s in (score, -score))
    if not has_draws:
        win = 1000 * win / (win + loss)
        return round(win), 0, 1000 - round(win)
    return round(win), 1000 - round(win) - round(loss), round(loss)
