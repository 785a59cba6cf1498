"""Which modules are the user's own, and importing those afresh from beside a plug-in."""

import importlib
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import takewhile
from pathlib import Path
from types import CodeType
from typing import Any

from simulator.files.reading import is_file
from simulator.version import OUR_PACKAGES

PLUGIN = "cardcassonne_plugin"  # the `__name__` of each, wherever its file lies
_VERSIONED = {*OUR_PACKAGES, *sys.stdlib_module_names, "numpy", "numba", "cloudpickle"}
_lock = threading.RLock()


def is_versioned(module: str | None) -> bool:
    """Whether this module is ours, or one that ours run on. Only its name is then hashed."""
    return str(module).partition(".")[0] in _VERSIONED


def is_users(namespace: Mapping[str, Any]) -> bool:
    """Whether a module's globals are those of a plug-in, a script, a notebook or a helper."""
    if (name := namespace.get("__name__")) in ("__main__", PLUGIN):
        return True
    if is_versioned(name):
        return False
    place = Path(namespace.get("__file__") or next(iter(namespace.get("__path__") or ()), ""))
    is_source = bool(place.name) and place.suffix in (".py", "")
    return is_source and {"site-packages", "dist-packages"}.isdisjoint(place.parts)


def import_name(value: Any) -> str | None:
    """`module:name`, if any process can import this function or class, and it is not the user's."""
    name = getattr(value, "__name__", None) if callable(value) else None
    owner = type(getattr(value, "__self__", value))  # `random.choice` is a method
    for module in (getattr(value, "__module__", None), owner.__module__) if name else ():
        namespace = getattr(sys.modules.get(str(module)), "__dict__", {})
        found = namespace.get(str(name))
        if found is value and not is_users(namespace):
            return f"{module}:{name}"
        if is_versioned(module) and getattr(found, "move", None) is value:  # under @strategy
            return f"{module}:{name}.move"
    return None


def package_of(folder: Path) -> list[str]:
    """The parts of a folder's name as a package. Empty if it cannot be imported as one."""

    def is_package(each: Path) -> bool:
        return each.name.isidentifier() and is_file(each / "__init__.py")

    names = [each.name for each in takewhile(is_package, [folder, *folder.parents])][::-1]
    return [] if names and is_versioned(names[0]) else names


@contextmanager
def importing_afresh(folders: Sequence[Path]) -> Iterator[None]:
    """Imports these folders' modules from source, and then drops the user's from `sys.modules`."""
    with _lock:
        finder = _Finder(folders)
        hidden = _forget([name for name in [*sys.modules] if name.split(".")[0] in finder.places])
        before = set(sys.modules)
        importlib.invalidate_caches()
        sys.meta_path.insert(0, finder)
        try:
            yield
        finally:
            sys.meta_path.remove(finder)
            _forget([*sys.modules.keys() - before])
            sys.modules.update(hidden)


def _forget(names: Sequence[str]) -> dict[str, Any]:
    users = [name for name in names if is_users(getattr(sys.modules[name], "__dict__", {}))]
    return {name: sys.modules.pop(name) for name in users if name != "__main__"}


class _Finder:
    def __init__(self, folders: Sequence[Path]) -> None:
        self.places: dict[str, list[str]] = {PLUGIN: []}  # by module: the folders that hold one
        for folder in dict.fromkeys(folders):
            self.places[PLUGIN].append(str(folder))
            for name in {each.stem for each in folder.glob("*") if each.suffix in (".py", "")}:
                self.places.setdefault(name, []).append(str(folder))
            if package := package_of(folder):
                self.places[package[0]] = [str(folder.parents[len(package) - 1])]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name == PLUGIN:  # for a relative import inside a function
            (package := ModuleSpec(name, None)).submodule_search_locations = self.places[name]
            return package
        beside = self.places.get(name.removeprefix(f"{PLUGIN}."), [])
        spec = not is_versioned(name) and PathFinder.find_spec(name, path or [*beside, *sys.path])
        if not spec or not (beside or is_users({"__name__": name, "__file__": spec.origin})):
            return None
        if beside[1:]:
            raise ImportError(f"two plug-ins have a {name}; import it at the top of each file")
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceLoader(name, spec.loader.path)
        return spec


class _SourceLoader(SourceFileLoader):
    """Python's cached bytecode misses an edit that keeps a file's length, within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)
