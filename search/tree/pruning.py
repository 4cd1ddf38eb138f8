"""Decisions not to search a node or a move. Each is a guess that pays on the whole."""

from movegen.base.moves import NO_MOVE
from movegen.jit.language import kernel
from search.base.evaluator import TARGET_ATTACKED
from search.base.scores import MAX_EVAL, is_decisive
from search.tree.history import capture_history, continuation_history
from search.tree.margins import ONE_PLY
from search.tree.picker import CAPTURES, GOOD_CAPTURES
from search.tree.reductions import base_reduction
from search.tree.transposition import LOWER, NO_BOUND, TTEntry
from search.tree.worker import NULL_MOVE, Worker, node_at

USUAL_MOBILE_PIECES = 4


@kernel
def is_far_ahead(worker: Worker, ply: int, entry: TTEntry, beta: int, depth: int) -> bool:
    """Reverse futility: the opponent cannot make up this much in the plies that are left."""
    node, margins = node_at(worker, ply), worker.margins
    if node.was_pv or node.estimate < beta or depth > margins.reverse_futility_max_depth:
        return False
    if entry.move != NO_MOVE and not worker.board.is_capture(entry.move):  # The lead took work.
        return False
    parent = node_at(worker, ply - 1)
    margin = (margins.reverse_futility_per_ply + margins.reverse_futility_growth * depth) * depth
    margin -= margins.reverse_futility_gaining * (node.static_eval + parent.static_eval > 0)
    margin -= margins.reverse_futility_improving * node.is_improving
    margin += abs(node.correction) * margins.reverse_futility_per_correction // 1024
    margin += parent.history * margins.reverse_futility_per_history >> 16
    return node.estimate - margin >= beta


@kernel
def is_far_behind(worker: Worker, ply: int, alpha: int, depth: int) -> bool:
    """Razoring: only a capture could make up this much."""
    margin = worker.margins.razor_base + worker.margins.razor_per_ply * depth * depth
    return node_at(worker, ply).estimate + margin <= alpha


@kernel
def may_try_null_move(worker: Worker, ply: int, beta: int, depth: int) -> bool:
    """Whether a null move would prove anything: it flatters a side that is in zugzwang."""
    node, margins = node_at(worker, ply), worker.margins
    return (
        node.is_cut
        and depth >= margins.null_move_min_depth
        and node.estimate >= beta
        and node.static_eval - beta
        >= margins.null_move_lead - margins.null_move_lead_relief * depth
        and node_at(worker, ply - 1).context != NULL_MOVE
        and ply >= worker.no_null_move_until
        and worker.evaluator.mobile_pieces(worker.board) > 0
    )


@kernel
def null_move_depth(worker: Worker, ply: int, beta: int, depth: int) -> int:
    margins = worker.margins
    reduction = margins.null_move_reduction + margins.null_move_reduction_per_ply * depth
    lead = min(4, (node_at(worker, ply).estimate - beta) // margins.null_move_lead_per_ply)
    return depth - reduction // ONE_PLY - lead


@kernel
def needs_verification(worker: Worker, depth: int) -> bool:
    """With one mobile piece zugzwang is a real risk, and at a great depth a costly one."""
    is_deep = depth >= worker.margins.verification_min_depth and worker.no_null_move_until == 0
    return is_deep or worker.evaluator.mobile_pieces(worker.board) <= 1


@kernel
def probcut_beta(worker: Worker, ply: int, beta: int) -> int:
    relief = worker.margins.probcut_improving * node_at(worker, ply).is_improving
    return beta + worker.margins.probcut_margin - relief


@kernel
def may_try_probcut(worker: Worker, entry: TTEntry, raised_beta: int, depth: int) -> bool:
    is_known_lower = entry.bound != NO_BOUND and entry.score < raised_beta
    return depth >= worker.margins.probcut_min_depth and not is_known_lower


@kernel
def is_stored_far_ahead(worker: Worker, entry: TTEntry, beta: int, depth: int) -> bool:
    """ProbCut with no search: a shallower one has beaten beta by far."""
    return (
        entry.bound & LOWER != 0
        and entry.depth >= max(1, depth - worker.margins.probcut_reduction)
        and entry.score >= beta + worker.margins.probcut_stored_margin
        and not is_decisive(entry.score)
    )


@kernel
def may_prune_moves(worker: Worker, ply: int, best_score: int) -> bool:
    """Only once some move has escaped defeat, so that no mate is ever claimed falsely."""
    if ply == 0 or best_score < -MAX_EVAL or worker.board.in_check():
        return False
    return worker.evaluator.mobile_pieces(worker.board) > 0


@kernel
def is_hopeless(worker: Worker, ply: int, move: int, history: int, alpha: int, depth: int) -> bool:
    """Whether to skip a move. Late move pruning tells the picker to skip all quiet ones too."""
    node, board, margins = node_at(worker, ply), worker.board, worker.margins
    allowed = margins.late_move_base + margins.late_move_per_ply * depth * depth
    is_bleak = not node.is_improving or node.static_eval + margins.late_move_deficit < alpha
    if 16 * node.move_count >= allowed >> is_bleak:
        node.picker.wanted = CAPTURES
    if worker.evaluator.seems_to_check(board, node.threats, move):
        # Mates in xiangqi are mostly runs of sacrifices with check.
        return not worker.evaluator.exchange_gains(board, move, -margins.check_loss_per_ply * depth)
    reduced = depth - 1 - base_reduction(worker, node, depth) // ONE_PLY
    if board.is_capture(move):
        return is_hopeless_capture(worker, ply, move, alpha, depth, reduced)
    return not node.is_pv and is_hopeless_quiet(worker, ply, move, history, alpha, depth, reduced)


@kernel
def is_hopeless_quiet(
    worker: Worker, ply: int, move: int, history: int, alpha: int, depth: int, reduced: int
) -> bool:
    node, board, margins = node_at(worker, ply), worker.board, worker.margins
    replies = continuation_history(worker, ply, board.placement(move))
    if replies < -margins.history_pruning_per_ply * depth:
        return not board.gives_check(move)
    reduced += history * margins.futility_per_history >> 16
    hope = node.static_eval + margins.futility_base + margins.futility_per_ply * reduced
    extra_pieces = worker.evaluator.mobile_pieces(board) - USUAL_MOBILE_PIECES
    hope += margins.futility_per_piece * depth * extra_pieces
    if hope <= alpha and reduced <= margins.futility_max_depth:
        return not board.gives_check(move)
    if not worker.evaluator.exposure(node.threats, move) & TARGET_ATTACKED:
        return False
    loss = margins.quiet_loss_per_ply * max(0, reduced) * reduced
    return not (worker.evaluator.exchange_gains(board, move, -loss) or board.gives_check(move))


@kernel
def is_hopeless_capture(
    worker: Worker, ply: int, move: int, alpha: int, depth: int, reduced: int
) -> bool:
    board, margins, promise = worker.board, worker.margins, capture_history(worker, move) // 128
    hope = node_at(worker, ply).static_eval + worker.evaluator.victim_value(board, move) + promise
    hope += margins.capture_futility_base + margins.capture_futility_per_ply * max(0, reduced)
    if hope <= alpha and not board.gives_check(move):
        return True
    loss = max(0, margins.capture_loss_per_ply * depth + promise)
    if node_at(worker, ply).picker.stage == GOOD_CAPTURES and loss >= margins.even_trade:
        return False  # The picker has passed it, though its history may have eased the test.
    return not worker.evaluator.exchange_gains(board, move, -loss)
