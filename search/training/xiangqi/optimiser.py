"""Descending a gradient by AdamW, with a rate that falls along a cosine."""

import math

import numpy as np

from search.training.trainer import FitOptions
from search.training.xiangqi.gradients import MOMENTUM, VARIANCE_MEMORY, AdamStep, run_adam
from search.training.xiangqi.model import Parameters
from search.training.xiangqi.scorer import address_of

WARM_UP_STEPS = 50
# How strongly each kind of weight decays. Shared parts see more samples, so they may move further.
DECAY = {
    "rows": 1,
    "shared_rows": 0.3,
    "output": 1,
    "shared_output": 0.1,
    "squares": 0.3,
    "traits": 2,
    "shared_traits": 0.3,
}


class Optimiser:
    """Trained parameters decay toward where they began, so that they keep what earlier games
    taught. Fresh ones decay toward zero.
    """

    def __init__(self, parameters: Parameters, is_trained: bool, options: FitOptions) -> None:
        self.parameters, self.options = parameters, options
        self._prior = {name: values * is_trained for name, values in parameters.items()}
        self._means = {name: np.zeros_like(values) for name, values in parameters.items()}
        self._variances = {name: np.zeros_like(values) for name, values in parameters.items()}
        self._step = 0

    def descend(self, gradients: Parameters, progress: float) -> None:
        """Take one step, in place, `progress` of the way through the fit."""
        self._step += 1
        rate = self.options.rate * min(1, self._step / WARM_UP_STEPS)
        rate *= 0.01 + 0.99 * (1 + math.cos(math.pi * progress)) / 2
        unbiased = math.sqrt(1 - VARIANCE_MEMORY**self._step) / (1 - MOMENTUM**self._step)
        for name, gradient in gradients.items():
            decay = rate * self.options.decay * DECAY.get(name, 0)
            gradient = np.ascontiguousarray(gradient, np.float32)
            moments = self._means[name], self._variances[name]
            arrays = self.parameters[name], self._prior[name], gradient, *moments
            run_adam(AdamStep(*map(address_of, arrays), gradient.size, rate * unbiased, decay))
