import argparse
import platform
import time

import joblib

from benchmarks import (
    advice,
    balancing,
    commands,
    network,
    one_core,
    playtests,
    release,
    scope,
    show,
    strength,
    targets,
)

PARTS = {
    "openspiel": one_core.against_openspiel,
    "core": one_core.measure,
    "network": network.measure,
    "release": release.measure,
    "ask": release.main_job,
    "strength": strength.measure,
    "scope": scope.measure,
    "spellings": targets.spellings,
    "exploiter": targets.exploiter,
    "specialists": targets.specialists,
    "advice": advice.measure,
    "waits": commands.waits,
    "scaling": commands.scaling,
    "balance": balancing.measure,
    "playtests": playtests.measure,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("make bench ARGS=", description="Runs the benchmarks.")
    parser.add_argument("--only", choices=PARTS, action="append", help="default: every part")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    print(f"{joblib.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    for part in given.only or PARTS:
        print(f"\n{part}", flush=True)
        began = time.perf_counter()
        PARTS[part](given.repeats)
        show("this part took", time.perf_counter() - began, "s")
