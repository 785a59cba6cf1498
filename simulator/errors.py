"""The two ways a command fails. Each message names the cause and the fix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user typed or wrote cannot be used."""


class RunError(RuntimeError):
    """The inputs were fine, but the job could not be finished."""


class PluginError(RunError):
    """A user's strategy, house rule or question has failed."""


class OtherVersion(RunError):
    """A worker has another version of what the message names."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, pointing to the nearest one that does."""
    known = list(known)
    same_ending = [each for each in known if each.split(".")[-1] == name.split(".")[-1]]
    nearest = same_ending or get_close_matches(name.lower(), known, n=1, cutoff=0.5)
    hint = f" Did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(known)}.")


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Puts the name of a file or an argument before any complaint about its contents."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
