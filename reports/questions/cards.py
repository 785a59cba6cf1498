from collections.abc import Callable, Mapping
from math import ceil, isfinite
from typing import Any

from reports.answer import Answer, Block, Cell, Chart, Finding, Fold, Sized, Table
from reports.experiments.editions import expansion_table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import text_of
from reports.experiments.study import Study
from reports.question import question
from reports.text.numbers import PLAYERS, figure, hundred, listing, points
from simulator.matches.extra_cards import card_kinds
from simulator.matches.statistics import Estimate, Worth
from simulator.rules.rule_set import Rules
from strategies.network.scope import untrained

NOTABLE = 1  # points: a smaller difference between the levels goes unmentioned
NAMES = {f"person-{value}": f"person worth {value}" for value in (1, 2, 3)}
NAMES |= {"animal-joker": "animal joker", "city-joker": "city joker"}
NAMES |= {"bonus-joker": "dragon or fairy"}
METHOD = (
    "A card from outside the deck, of a random colour, joins a player's take in a random round. "
    "So the figures leave out what a player gains by choosing when and where to play it."
)


@question
def cards(study: Study) -> Answer:
    """What is each card worth?"""
    experiments = study.experiments
    findings = [_finding(each) for each in experiments.values()]
    blocks: list[Block] = [
        *(Sized(size, [_chart(each), *_doubt(each)]) for size, each in experiments.items()),
        Fold("Method", [METHOD, _table(experiments)]),
    ]
    if study.rules.kinds:
        blocks.append(expansion_table(study.rules, "new-cards"))
    return Answer(text_of({each.players: each.headline for each in findings}), findings, blocks)


def _worths(experiment: Experiment) -> dict[str, Worth]:
    return {name: experiment.worth(name) for name in card_kinds(experiment.rules)}


def _ranked(experiment: Experiment) -> dict[str, Worth]:
    return dict(sorted(_worths(experiment).items(), key=lambda item: -item[1].points.value))


def _count(rules: Rules, name: str) -> int:
    return sum(rules.deck[card] for card in set(card_kinds(rules)[name]))


def _finding(experiment: Experiment) -> Finding:
    levels = {each.level: _figures(each) for each in (experiment, experiment.check)}
    ours = levels[experiment.level]
    return Finding(
        experiment.size,
        ours["verdict"],
        ours["effect"],
        {"cards": ours["cards"]},
        f"{_headline(experiment)} {_second_opinion(experiment)}".strip(),
        {level: levels[level] for level in experiment.study.levels},
    )


def _figures(experiment: Experiment) -> dict[str, Any]:
    worths = _worths(experiment)
    effect = next(iter(_ranked(experiment).values())).share.adjusted_for(len(worths)).within(-1, 1)
    entries = [
        {"card": name, "count": _count(experiment.rules, name), **worth._asdict()}
        for name, worth in worths.items()
    ]
    return {"verdict": effect.verdict("pays", "costs"), "effect": effect, "cards": entries}


def _by_origin(experiment: Experiment) -> tuple[dict[str, Worth], dict[str, Worth]]:
    """The printed kinds and the new ones, each ranked."""
    printed, names = _ranked(experiment), {kind.name for kind in experiment.rules.kinds}
    return printed, {name: printed.pop(name) for name in list(printed) if name in names}


def _headline(experiment: Experiment) -> str:
    """A worth that is not clear is left unsaid."""
    printed, new = _by_origin(experiment)
    widest = max(each.points.half_width for each in _worths(experiment).values())
    if not isfinite(widest):
        return "There were too few games to tell."
    sentences = [_in_words(name, each) for name, each in new.items() if each.points.sign]
    if gains := [(name, it.points.value) for name, it in printed.items() if it.points.sign > 0]:
        (first, most), *others = gains
        added = [f"{points(most)} from one more {NAMES.get(first, first)}"]
        added += [f"{figure(gain, 'count')} from {_a(name)}" for name, gain in others]
        sentences.append(f"A final score gains {listing(added)}.")
    unclear = [name for name, each in new.items() if not each.points.sign]
    unclear += [NAMES.get(name, name) for name, each in printed.items() if each.points.sign <= 0]
    if unclear:
        sentences.append(f"One more {listing(unclear, 'or')} does not clearly add to a score.")
    return f"{' '.join(sentences)} The margin of error is at most {points(ceil(widest))}."


def _a(card: str) -> str:
    return f"a{'n' * card.startswith('animal')} {NAMES.get(card, card)}"


def _in_words(name: str, worth: Worth) -> str:
    verb = "costs" if worth.points.value < 0 else "adds"
    wins = f"{hundred(abs(worth.share.value))} {'fewer' if worth.share.value < 0 else 'more'}"
    effect = f", and its owner wins {wins} of 100 games" * bool(worth.share.sign)
    return f"One more {name} {verb} {points(abs(worth.points.value))}{effect}."


def _second_opinion(experiment: Experiment) -> str:
    ours, theirs = _worths(experiment), _worths(experiment.check)
    gaps = {name: each.points.minus(ours[name].points) for name, each in theirs.items()}
    differing = [
        f"one more {NAMES.get(name, name)} adds {figure(theirs[name].points.value, 'count')}"
        for name, gap in gaps.items()
        if gap.adjusted_for(len(gaps)).sign and abs(gap.value) > NOTABLE
    ]
    return f"Among {PLAYERS[experiment.check.level]}, {listing(differing)}." if differing else ""


def _chart(experiment: Experiment) -> Chart:
    ranked = _ranked(experiment)
    origins = dict(zip(("printed cards", "new cards"), _by_origin(experiment), strict=True))

    def series(of: Callable[[Worth], Estimate]) -> dict[str, list[Estimate | None]]:
        return {
            origin: [of(worths[name]) if name in worths else None for name in ranked]
            for origin, worths in origins.items()
            if worths
        }

    panels = {
        "Final points": series(lambda each: each.points),
        "Wins (games in 100)": series(lambda each: each.share.times(100)),
    }
    title = f"What one more card adds, with {experiment.size} players"
    names = [NAMES.get(name, name) for name in ranked]
    return Chart(f"worth-{experiment.size}", title, names, panels, "change", "Card", "", "rows", 0)


def _doubt(experiment: Experiment) -> list[str]:
    who = PLAYERS[experiment.level]
    doubt = f"The {who} were not trained for these rules; trained ones may value cards otherwise."
    return [doubt] if untrained(experiment.usual[0], experiment.rules, experiment.size) else []


def _table(experiments: Mapping[int, Experiment]) -> Table:
    rows: list[list[Cell]] = [
        [size, card, _count(each.rules, card), *worth, *each.check.worth(card)]
        for size, each in experiments.items()
        for card, worth in _worths(each).items()
    ]
    first = next(iter(experiments.values()))
    other = PLAYERS[first.check.level].capitalize()
    columns = {"Players": "count", "Card": "text", "In the deck": "count"}
    columns |= {"Final points": "change", "Games in 100": "difference"}
    columns |= {f"{other}: points": "change", f"{other}: games in 100": "difference"}
    title = f"What one more card adds, among {PLAYERS[first.level]}"
    return Table("worth", title, columns, rows, on_page=False)
