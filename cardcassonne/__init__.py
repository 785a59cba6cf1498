"""Every public name, for plug-ins and notebooks. Each is imported when it is first used."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cardcassonne.public import *  # noqa: F403


def _check_not_shadowed() -> None:
    """Our three other packages have common names, which a user's own module can take."""
    for name in ("simulator", "strategies", "reports"):
        found = getattr(find_spec(name), "origin", None)
        if found and Path(found).resolve().parent != Path(__file__).resolve().parents[1] / name:
            raise ImportError(f"{found} hides cardcassonne's own `{name}` package. Rename it.")


def __getattr__(name: str) -> Any:
    # Python asks here first for a module that is about to be imported, and for dunder names.
    if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
        _check_not_shadowed()
        public = import_module("cardcassonne.public")
        if name in (*public.__all__, "__all__"):
            return getattr(public, name)
    raise AttributeError(f"module 'cardcassonne' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
