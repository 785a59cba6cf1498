from dataclasses import replace

from reports.answer import Answer, Block
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect
from reports.experiments.study import Study
from reports.output.standard_charts import size_table, wins_chart
from reports.question import question
from reports.text.numbers import games, hundred
from simulator.matches.statistics import Estimate

FORGETS_HALF, FORGETS_ALL = "forgets half of what went in", "forgets what went into the chests"


def _loss(experiment: Experiment) -> Estimate:
    return experiment.cost(experiment.but(recall=0), 0.7)


WORTH = Effect(
    "The worth of a perfect memory",
    _loss,
    ("pays", "costs"),
    {
        "pays": "Remembering the chests pays",
        "costs": "Remembering the chests does harm",
        "even": "Remembering the chests hardly matters",
    },
)


@question
def memory(study: Study) -> Answer:
    """What is remembering the chests worth?"""
    findings, charts, losses = [], [], {}
    for size, experiment in study.experiments.items():
        experiment = replace(experiment, recall=1)
        half = experiment.cost(experiment.but(recall=0.5), 0.2)
        losses[size] = {FORGETS_ALL: _loss(experiment), FORGETS_HALF: half}
        bars = {who: loss.short_of(experiment.fair) for who, loss in losses[size].items()}
        won, fair = games(bars[FORGETS_ALL].value), hundred(experiment.fair)
        evidence = [f"A player who forgets the chests wins {won}. A fair share is {fair}."]
        if experiment.rules["play.open_chests"]:
            evidence.append("These rules leave the chests open, so nobody can forget them.")
        shares = {FORGETS_ALL: bars[FORGETS_ALL]}
        findings.append(WORTH.finding(experiment, evidence, shares=shares))
        charts.append(wins_chart(f"wins-{size}", "", bars, size))
    details: list[Block] = [
        "One player forgets cards as they go into any chest, and knows only their number.",
        size_table("memory", "Games in 100 lost by a player who…", losses, "difference"),
    ]
    return WORTH.answer(findings, charts, details)
