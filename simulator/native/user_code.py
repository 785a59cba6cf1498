"""Compiling a plain Python function, with the plain functions that it calls."""

import uuid
from collections.abc import Callable, Mapping
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import numba
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.extending import models, register_model, typeof_impl

from simulator.native.checks import CheckingCompiler
from simulator.native.jit import (
    FUNCTION,
    HELPER,
    Callee,
    compiled,
    helper,
    keep_on_disk,
    one_process_at_a_time,
    type_of_function,
)
from simulator.native.record_view import ViewLayout, narrowed, view_type
from simulator.version import VERSION

_KNOWN_TO_NUMBA = {"simulator", "numpy", "numba", "random", "math"}
_kept: list[Any] = []  # machine code lives only as long as its dispatcher
_users_helpers: list[dict[Any, Any]] = []  # only while compiling, since their globals may change


class NotWhole(TypeError):
    """A function may return something that a cast would silently turn into a whole number."""


class MachineCode(NamedTuple):
    address: int  # for `jit.call`
    uses_random: bool  # Python's or numpy's


def machine_code(
    function: Any,
    layout: ViewLayout,
    parameters: tuple[str, ...],
    yes_or_no: bool = False,
    key: str | None = None,
) -> MachineCode:
    """A function from a view to a whole number. It raises whatever stops the compiler.

    A user's code is kept on disk only with a `key`, which stands for it and all that it names.
    """
    view = view_type(layout, parameters)
    if _is_built_in(function):
        return MachineCode(_address(_built_in(function, view).overloads[view,]), False)
    if function.__code__.co_argcount > 1:
        function = _with_its_defaults(function)
    result = _compile(function, (view,), key)
    if (returned := result.signature.return_type) != types.int64:
        plain = getattr(returned, "type", returned)
        if not isinstance(plain, types.Integer | types.Boolean if yes_or_no else types.Integer):
            raise NotWhole(f"may return {returned}")
        result = _compile(function, types.int64(view), key)
    uses_random = "_random_state" in str(result.library._get_module_for_linking())
    return MachineCode(_address(result), uses_random)


def _address(result: Any) -> int:
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _with_its_defaults(function: Any) -> Any:
    return lambda view: function(view)


def _is_built_in(function: Any) -> bool:
    return str(function.__module__).startswith("strategies.")


@cache
def _built_in(function: Any, view: Any) -> Any:
    dispatcher: Any = compiled(function)
    with one_process_at_a_time(f"{function.__module__}.{function.__name__}-{view.layout.name}"):
        dispatcher.compile(types.int64(view))
    return dispatcher


def _compile(function: Any, signature: Any, key: str | None) -> Any:
    dispatcher = _dispatcher(function, FUNCTION)
    if key:
        keep_on_disk(dispatcher, f"{VERSION} {key}")
    with global_compiler_lock:
        _users_helpers.append({})
        try:
            dispatcher.compile(signature)
        finally:
            _users_helpers.pop()
    return next(iter(dispatcher.overloads.values()))


def _dispatcher(function: Any, options: dict[str, Any]) -> Any:
    """A user's code gets Python's checks."""
    checks = {"error_model": "python", "boundscheck": True, "pipeline_class": CheckingCompiler}
    parts = (function.__globals__, None, function.__defaults__, function.__closure__)
    copy = _uniquely_named(FunctionType(function.__code__, *parts))
    copy.__kwdefaults__ = function.__kwdefaults__
    _kept.append(numba.njit(copy, **options | checks))
    return _kept[-1]


def _uniquely_named(function: Any) -> Any:
    """Machine code is linked by name, so no two versions of a function may share one."""
    function.__qualname__, function.__module__ = f"plain_{uuid.uuid4().hex}", __name__
    return function


def numba_parts(value: Any, is_users: bool) -> list[Any]:
    """What decides the code of a `numba.njit` function. Empty for anything else."""
    if not isinstance(value, Dispatcher):
        return []
    if is_users and value._can_compile and value.overloads:
        raise TypeError("it has frozen its globals as they were when it was first called")
    declared = [] if value._can_compile else [*map(str, value.signatures)]
    return [value.py_func, repr(sorted(value.targetoptions.items())), declared]


def reduce_uncompiled(value: Any) -> Any:
    """How to pickle a `numba.njit` function without the globals that it has frozen, or None."""
    if isinstance(value, Dispatcher):
        return _rebuilt, (type(value), value._reduce_states() | {"uuid": None})
    return None


def _rebuilt(kind: Any, state: dict[str, Any]) -> Any:
    return kind._rebuild(
        **state | {"uuid": uuid.uuid4().hex, "py_func": _uniquely_named(state["py_func"])}
    )


class Wrapper:
    """Compiled code that calls one of these, or hands it on, gets its `function`."""

    parameters: Mapping[str, Any]

    @property
    def function(self) -> Callable[..., Any]:
        raise NotImplementedError


class _BuiltIn(Callee):
    """A built-in strategy. Code whose parameters begin with its own shares its machine code."""

    def __init__(self, function: Any, parameters: tuple[str, ...]) -> None:
        self.function, self.parameters = function, parameters
        super().__init__(helper(function))

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        view = narrowed(arguments[0], self.parameters) if len(arguments) == 1 else None
        if not view or keywords:
            return super().get_call_type(context, arguments, keywords)
        return types.Dispatcher(_built_in(self.function, view)).get_call_type(context, (view,), {})

    def get_overload(self, signature: Any) -> Any:
        if signature.args in self.dispatcher.overloads:
            return super().get_overload(signature)
        return _built_in(self.function, *signature.args).get_overload(signature.args)


register_model(_BuiltIn)(models.OpaqueModel)


@typeof_impl.register(FunctionType)
@typeof_impl.register(Wrapper)
def _type_of_plain(value: Any, context: Any) -> Any:
    """Lets a strategy or a house rule call plain functions."""
    function = value.function if isinstance(value, Wrapper) else value
    if _is_built_in(function):
        is_strategy = isinstance(value, Wrapper)
        return _BuiltIn(function, (*value.parameters,)) if is_strategy else Callee(helper(function))
    if not _users_helpers or str(function.__module__).split(".")[0] in _KNOWN_TO_NUMBA:
        return type_of_function(function, context)
    if function not in _users_helpers[-1]:
        _users_helpers[-1][function] = Callee(_dispatcher(function, HELPER))
    return _users_helpers[-1][function]
