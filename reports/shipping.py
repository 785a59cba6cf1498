"""Regenerates the shipped tunings from the declared defaults. Run it with `make tune`."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from reports.method.roster import RIVALS, Roster, role_of
from reports.method.tuning import Budget
from reports.questions.paths.break_even import KEY, STEPS
from reports.questions.paths.trust import Variant, variants
from simulator.files import write_text
from simulator.matches.folder import open_folder
from simulator.matches.runner import Runner
from simulator.matches.workers import Cores
from simulator.players.strategy import Player
from simulator.rules import BASIC, PRESETS, TABLE_SIZES, Rules
from simulator.rules_file import load_rules
from strategies.players import SHIPPED, setting, shipped

FORMAT = 1
MAIN_SIZE = 4
# Each budget is one pass, which starts from the last one's players.
BALANCED = [Budget(40, 960, 0.1), Budget(60, 2_880, 0.04)]
SPECIALIST = [Budget(20, 960, 0.07), Budget(30, 1_440, 0.04)]
VARIANT = [Budget(30, 1_080, 0.05)]
SHIPPED_STEPS = STEPS[:3]


class Job(NamedTuple):
    names: list[str]
    rules: Rules
    size: int
    passes: list[Budget]
    recall: float = 1


def jobs() -> Iterator[Job]:
    """The presets, then the other rules that the questions try."""
    for rules in map(load_rules, PRESETS):
        for size in TABLE_SIZES:
            yield Job(["balanced"], rules, size, BALANCED)
            yield Job([*RIVALS, "persons"], rules, size, SPECIALIST)
    for size in TABLE_SIZES:
        yield Job(["balanced"], BASIC, size, VARIANT, recall=0)
        yield Job(["balanced"], BASIC.changed({"play.face_down": 0}), size, BALANCED[:1] + VARIANT)
    scaled = [Variant("", BASIC.scaled(KEY, step)) for step in SHIPPED_STEPS]
    for _, rules, recall in variants(BASIC) + scaled:
        for names in (["balanced"], list(RIVALS)):
            yield Job(names, rules, MAIN_SIZE, VARIANT, recall)


def ship(runner: Runner) -> None:
    shipped().clear()
    for names, rules, size, passes, recall in jobs():
        kept = shipped().setdefault(setting(rules, size), {})
        if role_of(names[0], recall) in kept:
            continue
        print(f"{setting(rules, size)}: {', '.join(names)}", file=sys.stderr)
        for seed, budget in enumerate(passes):
            roster = Roster(runner, seed, budget)
            kept |= {
                role_of(name, recall): list(map(_values, roster.tune(name, rules, size, recall)))
                for name in names
            }
    text = json.dumps({"format": FORMAT, "tunings": shipped()}, indent=1)
    write_text(SHIPPED, re.sub(r"\n {5}|\n {4}(?=\})", " ", text) + "\n")  # a player to a line


def _values(player: Player) -> dict[str, float]:
    return {name: player.params[name] for name in player.tunable}


if __name__ == "__main__":
    with ExitStack() as cleanup:
        ship(Runner(Cores(), open_folder(Path("runs", "shipping"), cleanup)))
