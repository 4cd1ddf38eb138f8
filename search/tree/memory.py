"""A worker's use of the hash table."""

from movegen.jit.language import kernel, prefetch
from search.scores import MATE
from search.tree.table import (
    EXACT,
    LOWER,
    NO_BOUND,
    UPPER,
    Bucket,
    bounds_beyond,
    bucket_index,
    proves_mate,
    read,
    write,
)
from search.tree.worker import Worker, node_at


@kernel
def bucket_of(worker: Worker, key: int) -> Bucket:
    return worker.buckets[bucket_index(key, worker.bucket_count)]


@kernel
def fetch_ahead(worker: Worker, move: int) -> None:
    prefetch(bucket_of(worker, worker.board.key_after(move)))


@kernel
def recall(worker: Worker, ply: int) -> None:
    key = worker.board.key()
    read(bucket_of(worker, key), key, ply, node_at(worker, ply).hint)


@kernel
def settles(worker: Worker, ply: int, beta: int, depth: int) -> bool:
    """Whether the recalled score answers a null-window search at this depth."""
    hint = node_at(worker, ply).hint
    if proves_mate(hint.score, hint.bound) and (hint.score >= beta) == (hint.score > 0):
        return recalls_mate(worker, ply)
    return hint.depth >= depth and bounds_beyond(hint, beta) and not worker.board.depends_on_path()


@kernel
def recalls_mate(worker: Worker, ply: int) -> bool:
    """Whether the table holds a mate, for either side, that surely comes inside the move limit."""
    hint, board = node_at(worker, ply).hint, worker.board
    is_in_time = board.quiet_plies() + MATE - abs(hint.score) - ply <= board.move_limit
    return proves_mate(hint.score, hint.bound) and is_in_time and not board.depends_on_path()


@kernel
def remember(worker: Worker, ply: int, depth: int, move: int, score: int, bound: int) -> None:
    """Store what a node found. Its hint is overwritten on the way."""
    node, key = node_at(worker, ply), worker.board.key()
    news = node.hint
    news.move, news.score, news.raw_eval = move, score, node.raw_eval
    news.depth, news.bound = depth, bound if worker.board.is_score_shareable() else NO_BOUND
    write(bucket_of(worker, key), key, ply, worker.age, news)


@kernel
def bound_of(score: int, alpha: int, beta: int) -> int:
    return LOWER if score >= beta else EXACT if score > alpha else UPPER
