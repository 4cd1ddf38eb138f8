"""What the search needs to know about a game's pieces."""

from typing import Any, Protocol

from movegen.jit.language import Array, Record, array, int64, record, uint8

# The slowly changing parts of a position, and the size of the tables that their hashes index.
STRUCTURES = 4
STRUCTURE_KEYS = 4_096

TARGET_ATTACKED, ORIGIN_ATTACKED, EXPOSURES = 1, 2, 4


@record
class Threats(Record):
    """Where the enemy attacks and where we could check, in a form of the evaluator's own."""

    sets: Array[Array[int]] = array(int64, 8, 2)
    marks: Array[int] = array(uint8, 96)


class Evaluator(Protocol):
    """A record whose methods are kernels, like the `Board` that each of them is given."""

    is_material_only: bool
    """If so, the search must not adjust the evaluation either."""

    def evaluate(self, board: Any, ply: int) -> int:
        """The static score for the side to move, `ply` plies from the root."""

    def catch_up(self, board: Any, ply: int) -> None:
        """Do now any part of `evaluate` that later plies would need too."""

    def structure(self, board: Any, which: int) -> int:
        """A hash of one slowly changing part of the position."""

    def victim_value(self, board: Any, move: int) -> int: ...

    def exchange_gains(self, board: Any, move: int, threshold: int) -> bool:
        """Whether the move, and the captures that follow on its target, gain at least this."""

    def find_threats(self, board: Any, threats: Threats) -> None:
        """A game that cannot afford this finds none."""

    def exposure(self, threats: Threats, move: int) -> int:
        """TARGET_ATTACKED and ORIGIN_ATTACKED, each if it may be so."""

    def seems_to_check(self, board: Any, threats: Threats, move: int) -> bool:
        """A hint that the move checks, cheap enough to ask of every move. It may miss any check."""

    def value_saved(self, board: Any, threats: Threats, move: int) -> int:
        """The piece's value if it flees a cheaper attacker, and minus that if it walks into one."""

    def force_left(self, board: Any) -> int:
        """The percentage of both sides' attacking force that is still on the board."""

    def mobile_pieces(self, board: Any) -> int:
        """How many of the mover's pieces can usually spare a move. With none, expect zugzwang."""
