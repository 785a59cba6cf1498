"""One level of play at one table: who plays each part, and what their games show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from reports.experiments.study import OTHER_LEVEL, Study
from simulator.matches.match import Gift, Tally
from simulator.matches.statistics import Estimate, across, lead, per_player_score, score, share
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules
from strategies.training.roster import RIVALS, Role

PACE = {"learned": 1 / 4, "heuristic": 1}  # of the effort's games: a network's take longer
SECOND_OPINION = 1 / 2  # of the games, for the heuristics where they only check the learned players
Copies = Sequence[Player]  # of one player: a copy for each network, or for each tuning


class Trial(NamedTuple):
    """One line-up, played by each copy of its players."""

    tallies: Sequence[Tally]

    def figure(self, of: Callable[[Tally], Estimate]) -> Estimate:
        return across([of(tally) for tally in self.tallies])

    def fraction(self, of: Callable[[Tally], Estimate]) -> Estimate:
        return self.figure(of).within(0, 1)

    def share(self, *positions: int, field: str = "wins") -> Estimate:
        return self.fraction(lambda tally: share(tally, *positions, field=field))

    def lead(self, ours: Sequence[int], theirs: Sequence[int], field: str = "wins") -> Estimate:
        return self.figure(lambda tally: lead(tally, ours, theirs, field)).within(-1, 1)

    def total(self, field: str) -> Any:
        return sum(tally[field] for tally in self.tallies)


class Worth(NamedTuple):
    """What one more card adds."""

    points: Estimate
    share: Estimate


@dataclass(frozen=True)
class Cast:
    """Every figure is spread over all copies of the players, and its interval covers them.

    `replace(cast, rules=..., weight=...)` gives the same level at another table.
    """

    study: Study
    size: int
    rules: Rules
    level: str
    deals: str = ""  # another name gives fresh ones
    weight: float = 1  # scales the games of every match
    recall: float = 1
    tunings: str = ""  # another name tunes afresh, where no tuning ships

    @property
    def fair(self) -> float:
        return 1 / self.size

    @cached_property
    def again(self) -> "Cast":
        """On fresh deals, for testing whatever was picked as best."""
        return replace(self, deals=f"{self.deals} again")

    @cached_property
    def other(self) -> "Cast":
        """The other level of play."""
        return replace(self, level=OTHER_LEVEL[self.level])

    @cached_property
    def usual(self) -> Copies:
        """The all-rounder."""
        if self.level == "heuristic":
            return self._tuned("balanced")
        return [each.but(recall=self.recall) for each in self.study.networks]

    def but(self, **values: float) -> Copies:
        return [each.but(**values) for each in self.usual]

    def nudged(self, name: str, step: float) -> Copies:
        return [each.nudged(name, step) for each in self.usual]

    def ignoring(self, path: str) -> Copies:
        """A player who sees no worth in persons, animals or cities, and is good at the rest."""
        if self.level == "learned":
            return self.but(**{path: 0})
        return self._tuned(RIVALS[path]) if path in RIVALS else self._tuned("balanced", persons=0)

    def _tuned(self, name: str, **traits: float) -> Copies:
        """Head starts need no tuning of their own, and a second opinion on a variant little."""
        study = self.study
        rules = self.rules.changed({"deal.head_starts": study.rules["deal.head_starts"]})
        light = self.level != study.level and rules.values != study.rules.values
        roster = study.roster_for("quick" if light else study.effort, self.tunings)
        return roster.players(Role(name, rules, self.size, self.recall, **traits))

    def play(self, lineup: Sequence[Copies], weight: float, **options: Any) -> Trial:
        """`weight` is for all copies together. A part with fewer copies repeats them."""
        count = max(map(len, lineup))
        matches = [
            self.study.match(
                [part[copy % len(part)] for part in lineup],
                self.rules,
                f"{self.deals} copy {copy}",
                **options,
            )
            for copy in range(count)
        ]
        second = self.level == "heuristic" != self.study.level
        pace = PACE[self.level] * (SECOND_OPINION if second else 1)
        return Trial(self.study.play(matches, self.weight * weight * pace / count))

    def wins(self, player: Copies, weight: float = 1 / 2, among: Copies = ()) -> Estimate:
        """One player's win share, by default at a table of all-rounders."""
        return self.play([player, *[among or self.usual] * (self.size - 1)], weight).share(0)

    def cost(self, player: Copies, weight: float = 1 / 2) -> Estimate:
        """How far a player falls short of a fair share among all-rounders."""
        return self.wins(player, weight).short_of(self.fair)

    @cached_property
    def mirror(self) -> Trial:
        """A table of all-rounders, with the course of each game tallied."""
        return self.play([self.usual] * self.size, 2, watched=True)

    @cached_property
    def duel(self) -> Trial:
        """The animal specialist, the city specialist, and all-rounders in any other seats."""
        specialists = [self.ignoring("cities"), self.ignoring("animals")]
        return self.play([*specialists, *[self.usual] * (self.size - 2)], 2)

    def gifted(self, gift: Gift, weight: float = 0.6) -> Worth:
        """What an all-rounder gains from a card from outside the deck."""
        trial = self.play([self.usual] * self.size, weight, gift=gift)
        points = trial.figure(lambda tally: score(tally, 0))
        usual = self.mirror.figure(per_player_score)
        return Worth(points.minus(usual), trial.share(0).plus(-self.fair))


def casts(study: Study, rules: Rules | None = None, **fields: Any) -> dict[int, Cast]:
    """The study's level of play at each of its table sizes. `fields` are those of `Cast`."""
    fields = {"level": study.level, **fields}
    return {size: Cast(study, size, rules or study.rules, **fields) for size in study.sizes}
