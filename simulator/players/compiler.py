"""Compiles a strategy's plain Python, with the helpers that it calls, or says why it cannot."""

import inspect
import re
import textwrap
import warnings
from collections.abc import Iterator
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

import numba
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import infer_global
from numba.extending import models, register_model, typeof_impl

from simulator.engine.view import View
from simulator.native.jit import address_of, keep_on_disk, source_hash
from simulator.native.window import window_type
from simulator.players.plugins import plugin_of
from simulator.players.strategy import Choice, Strategy

_NOT_THE_USERS = {"simulator", "numpy", "numba", "random", "math"}


class Compiled(NamedTuple):
    address: int  # 0 if the function must be interpreted
    obstacle: str = ""
    may_use_random: bool = True  # Python's or numpy's, rather than the view's


@global_compiler_lock
@cache
def compile_choice(function: Choice, parameters: tuple[str, ...], yes_or_no: bool) -> Compiled:
    view = window_type(View.frame, parameters)
    if not inspect.isfunction(function):
        return Compiled(0, f"{function!r} is not a plain function")
    _adopt_helpers(function, set())
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            result = _compile(function, (view,))
            returned = result.signature.return_type
            if returned == types.int64:
                return _ready(function, result)
            # A cast would silently turn a fraction into a move.
            plain = getattr(returned, "type", returned)
            if isinstance(plain, types.Integer) or (yes_or_no and isinstance(plain, types.Boolean)):
                return _ready(function, _compile(function, types.int64(view)))
        return Compiled(0, f"{_place(function.__code__)} may return {returned}")
    except Exception as error:
        if _is_built_in(function):
            raise
        return Compiled(0, _obstacle(function, error))


def _ready(function: Any, result: Any) -> Compiled:
    draws = not _is_built_in(function) and "_random_state" in result.library.get_llvm_str()
    return Compiled(address_of(result), may_use_random=draws)


def _is_built_in(function: Any) -> bool:
    return str(function.__module__).startswith("strategies.")


def _dispatcher(function: Any, inline: bool) -> Any:
    """Users' code gets Python's checks on indices and on dividing by zero."""
    checked = not _is_built_in(function)
    return numba.njit(
        function,
        nogil=True,
        boundscheck=checked,
        error_model="python" if checked else "numpy",
        forceinline=inline,
        no_cpython_wrapper=inline,
        no_cfunc_wrapper=True,
    )


_kept: list[Any] = []  # machine code lives only as long as its dispatcher


def _compile(function: Any, signature: Any) -> Any:
    _kept.append(dispatcher := _dispatcher(function, inline=False))
    if _is_built_in(function):
        keep_on_disk(dispatcher, source_hash())
    dispatcher.compile(signature)
    return next(iter(dispatcher.overloads.values()))


@cache
def _helper_type(function: Any) -> Any:
    _kept.append(dispatcher := _dispatcher(function, inline=True))
    infer_global(function, helper := _Helper(dispatcher))
    return helper


class _Helper(types.Dispatcher):
    """numba would compile a helper again for every constant that it is called with."""

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        general = {name: types.unliteral(each) for name, each in keywords.items()}
        return super().get_call_type(context, tuple(map(types.unliteral, arguments)), general)


register_model(_Helper)(models.OpaqueModel)


typeof_impl.register(Strategy)(lambda strategy, _: _helper_type(strategy.move))


def _adopt_helpers(function: Any, seen: set[Any]) -> None:
    """Lets compiled code call every plain function within reach, leaving the originals alone."""
    names = set(_names(function.__code__))
    reached = [function.__globals__.get(name) for name in names]
    reached += [cell.cell_contents for cell in function.__closure__ or ()]
    modules = [each for each in reached if inspect.ismodule(each)]
    for value in reached + [vars(module).get(name) for module in modules for name in names]:
        helper = value.move if isinstance(value, Strategy) else value
        if not inspect.isfunction(helper) or helper in seen:
            continue
        seen.add(helper)
        if str(helper.__module__).split(".")[0] not in _NOT_THE_USERS:
            _helper_type(helper)
            _adopt_helpers(helper, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _place(code: CodeType, line: int = 0) -> str:
    return f"{code.co_filename}, line {line or code.co_firstlineno}"


def _obstacle(function: Any, error: Exception) -> str:
    """The first of the user's lines that numba's long message names, and its first complaint."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    code, plugin = function.__code__, plugin_of(function.__globals__)
    file = re.escape(code.co_filename.replace("\\", "/").split("/")[-1])
    found = re.search(rf'{file}(?:", line | \(|:)(\d+)', text)
    line = int(found[1]) if found else code.co_firstlineno
    complaints = [each for each in text.splitlines() if each.strip() and "Failed in" not in each]
    gist = re.split(r": | of type | Function\(|, defined at", (complaints or ["?"])[0].strip())[0]
    complaint = textwrap.shorten(gist, 80, placeholder=" ...")
    source = f" `{plugin.source.splitlines()[line - 1].strip()[:60]}`" if plugin else ""
    return f"{_place(code, line)}{source} stopped the compiler ({complaint})"
