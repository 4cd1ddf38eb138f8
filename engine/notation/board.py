"""What every notation needs to know about the board and its pieces."""

from movegen.errors import IllegalMoveError, quoted
from movegen.game import Game
from movegen.outcome import RED, SIDE_NAMES
from movegen.xiangqi.pieces import KIND_NAMES, LETTERS

FILES = "abcdefghi"
RANKS = 10
PIECE_NAMES = {letter: KIND_NAMES[kind] for kind, letter in enumerate(LETTERS[:8]) if kind}
# WXF and algebraic notation have E and H where FEN has B and N.
TO_FEN_LETTER = str.maketrans("EH", "BN")
FROM_FEN_LETTER = str.maketrans("BN", "EH")


def piece_of(side: int, kind: str) -> str:
    """The FEN letter of a side's piece."""
    return kind if side == RED else kind.lower()


def kind_at(game: Game, point: str) -> str:
    """The upper-case letter of the piece on a point, or "" if it is empty."""
    return (game.piece_at(point) or "").upper()


def points_of(game: Game, piece: str) -> list[str]:
    """Where the pieces with this FEN letter stand, from file a and rank 0."""
    return [
        f"{letter}{rank}"
        for file, letter in enumerate(FILES)
        for rank, found in enumerate(game.column(file))
        if found == piece
    ]


def has_no(game: Game, text: str, kind: str, where: str) -> IllegalMoveError:
    """The error for a move that names a piece that is not there."""
    return IllegalMoveError(
        f"{quoted(text)} is illegal: {SIDE_NAMES[game.side]} has no {PIECE_NAMES[kind]} {where}"
    )
