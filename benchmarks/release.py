"""Today's engine against the first release's, which is unpacked from git's history."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks import medians, show

RELEASE, ROOT = "e61bc94", Path(__file__).parents[1]
GAMES = {"random": 48_000, "balanced": 12_000}
# Runs under either version, and times one block for each line that it is sent.
TIMER = """
import pickle, sys
from simulator.matches.blocks import play_block
from tests.support import match_of
for line in sys.stdin:
    name, games = line.split()
    match = pickle.dumps(match_of(*[name] * 4))
    print(int(games) / play_block(match, 0, int(games)).seconds, flush=True)
"""


def measure(repeats: int) -> None:
    def rate(timer: subprocess.Popen[str], name: str) -> float:
        print(name, GAMES[name], file=timer.stdin, flush=True)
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
        rates = medians(measures, 5 * repeats)
    for name in GAMES:
        show(f"{name}, today / at {RELEASE}", rates[f"new {name}"] / rates[f"old {name}"], "times")
