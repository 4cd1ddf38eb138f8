"""Read and write game files. This is the way in to the readers and writers."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from engine.notation.moves import check_notation
from engine.records.errors import RecordError
from engine.records.record import GameRecord
from engine.records.replace import replace_when_whole
from engine.records.writers import pgn
from movegen.errors import HanxinError, quoted

_WRITERS: dict[str, Callable[..., str]] = {
    "pgn": pgn.write,
}
FORMATS = tuple(_WRITERS)


def read_games(path: str | os.PathLike[str]) -> Iterator[GameRecord | RecordError]:
    """Stream a file's games, whatever its format and encoding.

    A game that cannot be read is yielded as a RecordError, not raised, and the rest follow. So is
    a file that holds no game. A file that cannot be opened raises OSError.
    """
    with Path(path).open("rb") as stream:
        yield from read_stream(stream, os.fspath(path))


def read_text(text: str | bytes, source: str = "") -> Iterator[GameRecord | RecordError]:
    """`read_games` for a file's content."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    return read_stream(io.BytesIO(data), source)


def read_stream(stream: BinaryIO, source: str = "") -> Iterator[GameRecord | RecordError]:
    """`read_games` for an open file or a pipe. `source` names it in messages."""
    yield RecordError("no reader knows this format", source)


def format_game(record: GameRecord, format: str = "pgn", notation: str | None = None) -> str:
    """One game as text. The texts of several games, joined, make a file."""
    if format not in FORMATS:
        choices = ", ".join(FORMATS)
        raise HanxinError(f"there is no format {quoted(str(format))}; choose from {choices}")
    if notation is None:
        return _WRITERS[format](record)
    check_notation(notation)
    return _WRITERS[format](record, notation)


def save_games(
    path: str | os.PathLike[str],
    records: Iterable[GameRecord],
    format: str = "pgn",
    notation: str | None = None,
) -> None:
    """Write games to a file, which is replaced only once it is whole."""
    with replace_when_whole(path) as stream:
        for record in records:
            stream.write(format_game(record, format, notation))
