"""The two paths as all-rounders meet them: ignoring one, and their points."""

from collections.abc import Mapping
from typing import Any

from reports.answer import Block
from reports.experiments.experiment import Experiment
from reports.experiments.measures import loss_by_ignoring, points_from
from reports.output.standard_charts import size_table
from reports.questions.paths import PATHS
from reports.text.numbers import SOURCE_WORDS


def all_rounder_figures(experiment: Experiment) -> dict[str, Any]:
    """For the JSON."""
    costs = {f"cost_of_ignoring_{path}": loss_by_ignoring(experiment, path) for path in PATHS}
    return costs | {
        f"{card}_card_{field}": value
        for card in ("animal", "city")
        for field, value in experiment.worth(card)._asdict().items()
    }


def all_rounder_tables(experiments: Mapping[int, Experiment]) -> list[Block]:
    losses, sources = {}, {}
    for size, each in experiments.items():
        losses[size] = {f"Ignoring {path}": loss_by_ignoring(each, path) for path in PATHS}
        points = {SOURCE_WORDS[name]: points_from(each, name) for name in each.rules.sources}
        sources[size] = {name.capitalize(): it for name, it in points.items() if it.value}
    return [
        size_table("ignoring", "Games in 100 lost among all-rounders", losses, "difference"),
        size_table("sources", "Where an all-rounder's points come from", sources, "number"),
    ]
