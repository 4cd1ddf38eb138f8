"""Running one network's parameters on batches of samples."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movegen.jit.language import allocate, int32, zero
from search.training.xiangqi.gradients import (
    FitState,
    FloatNetwork,
    run_activations,
    run_batch,
    run_temper_targets,
)
from search.training.xiangqi.model import (
    Floats,
    Parameters,
    fold,
    unfold,
    views,
    width_of,
    with_twins_added,
)
from search.training.xiangqi.samples import Sample

Indices = NDArray[np.integer[Any]]
Mapper = Callable[..., Iterator[Any]]


class Scorer:
    """A batch is the samples at some indices. It is cut into parts, which `mapper` may give to
    threads. The parameters may change between batches."""

    def __init__(self, parameters: Parameters, parts: int = 1, mapper: Mapper = map) -> None:
        self.parameters, self._map = parameters, mapper
        self._weights = allocate(FloatNetwork)
        self._states = [allocate(FitState) for _ in range(parts)]
        for state in self._states:
            state.weights = ctypes.pointer(self._weights)

    def scores(self, samples: NDArray[Any], batch: Indices) -> Floats:
        scores = np.zeros(len(batch), np.float32)
        self._run(run_batch, samples, batch, scores, False)
        return scores

    def loss(self, samples: NDArray[Any], batch: Indices, learns: bool = False) -> float:
        """The summed error."""
        return sum(self._run(run_batch, samples, batch, np.zeros(len(batch), np.float32), learns))

    def gradient(self, samples: NDArray[Any], batch: Indices) -> tuple[float, Parameters]:
        """The summed error, and its gradient but for a constant factor."""
        loss, totals = self.loss(samples, batch, learns=True), views(self._states[0].gradient)
        for other in self._states[1:]:
            for name, part in views(other.gradient).items():
                totals[name] += part
        return loss, fold(self._states[0].gradient)

    def temper_targets(self, samples: NDArray[Any], batch: Indices, trust: float) -> None:
        self._run(run_temper_targets, samples, batch, np.zeros(len(batch), np.float32), trust)

    def activations(self, samples: NDArray[Any], batch: Indices) -> Floats:
        """A row for each sample, of what each distinct output weight multiplies."""
        lanes = np.zeros((len(batch), 2, width_of(self.parameters)), np.float32)
        self._run(run_activations, samples, batch, lanes)
        return with_twins_added(lanes).reshape(len(batch), -1)

    def _run(
        self, entry: Any, samples: NDArray[Any], batch: Indices, outputs: Floats, *more: float
    ) -> list[Any]:
        unfold(self.parameters, self._weights)

        def run(state: Any, part: Indices, its_outputs: Floats) -> Any:
            zero(state.placements)
            zero(state.views)
            state.gradient.tiles = self._weights.tiles
            for values in views(state.gradient).values():
                values.fill(0)
            state.samples = samples.ctypes.data_as(ctypes.POINTER(Sample))
            state.order = part.ctypes.data_as(ctypes.POINTER(int32))
            state.outputs = address_of(its_outputs)
            return entry(state, len(part), *more)

        batch = np.ascontiguousarray(batch, np.int32)
        shares = (np.array_split(whole, len(self._states)) for whole in (batch, outputs))
        return list(self._map(run, self._states, *shares))


def address_of(values: Floats) -> Any:
    return values.ctypes.data_as(ctypes.POINTER(ctypes.c_float))
