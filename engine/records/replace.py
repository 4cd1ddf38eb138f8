"""Write a file so that the old one stays until the new one is whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


@contextmanager
def replace_when_whole(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Open a UTF-8 file that takes the path's place only if the block ends without an error."""
    given = Path(path)
    if given.exists() and not given.is_file():
        # A device or a pipe holds nothing to lose, and must not be replaced.
        with _open(given, "w") as stream:
            yield stream
        return
    target = Path(os.path.realpath(given))  # Write through a link rather than over it.
    partial = target.with_name(f".hanxin-{secrets.token_hex(6)}.part")
    try:
        if target.exists():
            _open(target, "a").close()  # Renaming would overwrite a read-only file.
        stream = _open(partial, "x")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(given)) from None
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _open(path: Path, mode: str) -> TextIO:
    return path.open(mode, encoding="utf-8", errors="replace", newline="\n")  # type: ignore[return-value]
