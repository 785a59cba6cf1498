"""Today against release d4949cd, from git's history: the boxed game, and the main job."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import show

RELEASE, ROOT = "d4949cd", Path(__file__).parents[1]
GAMES = {"random": 6_000, "balanced": 1_200, "learned": 240}
EXPANSION = "examples/monasteries.toml"  # three new kinds, and `[end]`
# Runs under either version, and gives a block's rounds per processor second for each line sent.
TIMER = """
import os, sys, time
from simulator.matches.blocks import play_block
from tests.support import load_rules, match_of
if hasattr(os, 'sched_setaffinity'):  # both on one core, since cores can differ in speed
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
for line in sys.stdin:
    name, games, source = line.split()
    match = match_of(*[name] * 4, rules=(rules := load_rules(source))).pickled
    play_block(match, 0, 1)  # compiles
    began = time.process_time()
    play_block(match, 0, int(games))
    print(int(games) * rules.rounds(4) / (time.process_time() - began), flush=True)
"""


@contextmanager
def _versions() -> Iterator[dict[str, Path]]:
    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=old, check=True)
        yield {"old": Path(old), "new": ROOT}


def _python(folder: Path, *words: str, **streams: Any) -> subprocess.Popen[str]:
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.Popen(
        [sys.executable, *words], cwd=folder, env=environment, text=True, **streams
    )


def measure(repeats: int) -> None:
    def rate(timer: subprocess.Popen[str], name: str, rules: str = "basic") -> float:
        print(name, GAMES[name], rules, file=timer.stdin, flush=True)
        return float(timer.stdout.readline())

    def ratio(one: Callable[[], float], other: Callable[[], float]) -> float:
        """Of short blocks back to back, which meet the same load."""
        return statistics.median(one() / other() for _ in range(25 * repeats))

    with ExitStack() as cleanup:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        folders = cleanup.enter_context(_versions()).values()
        old, new = (cleanup.enter_context(_python(it, "-c", TIMER, **pipes)) for it in folders)
        for name in GAMES:
            gain = ratio(partial(rate, new, name), partial(rate, old, name))
            show(f"{name}, today / at {RELEASE}", gain, "times")
        kept = ratio(partial(rate, new, "balanced", EXPANSION), partial(rate, new, "balanced"))
        show("balanced, with three new kinds / boxed", kept, "times")


def main_job(repeats: int) -> None:
    """Once, whatever `repeats` is: the versions run side by side, and so meet the same load."""
    with _versions() as folders:
        _ask(folders, "--games", "1", "--players", "4")  # compiles
        (old_time, old), (new_time, new) = _ask(folders)
    show(f"ask: processor time, today / at {RELEASE}", new_time / old_time, "times")
    show("  games", new["games"] / old["games"], "times")
    today, ratios = {each["question"]: each["findings"] for each in new["answers"]}, {}
    for answer in old["answers"]:
        for was, now in zip(answer["findings"], today[answer["question"]], strict=True):
            for key in sorted(was.keys() & {"effect_ci", "break_even_factor_ci"}):
                (low, high), (old_low, old_high) = now[key], was[key]
                own = ratios.setdefault(f"{answer['question']} {key}", [])
                own.append((high - low) / (old_high - old_low))
    widths = {name: statistics.geometric_mean(each) for name, each in ratios.items()}
    for name, width in {**widths, "all": statistics.geometric_mean(widths.values())}.items():
        show(f"  width of {name}", width, "times")


def _ask(folders: dict[str, Path], *options: str) -> list[tuple[float, Any]]:
    """Each version's processor seconds and summary. With one job, a process plays its own games."""
    words = ["-m", "cardcassonne", "ask", "--jobs", "1", *options, "--out"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as runs:
        started = {
            Path(runs, name): _python(folder, *words, str(Path(runs, name)), **quiet)
            for name, folder in folders.items()
        }
        usages = {out: os.wait4(process.pid, 0)[2] for out, process in started.items()}
        return [
            (usage.ru_utime + usage.ru_stime, json.loads((out / "summary.json").read_text("utf-8")))
            for out, usage in usages.items()
        ]
