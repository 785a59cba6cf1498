"""Sending users' code to a worker: by value, with the data that it holds.

So a worker needs none of their files. Our own code and installed packages go by name.
"""

import csv
import functools
import io
import marshal
import pickle
import sys
import threading
from enum import EnumType
from pkgutil import resolve_name
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
from numpy.lib.npyio import NpzFile

from simulator.errors import RunError
from simulator.native.checks import codes_in
from simulator.native.user_code import reduce_uncompiled
from simulator.plugins.fingerprint import own_attributes
from simulator.plugins.importing import import_name, is_users, is_versioned
from simulator.plugins.parameters import NamedFunction

_IMPORT_STATE = ("__builtins__", "__loader__", "__spec__")
_FILES = (io.TextIOWrapper, io.BufferedReader, type(csv.reader([])), NpzFile)
_LOCKS = {
    type(make()): make for make in (threading.Lock, threading.RLock)
}  # a worker gets new ones


def dumps(value: Any, digest: str | None = None) -> bytes:
    """`digest` is its fingerprint."""
    pickler = _Pickler(file := io.BytesIO())
    try:
        pickler.dump(value)
        pickler.dump((pickler.enum_attributes.copy(), digest if pickler.names_a_package else None))
    finally:
        for module in pickler.registered:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


def loads(data: bytes) -> tuple[Any, str | None]:
    """The value, and the sender's fingerprint if an installed package could alter it."""
    unpickler = pickle.Unpickler(io.BytesIO(data))
    try:
        value, (enum_attributes, digest) = unpickler.load(), unpickler.load()
    except (ImportError, AttributeError) as error:
        raise RunError(f"A worker lacks a package, or has another version: {error}.") from None
    for member, attributes in enum_attributes:
        vars(member).update(attributes)
    return value, digest


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []
        self.enum_attributes: list[Any] = []  # which cloudpickle leaves out
        self.names_a_package = False

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, NamedFunction) and not value.plugin:
            return resolve_name, (f"strategies.builtin.{value.name}:{value.name}",)
        if name := import_name(value):
            self.names_a_package |= not is_versioned(name.partition(":")[0])
            return NotImplemented if value is resolve_name else (resolve_name, (name,))
        if isinstance(value, ModuleType) and is_users(vars(value)):
            return ModuleType, (value.__name__,), _own_globals(vars(value))
        if isinstance(value, ModuleType):
            self.names_a_package |= not is_versioned(value.__name__)
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)  # cloudpickle would drop its file's name
        if hasattr(type(value), "cache_info"):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, EnumType):
            members: list[Any] = [*value]
            self.enum_attributes += [(each, own_attributes(each)) for each in members]
        if isinstance(value, type | FunctionType):
            self._by_value(sys.modules.get(value.__module__))
        if type(value) in _LOCKS:
            return _LOCKS[type(value)], ()
        if isinstance(value, _FILES) and value not in (sys.stdout, sys.stderr):
            return type(None), ()  # left over from reading data
        reduced = reduce_uncompiled(value) or super().reducer_override(value)
        if isinstance(value, FunctionType) and _may_use_any_global(value):
            _, slots = reduced[2]  # cloudpickle's state, with the globals that the function names
            slots["__globals__"] |= _own_globals(value.__globals__)
        return reduced

    def _by_value(self, module: ModuleType | None) -> None:
        known = cloudpickle.list_registry_pickle_by_value()
        if module and is_users(vars(module)) and module.__name__ not in known:
            cloudpickle.register_pickle_by_value(module)
            self.registered.append(module)


def _cached(function: Any, options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


def _may_use_any_global(function: FunctionType) -> bool:
    names = {name for code in codes_in(function.__code__) for name in code.co_names}
    return is_users(function.__globals__) and not names.isdisjoint({"eval", "exec", "globals"})


def _own_globals(namespace: dict[str, Any]) -> dict[str, Any]:
    return {name: each for name, each in namespace.items() if name not in _IMPORT_STATE}
