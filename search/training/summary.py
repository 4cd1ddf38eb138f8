"""What self-play says about a game itself: Red's score, draws and length, with 95% intervals."""

import math
import statistics
from pathlib import Path
from typing import NamedTuple

from search.training.shards import SHARD, read_shard
from search.tree.selfplay import LONGEST_GAME

Z_95 = statistics.NormalDist().inv_cdf(0.975)


class Mean(NamedTuple):
    mean: float
    low: float
    high: float


class Summary(NamedTuple):
    variant: str
    games: int
    red_score: Mean
    draw_rate: Mean
    plies: Mean
    unfinished: int
    """Games that were stopped at LONGEST_GAME plies. They count as draws."""


def mean_of(values: list[float], highest: float) -> Mean:
    mean = statistics.fmean(values)
    margin = Z_95 * statistics.pstdev(values) / math.sqrt(max(1, len(values) - 1))
    return Mean(mean, max(0, mean - margin), min(highest, mean + margin))


def share_of(count: int, total: int) -> Mean:
    """Wilson's interval, which stays honest near 0 and 1."""
    centre, widened = count + Z_95**2 / 2, total + Z_95**2
    margin = Z_95 * math.sqrt(count * (total - count) / total + Z_95**2 / 4)
    return Mean(count / total, max(0, centre - margin) / widened, (centre + margin) / widened)


def summarise(shards: list[Path]) -> Summary:
    variant = str(SHARD.read(shards[0])[0].get("variant"))
    games = [(g.red_half_points, g.plies) for path in shards for g in read_shard(path, variant)]
    if not games:
        raise SHARD.damaged(shards[0])
    return Summary(
        variant,
        len(games),
        mean_of([half_points / 2 for half_points, _ in games], 1),
        share_of(sum(half_points == 1 for half_points, _ in games), len(games)),
        mean_of([plies for _, plies in games], LONGEST_GAME),
        sum(plies == LONGEST_GAME for _, plies in games),
    )
