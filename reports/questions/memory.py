from reports.answer import Answer, Block
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.findings import Effect
from reports.experiments.study import Study
from reports.output.standard_charts import losses_chart
from reports.question import question
from reports.words import fares
from simulator.matches.statistics import Estimate


def _loss(experiment: Experiment, recall: float = 0) -> Estimate:
    return experiment.cost(experiment.but(recall=recall))


WORTH = Effect(
    "The worth of a perfect memory",
    _loss,
    ("pays", "costs"),
    ("the worth of memory", "the gain from forgetting"),
    above_fair=-1,
)


@question
def memory(study: Study) -> Answer:
    """What is remembering the chests worth?"""
    experiments = experiments_of(study, recall=1)
    losses = {
        name: [_loss(each, recall) for each in experiments.values()]
        for name, recall in (("forgets half", 0.5), ("forgets all", 0))
    }
    findings = [
        WORTH.finding(
            experiment,
            f"A player who forgets every chest {fares(loss, experiment.size)}.",
            shares={"Forgetting the chests": loss.short_of(experiment.fair)},
        )
        for experiment, loss in zip(experiments.values(), losses["forgets all"], strict=True)
    ]
    blocks: list[Block] = [
        "These rules leave the chests open, so nobody can forget them."
        if study.rules["play.open_chests"]
        else "Nobody may look into a chest. Here one player forgets cards as they go in, their own "
        "and everyone else's, and knows only how many there are. In all else they are alike.",
        losses_chart(
            "memory", "What a player loses by forgetting the chests", experiments, losses, 0
        ),
    ]
    return WORTH.answer(findings, blocks)
