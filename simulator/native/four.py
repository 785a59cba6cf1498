"""Four numbers, one for each row or colour, that are computed together.

They have single precision, and are one SIMD register when compiled. They take + - * / with each
other and with plain numbers, `values[row]`, and the functions below.
"""

import operator
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from simulator.native.jit import inlined


class Four:
    def __init__(self, values: Any) -> None:
        self.values: Any = np.asarray(
            values.values if isinstance(values, Four) else values, np.float32
        )

    __array_ufunc__ = None  # so that a numpy number on the left defers to us

    def __getitem__(self, place: int) -> float:
        return float(self.values[place % 4])

    def __add__(self, other: "Four | float") -> "Four":
        return _apply(np.add, self, other)

    def __sub__(self, other: "Four | float") -> "Four":
        return _apply(np.subtract, self, other)

    def __rsub__(self, other: float) -> "Four":
        return _apply(np.subtract, other, self)

    def __mul__(self, other: "Four | float") -> "Four":
        return _apply(np.multiply, self, other)

    def __truediv__(self, other: "Four | float") -> "Four":
        return _apply(np.divide, self, other)

    def __rtruediv__(self, other: float) -> "Four":
        return _apply(np.divide, other, self)

    __radd__, __rmul__ = __add__, __mul__


def _apply(function: Callable[..., Any], *arguments: Four | float) -> Four:
    return Four(function(*(Four(each).values for each in arguments)))


def of(first: float, second: float, third: float, fourth: float) -> Four:
    return Four([first, second, third, fourth])


def larger(one: Four | float, other: Four | float) -> Four:
    return _apply(np.maximum, one, other)


def smaller(one: Four | float, other: Four | float) -> Four:
    return _apply(np.minimum, one, other)


def where(condition: Four, yes: Four | float, no: Four | float) -> Four:
    """`yes` where the condition is above 0, and `no` elsewhere."""
    return _apply(np.where, larger(condition, 0), yes, no)


def root(values: Four) -> Four:
    return _apply(np.sqrt, values)


def only(place: int) -> Four:
    """1 in one place, and 0 in the others. All 0 for NONE."""
    return Four(np.arange(4) == place)


def _first_not_below(values: Four, bar: Four) -> int:
    return int(np.argmin([*(values.values < bar.values)[:3], False]))


def _rotated(values: Four) -> Four:
    return Four(values.values[[1, 2, 3, 0]])


@inlined
def same(value: float) -> Four:
    return of(value, value, value, value)


@inlined
def total(values: Four) -> float:
    pairs = values + _rotated(_rotated(values))
    return (pairs + _rotated(pairs))[0]


@inlined
def highest_other(values: Four) -> Four:
    """In each place, the highest of the other three."""
    following = _rotated(values)
    return larger(larger(following, _rotated(following)), _rotated(_rotated(following)))


@inlined
def highest(values: Four) -> float:
    return larger(values, highest_other(values))[0]


@inlined
def best(values: Four) -> int:
    """The first place that holds the highest value."""
    return _first_not_below(values, highest_other(values))


# The same operations for numba: their types, and the LLVM code that they compile to.


class _FourType(types.Type):
    pass


_FOUR, _VECTOR = _FourType("Four"), ir.VectorType(ir.FloatType(), 4)
register_model(_FourType)(lambda manager, four: models.PrimitiveModel(manager, four, _VECTOR))


def _lower(function: Any, signatures: list[Any], emit: Callable[..., Any]) -> None:
    infer_global(function)(type("Template", (ConcreteTemplate,), {"cases": signatures}))
    for each in signatures:
        lower_builtin(function, *each.args)(lambda _, builder, __, values: emit(builder, *values))


def _lower_mixed(function: Any, count: int, emit: Callable[..., Any]) -> None:
    """For arguments of which some may be plain numbers, which then stand in all four places."""
    mixes = [kinds for kinds in product((_FOUR, types.float64), repeat=count) if _FOUR in kinds]

    def spread(builder: Any, value: Any) -> Any:
        if value.type == _VECTOR:
            return value
        return _packed(builder, [builder.fptrunc(value, _VECTOR.element)] * 4)

    def emit_mixed(builder: Any, *values: Any) -> Any:
        return emit(builder, *(spread(builder, each) for each in values))

    _lower(function, [_FOUR(*kinds) for kinds in mixes], emit_mixed)


def _packed(builder: Any, numbers: Sequence[Any]) -> Any:
    vector = ir.VectorType(numbers[0].type, 4)(None)
    for place, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, cgutils.int32_t(place))
    return vector


def _gather(builder: Any, *numbers: Any) -> Any:
    """Packs first, so that one instruction converts all four."""
    if isinstance(numbers[0].type, ir.IntType):
        narrow = [builder.trunc(each, cgutils.int32_t) for each in numbers]
        return builder.sitofp(_packed(builder, narrow), _VECTOR)
    packed = _packed(builder, numbers)
    return packed if packed.type == _VECTOR else builder.fptrunc(packed, _VECTOR)


def _item(builder: Any, vector: Any, place: Any) -> Any:
    number = builder.extract_element(vector, builder.and_(place, place.type(3)))
    return builder.fpext(number, ir.DoubleType())


def _root(builder: Any, vector: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.sqrt.v4f32"), [vector]
    )


def _only(builder: Any, place: Any) -> Any:
    places = _packed(builder, [builder.trunc(place, cgutils.int32_t)] * 4)
    here = builder.icmp_signed("==", places, _PLACES([0, 1, 2, 3]))
    return builder.select(here, _VECTOR([1.0] * 4), _VECTOR(None))


def _first(builder: Any, values: Any, bar: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_unordered(">=", values, bar), ir.IntType(4))
    bits = builder.or_(builder.zext(mask, cgutils.intp_t), cgutils.intp_t(8))
    return builder.cttz(bits, cgutils.true_bit)


_PLACES = ir.VectorType(cgutils.int32_t, 4)
_ONE_ON = _PLACES([1, 2, 3, 0])
_lower(only, [_FOUR(types.int64)], _only)
_lower(_first_not_below, [types.int64(_FOUR, _FOUR)], _first)
_lower(of, [_FOUR(*[kind] * 4) for kind in (types.float64, types.float32, types.int64)], _gather)
_lower(root, [_FOUR(_FOUR)], _root)
_lower(_rotated, [_FOUR(_FOUR)], lambda builder, four: builder.shuffle_vector(four, four, _ONE_ON))
_lower(operator.getitem, [types.float64(_FOUR, types.int64)], _item)
_lower_mixed(operator.add, 2, ir.IRBuilder.fadd)
_lower_mixed(operator.sub, 2, ir.IRBuilder.fsub)
_lower_mixed(operator.mul, 2, ir.IRBuilder.fmul)
_lower_mixed(operator.truediv, 2, ir.IRBuilder.fdiv)
_lower_mixed(larger, 2, lambda b, one, other: b.select(b.fcmp_ordered(">", one, other), one, other))
_lower_mixed(
    smaller, 2, lambda b, one, other: b.select(b.fcmp_ordered("<", one, other), one, other)
)
_lower_mixed(
    where, 3, lambda b, test, yes, no: b.select(b.fcmp_ordered(">", test, _VECTOR(None)), yes, no)
)
