from reports.answer import Answer, Block, Chart, Finding
from reports.method.statistics import Estimate
from reports.method.study import Study
from reports.question import question
from reports.words import by_verdict, sentence, share_points, size_labels


@question
def memory(study: Study) -> Answer:
    """What is remembering the chests worth?"""
    losses = {size: _losses(study, size) for size in study.sizes}
    half, nothing = zip(*losses.values(), strict=True)
    worth = dict(zip(study.sizes, nothing, strict=True))
    outcome = by_verdict(worth, "is worth {}", "costs {}", "is worth under two points of win share")
    blocks: list[Block] = [
        "Nobody may look into a chest. Here one player forgets cards as they go in, their own and "
        "everyone else's, and the others forget nothing. The player who remembers nothing was "
        "tuned for that.",
        Chart(
            "memory",
            f"Forgetting every chest costs {share_points(nothing)}",
            size_labels(losses),
            {"": {"forgets half": half, "forgets all": nothing}},
            "difference",
            y_label="Win share lost (points)",
        ),
    ]
    findings = [Finding(size, each.verdict("pays", "costs"), each) for size, each in worth.items()]
    return Answer(
        sentence(f"remembering every chest, rather than none, {outcome}"), findings, blocks
    )


def _losses(study: Study, size: int) -> list[Estimate]:
    balanced = study.player("balanced", size)
    forgetful = [balanced.but(recall=0.5), *study.roster.players("balanced", study.rules, size, 0)]
    return [study.cost_of(each, size) for each in forgetful]
