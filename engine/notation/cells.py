"""Chesmayne's three ways to name the points, which it calls cells."""

from collections.abc import Iterator

from engine.notation.board import FILES, RANKS


def _ring(file: int, rank: int, side: int) -> Iterator[tuple[int, int]]:
    """Walk round a square anticlockwise from its lower left corner."""
    if side == 0:
        yield file, rank
    for file_step, rank_step in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        for _ in range(side):
            yield file, rank
            file, rank = file + file_step, rank + rank_step


def _rings(innermost_side: int) -> dict[str, str]:
    """Name the points by rings A to E, which grow outwards from e4."""
    return {
        f"{FILES[file]}{rank}": f"{letter}{number:02}"
        for size, letter in enumerate("ABCDE")
        for number, (file, rank) in enumerate(
            _ring(4 - size, 4 - size, innermost_side + 2 * size), 1
        )
        if file < len(FILES)
    }


CELL_AT = {
    "xy": {
        f"{file}{rank}": f"{letter}{rank + 1:02}"
        for file, letter in zip(FILES, "ABCDEFGHJ", strict=True)
        for rank in range(RANKS)
    },
    # Five rings cover nine ranks, and the tenth is the top of a sixth.
    "centric": _rings(0) | {f"{file}9": f"F{28 - index}" for index, file in enumerate(FILES)},
    "acentric": _rings(1),
}
POINT_AT = {
    system: {cell: point for point, cell in cells.items()} for system, cells in CELL_AT.items()
}
# The description's own diagram once calls the last file I.
POINT_AT["xy"] |= {f"I{rank + 1:02}": f"i{rank}" for rank in range(RANKS)}
