"""The players that questions use, tuned for the rules and the table size in hand."""

from collections.abc import Sequence

import numpy as np

from reports.method.tuning import Budget, derived_seed, earlier_champion, tune
from simulator.matches.runner import Runner
from simulator.players.strategy import Player
from simulator.rules import Rules
from strategies.players import setting, shipped, shipped_player, strategies_with

TUNINGS = 4  # of each specialist, independently
RIVALS = {"animals": "cities", "cities": "animals"}
TUNED = ("balanced", "persons", *RIVALS)


class Roster:
    """Hands out shipped tunings where there are any, and otherwise tunes from the nearest."""

    def __init__(self, runner: Runner, seed: int, budget: Budget) -> None:
        self.runner, self.seed, self.budget = runner, seed, budget
        self.retuned: dict[tuple[str, str], list[Player]] = {}

    def players(self, name: str, rules: Rules, size: int, recall: float = 1) -> list[Player]:
        key, role = setting(rules, size), role_of(name, recall)
        if values := shipped().get(key, {}).get(role):
            start = _start(name, rules, size, recall)
            return [start.but(**each) for each in values]
        if (key, role) not in self.retuned:
            self.retuned[key, role] = self.tune(name, rules, size, recall)
        return self.retuned[key, role]

    def tune(self, name: str, rules: Rules, size: int, recall: float = 1) -> list[Player]:
        count = TUNINGS if name in RIVALS else 1
        return [self._tune_once(name, rules, size, recall, tuning) for tuning in range(count)]

    def _tune_once(self, name: str, rules: Rules, size: int, recall: float, tuning: int) -> Player:
        """`balanced` plays its earlier selves. The others meet it, their rival and themselves."""
        start = _start(name, rules, size, recall, tuning)
        rival = _start(RIVALS.get(name, name), rules, size, recall, tuning)

        def field(chance: np.random.Generator, champions: Sequence[Player]) -> list[Player]:
            if name == "balanced":
                return [earlier_champion(chance, champions) for _ in range(size - 1)]
            (balanced,) = self.players("balanced", rules, size, recall)
            guests = (rival, balanced, rival, earlier_champion(chance, champions))
            return [guests[len(champions) % len(guests)]] + [balanced] * (size - 2)

        seed = derived_seed(self.seed, f"{setting(rules, size)} {name} {recall} {tuning}")
        return tune(self.runner, rules, start, field, self.budget, seed)


def role_of(name: str, recall: float) -> str:
    return name if recall == 1 else f"{name}:recall={recall:g}"


def _start(name: str, rules: Rules, size: int, recall: float, tuning: int = 0) -> Player:
    return shipped_player(strategies_with()[name], rules, size, tuning).but(recall=recall)
