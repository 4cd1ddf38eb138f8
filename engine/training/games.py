"""Filling a folder with self-play games."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.executors import Executor
from engine.language import tr
from engine.progress import progress_bar
from movegen.errors import HanxinError
from movegen.messages import Message
from search.training.selfplay import GAMES_IN_A_SHARD, Recipe, play_shard
from search.training.shards import PlayedGame, recipe_of, shard_path, write_shard
from search.training.trainer import trainer_for


def play_games(executor: Executor, folder: Path, recipe: Recipe, games: int) -> None:
    """Play the shards that are missing or damaged."""
    facts = recipe._asdict() | {
        "eval_file": trainer_for(recipe.variant).fingerprint(recipe.eval_file)
    }
    facts["tablebases"] = recipe.tablebases and "used"  # Their folder may move too.
    folder.mkdir(parents=True, exist_ok=True)
    found = {path: recipe_of(path) for path in folder.glob("*.games")}
    if any(played and Recipe._field_defaults | played != facts for played in found.values()):
        raise HanxinError(
            Message(
                "other-recipe",
                "{folder} was played with another game, network, --nodes, --endings,"
                " --tablebases or --seed",
                folder=folder,
            )
        )
    shards = range(-(-games // GAMES_IN_A_SHARD))
    missing = [number for number in shards if not found.get(shard_path(folder, number))]
    total, done = (count * GAMES_IN_A_SHARD for count in (len(shards), len(shards) - len(missing)))
    with progress_bar(tr("Games"), total, done) as advance:
        for number, played in executor.map(play_shard, ((recipe, number) for number in missing)):
            write_shard(shard_path(folder, number), facts, played)
            advance(len(played))


@contextmanager
def keeping_games(
    folder: Path | None, variant: str
) -> Iterator[Callable[[Iterable[PlayedGame]], None]]:
    """Give a function that adds games to the folder, beside the shards that it has already."""
    if folder is None:
        yield lambda _games: None
        return
    folder.mkdir(parents=True, exist_ok=True)
    paths = (shard_path(folder, number) for number in itertools.count())
    waiting: list[PlayedGame] = []

    def write() -> None:
        write_shard(next(p for p in paths if not p.exists()), {"variant": variant}, waiting)
        waiting.clear()

    def keep(games: Iterable[PlayedGame]) -> None:
        waiting.extend(games)
        if len(waiting) >= GAMES_IN_A_SHARD:
            write()

    try:
        yield keep
    finally:
        if waiting:
            write()
