"""Measuring players: an experiment is one level of play, at one table size, under one rule set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from simulator.errors import unknown
from simulator.matches.extra_cards import card_kinds, games_per_extra_card
from simulator.matches.match import Match
from simulator.matches.statistics import (
    Estimate,
    Worth,
    across,
    average,
    extra_card_worth,
    lead,
    share,
)
from simulator.matches.tallies import Tally
from simulator.plugins.strategy import Player, Strategy
from simulator.rules.keys import HEAD_STARTS
from simulator.rules.rule_set import Rules
from strategies.builtin.easy import easy
from strategies.builtin.medium import medium
from strategies.training.tuned_players import RIVALS, TUNINGS, Role

if TYPE_CHECKING:
    from reports.experiments.study import Study

WEAKER = {each.name: each.fixed for each in (medium, easy)}  # what these levels set in `learned`
LEVELS = ("learned", "heuristic", *WEAKER)
OTHER_LEVEL = dict.fromkeys(LEVELS, "learned") | {"learned": "heuristic"}  # which checks each
ALL_PATHS = ("persons", "animals", "cities")
NETWORK_FACTOR = 1 / 4  # of the effort's games, since a network's take longer
HEURISTIC_FACTOR = 1 / 2  # of the games, where the heuristics only check the learned players
CHECK, EASY = 1 / 2, 1 / 4  # of the games, where another level only checks a question's answer
FIRST_LOOK = 1 / 4  # of the games of a sequential figure
STRICTNESS = 10  # a first look may err a tenth as often as the last, so that it adds little
WITH_EXTRA = 0.75  # of the effort's games have an extra card of any one kind, to price it
LEVEL_TEST = 1 / 30  # of the games, to see which level is the stronger
FEWEST_TO_TUNE = 1000  # games in a match
Replicates = Sequence[Player]  # of one player: one for each network, or for each tuning
Entrant = Replicates | Player | Strategy | str  # or a single player, in any form that a match takes


class PooledTallies(NamedTuple):
    """The tallies of one line-up, one for each replicate of its players."""

    replicates: Sequence[Tally]

    def figure(self, of: Callable[[Tally], Estimate]) -> Estimate:
        return across([of(tally) for tally in self.replicates])

    def fraction(self, of: Callable[[Tally], Estimate]) -> Estimate:
        return self.figure(of).within(0, 1)

    def share(self, *positions: int, field: str = "wins") -> Estimate:
        return self.fraction(lambda tally: share(tally, *positions, field=field))

    def lead(self, ours: Sequence[int], theirs: Sequence[int], field: str = "wins") -> Estimate:
        return self.figure(lambda tally: lead(tally, ours, theirs, field)).within(-1, 1)

    def total(self, field: str) -> Any:
        return sum(tally[field] for tally in self.replicates)


@dataclass(frozen=True)
class Experiment:
    """A figure's games are spread over the players' replicates, and its interval covers them."""

    study: "Study"
    size: int
    rules: Rules
    level: str
    deals: str = ""  # another name gives fresh ones
    weight: float = 1  # scales the games of every match
    recall: float | None = None  # in place of the level's own
    tunings: str = ""  # another name tunes afresh, where no tuning ships
    is_trial: bool = False  # a step of a search: it warns of nothing, and tunes little

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", self.rules.for_players(self.size))

    @property
    def fair(self) -> float:
        return 1 / self.size

    @property
    def is_check(self) -> bool:
        """Whether its level only checks the one that gives the main figures."""
        return self.level != self.study.level_at(self.size)

    def under(self, rules: Rules) -> "Experiment":
        return replace(self, rules=rules)

    def longer(self, times: float) -> "Experiment":
        return replace(self, weight=self.weight * times)

    @cached_property
    def again(self) -> "Experiment":
        """On fresh deals, for testing whatever was picked as best."""
        return replace(self, deals=f"{self.deals} again")

    @cached_property
    def other(self) -> "Experiment":
        """The other level of play."""
        return replace(self, level=OTHER_LEVEL[self.level])

    @cached_property
    def check(self) -> "Experiment":
        """The other level, more briefly."""
        return self.other.longer(CHECK)

    @cached_property
    def easy(self) -> "Experiment":
        """The level that stands for weak play."""
        return self if self.level == "easy" else replace(self, level="easy").longer(EASY)

    @cached_property
    def usual(self) -> Replicates:
        """The all-rounder: the level's player, with no restriction."""
        if self.level == "heuristic":
            return self._tuned("balanced")
        return [each.but(**self._traits) for each in self.study.networks]

    @property
    def _traits(self) -> dict[str, float]:
        own = {"recall": 1, **WEAKER.get(self.level, {})}
        return own if self.recall is None else own | {"recall": self.recall}

    def but(self, **values: float) -> Replicates:
        return [each.but(**values) for each in self.usual]

    def ignoring(self, path: str) -> Replicates:
        """A player who sees no worth in persons, animals or cities, and is good at the rest."""
        if path not in ALL_PATHS:
            raise unknown("path", path, ALL_PATHS)
        if self.level != "heuristic":
            return self.but(**{path: 0})
        return self._tuned(RIVALS[path]) if path in RIVALS else self._tuned("balanced", persons=0)

    def _tuned(self, name: str, **traits: float) -> Replicates:
        """Tunings ignore changed head starts. On a variant, a check or a trial gets a quick one.

        A trial at the checking level keeps the tunings for the study's rules.
        """
        today = self.study.rules.for_players(self.size)
        rules = today if self.is_trial and self.is_check else self.rules
        rules = rules.changed({HEAD_STARTS: today[HEAD_STARTS]})
        role = Role(name, rules, self.size, **self._traits, **traits)
        if self.is_too_short_to_tune:
            return [role.start(each) for each in range(TUNINGS)]
        light = (self.is_check or self.is_trial) and rules.values != today.values
        effort = "quick" if light else self.study.effort
        return self.study.tuned_players_for(effort, self.tunings).players(role)

    @property
    def is_too_short_to_tune(self) -> bool:
        """Tuning a second opinion would take most of a run with so small a `--games`."""
        return self.is_check and 0 < (self.study.games or 0) < FEWEST_TO_TUNE

    def matches(self, lineup: Sequence[Entrant], **options: Any) -> list[Match]:
        """One for each replicate. An entrant with fewer repeats them."""
        seats = [[each] if isinstance(each, Player | Strategy | str) else each for each in lineup]
        return [
            self.study.match(
                [players[replicate % len(players)] for players in seats],
                self.rules,
                f"{self.deals} replicate {replicate}",
                **options,
            )
            for replicate in range(max(map(len, seats)))
        ]

    def play(self, lineup: Sequence[Entrant], weight: float = 1, **options: Any) -> PooledTallies:
        """`weight` is for all replicates together."""
        matches = self.matches(lineup, **options)
        factor = NETWORK_FACTOR
        if self.level == "heuristic":
            factor = HEURISTIC_FACTOR if self.is_check else 1
        each = self.weight * weight * factor / len(matches)
        return PooledTallies(self.study.play(matches, each, warns=not self.is_trial))

    def play_equals(self, weight: float, **options: Any) -> PooledTallies:
        return self.play([self.usual] * self.size, weight, **options)

    def wins(self, player: Entrant, weight: float = 1 / 2, among: Entrant = ()) -> Estimate:
        """One player's win share, by default at a table of all-rounders."""
        return self.play([player, *[among or self.usual] * (self.size - 1)], weight).share(0)

    def cost(self, player: Entrant, weight: float = 1 / 2) -> Estimate:
        """How far a player falls short of a fair share among all-rounders."""
        return self.wins(player, weight).short_of(self.fair)

    @cached_property
    def equals(self) -> PooledTallies:
        """A table of all-rounders, with each game's rounds and decisions tallied."""
        return self.play_equals(2, detailed=True)

    @property
    def duel_lineup(self) -> list[Replicates]:
        """The herder, the builder, and all-rounders in any other seats."""
        specialists = [self.ignoring("cities"), self.ignoring("animals")]
        return [*specialists, *[self.usual] * (self.size - 2)]

    @cached_property
    def duel(self) -> PooledTallies:
        return self.play(self.duel_lineup, 2)

    @cached_property
    def with_extra_cards(self) -> PooledTallies:
        """A table of all-rounders, who get random extra cards of every kind."""
        return self.play_equals(
            WITH_EXTRA * games_per_extra_card(self.rules, self.size), extra_cards=True
        )

    def worth(self, card: str) -> Worth:
        """What an all-rounder gains from a card from outside the deck: see `card_kinds`."""
        kind = list(card_kinds(self.rules)).index(card)
        replicates = (extra_card_worth(tally, kind) for tally in self.with_extra_cards.replicates)
        points, wins = map(across, zip(*replicates, strict=True))
        return Worth(points, wins.within(-self.fair, 1 - self.fair))


def sequential(of: Callable[[float], Estimate], count: int = 1) -> Estimate:
    """One of `count` figures: from a part of its games if its sign is then clear, else from all."""
    first = of(FIRST_LOOK).adjusted_for(count * STRICTNESS)
    return first if first.sign else of(1).adjusted_for(count)


def strongest_levels(study: "Study", rule_sets: Sequence[Rules]) -> dict[int, str]:
    """By table size: `heuristic` where it beats `learned`. If that is unclear, all sizes decide."""

    def gap(rules: Rules, size: int) -> Estimate:
        learned = Experiment(study, size, rules, "learned", "levels", is_trial=True)
        tuned = study.tuned_players_for("quick").player(Role("balanced", learned.rules, size))
        among_tuned = learned.wins(learned.usual, LEVEL_TEST, among=tuned)
        return learned.wins(tuned, LEVEL_TEST).minus(among_tuned)

    gaps = {size: average([gap(rules, size) for rules in rule_sets]) for size in study.sizes}
    overall = average(list(gaps.values())).sign
    return {n: "heuristic" if (it.sign or overall) > 0 else "learned" for n, it in gaps.items()}


def experiments_of(
    study: "Study", rules: Rules | None = None, **fields: Any
) -> dict[int, Experiment]:
    """The study's level of play at each of its table sizes. `fields` are those of `Experiment`."""
    rules = rules or study.rules
    return {n: Experiment(study, n, rules, study.level_at(n), **fields) for n in study.sizes}
