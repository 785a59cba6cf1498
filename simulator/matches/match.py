"""A match is everything that decides a series of games. A tally is what came of them."""

import hashlib
import json
import os
import shlex
import subprocess
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import cycle, islice, permutations
from typing import Any

import numpy as np

from simulator.engine.state import TABLE
from simulator.errors import InputError
from simulator.matches.game_loop import SEATINGS
from simulator.plugins.fingerprint import fingerprint
from simulator.plugins.house_rule import in_force
from simulator.plugins.loading import Plugin
from simulator.plugins.parameters import NamedFunction
from simulator.plugins.serialization import dumps
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules, from_numpy


@dataclass(frozen=True)
class Match:
    rules: Rules  # the match reads them for its table size
    lineup: Sequence[Player]
    seed: int
    extra_cards: bool = False  # whether it is the experiment that prices cards
    detailed: bool = False  # whether to tally the course of each game too
    listed: bool = False  # whether to keep a row for each game, as for rescoring. Play few

    def __post_init__(self) -> None:
        self.rules.check(len(self.lineup))
        object.__setattr__(self, "rules", self.rules.for_players(len(self.lineup)))
        in_force(self.rules)

    @cached_property
    def key(self) -> str:
        """Stands for all that decides the games, but for our code and what a plug-in reads."""
        players = [
            (each.strategy.name, each.params, each.weights.digest if each.weights else "")
            for each in self.lineup
        ]
        house = [params for _, params in in_force(self.rules)]
        self.rules.write(rules := np.zeros((), TABLE["rules"]), len(self.lineup))
        # Without a fingerprint, a random key prevents reuse.
        code = (self._packed[1] or uuid.uuid4().hex) if self.plugins else ""
        setting = (self.seed, self.extra_cards, self.detailed, self.listed, code)
        text = json.dumps([players, house, setting], sort_keys=True, default=from_numpy)
        return hashlib.sha256(text.encode() + rules.tobytes()).hexdigest()

    @property
    def pickled(self) -> bytes:
        return self._packed[0]

    @cached_property
    def _packed(self) -> tuple[bytes, str | None]:
        """For a worker, and the fingerprint of the user's code in that, if it has one."""
        used = {rule.name.lower(): rule for rule, _ in in_force(self.rules)}
        match = replace(self, rules=replace(self.rules, loaded=used))
        digest = fingerprint(self.functions) if self.plugins else None
        try:
            return dumps(match, digest), digest
        except Exception as error:  # a user's object may raise anything
            names = sorted({each.name for each in self.functions if each.plugin})
            raise InputError(
                f"{' or '.join(names)} cannot be sent to a worker ({error}). Make that object in a "
                "function under @functools.cache, so that the worker makes its own."
            ) from None

    @property
    def labels(self) -> list[str]:
        return distinct([player.name for player in self.lineup])

    def heading(self, game: int) -> dict[str, Any]:
        """What the record of one of its games begins with."""
        lineup = list(seatings(len(self.lineup))[game % SEATINGS])
        return {"game": game, "lineup": lineup, "players": self.labels}

    @property
    def functions(self) -> list[NamedFunction]:
        """The strategies and the house rules."""
        strategies = [each.strategy for each in self.lineup]
        return [*strategies, *(each.rule for each in in_force(self.rules))]

    @property
    def plugins(self) -> list[Plugin]:
        return [each.plugin for each in self.functions if each.plugin]

    def replay_command(self, game: int) -> str:
        players, changes = [player.argument for player in self.lineup], self.rules.changes
        if not all(plugin.file for plugin in self.plugins):  # only this process has the code
            given = (
                repr(each.plugin.path) if each.plugin.file else each.name
                for each in self.functions
                if each.plugin
            )
            options = f"plugins=[{', '.join(dict.fromkeys(given))}], set={changes}"
            return f"list(cardcassonne.replay({players}, {options}, seed={self.seed}, game={game}))"
        words = ["replay", *players]
        for key, value in changes.items():
            words += ["--set", f"{key}={json.dumps(value, separators=(',', ':')).strip(chr(34))}"]
        for path in sorted({plugin.path for plugin in self.plugins}):
            words += ["--plugin", path]
        return command_line([*words, "--seed", str(self.seed), "--game", str(game)])


@cache
def seatings(players: int) -> list[tuple[int, ...]]:
    """Every order of the line-up, a full rotation at a time."""
    circles = [(0, *rest) for rest in permutations(range(1, players))]
    orders = [circle[turn:] + circle[:turn] for circle in circles for turn in range(players)]
    return list(islice(cycle(orders), SEATINGS))


def command_line(words: Sequence[str]) -> str:
    return "cardcassonne " + (subprocess.list2cmdline if os.name == "nt" else shlex.join)(words)


def distinct(names: Sequence[str]) -> list[str]:
    """Numbers the names that come more than once."""
    total, seen = Counter(names), Counter[str]()
    labels = []
    for name in names:
        seen[name] += 1
        labels.append(f"{name}#{seen[name]}" if total[name] > 1 else name)
    return labels
