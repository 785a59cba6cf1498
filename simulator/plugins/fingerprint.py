"""A hash of a user's functions, and of every function and constant that they name.

That is all that the compiler freezes in, so it is the key of a compiled plug-in's machine code and
saved games. It reads objects in memory: comments, unused code and later edits change nothing.
"""

import dis
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from enum import EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from simulator.native.checks import codes_in
from simulator.native.user_code import numba_parts
from simulator.plugins.importing import import_name, is_versioned
from simulator.plugins.parameters import NamedFunction
from simulator.version import is_ours

_SCALARS = (type(None), type(...), bool, int, float, complex, str, range, slice)


def fingerprint(value: Any) -> str | None:
    """None if the value reaches something that cannot be hashed, such as a lock."""
    digest = hashlib.sha256()
    try:
        for fact in _walk(value):
            digest.update(fact if isinstance(fact, bytes) else ascii(fact).encode())
    except Exception:  # a user's object may raise anything
        return None
    return digest.hexdigest()


def _walk(root: Any) -> Iterator[Any]:
    """Of a module, only the attributes count that some function names."""
    waiting, numbers = [root], dict[int, tuple[int, Any]]()
    names, modules, followed = set[str](), list[ModuleType](), set[tuple[int, str]]()
    while waiting:
        value = waiting.pop()
        if type(value) in _SCALARS or type(value) is bytes:
            yield from (type(value).__name__, value)
        elif (name := import_name(value)) and is_versioned(name.partition(":")[0]):
            yield name
        elif id(value) in numbers:
            yield "again", numbers[id(value)][0]
        else:
            if not isinstance(value, tuple | frozenset | CodeType | np.ndarray | np.dtype):
                numbers[id(value)] = len(numbers), value  # it may lead back to itself
            if isinstance(value, CodeType):
                names.update(value.co_names, (c for c in value.co_consts if isinstance(c, str)))
            elif isinstance(value, ModuleType) and not is_versioned(value.__name__):
                modules.append(value)
            waiting += (parts := [*_parts(value)])
            yield type(value).__name__, len(parts)
        for module in () if waiting else modules:
            new = [
                n for n in sorted(names & vars(module).keys()) if (id(module), n) not in followed
            ]
            followed.update((id(module), n) for n in new)
            waiting += [(n, vars(module)[n]) for n in new if not n.startswith("__")]


def _parts(value: Any) -> Iterable[Any]:
    if isinstance(value, FunctionType):
        steps = (step for code in codes_in(value.__code__) for step in dis.get_instructions(code))
        used = sorted(
            {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        )
        named = [(name, value.__globals__[name]) for name in used if name in value.__globals__]
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return value.__code__, value.__defaults__, value.__kwdefaults__, vars(value), cells, named
    if isinstance(value, CodeType):
        if "objmode" in value.co_names:
            raise TypeError("it calls the interpreter from compiled code")
        names = (value.co_names, value.co_varnames, value.co_freevars)
        return value.co_code, value.co_exceptiontable, value.co_argcount, names, value.co_consts
    if isinstance(value, ModuleType):
        return value.__name__, str(vars(value).get("__version__"))
    if isinstance(value, type):
        return _class_parts(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value.shape, str(value.dtype), value.tobytes()
    if type(value) in (set, frozenset):
        return sorted(value, key=repr)
    if type(value) in (list, tuple, dict):
        return [*value.items()] if isinstance(value, dict) else value
    if isinstance(value, property):
        return value.fget, value.fset
    if isinstance(value, NamedFunction) and not value.plugin:
        return [value.name]
    if is_ours(type(value).__module__) and is_dataclass(value):
        return [getattr(value, each.name) for each in fields(value) if each.compare]
    if hasattr(value, "__wrapped__"):  # a cached, static or numba function
        return numba_parts(value, is_users=not import_name(value)) or [value.__wrapped__]
    reduced = value.__reduce_ex__(4)  # as pickle would copy it
    return [[*each] if isinstance(each, Iterator) else each for each in reduced]


def _class_parts(kind: type) -> Iterable[Any]:
    if isinstance(kind, EnumType):
        members: dict[str, Any] = dict(kind.__members__)
        return [(name, each.value, own_attributes(each)) for name, each in members.items()]
    if hasattr(kind, "_fields") or import_name(kind):  # a named tuple, or a library's class
        return kind.__name__, getattr(kind, "_fields", ()), getattr(kind, "_field_defaults", ())
    own = {name: each for name, each in vars(kind).items() if name[0] != "_" or callable(each)}
    return kind.__name__, kind.__bases__, sorted(own.items())


def own_attributes(member: Any) -> dict[str, Any]:
    """Those that its class has given an enum's member. Python's own have names like `_value_`."""
    return {name: each for name, each in vars(member).items() if not name.endswith("_")}
