"""Whether the verdict survives other readings of what is not known about the game."""

from collections.abc import Mapping
from typing import NamedTuple

from reports.answer import Block, Chart, Heading
from reports.method.measures import Duel, duel
from reports.method.study import Study
from reports.questions.paths import PATHS, Part
from reports.words import clauses, listing, with_players
from simulator.rules import PRESETS, Rules

# Other tables that fit the same evidence: 14 for a herd of five, and 30 for a set of four.
TABLES = {
    ("low", "animals"): [1, 2, 5, 9, 14, 17, 20, 23, 26],
    ("high", "animals"): [3, 6, 8, 11, 14, 21, 30, 42, 56],
    ("low", "cities"): [0, 3, 10, 30],
    ("high", "cities"): [5, 12, 20, 30],
}
OWN_BOX = (
    "To enter the tables from your own box, run `cardcassonne rules --toml > box.toml`, fill them "
    "in, and ask again with `--rules box.toml`. The preset `full` adds the boxed game's stray-card "
    "rule: choose it with `--rules full`, or with `extends` in your file."
)


class Variant(NamedTuple):
    name: str
    rules: Rules
    recall: float = 1


def variants(rules: Rules) -> list[Variant]:
    """None of them varies what the user has set or confirmed."""
    found = []
    for levels in (("low", "high"), ("high", "low")):
        tables = [
            key for key in zip(levels, PATHS, strict=True) if f"scoring.{key[1]}" in rules.assumed
        ]
        if tables:
            changed = rules.changed({f"scoring.{key[1]}": TABLES[key] for key in tables})
            found.append(Variant(" and ".join(" ".join(key) for key in tables), changed))
    readings = {
        "the stray-card rule": PRESETS["full"],
        "all herds scoring": {"scoring.herds": "all"},
    }
    for name, change in readings.items():
        if not rules.own & set(change):
            found.append(Variant(name, rules.changed(change)))
    return [*found, Variant("no memory of the chests", rules, recall=0)]


def trust(study: Study, duels: Mapping[int, Duel]) -> Part:
    tried = variants(study.rules)
    leads = {
        size: {
            each.name: duel(study, each.rules, size, each.recall)
            .lead.among(len(tried) * len(duels))
            .within(-1, 1)
            for each in tried
        }
        for size in duels
    }
    verdicts = {n: {name: lead.verdict(*PATHS) for name, lead in leads[n].items()} for n in duels}
    upsets = [
        f"{_turn(duels[size].verdict, verdict)} with {listing(names, 'or')}"
        + f" ({size} players)" * (len(duels) > 1)
        for size in duels
        for verdict in (*PATHS, "even", "undecided")
        if verdict != duels[size].verdict
        and (names := [name for name, each in verdicts[size].items() if each == verdict])
    ]
    scope = with_players(duels)
    if all(each.verdict == "undecided" for each in duels.values()):
        finding = f"{'Some' if upsets else 'No'} other readings of the game give a verdict"
    elif upsets:
        finding = "The verdict does not survive every other reading of the game"
    else:
        finding = f"The verdict survives {_all(len(tried))}"
    headline = f"{finding} (tested {scope}){f': it {clauses(upsets)}' if upsets else ''}."
    left_out = [size for size in study.sizes if size not in duels]
    blocks: list[Block] = [
        Heading("How far to trust it"),
        _doubts(study.rules)
        + " The duel was repeated for each other reading, with players tuned for it. "
        "The intervals are widened to hold all together."
        + (f" Not tested {with_players(left_out)}: `--effort deep` does that." if left_out else ""),
        Chart(
            "trust",
            finding,
            ["these rules", *(each.name for each in tried)],
            {"": {f"{n} players": [duels[n].lead, *leads[n].values()] for n in duels}},
            "difference",
            y_label="Animals' lead over cities (points of win share)",
            kind="rows",
            reference=0,
        ),
        OWN_BOX,
    ]
    details = {
        size: {
            "variants": [
                {"name": name, "verdict": verdicts[size][name], "effect": lead}
                for name, lead in leads[size].items()
            ]
        }
        for size in duels
    }
    return Part(headline, blocks, details)


def _all(count: int) -> str:
    return f"all {count} other readings of the game" if count > 1 else "a loss of memory"


def _turn(old: str, new: str) -> str:
    if new in PATHS:
        return f"{'flips' if old in PATHS else 'turns'} to {new}"
    return "becomes even" if new == "even" else "is too close to call"


def _doubts(rules: Rules) -> str:
    if not rules.assumed:
        return "Both scoring tables are yours, so they were not varied."
    return (
        f"Most points for {listing(key.split('.')[1] for key in rules.assumed)} are assumed: "
        "“low” and “high” are other values that fit what is known."
    )
