"""Whole commands, timed from outside, each in a new run folder."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from benchmarks import medians, show
from tests.loopback import Dask

RANDOM = "run random random random random --games"
LEARNED = "run learned learned learned learned --no-report --games"
_peaks: dict[str, list[int]] = defaultdict(list)


def _timed(line: str, cold: bool = False) -> Callable[[], float]:
    def seconds() -> float:
        with tempfile.TemporaryDirectory() as folder:
            environment = os.environ | ({"CARDCASSONNE_CACHE": folder} if cold else {})
            words = [sys.executable, "-m", "cardcassonne", *line.split()]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            began = time.perf_counter()
            process = subprocess.Popen(words, cwd=folder, env=environment, **quiet)
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0, line
            _peaks[line].append(usage.ru_maxrss)
            return time.perf_counter() - began

    return seconds


def waits(repeats: int) -> None:
    short = "run learned balanced animals random --games 1000 --no-report"
    _timed("ask luck --games 1 --no-report")()  # compiles
    times = medians({"help": _timed("--help"), "warm": _timed(short)}, 3 * repeats)
    times |= medians(
        {"cold": _timed(short, cold=True), "quick": _timed("ask --effort quick --players 4")},
        repeats,
    )
    show("--help", times["help"], "s")
    show("a warm run of 1,000 games", times["warm"], "s")
    show("the first run's compiling", times["cold"] - times["warm"], "s")
    show("ask --effort quick --players 4", times["quick"], "s")


def scaling(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder, Dask(Path(folder)) as dask:
        for _ in range(2):
            dask.add_worker()
        cluster = f"--no-report --scheduler {dask.address}"
        _timed(f"{RANDOM} 500k {cluster}")()  # lets both workers join and load the engine
        _timed(f"{LEARNED} 1")()  # compiles
        lines = {
            "one": f"{RANDOM} 5M --no-report --jobs 1",
            "two": f"{RANDOM} 5M --no-report --jobs 2",
            "learned one": f"{LEARNED} 240k --jobs 1",
            "learned two": f"{LEARNED} 240k --jobs 2",
            "cluster": f"{RANDOM} 5M {cluster}",
            "small": f"{RANDOM} 1M",
            "large": f"{RANDOM} 10M",
        }
        times = medians({name: _timed(line) for name, line in lines.items()}, repeats)
    small, large = (statistics.median(_peaks[lines[name]]) for name in ("small", "large"))
    show("two cores / one, learned", times["learned one"] / times["learned two"], "times")
    show("two cores / one, 5 million games", times["one"] / times["two"], "times")
    show("two Dask workers / two jobs, 5 million games", times["two"] / times["cluster"], "times")
    show("time, 10 million / 1 million games", times["large"] / times["small"], "times")
    show("peak memory, 10 million / 1 million games", large / small, "times")
