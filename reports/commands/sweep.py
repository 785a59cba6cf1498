"""`sweep`: what one rule moves, and whether any of its values balances the paths better."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reports.answer import Answer, Block, Chart, Sized
from reports.method.cast import Cast, casts
from reports.method.crossings import Curve, even_point
from reports.method.fitness import unfit_sizes
from reports.method.measures import (
    MEASURES,
    Measured,
    balances_better,
    measure,
    path_balance,
    worst_imbalance,
)
from reports.method.shifts import Change, before_and_after, by_size, label, measures_table
from reports.method.study import Study
from reports.words import crossing_text, games, hundred, listing, with_players
from simulator.errors import InputError, blaming
from simulator.rules import Rules, written
from simulator.rules_file import factor_in, rules_toml, with_value
from simulator.statistics import Estimate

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

    def at(self, place: float) -> Rules:
        """The rules at any place on the line."""
        if self.scales:
            return self.base.scaled(self.key, place)
        return self.base.changed({self.key: int(place)})

    def candidates(self) -> list[float]:
        """Places from one end of the line to the other."""
        low, high = min(self.places.values()), max(self.places.values())
        if not self.scales:
            return list(range(int(low), int(high) + 1))
        return list(np.linspace(low, high, FINE_STEPS + 1).round(4).tolist())


def sweep_answer(study: Study, axis: Axis) -> Answer:
    measured = {value: measure(casts(study, rules)) for value, rules in axis.rules.items()}
    first, last = next(iter(measured)), list(measured)[-1]
    unfit = {size for end in (first, last) for size in unfit_sizes(casts(study, axis.rules[end]))}
    along = Change(measured[first], measured[last])
    curves = {
        size: {place: measured[v][size]["path_balance"] for v, place in axis.places.items()}
        for size in study.sizes
    }
    evens = {n: _even(cast, axis, curves[n]) for n, cast in casts(study).items() if axis.places}
    best = _best(axis, measured, curves)
    tested = Change(*(measure(casts(study, each, deals="again")) for each in (study.rules, best)))
    improved = balances_better(tested.new, tested.old)
    proposal, outcome = (best, tested) if improved else (study.rules, Change(*[tested.old] * 2))
    moves = {
        size: f"{'Provisional: with' if size in unfit else 'With'} {size} players, going from "
        f"{first} to {last} {along.in_words(size)}."
        for size in (study.sizes if first != last else ())
    }
    advice = f"{_crossings(axis, evens)}{_advice(axis, best, tested)}"
    front: list[Block] = [
        *before_and_after({"": along}, f"What clearly moves from {axis.key} = {first} to {last}"),
        *(Sized(size, [text]) for size, text in moves.items()),
        advice,
        *before_and_after({"": outcome}, "What the proposal clearly moves", "proposal"),
    ]
    charted = {"path_balance"} | {
        name
        for each in measured.values()
        for size in study.sizes
        for name in Change(measured[first], each).moved(size)
    }
    blocks: list[Block] = [
        *(_chart(axis, name, measured, curves) for name in MEASURES if name in charted),
        measures_table({f"{axis.key.split('.')[1]} = {v}": each for v, each in measured.items()}),
    ]
    summary: dict[str, Any] = {
        "level": study.level,
        "key": axis.key,
        "values": [
            {"given": v, "value": axis.rules[v][axis.key], "measures": by_size(m)}
            for v, m in measured.items()
        ],
        "crossings": [{"players": size, "value": evens.get(size)} for size in study.sizes],
        "proposal": {
            "value": proposal[axis.key],
            "improved": improved,
            "file": FILE,
            "worst_imbalance": worst_imbalance(outcome.new),
            "measures": by_size(outcome.new),
            "differences": outcome.differences(),
        },
    }
    return Answer(
        " ".join([*moves.values(), advice]),
        blocks=blocks,
        title=f"What does {axis.key} do?",
        summary=summary,
        files={FILE: rules_toml(proposal)},
        front=front,
    )


def _even(cast: Cast, axis: Axis, curve: Curve) -> Estimate | None:
    def lead_at(place: float) -> Estimate:
        return path_balance(replace(cast, rules=axis.at(place)))

    return even_point(curve, lead_at, 2 if axis.scales else 0)


def _best(axis: Axis, measured: Mapping[str, Measured], curves: Mapping[int, Curve]) -> Rules:
    """The value whose worst imbalance at any table size is least."""
    if not axis.places:
        return axis.rules[min(measured, key=lambda value: worst_imbalance(measured[value]).value)]
    lines = [np.array([(x, each[x].value) for x in sorted(each)]).T for each in curves.values()]
    playable = [place for place in axis.candidates() if all(map(axis.at(place).rounds, curves))]
    return axis.at(min(playable, key=lambda x: max(abs(np.interp(x, *each)) for each in lines)))


def _advice(axis: Axis, best: Rules, tested: Change) -> str:
    old, new = (worst_imbalance(each).value for each in tested)
    rule, today = (f"{axis.key} = {written(rules[axis.key])}" for rules in (best, axis.base))
    gaps = f"the largest gap between them is {games(new)}, against {hundred(old)} today"
    if balances_better(tested.new, tested.old):
        return (
            f"Proposed: {rule}, which balances animals and cities better. On fresh deals {gaps}. "
            f"{FILE} holds these rules."
        )
    reason = "No value tried balances animals and cities clearly better than today's."
    if balances_better(tested.old, tested.new):
        reason = f"Even the best value tried balances animals and cities worse: {gaps}."
    return f"{reason} Nothing is proposed, and {FILE} keeps {today}."


def _crossings(axis: Axis, evens: Mapping[int, Estimate | None]) -> str:
    found = [
        f"{'x' * axis.scales}{crossing_text(even)} {with_players([size])}"
        for size, even in evens.items()
        if even
    ]
    missing = [size for size, even in evens.items() if not even]
    text = f"Animals and cities are even at {listing(found)}. " if found else ""
    return text + (
        f"No value tried evens them {with_players(missing)}. " if found and missing else ""
    )


def _chart(
    axis: Axis, name: str, measured: Mapping[str, Measured], curves: Mapping[int, Curve]
) -> Chart:
    each, x = MEASURES[name], list(axis.places.values())
    series: dict[str, Sequence[Estimate | None]] = {
        f"{size} players": [row[size][name] for row in measured.values()]
        for size in curves
        if size >= each.fewest_players
    }
    if name == "path_balance" and axis.places:  # with the places added near each crossing
        x = sorted({place for curve in curves.values() for place in curve})
        series = {f"{size} players": list(map(curve.get, x)) for size, curve in curves.items()}
    return Chart(
        name.replace("_", "-"),
        each.title,
        x or list(measured),
        {"": series},
        each.unit,
        f"Factor on {axis.key}" if axis.places and axis.scales else axis.key,
        each.title if each.unit == "share" else label(name),
        "lines" if axis.places else "bars",
        reference=0 if each.unit == "difference" else None,
    )
