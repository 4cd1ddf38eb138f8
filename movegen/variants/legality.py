"""Which candidates may be played. Only those that bear on a King are tried on the board."""

from movegen.jit.language import kernel
from movegen.moves import MoveList, add_if
from movegen.variants.attacks import bears_on, find_checker, find_facer
from movegen.variants.candidates import add_candidates
from movegen.variants.making import plan, shift, shift_back
from movegen.variants.pieces import ANYTHING, NOWHERE, SEND, is_pass, suffix_of
from movegen.variants.position import Position, now, tables_of
from movegen.variants.tables import MAY_ATTACK, MAY_SHIELD


@kernel
def list_legal(position: Position, moves: MoveList) -> None:
    moves.count = 0
    add_candidates(position, moves, ANYTHING)
    candidates, moves.count = moves.count, 0
    for index in range(candidates):
        add_if(is_legal(position, moves.moves[index]), moves, moves.moves[index])


@kernel
def is_legal(position: Position, move: int) -> bool:
    state = now(position)
    if is_pass(move) or suffix_of(move) == SEND:
        return state.is_bikjang or not state.is_check
    if state.is_check or state.is_bikjang or bears_on(position, position.side, move, MAY_SHIELD):
        return proves_safe(position, move)
    return True


@kernel
def proves_safe(position: Position, move: int) -> bool:
    may_face = tables_of(position).has_passing and not now(position).is_bikjang
    after = plan(position, move)
    shift(position, after)
    is_safe = find_checker(position, after, position.side) == NOWHERE
    is_safe = is_safe and (may_face or find_facer(position, after) == NOWHERE)
    shift_back(position, after)
    return is_safe


@kernel
def gives_check(position: Position, move: int) -> bool:
    if not bears_on(position, position.side ^ 1, move, MAY_SHIELD | MAY_ATTACK):
        return False
    after = plan(position, move)
    shift(position, after)
    checker = find_checker(position, after, position.side ^ 1)
    shift_back(position, after)
    return checker != NOWHERE
