"""A match is everything that decides a series of games. A tally is what came of them."""

import hashlib
import json
import os
import shlex
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np

from simulator.engine.cards import NONE
from simulator.matches.tallies import COUNTS
from simulator.native.jit import source_hash
from simulator.players.strategy import Player
from simulator.rules import Rules, written

_FIELDS: Any = COUNTS.fields


class Gift(NamedTuple):
    """A card from outside the deck for the line-up's first player."""

    kind: int = NONE
    round: int = NONE  # NONE draws one for each game
    fits: bool = False  # whether it has the colour that suits the player, or a random one


NO_GIFT = Gift()


@dataclass(frozen=True)
class Match:
    rules: Rules
    lineup: Sequence[Player]
    seed: int
    gift: Gift = NO_GIFT
    head_starts: Sequence[int] = ()  # points, by seat
    watched: bool = False  # whether to tally the course of each game too

    def __post_init__(self) -> None:
        self.rules.check(len(self.lineup))

    @cached_property
    def key(self) -> str:
        players = [
            (
                plugin.digest if (plugin := each.strategy.plugin) else "",
                each.strategy.name,
                each.params,
                each.weights.digest if each.weights else "",
            )
            for each in self.lineup
        ]
        setting = (self.rules.identity, self.seed, self.gift, self.head_starts, self.watched)
        text = json.dumps([source_hash(), players, setting], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:32]

    @property
    def labels(self) -> list[str]:
        return distinct([player.name for player in self.lineup])

    @property
    def plugins(self) -> list[str]:
        return sorted({each.strategy.plugin.path for each in self.lineup if each.strategy.plugin})

    def replay_command(self, game: int) -> str:
        words = ["replay", *(player.argument for player in self.lineup)]
        for key, value in self.rules.changes.items():
            words += ["--set", f"{key}={written(value).replace(' ', '').strip(chr(34))}"]
        for path in self.plugins:
            words += ["--plugin", path]
        return command_line([*words, "--seed", str(self.seed), "--game", str(game)])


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


class Tally:
    """The fields of `Counts`, summed over blocks as Python integers, which cannot overflow."""

    def __init__(self, players: int) -> None:
        self.players = players
        self._sums = np.zeros(COUNTS.itemsize // 8, object)

    def add(self, counts: Sequence[int]) -> None:
        self._sums[: len(counts)] += np.array(counts, object)

    @property
    def games(self) -> int:
        return int(self["games"])

    def __getitem__(self, name: str) -> Any:
        layout, offset = _FIELDS[name]
        return self._sums[offset // 8 :][: prod(layout.shape)].reshape(layout.shape)[()]
