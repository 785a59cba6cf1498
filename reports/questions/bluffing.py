from reports.answer import Answer, Block, Chart, Finding, Table
from reports.method.measures import MEASURES, change_unit, changes, table_measures
from reports.method.statistics import Estimate, share
from reports.method.study import Study
from reports.question import question
from reports.words import by_verdict, listing, sentence, size_labels, span


@question
def bluffing(study: Study) -> Answer:
    """What is the face-down card worth?"""
    if not study.rules["play.face_down"]:
        findings = [Finding(size, "none", Estimate(0, 0, 0)) for size in study.sizes]
        return Answer("These rules play all cards open, so there is no face-down card.", findings)
    worth = {size: _worth(study, size) for size in study.sizes}
    opened = study.rules.changed({"play.face_down": 0})
    shifts = {
        size: changes(
            table_measures(study, opened, size),
            table_measures(study, study.rules, size),
            among=len(MEASURES) - 1,
        )
        for size in study.sizes
    }
    outcome = by_verdict(worth, "is worth {}", "costs {}", "is worth under two points of win share")
    text = f"{sentence(f'using the face-down card with purpose {outcome}')} {_when_open(shifts)}"
    names = list(shifts[study.main_size])
    blocks: list[Block] = [
        "One player lays the face-down card where it would have had to go face up. The others use "
        "it to hide a good card in the row that they want, or to be rid of an awkward one.",
        Chart(
            "bluffing",
            f"Wasting the face-down card costs {span((each.value for each in worth.values()), 100)} points of win share",
            size_labels(worth),
            {"": {"win share lost": list(worth.values())}},
            "difference",
            y_label="Win share lost (points)",
        ),
        Table(
            "open-cards",
            "What changes when all cards are open, with players tuned for that",
            {"Players": "count", **{MEASURES[name].title: change_unit(name) for name in names}},
            [[size, *shift.values()] for size, shift in shifts.items()],
            " ".join(f"{MEASURES[name].title}: {MEASURES[name].meaning}." for name in names[:3])
            + " Shares change in percentage points. The intervals of a row hold all together.",
        ),
    ]
    findings = [Finding(n, each.verdict("pays", "costs"), each) for n, each in worth.items()]
    return Answer(text, findings, blocks)


def _worth(study: Study, size: int) -> Estimate:
    balanced = study.player("balanced", size)
    (tally,) = study.play([study.among(balanced.but(bluff=0), balanced, size)], 1 / 2)
    return share(tally, 0).times(-1).plus(1 / size)


def _when_open(shifts: dict[int, dict[str, Estimate]]) -> str:
    effects = []
    for name, what in (("skill", "skill is rewarded"), ("comebacks", "comebacks happen")):
        signs = {shift[name].sign for shift in shifts.values()}
        if signs == {1} or signs == {-1}:
            effects.append(f"{what} {'more' if signs == {1} else 'less'}")
    steady = "neither the reward for skill nor comebacks move the same way at every table size"
    return f"With all cards open, {listing(effects) if effects else steady}."
