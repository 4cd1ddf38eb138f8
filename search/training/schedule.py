"""The choices of a fit."""

from typing import NamedTuple


class Schedule(NamedTuple):
    epochs: int = 12
    rate: float = 0.002
    decay: float = 0.1
    result_weight: float = 0.15
    score_scale: float = 220
    seed: int = 1
