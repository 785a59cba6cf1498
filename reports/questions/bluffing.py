from collections.abc import Mapping

from reports.answer import Answer, Block, ForSize
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect, nothing_to_measure
from reports.experiments.measures import Measured, careful, measure
from reports.experiments.rule_differences import Differences, measures_csv, moved_table
from reports.experiments.study import Study
from reports.output.standard_charts import size_table, wins_chart
from reports.question import question
from reports.text.numbers import games
from simulator.matches.statistics import Estimate

ALL_OPEN = {"play.face_down": 0}
COMPARED = ("score", "seat_fairness", "comebacks", "close_games")
WHO = "never bluffs"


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
        evidence = f"A player who never bluffs with the face-down card wins {games(won.value)}."
        findings.append(WORTH.finding(experiment, [evidence], shares={WHO: won}))
        bars = {WHO: won, "each rival": won.short_of(1).times(1 / (size - 1))}
        charts.append(wins_chart(f"wins-{size}", "", bars, size))
    rules = study.rules.changed(ALL_OPEN)
    opened = {size: each.under(rules).longer(1 / 5) for size, each in experiments.items()}
    change = Differences(_measured(experiments), _measured(opened))
    losses = {each.players: {"Wins lost": each.effect} for each in findings}
    details: list[Block] = [
        size_table("bluffing", "Games in 100 lost by never bluffing", losses, "difference"),
        *(ForSize(n, [f"Playing all cards open {change.in_words(n)}."]) for n in experiments),
        moved_table(change, "What clearly moves when all cards are open"),
        measures_csv({"all cards open": change.all_differences}, "differences"),
    ]
    return WORTH.answer(findings, charts, details)


def _measured(experiments: Mapping[int, Experiment]) -> Measured:
    first = measure(experiments, COMPARED)
    last = measure(experiments, next(iter(experiments.values())).rules.sources)
    return {n: first[n] | {"skill": careful(each)} | last[n] for n, each in experiments.items()}
