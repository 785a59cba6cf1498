"""The two ways a command fails. Each message names the cause and the fix."""

from collections.abc import Iterable, Iterator, Sequence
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
    sentences = [f"Unknown {kind} {name!r}.", did_you_mean(name, known)]
    return InputError(" ".join([*filter(None, sentences), f"Choose from: {', '.join(known)}."]))


def did_you_mean(name: str, known: Sequence[str]) -> str:
    """Empty if nothing comes close. Of dotted names, the last words are compared."""
    start, _, last = name.lower().rpartition(".")
    endings = get_close_matches(last, [each.rpartition(".")[2] for each in known], 1, 0.6)
    close = [each for each in known if each.rpartition(".")[2] in endings]
    nearest = [each for each in close if each.rpartition(".")[0] == start] or close
    return f"Did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""


@contextmanager
def errors_in(source: object) -> Iterator[None]:
    """Puts the name of a file or an argument before any complaint about its contents."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
