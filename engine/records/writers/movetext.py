"""What the text formats share: the order of moves and variations, and keeping text as text."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.notation.moves import write_move
from engine.records.limits import MAX_NESTING, TOO_DEEP
from engine.records.record import GameRecord, Node
from movegen.errors import HanxinError
from movegen.games import new_game

LINE_WIDTH = 80
# Control characters could drive a terminal, and lone surrogates cannot be encoded.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class Step(NamedTuple):
    """A move as it is to be written."""

    node: Node
    text: str
    number: int
    side: int


def walk(record: GameRecord, notation: str) -> Iterator[Step | str]:
    """Every move in the order of writing, with "(" and ")" around each variation."""
    game = record.start()
    first_ply = 2 * game.move_number + game.side

    def step(node: Node) -> Step:
        number, side = divmod(first_ply + len(game.moves), 2)
        return Step(node, write_move(game, node.move, notation), number, side)

    def line_from(node: Node | None, depth: int) -> Iterator[Step | str]:
        if depth > MAX_NESTING:
            raise HanxinError(TOO_DEEP)
        plies = 0
        while node is not None:
            yield step(node)
            siblings = node.parent.children if node.parent else [node]
            if siblings[0] is node:
                for other in siblings[1:]:
                    yield "("
                    yield from line_from(other, depth + 1)
                    yield ")"
            game.push(node.move)
            plies += 1
            node = node.children[0] if node.children else None
        for _ in range(plies if depth else 0):
            game.pop()

    return line_from(next(iter(record.root.children), None), 0)


def numbered_moves(record: GameRecord, notation: str, comment: Callable[[str], str]) -> list[str]:
    """The words of PGN-style move text, given how a format wraps a comment."""
    words = [comment(record.root.comment)] if record.root.comment else []
    interrupted = True
    for step in walk(record, notation):
        if isinstance(step, str):
            words.append(step)
            interrupted = True
            continue
        node = step.node
        if node.preface:
            words.append(comment(node.preface))
        number = f"{step.number}. " if step.side == 0 else f"{step.number}... " * interrupted
        words.append(number + step.text + node.mark)
        if interrupted := bool(node.comment):
            words.append(comment(node.comment))
    return words


def wrapped(words: list[str]) -> str:
    """Fill lines with words, never breaking one, so that comments come back as they were."""
    lines, line = [], ""
    for word in words:
        if not line or word == ")" or line[-1] == "(":
            line += word
        elif len(line) + len(word) < LINE_WIDTH:
            line += " " + word
        else:
            lines.append(line)
            line = word
    return "\n".join([*lines, line])


def plain(text: str) -> str:
    """A text without control characters, but for line breaks and tabs."""
    return _UNSAFE.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str) -> str:
    return plain(text).replace("\n", " ").replace("\t", " ")


def comment_body(text: str) -> str:
    """A comment in which no line can be taken for the start of the next game."""
    return re.sub(r"(?im)^(?=\[|%|FORMAT\b)", " ", plain(text)).lstrip()


def tag_name(name: str) -> str:
    return re.sub(r"\W", "_", name) or "_"


def set_up_fen(record: GameRecord) -> str | None:
    """The start position, unless it is the usual one."""
    if record.start_fen in (None, _usual_fen(record.variant)):
        return None
    return record.start().start_fen


@lru_cache
def _usual_fen(variant: str) -> str:
    return new_game(variant=variant).start_fen
