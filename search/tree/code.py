"""The calls that Python makes into the search, compiled once for each game."""

from movegen.jit.language import kernel
from movegen.jit.units import Unit
from search.tree.deepening import begin, deepen, search_depth
from search.tree.mates import mating_move
from search.tree.selfplay import play_out
from search.tree.worker import Worker


class SearchCode(Unit):
    def __init__(self, name: str, module: str, worker: type[Worker]) -> None:
        super().__init__(name, module)
        self.worker_type = worker
        self.begin = self.entry(begin, worker)
        self.search_depth = self.entry(search_depth, worker)
        self.deepen = self.entry(deepen, worker)
        self.mating_move = self.entry(mating_move, worker)
        self.play_out = self.entry(play_out, worker)
        self.evaluate = self.entry(evaluate, worker)


@kernel
def evaluate(worker: Worker) -> int:
    return worker.evaluator.evaluate(worker.board, 0)
