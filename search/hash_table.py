"""The hash table's memory."""

import ctypes
import os
from pathlib import Path

from movegen.errors import HanxinError
from movegen.jit.language import allocate, zero
from search.tree.table import AGES, BUCKET_SIZE, Bucket, Hint, bucket_index, read
from search.tree.worker import Worker

MEBIBYTE = 1 << 20
SAMPLED_BUCKETS = 250


def memory_size() -> int | None:
    """The machine's memory, or the container's share of it. None on Windows, which refuses
    an allocation that it cannot honour; other systems promise it and kill the process later."""
    if not hasattr(os, "sysconf"):
        return None
    size = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        try:
            size = min(size, int(Path("/sys/fs/cgroup", name).read_text()))
        except (OSError, ValueError):
            continue
    return size


class HashTable:
    def __init__(self, megabytes: int) -> None:
        size, available = megabytes * MEBIBYTE, memory_size()
        refusal = f"a hash table of {megabytes} MB does not fit in memory"
        if available is not None and size > available * 0.9:
            raise HanxinError(f"{refusal} ({available // MEBIBYTE} MB)")
        self.count = size // ctypes.sizeof(Bucket)
        try:
            self.buckets = allocate(Bucket * self.count)
        except (OSError, OverflowError, MemoryError):
            raise HanxinError(refusal) from None
        self.age = 1
        self.is_blank = True

    def clear(self) -> None:
        if not self.is_blank:
            zero(self.buckets)
        self.age, self.is_blank = 1, True

    def grow_older(self) -> None:
        self.age = self.age % (AGES - 1) + 1

    def lend_to(self, worker: Worker) -> None:
        worker.buckets, worker.bucket_count, worker.age = self.buckets, self.count, self.age
        self.is_blank = False

    def look_up(self, key: int) -> Hint:
        hint = Hint()
        read(self.buckets[bucket_index(key, self.count)], key, 0, hint)
        return hint

    def permille_full(self) -> int:
        entry = type(self.buckets[0].entries[0])
        sample = ctypes.string_at(self.buckets, SAMPLED_BUCKETS * ctypes.sizeof(Bucket))
        ages = sample[entry.age.offset :: ctypes.sizeof(entry)]
        return ages.count(self.age) * 1000 // (SAMPLED_BUCKETS * BUCKET_SIZE)
