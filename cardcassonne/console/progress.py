"""How far a command has come: on a terminal a bar, and elsewhere a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from reports.text.numbers import duration

QUIET_SECONDS = 60


class Progress:
    """A job that plans more games as it goes has no known end, and claims none."""

    def __init__(self) -> None:
        self.planned = self.done = 0
        self.is_open_ended = False
        self._began = time.monotonic()
        self._first: tuple[float, int] | None = None  # when compiling was over, and the games then

    def add(self, planned: int, done: int) -> None:
        if not done:  # games are about to start: none are planned anew, if all were foreseen
            self.is_open_ended = bool(planned and self.done)
        self.planned, self.done = self.planned + planned, self.done + done
        if done and not self._first:
            self._first = (time.monotonic(), self.done)

    def __str__(self) -> str:
        now, left = time.monotonic(), 0.0
        if self._first and (since := self.done - self._first[1]):
            left = (now - self._first[0]) * (self.planned - self.done) / since
        if self.is_open_ended:
            return f"{self.done:,} games in {duration(now - self._began)} so far"
        if left:
            return f"{self.done:,} of {self.planned:,} games, about {duration(left)} left"
        return f"{self.done:,} of {self.planned:,} games"


@contextmanager
def showing_progress() -> Iterator[Callable[[int, int], None]]:
    state, told = Progress(), time.monotonic()

    def tell(planned: int, done: int) -> None:
        nonlocal told
        state.add(planned, done)
        if done and time.monotonic() > told + QUIET_SECONDS:
            print(f"Playing: {state}.", file=sys.stderr)
            told = time.monotonic()

    if not sys.stderr.isatty():
        yield tell
        return
    from rich import progress
    from rich.console import Console

    def draw(planned: int, done: int) -> None:
        state.add(planned, done)
        bar.tasks[0].total = None if state.is_open_ended else state.planned  # None makes it pulse
        bar.update(task, description=str(state), completed=state.done)

    columns: list[Any] = ["Playing", progress.BarColumn(), "{task.description}"]
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None)
        yield draw
