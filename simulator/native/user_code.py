"""Compiling a plain Python function, with the plain functions that it calls."""

import uuid
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

import numba
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.extending import models, register_model, typeof_impl

from simulator.native.checks import CheckingCompiler
from simulator.native.jit import INLINE, keep_on_disk
from simulator.native.record_view import ViewLayout, view_type
from simulator.version import VERSION

_KNOWN_TO_NUMBA = {"simulator", "numpy", "numba", "random", "math"}
_kept: list[Any] = []  # machine code lives only as long as its dispatcher
_built_in_helpers: dict[Any, Any] = {}  # numba's types, by function
_users_helpers: list[dict[Any, Any]] = []  # only while compiling, since their globals may change


class NotWhole(TypeError):
    """A function may return something that a cast would silently turn into a whole number."""


class MachineCode(NamedTuple):
    address: int  # for `jit.call`
    uses_random: bool  # Python's or numpy's


def machine_code(
    function: Any, layout: ViewLayout, parameters: tuple[str, ...], yes_or_no: bool, key: str | None
) -> MachineCode:
    """A function from a view to a whole number. It raises whatever stops the compiler.

    With a `key`, which stands for the function and all that it names, the code is kept on disk.
    """
    view = view_type(layout, parameters)
    if function.__code__.co_argcount > 1:
        function = _with_its_defaults(function)
    result = _compile(function, (view,), key)
    if (returned := result.signature.return_type) != types.int64:
        plain = getattr(returned, "type", returned)
        if not isinstance(plain, types.Integer | types.Boolean if yes_or_no else types.Integer):
            raise NotWhole(f"may return {returned}")
        result = _compile(function, types.int64(view), key)
    library = result.library
    code = "" if _is_built_in(function) else str(library._get_module_for_linking())
    address = int(library.get_pointer_to_function(result.fndesc.llvm_func_name))
    return MachineCode(address, "_random_state" in code)


def _with_its_defaults(function: Any) -> Any:
    return lambda view: function(view)


def _is_built_in(function: Any) -> bool:
    return str(function.__module__).startswith("strategies.")


def _compile(function: Any, signature: Any, key: str | None) -> Any:
    dispatcher = _dispatcher(function, inline=False)
    if key:
        keep_on_disk(dispatcher, f"{VERSION} {key}")
    with global_compiler_lock:
        _users_helpers.append({})
        try:
            dispatcher.compile(signature)
        finally:
            _users_helpers.pop()
    return next(iter(dispatcher.overloads.values()))


def _dispatcher(function: Any, inline: bool) -> Any:
    """A user's code gets Python's checks."""
    options: dict[str, Any] = {**INLINE} if inline else {"error_model": "numpy"}
    if not _is_built_in(function):
        options = {"error_model": "python", "boundscheck": True, "pipeline_class": CheckingCompiler}
        parts = (function.__globals__, None, function.__defaults__, function.__closure__)
        original, function = function, _uniquely_named(FunctionType(function.__code__, *parts))
        function.__kwdefaults__ = original.__kwdefaults__
    options |= {"forceinline": inline, "no_cpython_wrapper": inline, "no_cfunc_wrapper": True}
    _kept.append(numba.njit(function, nogil=True, **options))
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

    @property
    def function(self) -> Callable[..., Any]:
        raise NotImplementedError


class _Helper(types.Dispatcher):
    """numba would compile a helper again for every constant that it is called with."""

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        general = {name: types.unliteral(each) for name, each in keywords.items()}
        return super().get_call_type(context, tuple(map(types.unliteral, arguments)), general)


register_model(_Helper)(models.OpaqueModel)


@typeof_impl.register(FunctionType)
@typeof_impl.register(Wrapper)
def _helper_type(value: Any, _: Any) -> Any:
    """Lets the code that `_compile` is working on call plain functions."""
    function = value.function if isinstance(value, Wrapper) else value
    if not _users_helpers or str(function.__module__).split(".")[0] in _KNOWN_TO_NUMBA:
        return None
    known = _built_in_helpers if _is_built_in(function) else _users_helpers[-1]
    if function not in known:
        known[function] = _Helper(_dispatcher(function, inline=True))
    return known[function]
