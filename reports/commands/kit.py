"""`kit`: all that puts a set of rules on a real table. It plays no games."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeVar

from reports.answer import Cell, Table
from reports.experiments.editions import guesses
from reports.output.printouts import printout
from reports.output.tables import csv_text
from reports.text.cards import kind_effects
from reports.text.how_to_play import how_to_play
from reports.text.numbers import SOURCE_WORDS, with_players
from simulator.engine.cards import MIN_PLAYERS, SOURCE_NAMES
from simulator.errors import InputError
from simulator.rules.declaration import Key
from simulator.rules.keys import HEAD_STARTS, KEYS, PLUGIN_RULES
from simulator.rules.rule_set import BASIC, Rules

PAGE, PAD, SCORING_CARD = "kit.html", "scores.csv", "scoring-card.html"
CARD_SIZE = (56, 87)  # in millimetres
PAD_GAMES = 12
TYPE_SIZES, TOPICS = (12, 10, 8.5), (12, 20)  # from so many topics on, the type is smaller
DEALERS = {
    "last follower": "Whoever placed their follower last deals the next round.",
    "rotate": "The next seat deals the next round.",
    "lowest score": "The lowest score deals the next round: of several, the first in turn.",
    "highest score": "The highest score deals the next round: of several, the first in turn.",
}
Value = TypeVar("Value")
BySize = Mapping[int, Rules]


class Entry(NamedTuple):
    """Of a scoring table."""

    points: int
    is_guessed: bool


def card_size_in(text: str) -> tuple[float, float]:
    side = r"\s*(\d{1,4}(?:[.,]\d{1,2})?)\s*(?:mm\s*)?"
    if found := re.fullmatch(f"{side}[x×*]{side}", text, re.IGNORECASE):
        width, height = (float(each.replace(",", ".")) for each in found.groups())
        if 30 <= width <= 190 and 40 <= height <= 250:
            return width, height
    raise InputError(
        f"--card-size is a width and a height in millimetres, from 30x40 to 190x250; not {text!r}."
    )


def kit_files(
    rules: Rules, sizes: Sequence[int], card_size: tuple[float, float] | None
) -> dict[str, str]:
    by_size = {size: rules.for_players(size) for size in sizes}
    sources = [
        name for name in SOURCE_NAMES if any(name in _sources(it) for it in by_size.values())
    ]
    rows = ["Name", *(SOURCE_WORDS[name].capitalize() for name in sources), "Total"]
    seats = [f"Seat {seat + 1}" for seat in range(max(sizes))]
    page = printout(
        PAGE,
        **_scoring(rules, by_size),
        dealers=_grouped(by_size, lambda each: DEALERS[each["deal.dealer"]]),
        guesses=guesses(rules.changed({key: rules[key] for key in rules.assumed})),
        box_changes=_grouped(by_size, _box_changes),
        cards=cards_to_cut(by_size),
        card_size=card_size or CARD_SIZE,
        is_size_guessed=card_size is None,
        rows=rows,
        seats=seats,
    )
    columns = {"Game": "count"} | dict.fromkeys(["Category", *seats], "text")
    empty: list[list[Cell]] = [
        [game + 1, row, *[""] * len(seats)] for game in range(PAD_GAMES) for row in rows
    ]
    return {PAGE: page, PAD: csv_text(Table("scores", "The score pad", columns, empty))}


def scoring_card(rules: Rules, sizes: Sequence[int]) -> str:
    """The kit's, as a page of its own."""
    by_size = {size: rules.for_players(size) for size in sizes}
    return printout("scoring_card.html", **_scoring(rules, by_size))


def _grouped(by_size: BySize, read: Callable[[Rules], Value]) -> dict[str, Value]:
    """Each value once, under the table sizes that have it. One that all have stands under ""."""
    values, groups = {size: read(rules) for size, rules in by_size.items()}, {}
    for value in filter(None, values.values()):
        sizes = [size for size in values if values[size] == value]
        groups["" if len(sizes) == len(values) else with_players(sizes).capitalize()] = value
    return groups


def _scoring(rules: Rules, by_size: BySize) -> dict[str, Any]:
    def words(topic: str, own: Rules) -> str:
        return " ".join(text for it, text in how_to_play(own, own.players or 0) if it == topic)

    topics = {topic: "" for size, own in by_size.items() for topic, _ in how_to_play(own, size)}
    return {
        "name": rules.name,
        "by_size": by_size,
        "type_size": TYPE_SIZES[bisect(TOPICS, len(topics) + len(rules.by_players))],
        "is_guessed": any(each.assumed for each in by_size.values()),
        "head_starts": {n: each[HEAD_STARTS][n - MIN_PLAYERS] for n, each in by_size.items()},
        "topics": {
            topic: _grouped(by_size, partial(words, topic))
            for topic in topics
            if topic not in ("Aim", "Head starts")  # the table by size has their figures
        },
        "tables": {
            key.card_table: _grouped(by_size, partial(_entries, key))
            for key in KEYS.values()
            if key.card_table
        },
        "pictures": {
            kind.name: max(kind.card_names) for it in by_size.values() for kind in it.kinds
        },
    }


def _entries(key: Key, rules: Rules) -> list[Entry]:
    """An entry is known if it is the box's, on which all the tables that fit the evidence agree."""
    evidence = list(zip(key.default, *key.other_tables.values(), strict=True))
    return [
        Entry(points, key.name in rules.assumed and {points} != set(known))
        for points, known in zip(rules[key.name], chain(evidence, repeat(())), strict=False)
    ]


def _box_changes(rules: Rules) -> dict[str, int]:
    """How many of each card to add to the box. Fewer than none are taken out."""
    counts = zip(rules.card_names, rules.deck, chain(BASIC.deck, repeat(0)), strict=False)
    return {name: count - boxed for name, count, boxed in counts if count != boxed}


def cards_to_cut(by_size: BySize) -> list[tuple[str, Mapping[str, str]]]:
    """Each card that the box lacks, as often as any table size needs it, and what it does."""
    counts = Counter[str]()
    for each in by_size.values():
        counts |= Counter(_box_changes(each))

    def words(name: str, rules: Rules) -> str:
        return "".join(kind_effects(kind) for kind in rules.kinds if name in kind.card_names)

    return [(name, _grouped(by_size, partial(words, name))) for name in counts.elements()]


def _sources(rules: Rules) -> set[str]:
    """Those that can score."""
    house = [rules[PLUGIN_RULES], rules["scoring.catch_up"], rules.majorities, *rules[HEAD_STARTS]]
    idle = {"strays": not rules["scoring.stray_card"], "house": not any(house)}
    return {name for name in rules.sources if not idle.get(name)}
