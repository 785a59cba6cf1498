"""How a strategy or a house rule gets to a worker, and the key under which its games are saved.

A user's travels whole: its code, and the very data that this has in hand. So a worker needs none of
their files, and plays just what the key stands for. Ours travels by name, and is checked there.
"""

import functools
import hashlib
import io
import marshal
import pickle
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, fields
from enum import EnumType
from importlib import import_module
from types import CodeType, FunctionType
from typing import Any

import cloudpickle

from simulator.errors import InputError, RunError
from simulator.fingerprint import Reach, Unknowable, attributes_of, fingerprint, in_order
from simulator.native.user_code import pickled_afresh
from simulator.origins import home_of
from simulator.plugins.importing import importing_afresh
from simulator.plugins.loading import Plugin, describe, loading_lock

_checked: set[str] = set()  # what this process is known to have just as the sender has it


class OtherVersion(RunError):
    """A worker's own code, or a package of its, differs from the sender's."""


@dataclass(frozen=True)
class Parcel:
    key: str
    data: bytes
    borrowed: str = ""  # the fingerprint of what it does not bring along
    doubt: str = ""  # why its games cannot be saved
    imports_late: bool = False

    @functools.cached_property
    def digest(self) -> str:
        """Unlike the key, this changes with line numbers too."""
        return hashlib.sha256(self.key.encode() + self.data).hexdigest()


class Travelling:
    """A dataclass with a `name`, and a `plugin` unless it is built in."""

    name: str
    plugin: Plugin | None

    @functools.cached_property
    def parcel(self) -> Parcel:
        if self.plugin is None:
            key, named = _mark([self], ()), _Call(_found, _home(self))
            return Parcel(key, pickle.dumps((named, [named], ())), key)
        try:
            reach = Reach(self, users=True)
            data = _dumps((self, reach.borrowed, sorted(reach.libraries)))
            mark = _mark(reach.borrowed, sorted(reach.libraries))
            return Parcel(reach.digest, data, mark, imports_late=reach.imports_late)
        except Unknowable as doubt:
            return self._parcel_in_doubt(self.plugin, str(doubt))

    def _parcel_in_doubt(self, plugin: Plugin, doubt: str) -> Parcel:
        """No key is ever the same as this one. A worker loads the file for itself."""
        key = uuid.uuid4().hex
        try:
            where = (key, plugin.path, plugin.source, plugin.file, type(self), self.name)
            sent = _Call(_reload, where) if plugin.file else self
            return Parcel(key, _dumps((sent, (), ())), doubt=doubt)
        except Unknowable as error:
            raise InputError(
                f"{self.name} cannot be sent to a worker, as {error}. Make that inside the "
                "function, or move the code to a file and give that as a plug-in."
            ) from None

    @functools.cached_property
    def sealed(self) -> Any:
        """A copy of the user's code and data that no later change reaches, as a worker has it."""
        return _unpack(self.parcel) if self.plugin else self

    def repack(self) -> None:
        """Drops a parcel whose code or data has changed since, as a user's question may do."""
        if self.plugin and "parcel" in vars(self) and not self.parcel.doubt:
            with suppress(Unknowable):
                if Reach(self, users=True).digest == self.parcel.key:
                    return
            del vars(self)["parcel"]
            vars(self).pop("sealed", None)

    def __reduce__(self) -> Any:
        return _unpack, (self.parcel,)


def _mark(borrowed: Iterable[Any], libraries: Iterable[str]) -> str:
    versions = [str(getattr(import_module(name), "__version__", "")) for name in libraries]
    _checked.add(mark := fingerprint(*borrowed, *versions))
    return mark


def _unpack(parcel: Parcel) -> Any:
    try:
        made, borrowed, libraries = _Unpacker(io.BytesIO(parcel.data)).load()
        expected = parcel.borrowed
        if expected and expected not in _checked and _mark(borrowed, libraries) != expected:
            raise OtherVersion(", or of ".join(["cardcassonne", *libraries]))
    except ModuleNotFoundError as error:
        raise RunError(f"A worker lacks the package {error.name}. Install it there.") from None
    except (ImportError, AttributeError) as error:
        raise OtherVersion(f"cardcassonne or of a package ({describe(error)})") from None
    if made.plugin:
        vars(made).update(parcel=parcel, sealed=made)
    else:
        vars(made).setdefault("parcel", parcel)
    return made


def _dumps(value: Any) -> bytes:
    """With the user's modules out of sight, cloudpickle copies them rather than naming them."""
    file = io.BytesIO()
    try:
        with loading_lock, importing_afresh():
            _Packer(file).dump(value)
    except Exception as error:
        raise Unknowable(f"it holds something that cannot be copied ({error})") from None
    return file.getvalue()


class _Packer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._sets: dict[int, Any] = {}

    def persistent_id(self, value: Any) -> Any:
        """The order in which a set is filled decides that in which it is gone through."""
        if type(value) not in (set, frozenset):
            return None
        return self._sets.setdefault(id(value), (value, [type(value), in_order(value)]))[1]

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Travelling):
            if value.plugin is None:
                return _found, _home(value)
            state = {each.name: getattr(value, each.name) for each in fields(value)}  # type: ignore[arg-type]
            return _blank, (type(value),), state
        if not isinstance(value, type | FunctionType) and (home := home_of(value)):
            return _found, home
        if isinstance(value, CodeType):  # cloudpickle would drop the name of its file
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, functools._lru_cache_wrapper):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, functools.cached_property):
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        if (afresh := pickled_afresh(value)) is not NotImplemented:
            return afresh
        usual = super().reducer_override(value)
        if usual is not NotImplemented and usual[0].__name__.startswith("_make_skeleton"):
            # Without its tracking number a class arrives as a copy, and not onto the original.
            usual = usual[0], (*usual[1][:-2], None, usual[1][-1]), *usual[2:]
            if isinstance(value, EnumType):  # whose members would arrive without their attributes
                members: dict[str, Any] = dict(value.__members__)
                extras = {name: attributes_of(each) for name, each in members.items()}
                return *usual[:2], (usual[5], usual[2], extras), None, None, _fill_enum
        return usual


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, record: Any) -> Any:
        if len(record) == 2:
            record.append(record[0](record[1]))  # so that two names keep sharing one set
        return record[2]


def _found(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


def _home(built_in: Travelling) -> tuple[str, str]:
    return f"strategies.{built_in.name}", built_in.name


def _blank(kind: type) -> Any:
    return object.__new__(kind)


def _fill_enum(kind: Any, state: tuple[Any, Any, dict[str, Any]]) -> None:
    fill, usual, extras = state
    fill(kind, usual)
    for name, attributes in extras.items():
        vars(kind[name]).update(attributes)


def _cached(function: Any, options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


@dataclass
class _Call:
    """Arrives as what the function returns there."""

    function: Any
    arguments: tuple[Any, ...]

    def __reduce__(self) -> Any:
        return self.function, self.arguments


@functools.lru_cache(8)
def _reload(key: str, path: str, source: str, file: str, kind: type[Any], name: str) -> Any:
    made = Plugin(path, source, file).made
    return next(each for each in made if isinstance(each, kind) and each.name == name)
