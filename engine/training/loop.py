"""Generation after generation: play, fit, match, promote. Run it again and it goes on.

loop.json       the generations that are over, and the pairs played in the present match
games/N/        the games that the best evaluation of the time played for generation N
N.fit, N.eval   generation N as it was fitted, and as an evaluation file; 0.eval is the start
best.eval       a copy of the last one that won its match
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from engine.executors import Executor
from engine.language import tr
from engine.matches.statistics import estimate
from engine.progress import progress_bar
from engine.training.duels import pairing
from engine.training.fitting import fit_with_progress
from engine.training.games import play_games
from engine.training.state import read_state, write_state
from search.training.duel import Duellist, play_pair
from search.training.selfplay import Recipe
from search.training.shards import shards_in
from search.training.trainer import FitOptions, trainer_for

JOB = "training loop"


class GenerationPlan(NamedTuple):
    """What each generation does."""

    games: int
    recipe: Recipe
    """Its `eval_file` is the start, and its seed the first generation's."""
    more_shards: list[Path]
    options: FitOptions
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
            self.trainer.write_copy(self._best(), self.folder / "best.eval")
            number = len(self.state["generations"]) + 1
            if generations is not None and number > generations:
                return
            if not self._eval_file(number).exists():
                self._play(number)
                self._fit(number)
            yield self._promote_if_better(number, self._match(number))

    def _eval_file(self, number: int) -> Path:
        return self.folder / f"{number}.eval"

    def _best(self) -> str:
        return str(self._eval_file(self.state["best"]))

    def _save(self) -> None:
        write_state(self.folder / "loop.json", JOB, self.state)

    def _play(self, number: int) -> None:
        seed = self.plan.recipe.seed + number - 1
        recipe = self.plan.recipe._replace(eval_file=self._best(), seed=seed)
        play_games(self.executor, self.folder / "games" / str(number), recipe, self.plan.games)

    def _fit(self, number: int) -> None:
        """Go on from the start, with all the games so far. More games need less of a prior."""
        folders = [self.folder / "games" / str(earlier) for earlier in range(1, number + 1)]
        shards, fitted = shards_in(folders) + self.plan.more_shards, self.folder / f"{number}.fit"
        options = self.plan.options._replace(decay=self.plan.options.decay / math.sqrt(number))
        fit_with_progress(self.trainer, shards, self._eval_file(0), fitted, options)
        self.trainer.export(fitted, self._eval_file(number))

    def _match(self, number: int) -> list[int]:
        """The pentanomial of the new evaluation against the best."""
        pairs, played = -(-self.plan.match_games // 2), self.state["pairs"]
        pair_of = pairing(self.plan.recipe.variant, self.plan.match_nodes)
        new, best = Duellist(str(self._eval_file(number))), Duellist(self._best())
        numbers = range((number - 1) * pairs, number * pairs)
        jobs = [pair_of(n, new, best) for n in numbers if str(n) not in played]
        with progress_bar(tr("Pairs"), pairs, pairs - len(jobs)) as advance:
            for pair in self.executor.map(play_pair, jobs):
                played[str(pair.number)] = pair.half_points
                self._save()
                advance(1)
        return [list(played.values()).count(half_points) for half_points in range(5)]

    def _promote_if_better(self, number: int, pentanomial: list[int]) -> dict[str, Any]:
        result = {"generation": number, "against": self.state["best"], "pentanomial": pentanomial}
        result["promoted"] = estimate(pentanomial).elo > 0
        if result["promoted"]:
            self.state["best"] = number
        self.state["generations"].append(result)
        self.state["pairs"] = {}
        self._save()
        return result
