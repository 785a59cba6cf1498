"""How far to trust an edition: its goals with other players, and under other readings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from reports.balancing.goals import Goal, Measurement, measure_goals
from reports.experiments.editions import changed_keys
from reports.experiments.experiment import Experiment
from reports.experiments.variants import variants
from reports.text.numbers import PLAYERS
from simulator.rules.rule_set import Rules

EASY = "easy"


class Check(NamedTuple):
    """Every goal under one other condition, before and after the edition's changes."""

    name: str  # as it reads after "with"
    today: Sequence[Measurement]
    edition: Sequence[Measurement]
    is_reading: bool = False
    is_network: bool = False


def played_checks(
    experiments: Mapping[int, Experiment], goals: Sequence[Goal], edition: Rules
) -> list[Check]:
    """The experiments are under today's rules. The edition's values stay as they would be printed.

    A score goal without a range follows today's score under each condition.
    """
    first = next(iter(experiments.values()))
    changes = {key: edition[key] for key in changed_keys(first.rules, edition)}

    def check(name: str, rules: Rules, level: str) -> Check:
        before = {n: replace(each, rules=rules, level=level) for n, each in experiments.items()}
        after = {n: each.under(rules.changed(changes)) for n, each in before.items()}
        settled = [goal.settled(before[goal.size]) for goal in goals]
        measurements = (measure_goals(settled, each) for each in (before, after))
        return Check(name, next(measurements), next(measurements), rules is not first.rules)

    easier = [check(PLAYERS[EASY], first.rules, EASY)] if first.level != EASY else []
    readings = (each for each in variants(first.rules) if each.recall is None)
    return [*easier, *(check(each.name, each.rules, first.level) for each in readings)]


def worst_copy(
    level: str, today: Sequence[Measurement], edition: Sequence[Measurement]
) -> list[Check]:
    """For each goal, the network or tuning with which the edition does worst, if it has several."""
    if (count := max(len(each.replicates) for each in edition)) == 1:
        return []
    before, after = [], []
    for old, new in zip(today, edition, strict=True):
        outside = [new.goal.outside(each.figure.value) for each in new.replicates]
        worst = outside.index(max(outside))
        before.append(old.replicates[worst].adjusted_for(len(outside)))
        after.append(new.replicates[worst].adjusted_for(len(outside)))
    return [
        Check(
            f"the worst of {count} versions",
            before,
            after,
            is_network=level != "heuristic",
        )
    ]
