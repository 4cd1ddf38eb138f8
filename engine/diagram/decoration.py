"""What is painted on each game's board and pieces. A game with no entry gets a bare grid."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

Point = tuple[int, int]
"""File and rank, counted from 0 at Red's left-hand corner."""


class Decoration(NamedTuple):
    river: int | None = None
    """The rank of Red's river bank."""
    river_names: tuple[str, str] = ("", "")
    palaces: tuple[Point, ...] = ()
    """The centre of each palace."""
    posts: tuple[Point, ...] = ()
    """Starting points that carry a mark."""
    characters: Mapping[str, str] = {}
    """By FEN letter. The two sides never share one, so they differ without colour."""
    letters: Mapping[str, str] = {}
    """By FEN letter, where players know the piece by another."""

    def label(self, piece: str, characters: bool) -> str:
        if characters and piece in self.characters:
            return self.characters[piece]
        return self.letters.get(piece, piece)

    def diagonals(self) -> Iterator[tuple[Point, Point]]:
        """Yield each line from the centre of a palace to a corner."""
        for file, rank in self.palaces:
            for df, dr in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
                yield (file, rank), (file + df, rank + dr)


_DECORATIONS = {
    "xiangqi": Decoration(
        river=4,
        river_names=("楚 河", "漢 界"),
        palaces=((4, 1), (4, 8)),
        posts=(
            *((file, rank) for file in (1, 7) for rank in (2, 7)),
            *((file, rank) for file in range(0, 9, 2) for rank in (3, 6)),
        ),
        characters=dict(zip("KABNRCPkabnrcp", "帥仕相傌俥炮兵將士象馬車砲卒", strict=True)),
        letters=dict(zip("BNbn", "EHeh", strict=True)),
    ),
}


def decoration_of(variant: str) -> Decoration:
    return _DECORATIONS.get(variant, Decoration())
