"""Past the horizon: play out the captures, so that only quiet positions are evaluated."""

from movegen.base.moves import NO_MOVE, target_of
from movegen.jit.language import kernel
from search.base.scores import INFINITE, MAX_EVAL, NO_SCORE, toward
from search.tree.correction import correction
from search.tree.picker import (
    CAPTURES,
    CAPTURES_AND_CHECKS,
    EVERYTHING,
    LOSING_CAPTURES,
    next_move,
    start_picking,
)
from search.tree.static_eval import evaluate_node, score_without_moves, terminal_score
from search.tree.transposition import (
    LOWER,
    NO_BOUND,
    UPPER,
    causes_cutoff,
    probe,
)
from search.tree.worker import NULL_MOVE, Worker, extend_pv, make_move, node_at, store_node


@kernel
def quiesce(worker: Worker, ply: int, alpha: int, beta: int, may_check: bool) -> int:
    """Like `search`, but a side that is not in check may stand on its evaluation.

    Only the first ply may try quiet checks, or there would be no end to them.
    """
    node, board, is_pv = node_at(worker, ply), worker.board, beta - alpha > 1
    node.pv_length = 0
    worker.seldepth = max(worker.seldepth, ply)
    if (score := terminal_score(worker, ply)) != NO_SCORE:
        return score
    if not board.in_check():  # This is done while the entry is on its way from memory.
        worker.evaluator.catch_up(board, ply)
    node.correction = correction(worker, ply)
    entry = probe(worker.table, board.key(), ply)
    if not is_pv and causes_cutoff(entry, board, ply, beta, 0):
        return entry.score
    if is_stalemated(worker, ply):
        return score_without_moves(worker, ply)
    evaluate_node(worker, ply, entry)
    node.was_pv = entry.was_pv

    in_check = board.in_check()
    # A best line's score must be that of the position where the line ends.
    best_score = -INFINITE if in_check else node.static_eval if is_pv else node.estimate
    if best_score >= beta and entry.bound != NO_BOUND:  # Standing pat adds nothing to the entry.
        return toward(beta, best_score, 2)
    best_move, node.move_count = NO_MOVE, 0
    start_picking(worker, ply, wanted_moves(worker, ply, alpha, may_check), entry.move)
    while best_score < beta and (move := next_move(worker, ply)) != NO_MOVE:
        alpha = max(alpha, best_score)
        if node.picker.stage == LOSING_CAPTURES:
            break
        if best_score >= -MAX_EVAL and is_idle(worker, ply, move, alpha):
            if not in_check and board.is_capture(move):  # The bound must allow for what it may win.
                best_score = max(best_score, min(alpha, futility_value(worker, ply, move)))
            continue
        if not board.is_legal(move):
            continue
        node.move_count += 1
        make_move(worker, node, move)
        score = -quiesce(worker, ply + 1, -beta, -alpha, may_check=False)
        board.unmake()
        if worker.is_aborted:
            return score
        best_score = max(best_score, score)
        if score > alpha:
            best_move = move
            extend_pv(node, move, node_at(worker, ply + 1))

    if best_score == -INFINITE:
        return score_without_moves(worker, ply)
    best_score = toward(beta, best_score, 2) if best_score > beta else best_score
    store_node(worker, ply, best_move, best_score, LOWER if best_score >= beta else UPPER, 0)
    return best_score


@kernel
def wanted_moves(worker: Worker, ply: int, alpha: int, may_check: bool) -> int:
    if worker.board.in_check():
        return EVERYTHING
    is_near = node_at(worker, ply).static_eval + worker.margins.quiet_check_hope > alpha
    follows_null_move = node_at(worker, ply - 1).context == NULL_MOVE  # It may have left a mate.
    return CAPTURES_AND_CHECKS if may_check and (is_near or follows_null_move) else CAPTURES


@kernel
def is_stalemated(worker: Worker, ply: int) -> bool:
    """Asked only of a side with no mobile piece: for any other it is too rare to pay."""
    if worker.evaluator.mobile_pieces(worker.board) > 0:
        return False
    moves = node_at(worker, ply).picker.listed
    worker.board.list_legal(moves)
    return moves.count == 0


@kernel
def is_idle(worker: Worker, ply: int, move: int, alpha: int) -> bool:
    """Whether a move can be skipped by a side that is already known not to be mated."""
    board = worker.board
    if board.in_check():
        is_early = node_at(worker, ply).move_count < worker.margins.quiescence_evasions
        return not (
            (is_early or board.is_capture(move)) and worker.evaluator.exchange_gains(board, move, 0)
        )
    if not board.is_capture(move):
        return not worker.evaluator.exchange_gains(board, move, 0)
    node, parent = node_at(worker, ply), node_at(worker, ply - 1)
    if parent.is_capturing and target_of(move) == target_of(parent.move):  # A recapture.
        return False
    shortfall = alpha - node.static_eval - worker.margins.quiescence_futility
    is_late = node.move_count >= worker.margins.quiescence_moves
    is_futile = shortfall >= 0 and not worker.evaluator.exchange_gains(board, move, shortfall + 1)
    return (is_late or is_futile) and not board.gives_check(move)


@kernel
def futility_value(worker: Worker, ply: int, move: int) -> int:
    gain = worker.evaluator.victim_value(worker.board, move) + worker.margins.quiescence_futility
    return node_at(worker, ply).static_eval + gain
