from reports.answer import Answer
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect, nothing_to_measure
from reports.experiments.study import Study
from reports.output.standard_charts import wins_chart
from reports.question import question
from reports.text.numbers import games
from simulator.matches.statistics import Estimate

WHO = "never bluffs"
TIP = "For a game with all cards open, run compare with --set play.face_down=0."


def _loss(experiment: Experiment) -> Estimate:
    return experiment.cost(experiment.but(bluff=0), 0.6)


WORTH = Effect(
    "The worth of the face-down card",
    _loss,
    ("pays", "costs"),
    {
        "pays": "Bluffing with the face-down card pays",
        "costs": "It is better not to bluff with the face-down card",
        "even": "Bluffing with the face-down card hardly matters",
    },
)


@question
def bluffing(study: Study) -> Answer:
    """What is the face-down card worth?"""
    experiments = study.experiments
    if not any(each.rules["play.face_down"] for each in experiments.values()):
        text = "These rules play all cards open, so there is no face-down card."
        return nothing_to_measure(study, text)
    findings, charts = [], []
    for size, experiment in experiments.items():
        won = _loss(experiment).short_of(experiment.fair)
        evidence = (
            f"A player who always lays it in the row of the card's colour wins {games(won.value)}."
        )
        findings.append(WORTH.finding(experiment, [evidence], shares={WHO: won}))
        bars = {WHO: won, "each rival": won.short_of(1).times(1 / (size - 1))}
        charts.append(wins_chart(f"wins-{size}", "", bars, size))
    return WORTH.answer(findings, charts, [TIP])
