"""The View: a read-only window on the table and on one seat, the same in Python and compiled.

It holds no way to reach the pile or another seat, and costs two pointers instead of a copy.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    overload,
    register_model,
)
from numba.np.arrayobj import populate_array

from simulator.engine.cards import MAX_PLAYERS, MIN_PLAYERS
from simulator.engine.state import SEAT, TABLE, Seat, Table

_WRITABLE = {"memory", "_stream", "_moves", "_take", "_herds"}
_BY_SEAT = {  # cut to the table size, so that `min(view.scores)` sees no empty seats
    *("takes", "face_down", "face_down_taken", "follower_rows", "cards_left"),
    *("herds", "chests", "chest_sizes", "scores"),
}


class _Window:
    def __init__(self, *records: Any) -> None:
        self.__dict__["_records"] = records

    def __getattr__(self, name: str) -> Any:
        for record in self._records:
            if name in record.dtype.fields:
                break
        else:
            raise AttributeError(f"the view has no field {name!r}")
        value = record[name]
        if isinstance(value, np.void):
            value = _Window(value)
        elif isinstance(value, np.ndarray):
            value = value[: self.players] if name in _BY_SEAT else value
            value.flags.writeable = name in _WRITABLE
        else:
            return value.item()
        self.__dict__[name] = value  # arrays follow the game by themselves
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("the view is read-only; keep your own notes in view.memory")


class View(Table, Seat, _Window):
    """What one player may know: the fields of `Table` and `Seat`, and the strategy's `params`."""

    params: Any
    _table: Table
    _seat: Seat

    def __init__(self, table: Any, seat: Any, params: Any) -> None:
        super().__init__(table, seat)
        self.__dict__.update(params=params, _table=table, _seat=seat)


class Parameters:
    def __init__(self, values: Mapping[str, float]) -> None:
        self.__dict__.update(values)

    def __getattr__(self, name: str) -> float:
        raise AttributeError(
            f"it has no parameter {name!r}; declare that in @strategy(...), or inherit it from the "
            "strategy that you call, as in @strategy(like=balanced)"
        )

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("parameters are read-only; keep your own notes in view.memory")


def moved(view: View, table: Table, seat: Seat) -> View:
    """The same strategy's view from another seat, or of another game."""
    return View(table, seat, view.params)


# The rest teaches numba the same.


class _WindowType(types.Type):
    def __init__(self, name: str, records: tuple[Any, ...], params: Any = None) -> None:
        self.records, self.params = records, params
        super().__init__(name)

    def find(self, name: str) -> tuple[int, Any]:
        """Which record holds an attribute, and the type under which it is handed out."""
        if self.params and name in ("_table", "_seat", "params"):
            part = int(name != "_table")
            return part, self.params if name == "params" else self.records[part]
        for part, record in enumerate(self.records):
            if name in record.fields:
                field = record.typeof(name)
                if isinstance(field, types.Record):
                    field = _WindowType(f"{self.name}.{name}", (field,))
                elif isinstance(field, types.Array):
                    field = types.Array(field.dtype, field.ndim, "C", name not in _WRITABLE)
                return part, field
        return 0, None


@cache
def view_type(parameter_names: tuple[str, ...] = ()) -> Any:
    """Strategies differ in what `params` holds, but all their views are the same two pointers."""
    label = ",".join(parameter_names)
    named = numba.from_dtype(np.dtype([(name, float) for name in parameter_names]))
    records = (numba.from_dtype(TABLE), numba.from_dtype(SEAT))
    return _WindowType(f"View({label})", records, _WindowType(f"params({label})", (named,)))


@register_model(_WindowType)
class _WindowModel(models.StructModel):
    def __init__(self, manager: Any, window: _WindowType) -> None:
        members = [(f"part{index}", record) for index, record in enumerate(window.records)]
        super().__init__(manager, window, members)

    # Returned as the pointers that it is: by default numba would copy the records.
    def get_return_type(self) -> Any:
        return self.get_value_type()

    def as_return(self, _: Any, value: Any) -> Any:
        return value

    from_return = as_return


@infer_getattr
class _WindowAttributes(AttributeTemplate):
    key = _WindowType

    def generic_resolve(self, window: _WindowType, name: str) -> Any:
        return window.find(name)[1]


@lower_getattr_generic(_WindowType)
def _read(context: Any, builder: Any, window: _WindowType, value: Any, name: str) -> Any:
    part, result = window.find(name)
    record, pointer = window.records[part], builder.extract_value(value, part)
    if isinstance(result, types.Record):
        return pointer
    field = "_params" if name == "params" else name

    def start(pointee: Any) -> Any:
        return cgutils.get_record_member(builder, pointer, record.offset(field), pointee)

    if isinstance(result, _WindowType):
        inner = start(context.get_data_type(result.records[0]))
        return cgutils.make_anonymous_struct(builder, [inner])
    if not isinstance(result, types.Array):
        number = builder.load(start(context.get_data_type(result)))
        if name == "players" and window.params:  # loops over the seats are short
            limits = [number.type(MIN_PLAYERS), number.type(MAX_PLAYERS + 1)]
            number.set_metadata("range", builder.module.add_metadata(limits))
        return number
    nested = record.typeof(field)
    shape = [cgutils.intp_t(size) for size in nested.shape]
    if name in _BY_SEAT:
        shape[0] = _read(context, builder, window, value, "players")
    array = context.make_array(result)(context, builder)
    data = start(context.get_data_type(result.dtype))
    strides = [cgutils.intp_t(stride) for stride in nested.strides]
    populate_array(array, data, shape, strides, result.dtype.bitwidth // 8, meminfo=None)
    return array._getvalue()


def _joined(view: Any, *arguments: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, values[-2:])

    return view(*arguments), emit


@intrinsic
def view_of(_: Any, table: Any, seat: Any) -> Any:
    """In compiled code, the view that the engine hands to a strategy."""
    return _joined(view_type(), table, seat)


@intrinsic
def _moved(_: Any, view: Any, table: Any, seat: Any) -> Any:
    return _joined(view, view, table, seat)


overload(moved)(lambda view, table, seat: lambda view, table, seat: _moved(view, table, seat))
