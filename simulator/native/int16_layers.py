"""Rows of 64 fixed-point numbers, and the layers of a small network on them.

All is whole-number arithmetic that wraps or saturates in a defined way, so every processor gives
the same answer. Each function is written twice: in numpy, and as vector code for the compiler.
"""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model
from numpy.typing import NDArray

from simulator.native.four import Four
from simulator.native.intrinsics import compile_as

Tensor = NDArray[np.int16]  # 1 or 4 rows; when compiled, one long vector
WIDTH, ROWS = 64, 4
ONE, WEIGHT_BITS = 1024, 11  # 1.0 in a tensor, and the binary places of a weight
LARGEST = 2**15 - 1
_TILE = 16  # outputs whose weights for two inputs fill a cache line
_BLOCK = 8  # numbers of a row that fill a small register
_LIMIT = np.float32(LARGEST)


def layer_layout(outputs: int) -> np.dtype[Any]:
    """A layer's weights, in tiles of outputs. Each tile runs through the inputs two at a time,
    as one instruction takes them."""
    tiles = (outputs // _TILE, WIDTH // 2, _TILE, 2)
    return np.dtype([("bias", "<i4", outputs), ("shared", "<i2", tiles), ("own", "<i2", tiles)])


def tiled(matrix: NDArray[Any]) -> NDArray[Any]:
    """From weights by input and output."""
    return matrix.reshape(WIDTH // 2, 2, -1, _TILE).transpose(2, 0, 3, 1)


def as_matrix(tiles: NDArray[Any]) -> NDArray[Any]:
    return tiles.transpose(1, 3, 0, 2).reshape(WIDTH, -1)


def quantized(values: Any) -> Tensor:
    """Nested tuples of plain numbers make one row, and of Fours four. Zeros fill the rest."""
    columns = [Four(each).values.reshape(-1) for each in _leaves(values)]
    _check_width(len(columns))
    tensor = np.zeros((len(columns[0]), WIDTH), np.int16)
    tensor[:, : len(columns)] = (np.transpose(columns) * np.float32(ONE)).clip(-_LIMIT, _LIMIT)
    return tensor


def _check_width(features: int) -> None:
    if features > WIDTH:
        raise OverflowError(f"{features} features do not fit the {WIDTH} inputs of a layer")


def _leaves(values: Any) -> Iterator[Any]:
    for each in values:
        yield from _leaves(each) if isinstance(each, tuple) else [each]


def pooled(rows: Tensor) -> Tensor:
    """One row: the mean of the four in its first half, and their maximum in its second."""
    means: NDArray[np.int32] = rows.sum(axis=0, dtype=np.int32) >> 2
    return np.array([np.where(np.arange(WIDTH) < WIDTH // 2, means, rows.max(axis=0))], np.int16)


def store(tensor: Tensor, array: Any) -> None:
    array.flat = tensor


def layer(outputs: int, rectified: bool) -> Callable[[int, Tensor, Tensor], Tensor]:
    """A layer that treats all rows alike: each has its own inputs, and those that they share."""
    layout, lowest = layer_layout(outputs), 0 if rectified else -LARGEST

    def apply(address: int, rows: Tensor, shared: Tensor) -> Tensor:
        (weights,) = np.frombuffer(ctypes.string_at(address, layout.itemsize), layout)
        sums = weights["bias"].astype(np.int64)
        for inputs, name in ((shared, "shared"), (rows, "own")):
            sums = sums + inputs.astype(np.int64) @ as_matrix(weights[name])
        tensor: Tensor = (
            (sums.astype(np.int32) >> WEIGHT_BITS).clip(lowest, LARGEST).astype(np.int16)
        )
        return tensor

    def typed(address: Any, rows: Any, shared: Any) -> Any:
        def emit(context: Any, builder: Any, *values: Any) -> Any:
            return _emit_layer(context, builder, layout, lowest, *values)

        return _TensorType(ROWS, outputs), emit

    compile_as(apply, typed)
    return apply


# The same operations for numba: their types, and the LLVM code that they compile to.

_I16, _I32, _FLOAT = ir.IntType(16), ir.IntType(32), ir.FloatType()


class _TensorType(types.Type):
    def __init__(self, rows: int, width: int) -> None:
        self.rows, self.width = rows, width
        super().__init__(f"Tensor({rows}, {width})")


@register_model(_TensorType)
class _TensorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, tensor: _TensorType) -> None:
        super().__init__(manager, tensor, ir.VectorType(_I16, tensor.rows * tensor.width))


def _same(element: Any, value: float, count: int) -> Any:
    return ir.VectorType(element, count)([value] * count)


def _pick(builder: Any, vector: Any, places: Any, more: Any = None) -> Any:
    mask = ir.VectorType(_I32, len(places))(list(places))
    return builder.shuffle_vector(vector, more or vector, mask)


def _joined(builder: Any, vectors: list[Any]) -> Any:
    """A power of two of equal vectors, end to end."""
    while len(vectors) > 1:
        both = range(2 * vectors[0].type.count)
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [_pick(builder, one, both, other) for one, other in pairs]
    return vectors[0]


def _as(builder: Any, convert: str, vector: Any, element: Any) -> Any:
    return getattr(builder, convert)(vector, ir.VectorType(element, vector.type.count))


def _clamped(builder: Any, vector: Any, low: float, high: float) -> Any:
    element, count = vector.type.element, vector.type.count
    compare = builder.fcmp_ordered if element == _FLOAT else builder.icmp_signed
    for order, bound in ((">", _same(element, low, count)), ("<", _same(element, high, count))):
        vector = builder.select(compare(order, vector, bound), vector, bound)
    return vector


def _in_memory(builder: Any, vector: Any) -> Any:
    with builder.goto_entry_block():
        slot = builder.alloca(vector.type)
        slot.align = 64
    builder.store(vector, slot, align=64)
    return builder.ptrtoint(slot, cgutils.intp_t)


def _stepped(builder: Any, address: Any, index: Any, stride: int) -> Any:
    return builder.add(address, builder.mul(index, index.type(stride)))


def _pointer(builder: Any, kind: Any, address: Any, offset: int) -> Any:
    return builder.inttoptr(builder.add(address, address.type(offset)), kind.as_pointer())


def _load(builder: Any, kind: Any, address: Any, offset: int = 0) -> Any:
    return builder.load(_pointer(builder, kind, address, offset), align=2)


def _typed_quantized(values: Any) -> Any:
    def leaves(context: Any, builder: Any, kind: Any, value: Any) -> Iterator[Any]:
        if isinstance(kind, types.BaseTuple):
            for part in zip(kind, cgutils.unpack_tuple(builder, value), strict=True):
                yield from leaves(context, builder, *part)
        else:
            yield value if rows == ROWS else context.cast(builder, value, kind, types.float32)

    def emit(context: Any, builder: Any, value: Any) -> Any:
        columns = list(leaves(context, builder, values, value))
        _check_width(len(columns))
        columns += [columns[0].type(None)] * (WIDTH - len(columns))
        if rows == ROWS:
            return _by_row(builder, columns)
        numbers = ir.VectorType(_FLOAT, WIDTH)(None)
        for place, number in enumerate(columns):
            numbers = builder.insert_element(numbers, number, _I32(place))
        return _fixed(builder, numbers)

    first = values
    while isinstance(first, types.BaseTuple):
        first = first[0]
    rows = 1 if isinstance(first, types.Number | types.Boolean) else ROWS
    return _TensorType(rows, WIDTH), emit


def _fixed(builder: Any, numbers: Any) -> Any:
    numbers = builder.fmul(numbers, _same(_FLOAT, ONE, numbers.type.count))
    whole = _as(builder, "fptosi", _clamped(builder, numbers, -LARGEST, LARGEST), _I32)
    return _as(builder, "trunc", whole, _I16)


def _by_row(builder: Any, columns: list[Any]) -> Any:
    """Transposes a block of columns at a time: all at once would overflow the registers."""
    tensor, block = ir.VectorType(_I16, ROWS * WIDTH), ir.VectorType(_FLOAT, ROWS * _BLOCK)
    source = _in_memory(builder, cgutils.pack_array(builder, columns))
    target = _in_memory(builder, tensor(ir.Undefined))
    with cgutils.for_range(builder, cgutils.intp_t(WIDTH // _BLOCK)) as loop:
        numbers = _load(builder, block, _stepped(builder, source, loop.index, 4 * block.count))
        whole, start = _fixed(builder, numbers), _stepped(builder, target, loop.index, 2 * _BLOCK)
        for row in range(ROWS):
            part = _pick(builder, whole, range(row, block.count, ROWS))
            builder.store(part, _pointer(builder, part.type, start, 2 * WIDTH * row), align=2)
    return _load(builder, tensor, target)


def _emit_pooled(_: Any, builder: Any, tensor: Any) -> Any:
    def halves(start: int) -> list[Any]:
        places = (range(row * WIDTH + start, row * WIDTH + start + half) for row in range(ROWS))
        return [_pick(builder, tensor, each) for each in places]

    half = WIDTH // 2
    total, (most, *others) = _same(_I32, 0, half), halves(half)
    for each in halves(0):
        total = builder.add(total, _as(builder, "sext", each, _I32))
    for each in others:
        most = builder.select(builder.icmp_signed(">", each, most), each, most)
    mean = _as(builder, "trunc", builder.ashr(total, _same(_I32, 2, half)), _I16)
    return _joined(builder, [mean, most])


def _emit_layer(
    context: Any, builder: Any, layout: Any, lowest: int, address: Any, rows: Any, shared: Any
) -> Any:
    features = context.codegen().magic_tuple()[2]
    lanes = 16 if "+avx512bw" in features else 8 if "+avx2" in features else 4
    outputs, register = layout["bias"].shape[0], ir.VectorType(_I32, lanes)
    starts = range(0, outputs, lanes)
    together = ROWS if lanes == 16 else 1  # as many rows as have room for their sums in registers

    def accumulated(name: str, inputs: list[Any], sums: list[Any]) -> list[list[Any]]:
        """Adds each row's part to the sums. Many inputs are zero, and their weights stay unread."""
        slots = [[cgutils.alloca_once_value(builder, each) for each in sums] for _ in inputs]
        with _nonzero_pairs(builder, inputs) as (index, pairs):
            line = _stepped(builder, address, index, 4 * _TILE)
            repeated = [_pick(builder, pair, [0, 1] * lanes) for pair in pairs]
            for start, by_row in zip(starts, zip(*slots, strict=True), strict=True):
                tile, place = divmod(start, _TILE)
                at = layout.fields[name][1] + 2 * (tile * WIDTH * _TILE + 2 * place)
                weights = _load(builder, repeated[0].type, line, at)
                for pair, slot in zip(repeated, by_row, strict=True):
                    products = _pair_products(builder, pair, weights)
                    builder.store(builder.add(builder.load(slot), products), slot)
        return [[builder.load(slot) for slot in row] for row in slots]

    biases = [_load(builder, register, address, 4 * start) for start in starts]
    (common,), totals, results = accumulated("shared", [shared], biases), [], []
    inputs = [_pick(builder, rows, range(row * WIDTH, (row + 1) * WIDTH)) for row in range(ROWS)]
    for row in range(0, ROWS, together):
        totals += accumulated("own", inputs[row : row + together], common)
    for total in (_joined(builder, each) for each in totals):
        total = builder.ashr(total, _same(_I32, WEIGHT_BITS, outputs))
        # The clamp and the truncation become one instruction.
        saturated = _clamped(builder, total, -LARGEST - 1, LARGEST)
        results.append(_as(builder, "trunc", saturated, _I16))
    return _clamped(builder, _joined(builder, results), lowest, LARGEST)


@contextmanager
def _nonzero_pairs(builder: Any, rows: list[Any]) -> Iterator[tuple[Any, list[Any]]]:
    """A loop over the neighbours that are not zero in all rows: their index, and each row's two."""
    pairs = builder.bitcast(reduce(builder.or_, rows), ir.VectorType(_I32, WIDTH // 2))
    stored, two = [_in_memory(builder, row) for row in rows], ir.VectorType(_I16, 2)
    is_set = builder.icmp_signed("!=", pairs, pairs.type(None))
    todo = cgutils.alloca_once_value(builder, builder.bitcast(is_set, _I32))
    test, body, end = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    bits = builder.load(todo)
    builder.cbranch(cgutils.is_not_null(builder, bits), body, end)
    builder.position_at_end(body)
    builder.store(builder.and_(bits, builder.sub(bits, _I32(1))), todo)
    index = builder.zext(builder.cttz(bits, cgutils.true_bit), cgutils.intp_t)
    yield index, [_load(builder, two, _stepped(builder, row, index, 4)) for row in stored]
    builder.branch(test)
    builder.position_at_end(end)


def _pair_products(builder: Any, one: Any, other: Any) -> Any:
    """Multiplies, and adds neighbours: LLVM makes this one instruction where there is one."""
    products = builder.mul(*(_as(builder, "sext", each, _I32) for each in (one, other)))
    count = products.type.count
    return builder.add(*(_pick(builder, products, range(odd, count, 2)) for odd in (0, 1)))


def _typed_copy(tensor: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, vector: Any, target: Any) -> Any:
        data = context.make_array(array)(context, builder, target).data
        builder.store(vector, builder.bitcast(data, vector.type.as_pointer()), align=2)
        return context.get_dummy_value()

    return types.none, emit


compile_as(quantized, _typed_quantized)
compile_as(pooled, lambda rows: (_TensorType(1, WIDTH), _emit_pooled))
compile_as(store, _typed_copy)
