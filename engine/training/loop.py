"""Generation after generation: play, fit, and now and then a match. Run it again and it goes on.

Each generation goes on from the last, so a new folder that starts from the latest evaluation loses
only the window of recent games.

loop.json        the generations that are over, and the pairs played in the present match
games/N/         the games that generation N - 1 played for generation N
games/N-match/   those of generation N's match
N.fit, N.eval    generation N as it was fitted, and as an evaluation file; 0.eval is the start
latest.eval      a copy of the last generation
best.eval        a copy of the last one that won its match
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from engine.matches.statistics import estimate
from engine.system.executors import Executor
from engine.system.progress import progress_bar
from engine.training.duels import pairing
from engine.training.fitting import fit_with_progress
from engine.training.games import GameKeeper, play_games
from engine.training.state import read_state, write_state
from movegen.messages import Message
from search.training.duel import Duellist, play_pair
from search.training.selfplay import Recipe
from search.training.trainer import FitOptions, trainer_for

JOB = "training loop"


class GenerationPlan(NamedTuple):
    """What each generation does."""

    games: int
    recipe: Recipe
    """Its `eval_file` is the start, and its seed the first generation's."""
    more_shards: list[Path]
    options: FitOptions
    window: int
    """How many generations' games a fit learns from."""
    match_every: int
    match_games: int
    match_nodes: int


class TrainingLoop:
    def __init__(self, folder: Path, plan: GenerationPlan, executor: Executor) -> None:
        self.folder, self.plan, self.executor = folder.absolute(), plan, executor
        self.trainer = trainer_for(plan.recipe.variant)
        fresh = {"variant": plan.recipe.variant, "best": 0, "generations": [], "pairs": {}}
        self.state = read_state(folder / "loop.json", JOB, fresh)

    def run(self, generations: int | None) -> Iterator[dict[str, Any]]:
        """Yield each generation's result, until there are so many in all."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self._eval_file(0).exists():
            self.trainer.check_start(self.plan.recipe.eval_file)
            self.trainer.write_copy(self.plan.recipe.eval_file, self._eval_file(0))
        while True:
            done = len(self.state["generations"])
            self.trainer.write_copy(self._best(), self.folder / "best.eval")
            self.trainer.write_copy(str(self._eval_file(done)), self.folder / "latest.eval")
            if generations is not None and done >= generations:
                return
            number = done + 1
            if not self._eval_file(number).exists():
                self._play(number)
                self._fit(number)
            result: dict[str, Any] = {"generation": number}
            if number % self.plan.match_every == 0 or number == generations or self.state["pairs"]:
                result |= self._promote_if_better(number, self._match(number))
            self.state["generations"].append(result)
            self._save()
            yield result

    def _eval_file(self, number: int) -> Path:
        return self.folder / f"{number}.eval"

    def _best(self) -> str:
        return str(self._eval_file(self.state["best"]))

    def _save(self) -> None:
        write_state(self.folder / "loop.json", JOB, self.state)

    def _games(self, name: object) -> Path:
        return self.folder / "games" / str(name)

    def _play(self, number: int) -> None:
        seed, latest = self.plan.recipe.seed + number - 1, str(self._eval_file(number - 1))
        recipe = self.plan.recipe._replace(eval_file=latest, seed=seed)
        play_games(self.executor, self._games(number), recipe, self.plan.games)

    def _shards_new_to(self, number: int) -> list[Path]:
        folders = self._games(f"{number - 1}-match"), self._games(number)
        return [shard for folder in folders for shard in sorted(folder.glob("*.games"))]

    def _fit(self, number: int) -> None:
        window = range(max(1, number - self.plan.window + 1), number + 1)
        shards = [shard for n in window for shard in self._shards_new_to(n)] + self.plan.more_shards
        # An evaluation file is rounded, and a small step might be lost in that.
        start, fitted = (self.folder / f"{n}.fit" for n in (number - 1, number))
        start = start if start.exists() else self._eval_file(number - 1)
        options = self.plan.options._replace(seed=self.plan.options.seed + number - 1)
        fit_with_progress(self.trainer, shards, start, fitted, options)
        self.trainer.export(fitted, self._eval_file(number))

    def _match(self, number: int) -> list[int]:
        """The pentanomial of the new evaluation against the best."""
        pairs, played = -(-self.plan.match_games // 2), self.state["pairs"]
        pair_of = pairing(self.plan.recipe.variant, self.plan.match_nodes)
        new, best = Duellist(str(self._eval_file(number))), Duellist(self._best())
        numbers = range((number - 1) * pairs, number * pairs)
        jobs = [pair_of(n, new, best) for n in numbers if str(n) not in played]
        keeper = GameKeeper(self._games(f"{number}-match"), self.plan.recipe.variant)
        with progress_bar(Message("Pairs"), pairs, pairs - len(jobs)) as advance:
            for pair in self.executor.map(play_pair, jobs):
                keeper.add(pair.games)
                played[str(pair.number)] = pair.half_points
                self._save()
                advance(1)
        return [list(played.values()).count(half_points) for half_points in range(5)]

    def _promote_if_better(self, number: int, pentanomial: list[int]) -> dict[str, Any]:
        result = {"against": self.state["best"], "pentanomial": pentanomial}
        result["promoted"] = estimate(pentanomial).elo > 0
        if result["promoted"]:
            self.state["best"] = number
        self.state["pairs"] = {}
        return result
