"""The choices of a fit."""

from typing import NamedTuple


class Schedule(NamedTuple):
    epochs: int = 8
    rate: float = 0.002
    decay: float = 2
    foresight: float = 0.7
    seed: int = 1
