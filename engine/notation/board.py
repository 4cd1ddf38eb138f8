"""What every notation needs to know about the board and its pieces."""

from movegen.errors import IllegalMoveError, quoted
from movegen.game import Game
from movegen.outcome import RED, SIDE_NAMES

FILES = "abcdefghi"
RANKS = 10
PIECE_NAMES = {
    "K": "general",
    "A": "advisor",
    "B": "elephant",
    "N": "horse",
    "R": "chariot",
    "C": "cannon",
    "P": "soldier",
}
# WXF and algebraic notation have E and H where FEN has B and N.
TO_FEN_LETTER = str.maketrans("EH", "BN")
FROM_FEN_LETTER = str.maketrans("BN", "EH")


def piece_of(side: int, kind: str) -> str:
    """The FEN letter of a side's piece."""
    return kind if side == RED else kind.lower()


def kind_at(game: Game, point: str) -> str:
    """The upper-case letter of the piece on a point, or "" if it is empty."""
    return (game.piece_at(point) or "").upper()


def column(game: Game, file: int) -> str:
    """The pieces on a file from rank 0, with "." for an empty point."""
    return "".join(game.piece_at(f"{FILES[file]}{rank}") or "." for rank in range(RANKS))


def points_of(game: Game, piece: str) -> list[str]:
    """Where the pieces with this FEN letter stand, from file a and rank 0."""
    return [
        f"{letter}{rank}"
        for file, letter in enumerate(FILES)
        for rank, found in enumerate(column(game, file))
        if found == piece
    ]


def has_no(game: Game, text: str, kind: str, where: str) -> IllegalMoveError:
    """The error for a move that names a piece that is not there."""
    return IllegalMoveError(
        f"{quoted(text)} is illegal: {SIDE_NAMES[game.side]} has no {PIECE_NAMES[kind]} {where}"
    )
