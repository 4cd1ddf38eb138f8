"""The two sides, and how a game between them ended."""

from typing import NamedTuple

RED, BLACK = 0, 1
SIDE_NAMES = ("Red", "Black")


class Outcome(NamedTuple):
    """The referee's ruling on a finished game."""

    winner: int | None
    """RED, BLACK, or None for a draw."""
    reason: str
    """A fixed word for programs, such as `checkmate` or `perpetual-chase`."""
    explanation: str
    """A sentence for people."""

    @property
    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else ("1-0", "0-1")[self.winner]
