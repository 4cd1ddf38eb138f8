"""A variant's self-play games as rows of terms to learn from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from movegen.jit.language import allocate
from movegen.starting import new_game
from search.base.settings import Settings
from search.games import set_evaluation
from search.training.shards import SHARD, read_shard
from search.training.targets import (
    FIRST_PLY,
    MAX_QUIET_PLIES,
    MAX_SCORE,
    LabelledGame,
    blend_targets,
)
from search.variants.evaluator import FULL_SCALE, winning_scale
from search.variants.terms import TermList
from search.variants.worker import VariantWorker, run_list_terms

HELD_OUT_EVERY = 10


class Rows(NamedTuple):
    """A sparse matrix with a row for each position, and what each is to predict for Red."""

    rows: NDArray[Any]
    terms: NDArray[Any]
    amounts: NDArray[Any]
    targets: NDArray[Any]
    is_held_out: NDArray[Any]
    games: int


def read_rows(shards: Sequence[Path], variant: str, foresight: float) -> Rows:
    start, worker = new_game(variant=variant), allocate(VariantWorker)
    set_evaluation(worker, Settings(), variant)
    board, labelled = worker.board, LabelledGame(foresight=foresight)
    played: Any = labelled.game
    found: Any = TermList()
    terms, amounts, counts, targets, is_held_out = bytearray(), bytearray(), [], [], []
    games = [(path, game) for path in shards for game in read_shard(path, variant)]
    for number, (path, game) in enumerate(games):
        labelled.load(game)
        blend_targets(labelled, game.red_half_points)
        start.copy_board_to(board)
        for ply, move in enumerate(played.moves[: game.plies]):
            run_list_terms(worker, found)
            is_calm = not board.in_check() and board.quiet_plies() <= MAX_QUIET_PLIES
            # The evaluation scales down a lead that is hard to win with, which no term shows.
            scales = (winning_scale(worker.evaluator.armies, board, side) for side in range(2))
            is_open = min(scales) == FULL_SCALE
            if not start.code.play(board, move):
                raise SHARD.damaged(path)
            is_quiet = is_calm and is_open and board.quiet_plies() > 0
            if is_quiet and ply >= FIRST_PLY and abs(played.scores[ply]) <= MAX_SCORE:
                terms += bytes(found.terms)[: 2 * found.count]
                amounts += bytes(found.amounts)[: 2 * found.count]
                counts.append(found.count)
                targets.append(1 - labelled.targets[ply] if ply & 1 else labelled.targets[ply])
                is_held_out.append(number % HELD_OUT_EVERY == 0)
    return Rows(
        np.repeat(np.arange(len(counts)), counts),
        np.frombuffer(terms, np.int16).astype(np.intp),
        np.frombuffer(amounts, np.int16).astype(np.float64),
        np.array(targets),
        np.array(is_held_out, bool),
        len(games),
    )
