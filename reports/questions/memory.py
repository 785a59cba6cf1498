from reports.answer import Answer, Block, Chart, Finding, findings_table
from reports.method.study import Study
from reports.question import question
from reports.words import by_verdict, costs, sentence, size_labels

FORGETFUL = {"forgets half": "balanced:recall=0.5", "forgets all": "balanced:recall=0"}


@question
def memory(study: Study) -> Answer:
    """What is remembering the chests worth?"""
    losses = {
        name: [study.cost_of(text, size) for size in study.sizes]
        for name, text in FORGETFUL.items()
    }
    worth = dict(zip(study.sizes, losses["forgets all"], strict=True))
    outcome = by_verdict(worth, "is worth {}", "costs {}", "is worth under two points of win share")
    findings = [Finding(size, each.verdict("pays", "costs"), each) for size, each in worth.items()]
    blocks: list[Block] = [
        "Nobody may look into a chest. Here one player forgets cards as they go in, their own and "
        "everyone else's, and knows only how many there are. In all else the players are alike.",
        Chart(
            "memory",
            f"Forgetting every chest {costs(worth.values())}",
            size_labels(worth),
            {"": losses},
            "difference",
            y_label="Win share lost (points)",
            reference=0,
        ),
        findings_table(findings, "The worth of a perfect memory"),
    ]
    text = sentence(f"remembering every chest, rather than none, {outcome}")
    return Answer(text, findings, blocks)
