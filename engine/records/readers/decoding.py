"""Turn a stream of bytes in an unknown encoding into lines of text."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from engine.records.limits import MAX_RECORD_SIZE

CHINESE_ENCODINGS = ("gb18030", "cp950")
_ENCODINGS = ("utf-8", *CHINESE_ENCODINGS, "cp1252")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# No byte below "0" is part of a longer character in any of the encodings.
_WORD_BYTES = bytes(range(ord("0"), 256))
_SAMPLE_SIZE = 2048
# No wrong decoding makes a move by chance, so finding one saves weighing the others.
_CHINESE_MOVE = re.compile("[进進退平][一二三四五六七八九]")
_GAME_START = b'[Game "'
_LINE_END = re.compile("\r\r?\n|\r")


def decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    """Decode block by block, since a collection may be in ASCII for a long way, or be mixed."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    if wide := _wide_encoding(first):
        yield from codecs.iterdecode(chain([first], blocks), wide, "replace")
        return
    rest, encoding = b"", CHINESE_ENCODINGS[0]
    for block in chain([first], blocks, [b""]):
        data = rest + block
        end = (block and len(data.rstrip(_WORD_BYTES))) or len(data)
        data, rest = data[:end], data[end:]
        try:
            yield data.decode()
        except UnicodeDecodeError:
            # Judge each game of a collection apart: files are often just joined together.
            for part in _games_apart(data):
                text = part.decode(encoding, "replace")
                if "\ufffd" in text or not _CHINESE_MOVE.search(text):
                    best = best_encoding(part, (encoding, *_ENCODINGS))
                    encoding = best if best in CHINESE_ENCODINGS else encoding
                    text = part.decode(best, "replace")
                yield text


def lines_of(texts: Iterable[str]) -> Iterator[str]:
    """Split at any kind of line end. A line too long for a record is cut, but stays too long."""
    unfinished: list[str] = []
    size = 0
    after_return = False
    for text in filter(None, texts):
        text = text.removeprefix("\n") if after_return else text
        after_return = text.endswith("\r")
        text = text.replace("\ufeff", "")
        *lines, last = _LINE_END.sub("\n", text).split("\n")
        if lines:
            lines[0] = "".join(unfinished) + lines[0]
            unfinished, size = [], 0
            yield from lines
        if size <= MAX_RECORD_SIZE:
            unfinished.append(last)
            size += len(last)
    yield "".join(unfinished)


def best_encoding(data: bytes, encodings: Iterable[str]) -> str:
    """The encoding in which the bytes read most like Chinese; the first of equals.

    Big5 usually decodes as GBK without an error, so the absence of errors proves little.
    """
    sample = b" ".join(re.findall(rb"[\x80-\xff][0-\xff]*", data[: 64 * _SAMPLE_SIZE]))
    return max(dict.fromkeys(encodings), key=lambda name: _merit(sample[:_SAMPLE_SIZE], name))


def _games_apart(data: bytes) -> list[bytes]:
    first, *others = data.replace(codecs.BOM_UTF8 + _GAME_START, _GAME_START).split(_GAME_START)
    return [first, *(_GAME_START + other for other in others)]


def _merit(sample: bytes, encoding: str) -> int:
    if encoding == "cp1252":
        # Western text has an accent here and there, never a run of them.
        return -len(re.findall(rb"[\x80-\xff]{2}", sample))
    counts = Counter(sample.decode(encoding, "replace"))
    if encoding == "utf-8" and "\ufffd" not in counts:
        return 100 * len(sample)
    return sum(count * _weight(character) for character, count in counts.items())


@lru_cache(maxsize=32768)
def _weight(character: str) -> int:
    if character.isascii():
        return 0
    if character == "\ufffd":
        return -4
    if character in "进進退平":
        return 20
    is_common = (
        b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"
        or b"\xa4" <= character.encode("big5", "ignore") < b"\xc6\x80"
        or "\u3000" <= character <= "\u3011"
        or "！" <= character <= "～"
    )
    return 2 if is_common else -1


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each space, digit and line end.
    start = start[:_SAMPLE_SIZE].rstrip(b"\0")
    even, odd = start[::2].count(0), start[1::2].count(0)
    if (even + odd) * 40 <= len(start):
        return None
    return max(
        ("utf-16-le", "utf-16-be"),
        key=lambda name: sum(
            1 if character.isascii() else _weight(character)
            for character in start.decode(name, "replace")
        ),
    )
