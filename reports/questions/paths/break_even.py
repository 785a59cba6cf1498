"""By what factor the city table must change for the paths to be even."""

import math
from collections.abc import Mapping

from reports.answer import Block, Chart, Heading
from reports.method.measures import Duel, duel
from reports.method.statistics import Estimate, crossing
from reports.method.study import Study
from reports.questions.paths import Part
from reports.words import crossing_text, with_players
from simulator.engine.cards import MAX_POINTS
from simulator.rules import written

KEY = "scoring.cities"
STEPS = (1.5, 2, 2.5, 3, 4, 6, 10)


def break_even(study: Study, duels: Mapping[int, Duel]) -> Part:
    heading = Heading("The break-even")
    if not any(study.rules[KEY]):
        return Part("", [heading, "The city table is all zeros, so no factor changes it."], {})
    curves = {size: _walk(study, size, each.lead) for size, each in duels.items()}
    evens = {size: crossing(list(curve), list(curve.values())) for size, curve in curves.items()}
    factors = sorted({factor for curve in curves.values() for factor in curve})
    sentences = [
        f"{with_players([size]).capitalize()} the paths are even with the city table times "
        f"{crossing_text(even)}, which is about {written(study.rules.scaled(KEY, round(even.value, 2))[KEY])}."
        if even
        else f"{with_players([size]).capitalize()} no factor from {min(curves[size]):.2g} to "
        f"{max(curves[size]):.2g} evens the paths."
        for size, even in evens.items()
    ]
    found = [f"{even.value:.1f}" for even in evens.values() if even]
    ends = (
        " to ".join(dict.fromkeys([min(found, key=float), max(found, key=float)])) if found else ""
    )
    blocks: list[Block] = [
        heading,
        " ".join(
            [
                *sentences,
                f"`cardcassonne sweep {KEY} x1 x1.5 x2 x3` proposes one card for all table sizes.",
            ]
        ),
        Chart(
            "break-even",
            f"The paths are even with cities worth {ends} times as much"
            if found
            else "No factor tried evens the paths",
            factors,
            {
                "": {
                    f"{n} players": [curve.get(each) for each in factors]
                    for n, curve in curves.items()
                }
            },
            "difference",
            "Factor on the city table",
            "Animals' lead (points of win share)",
            "lines",
            reference=0,
        ),
    ]
    return Part("", blocks, {size: {"break_even_factor": even} for size, even in evens.items()})


def _walk(study: Study, size: int, lead: Estimate) -> dict[float, Estimate]:
    """Steps away from today's table, each way, until the path that it favours clearly leads."""
    curve = {1.0: lead}
    for direction in (1, -1):
        last = lead
        for step in STEPS:
            factor = round(math.pow(step, direction), 2)
            if last.sign == -direction or max(study.rules[KEY]) * factor > MAX_POINTS:
                break
            last = curve[factor] = duel(study, study.rules.scaled(KEY, factor), size).lead
    return curve
