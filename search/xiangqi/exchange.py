"""Static exchange: who comes out ahead if both sides keep capturing on one point.

Each capture can make or break a cannon's screen or free a horse's leg, so attackers are looked for
afresh at every step. A piece that is pinned on one of its general's lines does not capture.
"""

from movegen.jit.language import kernel, lowest_bit, without_lowest_bit
from movegen.xiangqi.attacks import (
    ahead,
    horse_attacker,
    is_chariot_or_general,
    piece_ahead,
    soldier_attacker,
)
from movegen.xiangqi.geometry import (
    DIRECTION,
    GAP,
    LEAP_LEG,
    LEAP_TARGET,
    NO_DIRECTION,
    NOWHERE,
    RAY,
)
from movegen.xiangqi.pieces import (
    ADVISOR,
    CANNON,
    CHARIOT,
    ELEPHANT,
    EMPTY,
    GENERAL,
    WALL,
    kind_of,
    piece_of,
    side_of,
)
from movegen.xiangqi.position import Position, flip_occupancy, general_point
from search.xiangqi.values import VALUE

GENERAL_VALUE = 10_000  # So that it never captures on a defended point.


@kernel
def gains(position: Position, value_table: int, origin: int, target: int, threshold: int) -> bool:
    victim = position.board[target]
    return capture_gains(
        position, value_table, origin, target, VALUE[value_table, victim, target] - threshold
    )


@kernel
def capture_gains(
    position: Position, value_table: int, origin: int, target: int, surplus: int
) -> bool:
    """Whether a move that puts us `surplus` ahead leaves us at least level after the replies."""
    if surplus < 0:
        return False
    piece = position.board[origin]
    at_stake = GENERAL_VALUE if kind_of(piece) == GENERAL else VALUE[value_table, piece, target]
    if surplus >= at_stake:
        return True
    position.board[origin] = EMPTY
    flip_occupancy(position, origin)
    reply = cheapest_free_attacker(position, target, side_of(piece) ^ 1)
    holds = reply == NOWHERE or not capture_gains(
        position, value_table, reply, target, at_stake - surplus - 1
    )
    flip_occupancy(position, origin)
    position.board[origin] = piece
    return holds


@kernel
def cheapest_free_attacker(position: Position, point: int, side: int) -> int:
    found = cheapest_attacker(position, point, side)
    if found == NOWHERE or not is_pinned(position, side, found, point):
        return found
    piece, position.board[found] = position.board[found], WALL  # It still blocks and screens.
    other = cheapest_free_attacker(position, point, side)
    position.board[found] = piece
    return other


@kernel
def is_pinned(position: Position, side: int, origin: int, target: int) -> bool:
    general = general_point(position, side)
    direction = DIRECTION[general, origin]
    if direction == NO_DIRECTION or direction == DIRECTION[general, target]:
        return False
    others = ahead(position, general, direction) & ~(1 << GAP[general, origin])
    first = position.board[RAY[general, direction, lowest_bit(others)]]
    second = position.board[RAY[general, direction, lowest_bit(without_lowest_bit(others))]]
    return is_chariot_or_general(side ^ 1, first) or second == piece_of(side ^ 1, CANNON)


@kernel
def cheapest_attacker(position: Position, point: int, side: int) -> int:
    """The point of that side's least valuable piece that attacks the point, or NOWHERE."""
    found = soldier_attacker(position, point, side)
    if found == NOWHERE:
        found = guard_attacker(position, point, piece_of(side, ADVISOR))
    if found == NOWHERE:
        found = guard_attacker(position, point, piece_of(side, ELEPHANT))
    if found == NOWHERE:
        found = horse_attacker(position, point, side)
    if found == NOWHERE:
        found = line_attacker(position, point, piece_of(side, CANNON), 1)
    if found == NOWHERE:
        found = line_attacker(position, point, piece_of(side, CHARIOT), 0)
    if found == NOWHERE:
        found = guard_attacker(position, point, piece_of(side, GENERAL))
    return found


@kernel
def guard_attacker(position: Position, point: int, piece: int) -> int:
    """For advisors, elephants and generals, whose moves are the same in both directions."""
    for index in range(4):
        origin = LEAP_TARGET[piece, point, index]
        if origin == NOWHERE:
            break
        if (
            position.board[origin] == piece
            and position.board[LEAP_LEG[piece, point, index]] == EMPTY
        ):
            return origin
    return NOWHERE


@kernel
def line_attacker(position: Position, point: int, piece: int, screens: int) -> int:
    found = NOWHERE
    for direction in range(4):
        origin = piece_ahead(position, point, direction, screens)
        if position.board[origin] == piece:
            found = origin
    return found
