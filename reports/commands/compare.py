"""`compare`: rule sets side by side on the same measures."""

from collections.abc import Mapping, Sequence
from typing import Any

from reports.answer import Answer, Block, Chart, Table
from reports.method.measures import (
    MEASURES,
    Measured,
    change_unit,
    changes,
    measure,
    worst_imbalance,
)
from reports.method.statistics import MARGIN, Estimate
from reports.method.study import Study
from reports.words import figure, listing, shown, size_labels
from simulator.matches.match import distinct
from simulator.rules import Rules, written

NAMED_IN_TEXT = 3  # rule sets; more are left to the tables
Shifts = dict[int, dict[str, Estimate]]


def compare_answer(study: Study, rule_sets: Sequence[Rules], failed: Mapping[str, str]) -> Answer:
    names = distinct([rules.name for rules in rule_sets])
    measured = {name: measure(study, rules) for name, rules in zip(names, rule_sets, strict=True)}
    baseline, among = measured[names[0]], (len(names) - 1) * len(study.sizes)
    shifts = {name: shifts_from(baseline, measured[name], among) for name in names[1:]}
    worst = {name: worst_imbalance(each) for name, each in measured.items()}
    ranked = sorted(names, key=lambda name: worst[name].value)
    retest = worst_imbalance(measure(study, rule_sets[names.index(ranked[0])], "again"))
    clear = len(ranked) > 1 and retest.high < worst[ranked[1]].low
    finding = f"{ranked[0]} balances animals and cities best" + ", but not clearly" * (
        not clear and len(ranked) > 1
    )
    sentences = [
        f"{finding}: on fresh deals its worst imbalance is {shown(retest, 'difference')} points of win share."
    ]
    shortlist = [name for name in ranked if name in shifts][:NAMED_IN_TEXT]
    sentences += [f"Against {names[0]}, {name} {side_effects(shifts[name])}." for name in shortlist]
    if failed:
        sentences.append(f"Could not be used: {listing(failed)}.")
    blocks: list[Block] = [
        Table(
            "ranking",
            "Rule sets, the best balanced first",
            {
                "Rank": "count",
                "Rules": "text",
                "Worst imbalance": "difference",
                "Changes from the baseline": "text",
            },
            [
                *(
                    [
                        rank,
                        name,
                        worst[name],
                        _differences(rule_sets[names.index(name)], rule_sets[0]),
                    ]
                    for rank, name in enumerate(ranked, 1)
                ),
                *([None, name, None, f"Not played. {error}"] for name, error in failed.items()),
            ],
            "The worst imbalance is the largest gap between the paths at any table size, in points of win share.",
        ),
        Chart(
            "balance",
            finding,
            ranked,
            {
                "": {
                    label: [measured[name][size]["path_balance"] for name in ranked]
                    for size, label in zip(study.sizes, size_labels(study.sizes), strict=True)
                }
            },
            "difference",
            y_label="Animals' lead over cities (points of win share)",
            kind="rows",
            reference=0,
        ),
        measures_table(measured),
        shifts_table(shifts, f"Changes from {names[0]}"),
    ]
    results: list[dict[str, Any]] = [
        {
            "name": name,
            "rank": ranked.index(name) + 1,
            "worst_imbalance": worst[name],
            "measures": by_size(measured[name]),
            "differences": by_size(shifts.get(name, {})),
        }
        for name in names
    ]
    summary = {"rule_sets": results, "failed": [{"name": n, "error": e} for n, e in failed.items()]}
    return Answer(
        " ".join(sentences), blocks=blocks, title="What do the rule changes do?", summary=summary
    )


def shifts_from(old: Measured, new: Measured, among: int) -> Shifts:
    return {size: changes(new[size], old[size], among) for size in old}


def by_size(measured: Measured) -> list[dict[str, Any]]:
    return [{"players": size, **each} for size, each in measured.items()]


def side_effects(shifts: Shifts) -> str:
    """The measures that clearly move, with their largest change."""
    moves = []
    for name, each in MEASURES.items():
        unit, estimates = change_unit(name), (shift[name] for shift in shifts.values())
        clear = [
            e.value
            for e in estimates
            if e.among(len(MEASURES)).sign
            and abs(e.value) > (1 if unit == "number" else MARGIN / 2)
        ]
        if clear:
            largest = max(clear, key=abs)
            moves.append(
                f"{each.title.lower()} by {'up to ' * (len(shifts) > 1)}{'+' * (unit == 'number' and largest > 0)}{figure(largest, unit)}"
            )
    return f"changes {listing(moves)}" if moves else "changes no measure clearly"


def measures_table(measured: Mapping[str, Measured]) -> Table:
    return Table(
        "measures",
        "The measures",
        {
            "Rules": "text",
            "Players": "count",
            **{each.title: each.unit for each in MEASURES.values()},
        },
        [
            [name, size, *row.values()]
            for name, rows in measured.items()
            for size, row in rows.items()
        ],
        " ".join(
            f"{each.title}: {each.meaning}." for each in MEASURES.values() if each.unit != "number"
        ),
    )


def shifts_table(shifts: Mapping[str, Shifts], title: str) -> Table:
    return Table(
        "differences",
        title,
        {
            "Rules": "text",
            "Players": "count",
            **{each.title: change_unit(name) for name, each in MEASURES.items()},
        },
        [
            [name, size, *row.values()]
            for name, rows in shifts.items()
            for size, row in rows.items()
        ],
        "Shares change in percentage points. The intervals of a column hold all together.",
    )


def _differences(rules: Rules, baseline: Rules) -> str:
    changed = (key for key in rules.values if rules[key] != baseline[key])
    return "; ".join(f"{key} = {written(rules[key])}" for key in changed) or "none"
