"""Origin and target: UCCI `h2e2` and ICCS `H2-E2`."""

import re
from functools import lru_cache

from engine.notation.dialect import Dialect
from movegen.game import Game, split_move

PATTERN = re.compile(r"([a-r])(\d\d?)[-x:]?([a-r])(\d\d?)([a-z]?)", re.IGNORECASE | re.ASCII)


def candidates(game: Game, text: str, dialect: Dialect) -> list[str]:
    return [as_ucci(text, dialect.first_rank)]


@lru_cache(maxsize=8192)
def as_ucci(text: str, first_rank: int) -> str:
    match = PATTERN.fullmatch(text.lower())
    assert match
    file, rank, to_file, to_rank, suffix = match.groups()
    return f"{file}{int(rank) - first_rank}{to_file}{int(to_rank) - first_rank}{suffix}"


@lru_cache(maxsize=8192)
def as_iccs(move: str) -> str:
    origin, target, suffix = split_move(move)
    return f"{origin.upper()}-{target.upper()}{suffix}"
