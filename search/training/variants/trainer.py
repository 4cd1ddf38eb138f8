"""Training a variant's weights."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from movegen.jit.units import Unit
from movegen.messages import Message
from movegen.variants import board
from search.training.trainer import FitOptions, Trainer
from search.variants import worker
from search.variants.weights_file import read_weights, seed_weights, weights_named, write_weights


class WeightsTrainer(Trainer):
    adjudicates = False  # A variant's games also measure the variant.

    def units(self) -> list[Unit]:
        return [worker.CODE, board.CODE]

    def write_seed(self, out: Path) -> None:
        write_weights(out, seed_weights(self.variant))

    def write_copy(self, eval_file: str, out: Path) -> None:
        write_weights(out, weights_named(eval_file, self.variant))

    def fit(
        self, shards: Sequence[Path], start: Path | None, out: Path, options: FitOptions
    ) -> Iterator[float | Message]:
        from search.training.variants.fit import Fit  # Self-play does without numpy.
        from search.training.variants.samples import read_rows

        self.check_owner(str(start or ""))
        prior = read_weights(start) if start else seed_weights(self.variant)
        weights = Fit(prior, read_rows(shards, self.variant, options.foresight)).run()
        write_weights(out, weights)
        yield Message("{samples:,} positions from {games:,} games", **weights.recipe)
        yield Message(
            "Loss on held-out games {held_out:.6f}, from {held_out_before:.6f}", **weights.recipe
        )
        worth = ", ".join(f"{k} {n}" for k, n in weights.recipe["worth"].items())
        yield Message("Worth: {values}", values=worth)

    def export(self, fitted: Path, out: Path) -> None:
        write_weights(out, read_weights(fitted))

    def _stored_weights(self, eval_file: str) -> bytes:
        return repr(weights_named(eval_file, self.variant).by_term).encode()


TRAINER = WeightsTrainer
