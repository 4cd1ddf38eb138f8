"""Which pseudo-legal moves may be played."""

from movegen.jit.language import inlined, kernel, lowest_bit, without_lowest_bit
from movegen.moves import NO_MOVE, MoveList, origin_of
from movegen.xiangqi.attacks import aimed_at_general, blockers, checker_after, in_check
from movegen.xiangqi.chesmayne import is_fourth_check, may_bar_a_check
from movegen.xiangqi.geometry import FORWARD, NOWHERE, POINT_ON_LINE, WAY_TO, line_of, places_of
from movegen.xiangqi.pieces import CANNON_SLOTS, GENERAL, GENERAL_SLOTS, belongs_to, slots_of
from movegen.xiangqi.position import Position, general_point, now
from movegen.xiangqi.pseudo_legal import (
    ALL_MOVES,
    add_army_moves,
    add_leaps,
    add_moves_from,
    add_moves_to,
)

EVERY_SLOT = -1


@kernel
def is_legal(position: Position, move: int) -> bool:
    if may_bar_a_check(position) and is_fourth_check(position, move):
        return False
    return checker_after(position, position.side, move) == NOWHERE


@kernel
def list_legal(position: Position, moves: MoveList) -> None:
    if in_check(position):
        list_evasions(position, moves)
        keep_legal(position, moves, 0, EVERY_SLOT)
        return
    moves.count = 0
    add_army_moves(position, position.side, ALL_MOVES, moves)
    if doubtful := doubtful_slots(position):
        keep_legal(position, moves, 0, doubtful)
    army_moves = moves.count
    add_leaps(position, position.side, GENERAL, ALL_MOVES, moves)
    keep_legal(position, moves, army_moves, EVERY_SLOT)


@kernel
def list_evasions(position: Position, moves: MoveList) -> None:
    """The moves that take the checker, block its way, remove its screen or move the general."""
    side, checker = position.side, now(position).checker
    way = WAY_TO[general_point(position, side), checker]
    movers, places = slots_of(side) & ~GENERAL_SLOTS, places_of(way)
    moves.count = 0
    if screen := places & position.lines[line_of(way)] >> FORWARD:
        places, point = places ^ screen, POINT_ON_LINE[line_of(way), lowest_bit(screen)]
        if belongs_to(side, position.board[point]):
            add_moves_from(position, point, moves)
            movers ^= 1 << position.slots[point]
    add_moves_to(position, checker, movers, moves)
    while places:
        add_moves_to(position, POINT_ON_LINE[line_of(way), lowest_bit(places)], movers, moves)
        places = without_lowest_bit(places)
    add_leaps(position, side, GENERAL, ALL_MOVES, moves)


@kernel
def keep_legal(position: Position, moves: MoveList, start: int, doubtful: int) -> None:
    """Test the moves of the doubtful slots. The last move takes the place of an illegal one."""
    for index in range(moves.count - 1, start - 1, -1):
        move = moves.moves[index]
        if doubtful >> position.slots[origin_of(move)] & 1 and not is_legal(position, move):
            moves.count -= 1
            moves.moves[index] = moves.moves[moves.count]


@inlined
def doubtful_slots(position: Position) -> int:
    """Out of check, those of the mover's slots, bar the general, that may have illegal moves."""
    if may_bar_a_check(position):
        return EVERY_SLOT
    general, doubtful = general_point(position, position.side), 0
    aimed = aimed_at_general(position, position.side, general)
    while aimed:
        slot = lowest_bit(aimed)
        aimed, origin = without_lowest_bit(aimed), position.points[slot]
        spare = blockers(position, origin, general, NO_MOVE) - (CANNON_SLOTS >> slot & 1)
        if spare < 0:
            return EVERY_SLOT  # Any piece that steps in between becomes the cannon's screen.
        if spare == 1:
            doubtful |= position.lines[line_of(WAY_TO[general, origin])]
    return doubtful & slots_of(position.side) & ~GENERAL_SLOTS
