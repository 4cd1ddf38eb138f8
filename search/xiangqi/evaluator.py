"""Xiangqi's evaluation: the documented values, the network's remainder, and the drawn endings.

Totals are kept for each ply and brought up to date only when asked for, from the nearest ply that
has them. A ply's key says which position they belong to, so making a move need not tell them.
"""

from movegen.jit.language import (
    Array,
    Record,
    array,
    inlined,
    int8,
    int16,
    int64,
    kernel,
    listed,
    record,
)
from movegen.moves import NO_MOVE, origin_of, target_of
from movegen.xiangqi.geometry import POINTS
from movegen.xiangqi.pieces import CANNON, CHARIOT, EMPTY, HORSE, kind_of, piece_of, side_of
from movegen.xiangqi.position import PIECE_KEY, Position, State, now
from search.evaluator import STRUCTURE_KEYS, STRUCTURES
from search.limits import MAX_PLY
from search.scores import MAX_EVAL
from search.xiangqi.endings import FULL_SCALE, winning_scale
from search.xiangqi.exchange import gains
from search.xiangqi.network import FEATURE, WIDTH, Network, Notes, output
from search.xiangqi.values import VALUE

# Soldiers make one structure, the guards another, and the pieces that attack the third.
STRUCTURE_OF_KIND = listed(int8, (0, 0, 1, 1, 2, 2, 2, 1))


@record
class Totals(Record):
    accumulators: Array[Array[int]] = array(int16, 2, WIDTH)
    key: int
    material: int  # For Red, like the squares.
    squares: int
    structures: Array[int] = array(int64, STRUCTURES + 2)  # The spare two fill the cache line.


@record
class XiangqiEvaluator(Record):
    is_material_only: bool
    value_table: int
    network: Network
    notes: Notes
    stack: Array[Totals] = array(Totals, MAX_PLY + 1)

    @kernel
    def evaluate(self, position: Position, ply: int) -> int:
        totals, side = totals_at(self, position, ply), position.side
        sign = 1 - 2 * side
        if self.is_material_only:
            return sign * totals.material
        score = sign * (totals.material + totals.squares)
        score += output(self.network, position, totals.accumulators, self.notes)
        scale = winning_scale(position, side if score > 0 else side ^ 1)
        return max(-MAX_EVAL, min(MAX_EVAL, score * scale // FULL_SCALE))

    @kernel
    def structure(self, position: Position, ply: int, which: int) -> int:
        return totals_at(self, position, ply).structures[which] & STRUCTURE_KEYS - 1

    @kernel
    def victim_value(self, position: Position, move: int) -> int:
        return VALUE[self.value_table, position.board[target_of(move)], target_of(move)]

    @kernel
    def exchange_gains(self, position: Position, move: int, threshold: int) -> bool:
        return gains(position, self.value_table, origin_of(move), target_of(move), threshold)

    @kernel
    def mobile_pieces(self, position: Position) -> int:
        counts, side = position.counts, position.side
        minor = counts[piece_of(side, HORSE)] + counts[piece_of(side, CANNON)]
        return counts[piece_of(side, CHARIOT)] + minor


@inlined
def totals_at(evaluator: XiangqiEvaluator, position: Position, ply: int) -> Totals:
    if evaluator.stack[ply].key != now(position).key:
        catch_up(evaluator, position, ply)
    return evaluator.stack[ply]


@kernel
def catch_up(evaluator: XiangqiEvaluator, position: Position, ply: int) -> None:
    stack, root = evaluator.stack, position.ply - ply
    known = ply - 1
    while known >= 0 and stack[known].key != position.history[root + known].key:
        known -= 1
    if known < 0:
        recount(evaluator, position, stack[ply])
        return
    for later in range(known + 1, ply + 1):
        advance(evaluator, stack[later - 1], stack[later], position.history[root + later])


@kernel
def recount(evaluator: XiangqiEvaluator, position: Position, totals: Totals) -> None:
    network = evaluator.network
    totals.key, totals.material, totals.squares = now(position).key, 0, 0
    for which in range(STRUCTURES):
        totals.structures[which] = 0
    for viewer in range(2):
        for lane in range(WIDTH):
            totals.accumulators[viewer][lane] = network.biases[lane]
    for point in range(POINTS):
        piece = position.board[point]
        if piece != EMPTY:
            tally(evaluator, totals, piece, point, 1)
            for viewer in range(2):
                row = network.rows[FEATURE[viewer, piece, point]]
                for lane in range(WIDTH):
                    totals.accumulators[viewer][lane] += row[lane]


@kernel
def advance(evaluator: XiangqiEvaluator, before: Totals, after: Totals, state: State) -> None:
    """Apply one move. A pass or a missing victim is the empty piece, whose row is all zeros."""
    origin, target, rows = origin_of(state.move), target_of(state.move), evaluator.network.rows
    after.key, after.material, after.squares = state.key, before.material, before.squares
    for which in range(STRUCTURES):
        after.structures[which] = before.structures[which]
    if state.move != NO_MOVE:
        tally(evaluator, after, state.mover, origin, -1)
        tally(evaluator, after, state.mover, target, 1)
    if state.victim != EMPTY:
        tally(evaluator, after, state.victim, target, -1)
    for viewer in range(2):
        old, new = before.accumulators[viewer], after.accumulators[viewer]
        left = rows[FEATURE[viewer, state.mover, origin]]
        reached = rows[FEATURE[viewer, state.mover, target]]
        taken = rows[FEATURE[viewer, state.victim, target]]
        for lane in range(WIDTH):
            new[lane] = old[lane] - left[lane] + reached[lane] - taken[lane]


@inlined
def tally(evaluator: XiangqiEvaluator, totals: Totals, piece: int, point: int, sign: int) -> None:
    """Add a piece to everything but the accumulators, or with sign -1 take it out."""
    squares = evaluator.network.squares
    totals.material += sign * (1 - 2 * side_of(piece)) * VALUE[evaluator.value_table, piece, point]
    totals.squares += sign * (squares[FEATURE[0, piece, point]] - squares[FEATURE[1, piece, point]])
    totals.structures[STRUCTURE_OF_KIND[kind_of(piece)]] ^= PIECE_KEY[piece, point]
