"""What a change of rules does to the measures, in figures, words and tables."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from reports.answer import Table
from reports.method.measures import MEASURES, Measured
from reports.words import figure, listing
from simulator.statistics import MARGIN, Estimate

NOTABLE = {"change": 1, "difference": MARGIN / 2}  # a smaller shift goes unmentioned
POINTS = {"change": "points", "difference": "percentage points"}


def shifts_from(old: Measured, new: Measured, among: int) -> Measured:
    """New less old. Equal rules share their very games, and so differ by exactly nothing."""
    if new == old:
        return {size: dict.fromkeys(row, Estimate(0, 0, 0)) for size, row in new.items()}
    return {
        size: {name: each.minus(old[size][name]).among(among) for name, each in row.items()}
        for size, row in new.items()
    }


def _unit(name: str) -> str:
    return "change" if MEASURES[name].unit == "number" else "difference"


def by_size(measured: Measured) -> list[dict[str, Any]]:
    return [{"players": size, **each} for size, each in measured.items()]


def side_effects(shifts: Measured) -> str:
    """The measures that clearly move, each with its largest change."""
    moves = []
    for name, (sign, way) in product(MEASURES, ((1, "raises"), (-1, "lowers"))):
        estimates = [row[name].among(len(MEASURES)).times(sign) for row in shifts.values()]
        unit, largest = _unit(name), max(estimates).value
        if largest > NOTABLE[unit] and any(each.sign > 0 for each in estimates):
            size = "up to " * (len(shifts) > 1) + figure(largest, unit).lstrip("+")
            moves.append(f"{way} {MEASURES[name].subject} by {size} {POINTS[unit]}")
    return listing(moves) if moves else "changes no measure clearly"


def measures_table(measured: Mapping[str, Measured]) -> Table:
    units = {name: each.unit for name, each in MEASURES.items()}
    return _table("measures", "The measures", measured, units, "")


def shifts_table(shifts: Mapping[str, Measured], title: str) -> Table:
    note = " Shares change in percentage points. The intervals of a column hold all together."
    return _table("differences", title, shifts, {name: _unit(name) for name in MEASURES}, note)


def _table(
    name: str, title: str, measured: Mapping[str, Measured], units: Mapping[str, str], note: str
) -> Table:
    """One row for each rule set and table size."""
    rows = [(rules, size, row) for rules, each in measured.items() for size, row in each.items()]
    names = list(rows[0][2])
    meanings = [
        f"{MEASURES[n].title}: {MEASURES[n].meaning}." for n in names if MEASURES[n].meaning
    ]
    return Table(
        name,
        title,
        {"Rules": "text", "Players": "count"} | {MEASURES[n].title: units[n] for n in names},
        [[rules, size, *row.values()] for rules, size, row in rows],
        " ".join(meanings) + note,
    )
