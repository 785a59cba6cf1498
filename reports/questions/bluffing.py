from collections.abc import Mapping

from reports.answer import Answer, Block, Sized
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect, nothing_to_measure
from reports.experiments.measures import Measured, careful, measure
from reports.experiments.rule_differences import Differences, before_and_after, measures_csv
from reports.experiments.study import Study
from reports.output.standard_charts import losses_chart
from reports.question import question
from reports.text.numbers import wins
from simulator.matches.statistics import Estimate

ALL_OPEN = {"play.face_down": 0}
WATCHED = ("score", "seat_fairness", "comebacks", "close_games")


def _loss(experiment: Experiment) -> Estimate:
    return experiment.cost(experiment.but(bluff=0), 0.6)


WORTH = Effect(
    "The worth of the face-down card",
    _loss,
    ("pays", "costs"),
    {"pays": "Bluffing with it pays", "costs": "It is best wasted", "even": "Next to nothing"},
    above_fair=-1,
)


def _watched(experiments: Mapping[int, Experiment]) -> Measured:
    first = measure(experiments, WATCHED)
    last = measure(experiments, next(iter(experiments.values())).rules.sources)
    return {n: first[n] | {"skill": careful(each)} | last[n] for n, each in experiments.items()}


@question
def bluffing(study: Study) -> Answer:
    """What is the face-down card worth?"""
    if not study.rules["play.face_down"]:
        text = "These rules play all cards open, so there is no face-down card."
        return nothing_to_measure(study, text)
    experiments = study.experiments
    losses = {size: _loss(each) for size, each in experiments.items()}
    rules = study.rules.changed(ALL_OPEN)
    opened = {size: each.under(rules).longer(1 / 5) for size, each in experiments.items()}
    change = Differences(_watched(experiments), _watched(opened))
    findings = [
        WORTH.finding(
            experiment,
            "a player who just lays it in its own colour's row wins "
            + wins(experiment.fair - losses[size].value, size),
            shares={"Wasting the face-down card": losses[size].short_of(experiment.fair)},
        )
        for size, experiment in experiments.items()
    ]
    blocks: list[Block] = [
        Sized(size, [f"Playing all cards open {change.in_words(size)}."]) for size in experiments
    ]
    method: list[Block] = [
        "One player lays the face-down card as if it were face up. The others lay it anywhere.",
        losses_chart(
            "bluffing",
            "What a player loses by wasting the face-down card",
            experiments,
            {"wins lost": list(losses.values())},
        ),
        *before_and_after({"": change}, "What clearly moves when all cards are open"),
        measures_csv({"all cards open": change.all_differences}, "differences"),
    ]
    return WORTH.answer(findings, blocks, method)
