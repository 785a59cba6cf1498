"""By what factor the city table must change for the paths to be even."""

import math
from collections.abc import Mapping
from dataclasses import replace

from reports.answer import Block, Cell, Chart, Heading, Table
from reports.experiments.crossings import Curve, even_point
from reports.experiments.experiment import Cast
from reports.experiments.measures import path_balance
from reports.experiments.study import LEVELS
from reports.questions.paths import PATHS, Part
from reports.words import PLAYERS, listing
from simulator.engine.cards import MAX_POINTS
from simulator.matches.statistics import Estimate
from simulator.rules.rule_set import Rules
from strategies.registry import untrained

KEY = "scoring.cities"
STEPS = (1.5, 2, 2.5, 3, 4, 6, 10)
MOST_PAST = 2  # steps beyond the crossing


def break_even(tables: Mapping[int, Cast]) -> Part:
    heading, any_cast = Heading("The break-even"), next(iter(tables.values()))
    if not any(any_cast.rules[KEY]):
        return Part([heading, "The city table is all zeros, so no factor changes it."])
    curves: dict[int, dict[str, Curve]] = {size: {} for size in tables}
    evens: dict[int, dict[str, Estimate | None]] = {size: {} for size in tables}
    for size, cast in tables.items():
        for each in (cast, cast.other):
            curves[size][each.level], evens[size][each.level] = _search(each)
    main = {size: evens[size][cast.level] for size, cast in tables.items()}
    cards = {size: _card(any_cast.rules, even) for size, even in main.items() if even}
    rows: list[list[Cell]] = [
        [
            n,
            *(evens[n][level] or "none found" for level in LEVELS),
            ", ".join(map(str, cards.get(n, ()))),
        ]
        for n in tables
    ]
    blocks: list[Block] = [
        heading,
        "The duel was played again with every value of the city table multiplied by one factor, "
        "until the other path led.",
        Table(
            "break-even-factors",
            "The factor on the city table that evens the duel",
            {"Players": "count"}
            | {PLAYERS[level].capitalize(): "factor" for level in LEVELS}
            | {f"City table for the {PLAYERS[any_cast.level]}": "text"},
            rows,
        ),
        _chart(curves),
    ]
    return Part(
        blocks,
        {size: {"break_even_factor": even} for size, even in main.items()},
        {n: {level: {"break_even_factor": e} for level, e in evens[n].items()} for n in tables},
        suggestions={
            size: _suggestion(tables[size], card, evens[size])
            for size, card in cards.items()
            if path_balance(tables[size]).verdict(*PATHS) in PATHS and card != any_cast.rules[KEY]
        },
    )


def _card(rules: Rules, even: Estimate) -> list[int]:
    return list(rules.scaled(KEY, round(even.value, 2))[KEY])


def _suggestion(cast: Cast, card: list[int], evens: Mapping[str, Estimate | None]) -> str:
    command = cast.study.command(
        "ask", "animals-vs-cities", "--players", cast.size, changes={KEY: card}
    )
    ours, theirs, aside = evens[cast.level], evens[cast.other.level], ""
    if ours and theirs and ours.minus(theirs).sign:
        aside = f" (The {PLAYERS[cast.other.level]} need {listing(_card(cast.rules, theirs))}.)"
    return (
        f"To even animals and cities, let sets of cities score {listing(card)} points, instead of "
        f"{listing(cast.rules[KEY])}.{aside} `{command}`"
    )


def _search(cast: Cast) -> tuple[Curve, Estimate | None]:
    """Steps away from today's table, each way, until the path that it favours clearly leads."""

    def lead_at(factor: float) -> Estimate:
        scaled = cast.rules.scaled(KEY, factor)
        return path_balance(replace(cast, rules=scaled, weight=cast.weight * 0.6))

    def is_untried(factor: float) -> bool:
        return KEY in untrained(cast.usual[0], cast.rules.scaled(KEY, factor), cast.size)

    curve = {1.0: path_balance(cast)}
    for direction in (1, -1):
        walked = [curve[1.0]]
        for step in STEPS:
            factor = round(math.pow(step, direction), 2)
            if walked[-1].sign == -direction or max(cast.rules[KEY]) * factor > MAX_POINTS:
                break
            # Past the crossing, an open end is better than a long walk or an untrained player.
            past = sum(each.value * direction <= 0 for each in walked)
            if past >= (1 if is_untried(factor) else MOST_PAST):
                break
            curve[factor] = lead_at(factor)
            walked.append(curve[factor])
    return curve, even_point(curve, lead_at, 2)


def _chart(curves: Mapping[int, Mapping[str, Curve]]) -> Chart:
    factors = sorted({x for levels in curves.values() for curve in levels.values() for x in curve})
    panels = {
        f"{size} players": {PLAYERS[n]: [levels[n].get(x) for x in factors] for n in LEVELS}
        for size, levels in curves.items()
    }
    labels = ("Factor on the city table", "Animals' lead (games in 100)")
    title = "The paths are even where a line crosses zero"
    return Chart("break-even", title, factors, panels, "difference", *labels, "lines", 0)
