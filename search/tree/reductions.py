"""Decisions to search a node or a move less deeply, or more."""

import math

from movegen.base.moves import NO_MOVE
from movegen.jit.language import int16, kernel, table
from search.base.scores import NO_SCORE, is_decisive
from search.tree.picker import LOSING_CAPTURES
from search.tree.transposition import LOWER, TTEntry
from search.tree.worker import StackEntry, Worker, node_at

LAST_TABULATED = 127
LOG_ONE = 256
MANY_CUTOFFS = 3
GREATEST_LEAD, GREATEST_DEFICIT = 64, 96  # Of those that change a reduction.


@table(int16, LAST_TABULATED + 1)
def LOG(number: int) -> int:
    return round(LOG_ONE * math.log(number or 1))


@kernel
def hindsight(worker: Worker, ply: int, depth: int) -> int:
    """Plies to add, now that the evaluation shows what a reduced move did."""
    node, parent = node_at(worker, ply), node_at(worker, ply - 1)
    if parent.reduction == 0 or parent.static_eval == NO_SCORE:
        return 0
    gain = node.static_eval + parent.static_eval
    if gain < 0 and parent.reduction >= worker.margins.hindsight_min_reduction:
        return 1
    return -1 if gain > worker.margins.hindsight_gain and depth >= 2 else 0


@kernel
def is_unguided(worker: Worker, entry: TTEntry, depth: int) -> bool:
    """Internal iterative reduction: a shallower search finds a move for the next visit."""
    return depth >= worker.margins.iterative_reduction_min_depth and entry.move == NO_MOVE


@kernel
def has_move_to_extend(worker: Worker, ply: int, entry: TTEntry) -> bool:
    """A line that is twice the depth long already is extended no more."""
    return 0 < ply < 2 * worker.root_depth and entry.move != NO_MOVE


@kernel
def may_be_singular(worker: Worker, ply: int, entry: TTEntry, depth: int) -> bool:
    return (
        depth >= worker.margins.singular_min_depth + node_at(worker, ply).was_pv
        and has_move_to_extend(worker, ply, entry)
        and entry.bound & LOWER != 0
        and entry.depth >= depth - 3
        and not is_decisive(entry.score)
    )


@kernel
def extends_on_trust(worker: Worker, ply: int, entry: TTEntry, alpha: int, depth: int) -> bool:
    """Whether the TT move earns a ply where it is too shallow to test."""
    node, margins = node_at(worker, ply), worker.margins
    seems_singular = (  # It has caused a cutoff in a position that looks bad.
        node.is_cut
        and depth <= margins.seeming_singular_max_depth
        and entry.bound == LOWER
        and node.static_eval + margins.seeming_singular_deficit < alpha
    )
    is_known_further = node.is_pv and depth == 1 and entry.depth > 1
    return (seems_singular or is_known_further) and has_move_to_extend(worker, ply, entry)


@kernel
def singular_beta(worker: Worker, node: StackEntry, entry: TTEntry, depth: int) -> int:
    margin = worker.margins.singular_per_ply * depth << (node.was_pv and not node.is_pv)
    return entry.score - margin // 16


@kernel
def singular_plies(worker: Worker, node: StackEntry, move: int, shortfall: int) -> int:
    """The extension for a move that all the others fall so far short of."""
    margins = worker.margins
    if node.multiple_extensions >= margins.max_multiple_extensions:
        return 1
    if node.is_pv:
        return 1 + (shortfall > margins.double_extension_pv)
    is_triple = shortfall > margins.triple_extension and not worker.board.is_capture(move)
    return 1 + (shortfall > margins.double_extension) + is_triple


@kernel
def base_reduction(worker: Worker, node: StackEntry, depth: int) -> int:
    logs = LOG[min(depth, LAST_TABULATED)] * LOG[min(node.move_count, LAST_TABULATED)]
    growth = logs * worker.margins.reduction_growth // (LOG_ONE * LOG_ONE)
    worsening = growth * worker.margins.reduction_worsening * (not node.is_improving) // 1024
    relief = worker.margins.relief_per_move * node.move_count
    return worker.margins.reduction_base + growth + worsening - relief


@kernel
def node_reduction(
    worker: Worker, node: StackEntry, entry: TTEntry, alpha: int, depth: int, extension: int
) -> int:
    """The part of the late move reduction that all of a node's moves share."""
    margins = worker.margins
    amount = margins.reduction_rival_of_singular * (extension > 0)
    if node.is_cut:
        amount += margins.reduction_cut_node
        amount += margins.reduction_no_tt_move * (entry.move == NO_MOVE)
    if entry.move != NO_MOVE and worker.board.is_capture(entry.move):
        amount += margins.reduction_tt_capture
    if node.was_pv:
        amount -= margins.relief_was_pv + margins.relief_pv * node.is_pv
        amount -= margins.relief_deep_entry * (entry.depth >= depth)
    if not worker.board.in_check():
        deficit = max(-GREATEST_LEAD, min(GREATEST_DEFICIT, alpha - node.estimate))
        amount += margins.reduction_per_deficit * deficit
    return amount - abs(node.correction) * margins.relief_per_correction


@kernel
def for_danger(worker: Worker, node: StackEntry, move: int) -> int:
    """More for a move that gives a piece up and less for one that saves it, before it is made."""
    if worker.board.is_capture(move):
        return worker.margins.reduction_losing_capture * (node.picker.stage == LOSING_CAPTURES)
    saved = worker.evaluator.value_saved(worker.board, node.threats, move)
    return worker.margins.reduction_danger * (int(saved < 0) - int(saved > 0))


@kernel
def late_move_reduction(worker: Worker, ply: int, move: int, depth: int) -> int:
    """The move's own part, once it has been made."""
    node, margins = node_at(worker, ply), worker.margins
    amount = base_reduction(worker, node, depth)
    amount += margins.reduction_many_cutoffs * (node_at(worker, ply + 1).cutoffs >= MANY_CUTOFFS)
    amount -= margins.reduction_capture * node.is_capturing
    amount -= margins.relief_killer * (move == node.killer)
    amount -= margins.relief_check * worker.board.in_check()
    return amount - node.history * margins.relief_per_history // 1024


@kernel
def depth_to_confirm(worker: Worker, depth: int, gain: int) -> int:
    """A reduced move that beat the best score by much earns a ply, and one by little loses one."""
    margins = worker.margins
    return depth + (gain > margins.deeper_margin + depth) - (gain < margins.shallower_margin)
