"""`sweep`: the measures along one rule, and the one value that suits every table size best."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reports.answer import Answer, Block, Chart, Heading, Table
from reports.method.measures import MEASURES, Measured, measure, worst_imbalance
from reports.method.shifts import (
    by_size,
    measures_table,
    shifts_from,
    shifts_table,
    side_effects,
)
from reports.method.study import Study
from reports.words import crossing_text, figure, listing, shown, with_players
from simulator.errors import InputError, blaming
from simulator.rules import Rules, written
from simulator.rules_file import factor_in, rules_toml, with_value
from simulator.statistics import Estimate, crossing

FILE = "proposed.toml"
FINE_STEPS = 400  # factors considered between the smallest and the largest


class Axis:
    """The values of a sweep. They lie on a line if they are numbers, or factors on a table."""

    def __init__(self, rules: Rules, key: str, values: Sequence[str]) -> None:
        self.base, self.key = rules, key
        self.rules: dict[str, Rules] = {}
        for value in values:
            with blaming(f"The value {value}"):
                self.rules[value] = replace(with_value(rules, key, value), name=f"{key} = {value}")
        self.scales = isinstance(rules[key], list)
        places: dict[str, Any] = {
            value: factor_in(value) if self.scales else each[key]
            for value, each in self.rules.items()
        }
        self.places: dict[str, float] = {}
        if all(
            isinstance(place, int | float) and not isinstance(place, bool)
            for place in places.values()
        ):
            self.places = dict(sorted(places.items(), key=lambda item: item[1]))
            self.rules = {value: self.rules[value] for value in self.places}
        if len(self.rules) < len(values) or len(set(self.places.values())) < len(self.places):
            raise InputError(f"Two of the values come to the same {key}. Give each value once.")

    def candidates(self) -> dict[float, Rules]:
        """Whole-number rules from one end of the line to the other."""
        low, high = min(self.places.values()), max(self.places.values())
        if not self.scales:
            return {n: self.base.changed({self.key: n}) for n in range(int(low), int(high) + 1)}
        factors = np.linspace(low, high, FINE_STEPS + 1).round(4).tolist()
        return {factor: self.base.scaled(self.key, factor) for factor in factors}


def sweep_answer(study: Study, axis: Axis) -> Answer:
    measured = {value: measure(study, rules) for value, rules in axis.rules.items()}
    balance = {n: [each[n]["path_balance"] for each in measured.values()] for n in study.sizes}
    places = list(axis.places.values())
    evens = {n: crossing(places, leads) if places else None for n, leads in balance.items()}
    proposal = _propose(axis, measured, balance)
    old, new = measure(study, study.rules, "again"), measure(study, proposal, "again")
    shifts, worst = shifts_from(old, new, len(study.sizes)), worst_imbalance(new)
    value = written(proposal[axis.key])
    text = f"{_crossings(axis, evens)} {_advice(axis, proposal, worst, worst_imbalance(old))}"
    blocks: list[Block] = [
        Table(
            "card",
            "The scoring card, old and new",
            {"Rule": "text", "Old": "text", "New": "text"},
            [
                [key, written(study.rules[key]), written(proposal[key])]
                for key in proposal.values
                if key == axis.key or key.startswith("scoring.")
            ],
        ),
        f"The new value {side_effects(shifts)}.",
        shifts_table({value: shifts}, "Side effects of the new value, on fresh deals"),
        Heading("Along the rule"),
        *(
            _chart(axis, name, measured, study.main_size)
            for name in MEASURES
            if any(e[n][name].value for e in measured.values() for n in e)
        ),
        measures_table(measured),
    ]
    summary: dict[str, Any] = {
        "key": axis.key,
        "values": [
            {"given": v, "value": axis.rules[v][axis.key], "measures": by_size(m)}
            for v, m in measured.items()
        ],
        "crossings": [{"players": size, "value": even} for size, even in evens.items()],
        "proposal": {
            "value": proposal[axis.key],
            "file": FILE,
            "worst_imbalance": worst,
            "measures": by_size(new),
            "differences": by_size(shifts),
        },
    }
    title = f"What does {axis.key} do?"
    return Answer(
        text, blocks=blocks, title=title, summary=summary, files={FILE: rules_toml(proposal)}
    )


def _advice(axis: Axis, proposal: Rules, new: Estimate, old: Estimate) -> str:
    rule = f"{axis.key} = {written(proposal[axis.key])}"
    gap = (
        f"on fresh deals the largest gap between animals and cities is {shown(new, 'gap')} points "
        "of win share"
    )
    if proposal.values == axis.base.values:
        return f"Keep {rule}, since no value in this range balances better: {gap}."
    doubt = "" if new.minus(old).sign < 0 else ", but it is no clear improvement"
    return (
        f"The best single value in this range is {rule}{doubt}: {gap}, against "
        f"{shown(old, 'gap')} now. {FILE} holds these rules."
    )


def _propose(
    axis: Axis, measured: dict[str, Measured], balance: dict[int, list[Estimate]]
) -> Rules:
    if not axis.places:
        return axis.rules[min(measured, key=lambda value: worst_imbalance(measured[value]).value)]

    def worst(place: float) -> float:
        curves = ([each.value for each in leads] for leads in balance.values())
        return max(abs(float(np.interp(place, list(axis.places.values()), c))) for c in curves)

    candidates = axis.candidates()
    playable = [place for place, rules in candidates.items() if all(map(rules.rounds, balance))]
    return candidates[min(playable, key=worst)]


def _crossings(axis: Axis, evens: dict[int, Estimate | None]) -> str:
    if not axis.places:
        return "There is no crossing to find: that takes numbers, or factors such as x2."
    found = [
        f"{'x' * axis.scales}{crossing_text(even)} {with_players([size])}"
        for size, even in evens.items()
        if even
    ]
    missing = [size for size, even in evens.items() if not even]
    sentences = [f"Animals and cities are even at {listing(found)}."] if found else []
    if missing:
        sentences.append(
            f"The path balance does not cross even in this range {with_players(missing)}."
        )
    return " ".join(sentences)


def _chart(axis: Axis, name: str, measured: dict[str, Measured], size: int) -> Chart:
    each, rows = MEASURES[name], list(measured.values())
    series = {f"{n} players": [row[n][name] for row in rows] for n in rows[0]}
    values = dict.fromkeys(list(measured)[index] for index in (0, -1))
    ends = (f"{figure(measured[v][size][name].value, each.unit)} at {v}" for v in values)
    return Chart(
        name.replace("_", "-"),
        f"With {size} players, {each.subject}: {', '.join(ends)}",
        list(axis.places.values()) or list(measured),
        {"": series},
        each.unit,
        f"Factor on {axis.key}" if axis.places and axis.scales else axis.key,
        each.subject.capitalize() + " (points of win share)" * (each.unit == "difference"),
        "lines" if axis.places else "bars",
        reference=0 if each.unit == "difference" else None,
    )
