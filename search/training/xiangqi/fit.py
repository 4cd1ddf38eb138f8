"""A whole fit: each epoch streams the games past each network's learner."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movegen.errors import HanxinError
from movegen.messages import Message
from search.training.trainer import FitOptions
from search.training.xiangqi.checkpoints import read_start, write_checkpoint
from search.training.xiangqi.dataset import SAMPLE, Dataset
from search.training.xiangqi.effort import Effort
from search.training.xiangqi.model import (
    Parameters,
    for_endings,
    initial_parameters,
    widened,
    width_of,
)
from search.training.xiangqi.optimiser import Optimiser
from search.training.xiangqi.rounding import with_rounded_output
from search.training.xiangqi.scorer import Indices, Mapper, Scorer
from search.xiangqi.nnue.network import ENDING, FEW_CHARIOTS, MAIN, NO_CHARIOTS

BATCH = 16_384
MOST_HELD_OUT = 250_000
FRESH_WIDTH = 512
RUN = 32  # Neighbouring samples stay together, since each is then quick to update from the last.


class Learner:
    """One network, all through a fit. Its counts and losses are those of the latest epoch."""

    def __init__(
        self, stage: int, start: Parameters, is_trained: bool, options: FitOptions, mapper: Mapper
    ) -> None:
        parameters = {name: values.copy() for name, values in start.items()}
        self.stage, self.trust = stage, options.trust
        self.start, self.scorer = (
            Scorer(weights, options.concurrency, mapper) for weights in (start, parameters)
        )
        self.optimiser = Optimiser(parameters, is_trained, options)

    def begin_epoch(self) -> None:
        self.samples = self.trained = 0
        self._loss = 0.0
        self._held_out = np.zeros(0, SAMPLE)

    def learn(
        self, chunk: NDArray[Any], rng: np.random.Generator, begin: float, end: float
    ) -> Iterator[float]:
        """The chunk spans `begin` to `end` of the whole fit. Yield the share of it that is done."""
        is_ours = chunk["stage"] == self.stage
        self.samples += int(is_ours.sum())
        if len(self._held_out) < MOST_HELD_OUT:
            more = chunk[is_ours & chunk["is_held_out"]]
            self._held_out = np.concatenate([self._held_out, more], dtype=SAMPLE)
        order = shuffled_in_runs(np.flatnonzero(is_ours & ~chunk["is_held_out"]), rng)
        self.trained += len(order)
        if self.trust < 1:
            self.start.temper_targets(chunk, order, self.trust)
        for start in range(0, len(order), BATCH):
            loss, gradients = self.scorer.gradient(chunk, order[start : start + BATCH])
            self.optimiser.descend(gradients, begin + (end - begin) * start / len(order))
            self._loss += loss
            yield min(BATCH, len(order) - start) / len(chunk)

    def losses(self) -> dict[str, float] | None:
        if not self.trained:
            return None
        losses = {"training": self._loss / self.trained}
        if count := len(self._held_out):
            losses["held_out"] = self.scorer.loss(self._held_out, np.arange(count)) / count
        return losses

    def result(self) -> Parameters:
        """The fit itself goes on from the weights as they were before rounding."""
        return with_rounded_output(self.scorer.parameters, self._held_out)


def shuffled_in_runs(indices: Indices, rng: np.random.Generator) -> Indices:
    places = (RUN * rng.permutation(-(-len(indices) // RUN))[:, None] + np.arange(RUN)).ravel()
    return np.asarray(indices[places[places < len(indices)]])


def starting_point(start: Path | None, options: FitOptions) -> tuple[list[Parameters], Effort]:
    if not start:
        return [initial_parameters(options.seed, options.width or FRESH_WIDTH)], Effort.of(None)
    stages, recipe = read_start(start)
    return stages, Effort.of(recipe)


def at_width(parameters: Parameters, options: FitOptions) -> Parameters:
    width = width_of(parameters)
    if options.width and options.width < width:
        raise HanxinError(
            Message("the start has {width} lanes, and a fit cannot take any away", width=width)
        )
    return widened(parameters, options.seed, options.width or width)


def foresight_in(epoch: int, options: FitOptions) -> float:
    """It rises from none as the rate falls, since long sight is too noisy for a high rate."""
    return options.foresight * (epoch / (options.epochs - 1) if options.epochs > 1 else 1)


def is_fitted(stage: int, options: FitOptions) -> bool:
    return not (options.only_main if stage == ENDING else options.only_endings)


def loss_line(stage: int, losses: dict[str, float]) -> Message:
    line = (
        Message("Loss {training:.6f}, on held-out games {held_out:.6f}", **losses)
        if "held_out" in losses
        else Message("Loss {training:.6f}, with too few games to hold any out", **losses)
    )
    return {
        ENDING: Message("{loss} (endings)", loss=line),
        FEW_CHARIOTS: Message("{loss} (one or two chariots)", loss=line),
        NO_CHARIOTS: Message("{loss} (no chariots)", loss=line),
    }.get(stage, line)


def fit(
    shards: Sequence[Path], start: Path | None, out: Path, options: FitOptions
) -> Iterator[float | Message]:
    began, (stages, effort) = time.process_time(), starting_point(start, options)
    uses_tables = bool(options.tablebases) and not options.only_main
    if len(stages) == 1 and (options.only_endings or uses_tables):
        stages.append(for_endings(stages[MAIN]))
    elif len(stages) == 2 and not options.only_endings:
        stages += [stages[MAIN], stages[MAIN]]  # Each learner changes a copy.
    fitted = [stage for stage in range(len(stages)) if is_fitted(stage, options)]
    for stage in fitted:
        stages[stage] = at_width(stages[stage], options)
    dataset = Dataset(shards, len(stages))
    rng = np.random.default_rng(options.seed)
    if uses_tables:
        dataset.add_tables(Path(options.tablebases), options.table_positions, rng)
    with ThreadPoolExecutor(options.concurrency) as threads:
        learners = [Learner(n, stages[n], bool(start), options, threads.map) for n in fitted]
        for number in range(options.epochs):
            for learner in learners:
                learner.begin_epoch()
            begin = done = number / options.epochs
            for chunk, share_read in dataset.chunks(rng, foresight_in(number, options)):
                end = (number + share_read) / options.epochs
                for learner in learners:
                    for share in learner.learn(chunk, rng, begin, end):
                        yield (done := done + share * (end - begin))
                begin = done = end
            losses = [learner.losses() for learner in learners]
            if not any(losses):
                raise HanxinError(Message("there are too few games to train on"))
            totals = {"games": dataset.games, "samples": sum(each.samples for each in learners)}
            if number == 0:
                effort = effort.with_games(dataset.samples_in)
                yield Message("{samples:,} positions from {games:,} games", **totals)
            last_fit = options._asdict() | totals | {"tablebases": uses_tables, "losses": losses}
            for learner in learners:
                stages[learner.stage] = learner.result()
            so_far = effort.with_seconds(time.process_time() - began)
            write_checkpoint(out, stages, so_far._asdict() | last_fit)
            for stage, found in zip(fitted, losses, strict=True):
                if found:
                    yield loss_line(stage, found)
