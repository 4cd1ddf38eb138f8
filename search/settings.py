"""The choices that outlast one search."""

from typing import NamedTuple

MAX_THREADS = 256
MAX_LINES = 128
FULL_SKILL = 20
EVALUATIONS = ("full", "material")
PIECE_VALUE_TABLES = ("standard", "exchange")


class Settings(NamedTuple):
    hash_mb: int = 16
    threads: int = 1
    lines: int = 1
    """How many best moves to report (MultiPV)."""
    move_overhead: int = 10
    """Milliseconds held back on each move for the GUI and the pipe."""
    ponder: bool = False
    """Whether the GUI will let us think on the opponent's time, so we can spend more of ours."""
    evaluation: str = "full"
    piece_values: str = "standard"
    eval_file: str = ""
    """A network to use instead of the built-in one."""
    skill_level: int = FULL_SKILL
    own_book: bool = False
    book_file: str = ""
    """A book to use instead of the built-in one."""
