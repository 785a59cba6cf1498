from reports.answer import Answer, Block, Chart
from reports.experiments.experiment import Cast, casts
from reports.experiments.findings import Effect
from reports.experiments.study import Study
from reports.question import question
from reports.words import fares, size_labels
from simulator.matches.statistics import Estimate


def _loss(cast: Cast, recall: float = 0) -> Estimate:
    return cast.cost(cast.but(recall=recall))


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
    tables = casts(study)
    losses = {
        name: [_loss(cast, recall) for cast in tables.values()]
        for name, recall in (("forgets half", 0.5), ("forgets all", 0))
    }
    findings = [
        WORTH.finding(
            cast,
            f"A player who forgets every chest {fares(loss, cast.size)}.",
            shares={"Forgetting the chests": loss.short_of(cast.fair)},
        )
        for cast, loss in zip(tables.values(), losses["forgets all"], strict=True)
    ]
    blocks: list[Block] = [
        "These rules leave the chests open, so nobody can forget them."
        if study.rules["play.open_chests"]
        else "Nobody may look into a chest. Here one player forgets cards as they go in, their own "
        "and everyone else's, and knows only how many there are. In all else they are alike.",
        Chart(
            "memory",
            "What a player loses by forgetting the chests",
            size_labels(tables),
            {"": losses},
            "difference",
            y_label="Wins lost (games in 100)",
            reference=0,
        ),
    ]
    return WORTH.answer(findings, blocks)
