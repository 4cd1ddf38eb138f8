"""Small kernels that must give the same results compiled and interpreted.

To test a new primitive, add a kernel with `@case` that calls it. The kernel takes a `Scratch`
filled with random values and two awkward integers. What it returns, and all that it leaves in the
record, is compared. Add a field to `Scratch` if it needs another kind of array.
"""

from typing import NamedTuple

from movegen.jit.language import (
    BLOCK,
    Array,
    Record,
    add_row,
    array,
    clipped_square_dot,
    copy_row,
    count_bits,
    float32,
    int8,
    int16,
    int32,
    int64,
    kernel,
    least_drop,
    listed,
    lowest_bit,
    prefetch,
    read_shared,
    record,
    single,
    stored_as,
    subtract_row,
    table,
    transpose_bits,
    uint8,
    uint16,
    uint32,
    without_lowest_bit,
    wrap32,
)
from movegen.jit.units import Unit

CODE = Unit("cases", "tests.movegen.jit.cases")
LANES = 32
BYTES = listed(uint8, (0, 127, 128, 200))


def case(function):
    CODE.entry(kernel(function))
    return function


@table(int64, 2, 64)
def BIT(is_inverted, index):
    return (1 << index) ^ (is_inverted << 64) - is_inverted


@record
class Scratch(Record):
    flag: bool
    byte: int = stored_as(uint8)
    int8s: Array[int] = array(int8, LANES)
    uint8s: Array[int] = array(uint8, LANES)
    int16s: Array[Array[int]] = array(int16, 2, LANES)
    short_row: Array[int] = array(int16, LANES // 2)
    uint16s: Array[int] = array(uint16, LANES)
    int32s: Array[int] = array(int32, 2 * BLOCK)
    sets: Array[Array[int]] = array(int64, 8, 2)
    marks: Array[int] = array(uint8, 96)
    uint32s: Array[int] = array(uint32, LANES)
    int64s: Array[int] = array(int64, LANES)
    floats: Array[float] = array(float32, LANES)


@case
def loads(scratch: Scratch, a: int, b: int) -> bool:
    lane, out = a % LANES, scratch.int64s
    out[0], out[1], out[2] = scratch.int8s[lane], scratch.int16s[1][lane], scratch.int32s[lane]
    out[3], out[4], out[5] = scratch.uint8s[lane], scratch.uint16s[lane], scratch.uint32s[lane]
    out[6] = scratch.byte
    return scratch.flag


@case
def stores_wrap(scratch: Scratch, a: int, b: int) -> int:
    lane = b % LANES
    scratch.int8s[lane] = scratch.int16s[0][lane] = scratch.int32s[lane] = a
    scratch.uint8s[lane] = scratch.uint16s[lane] = scratch.uint32s[lane] = scratch.byte = a
    scratch.flag = a < b
    return scratch.int8s[lane] + scratch.uint8s[lane] + scratch.uint32s[lane]


@case
def tables(scratch: Scratch, a: int, b: int) -> int:
    return (BIT[a & 1, b & 63] >> 1) + BYTES[a & 3]


@case
def division_rounds_down(scratch: Scratch, a: int, b: int) -> int:
    divisor = scratch.int8s[0] | 1
    scratch.int64s[0], scratch.int64s[1] = (a >> 1) // divisor, (a >> 1) % divisor
    return a >> (b & 63)


@case
def assignment_expression(scratch: Scratch, a: int, b: int) -> int:
    if (value := scratch.int8s[a % LANES]) < 0:
        return 2 * value
    return 0


class Found(NamedTuple):
    is_found: bool
    value: int


@kernel
def look_up(scratch: Scratch, lane: int) -> Found:
    if scratch.int8s[lane] < 0:
        return Found(False, 0)
    return Found(True, scratch.int16s[0][lane])


@kernel
def halves(value: int) -> tuple[int, int]:
    return value >> 32, value & 0xFFFF_FFFF


@case
def tuple_results(scratch: Scratch, a: int, b: int) -> int:
    scratch.int64s[0], scratch.int64s[1] = halves(b)
    found = look_up(scratch, a % LANES)
    return found.value if found.is_found else -1


@case
def bit_scans(scratch: Scratch, a: int, b: int) -> int:
    scratch.int64s[0], scratch.int64s[1] = count_bits(a), without_lowest_bit(a)
    return lowest_bit(a) if a else -1


@case
def wrapping(scratch: Scratch, a: int, b: int) -> int:
    return wrap32(a)


@case
def dropping(scratch: Scratch, a: int, b: int) -> int:
    return least_drop(scratch.int32s, a % (BLOCK + 1), b)


@case
def transposing(scratch: Scratch, a: int, b: int) -> None:
    scratch.sets[b & 7][0] = a
    transpose_bits(scratch.marks, scratch.sets)


@case
def dot_product(scratch: Scratch, a: int, b: int) -> int:
    levels, weights = scratch.int16s[0], scratch.int16s[1]
    for lane in range(LANES):  # Within the primitive's limits, and on both sides of the clip.
        levels[lane] >>= 6
        weights[lane] >>= 8
    return clipped_square_dot(levels, weights, a % 256)


@case
def adding_rows(scratch: Scratch, a: int, b: int) -> None:
    add_row(scratch.int16s[0], scratch.int16s[b & 1])
    subtract_row(scratch.int16s[1], scratch.short_row)
    add_row(scratch.floats, scratch.floats)


@case
def copying_a_row(scratch: Scratch, a: int, b: int) -> int:
    copy_row(scratch.int16s[a & 1], scratch.short_row)
    return scratch.int16s[0][0]


@case
def single_precision(scratch: Scratch, a: int, b: int) -> float:
    scratch.floats[a % LANES] = single(0.1)
    return single(scratch.int32s[0] / 4)


@case
def memory_hints(scratch: Scratch, a: int, b: int) -> int:
    prefetch(scratch.int32s)
    return read_shared(scratch.int64s, a % LANES)
