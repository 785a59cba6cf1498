"""How often a change of rules changes the winner, with the same deals and the same players."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reports.answer import Cell, Table
from reports.experiments.experiment import Experiment
from reports.text.numbers import games
from simulator.engine.cards import MAX_PLAYERS
from simulator.matches.statistics import Estimate, proportion
from simulator.matches.tallies import WIN, Tally
from simulator.rules.rule_set import Rules

WEIGHT = 1 / 2


class WinnerChanges(NamedTuple):
    """Its fields are JSON keys."""

    winner_changes: Estimate
    winner_changes_unrelated: float  # between games that have nothing to do with each other
    same_deals: bool

    @property
    def in_words(self) -> str:
        """Only if it says something: most changes of rules give as new a game as a new deal."""
        if not self.same_deals or self.winner_changes.high > self.winner_changes_unrelated / 2:
            return ""
        return f"On the same deals, the same player wins {games(1 - self.winner_changes.value)}."


Winners = Mapping[int, WinnerChanges]  # by table size


def winner_changes(experiments: Mapping[int, Experiment], rules: Rules) -> Winners:
    """The experiments' all-rounders play each deal under their own rules, and under these."""
    return {size: _at_size(each, rules) for size, each in experiments.items()}


def _at_size(experiment: Experiment, new: Rules) -> WinnerChanges:
    old, size = experiment.rules, experiment.size
    tallies = experiment.play_equals(WEIGHT, other_rules=new)
    changes = tallies.fraction(lambda tally: proportion(tally["wins_moved"] / WIN, tally.games))
    dealt = [(each.deck, each["deal.opening"], each.hand(size)) for each in (old, new)]
    return WinnerChanges(
        Estimate(0, 0, 0) if new.values == old.values else changes,
        fmean(map(_unrelated, tallies.replicates)),
        dealt[0] == dealt[1],
    )


def _unrelated(tally: Tally) -> float:
    """Of a win that is shared in both games, a seat keeps the smaller part."""
    old, new = (tally["winners"] / tally.games).astype(float)
    parts = 1 / np.arange(1, MAX_PLAYERS + 1)
    return max(0, 1 - float(np.einsum("sa,sb,ab", old, new, np.minimum.outer(parts, parts))))


def winners_table(by_rules: Mapping[str, Winners]) -> Table:
    rows: list[list[Cell]] = [
        [size, name, changes, unrelated, "yes" if same else "no"]
        for name, winners in by_rules.items()
        for size, (changes, unrelated, same) in winners.items()
    ]
    columns = {"Players": "count", "Rules": "text", "Winner changes": "share"}
    columns |= {"Unrelated games": "share", "Same deals": "text"}
    note = (
        "The same players play each deal under both rules. One different move can send the rest "
        "of a game elsewhere, so even a small change may come near to unrelated games. A shared "
        "win counts by the part that changes hands."
    )
    return Table("winner-changes", "How often the winner changes", columns, rows, note)
