"""History heuristics: which moves have caused cutoffs."""

from movegen.base.board import PLACEMENTS
from movegen.base.moves import NO_MOVE, origin_of, target_of
from movegen.jit.language import Array, kernel
from search.base.evaluator import EXPOSURES
from search.base.scores import NO_SCORE
from search.tree.margins import HISTORY_MAX
from search.tree.worker import (
    MAX_TRIED,
    NO_QUIET_MOVE,
    ORIGIN_STRIDE,
    StackEntry,
    Worker,
    look_for_threats,
    node_at,
    victim_class,
)

MANY_RIVALS = 12


@kernel
def nudge(scores: Array[int], index: int, bonus: int) -> None:
    """Add a bonus that fades as the score nears HISTORY_MAX, so it cannot overflow."""
    scores[index] += bonus - scores[index] * abs(bonus) // HISTORY_MAX


@kernel
def butterfly_index(worker: Worker, node: StackEntry, move: int) -> int:
    """By origin and target, and by whether the enemy attacks each."""
    exposure = worker.evaluator.exposure(node.threats, move)
    return (origin_of(move) * ORIGIN_STRIDE + target_of(move)) * EXPOSURES + exposure


@kernel
def continuation(worker: Worker, earlier_ply: int, placement: int) -> int:
    """How a placement has done after moves like the one made at an earlier ply of this line."""
    return worker.histories.continuation[node_at(worker, earlier_ply).context][placement]


@kernel
def reward_continuation(worker: Worker, earlier_ply: int, placement: int, bonus: int) -> None:
    nudge(worker.histories.continuation[node_at(worker, earlier_ply).context], placement, bonus)


@kernel
def continuation_history(worker: Worker, ply: int, placement: int) -> int:
    as_reply = continuation(worker, ply - 1, placement) * worker.margins.reply_weight
    as_follow_up = continuation(worker, ply - 2, placement) * worker.margins.follow_up_weight
    return as_reply + as_follow_up >> 5


@kernel
def quiet_history(worker: Worker, ply: int, move: int) -> int:
    node, placement = node_at(worker, ply), worker.board.placement(move)
    own = worker.histories.butterfly[worker.board.side][butterfly_index(worker, node, move)]
    return (own * worker.margins.butterfly_weight >> 4) + continuation_history(
        worker, ply, placement
    )


@kernel
def ordering_history(worker: Worker, ply: int, move: int) -> int:
    """With fainter signs too, which help to order moves but are no ground to prune them."""
    distant = continuation(worker, ply - 4, worker.board.placement(move))
    is_counter = move == worker.histories.counter_move[node_at(worker, ply - 1).context]
    return quiet_history(worker, ply, move) + distant + worker.margins.counter_bonus * is_counter


@kernel
def capture_history(worker: Worker, move: int) -> int:
    return worker.histories.capture[worker.board.placement(move)][victim_class(worker, move)]


@kernel
def note_tried(node: StackEntry, move: int) -> None:
    if node.tried_count < MAX_TRIED:
        node.tried[node.tried_count] = move
        node.tried_count += 1


@kernel
def bonus_at(worker: Worker, depth: int) -> int:
    margins = worker.margins
    bonus = margins.history_bonus_base + margins.history_bonus_per_ply * (depth - 1)
    return min(bonus, margins.history_bonus_max)


@kernel
def malus_at(worker: Worker, depth: int) -> int:
    margins = worker.margins
    malus = margins.history_malus_base + margins.history_malus_per_ply * (depth - 1)
    return min(malus, margins.history_malus_max)


@kernel
def update_histories(worker: Worker, ply: int, best: int, depth: int) -> None:
    """Reward the best move, more if it came late. Blame those tried in vain, the first most."""
    node, margins = node_at(worker, ply), worker.margins
    is_quiet = not worker.board.is_capture(best)
    if is_quiet:
        node.killer = worker.histories.counter_move[node_at(worker, ply - 1).context] = best
    lateness = margins.history_bonus_per_rival * min(node.tried_count, MANY_RIVALS)
    reward(worker, ply, best, bonus_at(worker, depth) * (256 + lateness) >> 8)
    malus = malus_at(worker, depth)
    for index in range(node.tried_count):
        if is_quiet or worker.board.is_capture(node.tried[index]):
            reward(worker, ply, node.tried[index], -malus)
            malus -= malus * margins.history_malus_decay >> 6


@kernel
def reward(worker: Worker, ply: int, move: int, bonus: int) -> None:
    node, placement = node_at(worker, ply), worker.board.placement(move)
    if worker.board.is_capture(move):
        nudge(worker.histories.capture[placement], victim_class(worker, move), bonus)
    else:
        butterfly = worker.histories.butterfly[worker.board.side]
        nudge(butterfly, butterfly_index(worker, node, move), bonus)
        reward_continuations(worker, ply, placement, bonus)


@kernel
def reward_continuations(worker: Worker, ply: int, placement: int, bonus: int) -> None:
    bonus = bonus * worker.margins.continuation_rate >> 4
    reward_continuation(worker, ply - 1, placement, bonus)
    reward_continuation(worker, ply - 2, placement, bonus)
    if node_at(worker, ply).static_eval != NO_SCORE:  # An evasion owes nothing to distant moves.
        reward_continuation(worker, ply - 4, placement, bonus)


@kernel
def learn_from_tt_cutoff(worker: Worker, ply: int, move: int, depth: int) -> None:
    board, parent = worker.board, node_at(worker, ply - 1)
    if move != NO_MOVE and not board.is_capture(move) and board.is_pseudo_legal(move):
        look_for_threats(worker, node_at(worker, ply))
        reward(worker, ply, move, bonus_at(worker, depth) // 2)
    if parent.butterfly_index != NO_QUIET_MOVE and parent.move_count < 3:
        reward_continuations(worker, ply - 1, parent.context, -malus_at(worker, depth))


@kernel
def learn_from_fail_low(worker: Worker, ply: int, depth: int, is_surprise: bool) -> None:
    """No good answer was found to the last move, so reward it: more if it was tried late."""
    parent, margins = node_at(worker, ply - 1), worker.margins
    if parent.butterfly_index != NO_QUIET_MOVE:
        bonus = min(margins.refutation_bonus_per_ply * depth, margins.refutation_bonus_max)
        bonus = bonus * (1 + is_surprise + (parent.move_count > 8) + (depth > 5)) // 2
        nudge(worker.histories.butterfly[worker.board.side ^ 1], parent.butterfly_index, bonus)
        reward_continuations(worker, ply - 1, parent.context, bonus)
    elif parent.is_capturing:
        captures = worker.histories.capture[parent.context - PLACEMENTS]
        nudge(captures, parent.victim_class, margins.refutation_bonus_capture)


@kernel
def learn_from_evaluation(worker: Worker, ply: int) -> None:
    """Reward the last move by what it did to the static evaluation."""
    node, parent, margins = node_at(worker, ply), node_at(worker, ply - 1), worker.margins
    if parent.butterfly_index != NO_QUIET_MOVE and parent.static_eval != NO_SCORE:
        gain, limit = -node.static_eval - parent.static_eval, margins.evaluation_bonus_max
        bonus = max(-limit, min(limit, gain * margins.evaluation_bonus_rate))
        nudge(worker.histories.butterfly[worker.board.side ^ 1], parent.butterfly_index, bonus)
