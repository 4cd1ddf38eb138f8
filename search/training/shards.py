"""Self-play games on disk, a numbered shard of them to a file.

Whole games are kept, with the score of every move, so that they can be filtered or scored afresh.
Each is a header (plies, Red's points times two), its moves as int32 and its scores as int16. From
version 2 the envelope lists the `starts` of those that did not begin in the usual position. It
also gives the processor's `seconds` for all the games together.
"""

import itertools
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from movegen.errors import HanxinError
from movegen.messages import Message
from search.base.storage import DamagedFileError, Format
from search.tree.selfplay import LONGEST_GAME

SHARD = Format(Message("self-play shard"), b"HXGAMES\0", 2)
GAME_HEADER = struct.Struct("<HB")
HELD_OUT_EVERY = 50  # Whole games, whose positions give each other away, or visits to a table.


class PlayedGame(NamedTuple):
    red_half_points: int
    moves: bytes
    scores: bytes
    fen: str | None = None
    seconds: float = 0

    @property
    def plies(self) -> int:
        return len(self.scores) // 2


def shard_path(folder: Path, number: int) -> Path:
    return folder / f"{number:06}.games"


def shards_in(folders: Iterable[Path]) -> list[Path]:
    paths = []
    for folder in folders:
        if not (found := sorted(folder.glob("*.games"))):
            raise HanxinError(Message("{folder} holds no self-play games", folder=folder))
        paths += found
    return paths


def write_shard(path: Path, recipe: dict[str, Any], games: list[PlayedGame]) -> None:
    parts = (GAME_HEADER.pack(g.plies, g.red_half_points) + g.moves + g.scores for g in games)
    starts = {str(number): game.fen for number, game in enumerate(games) if game.fen}
    seconds = round(sum(game.seconds for game in games), 3)
    SHARD.write(path, recipe | {"starts": starts, "seconds": seconds}, b"".join(parts))


def recipe_of(path: Path) -> dict[str, Any] | None:
    """None if the shard is damaged, as by a power cut."""
    try:
        recipe, _ = SHARD.read(path)
    except DamagedFileError:
        return None
    return {name: value for name, value in recipe.items() if name not in ("starts", "seconds")}


def seconds_of(path: Path) -> float:
    """What its games took to play, or 0 if it does not say."""
    seconds = SHARD.read(path)[0].get("seconds", 0)
    if type(seconds) not in (int, float):
        raise SHARD.damaged(path)
    return float(seconds)


def read_shard(path: Path, variant: str) -> Iterator[PlayedGame]:
    recipe, contents = SHARD.read(path)
    if recipe.get("variant") != variant:
        raise HanxinError(
            Message(
                "{path} holds games of {found}, not {variant}",
                path=path,
                found=recipe.get("variant"),
                variant=variant,
            )
        )
    offset, starts = 0, recipe.get("starts", {})
    if not isinstance(starts, dict) or not all(isinstance(fen, str) for fen in starts.values()):
        raise SHARD.damaged(path)
    for number in itertools.count():
        if offset == len(contents):
            return
        start = offset + GAME_HEADER.size
        if start > len(contents):
            raise SHARD.damaged(path)
        plies, red_half_points = GAME_HEADER.unpack_from(contents, offset)
        middle, offset = start + 4 * plies, start + 6 * plies
        if plies > LONGEST_GAME or red_half_points > 2 or offset > len(contents):
            raise SHARD.damaged(path)
        yield PlayedGame(
            red_half_points,
            contents[start:middle],
            contents[middle:offset],
            starts.get(str(number)),
        )
