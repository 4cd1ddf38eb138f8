"""What a score means: the chances of a win, a draw and a loss.

`hanxin train chances` fits the two constants to self-play; docs/strength.md has the method.
"""

import math

from search.scores import is_decisive

EVEN_MONEY = 180  # The score that wins half its games.
SPREAD = 105  # Each further step of this size multiplies the odds by e.


def chances(score: int, has_draws: bool = True) -> tuple[int, int, int]:
    """In thousandths."""
    if is_decisive(score):
        return (1000, 0, 0) if score > 0 else (0, 0, 1000)
    win, loss = (round(1000 / (1 + math.exp((EVEN_MONEY - s) / SPREAD))) for s in (score, -score))
    if not has_draws:
        win = round(1000 * win / (win + loss))
        loss = 1000 - win
    return win, 1000 - win - loss, loss
