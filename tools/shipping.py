"""Regenerates the shipped tunings from the declared defaults. Run it with `make tune`.

`python -m tools.shipping cards` renews only the strategy cards.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import product
from pathlib import Path

from reports.experiments.variants import variants
from reports.questions.advice import tuned_card
from reports.questions.bluffing import ALL_OPEN
from simulator.files.formats import FORMATS
from simulator.files.writing import write_text
from simulator.matches.folder import open_folder
from simulator.matches.match import Match
from simulator.matches.runner import Runner
from simulator.matches.statistics import share
from simulator.matches.workers import Cores
from simulator.plugins.strategy import Player, default_player
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.loading import load_rules
from simulator.rules.rule_set import BASIC, PRESETS, Rules
from strategies.builtin.registry import CLEARED, SHIPPED, setting, shipped
from strategies.builtin.strategy_card import strategy_card
from strategies.training.tuned_players import RIVALS, TUNINGS, Role, TunedPlayers
from strategies.training.tuning import Budget, derived_seed

MAIN_SIZE = 4
# Each budget is one pass, which starts from the last one's players.
BALANCED = [Budget(36, 720, 0.1), Budget(42, 1_920, 0.04)]
SPECIALIST = [Budget(20, 720, 0.07), Budget(28, 1_440, 0.04)]
VARIANT = [Budget(24, 960, 0.05)]
CARD = [Budget(12, 1_200, 0.04), Budget(9, 2_400, 0.015)]
ONE_STAR = frozenset(["stars_1", "stars_animal", "stars_city"])  # so that counts stay small


def schedule() -> Iterator[tuple[list[Role], list[Budget]]]:
    """Roles that are tuned side by side: the presets, then the other rules that questions try."""
    for rules in map(load_rules, PRESETS):
        for size in TABLE_SIZES:
            yield [Role("balanced", rules, size)], BALANCED
            yield [Role(name, rules, size) for name in (*RIVALS, "persons")], SPECIALIST
    for size in TABLE_SIZES:
        yield [Role("balanced", BASIC.changed(ALL_OPEN), size)], VARIANT * 2
        yield [Role("balanced", BASIC.changed(CLEARED), size)], VARIANT * 2
        yield [Role("balanced", BASIC, size, persons=0)], SPECIALIST
    for _, rules, recall in variants(BASIC):
        for names in (["balanced"], list(RIVALS)):
            yield (
                [Role(name, rules, MAIN_SIZE, 1 if recall is None else recall) for name in names],
                VARIANT,
            )


def ship(runner: Runner) -> None:
    """Changes the registry's cached tunings in place, so that later passes see earlier ones."""
    shipped().clear()
    for roles, passes in schedule():
        where, who = roles[0].key
        if who in shipped().setdefault(where, {}):
            continue
        print(f"{where}: {', '.join(role.key[1] for role in roles)}", file=sys.stderr)
        for seed, budget in enumerate(passes):
            tuned_players = TunedPlayers(runner, seed, budget)
            shipped()[where] |= {role.key[1]: _tunings(tuned_players, role) for role in roles}


def ship_cards(runner: Runner) -> None:
    for rules, size in product(map(load_rules, PRESETS), TABLE_SIZES):
        card = replace(default_player(strategy_card), given=ONE_STAR)
        rivals = [Role("balanced", rules, size).start(tuning) for tuning in range(TUNINGS)]
        for seed, budget in enumerate(CARD):
            card = tuned_card(runner, rules, card, rivals, size, budget, seed)
        card = _better_card(runner, rules, card, rivals[0], size)
        numbers = {name: card.params[name] for name in strategy_card.parameters if name != "recall"}
        shipped()[setting(rules, size)][strategy_card.name] = [numbers]


def _better_card(runner: Runner, rules: Rules, tuned: Player, rival: Player, size: int) -> Player:
    """Rounding to whole stars can leave a tuned card weaker than the one that it started from."""
    cards, seed = [tuned, default_player(strategy_card)], derived_seed(0, "cards")
    matches = [Match(rules, [card, *[rival] * (size - 1)], seed) for card in cards]
    wins = [share(tally, 0).value for tally in runner.play(matches, 12_000)]
    return cards[wins.index(max(wins))]


def save() -> None:
    text = json.dumps({"format": FORMATS["tunings"], "tunings": shipped()}, indent=1)
    write_text(SHIPPED, re.sub(r"\n {5}|\n {4}(?=\})", " ", text) + "\n")  # a player to a line


def _tunings(tuned_players: TunedPlayers, role: Role) -> list[dict[str, float]]:
    count = 1 if role.name == "persons" else TUNINGS  # no verdict rests on it
    players = [tuned_players.tune(role, tuning) for tuning in range(count)]
    return [{name: player.params[name] for name in player.tunable} for player in players]


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["cards"]):
        sys.exit(__doc__)
    with ExitStack() as cleanup:
        runner = Runner(Cores(), open_folder(Path("runs", "shipping"), cleanup))
        if sys.argv[1:] != ["cards"]:
            ship(runner)
        ship_cards(runner)
        save()
