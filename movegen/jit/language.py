"""What kernels are written with: records, arrays, tables and a few primitives.

In a kernel every integer is a signed 64-bit one, whatever width it is stored in, and every float
has 32 bits. An index is never negative and is not checked. A kernel allocates nothing, raises
nothing and does no I/O; its annotations give the compiler its scalar and return types.
docs/kernels.md describes the language.
"""

import contextlib
import ctypes
import inspect
import mmap
import os
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

int8, int16, int32, int64 = ctypes.c_int8, ctypes.c_int16, ctypes.c_int32, ctypes.c_int64
uint8, uint16, uint32 = ctypes.c_uint8, ctypes.c_uint16, ctypes.c_uint32
float32 = ctypes.c_float
UNSIGNED = (uint8, uint16, uint32)  # A kernel's integers could not hold an unsigned 64 bits.
INTEGERS = (int8, int16, int32, int64, *UNSIGNED)
SCALARS: dict[Any, Any] = {int: int64, bool: ctypes.c_bool, float: float32}
CACHE_LINE = 64
BLOCK = 48
MAX_UINT32 = (1 << 32) - 1
CHECKS_BOUNDS = os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound="Record")

KERNELS: list[Callable[..., Any]] = []
INLINED: set[Callable[..., Any]] = set()


def kernel(function: F) -> F:
    """Let compiled code call this function. It stays a plain Python function too."""
    KERNELS.append(function)
    return function


def inlined(function: F) -> F:
    """A kernel that is copied into each caller, where its constant arguments fold away."""
    INLINED.add(function)
    return kernel(function)


def layout_of(annotation: Any) -> Any:
    return SCALARS.get(annotation, annotation)


def supported(layout: Any) -> Any:
    """Refuse a type that machine code would not read as the interpreter does."""
    if isinstance(layout, type) and issubclass(layout, ctypes.Array | ctypes._Pointer):
        supported(layout._type_)
    elif layout not in (*INTEGERS, *SCALARS.values()):
        if not (isinstance(layout, type) and issubclass(layout, Record)):
            raise TypeError(f"kernels do not support the type {layout!r}")
    return layout


class Array(Protocol[T]):
    """How the type checker sees a record's array."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


class Record(ctypes.Structure):
    """State that Python and machine code share. Kernels set on the class are its methods."""


def record(cls: type[R]) -> type[R]:
    """Lay a record out from its annotations: `side: int`, `board: Array[int] = array(int8, 90)`."""
    fields: list[Any] = []
    has_large = False
    offset = sum(ctypes.sizeof(base) for base in cls.__bases__ if hasattr(base, "_fields_"))
    for name, annotation in inspect.get_annotations(cls).items():
        layout = supported(vars(cls).get(name, layout_of(annotation)))
        # Vector loads that straddle cache lines are slow, so a large field starts on one.
        is_large = ctypes.sizeof(layout) >= 4 * CACHE_LINE
        padding = -offset % (CACHE_LINE if is_large else ctypes.alignment(layout))
        has_large |= is_large
        fields += [(f"_before_{name}", int8 * padding)] * (padding > 0) + [(name, layout)]
        offset += padding + ctypes.sizeof(layout)
    if has_large and offset % CACHE_LINE:  # And so does the next record of an array.
        fields.append((f"_after_{cls.__name__}", int8 * (-offset % CACHE_LINE)))
    cls._fields_ = fields
    return cls


def array(element: Any, *shape: int) -> Any:
    """A field that holds an array, indexed as `field[i][j]`."""
    for length in reversed(shape):
        element = element * length
        if CHECKS_BOUNDS:
            refuse_negative_indices(element)
    return element


def refuse_negative_indices(layout: Any) -> None:
    """ctypes counts them from the end, where machine code would reach before the start."""

    def checked(index: Any) -> Any:
        if isinstance(index, int) and index < 0:
            raise IndexError(f"the index {index} is negative")
        return index

    get, put = ctypes.Array.__getitem__, ctypes.Array.__setitem__
    layout.__getitem__ = lambda values, index: get(values, checked(index))
    layout.__setitem__ = lambda values, index, value: put(values, checked(index), value)


def stored_as(scalar: Any) -> Any:
    """A field narrower than 64 bits."""
    return scalar


def pointer(element: Any) -> Any:
    """A field that refers to an array kept elsewhere."""
    return ctypes.POINTER(element)


def allocate(layout: Any) -> Any:
    """A large zeroed record or array. It starts on a page, and costs nothing until touched."""
    size = ctypes.sizeof(layout)
    if hasattr(mmap, "MADV_HUGEPAGE"):
        memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
        with contextlib.suppress(OSError):  # Not every system has huge pages.
            memory.madvise(mmap.MADV_HUGEPAGE)
        return layout.from_buffer(memory)
    return layout.from_buffer(mmap.mmap(-1, size))


def zero(value: Any) -> None:
    """Clear a record or an array."""
    ctypes.memset(ctypes.addressof(value), 0, ctypes.sizeof(value))


class Table(dict[Any, int]):
    """Constants indexed as `TABLE[i, j]` and defined by a rule.

    The compiler works out every entry. The interpreter works out only those it is asked for, so a
    table costs nothing at import.
    """

    def __init__(self, element: Any, shape: tuple[int, ...], rule: Callable[..., int]) -> None:
        if element not in INTEGERS:
            raise TypeError(f"a table holds integers, not {element!r}")
        self.element, self.shape, self.rule = element, shape, rule

    def __missing__(self, index: Any) -> int:
        indices = index if len(self.shape) > 1 else (index,)
        if not all(0 <= i < length for i, length in zip(indices, self.shape, strict=True)):
            raise IndexError(f"{index} is outside a table of shape {self.shape}")
        value = self[index] = self.work_out(indices)
        return value

    def work_out(self, indices: tuple[int, ...]) -> int:
        """An entry as it is stored. A set of 64 bits may use the sign bit."""
        value = int(self.rule(*indices))
        stored: int = self.element(value).value
        if stored != value and not (self.element is int64 and 0 <= value < 1 << 64):
            name = self.rule.__name__
            raise OverflowError(f"{value}, at {indices} in the table {name}, does not fit its type")
        return stored


def table(element: Any, *shape: int) -> Callable[[Callable[..., int]], Table]:
    """Turn a function of the indices into a table."""
    return lambda rule: Table(element, shape, rule)


def listed(element: Any, values: tuple[int, ...]) -> Table:
    """A table with one index, given entry by entry."""
    return Table(element, (len(values),), values.__getitem__)


# Primitives. `primitives.py` gives each its machine instructions, and each needs a case in
# tests/movegen/jit/cases.py.


def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit. There must be one."""
    return (bits & -bits).bit_length() - 1


def without_lowest_bit(bits: int) -> int:
    return int64(bits & bits - 1).value


def count_bits(bits: int) -> int:
    return (bits & (1 << 64) - 1).bit_count()


def wrap32(value: int) -> int:
    """What is left of a value once stored in 32 bits."""
    return int32(value).value


def least_drop(values: Array[int], start: int, top: int) -> int:
    """From `top` down to one of BLOCK 32-bit values. The drop to a higher one wraps round."""
    return min(top - values[start + lane] & MAX_UINT32 for lane in range(BLOCK))


def transpose_bits(marks: Any, sets: Any) -> None:
    """Turn eight sets, each an array of words, into bytes: bit k of byte p is bit p of set k.

    The number of bytes must be a multiple of 32.
    """
    wholes = [int.from_bytes(words, "little") for words in sets]
    for place in range(len(marks)):
        marks[place] = sum((whole >> place & 1) << bit for bit, whole in enumerate(wholes))


def clipped_square_dot(levels: Any, weights: Any, ceiling: int) -> int:
    """The sum of weight * level², each level first clipped to 0..ceiling.

    The arrays hold 16-bit values. Ceiling * weight must fit 16 bits, and the sum 32.
    """
    clipped = (max(0, min(ceiling, level)) for level in levels)
    return sum(weight * level * level for level, weight in zip(clipped, weights, strict=True))


def add_row(sums: Any, row: Any) -> None:
    """Add an array of numbers to the start of another of the same type."""
    sums[: len(row)] = [total + value for total, value in zip(sums, row, strict=False)]


def subtract_row(sums: Any, row: Any) -> None:
    """The opposite of `add_row`."""
    sums[: len(row)] = [total - value for total, value in zip(sums, row, strict=False)]


def copy_row(copy: Any, row: Any) -> None:
    """Copy an array of numbers to the start of another of the same type."""
    copy[: len(row)] = row[:]


def single(value: float) -> float:
    """A number as a 32-bit float; literals have 64 bits, and would widen a loop."""
    return float32(value).value


def read_shared(values: Array[int], index: int) -> int:
    """Read what another thread writes. A plain read would be hoisted out of the loop."""
    return values[index]


def prefetch(value: Any) -> None:
    """Start fetching a record or an array into the processor's cache."""
