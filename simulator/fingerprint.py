"""A hash of all the code and data that some objects reach, as they now stand in memory.

It follows a function to its bytecode, and on to the globals that this names. So comments,
docstrings, files edited since they were imported and code that is never named change nothing.
Saved games and cached machine code are both filed under it.
"""

import builtins
import copyreg
import dis
import hashlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cached_property
from importlib import import_module
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from simulator.errors import RunError
from simulator.origins import home_of, installation, is_installed, is_ours, is_users, spec_of

_ATOMS = {type(None), type(...), bool, int, float, complex, str, range, slice}
_USE_CONSTANTS = frozenset(dis.hasconst)
_HIDDEN_INPUTS = {"globals", "eval", "exec", "environ", "getenv"}
_BOOKKEEPING = {  # what Python notes on a class or a module
    *("__doc__", "__module__", "__dict__", "__weakref__", "__annotations__", "__slotnames__"),
    *("__firstlineno__", "__dataclass_fields__", "__dataclass_params__", "__orig_bases__"),
    *("__annotate_func__", "__annotations_cache__", "__parameters__", "_abc_impl"),
    *("__builtins__", "__loader__", "__spec__", "__cached__", "__file__", "__path__"),
    "__warningregistry__",
}
_first_seen: dict[tuple[str, str], Any] = {}


class Unknowable(Exception):
    """Some of what a user's code depends on cannot be seen from here."""


def fingerprint(*values: Any) -> str:
    return Reach(*values).digest


class _Named(NamedTuple):
    """A value in the hands of code that uses these names, and so these attributes of a module."""

    value: Any
    names: tuple[str, ...]


class Reach:
    """`borrowed` and `libraries` are what the user's code takes from us, and from other packages.

    A user's objects count whole. Ours count without their bookkeeping: fields that do not compare,
    lower-case globals that are lists, dictionaries or sets, and locks and the like.
    """

    def __init__(self, *values: Any, users: bool = False) -> None:
        self.borrowed: list[Any] = []
        self.libraries: set[str] = set()
        self.imports_late = False  # whether a function may import one of the user's files
        self._hash = hashlib.sha256(repr(sys.version_info[:2]).encode())
        self._numbers: dict[int, tuple[int, Any]] = {}
        self._searched: set[tuple[ModuleType, tuple[str, ...]]] = set()
        waiting: list[tuple[Any, bool]] = [(values, users)]
        while waiting:
            value, self._users = waiting.pop()
            parts = list(self._parts(value))
            if parts:
                self._note(len(parts))
                waiting += [(part, self._users) for part in reversed(parts)]
        self.digest = self._hash.hexdigest()

    def _note(self, *facts: Any) -> None:
        self._hash.update(ascii(facts).encode())

    def _parts(self, value: Any) -> Iterable[Any]:
        """Notes what a value is, and gives what it leads to."""
        kind = type(value)
        names: tuple[str, ...] = ()
        if kind is _Named:
            value, names = value
            kind = type(value)
        if kind in _ATOMS:
            self._note(hex(value) if kind is int else value)
            return ()
        self._note(kind.__name__)
        if kind is bytes:
            self._hash.update(hashlib.sha256(value).digest())
            return ()
        if kind is tuple:
            return tuple(value)
        if kind is CodeType:
            return _code(value)
        if kind in (set, frozenset):
            return in_order(value)
        if isinstance(value, ModuleType):
            return self._module(value, names)
        return self._contents(value) if self._is_new(value) else ()

    def _is_new(self, value: Any) -> bool:
        """What has been met before goes by its number."""
        is_new = id(value) not in self._numbers
        number, _ = self._numbers.setdefault(id(value), (len(self._numbers), value))
        if not is_new:
            self._note(number)
        return is_new

    def _contents(self, value: Any) -> Iterable[Any]:
        kind = type(value)
        if kind is list:
            return tuple(value)
        if kind in (dict, MappingProxyType):
            return tuple(value.items())
        if kind is np.ndarray and not value.dtype.hasobject:
            return value.shape, value.dtype, value.tobytes()
        if home := home_of(value):
            if not is_ours(home[0]):
                self._library(*home)
                return ()
            self._borrow(value)
        if kind is FunctionType:
            return self._function(value)
        if isinstance(value, type):
            return self._class(value)
        if kind is MethodType:
            return value.__self__, value.__func__
        if kind in (property, cached_property):
            return [getattr(value, name, None) for name in ("fget", "fset", "func")]
        if is_ours(kind.__module__):
            return self._our_object(value)
        if (inner := wrapped_by(value)) is not None:
            declared = () if getattr(value, "_can_compile", True) else map(str, value.signatures)
            return inner, sorted(getattr(value, "targetoptions", {}).items()), *declared
        if self._users and isinstance(value, Enum):
            return kind, value.value, attributes_of(value)
        if self._users or isinstance(value, np.generic | np.dtype):
            return _pickled_parts(value)
        return ()

    def _borrow(self, value: Any) -> None:
        if self._users:
            self.borrowed.append(value)
        self._users = False

    def _library(self, module: str, name: str = "") -> None:
        self._note(module, name)
        package = module.partition(".")[0]
        if self._users and package in ("builtins", "os") and name in _HIDDEN_INPUTS:
            raise Unknowable(f"it uses {name}")
        if self._users and package not in sys.stdlib_module_names:
            self.libraries.add(package)
            if (files := installation(package)) is None:
                raise Unknowable(f"it uses the module {package}, which has no file")
            self._note(files)

    def _module(self, module: ModuleType, names: tuple[str, ...]) -> Iterable[Any]:
        """A user's counts whole. Of ours only what is named counts, also where theirs holds it."""
        if not is_users(vars(module)) and not is_ours(module.__name__):
            hidden = _HIDDEN_INPUTS.intersection(names, vars(module))
            self._library(module.__name__, min(hidden, default=""))
            return ()
        if not is_ours(module.__name__) and (module, names) in self._searched:
            return ()  # theirs may import each other
        self._searched.add((module, names))
        found = ((name, getattr(module, name, None)) for name in names if name[:2] != "__")
        parts: list[Any] = [(name, _Named(each, names)) for name, each in found if each is not None]
        if not is_ours(module.__name__):
            self._users = True
            if self._is_new(module):
                parts += [(name, each) for name, each in _members(module) if not _is_lent(each)]
        return parts

    def _function(self, function: FunctionType) -> Iterator[Any]:
        namespace, codes = function.__globals__, list(codes_in(function.__code__))
        names = tuple(dict.fromkeys(name for code in codes for name in code.co_names))
        yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
        yield from (_Named(each, names) for each in map(held_in, function.__closure__ or ()))
        if is_ours(module := namespace.get("__name__")):
            self._users = False
            for name in names:
                if name in namespace and _is_fixed(str(module), name, namespace[name]):
                    yield name, _Named(namespace[name], names)
        elif is_users(namespace):
            self._users = True
            yield function.__name__, vars(function)
            for step in (step for code in codes for step in dis.get_instructions(code)):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    builtin = vars(builtins).get(step.argval)
                    yield _Named(namespace.get(step.argval, builtin), names)
                elif step.opname == "IMPORT_NAME":
                    yield self._imported(step.argval, names)
        else:
            self._library(str(module))

    def _imported(self, module: str, names: tuple[str, ...]) -> Any:
        """An import inside a function. One of the user's own files shows when it is read."""
        package = module.partition(".")[0]
        if is_ours(module) or package in ("os", "builtins"):
            return _Named(import_module(module), names)
        if package and is_installed(getattr(spec_of(package), "origin", None) or ""):
            self._library(module)
        elif package not in sys.stdlib_module_names:
            self.imports_late = True
        return None

    def _class(self, kind: type) -> Iterable[Any]:
        namespace = getattr(sys.modules.get(kind.__module__), "__dict__", None)
        if not is_ours(kind.__module__):
            if namespace and not is_users(namespace) and not is_dataclass(kind):
                hidden = getattr(kind, "_fields", None)  # of a named tuple that a library made
                self._library(kind.__module__, f"{kind.__qualname__}{hidden or ''}")
                return ()
            self._users = True
        return kind.__name__, kind.__bases__, *_members(kind)

    def _our_object(self, value: Any) -> Iterable[Any]:
        if _is_lent(value):
            self._borrow(value)
        if is_dataclass(value):
            return [getattr(value, each.name) for each in fields(value) if each.compare]
        return tuple(value) if isinstance(value, tuple) else getattr(value, "__dict__", {}).items()


def wrapped_by(value: Any) -> Any:
    """The function inside one of Python's or numba's decorators, or None."""
    package = type(value).__module__.partition(".")[0]
    known = package in ("builtins", "functools", "numba")
    return getattr(value, "__wrapped__", None) if known else None


def attributes_of(member: Enum) -> dict[str, Any]:
    """Those that its class has given it. Python's own have names like `_value_`."""
    return {name: each for name, each in vars(member).items() if not name.endswith("_")}


def held_in(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def in_order(members: Iterable[Any]) -> list[Any]:
    """A set's own order differs from one process to the next."""
    try:
        return sorted(members, key=_rank)
    except RecursionError:
        raise Unknowable("it holds a set whose members lead back to it") from None


def _rank(member: Any) -> str:
    return repr(member) if type(member) in _ATOMS else Reach(member, users=True).digest


def _code(code: CodeType) -> tuple[Any, ...]:
    """Constants count where they are used, since a docstring is one too, and moves the others."""
    steps, constants, high = bytearray(code.co_code), [], 0
    for place, operation in enumerate(steps[::2]):
        index = high | steps[2 * place + 1]
        high = index << 8 if operation == dis.EXTENDED_ARG else 0
        if operation in _USE_CONSTANTS:
            constants.append(code.co_consts[index])
            steps[2 * place + 1] = 0
    arguments = (code.co_argcount, code.co_kwonlyargcount, code.co_flags & 0xFFFF)
    names = (code.co_names, code.co_varnames, code.co_freevars)
    return bytes(steps), code.co_exceptiontable, repr((arguments, names)), tuple(constants)


def _members(owner: Any) -> list[tuple[str, Any]]:
    return sorted((name, each) for name, each in vars(owner).items() if name not in _BOOKKEEPING)


def _is_lent(value: Any) -> bool:
    """Whether this is one of our functions, classes, modules or strategies."""
    if isinstance(value, ModuleType):
        return is_ours(value.__name__)
    if home := home_of(value):
        return is_ours(home[0])
    return is_ours(type(value).__module__) and getattr(value, "plugin", False) is None


def _is_fixed(module: str, name: str, value: Any) -> bool:
    """Whether one of our globals is code or a constant, rather than the state of this process."""
    if not (callable(value) or name.isupper()):
        return not isinstance(value, list | dict | set)
    if _first_seen.setdefault((module, name), value) is not value:
        raise RunError(
            f"{module}.{name} was replaced after it had been used, and machine code that was made "
            "from the old one is still loaded. Restart Python."
        )
    return True


def _pickled_parts(value: Any) -> Iterable[Any]:
    if value is sys.stdout or value is sys.stderr:
        return ()
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(parts, str):
            return [parts]
        return [list(each) if isinstance(each, Iterator) else each for each in parts]
    except Exception:
        raise Unknowable(f"it holds a {type(value).__name__}, which cannot be copied") from None
