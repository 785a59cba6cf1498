"""By what factor the city table must change for the paths to be even."""

import math
from collections.abc import Mapping

from reports.answer import Block, Chart, Heading
from reports.method.measures import Duel, duel
from reports.method.study import Study
from reports.questions.paths import Part
from reports.words import crossing_text, span
from simulator.engine.cards import MAX_POINTS
from simulator.rules import written
from simulator.statistics import Estimate, crossing

KEY = "scoring.cities"
STEPS = (1.5, 2, 2.5, 3, 4, 6, 10)


def break_even(study: Study, duels: Mapping[int, Duel]) -> Part:
    heading = Heading("The break-even")
    if not any(study.rules[KEY]):
        return Part("", [heading, "The city table is all zeros, so no factor changes it."], {})
    curves = {size: _walk(study, size, each.lead) for size, each in duels.items()}
    evens = {size: crossing(list(curve), list(curve.values())) for size, curve in curves.items()}
    factors = sorted({factor for curve in curves.values() for factor in curve})
    sentences = [_in_words(study, size, list(curves[size]), even) for size, even in evens.items()]
    sentences.append(f"`cardcassonne sweep {KEY} x1 x1.5 x2 x3` proposes one card for all sizes.")
    title = "No factor tried evens the paths"
    if found := [even.value for even in evens.values() if even]:
        title = f"The paths are even with cities worth {span(found, digits=1)} times as much"
    series = {f"{n} players": [curve.get(each) for each in factors] for n, curve in curves.items()}
    labels = ("Factor on the city table", "Animals' lead (points)")
    chart = Chart("break-even", title, factors, {"": series}, "difference", *labels, "lines", 0)
    blocks: list[Block] = [heading, " ".join(sentences), chart]
    return Part("", blocks, {size: {"break_even_factor": even} for size, even in evens.items()})


def _in_words(study: Study, size: int, tried: list[float], even: Estimate | None) -> str:
    if not even:
        ends = f"{min(tried):.2g} to {max(tried):.2g}"
        return f"With {size} players no factor from {ends} evens the paths."
    table = written(study.rules.scaled(KEY, round(even.value, 2))[KEY])
    return (
        f"With {size} players the paths are even with the city table times {crossing_text(even)}, "
        f"which is about {table}."
    )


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
