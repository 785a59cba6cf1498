"""Running tasks on this machine's cores. The main thread only waits, so Ctrl-C always works."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import islice
from multiprocessing import resource_tracker
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

import joblib
import psutil
from joblib.parallel import ThreadingBackend

from simulator.errors import InputError, OtherVersion, RunError, describe
from simulator.matches.context import load_engine
from simulator.native.jit import on_first_compiling
from simulator.plugins import HASH_SEED
from simulator.version import VERSION

Outcome = TypeVar("Outcome")
Task = tuple[Any, ...]
TASKS_PER_WORKER = 32  # under way, or done and not yet taken
CARRY_ON = "Finished games are saved; run the same command to carry on."


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def map(
        self, function: Callable[..., Outcome], tasks: Iterable[Task], isolated: bool
    ) -> Generator[Outcome, None, None]:
        """Outcomes in the order of the tasks. `isolated` tasks run users' code."""


class Cores:
    """Threads for the built-ins, and processes for users' code, which may hang or hold the GIL."""

    def __init__(self, jobs: int | None = None) -> None:
        self.count: int = jobs or joblib.cpu_count()

    def map(
        self, function: Callable[..., Outcome], tasks: Iterable[Task], isolated: bool
    ) -> Generator[Outcome, None, None]:
        load_engine()  # once, rather than in every process
        run, waiting = self._in_processes if isolated else self._in_threads, iter(tasks)
        # joblib takes the next task whenever one ends. Windows make it wait for a slow reader.
        while window := list(islice(waiting, TASKS_PER_WORKER * self.count)):
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="joblib")  # of tasks that it cancels
                yield from run(function, window)

    def _parallel(self, **backend: Any) -> joblib.Parallel:
        """With one job, joblib would play in this thread. So it gets two, and a task at a time."""
        under_way = 1 if self.count == 1 else self.count + 1
        with joblib.parallel_config(**backend):
            return joblib.Parallel(
                max(self.count, 2), return_as="generator", pre_dispatch=under_way, batch_size=1
            )

    def _in_threads(self, function: Callable[..., Outcome], tasks: list[Task]) -> Iterator[Outcome]:
        parallel = self._parallel(backend=(threads := _Threads()))
        with closing(parallel(joblib.delayed(function)(*task) for task in tasks)) as outcomes:
            for _ in tasks:
                threads.wait_for_the_next()
                yield next(outcomes)
            next(outcomes, None)  # so that joblib knows that it has finished

    def _in_processes(
        self, function: Callable[..., Outcome], tasks: list[Task]
    ) -> Iterator[Outcome]:
        """The processes are reused by the next job, unless this one stops while they are busy."""
        start = {"initializer": _start_worker, "initargs": (os.getpid(),)}
        parallel = self._parallel(backend="loky", inner_max_num_threads=1, **start)
        try:
            with _fixed_hash_seed(), ExitStack() as cleanup:
                caller = (Path.cwd(), sys.path, os.environ.copy())
                work = joblib.delayed(partial(_as_the_caller, *caller, VERSION, function))
                with _ctrl_c_blocked():
                    outcomes = cleanup.enter_context(closing(parallel(work(*t) for t in tasks)))
                yield from map(raise_if_error, outcomes)
        except BrokenExecutor:
            raise RunError(
                "A worker died: it was killed, ran out of memory, or a plug-in crashed it. "
                + CARRY_ON
            ) from None
        except OtherVersion as error:
            raise RunError(
                f"The files of {error} have changed since this process loaded them. Restart it."
            ) from None


class _Threads(ThreadingBackend):
    """joblib looks for an outcome only every 10 ms, which the many short steps of a search feel."""

    def __init__(self) -> None:
        super().__init__(nesting_level=0)
        self._endings: SimpleQueue[threading.Event] = SimpleQueue()

    def submit(self, task: Any, callback: Any = None) -> Any:
        def on_outcome(outcome: Any) -> None:
            callback(outcome)
            ended.set()

        self._endings.put(ended := threading.Event())
        return super().submit(task, on_outcome)

    def wait_for_the_next(self) -> None:
        self._endings.get().wait(1)  # after that, joblib's own looking will do


@contextmanager
def _fixed_hash_seed() -> Iterator[None]:
    """For the processes that start meanwhile."""
    before = os.environ.get("PYTHONHASHSEED", "")  # Python takes an empty one for none
    os.environ["PYTHONHASHSEED"] = HASH_SEED
    try:
        yield
    finally:
        os.environ["PYTHONHASHSEED"] = before


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A process that starts meanwhile inherits that, and so prints no traceback as it imports."""
    with ExitStack() as cleanup:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # now, since its start unblocks the signal
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


@contextmanager
def compiling_ahead(compile_more: Callable[[], None]) -> Iterator[None]:
    """numba uses one core. So once this process has to compile, another fills the cache too."""

    def start() -> None:
        script = f"import pickle; pickle.loads({pickle.dumps(compile_more)!r})()"
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        silent: Any = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        helper = subprocess.Popen([sys.executable, "-P", "-c", script], env=environment, **silent)
        cleanup.enter_context(helper)
        cleanup.callback(helper.kill)

    with ExitStack() as cleanup, on_first_compiling(start):
        yield


def attempt(expected: str, function: Callable[..., Outcome], *task: Any) -> Outcome | Exception:
    """In another process. An error is handed back, so that it is not taken for the pool's own."""
    try:
        return function(*task) if expected == VERSION else OtherVersion("cardcassonne")
    except (RunError, InputError) as error:
        return error
    except Exception as error:
        return RunError(f"A worker failed with {describe(error)}. {CARRY_ON}")


def raise_if_error(outcome: Outcome | Exception) -> Outcome:
    """Errors come in the order of the tasks, so any number of workers reports the same one."""
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _as_the_caller(folder: Path, path: list[str], environment: dict[str, str], *task: Any) -> Any:
    """A notebook may have changed its folder, path or environment since the worker started."""
    os.chdir(folder)
    sys.path[:] = path
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    os.environ.update(environment)
    return attempt(*task)


def _start_worker(parent: int) -> None:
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
    """For a process that is about to exit. Its workers would take a moment to notice."""
    for process in multiprocessing.active_children():
        process.terminate()
