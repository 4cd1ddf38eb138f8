"""The move picker hands out a node's moves, likeliest first, generating them in stages."""

from movegen.base.moves import MAX_MOVES, NO_MOVE, add_if
from movegen.jit.language import BLOCK, MAX_UINT32, kernel, least_drop
from search.base.evaluator import TARGET_ATTACKED
from search.tree.history import capture_history, continuation_history, ordering_history
from search.tree.worker import Picker, Worker, look_for_threats, node_at, prefetch_child

TT_MOVE, LIST_CAPTURES, GOOD_CAPTURES, KILLER, LIST_QUIETS, QUIETS, LOSING_CAPTURES = range(7)
LIST_EVASIONS, EVASIONS = range(7, 9)

# The moves that a node wants. In check it gets every evasion.
CAPTURES, CAPTURES_AND_CHECKS, EVERYTHING = range(3)

BELOW_ALL, ABOVE_ALL = -(1 << 31), 1 << 31  # Ranks.
CAPTURES_FIRST = 1 << 17


@kernel
def start_picking(worker: Worker, ply: int, wanted: int, first: int) -> None:
    node, board = node_at(worker, ply), worker.board
    picker = node.picker
    is_usable = first != NO_MOVE and (wanted == EVERYTHING or board.is_capture(first))
    picker.tt_move = first if is_usable and board.is_pseudo_legal(first) else NO_MOVE
    picker.stage, picker.wanted = TT_MOVE, wanted


@kernel
def next_move(worker: Worker, ply: int) -> int:
    """The next pseudo-legal move, or NO_MOVE when there are no more."""
    node, board = node_at(worker, ply), worker.board
    picker = node.picker
    if picker.stage == TT_MOVE:
        picker.stage = LIST_EVASIONS if board.in_check() else LIST_CAPTURES
        if picker.tt_move != NO_MOVE:
            prefetch_child(worker, picker.tt_move)
            return picker.tt_move
    if picker.stage >= LIST_EVASIONS:
        return next_evasion(worker, ply)
    if picker.stage == LIST_CAPTURES:
        list_captures(worker, picker)
        picker.stage = GOOD_CAPTURES
    if picker.stage == GOOD_CAPTURES:
        while (move := take_best(worker, picker, NO_MOVE)) != NO_MOVE:
            if worker.evaluator.exchange_gains(board, move, -fair_loss(worker, move)):
                return move
            add_if(True, picker.losing, move)
        picker.stage = KILLER
    killer = node.killer if picker.wanted == EVERYTHING else NO_MOVE
    if picker.stage == KILLER:
        picker.stage = LIST_QUIETS
        if is_fresh_quiet(worker, picker, killer):
            prefetch_child(worker, killer)
            return killer
    if picker.stage == LIST_QUIETS and picker.wanted != CAPTURES:
        list_quiets(worker, ply)
        picker.stage = QUIETS
    if picker.stage == QUIETS and picker.wanted != CAPTURES:
        move = take_best(worker, picker, killer)
        if move != NO_MOVE:
            return move
    if picker.stage != LOSING_CAPTURES:
        picker.stage, picker.left = LOSING_CAPTURES, picker.losing.count
    picker.left -= 1
    return (
        picker.losing.moves[picker.losing.count - 1 - picker.left] if picker.left >= 0 else NO_MOVE
    )


@kernel
def is_fresh_quiet(worker: Worker, picker: Picker, move: int) -> bool:
    if move == NO_MOVE or move == picker.tt_move:
        return False
    return not worker.board.is_capture(move) and worker.board.is_pseudo_legal(move)


@kernel
def score_capture(worker: Worker, move: int) -> int:
    value = worker.evaluator.victim_value(worker.board, move)
    return value * worker.margins.victim_weight + capture_history(worker, move)


@kernel
def fair_loss(worker: Worker, move: int) -> int:
    """What a capture may lose and still be good: more if the like have done well."""
    margins = worker.margins
    return margins.even_trade + (capture_history(worker, move) * margins.trade_per_history >> 10)


@kernel
def list_captures(worker: Worker, picker: Picker) -> None:
    picker.listed.count = picker.losing.count = 0
    worker.board.add_captures(picker.listed)
    for index in range(picker.listed.count):
        rank(picker, index, score_capture(worker, picker.listed.moves[index]))
    finish_ranking(worker, picker)


@kernel
def score_quiet(worker: Worker, ply: int, move: int) -> int:
    board, margins, threats = worker.board, worker.margins, node_at(worker, ply).threats
    evaluator, score = worker.evaluator, ordering_history(worker, ply, move)
    saved = evaluator.value_saved(board, threats, move)
    is_check = evaluator.seems_to_check(board, threats, move)
    if is_check and evaluator.exposure(threats, move) & TARGET_ATTACKED:
        if evaluator.exchange_gains(board, move, 0):  # As when the defender is pinned.
            saved = max(0, saved)
        else:
            score -= margins.exposed_check_malus
    return score + margins.check_bonus * is_check + margins.threat_weight * saved


@kernel
def score_reply(worker: Worker, ply: int, move: int) -> int:
    return continuation_history(worker, ply, worker.board.placement(move))


@kernel
def list_quiets(worker: Worker, ply: int) -> None:
    picker = node_at(worker, ply).picker
    picker.listed.count = 0
    if picker.wanted == EVERYTHING:
        look_for_threats(worker, node_at(worker, ply))
        worker.board.add_quiet_moves(picker.listed)
        for index in range(picker.listed.count):
            rank(picker, index, score_quiet(worker, ply, picker.listed.moves[index]))
    else:
        worker.board.add_quiet_checks(picker.listed)
        for index in range(picker.listed.count):
            rank(picker, index, score_reply(worker, ply, picker.listed.moves[index]))
    finish_ranking(worker, picker)


@kernel
def next_evasion(worker: Worker, ply: int) -> int:
    picker = node_at(worker, ply).picker
    if picker.stage == LIST_EVASIONS:
        worker.board.list_evasions(picker.listed)
        for index in range(picker.listed.count):
            move = picker.listed.moves[index]
            if worker.board.is_capture(move):
                rank(picker, index, CAPTURES_FIRST + score_capture(worker, move))
            else:
                rank(picker, index, score_reply(worker, ply, move))
        finish_ranking(worker, picker)
        picker.stage = EVASIONS
    return take_best(worker, picker, NO_MOVE)


@kernel
def rank(picker: Picker, index: int, score: int) -> None:
    """A rank carries its index in its low bits, so the highest rank also says where it is."""
    picker.ranks[index] = score * MAX_MOVES + index


@kernel
def finish_ranking(worker: Worker, picker: Picker) -> None:
    picker.left, picker.best_rank = picker.listed.count, ABOVE_ALL
    for lane in range(BLOCK):
        picker.ranks[picker.left + lane] = BELOW_ALL
    look_ahead(worker, picker)


@kernel
def look_ahead(worker: Worker, picker: Picker) -> None:
    """Find the next move early, so that its entry comes from memory while this one is searched."""
    if picker.left > 0:
        picker.best_rank = next_rank(picker)
        prefetch_child(worker, picker.listed.moves[picker.best_rank & MAX_MOVES - 1])


@kernel
def take_best(worker: Worker, picker: Picker, killer: int) -> int:
    """The best listed move not yet handed out. Most nodes want few, so the list is never sorted."""
    while picker.left > 0:
        index = picker.best_rank & MAX_MOVES - 1
        picker.left -= 1
        look_ahead(worker, picker)
        move = picker.listed.moves[index]
        if move != picker.tt_move and move != killer:
            return move
    return NO_MOVE


@kernel
def next_rank(picker: Picker) -> int:
    """The highest below the last. To strike taken moves out would keep each vector waiting."""
    ranks, top, start = picker.ranks, picker.best_rank - 1, BLOCK
    if picker.listed.count <= 4:  # As captures mostly are. A vector would wait for the last store.
        drop = MAX_UINT32
        for index in range(4):
            drop = min(drop, top - ranks[index] & MAX_UINT32)
        return top - drop
    drop = least_drop(ranks, 0, top)  # Most lists fit one block, and then skip the loop's set-up.
    while start < picker.listed.count:
        drop, start = min(drop, least_drop(ranks, start, top)), start + BLOCK
    return top - drop
