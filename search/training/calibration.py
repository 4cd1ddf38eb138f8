"""Fitting the two constants of `search.chances` to self-play, by maximum likelihood."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.chances import chances
from search.training.samples import MAX_SCORE

SHOWN_SCORES = (0, 50, 100, 200, 300, 450, 700, 1000)


class Calibration:
    def __init__(self, samples: NDArray[Any]) -> None:
        self.scores = np.arange(-MAX_SCORE, MAX_SCORE + 1)
        counts = np.zeros((3, len(self.scores)))
        np.add.at(counts, (2 - samples["half_points"], samples["score"] + MAX_SCORE), 1)
        # Wins, draws and losses by score, from both sides' point of view.
        self.counts = counts + counts[::-1, ::-1]

    def fit(self) -> tuple[int, int]:
        grid = ((even, spread) for even in range(5, 600, 5) for spread in range(30, 500, 5))
        return max(grid, key=lambda pair: self._log_likelihood(*pair))

    def _log_likelihood(self, even_money: int, spread: int) -> float:
        win = 1 / (1 + np.exp((even_money - self.scores) / spread))
        model = np.stack([win, 1 - win - win[::-1], win[::-1]])
        return float((self.counts * np.log(model.clip(1e-6))).sum())

    def table(self) -> Iterator[tuple[int, int, list[int], tuple[int, int, int]]]:
        """Near each of some scores: the positions, how they ended, and what the engine says."""
        for score in SHOWN_SCORES:
            near = self.counts[:, abs(self.scores - score) <= 10 + score // 20].sum(axis=1)
            if count := int(near.sum()):
                yield score, count, [round(1000 * n / count) for n in near], chances(score)
