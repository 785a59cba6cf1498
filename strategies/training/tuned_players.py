"""The players that questions use, tuned for the rules and the table size in hand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simulator.matches.runner import Runner
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules
from strategies.builtin.registry import (
    nearest_tunings,
    setting,
    shipped,
    shipped_player,
    strategies_with,
)
from strategies.training.tuning import Budget, derived_seed, earlier_champion, tune

TUNINGS = 4  # separate ones of each player, whose spread goes into the intervals
RIVALS = {"animals": "cities", "cities": "animals"}
TUNED = ("balanced", "persons", *RIVALS)


class Role(NamedTuple):
    """What a player is tuned for."""

    name: str
    rules: Rules
    size: int
    recall: float = 1
    persons: float = 1  # its weight on them

    @property
    def key(self) -> tuple[str, str]:
        """Where its tunings are shipped."""
        traits = ",".join(f"{name}={value:g}" for name, value in self.traits.items() if value != 1)
        return setting(self.rules, self.size), f"{self.name}:{traits}" if traits else self.name

    @property
    def traits(self) -> dict[str, float]:
        return {"recall": self.recall, "persons": self.persons}

    def start(self, tuning: int) -> Player:
        """The shipped tuning that comes nearest."""
        player = shipped_player(strategies_with()[self.name], self.rules, self.size, tuning)
        own = nearest_tunings(self.key[1], self.rules, self.size) or [{}]
        return player.but(**own[tuning % len(own)], **self.traits)


class TunedPlayers:
    """Hands out shipped tunings where there are any, and otherwise tunes from the nearest."""

    def __init__(self, runner: Runner, seed: int, budget: Budget) -> None:
        self.runner, self.seed, self.budget = runner, seed, budget
        self.retuned: dict[tuple[str, str, int], Player] = {}

    def players(self, role: Role) -> list[Player]:
        return [self.player(role, tuning) for tuning in range(TUNINGS)]

    def player(self, role: Role, tuning: int = 0) -> Player:
        where, who = role.key
        if who in shipped().get(where, {}):
            return role.start(tuning)
        if (where, who, tuning) not in self.retuned:
            self.retuned[where, who, tuning] = self.tune(role, tuning)
        return self.retuned[where, who, tuning]

    def tune(self, role: Role, tuning: int) -> Player:
        """`balanced` meets its earlier selves, from this tuning and from the start of the others.

        A specialist sits among `balanced`, and in turn meets its rival, `balanced` and itself.
        """

        def field(rng: np.random.Generator, champions: Sequence[Player]) -> list[Player]:
            def drawn(name: str) -> Player:
                return role._replace(name=name).start(int(rng.integers(TUNINGS)))

            if role.name == "balanced" and role.persons == 1:
                return [
                    earlier_champion(rng, champions) if rng.integers(3) else drawn(role.name)
                    for _ in range(role.size - 1)
                ]
            host = self.player(role._replace(name="balanced", persons=1), tuning)
            rival = drawn(RIVALS.get(role.name, role.name))
            guests = (rival, host, rival, earlier_champion(rng, champions))
            return [guests[len(champions) % len(guests)]] + [host] * (role.size - 2)

        seed = derived_seed(self.seed, f"{role.key} {tuning}")
        return tune(self.runner, role.rules, role.start(tuning), field, self.budget, seed)
