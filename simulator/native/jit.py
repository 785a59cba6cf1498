"""Compiling with numba, and keeping the machine code on disk."""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite import ir
from numba.core import caching, cgutils, compiler, runtime, serialize, types
from numba.extending import intrinsic, register_jitable

from simulator.files import replacing

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def source_hash(folders: tuple[str, ...] = ("simulator", "strategies")) -> str:
    """Changes with the code in these folders; by default, with any that can change a game."""
    root = Path(__file__).parents[2]
    files = [file for folder in folders for file in (root / folder).rglob("*.py")]
    texts = sorted(file.read_text("utf-8") for file in files)
    return hashlib.sha256(repr(texts).encode()).hexdigest()


def inlined(function: Function) -> Function:
    """Compiled into whatever compiled code calls it, and plain Python when Python calls it."""
    register = register_jitable(error_model="numpy", forceinline=True, no_cfunc_wrapper=True)
    return cast(Function, register(function))


def compiled(function: Function) -> Function:
    """Always runs as machine code, which is kept on disk."""
    dispatcher = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    own = function.__module__.rpartition(".")[0].replace(".", "/")
    keep_on_disk(dispatcher, source_hash(("simulator/native", "simulator/engine", own)))
    return cast(Function, dispatcher)


def keep_on_disk(dispatcher: Any, sources: str) -> None:
    function = dispatcher.py_func
    dispatcher._cache = _DiskCache(f"{function.__module__}.{function.__name__}", sources)


class _DiskCache(caching.NullCache):
    """numba's own cache misses changes in other files, and runs or chokes on damaged code."""

    def __init__(self, name: str, sources: str) -> None:
        self.name, self.sources = name, sources

    def _path(self, signature: Any, context: Any) -> Path:
        folder = os.environ.get("CARDCASSONNE_CACHE") or platformdirs.user_cache_dir("cardcassonne")
        machine = (sys.version, numba.__version__, context.codegen().magic_tuple())
        key = hashlib.sha256(repr((self.sources, machine, str(signature))).encode()).hexdigest()
        return Path(folder) / f"{self.name}-{key[:24]}.bin"

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            saved = self._path(signature, context).read_bytes()
            if hashlib.sha256(saved[32:]).digest() == saved[:32]:
                runtime.rtsys.initialize(context)
                return compiler.CompileResult._rebuild(context, *pickle.loads(saved[32:]))
        _announce_compiling()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return
        code = serialize.dumps(result._reduce())
        # A cache that cannot be written costs only time.
        with suppress(OSError), replacing(self._path(signature, result.target_context)) as scratch:
            scratch.write_bytes(hashlib.sha256(code).digest() + code)


@cache
def _announce_compiling() -> None:
    logging.getLogger("cardcassonne").info("Compiling for this machine. Later runs skip this.")


def address_of(result: Any) -> int:
    """Where a compiled function lies in memory, for `call`."""
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


@intrinsic
def call(_: Any, address: Any, table: Any, seat: Any) -> Any:
    """Calls the `(window) -> int` at an address, so that a new strategy needs no new engine."""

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
