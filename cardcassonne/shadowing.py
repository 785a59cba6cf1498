"""Our three other packages have common names, which a user's own module can take."""

from importlib.util import find_spec
from pathlib import Path


def check_not_shadowed() -> None:
    for name in ("simulator", "strategies", "reports"):
        found = getattr(find_spec(name), "origin", None)
        if found and Path(found).resolve().parent != Path(__file__).resolve().parents[1] / name:
            raise ImportError(f"{found} hides cardcassonne's own `{name}` package. Rename it.")
