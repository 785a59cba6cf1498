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
QUICK = "ask --effort quick --players 4"
FIRST_COMMANDS = (
    "run greedy random --games 1000 --no-report",
    "run learned balanced animals random --games 1000 --no-report",
    "ask --players 4 --games 1 --no-report",
)
_peaks: dict[str, list[int]] = defaultdict(list)


def timed(line: str, cold: bool = False, processor: bool = False) -> Callable[[], float]:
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
            return usage.ru_utime + usage.ru_stime if processor else time.perf_counter() - began

    return seconds


def waits(repeats: int) -> None:
    measures = {"--help": timed("--help"), QUICK: timed(QUICK)}
    for line in FIRST_COMMANDS:
        timed(line)()  # compiles
        measures |= {line: timed(line), f"first {line}": timed(line, cold=True)}
    times = medians(measures, repeats)
    for line in ("--help", QUICK):
        show(line, times[line], "s")
    for line in FIRST_COMMANDS:
        show(line.partition(" --")[0], times[line], "s")
        show("  and its compiling, the first time", times[f"first {line}"] - times[line], "s")


def scaling(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder, Dask(Path(folder)) as dask:
        for _ in range(2):
            dask.add_worker()
        cluster = f"--no-report --scheduler {dask.address}"
        timed(f"{RANDOM} 500k {cluster}")()  # lets both workers join and load the engine
        timed(f"{LEARNED} 1")()  # compiles
        lines = {
            "one": f"{RANDOM} 5M --no-report --jobs 1",
            "two": f"{RANDOM} 5M --no-report --jobs 2",
            "learned one": f"{LEARNED} 240k --jobs 1",
            "learned two": f"{LEARNED} 240k --jobs 2",
            "cluster": f"{RANDOM} 5M {cluster}",
            "small": f"{RANDOM} 1M",
            "large": f"{RANDOM} 10M",
        }
        times = medians({name: timed(line) for name, line in lines.items()}, repeats)
    small, large = (statistics.median(_peaks[lines[name]]) for name in ("small", "large"))
    show("two cores / one, learned", times["learned one"] / times["learned two"], "times")
    show("two cores / one, 5 million games", times["one"] / times["two"], "times")
    show("two Dask workers / two jobs, 5 million games", times["two"] / times["cluster"], "times")
    show("time, 10 million / 1 million games", times["large"] / times["small"], "times")
    show("peak memory, 10 million / 1 million games", large / small, "times")
