"""What a user's code takes from the disk: the files beside it, and whatever it opens."""

import importlib
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType
from typing import Any

from simulator.native.jit import cache_folder
from simulator.origins import is_installed, is_ours, is_users

_OTHER_INPUTS = {"sqlite3.connect", "subprocess.Popen", "os.system", "socket.connect"}
_SYSTEM = ("/proc/", "/sys/", "/dev/")
_watch = threading.local()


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
    names = [
        name
        for name, module in sys.modules.copy().items()
        if isinstance(module, type(sys)) and name != "__main__" and is_users(_globals(module))
    ]
    return {name: sys.modules.pop(name) for name in names}


def _globals(module: Any) -> Any:
    return object.__getattribute__(module, "__dict__")  # which wakes no lazy module


class _Finder:
    def __init__(self, folders: Sequence[str]) -> None:
        self.folders = list(dict.fromkeys(folders))

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if is_ours(name) or name.partition(".")[0] in sys.stdlib_module_names:
            return None
        beside = [each for each in self.folders if PathFinder.find_spec(name, [each])]
        if path is None and len(beside) > 1:
            raise ImportError(f"two plug-ins have a {name}; import it at the top of each file")
        spec = PathFinder.find_spec(name, path or [*beside, *sys.path])
        if spec is None or (spec.origin is None and not beside):
            return None
        if spec.origin and is_installed(spec.origin) and not beside:
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _FromSource(name, spec.loader.path)
        return spec


class _FromSource(SourceFileLoader):
    """Python's cached bytecode misses an edit that keeps a file's length, within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


@contextmanager
def noting_inputs(inputs: set[str]) -> Iterator[None]:
    """Notes the files that this thread reads, apart from those of Python and its packages."""
    _listen()
    _watch.inputs = inputs
    try:
        yield
    finally:
        _watch.inputs = None


@cache
def _listen() -> None:
    sys.addaudithook(_heard)


def _heard(event: str, details: tuple[Any, ...]) -> None:
    if (event != "open" and event not in _OTHER_INPUTS) or getattr(_watch, "inputs", None) is None:
        return
    if event != "open":
        _watch.inputs.add(f"what {event} gives")
    elif not isinstance(details[0], int) and not details[2] & os.O_WRONLY:
        file = os.path.abspath(os.fsdecode(details[0]))  # noqa: PTH100
        machine_code = file.startswith(str(cache_folder().absolute())) and file.endswith(".bin")
        if not (machine_code or is_installed(file) or file.startswith(_SYSTEM)):
            _watch.inputs.add(file)
