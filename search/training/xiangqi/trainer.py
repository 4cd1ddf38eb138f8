"""Training xiangqi's networks. Only fitting needs numpy, so that is imported late."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from movegen.jit.units import Unit
from movegen.messages import Message
from search.base.atomic_file import atomic_write
from search.training.trainer import FitOptions, Trainer
from search.training.xiangqi import gradients
from search.training.xiangqi.seed import seed_network
from search.training.xiangqi.shallow_margins import MOST_NODES, SHALLOW_MARGINS
from search.training.xiangqi.starts import random_ending
from search.xiangqi.nnue.file import BUILT_IN, NETWORK, networks_named, packed, write_networks
from search.xiangqi.nnue.network import FEW_CHARIOTS, NO_CHARIOTS, STAGES, stage_of


class NetworkTrainer(Trainer):
    adjudicates = True

    def units(self) -> list[Unit]:
        return [gradients.CODE]

    def write_seed(self, out: Path) -> None:
        write_networks(out, [seed_network()], {"hand_written": True}, widths=[0])

    def write_copy(self, eval_file: str, out: Path) -> None:
        source = Path(eval_file or BUILT_IN)
        NETWORK.read(source)  # Refuses a damaged file.
        with atomic_write(out, is_binary=True) as file:
            file.write(source.read_bytes())

    def fit(
        self, shards: Sequence[Path], start: Path | None, out: Path, options: FitOptions
    ) -> Iterator[float | Message]:
        from search.training.xiangqi.fit import fit

        return fit(shards, start, out, options)

    def export(self, fitted: Path, out: Path) -> None:
        from search.training.xiangqi.checkpoints import read_checkpoint
        from search.training.xiangqi.model import quantised

        stages, recipe = read_checkpoint(fitted)
        write_networks(out, [quantised(parameters) for parameters in stages], recipe)

    def check_start(self, eval_file: str) -> None:
        from search.training.xiangqi.checkpoints import read_start

        super().check_start(eval_file)
        read_start(Path(eval_file or BUILT_IN))

    def margins_for(self, nodes: int) -> dict[str, int]:
        return SHALLOW_MARGINS if nodes <= MOST_NODES else {}

    def random_ending(self, rng: random.Random) -> str:
        return random_ending(rng)

    def late_stage(self, board: Any) -> int | None:
        stage = stage_of(board, STAGES)
        return stage if stage in (FEW_CHARIOTS, NO_CHARIOTS) else None

    def _stored_weights(self, eval_file: str) -> bytes:
        return packed(networks_named(eval_file))


TRAINER = NetworkTrainer
