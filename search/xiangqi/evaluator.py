"""Xiangqi's evaluation: the documented values, the network's remainder, and the drawn endings.

An accumulator is kept for each ply and brought up to date only when asked for, from the nearest ply
that has one. A ply's key says which position it belongs to, so making a move need not tell it.
"""

import ctypes

from movegen.base.moves import origin_of, target_of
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
    record,
    subtract_row,
    zero,
)
from movegen.xiangqi.geometry import EAST, LINE, LINES, NORTH, POINTS
from movegen.xiangqi.pieces import (
    CANNON,
    CHARIOT,
    EMPTY,
    HORSE,
    piece_of,
    side_of,
)
from movegen.xiangqi.position import PIECE_KEY, STRUCTURE_BITS, Position, State, now
from search.base.evaluator import (
    ORIGIN_ATTACKED,
    STRUCTURE_KEYS,
    TARGET_ATTACKED,
    Threats,
)
from search.base.limits import MAX_PLY
from search.base.scores import MAX_EVAL
from search.xiangqi.endings import CANNOT_WIN, FULL_SCALE, force_left, winning_scale
from search.xiangqi.exchange import gains
from search.xiangqi.nnue.inference import Nnue, output
from search.xiangqi.nnue.network import (
    ENDING,
    MAX_TILES,
    PLACEMENT_FEATURE,
    STAGES,
    TILE,
    Network,
    stage_of,
)
from search.xiangqi.threats import at_risk, find_threats, is_attacked, would_check
from search.xiangqi.values import VALUE

ADD, REMOVE = 1, -1


@record
class Accumulator(Record):
    key: int
    stage: int
    material: int  # For Red, like the squares.
    squares: int
    line_keys: Array[int] = array(int64, LINES)  # A hash of the pieces on each line.
    tiles: Array[Array[Array[int]]] = array(int16, MAX_TILES, 2, TILE)  # By tile and viewer.


@record
class XiangqiEvaluator(Record):
    is_material_only: bool
    value_table: int
    nnue: Nnue
    stack: Array[Accumulator] = array(Accumulator, MAX_PLY + 1)
    refreshed: Array[Accumulator] = array(Accumulator, STAGES)  # Without the biases.
    refreshed_boards: Array[Array[int]] = array(int8, STAGES, POINTS)

    def adopt(self, networks: list[Network]) -> None:
        """Plain Python. What the last networks worked out is forgotten."""
        self.nnue.stages = len(networks)
        for stage, network in enumerate(networks):
            self.nnue.networks[stage] = ctypes.pointer(network)
        for known in self.nnue.memo_keys, self.stack, self.refreshed, self.refreshed_boards:
            zero(known)

    @kernel
    def evaluate(self, position: Position, ply: int) -> int:
        accumulator, side = accumulator_at(self, position, ply), position.side
        sign = 1 - 2 * side
        if self.is_material_only:
            return sign * accumulator.material
        score = sign * (accumulator.material + accumulator.squares)
        score += output(
            self.nnue, position, accumulator.stage, accumulator.tiles, accumulator.line_keys
        )
        scale = winning_scale(position, side if score > 0 else side ^ 1)
        if accumulator.stage == ENDING and scale != CANNOT_WIN:  # It has learnt the book draws.
            scale = FULL_SCALE
        return max(-MAX_EVAL, min(MAX_EVAL, score * scale // FULL_SCALE))

    @kernel
    def catch_up(self, position: Position, ply: int) -> None:
        accumulator_at(self, position, ply)

    @kernel
    def structure(self, position: Position, which: int) -> int:
        return now(position).structures >> STRUCTURE_BITS * which & STRUCTURE_KEYS - 1

    @kernel
    def victim_value(self, position: Position, move: int) -> int:
        return VALUE[self.value_table, position.board[target_of(move)], target_of(move)]

    @kernel
    def exchange_gains(self, position: Position, move: int, threshold: int) -> bool:
        return gains(position, self.value_table, origin_of(move), target_of(move), threshold)

    @kernel
    def find_threats(self, position: Position, threats: Threats) -> None:
        find_threats(position, threats)

    @kernel
    def exposure(self, threats: Threats, move: int) -> int:
        at_origin = ORIGIN_ATTACKED * is_attacked(threats, origin_of(move))
        return at_origin + TARGET_ATTACKED * is_attacked(threats, target_of(move))

    @kernel
    def seems_to_check(self, position: Position, threats: Threats, move: int) -> bool:
        return would_check(threats, position.board[origin_of(move)], target_of(move))

    @kernel
    def value_saved(self, position: Position, threats: Threats, move: int) -> int:
        origin, target = origin_of(move), target_of(move)
        piece, values = position.board[origin], self.value_table
        return at_risk(threats, values, piece, origin) - at_risk(threats, values, piece, target)

    @kernel
    def force_left(self, position: Position) -> int:
        return force_left(position)

    @kernel
    def mobile_pieces(self, position: Position) -> int:
        counts, side = position.counts, position.side
        minor = counts[piece_of(side, HORSE)] + counts[piece_of(side, CANNON)]
        return counts[piece_of(side, CHARIOT)] + minor


@inlined
def accumulator_at(evaluator: XiangqiEvaluator, position: Position, ply: int) -> Accumulator:
    if evaluator.stack[ply].key != now(position).key:
        bring_up_to_date(evaluator, position, ply)
    return evaluator.stack[ply]


@kernel
def bring_up_to_date(evaluator: XiangqiEvaluator, position: Position, ply: int) -> None:
    stack, root = evaluator.stack, position.ply - ply
    known = ply - 1
    while known >= 0 and stack[known].key != position.history[root + known].key:
        known -= 1
    stage = stage_of(position, evaluator.nnue.stages)
    if known < 0 or stack[known].stage != stage:
        refresh(evaluator, position, stage, stack[ply])
        return
    for later in range(known + 1, ply + 1):
        advance(evaluator, stack[later - 1], stack[later], position.history[root + later])


@kernel
def refresh(
    evaluator: XiangqiEvaluator, position: Position, stage: int, accumulator: Accumulator
) -> None:
    """From the stage's last refresh, since a search meets much the same position many times."""
    last, board = evaluator.refreshed[stage], evaluator.refreshed_boards[stage]
    last.stage, network = stage, evaluator.nnue.network(stage)
    for point in range(POINTS):
        if (old := board[point]) != (new := position.board[point]):
            board[point] = new
            count_placement(evaluator, last, old, point, REMOVE)
            count_placement(evaluator, last, new, point, ADD)
            for tile in range(network.tiles):
                for viewer in range(2):
                    lanes = last.tiles[tile][viewer]
                    subtract_row(lanes, network.rows[network.first_tile(viewer, old, point) + tile])
                    add_row(lanes, network.rows[network.first_tile(viewer, new, point) + tile])
    for tile in range(network.tiles):
        for viewer in range(2):
            copy_row(accumulator.tiles[tile][viewer], last.tiles[tile][viewer])
            add_row(accumulator.tiles[tile][viewer], network.biases[tile])
    carry_over(last, accumulator, now(position).key)


@kernel
def advance(
    evaluator: XiangqiEvaluator, before: Accumulator, after: Accumulator, state: State
) -> None:
    """Apply one move. A null move moves the empty piece, which counts for nothing."""
    origin, target = origin_of(state.move), target_of(state.move)
    network = evaluator.nnue.network(before.stage)
    for tile in range(network.tiles):
        for viewer in range(2):  # One at a time, so that its lanes stay in registers.
            lanes = after.tiles[tile][viewer]
            copy_row(lanes, before.tiles[tile][viewer])
            subtract_row(
                lanes, network.rows[network.first_tile(viewer, state.mover, origin) + tile]
            )
            add_row(lanes, network.rows[network.first_tile(viewer, state.mover, target) + tile])
    carry_over(before, after, state.key)
    count_placement(evaluator, after, state.mover, origin, REMOVE)
    count_placement(evaluator, after, state.mover, target, ADD)
    if state.victim != EMPTY:
        count_placement(evaluator, after, state.victim, target, REMOVE)
        for tile in range(network.tiles):
            for viewer in range(2):
                row = network.rows[network.first_tile(viewer, state.victim, target) + tile]
                subtract_row(after.tiles[tile][viewer], row)


@inlined
def carry_over(before: Accumulator, after: Accumulator, key: int) -> None:
    """All but the lanes."""
    after.key, after.stage = key, before.stage
    after.material, after.squares = before.material, before.squares
    copy_row(after.line_keys, before.line_keys)


@inlined
def count_placement(
    evaluator: XiangqiEvaluator, accumulator: Accumulator, piece: int, point: int, sign: int
) -> None:
    """In all but the lanes."""
    squares, key = evaluator.nnue.network(accumulator.stage).squares, PIECE_KEY[piece, point]
    value = VALUE[evaluator.value_table, piece, point]
    accumulator.material += sign * (1 - 2 * side_of(piece)) * value
    accumulator.line_keys[LINE[NORTH, point]] ^= key
    accumulator.line_keys[LINE[EAST, point]] ^= key
    for viewer in range(2):
        accumulator.squares += (
            sign * (1 - 2 * viewer) * squares[PLACEMENT_FEATURE[viewer, piece, point]]
        )
