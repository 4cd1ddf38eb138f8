"""Static exchange: who comes out ahead if both sides keep capturing on one point.

Each capture can make or break a cannon's screen or free a horse's leg, so the ways are looked at
afresh at every step. A piece that is pinned on one of its general's lines does not capture,
nor does a general that would then face the other.
"""

from movegen.base.moves import NO_MOVE
from movegen.jit.language import inlined, kernel, lowest_bit, without_lowest_bit
from movegen.xiangqi.attacks import ahead, aimed_at, aimed_at_general, first_attacker
from movegen.xiangqi.geometry import DIRECTION, GAP, NO_DIRECTION, NOWHERE, RAY
from movegen.xiangqi.pieces import (
    CANNON,
    GENERAL,
    GENERAL_SLOTS,
    kind_of,
    piece_of,
    side_of,
    slots_of,
)
from movegen.xiangqi.position import Position, flip_lines, general_point
from search.xiangqi.values import VALUE

GENERAL_VALUE = 10_000  # So that it never captures on a defended point.


@kernel
def gains(position: Position, value_table: int, origin: int, target: int, threshold: int) -> bool:
    surplus = VALUE[value_table, position.board[target], target] - threshold
    shortfall = at_stake(position, value_table, origin, target) - surplus
    if surplus < 0 or shortfall <= 0:
        return surplus >= 0
    aimed = aimed_at(position, target, is_general=False)
    if not aimed & slots_of(side_of(position.board[origin]) ^ 1):
        return True
    return not is_refuted(position, value_table, origin, target, shortfall, aimed)


@inlined
def at_stake(position: Position, value_table: int, origin: int, target: int) -> int:
    piece = position.board[origin]
    return GENERAL_VALUE if kind_of(piece) == GENERAL else VALUE[value_table, piece, target]


@kernel
def is_refuted(
    position: Position, value_table: int, origin: int, target: int, shortfall: int, aimed: int
) -> bool:
    """Whether the replies undo a move that would be `shortfall` short if its piece were taken."""
    slot = position.slots[origin]
    aimed &= ~(1 << slot)
    flip_lines(position, slot, origin)
    reply = cheapest_free_attacker(position, target, side_of(position.board[origin]) ^ 1, aimed)
    refutes = reply != NOWHERE
    if refutes and (risk := at_stake(position, value_table, reply, target) - shortfall + 1) > 0:
        refutes = not is_refuted(position, value_table, reply, target, risk, aimed)
    flip_lines(position, slot, origin)
    return refutes


@inlined
def cheapest_free_attacker(position: Position, point: int, side: int, aimed: int) -> int:
    aimed &= slots_of(side)
    while True:
        found = first_attacker(position, point, aimed, NO_MOVE)
        if found == NOWHERE or not is_pinned(position, side, found, point):
            return found
        aimed &= -2 << position.slots[found]


@inlined
def is_pinned(position: Position, side: int, origin: int, target: int) -> bool:
    general = general_point(position, side)
    if origin == general:
        facing = aimed_at_general(position, side, target) & GENERAL_SLOTS
        return first_attacker(position, target, facing, NO_MOVE) != NOWHERE
    direction = DIRECTION[general, origin]
    if direction == NO_DIRECTION or direction == DIRECTION[general, target]:
        return False
    others = ahead(position, general, direction) & ~(1 << GAP[general, origin])
    first = position.board[RAY[general, direction, lowest_bit(others)]]
    second = position.board[RAY[general, direction, lowest_bit(without_lowest_bit(others))]]
    is_chariot_or_general = first | 1 == piece_of(side ^ 1, GENERAL)  # They differ in that bit.
    return is_chariot_or_general or second == piece_of(side ^ 1, CANNON)
