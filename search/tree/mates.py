"""Proving mates. Composed problems are runs of sacrifices with check, which pruning hides.

The attacker may make only a given number of moves that are no check; the defender tries everything.
"""

from movegen.board import IN_PLAY
from movegen.jit.language import kernel
from movegen.moves import NO_MOVE
from search.scores import NO_SCORE
from search.tree.history import update_histories
from search.tree.picker import EVERYTHING, next_move, start_picking
from search.tree.root import is_root_move
from search.tree.static_eval import score_without_moves
from search.tree.transposition import (
    LOWER,
    UPPER,
    TTEntry,
    probe,
    store,
)
from search.tree.worker import Worker, look_for_threats, make_move, must_abort, node_at

# Keeps proofs apart from the ordinary search's entries, and those with other allowances.
SALT = 0x2545F491_4F6CDD1D >> 8


@kernel
def mating_move(worker: Worker, ply: int, moves: int, quiet_moves: int) -> int:
    """A move that forces mate within so many moves, or NO_MOVE."""
    node, board = node_at(worker, ply), worker.board
    if must_abort(worker) or (ply > 0 and board.ruling(worker.root_ply) != IN_PLAY):
        return NO_MOVE
    key = board.key() ^ SALT * (quiet_moves + 1)
    entry = probe(worker.table, key, ply)
    may_trust = ply > 0 and not board.depends_on_path()
    if may_trust and entry.bound == UPPER and entry.depth >= moves:
        return NO_MOVE

    found, legal = NO_MOVE, node.picker.listed
    board.list_legal(legal)
    for index in range(legal.count):
        if legal.moves[index] == entry.move:
            if may_trust and entry.bound == LOWER and entry.depth <= moves:
                return entry.move
            legal.moves[0], legal.moves[index] = legal.moves[index], legal.moves[0]
    for index in range(legal.count):
        move = legal.moves[index]
        quiet_left = quiet_moves - (not board.gives_check(move))
        if quiet_left < 0 or (ply == 0 and not is_root_move(worker, move)):
            continue
        make_move(worker, node, move)
        is_proof = is_mated(worker, ply + 1, moves - 1, quiet_left)
        board.unmake()
        if is_proof:
            found = move
            break

    if may_trust and not worker.is_aborted:
        bound = UPPER if found == NO_MOVE else LOWER
        store(worker.table, key, ply, TTEntry(found, 0, bound, moves, NO_SCORE, False))
    return found


@kernel
def is_mated(worker: Worker, ply: int, moves: int, quiet_moves: int) -> bool:
    """Whether the side to move is lost now, or within so many more of the attacker's moves."""
    node, board = node_at(worker, ply), worker.board
    if board.ruling(worker.root_ply) != IN_PLAY:
        return False
    node.tried_count = 0
    look_for_threats(worker, node)
    start_picking(worker, ply, EVERYTHING, node.killer)
    has_move = False
    while (move := next_move(worker, ply)) != NO_MOVE:
        if not board.is_legal(move):
            continue
        if moves == 0:
            return False
        has_move = True
        make_move(worker, node, move)
        escapes = mating_move(worker, ply + 1, moves, quiet_moves) == NO_MOVE
        board.unmake()
        if escapes:
            update_histories(worker, ply, move, moves)
            return False
    return has_move or score_without_moves(worker, ply) < 0
