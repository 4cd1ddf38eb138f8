"""Working out the network's output.

A move leaves most lines as they were. So the summed rows for the activity features of a general,
chariot or cannon are kept as a memo, under a hash of all that those features depend on.
"""

from movegen.base.outcome import BLACK, RED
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
    pointer,
    record,
)
from movegen.xiangqi.geometry import EAST, LINE, NORTH, NOWHERE
from movegen.xiangqi.pieces import CANNON, GENERAL, HORSE, first_slot
from movegen.xiangqi.position import PIECE_KEY, Position, general_point
from search.xiangqi.nnue.activity import horse_features, line_features
from search.xiangqi.nnue.network import (
    ACTIVITY_LANES,
    ONE,
    OUTPUT_ONE,
    OUTPUT_SCALE,
    STAGES,
    TILE,
    Network,
    phase_of,
)

MEMOS = 1024  # More are no faster.


@record
class Nnue(Record):
    """The networks, and room to work in."""

    stages: int
    stage: int  # Of the position being scored.
    networks: Array[Array[Network]] = array(pointer(Network), STAGES)  # The threads share them.
    activations: Array[Array[int]] = array(int16, 2, TILE)  # The first tile: Red's, then Black's.
    sums: Array[Array[int]] = array(int16, 2, ACTIVITY_LANES)
    zeros: Array[int] = array(int16, ACTIVITY_LANES)
    memo_keys: Array[int] = array(int64, MEMOS)
    memos: Array[Array[Array[int]]] = array(int16, MEMOS, 2, ACTIVITY_LANES)

    @inlined
    def network(self, stage: int) -> Network:
        return self.networks[stage][0]

    @inlined
    def note(self, side: int, feature: int) -> None:
        for half in range(2):
            add_row(self.sums[side ^ half], self.network(self.stage).activity_rows[feature][half])


@kernel
def output(
    nnue: Nnue,
    position: Position,
    stage: int,
    tiles: Array[Array[Array[int]]],
    line_keys: Array[int],
) -> int:
    """For the side to move."""
    nnue.stage = stage
    network, activations = nnue.network(stage), nnue.activations
    for side in range(2):
        copy_row(activations[side], tiles[0][side])
    add_line_features(nnue, position, RED, line_keys)
    add_line_features(nnue, position, BLACK, line_keys)
    clear_sums(nnue)
    note_horses(nnue, position, RED)
    note_horses(nnue, position, BLACK)
    phase, total = phase_of(position, stage), 0
    for side in range(2):
        add_row(activations[side], nnue.sums[side])
        first = (2 * phase + (side ^ position.side)) * network.tiles
        total += clipped_square_dot(activations[side], network.output[first], ONE)
        for tile in range(1, network.tiles):
            total += clipped_square_dot(tiles[tile][side], network.output[first + tile], ONE)
    return total * OUTPUT_SCALE // (ONE * ONE * OUTPUT_ONE) + network.tempo[phase]


@inlined
def clear_sums(nnue: Nnue) -> None:
    for side in range(2):
        copy_row(nnue.sums[side], nnue.zeros)


@inlined
def note_horses(nnue: Nnue, position: Position, side: int) -> None:
    for slot in range(first_slot(side, HORSE), first_slot(side, CANNON)):
        if position.points[slot] != NOWHERE:
            horse_features(position, side, position.points[slot], nnue)


@inlined
def add_line_features(nnue: Nnue, position: Position, side: int, line_keys: Array[int]) -> None:
    enemy_general = PIECE_KEY[GENERAL, general_point(position, side ^ 1)]
    for slot in range(first_slot(side, CANNON), first_slot(side, GENERAL) + 1):
        point = position.points[slot]
        if point != NOWHERE:
            # The shifts keep a piece that is in two of the parts from cancelling out.
            # A shift by one is not enough: some Zobrist keys are exactly twice others.
            file, rank = line_keys[LINE[NORTH, point]], line_keys[LINE[EAST, point]]
            key = file ^ rank >> 8 ^ enemy_general >> 16 ^ nnue.stage
            index = key & MEMOS - 1
            if nnue.memo_keys[index] != key:
                nnue.memo_keys[index] = key
                write_memo(nnue, position, side, point, index)
            for half in range(2):
                add_row(nnue.activations[side ^ half], nnue.memos[index][half])


@kernel
def write_memo(nnue: Nnue, position: Position, side: int, point: int, index: int) -> None:
    clear_sums(nnue)
    line_features(position, side, point, nnue)
    for half in range(2):
        copy_row(nnue.memos[index][half], nnue.sums[side ^ half])
