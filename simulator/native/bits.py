"""Sets of cards as the bits of a word, without the branches that a loop would mispredict."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload

from simulator.native.jit import HELPER, inlined

_NTH_IN_BYTE = np.array(
    [([bit for bit in range(8) if byte >> bit & 1] + [0] * 8)[:8] for byte in range(256)], np.int8
)


def count(bits: int) -> int:
    return int(bits).bit_count()


@intrinsic
def _population(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


overload(count, inline="always")(lambda bits: lambda bits: _population(bits))


@inlined
def bit(member: int, when: bool = True) -> int:
    """The set of one member, or else the empty set."""
    return int(when) << member


@inlined
def has(bits: int, member: int) -> bool:
    return bool(bits >> member & 1)


@inlined
def both(one: bool, other: bool) -> bool:
    """`and`, for conditions that the processor could not predict."""
    return one & other


def unlikely(condition: int) -> bool:
    """`bool`, which tells the compiler to favour the path on which it is false."""
    return bool(condition)


@intrinsic
def _expect_false(_: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = ir.FunctionType(cgutils.bool_t, [cgutils.bool_t] * 2)
        expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
        is_true = context.is_true(builder, condition, values[0])
        return builder.call(expect, [is_true, cgutils.false_bit])

    return types.boolean(condition), emit


overload(unlikely, inline="always")(lambda condition: lambda condition: _expect_false(condition))


@inlined
def lowest(bits: int) -> int:
    return count(~bits & (bits - 1))


@inlined
def nth(bits: int, index: int) -> int:
    """The position of set bit number `index`, in a set of at most 24 bits."""
    if bits >> 24:
        raise OverflowError("bits.nth takes sets of at most 24 bits")
    return _nth(bits, index)


def _nth(bits: int, index: int) -> int:
    skipped = 8 * (index >= count(bits & 0xFF)) + 8 * (index >= count(bits & 0xFFFF))
    index -= count(bits & ((1 << skipped) - 1))
    return skipped + int(_NTH_IN_BYTE[bits >> skipped & 0xFF, index & 7])


@intrinsic
def _deposit(_: Any, source: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = ir.FunctionType(cgutils.intp_t, [cgutils.intp_t] * 2)
        pdep = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.call(pdep, values)

    return types.int64(types.int64, types.int64), emit


@overload(_nth, HELPER, strict=False)
def _(bits: Any, index: Any) -> Any:
    """One instruction does it, on processors that have it."""
    has_pdep = "+bmi2" in cpu_target.target_context.codegen().magic_tuple()[2]
    return (lambda bits, index: lowest(_deposit(1 << index, bits))) if has_pdep else _nth
