"""Numbers as GUIs write them."""

import re

from movegen.errors import HanxinError, quoted

# Past any real clock or count, and safe in a 64-bit integer even when scaled to milliseconds.
LARGEST = 1e14

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)


def number(name: str, text: str, least: float = -LARGEST) -> float:
    if len(text) > 100 or not _NUMBER.fullmatch(text):
        raise HanxinError(f"{name} needs a number, not {quoted(text)}")
    value = max(-LARGEST, min(float(text), LARGEST))
    if value < least:
        raise HanxinError(f"{name} must be at least {least:g}, not {quoted(text)}")
    return value


def whole_number(name: str, text: str, least: int = 0, most: float = LARGEST) -> int:
    value = number(name, text, least)
    if not value.is_integer():
        raise HanxinError(f"{name} needs a whole number, not {quoted(text)}")
    if value > most:
        raise HanxinError(f"{name} must be at most {most}, not {quoted(text)}")
    return int(value)
