from collections.abc import Mapping
from math import isfinite
from typing import Any

from reports.answer import Answer, Block, Cell, Chart, Finding, Fold, ForSize, Table
from reports.experiments.editions import expansion_table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import UNDECIDED, headlines
from reports.experiments.study import Study
from reports.question import question
from reports.questions.new_cards import as_played, played_blocks, played_sentences
from reports.text.numbers import PLAYERS, figure, points
from simulator.matches.extra_cards import card_kinds
from simulator.matches.statistics import Worth
from simulator.rules.rule_set import Rules

NEIGHBOURS = 2  # printed cards that are shown beside the new ones
NAMES = {f"person-{value}": f"a person card with a {value}" for value in (1, 2, 3)}
NAMES |= {"animal": "an animal", "city": "a city", "bonus-joker": "the dragon or the fairy"}
NAMES |= {"animal-joker": "an animal joker", "city-joker": "a city joker"}
METHOD = (
    "A card from outside the deck, of a random colour, joins a player's take in a random round. "
    "So its worth leaves out what a player gains by choosing when and where to play it."
)
UNASKED = "Here the card comes unasked, on top of what a player has chosen to take."


@question
def cards(study: Study) -> Answer:
    """What is each card worth?"""
    findings, highlights, brief = [], [], []
    for size, experiment in study.experiments.items():
        played, chart = as_played(experiment), _chart(experiment)
        levels = {each.level: _figures(each) for each in (experiment, experiment.check)}
        ours = levels[experiment.level]
        for card in (each for each in ours["cards"] if each["card"] in played):
            card["played"] = played[card["card"]]
        headline = " ".join(played_sentences(played)) or f"{chart.title}."
        details = {"cards": ours["cards"], "played": played} if played else {"cards": ours["cards"]}
        levels = {level: levels[level] for level in study.levels}
        findings.append(Finding(size, ours["verdict"], ours["effect"], details, headline, levels))
        blocks = [*played_blocks(played, size), chart] if played else [chart]
        highlights.append(ForSize(size, blocks))
        brief.append(ForSize(size, blocks[:1]))
    folded: list[Block] = [METHOD, _table(study.experiments)]
    if study.rules.kinds:
        folded.append(expansion_table(study.rules, "new-cards"))
    text = headlines(findings)
    return Answer(text, findings, [Fold("Details", folded)], highlights=highlights, brief=brief)


def _worths(experiment: Experiment) -> dict[str, Worth]:
    return {name: experiment.worth(name) for name in card_kinds(experiment.rules)}


def _count(rules: Rules, name: str) -> int:
    return sum(rules.deck[card] for card in set(card_kinds(rules)[name]))


def _figures(experiment: Experiment) -> dict[str, Any]:
    worths = _worths(experiment)
    best = max(worths.values(), key=lambda each: each.points.value)
    effect = best.share.adjusted_for(len(worths)).within(-1, 1)
    entries = [
        {"card": name, "count": _count(experiment.rules, name), **worth._asdict()}
        for name, worth in worths.items()
    ]
    return {"verdict": effect.verdict("pays", "costs"), "effect": effect, "cards": entries}


def _chart(experiment: Experiment) -> Chart:
    """Every printed card; or the new ones, beside the printed ones that come nearest."""
    worths = {name: each.points for name, each in _worths(experiment).items()}
    new = [kind.name for kind in experiment.rules.kinds]
    printed = [name for name in worths if name not in new]
    if new:
        printed.sort(key=lambda name: min(abs(worths[name].value - worths[n].value) for n in new))
        printed = printed[:NEIGHBOURS]
    ranked = sorted([*printed, *new], key=worths.__getitem__, reverse=True)
    series = {
        origin: [worths[name] if name in names else None for name in ranked]
        for origin, names in (("printed cards", printed), ("new cards", new))
        if names
    }
    return Chart(
        f"worth-{experiment.size}",
        _title({name: experiment.worth(name) for name in (new if len(new) == 1 else ranked)}),
        [NAMES.get(name, name) for name in ranked],
        {"": series},
        unit="number",
        y_label="Points that one more card adds to a final score",
        kind="rows",
        note=UNASKED if new else "",
    )


def _title(worths: Mapping[str, Worth]) -> str:
    if not all(isfinite(each.points.half_width) for each in worths.values()):
        return UNDECIDED
    (name, first), *others = sorted(worths.items(), key=lambda item: item[1].points, reverse=True)
    if others and first.points.minus(others[0][1].points).sign > 0:
        return f"Of these cards, {NAMES.get(name, name)} is worth most"
    if others:
        least, most = figure(others[-1][1].points.value), figure(first.points.value)
        return f"One more card is worth from {least} to {most} points"
    if not first.points.sign:
        return f"One more {name} makes no clear difference to a score"
    if first.points.value < 0:
        return f"One more {name} costs {points(-first.points.value)}"
    return f"One more {name} adds {points(first.points.value)}"


def _table(experiments: Mapping[int, Experiment]) -> Table:
    rows: list[list[Cell]] = [
        [size, card, _count(each.rules, card), PLAYERS[each.level], *worth, *each.check.worth(card)]
        for size, each in experiments.items()
        for card, worth in _worths(each).items()
    ]
    columns = {"Players": "count", "Card": "text", "In the deck": "count", "Among": "text"}
    columns |= {"Final points": "change", "Games in 100": "difference"}
    columns |= {"Other players: points": "change", "Other players: games in 100": "difference"}
    return Table("worth", "What one more card adds", columns, rows)
