"""WXF notation: `C2=5`, `H8+7`, `C+-2` for the front of two, `27=8` among many soldiers."""

import re
from functools import lru_cache

from engine.notation import relative
from engine.notation.board import FROM_FEN_LETTER, TO_FEN_LETTER
from engine.notation.dialect import Dialect
from engine.notation.relative import BACK, FORWARD, FRONT, MIDDLE, REAR, SECOND, SIDEWAYS, Phrase
from movegen.game import Game

PATTERN = re.compile(
    r"(?:[KAEBHNRCP][-+1-9]|P[A-E.=]|[-+][KAEBHNRCP1-9]|=P|[1-5][1-9])[-+=.][1-9]",
    re.IGNORECASE | re.ASCII,
)
DIRECTIONS = {"+": FORWARD, "-": BACK, "=": SIDEWAYS, ".": SIDEWAYS}
SIGNS = {FORWARD: "+", BACK: "-", SIDEWAYS: "="}
PLACES = {"+": FRONT, "-": REAR, "=": MIDDLE}
# The places that may follow a soldier's letter in xqbase's programs.
SOLDIER_PLACES = {"+": FRONT, "-": SECOND, ".": REAR, "=": REAR} | {
    letter: place for place, letter in enumerate("ABCDE", 1)
}


def candidates(game: Game, text: str, dialect: Dialect) -> list[str]:
    return relative.candidates(game, text, parse(text))


def write(game: Game, move: str) -> str:
    phrase, stack = relative.describe(game, move)
    letter = phrase.kind.translate(FROM_FEN_LETTER)
    if stack.height == 1:
        mover = f"{letter}{phrase.file}"
    elif stack.height == 2 and not stack.serial:
        mover = letter + "+-"[stack.place - 1]
    else:
        mover = f"{stack.place}{phrase.file}"
    return f"{mover}{SIGNS[phrase.direction]}{phrase.number}"


@lru_cache(maxsize=8192)
def parse(text: str) -> Phrase:
    first, second, sign, number = list(text.upper())
    if not first.isalpha():
        place = int(first) if first.isdigit() else PLACES[first]
        letter, file = ("P", int(second)) if second.isdigit() else (second, 0)
    elif second.isdigit():
        letter, file, place = first, int(second), 0
    else:
        letter, file, place = first, 0, (SOLDIER_PLACES if first == "P" else PLACES)[second]
    return Phrase(letter.translate(TO_FEN_LETTER), file, place, DIRECTIONS[sign], int(number))
