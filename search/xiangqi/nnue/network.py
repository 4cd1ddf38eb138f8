"""The NNUE, which scores what the piece values leave out.

Each side sees the board from its own end, through two kinds of feature. A piece on a point, a
placement, adds one row of weights to that side's accumulator and one bonus to its square score.
Both sides' activity features then add to the first few lanes. The output is the difference of the
square scores, plus a weighted sum of both accumulators, clipped and squared, the mover's first.

A network gives its own width, in tiles of as many lanes as AVX2's registers hold with room to
spare. A file may hold one for each *stage* of the game, since the other pieces' worth and best
points change most as the chariots and the last attackers go.
"""

from movegen.base.outcome import RED
from movegen.jit.language import (
    Array,
    Record,
    allocate,
    array,
    inlined,
    int16,
    int32,
    kernel,
    record,
    table,
)
from movegen.xiangqi.geometry import FILES, PLACEMENT, POINTS, RANKS, point_at
from movegen.xiangqi.pieces import (
    CANNON,
    CHARIOT,
    HORSE,
    PIECES,
    SOLDIER,
    kind_of,
    piece_of,
    side_of,
)
from movegen.xiangqi.position import Position
from search.xiangqi.nnue.activity import ACTIVITY_FEATURES

STAGES = 4
MAIN, ENDING, FEW_CHARIOTS, NO_CHARIOTS = range(STAGES)
STAGE_COUNTS = 1, 2, STAGES  # That a file may have. The main network stands in for the rest.
ENDING_ATTACKERS = 5  # At most, of both sides together.

PLACEMENT_FEATURES = 693  # Row 0, for no piece, is all zeros.
TILE = 128  # Lanes.
MAX_TILES = 8
WIDTHS = range(TILE, TILE * MAX_TILES + 1, TILE)
ACTIVITY_LANES = 32
PHASES = 4  # Each has its own output weights.

# Quantisation: an activation of 1 is ONE, and an output weight of 1 is OUTPUT_ONE.
ONE = 255
OUTPUT_ONE = 64
MAX_OUTPUT_WEIGHT = 127  # Times ONE, it still fits 16 bits.
OUTPUT_SCALE = 200  # Hundredths of a soldier for an output of 1.


@record
class Network(Record):
    """A row is `tiles` tiles in a run, so a narrow network leaves no gaps for the cache to hold."""

    tiles: int
    rows: Array[Array[int]] = array(int16, PLACEMENT_FEATURES * MAX_TILES, TILE)
    biases: Array[Array[int]] = array(int16, MAX_TILES, TILE)
    output: Array[Array[int]] = array(int16, PHASES * 2 * MAX_TILES, TILE)  # The mover's first.
    squares: Array[int] = array(int16, PLACEMENT_FEATURES)
    # The first half of a row is for the side that has the feature, and the second for the other.
    activity_rows: Array[Array[Array[int]]] = array(int16, ACTIVITY_FEATURES, 2, ACTIVITY_LANES)
    tempo: Array[int] = array(int32, PHASES)

    @inlined
    def first_tile(self, viewer: int, piece: int, point: int) -> int:
        """Of a placement's row."""
        return PLACEMENT_FEATURE[viewer, piece, point] * self.tiles


def new_network(width: int) -> Network:
    """All zeros, with room for so many lanes."""
    network: Network = allocate(Network)
    network.tiles = max(1, -(-width // TILE))
    return network


@table(int16, 2, PIECES, POINTS)
def PLACEMENT_FEATURE(viewer: int, piece: int, point: int) -> int:
    if viewer == RED:
        return PLACEMENT[piece, point]
    flipped = point_at(point % FILES, RANKS - 1 - point // FILES)
    return PLACEMENT[piece_of(side_of(piece) ^ 1, kind_of(piece)), flipped]


@kernel
def stage_of(position: Position, stages: int) -> int:
    """Which of so many networks scores the position."""
    counts, chariots, others = position.counts, 0, 0
    for side in range(2):
        chariots += counts[piece_of(side, CHARIOT)]
        others += counts[piece_of(side, CANNON)] + counts[piece_of(side, HORSE)]
        others += counts[piece_of(side, SOLDIER)]
    # A change of stage costs a refresh, so the first capture of an even trade makes none.
    stage = MAIN if chariots > 2 else FEW_CHARIOTS if chariots else NO_CHARIOTS
    stage = ENDING if chariots + others <= ENDING_ATTACKERS else stage
    return stage if stage < stages else MAIN


@kernel
def phase_of(position: Position, stage: int) -> int:
    """In an ending, who has a chariot. Before it, a measure of the chariots, horses and cannons."""
    counts, force = position.counts, 0
    if stage == ENDING:
        ours, theirs = piece_of(position.side, CHARIOT), piece_of(position.side ^ 1, CHARIOT)
        return 2 * (counts[ours] > 0) + (counts[theirs] > 0)
    for side in range(2):
        force += 2 * counts[piece_of(side, CHARIOT)]
        force += counts[piece_of(side, HORSE)] + counts[piece_of(side, CANNON)]
    return max(force - 1, 0) >> 2
