"""What a user's code takes from the disk: the files beside it, and whatever it opens."""

import importlib
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import takewhile
from pathlib import Path
from types import CodeType
from typing import Any

from simulator.files import is_file
from simulator.native.jit import cache_folder
from simulator.origins import PLUGIN, is_installed, is_ours, is_users

_OTHER_INPUTS = {"sqlite3.connect", "subprocess.Popen", "os.system", "socket.connect"}
_EVENTS = {"open", "os.stat", "os.listdir", "os.scandir", *_OTHER_INPUTS}
_GO_BETWEENS = re.compile(rf"({__name__}|os|genericpath|posixpath|ntpath|pathlib|glob)\b")
_SYSTEM = ("/proc/", "/sys/", "/dev/")
_watch = threading.local()
_not_users: dict[str, Any] = {}  # thousands of modules, which would be judged again for each block


@contextmanager
def importing_afresh(folders: Sequence[str] = ()) -> Iterator[None]:
    """Inside, the user's modules come from their files, those in `folders` first.

    Those that were imported before are hidden meanwhile, and those imported here are forgotten.
    """
    hidden = _forget_users_modules()
    importlib.invalidate_caches()
    sys.meta_path.insert(0, finder := _Finder(folders))
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        _forget_users_modules()
        sys.modules.update(hidden)


def with_files_beside(function: Callable[..., Any], folders: Sequence[str]) -> Callable[..., Any]:
    """The same function, able to import the files in these folders wherever it is called."""

    def call(*arguments: Any) -> Any:
        finders = (each for each in sys.meta_path if isinstance(each, _Finder))
        is_able = any(set(folders) <= set(each.folders) for each in finders)
        with nullcontext() if is_able else importing_afresh(folders):
            return function(*arguments)

    return call


def _forget_users_modules() -> dict[str, Any]:
    users = {}
    for name, module in sys.modules.copy().items():
        if _not_users.get(name) is module:
            continue
        if isinstance(module, type(sys)) and name != "__main__" and is_users(_globals(module)):
            users[name] = sys.modules.pop(name)
        else:
            _not_users[name] = module
    return users


def _globals(module: Any) -> Any:
    return object.__getattribute__(module, "__dict__")  # which wakes no lazy module


class _Finder:
    def __init__(self, folders: Sequence[str]) -> None:
        self.folders = list(dict.fromkeys(folders))

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if _is_taken(name):
            return None
        parent, _, own = name.rpartition(".")
        if name == PLUGIN:  # for a relative import inside a function
            (package := ModuleSpec(name, None)).submodule_search_locations = self.folders
            return package
        beside = self._above(name) or [
            each for each in self.folders if PathFinder.find_spec(name, [each])
        ]
        if parent in ("", PLUGIN) and len(beside) > 1:
            raise ImportError(f"two plug-ins have a {own}; import it at the top of each file")
        spec = PathFinder.find_spec(name, path or [*beside, *sys.path])
        if spec is None or (spec.origin is None and not beside):
            return None
        if spec.origin and is_installed(spec.origin) and not beside:
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _FromSource(name, spec.loader.path)
        return spec

    def _above(self, name: str) -> list[str]:
        """The folders that hold a package of this name with a plug-in in it."""
        inside = ((Path(each), package_of(each)) for each in self.folders)
        found = (path.parents[len(names) - 1] for path, names in inside if names[:1] == [name])
        return [*map(str, dict.fromkeys(found))]


def package_of(folder: str) -> list[str]:
    """The parts of a folder's name as a package. Empty if it cannot be imported as one."""
    folders = takewhile(_is_package, [Path(folder), *Path(folder).parents])
    names = [each.name for each in folders][::-1]
    return [] if names and _is_taken(names[0]) else names


def _is_package(folder: Path) -> bool:
    return folder.name.isidentifier() and is_file(folder / "__init__.py")


def _is_taken(module: str) -> bool:
    return is_ours(module) or module.partition(".")[0] in sys.stdlib_module_names


class _FromSource(SourceFileLoader):
    """Python's cached bytecode misses an edit that keeps a file's length, within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


@contextmanager
def noting_inputs(inputs: set[str]) -> Iterator[None]:
    """Notes the files that this thread reads or looks for, but for Python's and its packages'.

    It is for one thread at a time.
    """
    _listen()
    stat = os.stat

    def heard_stat(path: Any, **options: Any) -> Any:  # Python has no event for this
        _heard("os.stat", (path,))
        return stat(path, **options)

    _watch.inputs, os.stat = inputs, heard_stat
    try:
        yield
    finally:
        _watch.inputs, os.stat = None, stat


@cache
def _listen() -> None:
    sys.addaudithook(_heard)


def _heard(event: str, details: tuple[Any, ...]) -> None:
    if event not in _EVENTS or getattr(_watch, "inputs", None) is None:
        return
    if event in _OTHER_INPUTS:
        _watch.inputs.add(f"what {event} gives")
    elif not isinstance(details[0], int) and _is_input(event, details):
        file = os.path.abspath(os.fsdecode(details[0] or "."))  # noqa: PTH100
        if not (_is_machine_code(Path(file)) or is_installed(file) or file.startswith(_SYSTEM)):
            _watch.inputs.add(file)


def _is_input(event: str, details: tuple[Any, ...]) -> bool:
    """Every import looks through folders, and `tokenize` reads the line that a warning shows."""
    frame = sys._getframe()
    while frame.f_back and _GO_BETWEENS.match(str(frame.f_globals.get("__name__"))):
        frame = frame.f_back
    caller = frame.f_globals
    if event == "open":
        return not details[2] & os.O_WRONLY and caller.get("__name__") != "tokenize"
    return is_users(caller)


def _is_machine_code(path: Path) -> bool:
    """Or the folder that it is kept in, or a scratch file on the way there."""
    folder = cache_folder().absolute()
    return path == folder or (path.parent == folder and path.name.lstrip(".").startswith("code-"))
