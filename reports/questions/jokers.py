from reports.answer import Answer, Block, Chart, Finding
from reports.method.statistics import Estimate, per_player, proportion
from reports.method.study import Study
from reports.question import question
from reports.words import listing, percents, sentence, size_labels, span
from simulator.engine.tallies import JOKER_NAMES

NAMES = {"animal": "animal jokers", "city": "city jokers", "bonus": "dragon and fairy"}


@question
def jokers(study: Study) -> Answer:
    """What do the jokers add?"""
    kinds = {NAMES[k]: i for i, k in enumerate(JOKER_NAMES) if study.rules[f"deck.{k}_jokers"]}
    if not kinds:
        findings = [Finding(size, "none", Estimate(0, 0, 0)) for size in study.sizes]
        return Answer("There are no jokers in this deck, so they add nothing.", findings)
    mirrors = {size: study.mirror(size) for size in study.sizes}
    points = {
        name: [per_player(mirror, "jokers", index, size) for size, mirror in mirrors.items()]
        for name, index in kinds.items()
    }
    decided = {
        name: [proportion(each["jokers_decided"][index], each.games) for each in mirrors.values()]
        for name, index in kinds.items()
    }
    clauses = [
        f"{name} add {span((each.value for each in points[name]), digits=0)}"
        + (
            f" points per player and decide {percents(decided[name])} of games"
            if first
            else f" and decide {percents(decided[name])}"
        )
        for name in kinds
        for first in [name == next(iter(kinds))]
    ]
    absent = [name for name in NAMES.values() if name not in kinds]
    text = sentence("; ".join(clauses)) + (
        f" The deck has no {listing(absent, 'or')}." if absent else ""
    )
    labels = size_labels(study.sizes)
    blocks: list[Block] = [
        "Each game is scored again without one kind of joker, with the same moves. A kind decides "
        "the game if someone else would then have won.",
        Chart(
            "joker-points",
            f"{_foremost(points)} add the most points",
            labels,
            {"": points},
            "number",
            y_label="Points per player",
        ),
        Chart(
            "joker-wins",
            f"{_foremost(decided)} decide the most games",
            labels,
            {"": decided},
            y_label="Games decided",
        ),
    ]
    findings = []
    for index, size in enumerate(study.sizes):
        shares = {name: decided[name][index] for name in kinds}
        top = max(shares, key=shares.__getitem__)
        by_kind = [
            {"kind": name, "points": points[name][index], "decides": shares[name]} for name in kinds
        ]
        effect = shares[top].among(len(kinds)).within(0, 1)
        findings.append(
            Finding(size, effect.verdict("decisive", "decisive"), effect, {"kinds": by_kind})
        )
    return Answer(text, findings, blocks)


def _foremost(estimates: dict[str, list[Estimate]]) -> str:
    """The kinds that no other clearly beats at every table size."""

    def beaten(name: str) -> bool:
        return any(
            all(one.low > two.high for one, two in zip(other, estimates[name], strict=True))
            for other in estimates.values()
        )

    return listing(name for name in estimates if not beaten(name)).capitalize()
