from reports.answer import Answer, Block, Chart, Finding, Table
from reports.method.study import Study
from reports.question import question
from reports.words import listing, percents, sentence, size_labels, span
from simulator.matches.tallies import JOKER_NAMES
from simulator.statistics import Estimate, per_player, proportion

NAMES = {"animal": "animal jokers", "city": "city jokers", "bonus": "dragon and fairy"}
ByKind = dict[str, list[Estimate]]  # then by table size


@question
def jokers(study: Study) -> Answer:
    """What do the jokers add?"""
    kinds = {NAMES[k]: i for i, k in enumerate(JOKER_NAMES) if study.rules[f"deck.{k}_jokers"]}
    if not kinds:
        findings = [Finding(size, "none", Estimate(0, 0, 0)) for size in study.sizes]
        return Answer("There are no jokers in this deck, so they add nothing.", findings)
    mirrors = {size: study.mirror(size) for size in study.sizes}
    points = {
        name: [per_player(mirror, "jokers", index) for mirror in mirrors.values()]
        for name, index in kinds.items()
    }
    decided = {
        name: [proportion(each["jokers_decided"][index], each.games) for each in mirrors.values()]
        for name, index in kinds.items()
    }
    rows = {
        size: [(name, points[name][index], decided[name][index]) for name in kinds]
        for index, size in enumerate(study.sizes)
    }
    title, labels = f"{_foremost(decided)} decide the most games", size_labels(study.sizes)
    blocks: list[Block] = [
        "Each game is scored again without one kind of joker, with the same moves. A kind decides "
        "the game if someone else would then have won.",
        Chart("wins", title, labels, {"": decided}, y_label="Games decided"),
        Table(
            "kinds",
            "What each kind adds",
            {
                "Players": "count",
                "Kind": "text",
                "Points per player": "number",
                "Games decided": "share",
            },
            [[size, *row] for size in rows for row in rows[size]],
        ),
    ]
    return Answer(_in_words(points, decided), [_finding(n, rows[n]) for n in rows], blocks)


def _in_words(points: ByKind, decided: ByKind) -> str:
    clauses = [
        f"{name} add {span((each.value for each in points[name]), digits=0)}"
        f"{' points per player' * (index == 0)} and decide {percents(decided[name])}"
        f"{' of games' * (index == 0)}"
        for index, name in enumerate(points)
    ]
    absent = [name for name in NAMES.values() if name not in points]
    return sentence("; ".join(clauses)) + (
        f" The deck has no {listing(absent, 'or')}." if absent else ""
    )


def _finding(size: int, rows: list[tuple[str, Estimate, Estimate]]) -> Finding:
    """The effect is the share of games that the most decisive kind decides."""
    effect = max(decides for *_, decides in rows).among(len(rows)).within(0, 1)
    kinds = [dict(zip(("kind", "points", "decides"), row, strict=True)) for row in rows]
    return Finding(size, effect.verdict("decisive", "decisive"), effect, {"kinds": kinds})


def _foremost(estimates: ByKind) -> str:
    """The kinds that no other clearly beats at every table size."""

    def beaten(name: str) -> bool:
        return any(
            all(one.low > two.high for one, two in zip(other, estimates[name], strict=True))
            for other in estimates.values()
        )

    return listing(name for name in estimates if not beaten(name)).capitalize()
