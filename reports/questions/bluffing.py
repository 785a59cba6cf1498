from dataclasses import replace

from reports.answer import Answer, Block, Heading, Sized
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.findings import Effect, nothing_to_measure
from reports.experiments.measures import measure
from reports.experiments.rule_differences import Change, before_and_after, measures_csv
from reports.experiments.study import Study
from reports.output.standard_charts import losses_chart
from reports.question import question
from reports.words import fares
from simulator.matches.statistics import Estimate

ALL_OPEN = {"play.face_down": 0}
WATCHED = ("score", "seat_fairness", "comebacks", "close_games", "skill")


def _loss(experiment: Experiment) -> Estimate:
    return experiment.cost(experiment.but(bluff=0), 0.6)


WORTH = Effect(
    "The worth of the face-down card",
    _loss,
    ("pays", "costs"),
    ("the face-down card's worth", "the gain from wasting it"),
    above_fair=-1,
)


@question
def bluffing(study: Study) -> Answer:
    """What is the face-down card worth?"""
    if not study.rules["play.face_down"]:
        text = "These rules play all cards open, so there is no face-down card."
        return nothing_to_measure(study, text)
    experiments = experiments_of(study)
    losses = {size: _loss(each) for size, each in experiments.items()}
    opened = {
        size: replace(each, rules=study.rules.changed(ALL_OPEN), weight=1 / 2)
        for size, each in experiments.items()
    }
    watched = (*WATCHED, *study.rules.sources)
    change = Change(measure(experiments, watched), measure(opened, watched))
    findings = [
        WORTH.finding(
            experiment,
            f"A player who just lays it in its own colour's row {fares(losses[size], size)}.",
            shares={"Wasting the face-down card": losses[size].short_of(experiment.fair)},
        )
        for size, experiment in experiments.items()
    ]
    blocks: list[Block] = [
        "One player lays the face-down card where it would have had to go face up. The others lay "
        "it wherever they like.",
        losses_chart(
            "bluffing",
            "What a player loses by wasting the face-down card",
            experiments,
            {"wins lost": list(losses.values())},
        ),
        Heading("Without a face-down card"),
        *(
            Sized(size, [f"Playing all cards open {change.in_words(size)}."])
            for size in experiments
        ),
        *before_and_after({"": change}, "What clearly moves when all cards are open"),
        measures_csv({"all cards open": change.all_differences}, "differences"),
    ]
    return WORTH.answer(findings, blocks)
