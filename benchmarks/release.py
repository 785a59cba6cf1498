"""The boxed game against release 0a66564 from git's history, and an expansion against that game."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks import medians, show

RELEASE, ROOT = "0a66564", Path(__file__).parents[1]
GAMES = {"random": 48_000, "balanced": 12_000, "learned": 1_200}
EXPANSION = "examples/monasteries.toml"  # three new kinds, and `[end]`
# Runs under either version, and gives a block's rounds per processor second for each line sent.
TIMER = """
import sys, time
from simulator.matches.blocks import play_block
from tests.support import load_rules, match_of
for line in sys.stdin:
    name, games, source = line.split()
    match = match_of(*[name] * 4, rules=(rules := load_rules(source))).pickled
    play_block(match, 0, 1)  # compiles
    began = time.process_time()
    play_block(match, 0, int(games))
    print(int(games) * rules.rounds(4) / (time.process_time() - began), flush=True)
"""


def measure(repeats: int) -> None:
    def rate(timer: subprocess.Popen[str], name: str, rules: str = "basic") -> float:
        print(name, GAMES[name], rules, file=timer.stdin, flush=True)
        return float(timer.stdout.readline())

    with ExitStack() as cleanup:
        old = cleanup.enter_context(tempfile.TemporaryDirectory())
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=old, check=True)
        measures = {}
        for version, folder in (("old", old), ("new", ROOT)):
            timer = subprocess.Popen(
                [sys.executable, "-c", TIMER],
                cwd=folder,
                env=os.environ | {"PYTHONPATH": str(folder)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
            cleanup.enter_context(timer)
            measures |= {f"{version} {name}": partial(rate, timer, name) for name in GAMES}
        measures["expansion"] = partial(rate, timer, "balanced", EXPANSION)
        rates = medians(measures, 5 * repeats)
    for name in GAMES:
        show(f"{name}, today / at {RELEASE}", rates[f"new {name}"] / rates[f"old {name}"], "times")
    show(
        "balanced, with three new kinds / boxed",
        rates["expansion"] / rates["new balanced"],
        "times",
    )
