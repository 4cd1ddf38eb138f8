"""A whole fit: each epoch streams the games past each network's optimiser."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movegen.errors import HanxinError
from movegen.messages import Message
from search.training.trainer import FitOptions
from search.training.xiangqi.checkpoints import read_start, write_checkpoint
from search.training.xiangqi.dataset import Dataset
from search.training.xiangqi.model import for_endings, initial_parameters
from search.training.xiangqi.optimiser import BATCH, Optimiser
from search.xiangqi.nnue.network import ENDING, MAIN

MOST_HELD_OUT = 500_000


class Epoch:
    """One network's share of one pass."""

    def __init__(self, stage: int, optimiser: Optimiser) -> None:
        self.stage, self.optimiser = stage, optimiser
        self.samples = self.trained = 0
        self._loss = 0.0
        self._held_out: list[NDArray[Any]] = []

    def learn(
        self, chunk: NDArray[Any], chance: np.random.Generator, begin: float, end: float
    ) -> Iterator[float]:
        """The chunk spans `begin` to `end` of the whole fit. Yield the share of it that is done."""
        is_ours = chunk["stage"] == self.stage
        self.samples += int(is_ours.sum())
        if sum(map(len, self._held_out)) < MOST_HELD_OUT:
            self._held_out.append(chunk[is_ours & chunk["is_held_out"]])
        order = np.flatnonzero(is_ours & ~chunk["is_held_out"]).astype(np.int32)
        chance.shuffle(order)
        self.trained += len(order)
        for start in range(0, len(order), BATCH):
            progress = begin + (end - begin) * start / len(order)
            self._loss += self.optimiser.learn(chunk, order[start : start + BATCH], progress)
            yield min(BATCH, len(order) - start) / len(chunk)

    def losses(self) -> dict[str, float] | None:
        if not self.trained:
            return None
        held_out = np.concatenate(self._held_out)
        loss = self.optimiser.loss(held_out, np.arange(len(held_out), dtype=np.int32))
        mean = loss / len(held_out) if len(held_out) else math.nan
        return {"training": self._loss / self.trained, "held_out": mean}


def fit(
    shards: list[Path], start: Path | None, out: Path, options: FitOptions
) -> Iterator[float | Message]:
    stages, before = read_start(start) if start else ([initial_parameters(options.seed)], None)
    uses_tables = bool(options.tablebases) and not options.only_main
    if (options.only_endings or uses_tables) and len(stages) == 1:
        stages.append(for_endings(stages[MAIN]))
    fitted = [ENDING] if options.only_endings else range(1 if options.only_main else len(stages))
    dataset = Dataset(shards, options.foresight, len(stages))
    chance = np.random.default_rng(options.seed)
    if uses_tables:
        dataset.add_tables(Path(options.tablebases), options.table_positions, chance)
    with ThreadPoolExecutor(options.concurrency) as threads:
        optimisers = [Optimiser(parameters, bool(start), options, threads) for parameters in stages]
        for number in range(options.epochs):
            epochs = [Epoch(stage, optimisers[stage]) for stage in fitted]
            begin = done = number / options.epochs
            for chunk, share_read in dataset.chunks(chance):
                end = (number + share_read) / options.epochs
                for epoch in epochs:
                    for share in epoch.learn(chunk, chance, begin, end):
                        yield (done := done + share * (end - begin))
                begin = done = end
            losses = [epoch.losses() for epoch in epochs]
            if not any(losses):
                raise HanxinError(Message("few-games", "there are too few games to train on"))
            totals = {"games": dataset.games, "samples": sum(epoch.samples for epoch in epochs)}
            recipe = (
                options._asdict()
                | {"tablebases": uses_tables}
                | totals
                | {"start": before, "losses": losses}
            )
            write_checkpoint(out, stages, recipe)
            if number == 0:
                yield Message("fit", "{samples:,} positions from {games:,} games", **totals)
            for stage, found in zip(fitted, losses, strict=True):
                if found:
                    line = Message(
                        "fit", "Loss {training:.6f}, on held-out games {held_out:.6f}", **found
                    )
                    yield Message("fit", "{loss} (endings)", loss=line) if stage == ENDING else line
