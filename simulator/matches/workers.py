"""Running tasks on this machine's cores. The main thread only waits, so Ctrl-C always gets in."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from typing import Any, Protocol, TypeVar

import joblib
import psutil
from joblib.externals.loky import reusable_executor

from simulator.errors import RunError
from simulator.matches.blocks import load_engine

Outcome = TypeVar("Outcome")
Task = tuple[Any, ...]


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def map(
        self, function: Callable[..., Outcome], tasks: Iterable[Task], isolated: bool
    ) -> Generator[Outcome, None, None]:
        """Outcomes in the order of the tasks. `isolated` tasks run users' code."""

    def close(self) -> None: ...


class Cores:
    """Threads for the built-ins, and processes for users' code, which may hang or hold the GIL."""

    def __init__(self, jobs: int | None = None) -> None:
        self.count: int = jobs or joblib.cpu_count()

    def map(
        self, function: Callable[..., Outcome], tasks: Iterable[Task], isolated: bool
    ) -> Generator[Outcome, None, None]:
        load_engine()  # once, rather than in every process
        processes = {"backend": "loky", "initializer": _serve, "initargs": (os.getpid(),)}
        parallel = joblib.Parallel(
            # With one job joblib would run inline, so take two and feed them one task at a time.
            n_jobs=max(self.count, 2),
            pre_dispatch=1 if self.count == 1 else 2 * self.count,
            batch_size=1,
            return_as="generator",
            **(processes if isolated else {"backend": "threading"}),
        )
        calls = (joblib.delayed(_attempt)(function, task) for task in tasks)
        try:
            with warnings.catch_warnings(), closing(parallel(calls)) as outcomes:
                warnings.filterwarnings("ignore", module="joblib")  # about abandoned tasks
                for outcome in outcomes:
                    if isinstance(outcome, RunError):
                        raise outcome
                    yield outcome
        except BrokenExecutor:
            raise RunError(
                "A worker died: it was killed, ran out of memory, or a plug-in crashed it. "
                "Finished games are saved; run the same command to carry on."
            ) from None

    def close(self) -> None:
        """joblib keeps its processes for the next job, and ends them with this one."""


def _attempt(function: Callable[..., Outcome], task: Task) -> Outcome | RunError:
    """A fault waits for its turn, so that the earliest is reported whatever the number of jobs."""
    try:
        return function(*task)
    except RunError as fault:
        return fault


def _serve(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    with suppress(OSError):
        os.dup2(2, 1)  # a plug-in's print must not spoil the JSON
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)


def end_processes() -> None:
    """Ends the worker processes now, rather than when they notice that this one has gone."""
    if executor := reusable_executor._executor:
        executor.shutdown(kill_workers=True)
