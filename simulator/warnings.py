"""The one way to warn. A warning is logged at once, and kept for the command's page and JSON."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collected: ContextVar[list[str]] = ContextVar("warnings")


def warn(*sentences: str) -> None:
    """Within one command, each sentence counts once."""
    collected = _collected.get([])
    for sentence in sentences:
        if sentence not in collected:
            collected.append(sentence)
            mention(sentence)


def mention(sentence: str) -> None:
    """For what happened on the way and changes no result, and so is only logged."""
    logging.getLogger("cardcassonne").warning(sentence)


def warnings_so_far() -> list[str]:
    return list(_collected.get([]))


@contextmanager
def collecting_warnings() -> Iterator[None]:
    """Goes round a command, or on its function as a decorator."""
    token = _collected.set(warnings_so_far())
    try:
        yield
    finally:
        _collected.reset(token)
