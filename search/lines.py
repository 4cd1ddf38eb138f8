"""The best lines at one depth after another, reported as they are found."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from movegen.game import Game
from movegen.moves import NO_MOVE
from search.chances import chances
from search.clock import Clock
from search.crew import Crew, restrict
from search.hash_table import HashTable
from search.reports import Report, Score
from search.scores import DRAW, MATE, is_mate
from search.tree.table import EXACT, LOWER, UPPER

BOUNDS: dict[int, Literal["exact", "lower", "upper"]] = {
    EXACT: "exact",
    LOWER: "lower",
    UPPER: "upper",
}


class Line(NamedTuple):
    depth: int
    score: int
    bound: int
    moves: Sequence[int]


def public_score(score: int, bound: int = EXACT) -> Score:
    plies = (MATE - score if score > 0 else -MATE - score) if is_mate(score) else None
    return Score(score, plies, BOUNDS[bound])


class Lines:
    def __init__(
        self, game: Game, crew: Crew, table: HashTable, clock: Clock, choices: list[int], count: int
    ) -> None:
        self.game, self.crew, self.table, self.clock = game, crew, table, clock
        self.choices, self.count = choices, min(count, len(choices))
        self.leader = crew.workers[0]
        self.best: list[Line] = []

    def glance(self) -> None:
        """A move with no search at all: the best safe capture, or else any safe move."""
        board, evaluator = self.leader.board, self.leader.evaluator

        def merit(move: int) -> int:
            is_safe = evaluator.exchange_gains(board, move, 0)
            return int(evaluator.victim_value(board, move)) if is_safe else -1

        self.best = [Line(0, DRAW, EXACT, [max(self.choices, key=merit)])]

    def search(self, depth: int) -> bool:
        """Search each line among the moves that better lines have left. False if cut short."""
        leader, found, choices = self.leader, list[Line](), self.choices.copy()
        for _ in range(self.count):
            earlier = next((line for line in self.best if line.moves[0] in choices), None)
            restrict(leader, choices)
            leader.best_move = earlier.moves[0] if earlier else NO_MOVE
            leader.best_score = earlier.score if earlier else 0
            leader.best_line.count, nodes_before = 0, leader.nodes
            self.crew.code.search_depth(leader, depth)
            if moves := leader.best_line.moves[: leader.best_line.count]:
                if not found:
                    share = leader.best_move_nodes / max(1, leader.nodes - nodes_before)
                    self.clock.note_depth(moves[0], leader.best_score, share)
                found.append(Line(depth, leader.best_score, leader.best_bound, moves))
                choices.remove(moves[0])
            if leader.is_aborted:
                break
        found.sort(key=lambda line: -line.score)
        self.best = (found + [line for line in self.best if line.moves[0] in choices])[: self.count]
        return not leader.is_aborted

    def reports(self) -> list[Report]:
        nodes, time_ms = self.crew.nodes, round(1000 * self.clock.elapsed)
        hashfull = self.table.permille_full()
        return [
            Report(
                depth=line.depth,
                seldepth=max(line.depth, self.leader.seldepth),
                line=number,
                score=public_score(line.score, line.bound),
                wdl=chances(line.score, self.game.has_draws),
                nodes=nodes,
                time_ms=time_ms,
                hashfull=hashfull,
                pv=tuple(map(self.game.decode, line.moves)),
            )
            for number, line in enumerate(self.best, 1)
        ]
