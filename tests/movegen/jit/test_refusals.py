"""What could differ between the interpreter and machine code is refused, by name."""

import ctypes
import os
import subprocess
import sys

import pytest

from movegen.jit import language
from movegen.jit.compiler import compile_unit
from movegen.jit.language import Record, array, int8, kernel, listed, pointer, record
from movegen.jit.sources import ROOT
from movegen.jit.units import Unit
from tests.movegen.jit.cases import Found, Scratch, halves

TOO_WIDE = listed(int8, (1, 200))


@pytest.mark.parametrize(
    "layout",
    [ctypes.c_uint64, ctypes.c_double, array(ctypes.c_char, 2, 2), pointer(ctypes.c_void_p), str],
)
def test_a_field_of_an_unsupported_type_is_refused(layout):
    with pytest.raises(TypeError, match="kernels do not support the type"):
        record(type("Odd", (Record,), {"__annotations__": {"field": layout}}))


def test_the_interpreter_refuses_what_a_compiled_table_would_not_hold():
    with pytest.raises(TypeError, match="a table holds integers"):
        listed(language.float32, (1, 2))
    with pytest.raises(OverflowError, match=r"200, at \(1,\)"):
        TOO_WIDE[1]
    with pytest.raises(IndexError):
        TOO_WIDE[-2]


def reads_from_the_end(scratch: Scratch) -> int:
    return scratch.int8s[-1]


def writes_past_the_end(scratch: Scratch) -> None:
    scratch.int16s[2][0] = 1


def reads_a_table_from_the_end(scratch: Scratch) -> int:
    return TOO_WIDE[-1]


def reads_a_table_that_overflows(scratch: Scratch) -> int:
    return TOO_WIDE[scratch.byte]


def raises(scratch: Scratch) -> int:
    if scratch.flag:
        raise ValueError
    return 0


def needs_the_sign_bit(scratch: Scratch) -> bool:
    return scratch.int64s[0] & 0xFFFF_FFFF_FFFF_FFFF > 0


def adds_floats_to_integers(scratch: Scratch) -> None:
    language.add_row(scratch.int32s, scratch.floats)


def misreads_a_block(scratch: Scratch) -> int:
    return language.least_drop(scratch.int8s, 0, 0)


def misreads_a_flag(scratch: Scratch) -> int:
    return language.read_shared(scratch.int32s, 0)


def multiplies_unequal_rows(scratch: Scratch) -> int:
    return language.clipped_square_dot(scratch.int16s[0], scratch.short_row, 1)


@kernel
def as_number(flag: bool) -> int:
    return flag


def inverts_a_bool(scratch: Scratch) -> int:
    return ~scratch.flag


def sets_on_one_path(scratch: Scratch) -> int:
    if scratch.flag:
        value = 1
    return value


def reads_after_an_empty_loop(scratch: Scratch) -> int:
    for lane in range(scratch.byte):
        scratch.int8s[lane] = 0
    return lane


def reads_the_round_before(scratch: Scratch) -> None:
    for lane in range(4):
        if scratch.flag:
            scratch.byte = last  # noqa: F821
        last = lane  # noqa: F841


def passes_an_int_for_a_bool(scratch: Scratch) -> int:
    return as_number(flag=scratch.byte)


def passes_a_float_for_an_int(scratch: Scratch) -> int:
    return halves(scratch.floats[0])[0]


def passes_a_float_to_a_primitive(scratch: Scratch) -> int:
    return language.count_bits(scratch.byte / 2)


def returns_an_int_for_a_bool(scratch: Scratch) -> bool:
    return scratch.flag and scratch.byte


@kernel
def misfilled(value: int) -> Found:
    return Found(value, value)


def returns_one_in_a_tuple(scratch: Scratch) -> int:
    return misfilled(scratch.byte).is_found


def stores_a_float_in_an_int(scratch: Scratch) -> None:
    scratch.byte /= 2


def stores_a_float_among_ints(scratch: Scratch) -> None:
    scratch.int8s[0] = 0.5


def indexes_with_a_float(scratch: Scratch) -> int:
    return scratch.int8s[scratch.byte / 8]


def counts_to_a_float(scratch: Scratch) -> None:
    for lane in range(scratch.byte / 8):
        scratch.int8s[lane] = 0


def may_take_a_reciprocal(scratch: Scratch) -> float:
    return 2 ** scratch.int8s[0]


def compares_identities(scratch: Scratch) -> bool:
    return scratch.byte is scratch.int8s[0]


def calls_another_builtin(scratch: Scratch) -> int:
    return pow(2, scratch.int8s[0])


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (reads_from_the_end, "reads_from_the_end is refused: the index -1 is out of bounds"),
        (writes_past_the_end, "the index 2 is out of bounds"),
        (reads_a_table_from_the_end, "the index -1 is out of bounds"),
        (reads_a_table_that_overflows, "does not fit its type"),
        (raises, "would ignore `raise`"),
        (needs_the_sign_bit, "does not fit a signed 64 bits"),
        (adds_floats_to_integers, "does not fit in"),
        (misreads_a_block, "must hold"),
        (misreads_a_flag, "must hold"),
        (multiplies_unequal_rows, "does not fit in"),
        (inverts_a_bool, "`~` on a bool"),
        (sets_on_one_path, "`value` may be read before it is set"),
        (reads_after_an_empty_loop, "`lane` may be read before it is set"),
        (reads_the_round_before, "last"),
        (passes_an_int_for_a_bool, "int is given for bool"),
        (passes_a_float_for_an_int, "float is given for int"),
        (passes_a_float_to_a_primitive, "float is given for int"),
        (returns_an_int_for_a_bool, "int is given for bool"),
        (returns_one_in_a_tuple, "misfilled is refused: .*conversion"),
        (stores_a_float_in_an_int, "float is given for int"),
        (stores_a_float_among_ints, "float is given for int"),
        (indexes_with_a_float, "float is given for int"),
        (counts_to_a_float, "float is given for int"),
        (may_take_a_reciprocal, "if the exponent is negative"),
        (compares_identities, "not with `is`"),
        (calls_another_builtin, "cannot call pow"),
    ],
)
def test_the_compiler_refuses(function, cause):
    unit = Unit("refused", __name__)
    unit.entry(kernel(function))
    with pytest.raises((TypeError, OverflowError), match=cause):
        compile_unit(unit)


def test_an_entry_point_that_ctypes_could_not_call_is_refused():
    def returns_a_pair(scratch: Scratch) -> tuple[int, int]: ...

    def lacks_an_annotation(scratch: Scratch, index) -> int: ...

    for function in returns_a_pair, lacks_an_annotation:
        with pytest.raises(TypeError, match=function.__name__):
            Unit("refused", __name__).entry(function)


@record
class Plain(Record):
    value: int

    @kernel
    def worth(self) -> int:
        return 1


class Dearer(Plain):
    @kernel
    def worth(self) -> int:
        return 2


def weighs(plain: Plain, count: int, flag: bool) -> int:
    return plain.worth() * count + flag


@pytest.mark.parametrize(
    "arguments",
    [
        (Plain(), 1, 2),
        (Plain(), 1.5, True),
        (Plain(), 1 << 63, True),
        (None, 1, True),
        (Dearer(), 1, True),
    ],
)
def test_an_entry_point_refuses_what_machine_code_would_see_otherwise(arguments):
    entry = Unit("refused", __name__).entry(weighs)
    assert entry(Plain(), 3, True) == 4
    with pytest.raises(TypeError):
        entry(*arguments)


def complaint(program, **environment):
    command, env = [sys.executable, "-c", program], os.environ | environment
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True).stderr


def test_bounds_checks_refuse_a_negative_index_in_the_interpreter_too():
    program = "from tests.movegen.jit.tiny import *; doubled(Row(), 2); doubled(Row(), -1)"
    assert "IndexError: the index -1 is negative" in complaint(program, NUMBA_BOUNDSCHECK="1")


def test_a_numba_that_lacks_a_part_that_we_replace_is_refused():
    program = (
        "from numba.core.interpreter import Interpreter;"
        "del Interpreter._remove_unused_temporaries; import movegen.jit.compiler"
    )
    assert "has no Interpreter._remove_unused_temporaries" in complaint(program)
