"""The hash table's layout, and its entries as the search sees them.

Threads use it without locks. A torn entry can at worst give a wrong score now and then: its move
is checked before it is played.
"""

from movegen.jit.language import (
    Array,
    Record,
    array,
    int8,
    int16,
    int32,
    kernel,
    record,
    stored_as,
    wrap32,
)
from movegen.moves import NO_MOVE
from search.scores import MATE, NO_SCORE, SLOWEST_MATE, is_decisive, is_mate

NO_BOUND, UPPER, LOWER, EXACT = range(4)
BUCKET_SIZE = 4  # One cache line.
AGES = 64
DEPTH_PER_AGE = 4  # What each search since an entry's own takes off its worth.
MAX_STORED_DEPTH = 127


@record
class Entry(Record):
    check: int = stored_as(int32)  # The half of the key that did not pick the bucket.
    move: int = stored_as(int32)
    score: int = stored_as(int16)
    raw_eval: int = stored_as(int16)
    depth: int = stored_as(int8)
    bound: int = stored_as(int8)
    age: int = stored_as(int8)  # From 1; zero marks an unused entry.


@record
class Bucket(Record):
    entries: Array[Entry] = array(Entry, BUCKET_SIZE)


@record
class Hint(Record):
    """A private copy of an entry, with its score counted from the root."""

    move: int
    score: int
    raw_eval: int
    depth: int
    bound: int


@kernel
def bucket_index(key: int, bucket_count: int) -> int:
    return (key >> 32) * bucket_count >> 31


@kernel
def read(bucket: Bucket, key: int, ply: int, hint: Hint) -> None:
    for index in range(BUCKET_SIZE):
        entry = bucket.entries[index]
        if entry.check == wrap32(key) and entry.age:
            hint.move, hint.raw_eval = entry.move, entry.raw_eval
            hint.score, hint.depth = shift_mate(entry.score, -ply), entry.depth
            hint.bound = entry.bound
            return
    hint.move, hint.raw_eval = NO_MOVE, NO_SCORE
    hint.score, hint.depth, hint.bound = 0, 0, NO_BOUND


@kernel
def write(bucket: Bucket, key: int, ply: int, age: int, news: Hint) -> None:
    entry = entry_to_replace(bucket, key, age)
    is_same, score = entry.check == wrap32(key), shift_mate(news.score, ply)
    is_proof = proves_mate(score, news.bound)
    if is_same and proves_mate(entry.score, entry.bound):
        if not is_proof or abs(score) < abs(entry.score):
            uphold(entry, age, news)
            return
    if news.move != NO_MOVE or not is_same:
        entry.move = news.move
    is_shallow = is_same and entry.age == age and news.depth + 4 <= entry.depth
    if is_shallow and news.bound != EXACT and not is_proof:
        return
    entry.check, entry.age = key, age
    entry.score, entry.raw_eval = score, news.raw_eval
    entry.depth = min(news.depth, MAX_STORED_DEPTH)
    # A win by rule belongs to the path that led here, not to the position.
    entry.bound = NO_BOUND if is_decisive(news.score) and not is_mate(news.score) else news.bound


@kernel
def proves_mate(score: int, bound: int) -> bool:
    """A mate, once found, holds at any depth. There may be a quicker one."""
    return is_mate(score) and bound & (LOWER if score > 0 else UPPER) != 0


@kernel
def uphold(entry: Entry, age: int, news: Hint) -> None:
    """Keep a mate against a lesser result. If slower ones could take its place, each move of a won
    ending would look as good as the last, and the game would go round until the move limit."""
    entry.age = age
    if news.bound & (UPPER if entry.score > 0 else LOWER):  # This depth shows no quicker one.
        entry.depth, entry.bound = min(news.depth, MAX_STORED_DEPTH), EXACT


@kernel
def entry_to_replace(bucket: Bucket, key: int, age: int) -> Entry:
    """The position's own entry, or else the shallowest and stalest."""
    poorest, lowest = 0, MAX_STORED_DEPTH + 1
    for index in range(BUCKET_SIZE):
        entry = bucket.entries[index]
        if entry.check == wrap32(key) or not entry.age:
            return entry
        worth = entry.depth - DEPTH_PER_AGE * (age - entry.age & AGES - 1)
        if worth < lowest:
            poorest, lowest = index, worth
    return bucket.entries[poorest]


@kernel
def shift_mate(score: int, plies: int) -> int:
    """Mates are stored as distances from their own position, and used as ones from the root."""
    if not is_mate(score):
        return score
    distance = max(SLOWEST_MATE, min(MATE, abs(score) + plies))
    return distance if score > 0 else -distance


@kernel
def bounds_beyond(hint: Hint, score: int) -> bool:
    """Whether the hint's bound points away from the score, and so tells more than it does."""
    return hint.bound & (LOWER if hint.score >= score else UPPER) != 0
