"""Filling a folder with self-play games."""

import itertools
import random
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from engine.matches.openings import read_openings
from engine.system.executors import Executor
from engine.system.progress import progress_bar
from movegen.errors import HanxinError
from movegen.messages import Message
from movegen.rules import Rules
from search.training.selfplay import GAMES_IN_A_SHARD, OPENING_PLIES, Recipe, ShardJob, play_shard
from search.training.shards import PlayedGame, recipe_of, shard_path, write_shard
from search.training.trainer import trainer_for


def play_games(executor: Executor, folder: Path, recipe: Recipe, games: int) -> None:
    """Play the shards that are missing or damaged."""
    facts = recipe._asdict() | {
        "eval_file": trainer_for(recipe.variant).fingerprint(recipe.eval_file)
    }
    for name in "tablebases", "openings":  # These may move too.
        facts[name] = facts[name] and "used"
    folder.mkdir(parents=True, exist_ok=True)
    found = {path: recipe_of(path) for path in folder.glob("*.games")}
    if any(played and Recipe._field_defaults | played != facts for played in found.values()):
        raise HanxinError(
            Message(
                "{folder} was played with another game, network, --nodes, --endings,"
                " --late, --openings, --tablebases or --seed",
                folder=folder,
            )
        )
    shards = range(-(-games // GAMES_IN_A_SHARD))
    missing = [number for number in shards if not found.get(shard_path(folder, number))]
    total, done = (count * GAMES_IN_A_SHARD for count in (len(shards), len(shards) - len(missing)))
    with progress_bar(Message("Games"), total, done) as advance:
        for number, played in executor.map(play_shard, (job(recipe, n) for n in missing)):
            write_shard(shard_path(folder, number), facts, played)
            advance(len(played))


def job(recipe: Recipe, number: int) -> ShardJob:
    if not recipe.openings:
        return ShardJob(recipe, number)
    rng = random.Random(f"openings/{recipe.seed}/{number}")
    openings = openings_in(recipe.openings, recipe.variant)
    return ShardJob(recipe, number, rng.choices(openings, k=GAMES_IN_A_SHARD))


@cache
def openings_in(file: str, variant: str) -> list[tuple[str | None, str]]:
    openings = read_openings(Path(file), Rules(variant), OPENING_PLIES[1], skips_ended=True)
    return [(fen, moves) for fen, moves in openings]


class GameKeeper:
    """Adds games to a folder as they come, after those that an earlier keeper left there."""

    def __init__(self, folder: Path, variant: str) -> None:
        self.facts, self.games = {"variant": variant}, list[PlayedGame]()
        folder.mkdir(parents=True, exist_ok=True)
        if any(recipe_of(path) not in (None, self.facts) for path in folder.glob("*.games")):
            raise HanxinError(Message("{folder} holds games of another kind", folder=folder))
        paths = (shard_path(folder, number) for number in itertools.count())
        self.free_paths = (path for path in paths if not path.exists())

    def add(self, games: Iterable[PlayedGame]) -> None:
        """The last shard is written again each time, so that a kill loses only these games."""
        if not 0 < len(self.games) < GAMES_IN_A_SHARD:
            self.path, self.games = next(self.free_paths), []
        self.games += games
        write_shard(self.path, self.facts, self.games)
