"""Arguments are checked here, at the border, because the code behind it trusts its callers."""

import numbers
from typing import TypeVar

from movegen.errors import HanxinError

T = TypeVar("T")


def checked(value: object, kind: type[T], name: str) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {kind.__name__}, not {type(value).__name__}")
    return value


def text(value: object, name: str) -> str:
    return checked(value, str, name)


def whole(value: object, name: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be int, not {type(value).__name__}")
    if not low <= int(value) <= high:
        raise HanxinError(f"{name} must be from {low:,} to {high:,}")
    return int(value)
