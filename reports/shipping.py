"""Regenerates the shipped tunings from the declared defaults. Run it with `make tune`."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path

from reports.questions.paths.break_even import KEY, STEPS
from reports.questions.paths.trust import variants
from reports.roster import RIVALS, Roster, role_of
from reports.tuning import Budget
from simulator.files import write_text
from simulator.folder import open_folder
from simulator.rules import PRESETS, TABLE_SIZES, Rules
from simulator.rules_file import load_rules
from simulator.runner import Runner
from simulator.workers import Cores
from strategies.players import SHIPPED, setting, shipped

FORMAT = 1
MAIN_SIZE = 4
# Each budget is one pass, which starts from the last one's players.
BALANCED = [Budget(30, 720, 0.1), Budget(36, 1_920, 0.05)]
SPECIALIST = [Budget(12, 600, 0.08), Budget(15, 960, 0.05)]
VARIANT = [Budget(15, 840, 0.06)]


def ship(runner: Runner) -> None:
    def keep(
        names: list[str], rules: Rules, size: int, passes: list[Budget], recall: float = 1
    ) -> None:
        key = setting(rules, size)
        print(f"{key}: {', '.join(role_of(name, recall) for name in names)}", file=sys.stderr)
        for seed, budget in enumerate(passes):
            tuned = {
                name: Roster(runner, seed, budget).tune(name, rules, size, recall) for name in names
            }
            for name, players in tuned.items():
                values = [
                    {each: player.params[each] for each in player.tunable} for player in players
                ]
                shipped().setdefault(key, {})[role_of(name, recall)] = values

    shipped().clear()
    basic = load_rules()
    for rules in map(load_rules, PRESETS):
        for size in TABLE_SIZES:
            keep(["balanced"], rules, size, BALANCED)
            keep([*RIVALS, "persons"], rules, size, SPECIALIST)
    for size in TABLE_SIZES:
        keep(["balanced"], basic, size, VARIANT, recall=0)
        keep(["balanced"], basic.changed({"play.face_down": 0}), size, BALANCED[:1])
    others = [(each.rules, each.recall) for each in variants(basic)]
    for rules, recall in others + [(basic.scaled(KEY, step), 1) for step in STEPS[:4]]:
        for names in (["balanced"], list(RIVALS)):
            if role_of(names[0], recall) not in shipped().get(setting(rules, MAIN_SIZE), {}):
                keep(names, rules, MAIN_SIZE, VARIANT, recall)
    text = json.dumps({"format": FORMAT, "tunings": shipped()}, separators=(", ", ": "))
    write_text(
        SHIPPED,
        text.replace('], "', '],\n  "').replace(']}, "', ']},\n"').replace("}, {", "},\n    {")
        + "\n",
    )


if __name__ == "__main__":
    with ExitStack() as cleanup:
        ship(Runner(Cores(), open_folder(Path("runs", "shipping"), cleanup)))
