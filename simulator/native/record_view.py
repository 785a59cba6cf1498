"""A read-only view of two records, which behaves the same in Python and compiled.

Compiled, it is two pointers. It shows the fields of both records, and under `params` it names the
numbers in the second one's `_params`. `_table` and `_seat` are the records themselves.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple, TypeVar

import numba
import numpy as np
from numba.core import cgutils, ir, ir_utils, rewrites, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_cast,
    lower_getattr_generic,
    models,
    overload,
    register_model,
)
from numba.np.arrayobj import populate_array


class ViewLayout(NamedTuple):
    """Which records a kind of view shows, and how."""

    name: str
    records: tuple[np.dtype[Any], np.dtype[Any]]
    writable: frozenset[str]
    by_seat: frozenset[str]  # arrays that are cut to the length in the field `players`
    by_card: frozenset[str]  # arrays whose last axis is cut to the field `rules._width`
    players: range  # the values that this field can have
    known: tuple[tuple[str, int], ...] = ()  # fields that the compiler takes to have these values


class _Fields:
    def __init__(self, layout: ViewLayout, *records: Any) -> None:
        self.__dict__.update(_layout=layout, _records=records)

    def __getattr__(self, name: str) -> Any:
        for record in vars(self).get("_records", ()):  # it has none while it is being copied
            if name in record.dtype.fields:
                break
        else:
            raise AttributeError(f"the view has no field {name!r}")
        value = record[name]
        if isinstance(value, np.void):
            value = _Fields(self._layout, value)
        elif isinstance(value, np.ndarray):
            value = value[: self.players] if name in self._layout.by_seat else value
            if name in self._layout.by_card:
                value = value[..., : getattr(self, "rules", self)._width]
            value.flags.writeable = name in self._layout.writable
        else:
            return value.item()
        self.__dict__[name] = value  # arrays follow the game by themselves
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("the view is read-only; keep your own notes in view.memory")


class RecordView(_Fields):
    layout: ClassVar[ViewLayout]
    params: Any

    def __init__(self, table: Any, seat: Any, params: Any, connect: Any = None) -> None:
        """`connect(table, seat)` renews the addresses in the records of a copy."""
        super().__init__(self.layout, table, seat)
        self.__dict__.update(params=params, _table=table, _seat=seat, _connect=connect)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy shows the game as it stands now, and does not follow it."""
        data = [record.tobytes() for record in self._records]
        return _copied, (type(self), data, vars(self.params), self._connect)


def _copied(kind: type[RecordView], data: list[bytes], params: Any, connect: Any) -> RecordView:
    pairs = zip(map(bytearray, data), kind.layout.records, strict=True)
    table, seat = (np.frombuffer(*each)[0] for each in pairs)
    if connect:
        connect(table, seat)
    return kind(table, seat, Parameters(params), connect)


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


AnyView = TypeVar("AnyView", bound=RecordView)


def rebound(view: AnyView, table: Any, seat: Any) -> AnyView:
    """The same kind of view, on other records."""
    return type(view)(table, seat, view.params, view._connect)


# The same operations for numba: their types, and the LLVM code that they compile to.


class _ViewType(types.Type):
    def __init__(
        self, name: str, layout: ViewLayout, records: tuple[Any, ...], params: Any = None
    ) -> None:
        self.layout, self.records, self.params = layout, records, params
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
                    field = _ViewType(f"{self.name}.{name}", self.layout, (field,))
                elif isinstance(field, types.Array):
                    readonly = name not in self.layout.writable
                    order = "A" if name in self.layout.by_card and field.ndim > 1 else "C"
                    field = types.Array(field.dtype, field.ndim, order, readonly)
                return part, field
        return 0, None


@cache
def view_type(layout: ViewLayout, parameter_names: tuple[str, ...] = ()) -> Any:
    """Views differ in what `params` holds, but all are the same two pointers."""
    label = ",".join(parameter_names)
    named = numba.from_dtype(np.dtype([(name, float) for name in parameter_names]))
    params = _ViewType(f"params({label})", layout._replace(known=()), (named,))
    records = tuple(map(numba.from_dtype, layout.records))
    return _ViewType(f"{layout.name}({label})", layout, records, params)


def narrowed(view: Any, parameter_names: tuple[str, ...]) -> Any:
    """The type of a view with only its first parameters, if they are these. Otherwise None."""
    if not (isinstance(view, _ViewType) and view.params):
        return None
    first = view.params.records[0].dtype.names[: len(parameter_names)]
    return view_type(view.layout, parameter_names) if first == parameter_names else None


lower_cast(_ViewType, _ViewType)(lambda context, builder, source, target, pointers: pointers)


@register_model(_ViewType)
class _ViewModel(models.StructModel):
    def __init__(self, manager: Any, view: _ViewType) -> None:
        members = [(f"part{index}", record) for index, record in enumerate(view.records)]
        super().__init__(manager, view, members)

    # Returned as the pointers that it is: by default numba would copy the records.
    def get_return_type(self) -> Any:
        return self.get_value_type()

    def as_return(self, _: Any, value: Any) -> Any:
        return value

    from_return = as_return


@infer_getattr
class _ViewAttributes(AttributeTemplate):
    key = _ViewType

    def generic_resolve(self, view: _ViewType, name: str) -> Any:
        return view.find(name)[1]


@lower_getattr_generic(_ViewType)
def _read(context: Any, builder: Any, view: _ViewType, value: Any, name: str) -> Any:
    part, result = view.find(name)
    record, pointer = view.records[part], builder.extract_value(value, part)
    if isinstance(result, types.Record):
        return pointer
    field = "_params" if name == "params" else name

    def start(pointee: Any) -> Any:
        return cgutils.get_record_member(builder, pointer, record.offset(field), pointee)

    if isinstance(result, _ViewType):
        inner = start(context.get_data_type(result.records[0]))
        return cgutils.make_anonymous_struct(builder, [inner])
    if name in dict(view.layout.known):
        return context.get_constant(result, dict(view.layout.known)[name])
    if not isinstance(result, types.Array):
        number = builder.load(start(context.get_data_type(result)))
        if name == "players" and view.params:  # loops over the seats are short
            possible = view.layout.players
            limits = [number.type(possible.start), number.type(possible.stop)]
            number.set_metadata("range", builder.module.add_metadata(limits))
        return number
    nested = record.typeof(field)
    shape = [cgutils.intp_t(size) for size in nested.shape]
    if name in view.layout.by_seat:
        shape[0] = _read(context, builder, view, value, "players")
    if name in view.layout.by_card:
        shape[-1] = _width(context, builder, view, value)
    array = context.make_array(result)(context, builder)
    data = start(context.get_data_type(result.dtype))
    strides = [cgutils.intp_t(stride) for stride in nested.strides]
    populate_array(array, data, shape, strides, result.dtype.bitwidth // 8, meminfo=None)
    return array._getvalue()


def _width(context: Any, builder: Any, view: _ViewType, value: Any) -> Any:
    if rules := view.find("rules")[1]:
        view, value = rules, _read(context, builder, view, value, "rules")
    return _read(context, builder, view, value, "_width")


@rewrites.register_rewrite("before-inference")
class _FoldKnownFields(rewrites.Rewrite):
    """Makes constants of a view's private `known` fields. numba then drops the dead branches."""

    def __init__(self, state: Any) -> None:
        arguments = state.get("args") or ()  # a comprehension has none
        views = (each for each in arguments if isinstance(each, _ViewType))
        self.known = {k: value for view in views for k, value in view.layout.known if k[0] == "_"}

    def match(self, function: Any, block: Any, *_: Any) -> bool:
        self.function, self.block = function, block
        self.found = [
            each
            for each in block.find_insts(ir.Assign)
            if getattr(each.value, "op", "") == "getattr" and each.value.attr in self.known
        ]
        return bool(self.found)

    def apply(self) -> Any:
        for each in self.found:
            each.value = ir.Const(self.known[each.value.attr], each.loc)
        self.function._definitions = ir_utils.build_definitions(self.function.blocks)
        return self.block


@intrinsic
def _rebound(_: Any, view: Any, table: Any, seat: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, values[1:])

    return view(view, table, seat), emit


overload(rebound)(lambda view, table, seat: lambda view, table, seat: _rebound(view, table, seat))
