"""What training needs from each family of games."""

import hashlib
import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from movegen.errors import HanxinError
from movegen.games import description_of
from movegen.jit.units import Unit
from movegen.messages import Message
from search.games import owner_of


class FitOptions(NamedTuple):
    epochs: int = 8
    rate: float = 0.002
    decay: float = 2
    foresight: float = 0.7
    trust: float = 1
    """The games' share in each target. The start's own opinion has the rest."""
    seed: int = 1
    only_endings: bool = False
    """Fit the ending network alone. It is added if the start has none."""
    only_main: bool = False
    """Leave the ending network as it is."""
    tablebases: str = ""
    """A folder of tables for the ending network to learn from."""
    table_positions: int = 2_000_000
    concurrency: int = 1
    width: int | None = None
    """The lanes of each network that is fitted, if not the start's."""


class Trainer(ABC):
    adjudicates: bool
    """Whether self-play may stop a game whose result is plain."""

    def __init__(self, variant: str) -> None:
        self.variant = variant

    @abstractmethod
    def units(self) -> list[Unit]:
        """The machine code that a fit needs."""

    @abstractmethod
    def write_seed(self, out: Path) -> None:
        """Write the hand-written evaluation as an evaluation file."""

    @abstractmethod
    def write_copy(self, eval_file: str, out: Path) -> None:
        """Write an evaluation file again, or for "" the built-in one."""

    @abstractmethod
    def fit(
        self, shards: Sequence[Path], start: Path | None, out: Path, options: FitOptions
    ) -> Iterator[float | Message]:
        """Yield the share of the work that is done, and lines for the user to read."""

    @abstractmethod
    def export(self, fitted: Path, out: Path) -> None:
        """Turn what `fit` wrote into an evaluation file."""

    @abstractmethod
    def _stored_weights(self, eval_file: str) -> bytes: ...

    def margins_for(self, nodes: int) -> dict[str, int]:
        """Those that self-play changes, at so many nodes a move."""
        return {}

    def random_ending(self, rng: random.Random) -> str:
        """The FEN of a position with few pieces."""
        raise HanxinError(
            Message("{variant} has no random endings to start from", variant=self.variant)
        )

    def late_stage(self, board: Any) -> int | None:
        """The position's stage, if it is one that late games start in."""
        raise HanxinError(
            Message("{variant} has no late stages to start from", variant=self.variant)
        )

    def check_owner(self, eval_file: str) -> None:
        if eval_file and owner_of(eval_file) != self.variant:
            raise HanxinError(
                Message(
                    "{file} is for {owner}, not {variant}",
                    file=eval_file,
                    owner=owner_of(eval_file),
                    variant=self.variant,
                )
            )

    def check_start(self, eval_file: str) -> None:
        """Refuse a file that a fit cannot go on from."""
        self.check_owner(eval_file)

    def fingerprint(self, eval_file: str) -> str:
        """Names the weights themselves, so that games can be resumed after the file has moved."""
        self.check_owner(eval_file)
        return hashlib.sha256(self._stored_weights(eval_file)).hexdigest()[:16]


def trainer_for(variant: str) -> Trainer:
    module = description_of(variant).module("search.training.{family}.trainer")
    trainer: Trainer = module.TRAINER(variant)
    return trainer
