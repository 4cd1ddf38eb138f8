"""Playing one shard of games. The same recipe and number always give the same games."""

import random
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from movegen.base.board import DRAWN, IN_PLAY, WON
from movegen.base.moves import NO_MOVE
from movegen.base.outcome import RED
from movegen.game import Game
from movegen.rules import Rules
from movegen.starting import new_game
from search.base.scores import MAX_EVAL, NO_SCORE
from search.base.settings import Settings
from search.games import code_for, set_evaluation
from search.tablebases.probe.adjudication import adjudicator_for
from search.training.shards import HELD_OUT_EVERY, PlayedGame
from search.training.trainer import trainer_for
from search.tree.margins import margins_with
from search.tree.selfplay import BLUNDER, LONGEST_GAME, EarlyEnd, SelfPlayGame
from search.tree.transposition import TranspositionTable

GAMES_IN_A_SHARD = 100
NODES_A_MEGABYTE = 8_000  # The table is small, so that it stays in the processor's cache.
RANDOM_MOVES = (4, 9)
RANDOM_WITHIN_PLIES, LATE_RANDOM_WITHIN_PLIES = 18, 8
OPENING_SHARE = 0.6  # Of the usual games, if there are openings to start from.
OPENING_PLIES = (6, 24)
RANDOM_MOVES_AFTER_OPENING = (1, 3)
FORK_PLIES = 24  # A late game branches off at one of a stage's first so many close positions.
LAST_FORK = LONGEST_GAME // 2  # So that it has room to finish.
FORK_USES = 3  # Or a few games would be the parents of a whole shard.
PLAYED_OUT_SHARE = 0.15  # These games are not adjudicated, or the network would never see a mate.

PLAYED_OUT = EarlyEnd(decided_score=NO_SCORE, level_score=0, level_from_ply=LONGEST_GAME)
USUAL = EarlyEnd(decided_score=700, level_score=30, level_from_ply=70)
# A great lead may yet be a book draw, so only a mate that has been seen ends an ending.
ENDING = EarlyEnd(decided_score=MAX_EVAL + 1, level_score=20, level_from_ply=24)


class Recipe(NamedTuple):
    variant: str
    nodes: int
    seed: int
    eval_file: str
    endings: float = 0
    """The share of games that start from a random position with few pieces."""
    tablebases: str = ""
    """A folder of tables, which end a game with its true result as soon as it is in one."""
    openings: str = ""
    """A file of games or lines, whose first moves start most games."""
    late: float = 0
    """The share of games, endings aside, that start from a late stage of an earlier one."""


class ShardJob(NamedTuple):
    recipe: Recipe
    number: int
    openings: Sequence[tuple[str | None, str]] = ()
    """Some of the recipe's, each a FEN or None, and moves."""


class Fork(NamedTuple):
    """A game, and the plies at which a late game may branch off."""

    game: SelfPlayGame
    fen: str | None
    plies: list[int]


def new_player(variant: str, eval_file: str, nodes: int) -> Any:
    """A worker with a table of its own."""
    code = code_for(variant)
    code.load()
    worker = code.new_worker()
    set_evaluation(worker, Settings(eval_file=eval_file), variant)
    worker.table = TranspositionTable.of_size(min(64, 1 + nodes // NODES_A_MEGABYTE))
    return worker


def finished(game: Any, ruling: int, side: int, fen: str | None, began: float) -> PlayedGame:
    """The ruling is for `side`, and the game began at that `thread_time`."""
    red_half_points = 1 if ruling == DRAWN else 2 * ((ruling == WON) == (side == RED))
    moves, scores = bytes(game.moves)[: 4 * game.plies], bytes(game.scores)[: 2 * game.plies]
    return PlayedGame(red_half_points, moves, scores, fen, time.thread_time() - began)


def play_shard(job: ShardJob) -> tuple[int, list[PlayedGame]]:
    recipe, trainer = job.recipe, trainer_for(job.recipe.variant)
    worker = new_player(recipe.variant, recipe.eval_file, recipe.nodes)
    worker.margins = margins_with(**trainer.margins_for(recipe.nodes))
    rng, games, forks = random.Random(f"{recipe.seed}/{job.number}"), [], list[Fork]()
    for index in range(GAMES_IN_A_SHARD):
        began = time.thread_time()
        game: Any = SelfPlayGame(nodes=recipe.nodes, adjudication=ENDING)
        fen, may_fork = None, False
        if rng.random() < recipe.endings:
            fen = trainer.random_ending(rng)
        else:
            is_played_out = rng.random() < PLAYED_OUT_SHARE or not trainer.adjudicates
            game.adjudication = PLAYED_OUT if is_played_out else USUAL
            game.saves_nodes = not is_played_out
            may_fork = index % HELD_OUT_EVERY != 0  # A held-out game must have no kin.
            if may_fork and forks and rng.random() < recipe.late:
                fork = forks.pop(rng.randrange(len(forks)))
                start_late(game, fork, rng)
                fen, may_fork = fork.fen, False
            else:
                fen = start_usually(game, job, index, rng)
        new_game(fen, recipe.variant).copy_board_to(worker.board)
        ruling, late_plies = play_to_end(worker, game, recipe, may_fork and recipe.late > 0)
        games.append(finished(game, ruling, worker.board.side, fen, began))
        for plies in late_plies.values():
            forks += [Fork(game, fen, plies[:FORK_PLIES])] * FORK_USES
    return job.number, games


def play_to_end(
    worker: Any, game: Any, recipe: Recipe, seeks_forks: bool
) -> tuple[int, dict[int, list[int]]]:
    """The last ruling, and for each late stage the plies at which a late game could start."""
    take_turn, trainer = code_for(recipe.variant).take_turn, trainer_for(recipe.variant)
    late_plies: dict[int, list[int]] = {}
    while (ruling := take_turn(worker, game)) == IN_PLAY:
        if recipe.tablebases and (ruling := ruling_of_tables(recipe, worker.board)) != IN_PLAY:
            break
        ply = worker.board.ply  # The board is still before the move that was just added.
        if seeks_forks and (stage := trainer.late_stage(worker.board)) is not None:
            if ply < min(game.plies, LAST_FORK) and abs(game.scores[ply]) < BLUNDER:
                late_plies.setdefault(stage, []).append(ply)
    return ruling, late_plies


def ruling_of_tables(recipe: Recipe, board: Any) -> int:
    if board.quiet_plies() > 0:
        return IN_PLAY
    return adjudicator_for(recipe.tablebases).ruling(board, Rules(recipe.variant))


def open_with(game: SelfPlayGame, start: Game, moves: Sequence[str]) -> None:
    """The moves must be legal."""
    set_first_moves(game, [start.encode(move) or NO_MOVE for move in moves])


def set_first_moves(game: SelfPlayGame, moves: Sequence[int]) -> None:
    """They get no scores, so nothing is learnt from them."""
    for ply, move in enumerate(moves):
        game.moves[ply], game.scores[ply] = move, NO_SCORE
    game.plies = len(moves)


def start_usually(game: SelfPlayGame, job: ShardJob, index: int, rng: random.Random) -> str | None:
    """Return its FEN, if the opening has one."""
    fen = None
    if job.openings and rng.random() < OPENING_SHARE:
        fen, moves = job.openings[index]
        cut = moves.split()[: rng.randint(*OPENING_PLIES)]
        open_with(game, new_game(fen, job.recipe.variant), cut)
    scatter_random_moves(game, RANDOM_WITHIN_PLIES, rng)
    return fen


def start_late(game: SelfPlayGame, fork: Fork, rng: random.Random) -> None:
    set_first_moves(game, [fork.game.moves[ply] for ply in range(rng.choice(fork.plies))])
    scatter_random_moves(game, LATE_RANDOM_WITHIN_PLIES, rng)


def scatter_random_moves(game: SelfPlayGame, within_plies: int, rng: random.Random) -> None:
    """Among searched ones, so that openings vary and yet develop pieces."""
    count = rng.randint(*RANDOM_MOVES_AFTER_OPENING if game.plies else RANDOM_MOVES)
    for ply in rng.sample(range(within_plies), count):
        game.random_moves[game.plies + ply] = rng.randrange(1, 1 << 30)
