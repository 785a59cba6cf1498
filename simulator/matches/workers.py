"""Running tasks on this machine's cores. The main thread only waits, so Ctrl-C always works."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from multiprocessing import resource_tracker
from typing import Any, Protocol, TypeVar

import joblib
import psutil
from joblib.externals.loky import ProcessPoolExecutor, get_reusable_executor

from simulator.errors import InputError, OtherVersion, RunError, describe
from simulator.matches.context import load_engine
from simulator.native.jit import on_first_compiling
from simulator.plugins import HASH_SEED
from simulator.version import VERSION

Outcome = TypeVar("Outcome")
Task = tuple[Any, ...]
TASKS_PER_WORKER = 8  # under way, or done and not yet taken
IDLE_SECONDS = 300  # after which a worker process ends
CARRY_ON = "Finished games are saved; run the same command to carry on."
_SETTINGS = {"PYTHONHASHSEED": HASH_SEED, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_MARK = "CARDCASSONNE_WORKER"  # in the environment of the processes that play
_executors: set[Any] = set()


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
        if isolated:
            yield from self._in_processes(function, tasks)
            return
        threads = ThreadPoolExecutor(self.count)
        try:
            yield from in_order((threads.submit(function, *task) for task in tasks), self.count)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _in_processes(
        self, function: Callable[..., Outcome], tasks: Iterable[Task]
    ) -> Iterator[Outcome]:
        """The processes are reused by the next job, unless this one stops while they are busy."""
        processes = get_reusable_executor(
            self.count,
            timeout=IDLE_SECONDS,
            initializer=_start_worker,
            initargs=(os.getpid(),),
            env=_SETTINGS | {_MARK: "1"},
        )
        _executors.add(processes)
        caller = (os.getcwd(), sys.path, os.environ.copy())  # noqa: PTH109
        unfinished: set[Any] = set()

        def submit(task: Task) -> Any:
            future = _submit(processes, _in_callers_environment, *caller, VERSION, function, *task)
            unfinished.add(future)
            future.add_done_callback(unfinished.discard)
            return future

        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="joblib")  # about workers that it renews
                yield from in_order(map(submit, tasks), self.count)
        except BrokenExecutor:
            raise RunError(
                "A worker died: it was killed, ran out of memory, or a plug-in crashed it. "
                + CARRY_ON
            ) from None
        except OtherVersion as error:
            end_processes()
            raise RunError(
                f"The files of {error} have changed since this process loaded them. Restart it."
            ) from None
        finally:
            if not all(future.done() for future in unfinished.copy()):
                end_processes()


@contextmanager
def compiling_ahead(compile_more: Callable[[], None]) -> Iterator[None]:
    """numba uses one core. So once this process has to compile, another fills the cache too."""

    def start() -> None:
        helper = ProcessPoolExecutor(
            1, initializer=_start_worker, initargs=(os.getpid(),), env=_SETTINGS
        )
        cleanup.callback(helper.shutdown, kill_workers=True)
        _submit(helper, compile_more)

    with ExitStack() as cleanup, on_first_compiling(start):
        yield


def _submit(processes: Any, *task: Any) -> Any:
    """A worker that this starts has Ctrl-C blocked, which would break into its imports."""
    with ExitStack() as cleanup:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # now, since its start unblocks the signal
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        return processes.submit(*task)


def in_order(
    futures: Iterator[Any], workers: int, meanwhile: Callable[[], object] = lambda: None
) -> Iterator[Any]:
    """Their results. Only a few are submitted ahead, so a slow consumer costs no memory.

    Errors are raised in task order too, so the same one is reported for any number of workers.
    """
    ahead = deque(islice(futures, TASKS_PER_WORKER * workers))
    while ahead:
        try:
            outcome = ahead[0].result(timeout=1)
        except TimeoutError:
            meanwhile()
            continue
        if isinstance(outcome, Exception):
            raise outcome
        ahead.popleft()
        ahead.extend(islice(futures, 1))
        yield outcome


def worker_version() -> str:
    return VERSION


def attempt(expected: str, function: Callable[..., Outcome], *task: Any) -> Outcome | Exception:
    """In another process. An error is handed back, so that it is not taken for the pool's own."""
    try:
        return function(*task) if expected == VERSION else OtherVersion("cardcassonne")
    except (RunError, InputError) as error:
        return error
    except Exception as error:
        return RunError(f"A worker failed with {describe(error)}. {CARRY_ON}")


def _in_callers_environment(
    folder: str, path: list[str], environment: dict[str, str], *task: Any
) -> Any:
    """A notebook may have changed its folder, path or environment since the worker started."""
    os.chdir(folder)
    sys.path[:] = path
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    os.environ.update(environment | _SETTINGS)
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
    """Ends the worker processes now, rather than when they notice that this one has gone."""
    # loky's own `kill_workers` fails while tasks are queued. It replaces workers that were killed.
    for process in multiprocessing.active_children():
        with suppress(psutil.Error):
            if (worker := psutil.Process(process.pid)).environ().get(_MARK):
                worker.kill()
    for executor in _executors:
        executor.shutdown()
    _executors.clear()
