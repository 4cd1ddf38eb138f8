"""What a side's pieces bear on: their room, their targets, and the lines to their own general.

A network that sees only placements needs a vast number of games to discover these. Here each is
a trait with a number, and training gives each number a bonus.
"""

from typing import Protocol

from movegen.jit.language import (
    count_bits,
    inlined,
    int8,
    int64,
    kernel,
    lowest_bit,
    table,
    without_lowest_bit,
)
from movegen.xiangqi.attacks import ahead, piece_ahead
from movegen.xiangqi.geometry import (
    EAST,
    NORTH,
    NOWHERE,
    POINTS,
    RAY,
    SOUTH,
    WEST,
    WINDOW,
    WINDOW_BIT,
    WINDOW_START,
    leaps,
)
from movegen.xiangqi.pieces import CANNON, CHARIOT, EMPTY, HORSE, WALL, first_slot
from movegen.xiangqi.position import Position, general_point

MOST_TRAITS = 66
SIGHTS = 16  # What can be seen along a line: the edge, our own pieces 1-7, the enemy's 9-15.
ROOMS = 18
WAYS = 3  # Forward, back, sideways.

# Where each family of traits starts. The first three have a part for cannons, then for chariots.
ROOM = 0
FIRST_SEEN = ROOM + 2 * 2 * ROOMS
SECOND_SEEN = FIRST_SEEN + 2 * WAYS * SIGHTS
HORSE_ROOM = SECOND_SEEN + 2 * WAYS * SIGHTS
HORSE_TARGET = HORSE_ROOM + 9
BEFORE_GENERAL = HORSE_TARGET + SIGHTS
CANNON_PIN = BEFORE_GENERAL + WAYS * SIGHTS * SIGHTS
TRAITS = CANNON_PIN + WAYS * SIGHTS


class Tally(Protocol):
    """Where traits go: the evaluation sums their bonuses, and training lists them."""

    def take(self, trait: int) -> int:
        """Note a trait, and return its bonus."""


@table(int8, 2, WALL + 1)
def SIGHT(side: int, piece: int) -> int:
    return 0 if piece in (EMPTY, WALL) else piece ^ side << 3


@table(int8, 2, 4)
def WAY(side: int, direction: int) -> int:
    return 2 if direction in (EAST, WEST) else (direction == SOUTH) ^ side


@table(int64, POINTS, 4)
def PAST_LEG(horse: int, direction: int) -> int:
    """The window bits of the two leaps that begin in that direction."""
    targets = [to for leg, to in leaps(HORSE, horse) if leg == RAY[horse, direction, 0]]
    return sum(WINDOW_BIT[WINDOW[horse], target] for target in targets)


@kernel
def tally_traits(position: Position, side: int, tally: Tally) -> int:
    total = general_traits(position, side, tally)
    for index in range(2):
        total += line_traits(position, side, CANNON, index, tally)
        total += line_traits(position, side, CHARIOT, index, tally)
        total += horse_traits(position, side, index, tally)
    return total


@inlined
def room(position: Position, point: int, direction: int) -> int:
    return lowest_bit(ahead(position, point, direction))


@inlined
def seen(position: Position, side: int, point: int, direction: int, screens: int) -> int:
    return SIGHT[side, position.board[piece_ahead(position, point, direction, screens)]]


@inlined
def line_traits(position: Position, side: int, kind: int, index: int, tally: Tally) -> int:
    point, part = position.points[first_slot(side, kind) + index], kind - CANNON
    if point == NOWHERE:
        return 0
    along_file = room(position, point, NORTH) + room(position, point, SOUTH)
    along_rank = room(position, point, EAST) + room(position, point, WEST)
    total = tally.take(ROOM + 2 * part * ROOMS + along_file + along_rank)
    total += tally.take(ROOM + (2 * part + 1) * ROOMS + along_file)
    for direction in range(4):
        row = (part * WAYS + WAY[side, direction]) * SIGHTS
        total += tally.take(FIRST_SEEN + row + seen(position, side, point, direction, 0))
        total += tally.take(SECOND_SEEN + row + seen(position, side, point, direction, 1))
    return total


@inlined
def horse_traits(position: Position, side: int, index: int, tally: Tally) -> int:
    point = position.points[first_slot(side, HORSE) + index]
    if point == NOWHERE:
        return 0
    window, reach = WINDOW[point], 0
    for direction in range(4):
        reach |= PAST_LEG[point, direction] * (position.board[RAY[point, direction, 0]] == EMPTY)
    total = tally.take(HORSE_ROOM + count_bits(reach & ~position.armies[side][window]))
    targets = reach & position.armies[side ^ 1][window]
    while targets:
        target = WINDOW_START[window] + lowest_bit(targets)
        targets = without_lowest_bit(targets)
        total += tally.take(HORSE_TARGET + SIGHT[side, position.board[target]])
    return total


@inlined
def general_traits(position: Position, side: int, tally: Tally) -> int:
    """The first two pieces each way show pins and a cannon with no screen; the third, its pins."""
    point, total = general_point(position, side), 0
    for direction in range(4):
        first = seen(position, side, point, direction, 0)
        second = seen(position, side, point, direction, 1)
        way = WAY[side, direction]
        total += tally.take(BEFORE_GENERAL + (way * SIGHTS + first) * SIGHTS + second)
        total += tally.take(CANNON_PIN + way * SIGHTS + seen(position, side, point, direction, 2))
    return total
