"""Xiangqi's evaluation: the documented values, the network's remainder, and the drawn endings.

Totals are kept for each ply and brought up to date only when asked for, from the nearest ply that
has them. A ply's key says which position they belong to, so making a move need not tell them.
"""

from movegen.jit.language import (
    Array,
    Record,
    add_row,
    array,
    copy_row,
    inlined,
    int8,
    int16,
    int64,
    kernel,
    listed,
    record,
    subtract_row,
    zero,
)
from movegen.moves import origin_of, target_of
from movegen.xiangqi.geometry import EAST, LINE, LINES, NORTH, POINTS
from movegen.xiangqi.pieces import CANNON, CHARIOT, EMPTY, HORSE, kind_of, piece_of, side_of
from movegen.xiangqi.position import PIECE_KEY, Position, State, now
from search.evaluator import STRUCTURE_KEYS, STRUCTURES
from search.limits import MAX_PLY
from search.scores import MAX_EVAL
from search.xiangqi.endings import FULL_SCALE, winning_scale
from search.xiangqi.exchange import gains
from search.xiangqi.network import FEATURE, WIDTH, Network
from search.xiangqi.reckoner import Reckoner, output
from search.xiangqi.values import VALUE

ADD, REMOVE = 1, -1

# Soldiers make one structure, the guards another, and the pieces that attack the third.
STRUCTURE_OF_KIND = listed(int8, (0, 0, 1, 1, 2, 2, 2, 1))


@record
class Totals(Record):
    accumulators: Array[Array[int]] = array(int16, 2, WIDTH)
    key: int
    material: int  # For Red, like the squares.
    squares: int
    structures: Array[int] = array(int64, STRUCTURES)
    line_keys: Array[int] = array(int64, LINES)  # A hash of the pieces on each line.


@record
class XiangqiEvaluator(Record):
    is_material_only: bool
    value_table: int
    reckoner: Reckoner
    stack: Array[Totals] = array(Totals, MAX_PLY + 1)

    def adopt(self, network: Network) -> None:
        """Plain Python. What the last network worked out is forgotten."""
        self.reckoner.network = network
        zero(self.reckoner.memo_keys)
        zero(self.stack)

    @kernel
    def evaluate(self, position: Position, ply: int) -> int:
        totals, side = totals_at(self, position, ply), position.side
        sign = 1 - 2 * side
        if self.is_material_only:
            return sign * totals.material
        score = sign * (totals.material + totals.squares)
        score += output(self.reckoner, position, totals.accumulators, totals.line_keys)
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
    totals.key, totals.material, totals.squares = now(position).key, 0, 0
    for which in range(STRUCTURES):
        totals.structures[which] = 0
    for line in range(LINES):
        totals.line_keys[line] = 0
    for viewer in range(2):
        copy_row(totals.accumulators[viewer], evaluator.reckoner.network.biases)
    for point in range(POINTS):
        if position.board[point] != EMPTY:
            tally(evaluator, totals, position.board[point], point, ADD)


@kernel
def advance(evaluator: XiangqiEvaluator, before: Totals, after: Totals, state: State) -> None:
    """Apply one move. A pass moves the empty piece, which counts for nothing."""
    after.key, after.material, after.squares = state.key, before.material, before.squares
    copy_row(after.structures, before.structures)
    copy_row(after.line_keys, before.line_keys)
    for viewer in range(2):
        copy_row(after.accumulators[viewer], before.accumulators[viewer])
    tally(evaluator, after, state.mover, origin_of(state.move), REMOVE)
    tally(evaluator, after, state.mover, target_of(state.move), ADD)
    if state.victim != EMPTY:
        tally(evaluator, after, state.victim, target_of(state.move), REMOVE)


@inlined
def tally(evaluator: XiangqiEvaluator, totals: Totals, piece: int, point: int, sign: int) -> None:
    network, key = evaluator.reckoner.network, PIECE_KEY[piece, point]
    totals.material += sign * (1 - 2 * side_of(piece)) * VALUE[evaluator.value_table, piece, point]
    totals.structures[STRUCTURE_OF_KIND[kind_of(piece)]] ^= key
    totals.line_keys[LINE[NORTH, point]] ^= key
    totals.line_keys[LINE[EAST, point]] ^= key
    for viewer in range(2):
        feature = FEATURE[viewer, piece, point]
        totals.squares += sign * (1 - 2 * viewer) * network.squares[feature]
        if sign == ADD:
            add_row(totals.accumulators[viewer], network.rows[feature])
        else:
            subtract_row(totals.accumulators[viewer], network.rows[feature])
