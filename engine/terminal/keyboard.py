"""Keys as they are pressed, and the line that they build."""

import codecs
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

KeyReader = Callable[[float], list[str]]
"""Waits up to so many seconds. A key is a printable character, or a name such as `left`."""

_CONTROL_KEYS = {
    "\r": "enter",
    "\n": "enter",
    "\x7f": "backspace",
    "\x08": "backspace",
    "\x15": "escape",
    "\x1b": "escape",
    "\t": "tab",
    "\x0c": "redraw",
    "\x03": "interrupt",
    "\x04": "interrupt",
}
_ESCAPE_KEYS = {
    **{"A": "up", "B": "down", "C": "right", "D": "left"},
    **{"H": "home", "1~": "home", "7~": "home", "F": "end", "4~": "end", "8~": "end"},
}
_KEY = re.compile(r"\x1b[\[O]([0-?]*[ -/]*[@-~])|\r\n?|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b([\[O][0-?]*)?\Z")
ESCAPE_SECONDS = 0.05
"""How long the rest of an arrow key's sequence may lag behind its first byte."""


def split_keys(typed: str) -> list[str]:
    keys = []
    for match in _KEY.finditer(typed):
        first = match[0][0]
        if match[1]:
            keys.append(_ESCAPE_KEYS.get(match[1]))
        elif first in _CONTROL_KEYS:
            keys.append(_CONTROL_KEYS[first])
        else:
            keys.append(" " if first.isspace() else first if first.isprintable() else None)
    return [key for key in keys if key]


if sys.platform == "win32":
    import msvcrt

    _SCAN_CODES = {"H": "A", "P": "B", "M": "C", "K": "D", "G": "H", "O": "F"}

    @contextmanager
    def keyboard() -> Iterator[KeyReader]:
        def read(timeout: float) -> list[str]:
            deadline = time.monotonic() + timeout
            while not msvcrt.kbhit() and time.monotonic() < deadline:
                time.sleep(0.01)
            typed = ""
            while msvcrt.kbhit():
                key = msvcrt.getwch()
                if key in "\x00\xe0":
                    key = "\x1b[" + _SCAN_CODES.get(msvcrt.getwch(), "~")
                typed += key
            return split_keys(typed)

        yield read

else:
    import select
    import termios
    import tty

    @contextmanager
    def keyboard() -> Iterator[KeyReader]:
        terminal = sys.stdin.fileno()
        decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("ignore")

        def read(timeout: float) -> list[str]:
            # While we are suspended, the shell resets the terminal and writes on it.
            if termios.tcgetattr(terminal)[tty.LFLAG] & termios.ICANON:
                tty.setcbreak(terminal, termios.TCSANOW)
                return ["redraw"]
            typed, deadline = "", time.monotonic() + timeout
            while select.select([terminal], [], [], max(0, deadline - time.monotonic()))[0]:
                data = os.read(terminal, 4096)
                if not data:
                    raise EOFError
                typed += decoder.decode(data)
                if not _UNFINISHED.search(typed):
                    break
                deadline = time.monotonic() + ESCAPE_SECONDS
            return split_keys(typed)

        saved = termios.tcgetattr(terminal)
        tty.setcbreak(terminal, termios.TCSANOW)
        try:
            yield read
        finally:
            with suppress(termios.error):  # The terminal may have gone.
                termios.tcsetattr(terminal, termios.TCSADRAIN, saved)
