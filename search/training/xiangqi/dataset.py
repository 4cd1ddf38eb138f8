"""Samples from games and tables, a chunk at a time, so that any number of them fits memory."""

import ctypes
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movegen.errors import FenError, HanxinError
from movegen.games import XIANGQI
from movegen.messages import Message
from movegen.starting import new_game
from search.tablebases.probe.folder import table_path, tables_in
from search.tablebases.table.files import TableFile
from search.training.shards import HELD_OUT_EVERY, SHARD, read_shard
from search.training.targets import LabelledGame
from search.training.xiangqi.gradients import CODE, run_extract_samples
from search.training.xiangqi.samples import Sample, Samples
from search.training.xiangqi.table_source import TableSource

SAMPLE = np.dtype(Sample)
CHUNK = 4_000_000  # Samples: a little over a gigabyte, and some 50,000 games to shuffle together.
ENDING_FORESIGHT = 0.95  # At least: a book draw shows only as a game goes on.


class GameSource:
    def __init__(self, path: Path, foresight: float) -> None:
        self.path, self.foresight = path, foresight
        self.games = list(read_shard(path, XIANGQI.name))
        self.most_samples = sum(game.plies for game in self.games)
        if self.most_samples > CHUNK:
            raise SHARD.damaged(path)

    def add_to(self, out: Samples) -> None:
        usual, labelled = new_game(), LabelledGame()
        board = usual.copy().board
        for number, game in enumerate(self.games):
            try:
                (new_game(game.fen) if game.fen else usual).copy_board_to(board)
            except FenError:
                raise SHARD.damaged(self.path) from None
            labelled.load(game)
            labelled.foresight = max(self.foresight, ENDING_FORESIGHT if game.fen else 0)
            out.is_held_out = number % HELD_OUT_EVERY == 0
            if not run_extract_samples(board, labelled, game.red_half_points, out):
                raise SHARD.damaged(self.path)


class Dataset:
    def __init__(self, shards: Sequence[Path], stages: int) -> None:
        self.games = 0
        """In the latest pass."""
        self.samples_in: dict[Path, int] = {}
        self._sources: list[Path | TableSource] = [*shards]
        self._buffer = np.zeros(CHUNK, SAMPLE)  # Its pages cost nothing until they are filled.
        items = self._buffer.ctypes.data_as(ctypes.POINTER(Sample))
        self._out = Samples(stages=stages, items=items)
        CODE.load()

    def add_tables(self, folder: Path, picks: int, rng: np.random.Generator) -> None:
        """Each pass picks so many positions afresh, and keeps the quiet ones."""
        tables = [
            TableSource(TableFile(found, table_path(folder, found)), rng)
            for found in sorted(tables_in(folder))
        ]
        if not tables:
            raise HanxinError(Message("{folder} holds no endgame tables", folder=folder))
        weights = np.array([table.weight for table in tables])
        visits = -(-picks // TableSource.most_samples)
        numbers = rng.choice(len(tables), visits, p=weights / weights.sum())
        self._sources += [tables[number] for number in numbers]

    def chunks(
        self, rng: np.random.Generator, foresight: float
    ) -> Iterator[tuple[NDArray[Any], float]]:
        """One pass. Yield samples, good until the next are asked for, and the share read so far."""
        self.games = self._out.count = 0
        for done, number in enumerate(rng.permutation(len(self._sources))):
            source = self._open(self._sources[number], foresight)
            if self._out.count + source.most_samples > CHUNK:
                yield self._buffer[: self._out.count], done / len(self._sources)
                self._out.count = 0
            before = self._out.count
            source.add_to(self._out)
            if isinstance(source, GameSource):
                self.samples_in[source.path] = self._out.count - before
        yield self._buffer[: self._out.count], 1

    def _open(self, source: Path | TableSource, foresight: float) -> GameSource | TableSource:
        if isinstance(source, TableSource):
            return source
        opened = GameSource(source, foresight)
        self.games += len(opened.games)
        return opened
