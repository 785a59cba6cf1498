"""How far to trust an edition: its goals with other players, and under other readings."""

from collections.abc import Mapping
from dataclasses import replace

from reports.balancing.balancer import as_test
from reports.balancing.edition import Edition, changes_at
from reports.balancing.goals import Measurement
from reports.experiments.experiment import OTHER_LEVEL, Experiment
from reports.experiments.measures import measure
from reports.experiments.rule_differences import Differences
from reports.experiments.variants import variants
from reports.experiments.winners import winner_changes
from reports.text.numbers import PLAYERS
from simulator.rules.keys import key_for
from simulator.rules.rule_set import Rules

CHECK = 0.15  # of a test's weight, for every goal alike
Pairs = list[tuple[Measurement, Measurement]]  # for each goal, today and in the edition


def pairs_at(today: Edition, edition: Edition, size: int) -> Pairs:
    pairs = zip(today.measurements, edition.measurements, strict=True)
    return [(old, new) for old, new in pairs if old.goal.size == size]


def _replayed(today: Edition, edition: Edition, size: int, level: str, rules: Rules) -> Pairs:
    """At this level, under these rules and with the edition's values as they would be printed."""
    own = [each for each in today.measurements if each.goal.size == size]
    before = replace(as_test(own[0].experiment, "checks"), rules=rules, level=level, is_trial=True)
    changes = changes_at(today.rules, edition.rules, size)
    after = before.under(rules.changed({key_for(size, key): it for key, it in changes.items()}))
    before, after = before.longer(CHECK), after.longer(CHECK)
    return [
        (old, old.goal.read(after)) for old in (each.goal.read(before).settled() for each in own)
    ]


def checks_at(today: Edition, edition: Edition, size: int) -> dict[str, Pairs]:
    """By the name of the other condition. A guess that the edition replaces is moot."""
    rules, printed = today.rules.for_players(size), changes_at(today.rules, edition.rules, size)
    level = pairs_at(today, edition, size)[0][0].experiment.level
    levels = [each for each in (OTHER_LEVEL[level], "easy") if each != level]
    conditions = {PLAYERS[each]: (each, rules) for each in levels} | {
        each.name: (level, each.rules)
        for each in variants(rules)
        if changes_at(rules, each.rules, size).keys() - printed.keys()
    }
    return {name: _replayed(today, edition, size, *each) for name, each in conditions.items()}


def side_effects(
    experiments: Mapping[int, Experiment], today: Edition, edition: Edition
) -> Differences:
    """Every measure, in these experiments and in the same under the edition."""
    changed = {size: each.under(edition.rules) for size, each in experiments.items()}
    before, after = today.with_goals(measure(experiments)), edition.with_goals(measure(changed))
    return Differences(before, after, winner_changes(experiments, edition.rules))
