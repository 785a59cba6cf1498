"""The search along one rule key for where animals and cities are even: `ask` and `sweep` use it.

A place on the line is the key's value, or for a table a factor on all its entries.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from reports.experiments.experiment import Experiment
from reports.experiments.measures import path_balance
from simulator.matches.statistics import Estimate, crossing
from simulator.rules.keys import key_of
from simulator.rules.rule_set import Rules
from strategies.network.scope import untrained

Curve = dict[float, Estimate]  # the animals' lead, by place
STEPS = (1.5, 2, 2.5, 3, 4, 6, 10)  # factors, and divisors, that are tried in turn
MOST_PAST = 2  # steps beyond the crossing
NARROW = 0.4  # a bracket this wide, relative to its middle, is interpolated linearly
MOST_STEPS = 6  # of narrowing


def rules_at(rules: Rules, key: str, place: float) -> Rules:
    if isinstance(rules[key], list):
        return rules.scaled(key, place)
    return rules.changed({key: int(place)})


def _lead_at(experiment: Experiment, key: str, place: float) -> Estimate:
    return path_balance(experiment.under(rules_at(experiment.rules, key, place)))


def bracket(experiment: Experiment, key: str, today: Estimate) -> Curve:
    """Scales the city table up, and then down, until the path that gains clearly leads."""
    curve = {1.0: today}
    for direction in (1, -1):
        walked = [today]
        for factor in (round(float(step) ** direction, 2) for step in STEPS):
            too_large = max(experiment.rules[key]) * factor > key_of(key).limits.most
            if too_large or walked[-1].sign == -direction:
                break
            # Past the crossing, leave the interval open rather than go far, or outside training.
            past = sum(each.value * direction <= 0 for each in walked)
            unknown = untrained(
                experiment.usual[0], experiment.rules.scaled(key, factor), experiment.size
            )
            if past >= (1 if key in unknown else MOST_PAST):
                break
            curve[factor] = _lead_at(experiment, key, factor)
            walked.append(curve[factor])
    return curve


def even_place(experiment: Experiment, key: str, curve: Curve) -> Estimate | None:
    """Where the paths are even, if the curve crosses zero. The curve gains the places played."""
    digits = 2 if isinstance(experiment.rules[key], list) else 0
    return narrowed_crossing(curve, partial(_lead_at, experiment, key), digits)


def narrowed_crossing(
    curve: Curve, at: Callable[[float], Estimate], digits: int
) -> Estimate | None:
    """Adds places to the curve near its crossing, since it bends between distant ones."""
    for _ in range(MOST_STEPS):
        if not (even := crossing(list(curve), list(curve.values()))):
            return None
        low, high = next(pair for pair in pairwise(sorted(curve)) if even.value <= pair[1])
        quarter = (high - low) / 4  # staying this far inside narrows the bracket from both sides
        place = round(min(max(even.value, low + quarter), high - quarter), digits)
        if high - low <= NARROW * abs(low + high) / 2 or place in curve:
            break
        curve[place] = at(place)
    return crossing(list(curve), list(curve.values()))
