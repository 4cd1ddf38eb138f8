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
from movegen.jit.lowering import ADDRESS, WORD, element_address

Emitter = Callable[..., Any]
AS_GIVEN = None


def primitive(function: Any, result: Any, *parameters: Any) -> Callable[[Emitter], None]:
    def register(emit: Emitter) -> None:
        @infer_global(function)
        class Typing(AbstractTemplate):
            def generic(self, args: Any, kws: Any) -> Any:
                return signature(result, *(p or a for p, a in zip(parameters, args, strict=True)))

        @lower_builtin(function, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            return emit(builder, *args) or context.get_dummy_value()

    return register


@primitive(language.lowest_bit, types.int64, types.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    never_zero = cgutils.true_bit
    return builder.cttz(bits, never_zero)


@primitive(language.wrap16, types.int64, types.int64)
def wrap16(builder: Any, value: Any) -> Any:
    return builder.sext(builder.trunc(value, ir.IntType(16)), WORD)


@primitive(language.wrap32, types.int64, types.int64)
def wrap32(builder: Any, value: Any) -> Any:
    return builder.sext(builder.trunc(value, ir.IntType(32)), WORD)


@primitive(language.single, types.float32, types.float32)
def single(builder: Any, value: Any) -> Any:
    return value


@primitive(language.read_shared, types.int64, AS_GIVEN, types.int64)
def read_shared(builder: Any, values: Any, index: Any) -> Any:
    address = element_address(builder, values, ctypes.c_int64, index)
    return builder.load_atomic(builder.bitcast(address, WORD.as_pointer()), "monotonic", 8)


@primitive(language.prefetch, types.none, AS_GIVEN)
def prefetch(builder: Any, address: Any) -> None:
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [ADDRESS, flag, flag, flag])
    for_reading, keep_near, data = flag(0), flag(3), flag(1)
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, for_reading, keep_near, data])
