"""The two paths as all-rounders meet them: ignoring one, leaning to one, and their points."""

from collections.abc import Mapping
from typing import Any

from reports.answer import Block, Cell, Table
from reports.experiments.experiment import Experiment
from reports.experiments.measures import loss_by_ignoring, points_from
from reports.output.standard_charts import size_table
from reports.questions.paths import PATHS
from reports.text.numbers import SOURCE_WORDS
from simulator.matches.statistics import Estimate

CARDS = ("animal", "city")
LEAN = 1.5
RETIMINGS = (-0.15, -0.1, -0.05, 0, 0.05)


def all_rounder_figures(experiment: Experiment) -> dict[str, Any]:
    """For the JSON."""
    costs = {f"cost_of_ignoring_{path}": loss_by_ignoring(experiment, path) for path in PATHS}
    return costs | {
        f"{card}_card_{field}": value
        for card in CARDS
        for field, value in experiment.worth(card)._asdict().items()
    }


def all_rounder_tables(experiments: Mapping[int, Experiment]) -> list[Block]:
    losses, leans, sources = {}, {}, {}
    worths: list[list[Cell]] = []
    for size, each in experiments.items():
        losses[size] = {f"Ignoring {path}": loss_by_ignoring(each, path) for path in PATHS}
        leans[size] = {f"Leaning to {path}": _lean(each, path) for path in PATHS}
        points = {SOURCE_WORDS[name]: points_from(each, name) for name in each.rules.sources}
        sources[size] = {name.capitalize(): it for name, it in points.items() if it.value}
        worths += [[size, card, *each.worth(card)] for card in CARDS]
    columns = {"Players": "count", "Card": "text", "Points": "number", "Games in 100": "difference"}
    leaning = f"Games in 100 gained by valuing one kind {LEAN:g} times as much"
    return [
        size_table("ignoring", "Games in 100 lost among all-rounders", losses, "difference"),
        size_table("leaning", leaning, leans, "difference"),
        size_table("sources", "Where an all-rounder's points come from", sources, "number"),
        Table("card-worth", "The worth of one more card", columns, worths),
    ]


def _lean(experiment: Experiment, path: str) -> Estimate:
    """Changing a path's weight also changes when a heuristic claims, so that is retuned first."""
    leaning = [each.nudged(path, each.params[path] * (LEAN - 1)) for each in experiment.usual]
    if experiment.level == "heuristic":
        timed = ([each.nudged("haste", step) for each in leaning] for step in RETIMINGS)
        leaning = max(timed, key=lambda player: experiment.wins(player, 1 / 4).value)
    return experiment.again.cost(leaning, 0.2).times(-1).adjusted_for(len(PATHS))
