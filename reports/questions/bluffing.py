from reports.answer import Answer, Block, Chart, Finding, findings_table
from reports.method.measures import Measured, table_measures
from reports.method.shifts import shifts_from, shifts_table
from reports.method.study import Study
from reports.question import question
from reports.words import (
    by_verdict,
    clauses,
    costs,
    sentence,
    size_labels,
    with_players,
)
from simulator.statistics import Estimate

ALL_OPEN = {"play.face_down": 0}


@question
def bluffing(study: Study) -> Answer:
    """What is the face-down card worth?"""
    if not study.rules["play.face_down"]:
        findings = [Finding(size, "none", Estimate(0, 0, 0)) for size in study.sizes]
        return Answer("These rules play all cards open, so there is no face-down card.", findings)
    worth = {size: study.cost_of("balanced:bluff=0", size) for size in study.sizes}
    hidden, opened = (
        {size: table_measures(study, rules, size) for size in study.sizes}
        for rules in (study.rules, study.rules.changed(ALL_OPEN))
    )
    shifts = shifts_from(hidden, opened, len(study.sizes))
    outcome = by_verdict(worth, "is worth {}", "costs {}", "is worth under two points of win share")
    text = f"{sentence(f'using the face-down card with purpose {outcome}')} {_when_open(shifts)}"
    findings = [Finding(n, each.verdict("pays", "costs"), each) for n, each in worth.items()]
    blocks: list[Block] = [
        "One player lays the face-down card where it would have had to go face up. The others use "
        "it to hide a good card in the row that they want, or to be rid of an awkward one.",
        Chart(
            "bluffing",
            f"Wasting the face-down card {costs(worth.values())}",
            size_labels(worth),
            {"": {"win share lost": list(worth.values())}},
            "difference",
            y_label="Win share lost (points)",
        ),
        findings_table(findings, "The worth of the face-down card"),
        shifts_table(
            {"all open": shifts},
            "What changes when all cards are open, with players tuned for that",
        ),
    ]
    return Answer(text, findings, blocks)


def _when_open(shifts: Measured) -> str:
    effects = [
        f"{what} {way}" + f" {with_players(sizes)}" * (len(sizes) < len(shifts))
        for name, what in (("skill", "skill is rewarded"), ("comebacks", "comebacks happen"))
        for sign, way in ((1, "more"), (-1, "less"))
        if (sizes := [size for size, row in shifts.items() if row[name].sign == sign])
    ]
    steady = "neither the reward for skill nor comebacks clearly change"
    return f"With all cards open, {clauses(effects) if effects else steady}."
