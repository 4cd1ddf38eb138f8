"""Recognise a file by its content and hand it to the right reader."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

from engine.records.limits import MAX_RECORD_SIZE, TOO_LARGE
from engine.records.readers import ccbridge, dhtmlxq, headers, jsonl, text, xqf
from engine.records.readers.decoding import decoded, lines_of
from engine.records.readers.draft import Draft
from movegen.errors import HanxinError

BLOCK_SIZE = 2**16
HEAD_SIZE = 2**18
"""How many characters are searched for a text format's signature."""
_GZIP_MAGIC = b"\x1f\x8b\x08"
_SIGNATURE = re.compile(
    f"({dhtmlxq.START})|({ccbridge.CBF_START})|({jsonl.START})|({headers.PGN_START})",
    re.IGNORECASE | re.MULTILINE,
)
_TEXT_READERS = (dhtmlxq.read, ccbridge.read_cbf, jsonl.read, text.read)


def drafts_in(stream: IO[bytes]) -> Iterator[Draft]:
    """Each game in turn. HanxinError means that the rest of the file cannot be read."""
    blocks = _blocks(stream)
    first = next(blocks, b"")
    if first.startswith(_GZIP_MAGIC):
        blocks = _unzipped(chain([first], blocks))
        first = next(blocks, b"")
    blocks = chain([first], blocks)
    if xqf.is_xqf(first):
        yield xqf.read(_whole(blocks))
    elif first.startswith((ccbridge.CBR_MAGIC, ccbridge.LIBRARY_MAGIC)):
        yield ccbridge.read_cbr(_whole(blocks))
    else:
        yield from _text_drafts(decoded(blocks))


def _text_drafts(texts: Iterator[str]) -> Iterator[Draft]:
    head = ""
    for part in texts:
        head += part
        if len(head) >= HEAD_SIZE:
            break
    searched = head.replace("\ufeff", "").replace("\r", "\n")
    # The first signature counts, since a comment may quote another format.
    if signature := _SIGNATURE.search(searched):
        read = _TEXT_READERS[(signature.lastindex or 0) - 1]
    elif re.search(r"<(!DOCTYPE )?html", searched, re.IGNORECASE):
        read = dhtmlxq.read
    elif len(re.findall("[\0-\x08\ufffd]", searched.rstrip("\0"))) * 20 > len(searched):
        return
    else:
        read = text.read
    yield from read(lines_of(chain([head], texts)))


def _blocks(stream: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(partial(stream.read, BLOCK_SIZE), b"")


def _whole(blocks: Iterator[bytes]) -> bytes:
    data = bytearray()
    for block in blocks:
        data += block
        if len(data) > MAX_RECORD_SIZE:
            raise HanxinError(TOO_LARGE)
    return bytes(data)


class _Rejoined(io.RawIOBase):
    """Blocks as a file again, since a pipe cannot be wound back after a look at its start."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = blocks, b""

    def read(self, size: int = -1) -> bytes:
        self._rest = self._rest or next(self._blocks, b"")
        data, self._rest = self._rest[:size], self._rest[size:]
        return data


def _unzipped(blocks: Iterator[bytes]) -> Iterator[bytes]:
    try:
        yield from _blocks(gzip.GzipFile(fileobj=_Rejoined(blocks), mode="rb"))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise HanxinError(f"the gzip data is damaged: {error}") from None
