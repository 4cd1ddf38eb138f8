"""All that one search thread knows. Threads share nothing but the transposition table."""

from typing import TYPE_CHECKING

from movegen.base.board import PLACEMENTS, Board
from movegen.base.moves import MAX_MOVES, MoveList
from movegen.jit.language import (
    Array,
    Record,
    array,
    int16,
    int32,
    int64,
    kernel,
    read_shared,
    record,
)
from search.base.endgame_tables import TablesInTree
from search.base.evaluator import EXPOSURES, STRUCTURE_KEYS, STRUCTURES, Evaluator, Threats
from search.base.limits import MAX_PLY
from search.base.settings import Settings
from search.tree.margins import Margins
from search.tree.transposition import NO_BOUND, TranspositionTable, TTEntry, prefetch_entry, store

LOOK_BACK = 4  # Blank nodes before the root, so that looking back needs no test.
MAX_TRIED = 48
VICTIM_CLASSES = 16
ORIGIN_STRIDE = 90  # Compact for xiangqi. On a larger board a few moves share a history.
FROM_TO = 256 * (ORIGIN_STRIDE + 1)
MOVE_PAIRS, MOVE_PAIR_KEYS = 3, 8_192
NO_NODE_LIMIT = 1 << 62
NULL_MOVE = 0  # As a context.
NO_QUIET_MOVE = -1  # As a butterfly index.

# A plain stop lets the first depth finish, so that there is a searched move to give.
GO_ON, STOP, STOP_AT_ONCE = range(3)


@record
class Picker(Record):
    stage: int
    left: int  # Moves in the list that have not been handed out.
    best_rank: int  # Among them.
    wanted: int
    tt_move: int
    ranks: Array[int] = array(int32, MAX_MOVES)
    listed: MoveList
    losing: MoveList  # Captures put off until last.


@record
class StackEntry(Record):
    """The search's notes on one ply of the line being searched."""

    is_pv: bool
    is_cut: bool  # A cutoff is expected.
    was_pv: bool  # Now, or on an earlier visit.
    is_improving: bool
    raw_eval: int
    correction: int  # What the correction history adds to it.
    static_eval: int  # Corrected and faded; NO_SCORE in check.
    estimate: int  # The static evaluation, or a stored score that knows better.
    threats_key: int  # Of the position that they were found in.
    threats: Threats
    killer: int
    excluded: int  # A move to leave out, while testing whether it is singular.
    multiple_extensions: int  # On the way here.
    cutoffs: int  # At this ply, since the node two plies before began.

    # The move being searched.
    move: int
    move_count: int
    is_capturing: bool
    victim_class: int
    context: int  # Its placement, told apart from a capture's, for the continuation history.
    butterfly_index: int
    history: int
    reduction: int  # In plies.

    tried_count: int
    pv_length: int
    tried: Array[int] = array(int32, MAX_TRIED)
    pv: Array[int] = array(int32, MAX_PLY + 1)
    picker: Picker


@record
class Histories(Record):
    """How well moves have done lately, and how far off evaluations have been."""

    butterfly: Array[Array[int]] = array(int16, 2, FROM_TO * EXPOSURES)
    continuation: Array[Array[int]] = array(int16, 2 * PLACEMENTS, PLACEMENTS)
    capture: Array[Array[int]] = array(int16, PLACEMENTS, VICTIM_CLASSES)
    counter_move: Array[int] = array(int32, 2 * PLACEMENTS)
    correction: Array[Array[Array[int]]] = array(int16, 2, STRUCTURES, STRUCTURE_KEYS)
    correction_by_moves: Array[Array[int]] = array(int16, MOVE_PAIRS, MOVE_PAIR_KEYS)


@record
class Worker(Record):
    """Each game adds its own `tablebases`, `evaluator` and `board` fields in a subclass."""

    stop: Array[int] = array(int64, 1)  # Set by another thread.
    is_aborted: bool
    node_limit: int
    nodes: int  # Moves made.
    seldepth: int
    root_ply: int
    root_depth: int
    no_null_move_until: int  # The ply before which null moves are off, while one is being verified.
    table: TranspositionTable
    margins: Margins
    root_moves: MoveList  # The root moves to choose among.
    legal_moves: int  # How many there would be to choose among with no restriction.
    best_move: int
    best_score: int
    best_bound: int
    best_move_nodes: int
    best_line: MoveList
    stack: Array[StackEntry] = array(StackEntry, LOOK_BACK + MAX_PLY + 3)
    histories: Histories

    if TYPE_CHECKING:
        board: Board
        evaluator: Evaluator
        tablebases: TablesInTree

    def adopt(self, settings: Settings, variant: str) -> None:
        """Set the evaluator up. This is plain Python, and each game's own."""
        raise NotImplementedError


@kernel
def node_at(worker: Worker, ply: int) -> StackEntry:
    return worker.stack[LOOK_BACK + ply]


@kernel
def look_for_threats(worker: Worker, node: StackEntry) -> None:
    """A node that its first capture settles never needs them."""
    if node.threats_key != worker.board.key():
        node.threats_key = worker.board.key()
        worker.evaluator.find_threats(worker.board, node.threats)


@kernel
def prefetch_child(worker: Worker, move: int) -> None:
    prefetch_entry(worker.table, worker.board.key_after(move))


@kernel
def victim_class(worker: Worker, move: int) -> int:
    return min(worker.evaluator.victim_value(worker.board, move) >> 6, VICTIM_CLASSES - 1)


@kernel
def make_move(worker: Worker, node: StackEntry, move: int) -> None:
    node.move, node.is_capturing = move, worker.board.is_capture(move)
    node.victim_class = victim_class(worker, move)
    node.context = worker.board.placement(move) + PLACEMENTS * node.is_capturing
    node.butterfly_index, node.history = NO_QUIET_MOVE, 0
    worker.board.make(move)
    worker.nodes += 1


@kernel
def make_null_move(worker: Worker, node: StackEntry) -> None:
    node.context, node.butterfly_index, node.history = NULL_MOVE, NO_QUIET_MOVE, 0
    node.is_capturing = False
    worker.board.make_null_move()
    prefetch_entry(worker.table, worker.board.key())


@kernel
def store_node(worker: Worker, ply: int, move: int, score: int, bound: int, depth: int) -> None:
    """Store a node's result, but no score that the moves which led here have shaped."""
    node, board = node_at(worker, ply), worker.board
    bound = bound if board.is_score_shareable() else NO_BOUND
    entry = TTEntry(move, score, bound, depth, node.raw_eval, node.was_pv)
    store(worker.table, board.key(), ply, entry)


@kernel
def must_abort(worker: Worker) -> bool:
    stop = read_shared(worker.stop, 0)
    if stop != GO_ON or worker.nodes >= worker.node_limit:
        worker.is_aborted = worker.root_depth > 1 or stop == STOP_AT_ONCE
    return worker.is_aborted


@kernel
def extend_pv(node: StackEntry, move: int, child: StackEntry) -> None:
    node.pv[0] = move
    for index in range(child.pv_length):
        node.pv[index + 1] = child.pv[index]
    node.pv_length = child.pv_length + 1
