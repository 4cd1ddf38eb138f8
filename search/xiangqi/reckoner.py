"""Working out the network's output.

A move leaves most lines as they were. So the summed rows for the traits of a general, chariot or
cannon are kept as a memo, under a hash of all that those traits depend on.
"""

from movegen.jit.language import (
    Array,
    Record,
    add_row,
    array,
    clipped_square_dot,
    copy_row,
    inlined,
    int16,
    int64,
    kernel,
    record,
)
from movegen.outcome import BLACK, RED
from movegen.xiangqi.geometry import EAST, LINE, NORTH, NOWHERE
from movegen.xiangqi.pieces import CANNON, GENERAL, HORSE, first_slot
from movegen.xiangqi.position import PIECE_KEY, Position, general_point
from search.xiangqi.network import (
    ONE,
    OUTPUT_ONE,
    OUTPUT_SCALE,
    TRAIT_LANES,
    WIDTH,
    Network,
    phase_of,
)
from search.xiangqi.traits import horse_traits, line_traits

MEMOS = 1024  # More are no faster.


@record
class Reckoner(Record):
    """A network, and room to work in."""

    network: Network
    levels: Array[Array[int]] = array(int16, 2, WIDTH)  # Red's, then Black's, like `sums`.
    sums: Array[Array[int]] = array(int16, 2, TRAIT_LANES)
    zeros: Array[int] = array(int16, TRAIT_LANES)
    memo_keys: Array[int] = array(int64, MEMOS)
    memos: Array[Array[Array[int]]] = array(int16, MEMOS, 2, TRAIT_LANES)  # Each like a trait row.

    @inlined
    def note(self, side: int, trait: int) -> None:
        for half in range(2):
            add_row(self.sums[side ^ half], self.network.trait_rows[trait][half])


@kernel
def output(
    reckoner: Reckoner, position: Position, accumulators: Array[Array[int]], line_keys: Array[int]
) -> int:
    """For the side to move."""
    network, levels = reckoner.network, reckoner.levels
    for side in range(2):
        copy_row(levels[side], accumulators[side])
    add_line_traits(reckoner, position, RED, line_keys)
    add_line_traits(reckoner, position, BLACK, line_keys)
    clear_sums(reckoner)
    note_horses(reckoner, position, RED)
    note_horses(reckoner, position, BLACK)
    phase, total = phase_of(position.counts), 0
    for side in range(2):
        add_row(levels[side], reckoner.sums[side])
        total += clipped_square_dot(levels[side], network.output[phase][side ^ position.side], ONE)
    return total * OUTPUT_SCALE // (ONE * ONE * OUTPUT_ONE) + network.tempo[phase]


@inlined
def clear_sums(reckoner: Reckoner) -> None:
    for side in range(2):
        copy_row(reckoner.sums[side], reckoner.zeros)


@inlined
def note_horses(reckoner: Reckoner, position: Position, side: int) -> None:
    for slot in range(first_slot(side, HORSE), first_slot(side, CANNON)):
        if position.points[slot] != NOWHERE:
            horse_traits(position, side, position.points[slot], reckoner)


@inlined
def add_line_traits(
    reckoner: Reckoner, position: Position, side: int, line_keys: Array[int]
) -> None:
    enemy_general = PIECE_KEY[GENERAL, general_point(position, side ^ 1)]
    for slot in range(first_slot(side, CANNON), first_slot(side, GENERAL) + 1):
        point = position.points[slot]
        if point != NOWHERE:
            # The shifts keep a piece that is in two of the parts from cancelling out.
            file, rank = line_keys[LINE[NORTH, point]], line_keys[LINE[EAST, point]]
            key = file ^ rank >> 1 ^ enemy_general >> 2
            index = key & MEMOS - 1
            if reckoner.memo_keys[index] != key:
                reckoner.memo_keys[index] = key
                write_memo(reckoner, position, side, point, index)
            for half in range(2):
                add_row(reckoner.levels[side ^ half], reckoner.memos[index][half])


@kernel
def write_memo(reckoner: Reckoner, position: Position, side: int, point: int, index: int) -> None:
    clear_sums(reckoner)
    line_traits(position, side, point, reckoner)
    for half in range(2):
        copy_row(reckoner.memos[index][half], reckoner.sums[side ^ half])
