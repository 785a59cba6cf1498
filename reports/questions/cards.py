from collections.abc import Mapping
from typing import Any

from reports.answer import Answer, Block, Cell, Chart, Finding, Sized, Table
from reports.experiments.context import LEVELS
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.findings import text_of
from reports.experiments.study import Study
from reports.question import question
from reports.words import PLAYERS, figure, games, hundred, listing
from simulator.matches.gifts import card_kinds, games_per_gift
from simulator.matches.statistics import Worth
from simulator.rules.rule_set import Rules

NOTABLE = 1  # points: a smaller difference between the levels goes unmentioned


@question
def cards(study: Study) -> Answer:
    """What is each card worth?"""
    experiments = experiments_of(study)
    findings = [_finding(each) for each in experiments.values()]
    blocks: list[Block] = [
        *(Sized(size, [_chart(each), _method(each)]) for size, each in experiments.items()),
        _table(experiments),
    ]
    return Answer(text_of({each.players: each.headline for each in findings}), findings, blocks)


def _worths(experiment: Experiment) -> dict[str, Worth]:
    return {name: experiment.worth(name) for name in card_kinds(experiment.rules)}


def _ranked(experiment: Experiment) -> dict[str, Worth]:
    return dict(sorted(_worths(experiment).items(), key=lambda item: -item[1].points.value))


def _count(rules: Rules, name: str) -> int:
    return sum(rules.deck[card] for card in set(card_kinds(rules)[name]))


def _finding(experiment: Experiment) -> Finding:
    levels = {each.level: _figures(each) for each in (experiment, experiment.other)}
    ours = levels[experiment.level]
    return Finding(
        experiment.size,
        ours["verdict"],
        ours["effect"],
        {"cards": ours["cards"]},
        f"{_headline(experiment)} {_second_opinion(experiment)}",
        {level: levels[level] for level in LEVELS},
    )


def _figures(experiment: Experiment) -> dict[str, Any]:
    worths = _worths(experiment)
    effect = next(iter(_ranked(experiment).values())).share.picked_from(len(worths)).within(-1, 1)
    entries = [
        {"card": name, "count": _count(experiment.rules, name), **worth._asdict()}
        for name, worth in worths.items()
    ]
    return {"verdict": effect.verdict("pays", "costs"), "effect": effect, "cards": entries}


def _headline(experiment: Experiment) -> str:
    ranked = _ranked(experiment)
    added = (f"{name} {figure(each.points.value, 'count')}" for name, each in ranked.items())
    wins = [each.share.value for each in ranked.values()]
    return (
        f"The points that one more card adds to a final score: {', '.join(added)}. It adds from "
        f"{hundred(min(wins))} to {games(max(wins))} to a player's wins."
    )


def _second_opinion(experiment: Experiment) -> str:
    ours, theirs = _worths(experiment), _worths(experiment.other)
    gaps = {name: each.points.minus(ours[name].points) for name, each in theirs.items()}
    others = PLAYERS[experiment.other.level].replace(" ", " computer ")
    differing = [
        f"{name} adds {figure(theirs[name].points.value, 'count')}"
        for name, gap in gaps.items()
        if gap.picked_from(len(gaps)).sign and abs(gap.value) > NOTABLE
    ]
    if not differing:
        return f"{others.capitalize()} do not clearly differ."
    return f"Among {others}, {listing(differing)}."


def _chart(experiment: Experiment) -> Chart:
    ranked = _ranked(experiment)
    panels = {
        "Final points": {"printed cards": [each.points for each in ranked.values()]},
        "Wins (games in 100)": {
            "printed cards": [each.share.times(100) for each in ranked.values()]
        },
    }
    title = f"What one more card adds, with {experiment.size} players"
    return Chart(
        f"worth-{experiment.size}", title, list(ranked), panels, "change", "Card", "", "rows", 0
    )


def _method(experiment: Experiment) -> str:
    return (
        "One more card means a card from outside the deck, of a random colour, that joins a "
        "player's take in a random round. Nobody sees it coming, so the figures leave out what a "
        "player gains by choosing when and where to play it. All kinds are measured in the same "
        f"games: each goes to a random player in one game in "
        f"{games_per_gift(experiment.rules, experiment.size)}, and to nobody in the others."
    )


def _table(experiments: Mapping[int, Experiment]) -> Table:
    rows: list[list[Cell]] = [
        [size, card, _count(each.rules, card), *worth, *each.other.worth(card)]
        for size, each in experiments.items()
        for card, worth in _worths(each).items()
    ]
    first = next(iter(experiments.values()))
    other = PLAYERS[first.other.level].capitalize()
    columns = {"Players": "count", "Card": "text", "In the deck": "count"}
    columns |= {"Final points": "change", "Games in 100": "difference"}
    columns |= {f"{other}: points": "change", f"{other}: games in 100": "difference"}
    return Table("worth", f"What one more card adds, among {PLAYERS[first.level]}", columns, rows)
