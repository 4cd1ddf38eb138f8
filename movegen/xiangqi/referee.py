"""The endings that come with moves still to play: repetition, the move limit and bare material."""

from movegen.board import DRAWN, IN_PLAY, LOST, WON
from movegen.jit.language import kernel
from movegen.xiangqi.attacks import in_check
from movegen.xiangqi.chase import chariots_pinned_by_horses, chased_by_last_move
from movegen.xiangqi.chesmayne import may_bar_a_check
from movegen.xiangqi.geometry import NOWHERE
from movegen.xiangqi.legality import list_legal
from movegen.xiangqi.making import make, unmake
from movegen.xiangqi.pieces import CANNON, CHARIOT, HORSE, SLOTS_A_SIDE, SOLDIER, piece_of
from movegen.xiangqi.position import CHESMAYNE, SEEN_SIZE, Position, now

NEVER = -1
SHORTEST_LOOP = 4
NEAR_MOVE_LIMIT = 10  # Plies.

# What a side did on every move of a loop. The side with the graver offence loses.
NO_OFFENCE, CHASE, CHASE_OF_PINNED_CHARIOT, CHECK = range(4)


@kernel
def ruling(position: Position, root_ply: int) -> int:
    start = loop_start(position, root_ply)
    if start != NEVER:
        return judge_loop(position, start)
    if now(position).quiet_plies >= position.move_limit or not has_attackers(position):
        list_legal(position, position.scratch)
        return DRAWN if position.scratch.count > 0 else IN_PLAY  # A mate comes first.
    return IN_PLAY


@kernel
def ruling_without_moves(position: Position) -> int:
    return LOST


@kernel
def depends_on_path(position: Position) -> bool:
    return (
        now(position).quiet_plies >= position.move_limit - NEAR_MOVE_LIMIT
        or earlier_occurrence(position, position.ply) != NEVER
        or may_bar_a_check(position)
    )


@kernel
def is_score_shareable(position: Position) -> bool:
    return not may_bar_a_check(position)


@kernel
def has_attackers(position: Position) -> bool:
    counts, attackers = position.counts, 0
    for side in range(2):
        attackers |= counts[piece_of(side, CHARIOT)] | counts[piece_of(side, CANNON)]
        attackers |= counts[piece_of(side, HORSE)] | counts[piece_of(side, SOLDIER)]
    return attackers != 0


@kernel
def earlier_occurrence(position: Position, ply: int) -> int:
    """The last ply before this one that had the present position, or NEVER."""
    state = position.history[ply]
    if state.reversible >= SHORTEST_LOOP and position.seen[state.key & SEEN_SIZE - 1] > 0:
        for earlier in range(ply - SHORTEST_LOOP, ply - state.reversible - 1, -2):
            if position.history[earlier].key == state.key:
                return earlier
    return NEVER


@kernel
def loop_start(position: Position, root_ply: int) -> int:
    """Where the moves to be judged begin: two occurrences back, or one if after the root."""
    second = earlier_occurrence(position, position.ply)
    if second == NEVER:
        return NEVER
    first = earlier_occurrence(position, second)
    return second if first == NEVER and second > root_ply else first


@kernel
def judge_loop(position: Position, start: int) -> int:
    if position.rules == CHESMAYNE:
        return DRAWN
    side = position.side
    if always_checks(position, start, side) or always_checks(position, start, side ^ 1):
        ours = CHECK if always_checks(position, start, side) else NO_OFFENCE
        theirs = CHECK if always_checks(position, start, side ^ 1) else NO_OFFENCE
    else:
        ours, theirs = offence(position, start, side), offence(position, start, side ^ 1)
    return DRAWN if ours == theirs else LOST if ours > theirs else WON


@kernel
def last_move_of(position: Position, side: int) -> int:
    return position.ply - 1 if side == position.side else position.ply


@kernel
def always_checks(position: Position, start: int, side: int) -> bool:
    for ply in range(last_move_of(position, side), start, -2):
        if position.history[ply].checker == NOWHERE:
            return False
    return True


@kernel
def offence(position: Position, start: int, side: int) -> int:
    """Grade a side's moves since `start`, walking back through them and forward again.

    Leaves in `position.chasers` the kinds that chased each piece on every move.
    """
    if always_checks(position, start, side):
        return CHECK
    history, end = position.history, position.ply
    for slot in range(2 * SLOTS_A_SIDE):
        position.chasers[slot] = 0
    victims = pinned = -1
    for ply in range(last_move_of(position, side), start, -2):
        while position.ply > ply:
            unmake(position)
        reply = history[ply + 1 if ply < end else start + 1].move  # The loop would go round again.
        victims = 0 if in_check(position) else chased_by_last_move(position, reply, victims)
        if victims == 0:
            break
        pinned &= chariots_pinned_by_horses(position, side ^ 1)
    while position.ply < end:
        make(position, history[position.ply + 1].move)
    for slot in range(2 * SLOTS_A_SIDE):
        position.chasers[slot] *= victims >> slot & 1
    if victims == 0:
        return NO_OFFENCE
    return CHASE_OF_PINNED_CHARIOT if victims & pinned else CHASE
