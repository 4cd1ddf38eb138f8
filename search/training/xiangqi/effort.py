"""What has gone into a network, as its header counts it: each game once, and every fit."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from search.training.shards import SHARD, seconds_of

FOLDERS_REMEMBERED = 100
FINGERPRINTED_BYTES = 400  # Of a folder's first games, so that it may be moved or added to.


class Effort(NamedTuple):
    positions: int
    core_hours: float
    shards_counted: dict[str, int]
    """By their folder's fingerprint, the latest last."""

    @staticmethod
    def of(recipe: Any) -> "Effort":
        match recipe:
            case {"positions": int(positions), "core_hours": float(core_hours)}:
                counted = recipe.get("shards_counted")
                items = counted.items() if isinstance(counted, dict) else ()
                return Effort(positions, core_hours, {k: n for k, n in items if type(n) is int})
        return Effort(0, 0.0, {})

    def with_games(self, samples_in: Mapping[Path, int]) -> "Effort":
        """These shards have been fitted."""
        counted, new = dict(self.shards_counted), list[Path]()
        for shards in by_folder(samples_in):
            name = fingerprint(shards[0])
            known = counted.pop(name, 0)
            new += shards[known:]
            counted[name] = max(known, len(shards))
        return Effort(
            self.positions + sum(samples_in[shard] for shard in new),
            self.core_hours + sum(map(seconds_of, new)) / 3600,
            dict(list(counted.items())[-FOLDERS_REMEMBERED:]),
        )

    def with_seconds(self, seconds: float) -> "Effort":
        return self._replace(core_hours=self.core_hours + seconds / 3600)


def by_folder(shards: Iterable[Path]) -> Iterable[list[Path]]:
    folders: dict[Path, list[Path]] = {}
    for shard in sorted(shards):
        folders.setdefault(shard.parent, []).append(shard)
    return folders.values()


def fingerprint(shard: Path) -> str:
    return hashlib.sha256(SHARD.read(shard)[1][:FINGERPRINTED_BYTES]).hexdigest()[:12]
