"""Candidate moves: those that obey the way a piece moves, though they may expose the general."""

from movegen.jit.language import inlined, kernel, lowest_bit
from movegen.moves import MoveList, add_if, move_between, origin_of, target_of
from movegen.xiangqi.attacks import ahead, can_reach, piece_ahead
from movegen.xiangqi.geometry import LEAP_LEG, LEAP_TARGET, MOST_LEAPS, NOWHERE, RANKS, STEP
from movegen.xiangqi.pieces import (
    ADVISOR,
    ARMY,
    CANNON,
    CHARIOT,
    ELEPHANT,
    EMPTY,
    GENERAL,
    HORSE,
    SOLDIER,
    belongs_to,
    first_slot,
    piece_of,
)
from movegen.xiangqi.position import Position


@kernel
def add_captures(position: Position, moves: MoveList) -> None:
    add_captures_by(position, position.side, moves)


@kernel
def add_captures_by(position: Position, side: int, moves: MoveList) -> None:
    add_leaps(position, side, SOLDIER, True, moves)
    add_leaps(position, side, ADVISOR, True, moves)
    add_leaps(position, side, ELEPHANT, True, moves)
    add_leaps(position, side, HORSE, True, moves)
    add_line_captures(position, side, CANNON, moves)
    add_line_captures(position, side, CHARIOT, moves)
    add_leaps(position, side, GENERAL, True, moves)


@kernel
def add_quiet_moves(position: Position, moves: MoveList) -> None:
    side = position.side
    add_leaps(position, side, SOLDIER, False, moves)
    add_leaps(position, side, ADVISOR, False, moves)
    add_leaps(position, side, ELEPHANT, False, moves)
    add_leaps(position, side, HORSE, False, moves)
    add_slides(position, side, CANNON, moves)
    add_slides(position, side, CHARIOT, moves)
    add_leaps(position, side, GENERAL, False, moves)


@kernel
def is_candidate(position: Position, move: int) -> bool:
    origin = origin_of(move)
    return belongs_to(position.side, position.board[origin]) and can_reach(
        position, origin, target_of(move)
    )


@inlined
def add_leaps(position: Position, side: int, kind: int, captures: bool, moves: MoveList) -> None:
    piece = piece_of(side, kind)
    for index in range(ARMY[kind]):
        origin = position.points[first_slot(side, kind) + index]
        if origin == NOWHERE:
            continue
        for leap in range(MOST_LEAPS[kind]):
            target = LEAP_TARGET[piece, origin, leap]
            found = position.board[target]
            wanted = belongs_to(side ^ 1, found) if captures else found == EMPTY
            if kind == HORSE or kind == ELEPHANT:
                wanted &= position.board[LEAP_LEG[piece, origin, leap]] == EMPTY
            add_if(wanted, moves, move_between(origin, target))


@inlined
def add_line_captures(position: Position, side: int, kind: int, moves: MoveList) -> None:
    screens = 1 if kind == CANNON else 0
    for index in range(ARMY[kind]):
        origin = position.points[first_slot(side, kind) + index]
        if origin == NOWHERE:
            continue
        for direction in range(4):
            target = piece_ahead(position, origin, direction, screens)
            wanted = belongs_to(side ^ 1, position.board[target])
            add_if(wanted, moves, move_between(origin, target))


@inlined
def add_slides(position: Position, side: int, kind: int, moves: MoveList) -> None:
    """Write a whole ray, which is one vector store, and keep the part that is free."""
    for index in range(ARMY[kind]):
        origin = position.points[first_slot(side, kind) + index]
        if origin == NOWHERE:
            continue
        for direction in range(4):
            stay, step = move_between(origin, origin), move_between(0, STEP[direction])
            for gap in range(RANKS - 1):
                moves.moves[moves.count + gap] = stay + step * (gap + 1)
            moves.count += lowest_bit(ahead(position, origin, direction))
