"""Whose code is whose: ours, that of an installed package, or the user's own."""

import sys
import sysconfig
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

OURS = ("cardcassonne", "reports", "strategies", "simulator")
PLUGIN = "cardcassonne_plugin"  # the `__name__` of each, wherever its file lies
_INSTALLED = (
    Path(sysconfig.get_path("stdlib")),
    *(Path(__file__).parents[1] / package for package in OURS),
)


def is_ours(module: str | None) -> bool:
    return str(module).partition(".")[0] in OURS


@cache
def is_installed(file: str) -> bool:
    """Whether a file belongs to Python, to an installed package or to us."""
    path = Path(file)
    packages = {"site-packages", "dist-packages"}
    return any(map(path.is_relative_to, _INSTALLED)) or not packages.isdisjoint(path.parts)


def is_users(namespace: Any) -> bool:
    """Whether a module's globals are those of a plug-in, a script, a notebook or a helper."""
    name, file = namespace.get("__name__"), namespace.get("__file__")
    if is_ours(name) or name in ("__main__", PLUGIN):
        return not is_ours(name)
    if getattr(namespace.get("__spec__"), "origin", None) in ("built-in", "frozen"):
        return False
    if not isinstance(file, str):  # a package without __init__.py, or a module made by hand
        places = namespace.get("__path__")
        loose = getattr(sys.modules.get(name), "__dict__", None) is not namespace
        return not any(map(is_installed, places)) if places else loose
    return file.endswith(".py") and not is_installed(file)


def home_of(value: Any) -> tuple[str, str] | None:
    """The module and the name under which any process finds this, unless it is the user's own."""
    name = getattr(value, "__name__", None) if callable(value) else None
    owner = type(getattr(value, "__self__", value))  # `random.choice` is a method
    for module in (getattr(value, "__module__", None), owner.__module__):
        namespace = getattr(sys.modules.get(str(module)), "__dict__", {})
        if isinstance(name, str) and namespace.get(name) is value and not is_users(namespace):
            return str(module), name
    return None


@cache
def installation(package: str) -> Any:
    """Changes when a package is upgraded or edited. None for one that has no files."""
    if package in ("numpy", "numba"):  # which all need, so that a new install must not count
        return import_module(package).__version__
    if not (spec := spec_of(package)):
        return None
    folders = map(Path, spec.submodule_search_locations or ())
    files = [file for folder in folders for file in folder.rglob("*") if file.suffix != ".pyc"]
    files = [file for file in files or [Path(spec.origin or "")] if file.is_file()]
    return sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)


def spec_of(package: str) -> Any:
    module = sys.modules.get(package)
    return getattr(module, "__spec__", None) if module else find_spec(package)
