"""Giving a Python function its own machine code, and records that are found by their address."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numba.np.numpy_support import from_dtype


def compile_as(function: Any, typed: Callable[..., Any]) -> None:
    """From the arguments' types, `typed` gives the result's type and what emits its code."""

    @intrinsic
    def native(_: Any, arguments: Any) -> Any:
        result, emit = typed(*arguments)

        def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
            return emit(context, builder, *cgutils.unpack_tuple(builder, values[0]))

        return result(arguments), lower

    options = {"forceinline": True, "no_cfunc_wrapper": True}
    overload(function, options)(lambda *arguments: lambda *arguments: native(arguments))


def record_from(address: int, layout: np.dtype[Any]) -> Any:
    memory: Any = (ctypes.c_char * layout.itemsize).from_address(address)
    return np.frombuffer(memory, layout)[0]


def record_at(layout: np.dtype[Any]) -> Callable[[int], Any]:
    """`record_from` for one layout, as a function that compiled code can call too."""

    def find(address: int) -> Any:
        return record_from(address, np.dtype((np.record, layout)))

    record = from_dtype(layout)
    compile_as(find, lambda _: (record, lambda c, b, at: b.inttoptr(at, c.get_value_type(record))))
    return find
