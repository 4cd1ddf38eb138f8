"""What the search needs to know about a game's pieces."""

from typing import Any, Protocol

# The sizes of the tables that `structure` indexes.
STRUCTURES = 3
STRUCTURE_KEYS = 4_096


class Evaluator(Protocol):
    """A record whose methods are kernels, like the `Board` that each of them is given."""

    is_material_only: bool
    """If so, the search must not adjust the evaluation either."""

    def evaluate(self, board: Any, ply: int) -> int:
        """The static score for the side to move, `ply` plies from the root."""

    def structure(self, board: Any, ply: int, which: int) -> int:
        """A hash of one slowly changing part of the position."""

    def victim_value(self, board: Any, move: int) -> int: ...

    def exchange_gains(self, board: Any, move: int, threshold: int) -> bool:
        """Whether the move, and the captures that follow on its target, gain at least this."""

    def mobile_pieces(self, board: Any) -> int:
        """How many of the mover's pieces can usually spare a move. With none, expect zugzwang."""
