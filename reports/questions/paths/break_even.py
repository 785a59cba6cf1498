"""By what factor the city table must change for the paths to be even."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from reports.answer import Block, Cell, Chart, Fold, ForSize, Table
from reports.experiments.experiment import Experiment
from reports.experiments.line_search import Curve, bracket, even_place
from reports.experiments.measures import path_balance
from reports.text.numbers import PLAYERS, listing, shown
from simulator.matches.statistics import Estimate

KEY = "scoring.cities"
WEIGHT, CHECKING_WEIGHT = 0.3, 0.2  # of the usual games, at each factor


class BreakEven(NamedTuple):
    """At one table size. The curves and the factors are by level of play."""

    experiment: Experiment
    curves: Mapping[str, Curve]
    factors: Mapping[str, Estimate | None]

    def table(self, level: str) -> list[int]:
        even, rules = self.factors[level], self.experiment.rules
        return list(rules.scaled(KEY, round(even.value, 2))[KEY]) if even else []


def break_even(experiment: Experiment, duels: Sequence[Experiment]) -> BreakEven:
    """`duels` give today's lead, at each level."""
    curves, factors = {}, {}
    for duel in duels:
        weight = WEIGHT if duel.level in (experiment.level, "heuristic") else CHECKING_WEIGHT
        shorter, today = replace(experiment, level=duel.level).longer(weight), path_balance(duel)
        curve = bracket(shorter, KEY, today) if any(duel.rules[KEY]) else {1.0: today}
        curves[duel.level], factors[duel.level] = curve, even_place(shorter, KEY, curve)
    return BreakEven(experiment, curves, factors)


def break_even_blocks(evens: Mapping[int, BreakEven]) -> list[Block]:
    if not evens:
        return []
    method: list[Block] = [
        "The duel was played again with the city table scaled, until the other path led.",
        _chart(evens),
        _table(evens),
    ]
    sentences = (ForSize(size, [_in_words(each)]) for size, each in evens.items())
    return [*sentences, Fold("The break-even", method)]


def _table(evens: Mapping[int, BreakEven]) -> Table:
    first = next(iter(evens.values()))
    level = first.experiment.level
    headings = [PLAYERS[each].capitalize() for each in first.factors]
    columns = {"Players": "count"} | dict.fromkeys(headings[:2], "factor")
    columns[f"City table for the {PLAYERS[level]}"] = "text"
    columns |= dict.fromkeys(headings[2:], "factor")  # last, so that released columns stay put
    rows: list[list[Cell]] = []
    for size, each in evens.items():
        factors: list[Cell] = [factor or "none found" for factor in each.factors.values()]
        rows.append([size, *factors[:2], ", ".join(map(str, each.table(level))), *factors[2:]])
    return Table("break-even-factors", "The factor that evens the duel", columns, rows, "", False)


def _in_words(even: BreakEven) -> str:
    found = [
        f"{shown(factor, 'factor')} among {PLAYERS[level]}"
        for level, factor in even.factors.items()
        if factor
    ]
    if not found:
        return "No factor on the points for cities was found to even the paths."
    return f"The paths are even if the points for cities are multiplied by {listing(found)}."


def _chart(evens: Mapping[int, BreakEven]) -> Chart:
    factors = sorted({x for each in evens.values() for line in each.curves.values() for x in line})
    panels = {
        f"{size} players": {
            PLAYERS[level]: list(map(curve.get, factors)) for level, curve in each.curves.items()
        }
        for size, each in evens.items()
    }
    labels = ("Factor on the city table", "Animals' lead (games in 100)")
    title = "The paths are even where a line crosses zero"
    return Chart("break-even", title, factors, panels, "difference", *labels, "lines", 0)
