"""Where a user's strategies, questions and house rules come from: a file, or a running script."""

import inspect
import linecache
import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from simulator.errors import InputError, describe
from simulator.files.reading import is_file, read_text
from simulator.plugins.importing import PLUGIN, importing_afresh, is_users, package_of
from simulator.version import is_ours

MAX_PLUGIN_BYTES = 5_000_000
Made = TypeVar("Made")
_loading: list[tuple["Plugin", list[Any]]] = []


@dataclass(frozen=True)
class Plugin:
    path: str  # as the user knows it
    source: str = field(repr=False)
    file: str = ""  # the whole path; empty for code in a script or a notebook

    @classmethod
    def read(cls, path: str | Path) -> "Plugin":
        if is_file(inside := Path(path, "__init__.py")):
            path = inside
        return cls(str(path), read_text(Path(path), MAX_PLUGIN_BYTES), str(Path(path).absolute()))

    @classmethod
    def holding(cls, made: Any) -> "Plugin":
        """A strategy, question or house rule that is given as an object."""
        plugin = cls(made.name, "")
        vars(plugin)["made"] = [made]
        return plugin

    @property
    def folders(self) -> list[Path]:
        """Where its imports are looked for first."""
        return [Path(self.file).resolve().parent] if self.file else []

    @cached_property
    def sources(self) -> tuple[Any, ...]:
        """Changes when the file, or a Python file beside it, is edited."""
        files = sorted(file for folder in self.folders for file in folder.glob("*.py"))
        return self.source, *((f.name, f.lstat().st_size, f.lstat().st_mtime_ns) for f in files)

    @cached_property
    def made(self) -> list[Any]:
        """What the file defines, itself or in the files that it imports."""
        if any(Path(self.file).resolve() == Path(each.file).resolve() for each, _ in _loading):
            raise InputError(
                'It loads itself: put the lines that run games under `if __name__ == "__main__":`'
            )
        module, package = ModuleType(PLUGIN), ".".join(package_of(self.folders[0])) or PLUGIN
        vars(module).update(
            __file__=self.file, __path__=[*map(str, self.folders)], __package__=package
        )
        linecache.cache[self.path] = (0, None, self.source.splitlines(True), self.path)
        made: list[Any] = []
        with importing_afresh(self.folders), redirect_stdout(sys.stderr):
            sys.modules[module.__name__] = module
            _loading.append((self, made))
            try:
                exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
            except (Exception, SystemExit) as error:
                missing = isinstance(error, ModuleNotFoundError)
                fix = " Install it, or put it beside the plug-in." if missing else " Fix the file."
                fix = "" if isinstance(error, InputError) else fix  # that one names its own
                raise InputError(f"Cannot load the plug-in. {self.explain(error)}.{fix}") from None
            finally:
                _loading.pop()
            if f"{package}.{Path(self.file).stem}".removesuffix(".__init__") in sys.modules:
                made = [*{(type(each), each.name): each for each in made}.values()]  # it ran twice
        return made

    def __reduce__(self) -> Any:
        return Plugin, (self.path, self.source, self.file)

    def explain(self, error: BaseException) -> str:
        """An exception in one line, with the user's line that it came from."""
        places = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if is_users(frame.f_globals)
        ]
        cause = str(error).removesuffix(".") if isinstance(error, InputError) else describe(error)
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            places.append((error.filename, error.lineno))
            cause = f"{type(error).__name__}: {error.msg}"
        where = "{}, line {}".format(*places[-1]) if places else self.path
        return f"{cause} ({where})"


def plugin_of(namespace: dict[str, Any], file: str) -> Plugin | None:
    """Where the code with these globals, from this file, comes from. None for our own."""
    if is_ours(namespace.get("__name__")):
        return None
    return _loading[-1][0] if _loading else Plugin(file, "".join(linecache.getlines(file)))


def register(made: Made) -> Made:
    """Hands a new strategy, question or house rule to the plug-in that is being loaded."""
    if _loading and getattr(made, "plugin", None):
        _loading[-1][1].append(made)
    return made


def with_plugins(
    known: dict[str, Any], plugins: Iterable[Plugin], kind: type[Made]
) -> dict[str, Made]:
    """Adds what the plug-ins define of one kind to those known by lower-case name."""
    for plugin in plugins:
        if not plugin.made:
            raise InputError(
                f"{plugin.path} defines nothing. Put @strategy, @question, @house_rule or "
                "@end_rule on a function."
            )
        for each in plugin.made:
            name = each.name.lower()
            if not isinstance(each, kind):
                continue
            if not _is_same(other := known.setdefault(name, each), each):
                owner = other.plugin.path if other.plugin else f"a built-in {kind.__name__.lower()}"
                raise InputError(
                    f"{plugin.path}: the name {name!r} is taken by {owner}. Rename it."
                )
    return known


def _is_same(one: Any, other: Any) -> bool:
    """Two plug-ins may import one definition, and each then has a copy of its own."""
    if one is other or not one.plugin or one.plugin is other.plugin:
        return one is other
    codes = [inspect.unwrap(each.function).__code__ for each in (one, other)]
    files = {Path(code.co_filename).resolve() for code in codes}
    return bool(one.plugin.file and other.plugin.file and len(files) == 1 and codes[0] == codes[1])
