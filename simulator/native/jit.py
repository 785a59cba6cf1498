"""Compiling with numba, and keeping the machine code on disk."""

import hashlib
import inspect
import logging
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import filelock
import numba
import platformdirs
from llvmlite import ir
from numba.core import caching, cgutils, compiler, runtime, serialize, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.extending import intrinsic, models, register_model, typeof_impl

from simulator.files.writing import replacing
from simulator.native.pipeline import FunctionCompiler, HelperCompiler, reached
from simulator.version import LIBRARIES, SOURCE_HASHES, VERSION, source_is_unchanged

Function = TypeVar("Function", bound=Callable[..., Any])
UNUSED_DAYS = 30  # after which cached code is deleted
PATIENCE_SECONDS = 60  # with another process that is compiling, which may have been suspended
_listeners: list[Callable[[], object]] = []


_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
FUNCTION: dict[str, Any] = _OPTIONS | {"forceinline": False, "pipeline_class": FunctionCompiler}
HELPER = _OPTIONS | {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "pipeline_class": HelperCompiler,
}
_inlined: set[Any] = set()


def inlined(function: Function) -> Function:
    """Compiled into whatever compiled code calls it. When Python calls it, it runs as it is."""
    _inlined.add(function)
    return function


class Callee(types.Dispatcher):
    """numba would compile a function again for every constant that it is called with."""

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        general = {name: types.unliteral(each) for name, each in keywords.items()}
        return super().get_call_type(context, tuple(map(types.unliteral, arguments)), general)


register_model(Callee)(models.OpaqueModel)


@cache
def helper(function: Any) -> Any:
    """What compiles one of our own functions into its callers."""
    return numba.njit(getattr(function, "py_func", function), **HELPER)


@typeof_impl.register(FunctionType)
@typeof_impl.register(Dispatcher)
def type_of_function(function: Any, _: Any) -> Any:
    if function in _inlined:
        return Callee(helper(function))
    return Callee(function) if isinstance(function, Dispatcher) else None


def compiled(function: Function) -> Function:
    """Always runs as machine code, which is kept on disk."""
    dispatcher = numba.njit(function, **FUNCTION)
    package = function.__module__.partition(".")[0]
    source = SOURCE_HASHES.get(package) or VERSION + inspect.getsource(function)
    keep_on_disk(dispatcher, f"{source} {function.__module__} {function.__qualname__}")
    return cast(Function, dispatcher)


def keep_on_disk(dispatcher: Any, key: str) -> None:
    """`key` stands for all the code and constants that are compiled."""
    dispatcher._cache = _DiskCache(key)


class _DiskCache(caching.NullCache):
    """numba's own cache misses changes in other files, and runs or chokes on damaged code.

    A file holds a function's code, after that of all the functions that it calls by name.
    """

    def __init__(self, key: str) -> None:
        self.key = key

    def _path(self, signature: Any, context: Any) -> Path:
        machine = (sys.version, LIBRARIES, context.codegen().magic_tuple())
        key = repr((self.key, machine, str(signature)))
        return cache_folder() / f"code-{hashlib.sha256(key.encode()).hexdigest()[:24]}.bin"

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            saved = (path := self._path(signature, context)).read_bytes()
            if hashlib.sha256(saved[32:]).digest() == saved[:32]:
                with suppress(OSError):
                    path.touch()
                runtime.rtsys.initialize(context)
                codes = pickle.loads(saved[32:])
                *_, result = (_loaded(context, code) for code in codes)
                result.library.saved = codes
                return result
        _begin_compiling()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals or not source_is_unchanged():
            return
        called = [code for each in reached(result.library) for code in getattr(each, "saved", ())]
        result.library.saved = [*dict.fromkeys(called), serialize.dumps(result._reduce())]
        code = pickle.dumps(result.library.saved)
        # A cache that cannot be written costs only time.
        with suppress(OSError), replacing(self._path(signature, result.target_context)) as scratch:
            scratch.write_bytes(hashlib.sha256(code).digest() + code)


@cache
def _loaded(context: Any, code: bytes) -> Any:
    return compiler.CompileResult._rebuild(context, *pickle.loads(code))


def cache_folder() -> Path:
    return Path(os.environ.get("CARDCASSONNE_CACHE") or platformdirs.user_cache_dir("cardcassonne"))


@contextmanager
def one_process_at_a_time(name: str) -> Iterator[None]:
    """Waits while another process compiles the code of this name, which is then in the cache."""
    with global_compiler_lock, ExitStack() as cleanup:  # in this order, or threads could deadlock
        with suppress(OSError, NotImplementedError):  # without the lock, both compile
            cache_folder().mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(cache_folder() / f"{name}.lock", PATIENCE_SECONDS)
            cleanup.enter_context(lock)
        yield


@contextmanager
def on_first_compiling(listener: Callable[[], object]) -> Iterator[None]:
    """Calls it if, within the block, this process first misses the cache."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@cache
def _begin_compiling() -> None:
    logging.getLogger("cardcassonne").info("Compiling for this machine. Later runs skip this.")
    for listener in _listeners:
        listener()
    with suppress(OSError):
        for file in cache_folder().glob(f"code-{'[0-9a-f]' * 24}.bin"):
            if file.stat().st_mtime < time.time() - UNUSED_DAYS * 86_400:
                file.unlink()


@intrinsic
def call(_: Any, address: Any, table: Any, seat: Any) -> Any:
    """Calls the `(view) -> int` at an address, so that a new strategy needs no new engine."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        convention = context.call_conv
        pointer = ir.PointerType(convention.get_function_type(types.int64, [table, seat]))
        function = builder.inttoptr(arguments[0], pointer)
        status, answer = convention.call_function(
            builder, function, types.int64, [table, seat], arguments[1:]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return answer

    return types.int64(address, table, seat), emit
