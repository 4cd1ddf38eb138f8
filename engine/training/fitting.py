"""A fit, with its progress shown."""

from collections.abc import Sequence
from pathlib import Path

from engine.language import worded
from engine.system.progress import progress_bar
from movegen.messages import Message
from search.training.trainer import FitOptions, Trainer


def fit_with_progress(
    trainer: Trainer, shards: Sequence[Path], start: Path | None, out: Path, options: FitOptions
) -> None:
    shown = 0
    with progress_bar(Message("Fitted, in thousandths"), 1000) as advance:
        for report in trainer.fit(shards, start, out, options):
            if isinstance(report, Message):
                print(worded(report), flush=True)
            elif round(1000 * report) > shown:
                advance(round(1000 * report) - shown)
                shown = round(1000 * report)
