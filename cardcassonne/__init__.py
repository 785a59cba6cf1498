"""Every public name, for plug-ins and notebooks. Each is imported when it is first used."""

# Nothing is imported here, since the command cannot yet answer Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cardcassonne.public import *  # noqa: F403


def __getattr__(name: str) -> "Any":
    from importlib import import_module
    from importlib.util import find_spec

    from cardcassonne.shadowing import check_not_shadowed

    # Python asks here first for a module that is about to be imported, and for dunder names.
    if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
        check_not_shadowed()
        public = import_module("cardcassonne.public")
        if name in (*public.__all__, "__all__"):
            return getattr(public, name)
    raise AttributeError(f"module 'cardcassonne' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
