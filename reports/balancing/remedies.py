"""What `ask` takes from the balancer: the break-even, head starts, and an edition with both.

Each reads today's figures from the experiment that it is given, so it shares the questions' games.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from reports.answer import Table
from reports.balancing.balancer import Balancer
from reports.balancing.dimensions import sizes_alike, tables
from reports.balancing.edition import Edition
from reports.balancing.forecast import Forecast
from reports.balancing.goals import MISSED, Measurement, all_met
from reports.balancing.parsing import parse_goals
from reports.balancing.specification import Specification, spaces_of
from reports.balancing.verdicts import (
    edition_summary,
    edition_table,
    edition_toml,
    verdict_in_words,
)
from reports.experiments.experiment import Experiment
from reports.experiments.rule_differences import Differences, by_size
from simulator.engine.cards import MAX_POINTS
from simulator.matches.statistics import Estimate, crossing
from simulator.rules.rule_set import Rules

CITIES, FACTORS = "scoring.cities", (0.1, 10)
PART, MAIN_BREAK_EVEN = 0.2, 0.4  # of the games of a test in `balance`
MOST_SHORT_TRIALS = 3
PRINTING = 0.25  # so few games cannot show that a size needs a slightly different table
SLOPE_ERROR = 0.3  # the part by which a forecast may misjudge the way from the last games


class Proposal(NamedTuple):
    rules: Rules
    summary: Mapping[str, Any]
    toml: str
    table: Table
    verdict: str


def break_even(duel: Experiment) -> Estimate | None:
    """The factor on the city table at which the herder and the builder win equally often."""
    part = PART if duel.is_check else MAIN_BREAK_EVEN
    return even_point(_balancer({duel.size: duel}, {}).forecasts[duel.size], part)


def head_starts(equals: Experiment) -> list[int]:
    """Those that level the seats in the experiment's games, rescored. Test them on other deals."""
    forecast = _balancer({}, {equals.size: equals}).forecasts[equals.size]
    return list(forecast.levelled(forecast.space.baseline, MAX_POINTS))


def propose(duels: Mapping[int, Experiment], equals: Mapping[int, Experiment]) -> Proposal | None:
    """City tables for the sizes of `duels` and head starts for those of `equals`, tested together.

    None unless fresh deals show that to be clearly better than today's rules.
    """
    if not (duels or equals) or all_met((balancer := _balancer(duels, equals)).today.measurements):
        return None
    for size in duels:
        even_point(balancer.forecasts[size], MAIN_BREAK_EVEN)  # the same games as the break-even's
    search = balancer.search(printing=PRINTING)
    plan = balancer.improved(balancer.baseline, search)
    for size in equals:
        forecast = balancer.forecasts[size]
        forecast.play(plan[size], [goal for goal in forecast.goals if goal.name == "seats"], PART)
    if (plan := balancer.improved(plan, search)) == balancer.baseline:
        return None
    today, results = balancer.today, [it for n in plan for it in balancer.test(plan, n, PART)]
    if not (edition := balancer.edition(results)):
        return None
    effects = Differences(today.with_goals({}), edition.with_goals({}))
    figures = {"measures": by_size(effects.new), "differences": by_size(effects.all_differences)}
    return Proposal(
        edition.rules,
        edition_summary(today, edition) | figures,
        edition_toml(today, edition),
        edition_table(today, edition),
        verdict_in_words(today, edition, MISSED)
        or "The changes were tested together, in fresh games.",
    )


def even_point(forecast: Forecast, last_part: float) -> Estimate | None:
    """Where the paths are even, along the line of the forecast's one dimension.

    Games are played where the forecast says so, until they agree. The interval is that of the last
    games, carried along the forecast, and widened for the way that it is carried.
    """
    goal = next(goal for goal in forecast.goals if goal.name == "paths")
    (dimension,) = forecast.space.dimensions
    indexes, positions = list(dimension.line), list(dimension.line.values())
    settings = forecast.space.along(forecast.space.baseline, dimension, indexes)

    def play(part: float) -> tuple[int, Estimate]:
        # Far from all games a forecast may turn back to zero, so a small change is preferred.
        distances = np.linalg.norm(dimension.places[indexes], axis=1)
        place = (abs(forecast.predict(goal, settings)[:, 0]) / goal.tolerance + distances).argmin()
        is_trial = part < last_part or forecast.experiment.is_check
        (result,) = forecast.play(tuple(settings[place].tolist()), [goal], part, is_trial)
        return int(place), result.parts[0]

    for _ in range(MOST_SHORT_TRIALS):
        if not play(last_part / 4)[1].sign:
            break
    last, lead = play(last_part)
    # A correction from so few games may bend the wrong way, so rescoring gives the slope if it can.
    along = forecast.rescored if forecast.space.repricing[dimension].any() else forecast.predict
    ways = (figures := along(goal, settings)[:, 0]) - figures[last]
    band = np.array(lead) + ways[:, None] + np.outer(abs(ways), [0, -SLOPE_ERROR, SLOPE_ERROR])
    curve = [Estimate(*each) for each in band.tolist()]
    # Of the stretches between two clear leads, the nearest that crosses zero.
    clear = [0, *(n for n, each in enumerate(curve) if each.sign), len(curve) - 1]
    stretches = sorted(pairwise(clear), key=lambda ends: abs(sum(ends) / 2 - last))
    found = (crossing(positions[a : b + 1], curve[a : b + 1]) for a, b in stretches)
    return next(filter(None, found), None)


def _balancer(duels: Mapping[int, Experiment], equals: Mapping[int, Experiment]) -> Balancer:
    today: list[Measurement] = []
    for name, experiments in (("paths", duels), ("seats", equals)):
        today += [
            goal.read(experiments[goal.size]) for goal in parse_goals([name], list(experiments))
        ]
    rules, goals = today[0].experiment.rules.for_players(None), [each.goal for each in today]
    dimensions = [
        replace(tables(CITIES, rules.for_players(sizes[0])[CITIES], FACTORS), sizes=sizes)
        for sizes in sizes_alike(rules, CITIES, list(duels))
    ]
    spaces = spaces_of(rules, dimensions, goals, keeps_rounds=True)
    spec = Specification(goals, [], spaces, dict.fromkeys(equals, MAX_POINTS))
    return Balancer(spec, Edition(rules, today))
