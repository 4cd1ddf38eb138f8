"""The node: a fail-soft principal variation search."""

from movegen.base.moves import NO_MOVE
from movegen.jit.language import kernel
from search.base.scores import INFINITE, MATE, NO_SCORE, is_decisive, toward
from search.tree import pruning, reductions
from search.tree.correction import correction, update_correction
from search.tree.history import (
    bonus_at,
    butterfly_index,
    capture_history,
    learn_from_evaluation,
    learn_from_fail_low,
    learn_from_tt_cutoff,
    note_tried,
    quiet_history,
    reward_continuations,
    update_histories,
)
from search.tree.margins import ONE_PLY
from search.tree.picker import CAPTURES, EVERYTHING, next_move, start_picking
from search.tree.quiescence import quiesce
from search.tree.root import is_root_move, note_root_move, root_entry
from search.tree.static_eval import evaluate_node, score_without_moves, terminal_score
from search.tree.transposition import (
    LOWER,
    NO_BOUND,
    UPPER,
    TTEntry,
    bound_of,
    causes_cutoff,
    holds_mate,
    probe,
)
from search.tree.worker import (
    NO_QUIET_MOVE,
    Worker,
    extend_pv,
    look_for_threats,
    make_move,
    make_null_move,
    node_at,
    store_node,
)


@kernel
def search(worker: Worker, ply: int, alpha: int, beta: int, depth: int, is_cut: bool) -> int:
    """The position's score if it lies between alpha and beta, and otherwise a bound beyond them.

    `is_cut` says that a cutoff is expected. Once the worker is aborted the result means nothing.
    """
    node, board, is_pv = node_at(worker, ply), worker.board, beta - alpha > 1
    if depth <= 0:
        if not (is_pv and is_on_way_to_mate(worker, ply)):
            return quiesce(worker, ply, alpha, beta, may_check=True)
        depth = 1
    node.pv_length = 0
    if ply > 0:
        if (score := terminal_score(worker, ply)) != NO_SCORE:
            return score
        if alpha >= MATE - ply - 1 or beta <= ply - MATE:  # Mate distance pruning.
            return alpha if alpha > 0 else beta

    node.correction = correction(worker, ply)  # While the entry is on its way from memory.
    entry = probe(worker.table, board.key(), ply) if ply > 0 else root_entry(worker)
    if not is_pv and causes_cutoff(entry, board, ply, beta, depth):
        if entry.score >= beta:
            learn_from_tt_cutoff(worker, ply, entry.move, depth)
        return entry.score

    node.is_pv, node.is_cut, node.was_pv = is_pv, is_cut, is_pv or entry.was_pv
    node_at(worker, ply + 1).killer = NO_MOVE
    node_at(worker, ply + 2).cutoffs = 0
    evaluate_node(worker, ply, entry)
    if not board.in_check():
        if entry.raw_eval == NO_SCORE and entry.bound == NO_BOUND:  # A pruned node stores no more.
            store_node(worker, ply, NO_MOVE, 0, NO_BOUND, 0)
        learn_from_evaluation(worker, ply)
        depth += reductions.hindsight(worker, ply, depth)
    if not (is_pv or is_decisive(beta)):
        if (score := forward_pruning(worker, ply, entry, beta, depth)) != NO_SCORE:
            return score
    node.is_improving |= not board.in_check() and node.static_eval >= beta
    if (is_pv or is_cut) and ply > 0 and reductions.is_unguided(worker, entry, depth):
        depth -= 1

    extension = 0
    if reductions.may_be_singular(worker, ply, entry, depth):
        extension, score = singular_search(worker, ply, entry, beta, depth)
        if score != NO_SCORE:
            return score
        if extension > 1:  # Should the singular move fail after all, the others need depth too.
            depth, extension = depth + 1, extension - 1
    elif reductions.extends_on_trust(worker, ply, entry, alpha, depth):
        extension = 1
    score, move = search_moves(worker, ply, entry, alpha, beta, depth, extension)
    if not worker.is_aborted and (ply > 0 or worker.root_moves.count == worker.legal_moves):
        learn_and_store(worker, ply, depth, move, score, bound_of(score, alpha, beta))
    return score


@kernel
def is_on_way_to_mate(worker: Worker, ply: int) -> bool:
    """The best line follows a known mate past the horizon, but for depth 1, which must be quick."""
    entry = probe(worker.table, worker.board.key(), ply)
    return worker.root_depth > 1 and holds_mate(entry, worker.board, ply)


@kernel
def forward_pruning(worker: Worker, ply: int, entry: TTEntry, beta: int, depth: int) -> int:
    """A score that makes a full search of a null-window node needless, or NO_SCORE."""
    if not worker.board.in_check():
        if pruning.is_far_ahead(worker, ply, entry, beta, depth):
            return toward(beta, node_at(worker, ply).estimate, 2)
        if pruning.is_far_behind(worker, ply, beta - 1, depth):
            if (score := quiesce(worker, ply, beta - 1, beta, may_check=True)) < beta:
                return score
        if pruning.may_try_null_move(worker, ply, beta, depth):
            if (score := null_move_search(worker, ply, beta, depth)) >= beta:
                return beta if is_decisive(score) else score  # A null move proves no mate.
        raised_beta = pruning.probcut_beta(worker, ply, beta)
        if pruning.may_try_probcut(worker, entry, raised_beta, depth):
            if (score := probcut(worker, ply, entry, raised_beta, depth)) >= raised_beta:
                return score if is_decisive(score) else score - raised_beta + beta
    if pruning.is_stored_far_ahead(worker, entry, beta, depth):
        return beta + worker.margins.probcut_stored_margin
    return NO_SCORE


@kernel
def null_move_search(worker: Worker, ply: int, beta: int, depth: int) -> int:
    """If we reach beta without moving, we surely would by moving."""
    reduced = pruning.null_move_depth(worker, ply, beta, depth)
    make_null_move(worker, node_at(worker, ply))
    score = -search(worker, ply + 1, -beta, 1 - beta, reduced, is_cut=False)
    worker.board.unmake_null_move()
    if score < beta or reduced <= 0 or not pruning.needs_verification(worker, depth):
        return score
    outer, worker.no_null_move_until = worker.no_null_move_until, ply + reduced
    score = search(worker, ply, beta - 1, beta, reduced, is_cut=True)
    worker.no_null_move_until = outer
    return score


@kernel
def probcut(worker: Worker, ply: int, entry: TTEntry, beta: int, depth: int) -> int:
    """Look for a capture that beats a raised beta even in a shallow search."""
    node, board = node_at(worker, ply), worker.board
    reduced = depth - 1 - worker.margins.probcut_reduction
    start_picking(worker, ply, CAPTURES, entry.move)
    while not worker.is_aborted and (move := next_move(worker, ply)) != NO_MOVE:
        gains_enough = worker.evaluator.exchange_gains(board, move, beta - node.static_eval)
        if not (gains_enough and board.is_legal(move)):
            continue
        make_move(worker, node, move)
        score = -quiesce(worker, ply + 1, -beta, 1 - beta, may_check=True)
        if score >= beta and reduced > 0:
            score = -search(worker, ply + 1, -beta, 1 - beta, reduced, not node.is_cut)
        board.unmake()
        if score >= beta and not worker.is_aborted:
            store_node(worker, ply, move, score, LOWER, max(0, reduced) + 1)
            return score
    return -INFINITE


@kernel
def singular_search(
    worker: Worker, ply: int, entry: TTEntry, beta: int, depth: int
) -> tuple[int, int]:
    """Search all but the TT move, shallowly. Return the plies to add for that move, and NO_SCORE;
    or, if a second move beats beta too (multi-cut), the node's score."""
    node = node_at(worker, ply)
    target = reductions.singular_beta(worker, node, entry, depth)
    node.excluded = entry.move
    score, _ = search_moves(worker, ply, entry, target - 1, target, (depth - 1) // 2, 0)
    node.excluded = NO_MOVE
    if score < target:
        return reductions.singular_plies(worker, node, entry.move, target - score), NO_SCORE
    if score >= beta and not (node.is_pv or is_decisive(score)):
        return 0, score
    return -2 if entry.score >= beta else -1 * node.is_cut, NO_SCORE


@kernel
def search_moves(
    worker: Worker, ply: int, entry: TTEntry, alpha: int, beta: int, depth: int, extension: int
) -> tuple[int, int]:
    """The best score, and the best move if one beat alpha. The TT move gets the extension."""
    node, board, is_pv = node_at(worker, ply), worker.board, beta - alpha > 1
    best_score, best_move = -INFINITE, NO_MOVE
    reduction = reductions.node_reduction(worker, node, entry, alpha, depth, extension)
    node.move_count = node.tried_count = 0
    start_picking(worker, ply, EVERYTHING, entry.move)
    while not worker.is_aborted and (move := next_move(worker, ply)) != NO_MOVE:
        if move == node.excluded or (ply == 0 and not is_root_move(worker, move)):
            continue
        if board.in_check() and not board.is_legal(move):  # Most moves are then illegal.
            continue
        node.move_count += 1
        is_quiet = not board.is_capture(move)
        if is_quiet or node.move_count > 1:
            look_for_threats(worker, node)
        history = quiet_history(worker, ply, move) if is_quiet else capture_history(worker, move)
        if pruning.may_prune_moves(worker, ply, best_score):
            if pruning.is_hopeless(worker, ply, move, history, alpha, depth):
                continue

        if not (board.in_check() or board.is_legal(move)):  # Otherwise most are pruned first.
            node.move_count -= 1
            continue
        index = butterfly_index(worker, node, move) if is_quiet else NO_QUIET_MOVE
        extra, nodes_before = extension if move == entry.move else 0, worker.nodes
        amount = reduction + reductions.for_danger(worker, node, move) if node.move_count > 1 else 0
        make_move(worker, node, move)
        node.history, node.butterfly_index = history, index
        node_at(worker, ply + 1).multiple_extensions = node.multiple_extensions + (extra > 1)
        if node.move_count == 1:
            is_child_cut = not (is_pv or node.is_cut)
            score = -search(worker, ply + 1, -beta, -alpha, depth - 1 + extra, is_child_cut)
        else:
            amount += reductions.late_move_reduction(worker, ply, move, depth)
            score = search_later_move(worker, ply, alpha, beta, depth - 1, amount, best_score)
        board.unmake()
        if worker.is_aborted:
            return score, NO_MOVE

        if is_pv and (score > alpha or node.move_count == 1):  # Even a failed node has a line.
            extend_pv(node, move, node_at(worker, ply + 1))
        best_score = max(best_score, score)
        if score <= alpha:
            note_tried(node, move)
            continue
        best_move, alpha = move, score
        if ply == 0:
            note_root_move(worker, score, beta, worker.nodes - nodes_before)
        if score >= beta:
            node.cutoffs += extra < 2
            best_score = toward(beta, score, depth + 2) if ply > 0 else score
            break
        depth -= ply > 0 and depth > 2 and not is_decisive(score)  # A second gain is unlikely.

    if node.move_count == 0:
        return alpha if node.excluded != NO_MOVE else score_without_moves(worker, ply), NO_MOVE
    if best_move != NO_MOVE:
        update_histories(worker, ply, best_move, depth)
    return best_score, best_move


@kernel
def search_later_move(
    worker: Worker, ply: int, alpha: int, beta: int, depth: int, reduction: int, best_score: int
) -> int:
    """Score the move just made. Expect it to fail low, and look harder each time it does not."""
    node = node_at(worker, ply)
    plies = -1 if reduction <= -ONE_PLY else max(0, reduction) // ONE_PLY
    reduced = max(1, depth - plies) if depth > 0 else 0
    node.reduction = max(0, depth - reduced)
    score = -search(worker, ply + 1, -alpha - 1, -alpha, reduced, depth > 0 or not node.is_cut)
    node.reduction = 0
    if score > alpha and reduced < depth:
        depth = reductions.depth_to_confirm(worker, depth, score - best_score)
        if depth > reduced:
            score = -search(worker, ply + 1, -alpha - 1, -alpha, depth, not node.is_cut)
        if score > alpha and not node.is_capturing:
            reward_continuations(worker, ply, node.context, bonus_at(worker, depth))
    if score > alpha and beta - alpha > 1:
        score = -search(worker, ply + 1, -beta, -alpha, depth, is_cut=False)
    return score


@kernel
def learn_and_store(
    worker: Worker, ply: int, depth: int, move: int, score: int, bound: int
) -> None:
    node = node_at(worker, ply)
    if bound == UPPER and ply > 0:
        learn_from_fail_low(worker, ply, depth, is_surprise=node.is_pv or node.is_cut)
        node.was_pv |= node_at(worker, ply - 1).was_pv and depth > 3
    is_quiet = node.static_eval != NO_SCORE and not (move and worker.board.is_capture(move))
    error = score - node.static_eval
    if is_quiet and not is_decisive(score) and bound & (LOWER if error > 0 else UPPER):
        update_correction(worker, ply, error, depth)
    store_node(worker, ply, move, score, bound, depth)
