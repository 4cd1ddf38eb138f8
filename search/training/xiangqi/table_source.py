"""Which positions of an endgame table to learn from.

A book draw may be rare in a table of wins, yet it is just what a defender steers for, and no search
can prove it. So rare draws are picked more often than their share. Rare wins are not: that would
make drawn endings look promising.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movegen.jit.language import allocate
from search.tablebases.build.cursor import Cursor
from search.tablebases.table.codes import DRAW
from search.tablebases.table.files import TableFile, join_planes
from search.tablebases.table.index import BLOCK
from search.training.shards import HELD_OUT_EVERY
from search.training.xiangqi.gradients import run_extract_table_samples
from search.training.xiangqi.samples import Samples
from search.training.xiangqi.table_samples import PICKS, Picks

BLOCKS_A_VISIT = 50
SIZE_POWER = 0.3  # A larger table has more to teach, though not in proportion.
RARITY_POWER = 0.6  # At 1, draws would be half of the picks however rare they are.


class TableSource:
    most_samples = BLOCKS_A_VISIT * PICKS

    def __init__(self, table: TableFile, rng: np.random.Generator) -> None:
        self.table, self.rng = table, rng
        self.weight = table.material.size**SIZE_POWER

    def add_to(self, out: Samples) -> None:
        cursor, picks, rng, odds = allocate(Cursor), Picks(), self.rng, self._odds
        cursor.set_up(self.table.material)
        indices, codes, other_codes, random_bits = map(
            np.ctypeslib.as_array,
            (picks.indices, picks.codes, picks.other_codes, picks.random_bits),
        )
        for visit, chosen in enumerate(rng.choice(odds.size, BLOCKS_A_VISIT, p=odds.ravel())):
            is_draw, picks.side, number = map(int, np.unravel_index(chosen, odds.shape))
            block = self._block(picks.side, number)
            places = rng.choice(np.flatnonzero((block == DRAW) == is_draw), PICKS)
            indices[:], codes[:] = number * BLOCK + places, block[places]
            other_codes[:] = self._block(1 - picks.side, number)[places]
            random_bits[:] = rng.integers(1 << 30, size=PICKS)
            out.is_held_out = visit % HELD_OUT_EVERY == 0
            run_extract_table_samples(cursor, picks, out)

    @cached_property
    def _odds(self) -> NDArray[Any]:
        """The chance of a pick, by whether it is a draw, by the side to move and by the block."""
        odds = np.zeros((2, 2, self.table.blocks))
        decisive, drawn = odds
        for at in np.ndindex(drawn.shape):
            block = self._block(*at)
            drawn[at] = np.count_nonzero(block == DRAW)
            decisive[at] = len(block) - drawn[at]
        for side in range(2):
            drawn[side] *= max(1, decisive[side].sum() / max(1, drawn[side].sum())) ** RARITY_POWER
        odds /= odds.sum()
        return odds

    def _block(self, side: int, number: int) -> NDArray[np.int16]:
        low, high = self.table.block(side, number)
        codes = np.empty(len(low), np.int16)
        join_planes(low, high, codes)
        return codes
