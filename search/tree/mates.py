"""Proving mates. Composed problems are runs of sacrifices with check, which pruning hides.

The attacker may make only a given number of moves that are no check; the defender tries everything.
"""

from movegen.board import IN_PLAY
from movegen.jit.language import kernel
from movegen.moves import NO_MOVE
from search.scores import NO_SCORE
from search.tree.assessment import score_without_moves
from search.tree.history import learn_from_cutoff
from search.tree.memory import bucket_of
from search.tree.picker import EVERYTHING, next_move, start_picking
from search.tree.root import is_choice
from search.tree.table import LOWER, UPPER, read, write
from search.tree.worker import Worker, must_abort, node_at, play

# Keeps proofs apart from the ordinary search's entries, and those with other allowances.
SALT = 0x2545F491_4F6CDD1D >> 8


@kernel
def mating_move(worker: Worker, ply: int, moves: int, quiet_moves: int) -> int:
    """A move that forces mate within so many moves, or NO_MOVE."""
    node, board = node_at(worker, ply), worker.board
    if must_abort(worker) or (ply > 0 and board.ruling(worker.root_ply) != IN_PLAY):
        return NO_MOVE
    key = board.key() ^ SALT * (quiet_moves + 1)
    read(bucket_of(worker, key), key, ply, node.hint)
    may_trust = ply > 0 and not board.depends_on_path()
    if may_trust and node.hint.bound == UPPER and node.hint.depth >= moves:
        return NO_MOVE

    found, legal = NO_MOVE, node.picker.listed
    board.list_legal(legal)
    for index in range(legal.count):
        if legal.moves[index] == node.hint.move:
            if may_trust and node.hint.bound == LOWER and node.hint.depth <= moves:
                return node.hint.move
            legal.moves[0], legal.moves[index] = legal.moves[index], legal.moves[0]
    for index in range(legal.count):
        move = legal.moves[index]
        quiet_left = quiet_moves - (not board.gives_check(move))
        if quiet_left < 0 or (ply == 0 and not is_choice(worker, move)):
            continue
        play(worker, node, move)
        is_proof = is_mated(worker, ply + 1, moves - 1, quiet_left)
        board.unmake()
        if is_proof:
            found = move
            break

    if may_trust and not worker.is_aborted:
        news = node.hint
        news.move, news.score, news.raw_eval, news.depth = found, 0, NO_SCORE, moves
        news.bound = UPPER if found == NO_MOVE else LOWER
        write(bucket_of(worker, key), key, ply, worker.age, news)
    return found


@kernel
def is_mated(worker: Worker, ply: int, moves: int, quiet_moves: int) -> bool:
    """Whether the side to move is lost now, or within so many more of the attacker's moves."""
    node, board = node_at(worker, ply), worker.board
    if board.ruling(worker.root_ply) != IN_PLAY:
        return False
    node.hint.move, node.tried_count = node.killer, 0
    start_picking(worker, ply, EVERYTHING)
    has_move = False
    while (move := next_move(worker, ply)) != NO_MOVE:
        if not board.is_legal(move):
            continue
        if moves == 0:
            return False
        has_move = True
        play(worker, node, move)
        escapes = mating_move(worker, ply + 1, moves, quiet_moves) == NO_MOVE
        board.unmake()
        if escapes:
            learn_from_cutoff(worker, ply, move, moves)
            return False
    return has_move or score_without_moves(worker, ply) < 0
