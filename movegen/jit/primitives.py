"""The machine instructions behind the primitives of `language`. LLVM has them for any processor."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from movegen.jit import language
from movegen.jit.lowering import (
    ADDRESS,
    WORD,
    check_index,
    element_address,
    load,
    mark,
    stored_type,
)

Emitter = Callable[..., Any]
AS_GIVEN = None
PRIMITIVES: list[Any] = []


def primitive(function: Any, result: Any, *parameters: Any) -> Callable[[Emitter], None]:
    PRIMITIVES.append(function)

    def register(emit: Emitter) -> None:
        @infer_global(function)
        class Typing(AbstractTemplate):
            def generic(self, args: Any, kws: Any) -> Any:
                return signature(result, *(p or a for p, a in zip(parameters, args, strict=True)))

        @lower_builtin(function, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            return emit(builder, sig, *args) or context.get_dummy_value()

    return register


@primitive(language.lowest_bit, types.int64, types.int64)
def lowest_bit(builder: Any, sig: Any, bits: Any) -> Any:
    never_zero = cgutils.true_bit
    return builder.cttz(bits, never_zero)


@primitive(language.without_lowest_bit, types.int64, types.int64)
def without_lowest_bit(builder: Any, sig: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, WORD(1)))  # Unlike numba's, this sub may wrap.


@primitive(language.count_bits, types.int64, types.int64)
def count_bits(builder: Any, sig: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@primitive(language.wrap32, types.int64, types.int64)
def wrap32(builder: Any, sig: Any, value: Any) -> Any:
    return builder.sext(builder.trunc(value, ir.IntType(32)), WORD)


def require(values: Any, *elements: Any) -> None:
    """Refuse an array whose elements a primitive would misread."""
    if getattr(values, "element", None) not in elements:
        raise TypeError(f"{values} must hold {' or '.join(kind.__name__ for kind in elements)}")


def load_vector(builder: Any, address: Any, element: Any, lanes: int) -> Any:
    kind = ir.VectorType(stored_type(element), lanes)
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=ctypes.sizeof(element))


def call_llvm(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    shape = vectors[0].type
    kind = ir.FunctionType(result, [shape] * len(vectors))
    name = f"llvm.{name}.v{shape.count}i{shape.element.width}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), vectors)


def broadcast(builder: Any, value: Any, kind: Any) -> Any:
    first = builder.insert_element(kind(None), builder.trunc(value, kind.element), WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.count)(None))


@primitive(language.least_drop, types.int64, AS_GIVEN, types.int64, types.int64)
def least_drop(builder: Any, sig: Any, values: Any, start: Any, top: Any) -> Any:
    require(sig.args[0], language.int32)
    check_index(builder, start, sig.args[0].length - language.BLOCK + 1)
    address = element_address(builder, values, ctypes.c_int32, start)
    block = load_vector(builder, address, language.int32, language.BLOCK)
    drops = builder.sub(broadcast(builder, top, block.type), block)
    return builder.zext(call_llvm(builder, "vector.reduce.umin", ir.IntType(32), drops), WORD)


@primitive(language.clipped_square_dot, types.int64, AS_GIVEN, AS_GIVEN, types.int64)
def clipped_square_dot(builder: Any, sig: Any, levels: Any, weights: Any, ceiling: Any) -> Any:
    require(sig.args[0], language.int16)
    lanes = shared_lanes(sig.args[1], sig.args[0])
    shared_lanes(sig.args[0], sig.args[1])  # Neither may be the longer.
    levels, weights = (load_vector(builder, at, language.int16, lanes) for at in (levels, weights))
    narrow, wide = levels.type, ir.VectorType(ir.IntType(32), lanes)
    levels = call_llvm(builder, "smax", narrow, levels, narrow(None))
    levels = call_llvm(builder, "smin", narrow, levels, broadcast(builder, ceiling, narrow))
    weighted = builder.sext(builder.mul(levels, weights), wide)
    products = builder.mul(weighted, builder.sext(levels, wide))
    return builder.sext(call_llvm(builder, "vector.reduce.add", wide.element, products), WORD)


def load_row(builder: Any, address: Any, owner: Any, lanes: int) -> Any:
    """One labelled vector stays in registers from use to use. A loop over its lanes would not."""
    row = load_vector(builder, address, owner.element, lanes)
    mark(builder, row, owner.label)
    return row


def store_row(builder: Any, address: Any, owner: Any, row: Any) -> None:
    address = builder.bitcast(address, row.type.as_pointer())
    mark(builder, builder.store(row, address, align=ctypes.sizeof(owner.element)), owner.label)


def shared_lanes(target: Any, source: Any) -> int:
    require(source, *language.INTEGERS, language.float32)
    if target.element is not source.element or target.length < source.length:
        raise TypeError(f"{source} does not fit in {target}")
    return int(source.length)


def holds_floats(sig: Any) -> bool:
    return getattr(sig.args[0], "element", None) is language.float32


def change_row(operation: Any, builder: Any, sig: Any, sums: Any, row: Any) -> None:
    lanes = shared_lanes(*sig.args)
    total = load_row(builder, sums, sig.args[0], lanes)
    total = operation(total, load_row(builder, row, sig.args[1], lanes))
    store_row(builder, sums, sig.args[0], total)


@primitive(language.add_row, types.none, AS_GIVEN, AS_GIVEN)
def add_row(builder: Any, sig: Any, sums: Any, row: Any) -> None:
    change_row(builder.fadd if holds_floats(sig) else builder.add, builder, sig, sums, row)


@primitive(language.subtract_row, types.none, AS_GIVEN, AS_GIVEN)
def subtract_row(builder: Any, sig: Any, sums: Any, row: Any) -> None:
    change_row(builder.fsub if holds_floats(sig) else builder.sub, builder, sig, sums, row)


@primitive(language.copy_row, types.none, AS_GIVEN, AS_GIVEN)
def copy_row(builder: Any, sig: Any, copy: Any, row: Any) -> None:
    row = load_row(builder, row, sig.args[1], shared_lanes(*sig.args))
    store_row(builder, copy, sig.args[0], row)


@primitive(language.transpose_bits, types.none, AS_GIVEN, AS_GIVEN)
def transpose_bits(builder: Any, sig: Any, marks: Any, sets: Any) -> None:
    owner, words, lanes = sig.args[0], sig.args[1].element, 32
    require(owner, language.uint8)
    if sig.args[1].length != 8 or owner.length % lanes or owner.length > 8 * ctypes.sizeof(words):
        raise TypeError(f"{sig.args[1]} cannot fill {owner}")
    flags, row = ir.VectorType(ir.IntType(1), lanes), ir.VectorType(ir.IntType(8), lanes)
    for chunk in range(owner.length // lanes):
        total = row(None)
        for bit in range(8):
            start = element_address(builder, sets, words, WORD(bit))
            address = element_address(builder, start, language.uint32, WORD(chunk))
            bits = load(builder, address, language.uint32, sig.args[1].label)
            is_set = builder.bitcast(builder.trunc(bits, ir.IntType(lanes)), flags)
            total = builder.or_(total, builder.select(is_set, row([1 << bit] * lanes), row(None)))
        store_row(
            builder,
            element_address(builder, marks, language.uint8, WORD(chunk * lanes)),
            owner,
            total,
        )


@primitive(language.single, types.float32, types.float32)
def single(builder: Any, sig: Any, value: Any) -> Any:
    return value


@primitive(language.read_shared, types.int64, AS_GIVEN, types.int64)
def read_shared(builder: Any, sig: Any, values: Any, index: Any) -> Any:
    require(sig.args[0], language.int64)
    check_index(builder, index, sig.args[0].length)
    address = element_address(builder, values, ctypes.c_int64, index)
    return builder.load_atomic(builder.bitcast(address, WORD.as_pointer()), "monotonic", 8)


@primitive(language.prefetch, types.none, AS_GIVEN)
def prefetch(builder: Any, sig: Any, address: Any) -> None:
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [ADDRESS, flag, flag, flag])
    for_reading, keep_near, data = flag(0), flag(3), flag(1)
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, for_reading, keep_near, data])
