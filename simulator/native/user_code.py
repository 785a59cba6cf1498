"""Compiling a plain Python function, with the plain functions that it calls."""

import inspect
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import numba
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.core.typing.templates import infer_global
from numba.extending import models, register_model, typeof_impl

from simulator.fingerprint import Unknowable, codes_in, fingerprint, held_in
from simulator.native.checks import CheckingCompiler
from simulator.native.jit import INLINE, keep_on_disk
from simulator.native.record_view import ViewLayout, view_type

one_at_a_time = global_compiler_lock
_KNOWN_TO_NUMBA = {"simulator", "numpy", "numba", "random", "math"}
_kept: list[Any] = []  # machine code lives only as long as its dispatcher


class NotWhole(TypeError):
    """A function may return something that a cast would silently turn into a whole number."""


class MachineCode(NamedTuple):
    address: int  # for `jit.call`
    draws: bool  # whether it uses Python's or numpy's random numbers


def machine_code(
    function: Any, frame: ViewLayout, parameters: tuple[str, ...], yes_or_no: bool, key: str = ""
) -> MachineCode:
    """A function from a window to a whole number. It raises whatever stops the compiler.

    A user's comes with the `key` of its games, which also stands for the packages that it is from.
    """
    window = view_type(frame, parameters)
    if function.__code__.co_argcount > 1:
        function = _with_its_defaults(function)
    _adopt_helpers(function, set())
    result = _compile(function, (window,), frame, key)
    if (returned := result.signature.return_type) != types.int64:
        plain = getattr(returned, "type", returned)
        if not isinstance(plain, types.Integer | types.Boolean if yes_or_no else types.Integer):
            raise NotWhole(f"may return {returned}")
        result = _compile(function, types.int64(window), frame, key)
    library = result.library
    draws = not _is_built_in(function) and "_random_state" in str(library._get_module_for_linking())
    return MachineCode(int(library.get_pointer_to_function(result.fndesc.llvm_func_name)), draws)


def _with_its_defaults(function: Any) -> Any:
    return lambda view: function(view)


def _is_built_in(function: Any) -> bool:
    return str(function.__module__).startswith("strategies.")


def _compile(function: Any, signature: Any, frame: ViewLayout, key: str) -> Any:
    dispatcher = _dispatcher(function, inline=False)
    with suppress(Unknowable):
        digest = fingerprint(function, frame, key)
        keep_on_disk(dispatcher, lambda: digest)
    dispatcher.compile(signature)
    return next(iter(dispatcher.overloads.values()))


def _dispatcher(function: Any, inline: bool) -> Any:
    """A user's code gets Python's checks."""
    options: dict[str, Any] = {**INLINE} if inline else {"error_model": "numpy"}
    if not _is_built_in(function):
        options = {"error_model": "python", "boundscheck": True, "pipeline_class": CheckingCompiler}
        parts = (function.__globals__, None, function.__defaults__, function.__closure__)
        original, function = function, _apart(FunctionType(function.__code__, *parts))
        function.__kwdefaults__ = original.__kwdefaults__
    options |= {"forceinline": inline, "no_cpython_wrapper": inline, "no_cfunc_wrapper": True}
    _kept.append(numba.njit(function, nogil=True, **options))
    return _kept[-1]


def _apart(function: Any) -> Any:
    """Machine code is linked by name, so no two versions of a function may share one."""
    function.__qualname__, function.__module__ = f"plain_{uuid.uuid4().hex}", __name__
    return function


def pickled_afresh(value: Any) -> Any:
    """How to pickle a user's own `numba.njit` function without the globals that it has frozen."""
    if isinstance(value, Dispatcher):
        return _rebuilt, (type(value), value._reduce_states() | {"uuid": None})
    return NotImplemented


def _rebuilt(kind: Any, state: dict[str, Any]) -> Any:
    return kind._rebuild(**state | {"uuid": uuid.uuid4().hex, "py_func": _apart(state["py_func"])})


class StandsForFunction:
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
typeof_impl.register(StandsForFunction)(lambda value, _: _helper_type(value.function))  # type: ignore[has-type]


@cache
def _helper_type(function: Any) -> Any:
    infer_global(function, helper := _Helper(_dispatcher(function, inline=True)))
    return helper


def _adopt_helpers(function: Any, seen: set[Any]) -> None:
    """Lets compiled code call every plain function within reach, leaving the originals alone."""
    names = {name for code in codes_in(function.__code__) for name in code.co_names}
    reached = [function.__globals__.get(name) for name in names]
    reached += map(held_in, function.__closure__ or ())
    modules = set()
    for value in reached:  # which grows
        if inspect.ismodule(value) and value not in modules:
            modules.add(value)
            reached += [vars(value).get(name) for name in names]
        helper = value.function if isinstance(value, StandsForFunction) else value
        if not inspect.isfunction(helper) or helper in seen:
            continue
        seen.add(helper)
        if str(helper.__module__).split(".")[0] not in _KNOWN_TO_NUMBA:
            _helper_type(helper)
            _adopt_helpers(helper, seen)
