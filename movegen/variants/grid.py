"""The shape of a board."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

Cell = tuple[int, int]
"""A file and a rank, or a step of so many of each."""


def name_of(cell: Cell) -> str:
    return f"{chr(ord('a') + cell[0])}{cell[1]}"


def plus(cell: Cell, step: Cell) -> Cell:
    return cell[0] + step[0], cell[1] + step[1]


@dataclass(frozen=True)
class Grid:
    """Armies advance by rows and face along columns, which need not be ranks and files."""

    files: int
    ranks: int
    rows: int
    columns: int
    fortress_rows: range
    fortress_columns: range
    row: Callable[[Cell], int] = lambda cell: cell[1]
    column: Callable[[Cell], int] = lambda cell: cell[0]

    @cached_property
    def numbers(self) -> dict[Cell, int]:
        """The cells that exist, numbered along each rank from rank 0 up."""
        cells = ((file, rank) for rank, file in product(range(self.ranks), range(self.files)))
        kept = (c for c in cells if 0 <= self.row(c) < self.rows)
        return {
            cell: number
            for number, cell in enumerate(c for c in kept if 0 <= self.column(c) < self.columns)
        }

    @cached_property
    def cells(self) -> list[Cell]:
        return list(self.numbers)

    @cached_property
    def names(self) -> list[str]:
        return [name_of(cell) for cell in self.cells]

    @cached_property
    def named(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def at(self) -> dict[tuple[int, int], Cell]:
        """The cells by row and column."""
        return {(self.row(cell), self.column(cell)): cell for cell in self.cells}

    @cached_property
    def fortress(self) -> frozenset[Cell]:
        """Red's."""
        places = product(self.fortress_rows, self.fortress_columns)
        return frozenset(self.at[place] for place in places if place in self.at)

    @cached_property
    def home(self) -> frozenset[Cell]:
        """Red's side of the river."""
        return frozenset(cell for cell in self.cells if self.row(cell) < self.rows // 2)

    @cached_property
    def banks(self) -> list[Cell]:
        """The rows on either side of a river that runs between cells."""
        return [cell for cell in self.cells if abs(2 * self.row(cell) + 1 - self.rows) == 1]

    def seen_by(self, side: int, cell: Cell) -> Cell:
        """Rules are written for Red. Black's are their reflection in the river."""
        return self.at[self.rows - 1 - self.row(cell), self.column(cell)] if side else cell

    def ahead_of(self, cell: Cell) -> Cell | None:
        """The next cell of the column, toward Black."""
        row, column = self.row(cell), self.column(cell)
        return self.at.get((row + 1, column)) or self.at.get((row + 2, column))


XIANGQI_GRID = Grid(9, 10, 10, 9, fortress_rows=range(3), fortress_columns=range(3, 6))
