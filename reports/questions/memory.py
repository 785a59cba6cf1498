from dataclasses import replace

from reports.answer import Answer, Block
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect
from reports.experiments.study import Study
from reports.output.standard_charts import losses_chart
from reports.question import question
from reports.text.numbers import wins
from simulator.matches.statistics import Estimate


def _loss(experiment: Experiment) -> Estimate:
    return experiment.cost(experiment.but(recall=0), 0.7)


WORTH = Effect(
    "The worth of a perfect memory",
    _loss,
    ("pays", "costs"),
    {"pays": "Remembering pays", "costs": "It does harm", "even": "Next to nothing"},
    above_fair=-1,
)


@question
def memory(study: Study) -> Answer:
    """What is remembering the chests worth?"""
    experiments = {size: replace(each, recall=1) for size, each in study.experiments.items()}
    losses = {
        "forgets half": [each.cost(each.but(recall=0.5), 0.2) for each in experiments.values()],
        "forgets all": list(map(_loss, experiments.values())),
    }
    findings = [
        WORTH.finding(
            each,
            f"a player who forgets every chest wins {wins(each.fair - loss.value, each.size)}",
            shares={"Forgetting the chests": loss.short_of(each.fair)},
        )
        for each, loss in zip(experiments.values(), losses["forgets all"], strict=True)
    ]
    method: list[Block] = [
        "These rules leave the chests open, so nobody can forget them."
        if study.rules["play.open_chests"]
        else "One player forgets cards as they go into any chest, and knows only their number.",
        losses_chart(
            "memory", "What a player loses by forgetting the chests", experiments, losses, 0
        ),
    ]
    return WORTH.answer(findings, [], method)
