"""The command's process: its streams, its signals and its exit status."""

import atexit
import gc
import io
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from cardcassonne.printing import printable
from cardcassonne.shadowing import check_not_shadowed

UNWINDING_SECONDS, PRINTING_SECONDS = 1.5, 1  # that are allowed after a signal
_ending = threading.Lock()


class Interrupted(BaseException):
    """Not KeyboardInterrupt, which libraries handle in ways of their own."""


def run_and_exit(command: Callable[[], None]) -> None:
    gc.set_threshold(100_000)  # importing makes many objects, and no garbage
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):  # idle BLAS threads spin on our cores
        os.environ.setdefault(name, "1")
    os.environ.pop("MPLBACKEND", None)  # a notebook's may name what this Python lacks
    # joblib's helper process would list what it cleans up after a killed worker.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    _prepare_streams()
    log = logging.getLogger("cardcassonne")
    log.addHandler(_WarningPrinter())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        check_not_shadowed()
    except ImportError as error:
        _end(2, f"Error: {error}")
    if any(each.startswith("--plugin") for each in sys.argv):
        _fix_order_of_sets()
    try:
        signal.signal(signal.SIGINT, _interrupt)
        signal.signal(signal.SIGTERM, _interrupt)
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        _run(command)
    except Interrupted:
        _end_interrupted()


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if (stream := getattr(sys, name)) is None:  # the caller has closed it
            setattr(sys, name, Path(os.devnull).open(mode, errors="replace"))  # noqa: SIM115
        elif mode == "w" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _run(command: Callable[[], None]) -> None:
    from simulator.errors import InputError, RunError
    from simulator.warnings import collecting_warnings

    try:
        with collecting_warnings():
            command()
    except SystemExit as done:
        _end(done.code if isinstance(done.code, int) else 0)
    except InputError as error:
        _end(2, f"Error: {error}")
    except (RunError, OSError) as error:
        _end(1, f"Error: {error}")


def _fix_order_of_sets() -> None:
    """Starts again with the workers' hash seed, for what a plug-in does with sets as it loads."""
    from simulator.plugins import HASH_SEED

    if os.environ.get("PYTHONHASHSEED") == HASH_SEED:
        return
    line, env = [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": HASH_SEED}
    with suppress(OSError):
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # while Python starts again
            os.execve(sys.executable, line, env)
        signal.signal(signal.SIGINT, _ignore)  # the child gets Ctrl-C too, and answers it
        _end(subprocess.call(line, env=env))


class _WarningPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # The stream is looked up now, since a progress bar swaps it.
        start = "Warning: " if record.levelno > logging.INFO else ""
        print(printable(start + record.getMessage()), file=sys.stderr)


def _interrupt(*_: Any) -> None:
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    # A library may swallow the exception, or make another of it. What is saved survives any end.
    sys.excepthook = sys.unraisablehook = threading.excepthook = _ignore
    threading.Timer(UNWINDING_SECONDS, _end_interrupted).start()
    raise Interrupted


def _ignore(*_: Any) -> None: ...


def _end_interrupted() -> NoReturn:
    threading.Timer(PRINTING_SECONDS, os._exit, [130]).start()  # a full pipe blocks for ever
    _ending.acquire()  # the timer and the main thread may both come here
    _end(130, "Interrupted. Finished games are saved; run the same command to carry on.")


def _end(status: int, message: str = "") -> NoReturn:
    """Skips the interpreter's slow teardown, which is also unsafe while a thread is playing."""
    with suppress(OSError):
        if message:
            print(printable(message), file=sys.stderr)
        sys.stderr.flush()
    try:
        sys.stdout.flush()
    except OSError:
        status = status or 1
    if workers := sys.modules.get("simulator.matches.workers"):
        workers.end_processes()
    atexit._run_exitfuncs()
    os._exit(status)
