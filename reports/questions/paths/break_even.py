"""By what factor the city table must change for the paths to be even."""

from collections.abc import Mapping

from reports.answer import Block, Cell, Chart, Heading, Table
from reports.experiments.experiment import Experiment
from reports.experiments.line_search import Curve, bracket, even_place
from reports.experiments.measures import path_balance
from reports.questions.paths import PATHS, Part
from reports.words import PLAYERS, listing
from simulator.matches.statistics import Estimate
from simulator.rules.rule_set import Rules

KEY = "scoring.cities"


def break_even(experiments: Mapping[int, Experiment]) -> Part:
    heading, first = Heading("The break-even"), next(iter(experiments.values()))
    if not any(first.rules[KEY]):
        return Part([heading, "The city table is all zeros, so no factor changes it."])
    curves: dict[int, dict[str, Curve]] = {size: {} for size in experiments}
    evens: dict[int, dict[str, Estimate | None]] = {size: {} for size in experiments}
    for size, experiment in experiments.items():
        for each in (experiment, experiment.other):
            shorter = each.longer(0.6)
            curve = curves[size][each.level] = bracket(shorter, KEY, path_balance(each))
            evens[size][each.level] = even_place(shorter, KEY, curve)
    main = {size: evens[size][each.level] for size, each in experiments.items()}
    cards = {size: _card(first.rules, even) for size, even in main.items() if even}
    rows: list[list[Cell]] = [
        [
            n,
            *(evens[n][level] or "none found" for level in first.study.levels),
            ", ".join(map(str, cards.get(n, ()))),
        ]
        for n in experiments
    ]
    blocks: list[Block] = [
        heading,
        "The duel was played again with every value of the city table multiplied by one factor, "
        "until the other path led.",
        Table(
            "break-even-factors",
            "The factor on the city table that evens the duel",
            {"Players": "count"}
            | {PLAYERS[level].capitalize(): "factor" for level in first.study.levels}
            | {f"City table for the {PLAYERS[first.level]}": "text"},
            rows,
        ),
        _chart(curves, first.study.levels),
    ]
    return Part(
        blocks,
        {size: {"break_even_factor": even} for size, even in main.items()},
        {
            n: {level: {"break_even_factor": e} for level, e in evens[n].items()}
            for n in experiments
        },
        suggestions={
            size: _suggestion(experiments[size], card, evens[size])
            for size, card in cards.items()
            if path_balance(experiments[size]).verdict(*PATHS) in PATHS and card != first.rules[KEY]
        },
    )


def _card(rules: Rules, even: Estimate) -> list[int]:
    return list(rules.scaled(KEY, round(even.value, 2))[KEY])


def _suggestion(
    experiment: Experiment, card: list[int], evens: Mapping[str, Estimate | None]
) -> str:
    command = experiment.study.command(
        "ask", "animals-vs-cities", "--players", experiment.size, changes={KEY: card}
    )
    ours, theirs, aside = evens[experiment.level], evens[experiment.other.level], ""
    if ours and theirs and ours.minus(theirs).sign:
        needed = listing(_card(experiment.rules, theirs))
        aside = f" (The {PLAYERS[experiment.other.level]} need {needed}.)"
    return (
        f"To even animals and cities, let sets of cities score {listing(card)} points, instead of "
        f"{listing(experiment.rules[KEY])}.{aside} `{command}`"
    )


def _chart(curves: Mapping[int, Mapping[str, Curve]], order: list[str]) -> Chart:
    factors = sorted({x for levels in curves.values() for curve in levels.values() for x in curve})
    panels = {
        f"{size} players": {PLAYERS[n]: [levels[n].get(x) for x in factors] for n in order}
        for size, levels in curves.items()
    }
    labels = ("Factor on the city table", "Animals' lead (games in 100)")
    title = "The paths are even where a line crosses zero"
    return Chart("break-even", title, factors, panels, "difference", *labels, "lines", 0)
