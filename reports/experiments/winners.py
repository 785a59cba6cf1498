"""How often a change of rules changes the winner, with the same deals and the same players."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reports.experiments.experiment import Experiment
from reports.text.numbers import games
from simulator.engine.state import Array
from simulator.matches.rescoring import ListedGames
from simulator.matches.statistics import Estimate, proportion
from simulator.matches.tallies import Tally
from simulator.rules.rule_set import Rules

PART, MOST_GAMES = 1 / 20, 2400  # of the effort's games; of a replicate's, since each is kept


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
    old, size, study = experiment.rules, experiment.size, experiment.study
    matches = experiment.matches([experiment.usual] * size, listed=True)
    games = min(study.games or math.ceil(study.budget.games * PART / len(matches)), MOST_GAMES)
    tallies = study.runner.play([*matches, *(replace(it, rules=new) for it in matches)], games)
    before, after = _wins(tallies[: len(matches)]), _wins(tallies[len(matches) :])
    games = min(before.shape[1], after.shape[1])  # a dry run's samples may differ in length
    moved = float((before[:, :games] - after[:, :games]).clip(0).sum())
    kept = sum(map(_kept_by_chance, before, after))
    new = new.for_players(size)
    dealt = [(each.deck, each["deal.opening"], each.hand(size)) for each in (old, new)]
    changes = Estimate(0, 0, 0) if new.values == old.values else proportion(moved, games)
    return WinnerChanges(changes, max(0, 1 - kept), dealt[0] == dealt[1])


def _wins(tallies: Sequence[Tally]) -> Array:
    """Each seat's part of the win, by seat and game."""
    scores = ListedGames(tallies, by_seat=True).final_scores
    is_best = scores == scores.max(axis=0)
    return np.asarray(is_best / is_best.sum(axis=0))


def _kept_by_chance(before: Array, after: Array) -> float:
    """What a seat wins in both of two unrelated games. Of shared wins, the smaller part counts."""
    (ours, our_games), (theirs, their_games) = np.unique_counts(before), np.unique_counts(after)
    return float(
        our_games @ np.minimum.outer(ours, theirs) @ their_games / len(before) / len(after)
    )
