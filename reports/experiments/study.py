"""What a question is given: a study, which hands out experiments and plays single matches."""

from functools import cached_property
from typing import Any

from reports.experiments.context import StudyContext
from reports.experiments.experiment import Experiment
from simulator.matches.match import Match
from simulator.matches.statistics import Estimate, share
from simulator.matches.tallies import Tally
from simulator.plugins.strategy import Player

QUESTION_WEIGHT = 1 / 3  # of the games that a measure gets where rule sets are compared


class Study(StudyContext):
    """`among`, `cost_of` and `mirror` play one match each, with seeds that programs rely on."""

    def experiment(self, size: int) -> Experiment:
        """The players of the study's level at a table of this size, over all their copies."""
        self.rules.check(size)
        self.uses_level = True
        return Experiment(self, size, self.rules, self.level, weight=QUESTION_WEIGHT)

    @cached_property
    def experiments(self) -> dict[int, Experiment]:
        """One for each table size. The questions share them, and so their games."""
        return {size: self.experiment(size) for size in self.sizes}

    def among(self, player: Player | str, others: Player | str, size: int, **options: Any) -> Match:
        """One player, first in the line-up, at a table of another."""
        return self.match([player] + [others] * (size - 1), **options)

    def cost_of(
        self, player: Player | str, size: int, weight: float = 0.5, deals: str = ""
    ) -> Estimate:
        """How far a player falls short of a fair share at a table of `balanced`."""
        match = self.among(player, "balanced", size, deals=deals)
        return share(self.play([match], weight)[0], 0).short_of(1 / size)

    def mirror(self, size: int) -> Tally:
        """A table of `balanced` players, with each game's rounds and decisions tallied."""
        return self.play([self.among("balanced", "balanced", size, watched=True)])[0]
