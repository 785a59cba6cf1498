"""Running a user's Python file, here or on a worker, from the very bytes that were hashed."""

import hashlib
import inspect
import linecache
import sys
import threading
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from simulator.errors import InputError
from simulator.files import read_text

MAX_PLUGIN_BYTES = 5_000_000
Made = TypeVar("Made")
_loading: list[list[Any]] = []
_one_at_a_time = threading.RLock()


@dataclass(frozen=True)
class Plugin:
    path: str
    source: str

    @classmethod
    def read(cls, path: str | Path) -> "Plugin":
        return cls(str(path), read_text(Path(path), MAX_PLUGIN_BYTES))

    def load(self) -> list[Any]:
        """The strategies and questions that the file defines."""
        with _one_at_a_time:
            return _run(self)[1]

    @property
    def digest(self) -> str:
        """Changes with the file, and with any module that it imports at its top."""
        with _one_at_a_time:
            return _run(self)[0]

    def explain(self, error: BaseException) -> str:
        """An exception in one line, with the plug-in's line that it came from."""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.path]
        cause = str(error) if isinstance(error, InputError) else describe(error)
        if isinstance(error, SyntaxError) and error.filename == self.path:
            lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
        return f"{cause} ({self.path}{f', line {lines[-1]}' if lines else ''})"


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


@cache
def _run(plugin: Plugin) -> tuple[str, list[Any]]:
    digest = hashlib.sha256(plugin.source.encode())
    module = ModuleType(f"cardcassonne_plugin_{digest.hexdigest()[:16]}")
    vars(module).update(__file__=plugin.path, __plugin__=plugin)
    sys.modules[module.__name__] = module
    linecache.cache[plugin.path] = (0, None, plugin.source.splitlines(True), plugin.path)
    made: list[Any] = []
    _loading.append(made)
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(plugin.source, plugin.path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        missing = isinstance(error, ModuleNotFoundError)
        fix = "Install it, or move its code into the plug-in." if missing else "Fix the file."
        raise InputError(f"Cannot load the plug-in. {plugin.explain(error)}. {fix}") from None
    finally:
        _loading.pop()
    imported = {inspect.getmodule(value) for value in vars(module).values()} - {module}
    for file in sorted(getattr(each, "__file__", None) or "" for each in imported):
        with suppress(OSError):
            digest.update(Path(file).read_bytes())
    return digest.hexdigest(), made


def announce(made: Made) -> Made:
    """Hands a new strategy or question to the plug-in that is being loaded, if it is its own."""
    if _loading and getattr(made, "plugin", None):
        _loading[-1].append(made)
    return made


def plugin_of(namespace: dict[str, Any]) -> Plugin | None:
    return namespace.get("__plugin__")


def with_plugins(
    known: dict[str, Any], plugins: Iterable[Plugin], kind: type[Made]
) -> dict[str, Made]:
    """Adds the plug-ins' strategies, or their questions, to those known by lower-case name."""
    for plugin in plugins:
        if not plugin.load():
            raise InputError(
                f"{plugin.path} defines nothing. Put @strategy or @question on a function."
            )
        for each in plugin.load():
            name = each.name.lower()
            if isinstance(each, kind) and (other := known.setdefault(name, each)) is not each:
                owner = other.plugin.path if other.plugin else f"a built-in {kind.__name__.lower()}"
                raise InputError(
                    f"{plugin.path}: the name {name!r} is taken by {owner}. Rename it."
                )
    return known
