"""A fixed search. Its node count is the engine's signature: only a change in play can alter it."""

import time
from typing import NamedTuple

from movegen.starting import new_game
from search.base.limits import Limits
from search.control.searcher import Searcher

DEPTH = 12
SIGNATURE = 454665

# From self-play.
MIDDLEGAMES = (
    "1rbk1a2r/4a1c2/2n1c1n1b/p1p3pRp/9/4C4/P1PCP1P1P/2N3N2/9/R1BAKAB2 w",
    "1rbak2r1/4c4/2nRb1n1c/p1p1p1p2/8p/P1P3PC1/4P3P/B1N1B1C2/4A4/4KA1NR w",
    "2b1kab1r/4a4/4c4/p1p1n1N1p/4C4/9/P1c1P3P/2N1B4/9/3AKABR1 w",
    "2b1kabnr/4a2R1/2n6/2P1p1C1p/8c/p8/6P1P/N3B1N2/4A4/1r1AK4 w",
    "3akab2/9/b1n3n1c/p7p/2p1C1p2/1R2P4/r7P/C3B1N2/9/3AKAB2 w",
    "3ak1b2/1CNna4/b3c1n2/1Rp3p1p/4C4/2Pr4P/6P2/4B1c2/9/3AKAB2 w",
)
ENDINGS = (
    "4kab2/4a4/4b1n1c/3P2C2/1n4p1p/4P4/1p4P1P/4C1N2/9/2BAKAB2 w",
    "9/3k5/9/2r5p/p8/4N4/4C3P/4B4/4A4/c1BAK4 w",
    "4kab2/2c1a4/4b4/2N2N3/2n6/3C2B2/9/4B4/2n1A4/3AK4 w",
)
POSITIONS = (None, *MIDDLEGAMES, *ENDINGS)


class Effort(NamedTuple):
    nodes: int
    seconds: float

    @property
    def nps(self) -> int:
        return round(self.nodes / max(self.seconds, 1e-6))


def bench(searcher: Searcher, depth: int = DEPTH) -> Effort:
    nodes, seconds = 0, 0.0
    for fen in POSITIONS:
        game = new_game(fen)
        searcher.new_game()
        start = time.perf_counter()
        nodes += searcher.search(game, Limits(depth=depth)).lines[0].nodes
        seconds += time.perf_counter() - start
    return Effort(nodes, seconds)
