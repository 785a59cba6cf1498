"""`sweep`: what one rule moves, and whether any of its values meets the goals better."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from reports.answer import Answer, Block, Chart, Fold, ForSize, Table
from reports.balancing.balancer import BUDGETS, TRIAL
from reports.balancing.goals import Goal, Measurement, all_met, is_better, measure_goals, with_goals
from reports.balancing.verdicts import goal_summary, goals_table, verdict_in_words
from reports.experiments.experiment import experiments_of
from reports.experiments.fitness import provisional, unfit_sizes
from reports.experiments.line_search import Curve, even_place, rules_at
from reports.experiments.measures import MEASURES, Measured, measure, measure_of, worst_imbalance
from reports.experiments.rule_differences import (
    Differences,
    before_and_after,
    by_size,
    distortion,
    label,
    measures_csv,
    measures_table,
)
from reports.experiments.study import Study
from reports.experiments.winners import winner_changes, winners_table
from reports.output.tables import as_table
from reports.text.numbers import crossing_text
from simulator.errors import InputError, errors_in
from simulator.matches.statistics import Estimate
from simulator.rules.keys import key_of
from simulator.rules.loading import factor_in, rules_toml, with_value
from simulator.rules.rule_set import Rules, written

FILE = "proposed.toml"
FINE_STEPS = 400  # factors considered between the smallest and the largest


class Axis:
    """The values of a sweep. They lie on a line if they are numbers, or factors on a table."""

    def __init__(self, rules: Rules, key: str, values: Sequence[str]) -> None:
        if not values:
            raise InputError(f"sweep needs values for {key}. Give at least one.")
        self.base, self.key = rules, key
        self.rules: dict[str, Rules] = {}
        for value in values:
            with errors_in(f"The value {value}"):
                self.rules[value] = replace(with_value(rules, key, value), name=f"{key} = {value}")
        self.scales = isinstance(rules[key], list)
        places: dict[str, Any] = {
            value: factor_in(value) if self.scales else each[key]
            for value, each in self.rules.items()
        }
        self.places: dict[str, float] = {}
        unlimited = key_of(key).no_limit_at_0 and 0 in places.values()  # that 0 is not below 1
        if not unlimited and all(type(place) in (int, float) for place in places.values()):
            self.places = dict(sorted(places.items(), key=lambda item: item[1]))
            self.rules = {value: self.rules[value] for value in self.places}
        if len(self.rules) < len(values) or len(set(self.places.values())) < len(self.places):
            raise InputError(f"Two of the values come to the same {key}. Give each value once.")

    def candidates(self) -> list[float]:
        """Places from one end of the line to the other."""
        low, high = min(self.places.values()), max(self.places.values())
        if not self.scales:
            return list(range(int(low), int(high) + 1))
        return list(np.linspace(low, high, FINE_STEPS + 1).round(4).tolist())


class Proposal(NamedTuple):
    """The best value if fresh deals bear it out, and otherwise today's."""

    rules: Rules
    improved: bool
    before: Sequence[Measurement]
    after: Sequence[Measurement]
    outcome: Differences
    advice: str


def sweep_answer(study: Study, axis: Axis, goals: Sequence[Goal]) -> Answer:
    goals = [goal.settled(experiments_of(study)[goal.size]) for goal in goals]
    on_paths = any(goal.name == "paths" for goal in goals)
    measured = {value: measure(experiments_of(study, rules)) for value, rules in axis.rules.items()}
    first, last = next(iter(measured)), list(measured)[-1]
    unfit = {
        size
        for end in (first, last)
        for size in unfit_sizes(experiments_of(study, axis.rules[end]))
    }
    along = Differences(measured[first], measured[last])
    curves = {
        size: {place: measured[v][size]["path_balance"] for v, place in axis.places.items()}
        for size in study.sizes
    }
    crossed = experiments_of(study) if axis.places and on_paths else {}
    evens = {size: even_place(each, axis.key, curves[size]) for size, each in crossed.items()}
    best = _best(study, axis, goals, sorted({x for curve in curves.values() for x in curve}))
    proposal = _proposal(study, axis, goals, best)
    outcome, improved = proposal.outcome, proposal.improved
    winners = {v: winner_changes(experiments_of(study), rules) for v, rules in axis.rules.items()}
    advice = provisional(proposal.advice, bool(unfit))

    def at_size(size: int) -> str:
        moves = f"With {size} players, going from {first} to {last} {along.in_words(size)}."
        flawed = [f"At {v}, {why}." for v, m in measured.items() if (why := distortion(m[size]))]
        furthest = max(winners, key=lambda value: winners[value][size].winner_changes.value)
        name, changes = (
            ("the proposal", outcome.winners) if improved else (furthest, winners[furthest])
        )
        sentences = [
            provisional(moves, size in unfit) * (first != last),
            flawed[0] if flawed else _crossing(axis, evens.get(size)),
            f"From today's rules to {name}, {changes[size].in_words}.",
        ]
        return " ".join(filter(None, sentences))

    by_players = {size: at_size(size) for size in study.sizes}
    highlights: list[Block] = [
        advice,
        *(ForSize(size, [text]) for size, text in by_players.items()),
        goals_table("goals", "The goals, on fresh deals", proposal.before, proposal.after),
    ]
    moved = {
        name
        for each in measured.values()
        for size in study.sizes
        for name in Differences(measured[first], each).moved(size)
    }
    names = measured[first][max(study.sizes)]
    charts = {name: _chart(axis, name, measured, curves) for name in names}
    short = key_of(axis.key).in_table
    shown = {name for each in proposal.before for name in each.measures} | {
        f"{key_of(axis.key).table.removeprefix('cards.')}_card"
    }
    blocks: list[Block] = [
        *(chart for name, chart in charts.items() if name in shown),
        *before_and_after({"": along}, f"What clearly moves from {axis.key} = {first} to {last}"),
        Fold(
            "Every figure",
            [
                *before_and_after({"": outcome}, "What the proposal clearly moves", "proposal"),
                *(
                    chart if name in moved else replace(as_table(chart), on_page=False)
                    for name, chart in charts.items()
                    if name not in shown
                ),
                winners_table({f"{short} = {v}": each for v, each in winners.items()}),
                measures_table({f"{short} = {v}": each for v, each in measured.items()}),
            ],
        ),
        measures_csv(measured),
        measures_csv({written(proposal.rules[axis.key]): outcome.all_differences}, "differences"),
        _card(axis, proposal.rules),
    ]
    summary: dict[str, Any] = {
        "level": study.level,
        "key": axis.key,
        "values": [
            {"given": v, "value": axis.rules[v][axis.key], "measures": by_size(m, winners[v])}
            for v, m in measured.items()
        ],
        "crossings": [{"players": size, "value": evens.get(size)} for size in study.sizes],
        "proposal": _proposal_summary(axis, proposal),
    }
    return Answer(
        " ".join([*by_players.values(), advice]),
        blocks=blocks,
        title=f"What does {axis.key} do?",
        summary=summary,
        files={FILE: rules_toml(proposal.rules)},
        highlights=highlights,
    )


def _proposal(study: Study, axis: Axis, goals: Sequence[Goal], best: Rules) -> Proposal:
    on_paths = any(goal.name == "paths" for goal in goals)
    weight = BUDGETS[study.effort].weight(study)

    def tested(rules: Rules) -> tuple[Measured, list[Measurement]]:
        measures = measure(experiments_of(study, rules, deals="again"))
        found = measure_goals(goals, experiments_of(study, rules, deals="again", weight=weight))
        return with_goals(measures, found), found

    today, old = tested(study.rules)
    new = measure_goals(goals, experiments_of(study, best, deals="again", weight=weight))
    improved = not all_met(old) and is_better(new, old)
    after = tested(best)[0] if improved else today
    flaws = [distortion(after[size]) for size in today if on_paths and not distortion(today[size])]
    if flaw := next(filter(None, flaws), ""):
        improved, after = False, today
    rules, kept = (best, new) if improved else (study.rules, old)
    outcome = Differences(today, after, winner_changes(experiments_of(study), rules))
    advice = _advice(axis, best, old, new, improved, flaw)
    return Proposal(rules, improved, old, kept, outcome, advice)


def _proposal_summary(axis: Axis, proposal: Proposal) -> dict[str, Any]:
    return {
        "value": proposal.rules[axis.key],
        "improved": proposal.improved,
        "met": all_met(proposal.after),
        "goals": list(map(goal_summary, proposal.before, proposal.after)),
        "file": FILE,
        "worst_imbalance": worst_imbalance(proposal.outcome.new),
        **proposal.outcome.summary,
    }


def _card(axis: Axis, proposal: Rules) -> Table:
    keys = (
        key
        for key in {**proposal.values, axis.key: 0}
        if key == axis.key or key.startswith("scoring.")
    )
    rows = [[key, written(axis.base[key]), written(proposal[key])] for key in keys]
    columns = dict.fromkeys(["Rule", "Old", "New"], "text")
    return Table("card", "The scoring card, old and new", columns, rows, on_page=False)


def _best(study: Study, axis: Axis, goals: Sequence[Goal], places: Sequence[float]) -> Rules:
    """The value whose worst figure lies least far out. Between places, figures are interpolated."""

    def figures(rules: Rules) -> list[tuple[Goal, float]]:
        measurements = measure_goals(goals, experiments_of(study, rules, weight=TRIAL))
        return [(each.goal, part.value) for each in measurements for part in each.parts]

    if not axis.places:
        return min(axis.rules.values(), key=lambda r: max(g.outside(x) for g, x in figures(r)))
    by_place = [figures(rules_at(axis.base, axis.key, place)) for place in places]
    lines = [(goal, [each[n][1] for each in by_place]) for n, (goal, _) in enumerate(by_place[0])]

    def worst(place: float) -> float:
        return max(goal.outside(float(np.interp(place, places, line))) for goal, line in lines)

    return rules_at(axis.base, axis.key, min(axis.candidates(), key=worst))


def _advice(
    axis: Axis,
    best: Rules,
    old: Sequence[Measurement],
    new: Sequence[Measurement],
    improved: bool,
    flaw: str,
) -> str:
    rule, today = (f"{axis.key} = {written(rules[axis.key])}" for rules in (best, axis.base))
    on_paths = {each.goal.name for each in old} == {"paths"}
    serves = "balances animals and cities" if on_paths else "meets the goals"
    if improved:
        verdict = verdict_in_words("On fresh deals it", new)
        where = " at the table size that fares worst" * (len({each.goal.size for each in old}) > 1)
        return (
            f"Proposed: {rule}, which {serves} better{where}. {verdict} {FILE} holds these rules."
        )
    reason = f"No value tried {serves} clearly better than today's."
    if flaw:
        reason = f"At the best value tried, {flaw}."
    elif all_met(old):
        reason = verdict_in_words("The game already", old)
    elif is_better(old, new):
        reason = f"Even the best value tried {serves} worse than today's."
    return f"{reason} Nothing is proposed, and {FILE} keeps {today}."


def _crossing(axis: Axis, even: Estimate | None) -> str:
    if not even:
        return ""
    return f"Animals and cities are even at {'x' * axis.scales}{crossing_text(even)}."


def _chart(
    axis: Axis, name: str, measured: Mapping[str, Measured], curves: Mapping[int, Curve]
) -> Chart:
    each, x = measure_of(name), list(axis.places.values())
    series: dict[str, Sequence[Estimate | None]] = {
        f"{size} players": [row[size][name] for row in measured.values()]
        for size in curves
        if size >= each.fewest_players
    }
    if name == "path_balance" and axis.places:  # with the places added near each crossing
        x = sorted({place for curve in curves.values() for place in curve})
        series = {f"{size} players": list(map(curve.get, x)) for size, curve in curves.items()}
    return Chart(
        name.replace("_", "-") if name in MEASURES else name,
        each.title,
        x or list(measured),
        {"": series},
        each.unit,
        f"Factor on {axis.key}" if axis.places and axis.scales else axis.key,
        each.title if each.unit == "share" else label(name),
        "lines" if axis.places else "bars",
        reference=0 if each.unit == "difference" else None,
    )
