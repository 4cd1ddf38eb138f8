"""A quick measure of networks: how well they foresee the course of deeply searched games.

The games in `deep_games` are the engine's own, and no network may learn from them. Most begin with
moves from Tseng and Chen's Chinese Chess Practical Dataset (CC BY 4.0) and Zhengfa Dang's
collection (MIT).
"""

from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from search.training.shards import shards_in
from search.training.targets import SCORE_SCALE
from search.training.xiangqi.checkpoints import read_start
from search.training.xiangqi.dataset import SAMPLE, Dataset
from search.training.xiangqi.scorer import Scorer
from search.xiangqi.nnue.network import ENDING, MAIN, PHASES, STAGES

DEEP_GAMES = Path(__file__).with_name("deep_games")
FORESIGHT = 0.97
BENDS = 0.25, 0.5, 1, 2  # Of the curve from a score, over SCORE_SCALE, to the log of the odds.
BLOCKS = 200  # Of many games each, since one game's errors go together.


def deep_samples() -> NDArray[Any]:
    chunks = Dataset(shards_in([DEEP_GAMES]), STAGES).chunks(np.random.default_rng(0), FORESIGHT)
    return np.concatenate([chunk[chunk["stage"] != ENDING] for chunk, _ in chunks], dtype=SAMPLE)


def losses(network: Path, samples: NDArray[Any]) -> NDArray[Any]:
    """By block, in millionths."""
    stages, _ = read_start(network)
    scores, errors = np.zeros((2, len(samples)))
    for stage in range(STAGES):
        found = np.flatnonzero(samples["stage"] == stage)
        scorer = Scorer(stages[stage if stage < len(stages) else MAIN])
        scores[found] = scorer.scores(samples, found) / SCORE_SCALE
    for phase in range(PHASES):
        here = samples["phase"] == phase
        errors[here] = calibrated_errors(scores[here], samples["target"][here])
    return np.array([1e6 * (block**2).mean() for block in np.array_split(errors, BLOCKS)])


def calibrated_errors(scores: NDArray[Any], targets: NDArray[Any]) -> NDArray[Any]:
    """Shifting or stretching scores changes few moves, so each network gets its best curve."""
    terms = np.stack([scores, np.ones(len(scores)), *(scores.clip(-b, b) for b in BENDS)], axis=1)
    weights = np.eye(terms.shape[1])[0]
    for _ in range(5):  # Gauss-Newton.
        shares = 1 / (1 + np.exp(-terms @ weights))
        weights += np.linalg.lstsq(terms * (shares * (1 - shares))[:, None], targets - shares)[0]
    return np.asarray(targets - shares)


@click.command()
@click.argument(
    "networks",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
def main(networks: tuple[Path, ...]) -> None:
    """Each network's or checkpoint's loss, and how far it lies above the first's (95%)."""
    samples = deep_samples()
    found = [losses(network, samples) for network in networks]
    for network, loss in zip(networks, found, strict=True):
        rise = loss - found[0]
        margin = 1.96 * rise.std() / BLOCKS**0.5
        click.echo(f"{network}: {loss.mean():.0f}, {rise.mean():+.0f} +/- {margin:.0f}")


if __name__ == "__main__":
    main()
