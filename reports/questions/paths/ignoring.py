"""What ignoring a path costs, whether leaning towards one pays, and where points come from."""

from collections.abc import Mapping

from reports.answer import Block, Chart, Table
from reports.experiments.experiment import Experiment
from reports.experiments.measures import loss_by_ignoring, measure
from reports.output.standard_charts import losses_chart
from reports.questions.paths import PATHS, Part
from reports.text.numbers import SOURCE_WORDS, costs, listing, percent, size_labels
from simulator.engine.cards import SOURCE_NAMES
from simulator.matches.statistics import Estimate

LEAN = 1.5
RETIMINGS = (-0.15, -0.1, -0.05, 0, 0.05)


def ignoring(experiments: Mapping[int, Experiment]) -> Part:
    losses = {
        n: [loss_by_ignoring(each, path) for path in PATHS] for n, each in experiments.items()
    }
    leans = {
        size: [_lean(each, path).adjusted_for(len(PATHS)) for path in PATHS]
        for size, each in experiments.items()
    }
    series = {f"ignoring {p}": [row[i] for row in losses.values()] for i, p in enumerate(PATHS)}
    method: list[Block] = [
        losses_chart("ignoring", "What a player loses by ignoring a path", experiments, series),
        Table(
            "leaning",
            f"Games in 100 gained by valuing a path {LEAN:g} times as much",
            {"Players": "count", **{f"Leaning to {path}": "difference" for path in PATHS}},
            [[size, *gains] for size, gains in leans.items()],
        ),
        _sources(experiments),
    ]
    keys = [f"cost_of_ignoring_{path}" for path in PATHS]
    details = {size: dict(zip(keys, row, strict=True)) for size, row in losses.items()}
    return Part({n: _in_words(losses[n], leans[n]) for n in experiments}, method, details)


def _lean(experiment: Experiment, path: str) -> Estimate:
    """Changing a path's weight also changes when a heuristic claims, so that is retuned first."""
    leaning = [each.nudged(path, each.params[path] * (LEAN - 1)) for each in experiment.usual]
    if experiment.level == "heuristic":
        timed = ([each.nudged("haste", step) for each in leaning] for step in RETIMINGS)
        leaning = max(timed, key=lambda player: experiment.wins(player, 1 / 4).value)
    return experiment.again.cost(leaning, 0.2).times(-1)


def _in_words(losses: list[Estimate], leans: list[Estimate]) -> str:
    paying = [path for path, gain in zip(PATHS, leans, strict=True) if gain.sign > 0]
    text = (
        f"Among all-rounders, ignoring animals {costs(losses[0])}, and ignoring cities "
        f"{costs(losses[1])}."
    )
    return f"{text} Leaning towards {listing(paying, 'or')} beats them." if paying else text


def _sources(experiments: Mapping[int, Experiment]) -> Block:
    rows = list(measure(experiments, SOURCE_NAMES).values())
    totals = {name: sum(points[name].value for points in rows) for name in SOURCE_NAMES}
    if not (totals := {name: total for name, total in totals.items() if total}):
        return "Under these rules nothing scores."
    gains = {name: total for name, total in totals.items() if total > 0}
    ranked = sorted(gains, key=gains.__getitem__, reverse=True)[:3]
    parts = [f"{percent(gains[n] / sum(gains.values()))} from {SOURCE_WORDS[n]}" for n in ranked]
    return Chart(
        "sources",
        f"All-rounders get {listing(parts)}" if parts else "All-rounders only lose points",
        size_labels(experiments),
        {"": {SOURCE_WORDS[name]: [points[name] for points in rows] for name in totals}},
        "number",
        y_label="Points per player",
        kind="stack",
    )
