"""`sweep`: what one rule moves, and whether any of its values meets the goals better."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from reports.answer import Answer, Block, Chart, Fold, ForSize, Table
from reports.balancing.balancer import Balancer
from reports.balancing.checks import side_effects
from reports.balancing.dimensions import (
    Dimension,
    between,
    choices,
    numbers,
    sizes_alike,
    sizes_named,
    tables,
)
from reports.balancing.edition import Edition
from reports.balancing.goals import Goal
from reports.balancing.remedies import even_point
from reports.balancing.specification import Specification, spaces_of
from reports.balancing.verdicts import FILE, edition_summary, edition_toml, goals_table, outcome
from reports.experiments.challengers import beaten_sizes, provisional
from reports.experiments.experiment import experiments_of
from reports.experiments.measures import MEASURES, Measured, measure, measure_of, worst_imbalance
from reports.experiments.rule_differences import (
    Differences,
    by_size,
    label,
    measures_csv,
    measures_table,
    moved_table,
    why_paths_cannot_matter,
)
from reports.experiments.study import Study
from reports.experiments.winners import winner_changes
from reports.output.tables import as_table
from reports.text.numbers import shown
from simulator.errors import InputError, errors_in
from simulator.matches.statistics import Estimate, crossing
from simulator.rules.keys import HANDS, HEAD_STARTS, key_for, key_of
from simulator.rules.loading import factor_in, with_value
from simulator.rules.rule_set import Rules, written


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

    def dimension(self, sizes: Sequence[int]) -> Dimension:
        """For sizes that have the same value today: the values given, and any between them."""
        key = key_of(self.key).base
        own, places = key_for(sizes[0], key), list(self.places.values())
        today = self.base[own]
        if places and self.scales and key not in (HANDS, HEAD_STARTS):
            found = tables(key, today, places)
        elif places and type(today) is int:
            ends = places[0], places[-1]
            found = numbers(key, today, [*places, *between(*ends)], (0, ends[1] - ends[0]))
        else:
            found = choices(key, today, [each[own] for each in self.rules.values()])
        return replace(found, name=self.key, sizes=sizes, may_split=False)


def sweep_answer(study: Study, axis: Axis, goals: Sequence[Goal]) -> Answer:
    measured = {value: measure(experiments_of(study, rules)) for value, rules in axis.rules.items()}
    first, last = next(iter(measured)), list(measured)[-1]
    beaten = [
        n for end in (first, last) for n in beaten_sizes(experiments_of(study, axis.rules[end]))
    ]
    balancer = _balancer(study, axis, goals)
    today, best = balancer.today, balancer.balance() or balancer.today
    evens = {size: _even(balancer, axis, measured, size) for size in study.sizes}
    along = Differences(measured[first], measured[last])
    effects = side_effects(experiments_of(study), today, best)
    winners = {v: winner_changes(experiments_of(study), rules) for v, rules in axis.rules.items()}

    def finding(size: int) -> str:
        moves = f"With {size} players, going from {first} to {last} {along.in_words(size)}."
        sentences = [moves if first != last else f"With {size} players, only {first} was played."]
        flaws = {value: why_paths_cannot_matter(each[size]) for value, each in measured.items()}
        if flawed := next(filter(flaws.get, flaws), ""):
            sentences.append(f"At {flawed}, {flaws[flawed]}.")
        elif even := evens[size]:
            place = f"x{shown(even, 'factor')}" if axis.scales else shown(even)
            sentences.append(f"Animals and cities are even at {place}.")
        return provisional(" ".join(sentences), size in beaten)

    findings = {size: finding(size) for size in study.sizes}
    advice = provisional(outcome(today, best), bool(beaten))
    if best is not today:
        advice = f"Proposed: {axis.key} = {written(best.rules[axis.key])}. {advice}"
    charts = {name: _chart(axis, name, measured) for name in measured[first][max(study.sizes)]}
    main = next((name for it in today.measurements for name in it.measures), "score")
    picture = replace(charts.pop(main), title=_trend(along, main, f"Going from {first} to {last}"))
    every = measures_table({f"{key_of(axis.key).in_table} = {v}": it for v, it in measured.items()})
    blocks: list[Block] = [
        Fold("The goals", [goals_table(today, best)]),
        Fold("What else moves", [moved_table(along, f"From {first} to {last}"), every]),
        *(replace(as_table(it), on_page=False) for it in charts.values()),
        measures_csv(measured),
        measures_csv({written(best.rules[axis.key]): effects.all_differences}, "differences"),
        _card(axis, best.rules),
    ]
    summary: dict[str, Any] = {
        "level": study.level,
        "key": axis.key,
        "values": [
            {"given": v, "value": axis.rules[v][axis.key], "measures": by_size(m, winners[v])}
            for v, m in measured.items()
        ],
        "crossings": [{"players": size, "value": even} for size, even in evens.items()],
        "proposal": {
            "value": best.rules[axis.key],
            "improved": best is not today,
            "worst_imbalance": worst_imbalance(effects.new),
            **edition_summary(today, best),
            **effects.summary,
        },
    }
    return Answer(
        " ".join([*findings.values(), advice]),
        blocks=blocks,
        title=f"What does {axis.key} do?",
        summary=summary,
        files={FILE: edition_toml(today, best)},
        highlights=[*(ForSize(size, [text]) for size, text in findings.items()), picture, advice],
    )


def _balancer(study: Study, axis: Axis, goals: Sequence[Goal]) -> Balancer:
    experiments, base = experiments_of(study), key_of(axis.key).base
    today = Edition(study.rules, [goal.read(experiments[goal.size]).settled() for goal in goals])
    groups = sizes_alike(study.rules, base, sizes_named(axis.key, study.sizes))
    spaces = spaces_of(study.rules, [*map(axis.dimension, groups)], goals, keeps_rounds=False)
    return Balancer(Specification(goals, [axis.key], spaces, {}), today)


def _even(
    balancer: Balancer, axis: Axis, measured: Mapping[str, Measured], size: int
) -> Estimate | None:
    """Where animals and cities are even, if that is a goal and lies among the values."""
    forecast = balancer.forecasts[size]
    leads = [measured[value][size]["path_balance"] for value in axis.places]
    is_goal = any(goal.name == "paths" for goal in forecast.goals)
    has_line = any(each.line for each in forecast.space.dimensions)
    is_crossed = crossing(list(axis.places.values()), leads)
    return even_point(forecast, 1) if is_goal and has_line and is_crossed else None


def _trend(along: Differences, name: str, subject: str) -> str:
    signs = {moved[name].sign for size in along.new if name in (moved := along.moved(size))}
    verbs = {1: "raises", -1: "lowers", 0: "makes no clear difference to"}
    verb = "has mixed effects on" if len(signs) > 1 else verbs[max(signs, default=0)]
    return f"{subject} {verb} the {measure_of(name).title.lower()}"


def _card(axis: Axis, proposal: Rules) -> Table:
    keys = dict.fromkeys([*(it for it in proposal.values if it.startswith("scoring.")), axis.key])
    rows = [[key, written(axis.base[key]), written(proposal[key])] for key in keys]
    columns = dict.fromkeys(["Rule", "Old", "New"], "text")
    return Table("card", "The scoring card, old and new", columns, rows, on_page=False)


def _chart(axis: Axis, name: str, measured: Mapping[str, Measured]) -> Chart:
    each = measure_of(name)
    series: dict[str, Sequence[Estimate | None]] = {
        f"{size} players": [row[size][name] for row in measured.values()]
        for size in next(iter(measured.values()))
        if size >= each.fewest_players
    }
    return Chart(
        name.replace("_", "-") if name in MEASURES else name,
        each.title,
        list(axis.places.values()) or list(measured),
        {"": series},
        each.unit,
        f"Factor on {axis.key}" if axis.places and axis.scales else axis.key,
        each.title if each.unit == "share" else label(name),
        "lines" if axis.places else "bars",
        reference=0 if each.unit == "difference" else None,
    )
