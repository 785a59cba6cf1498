"""The engine's points for a take and for the end, each with the arithmetic behind it."""

from collections.abc import Iterator

from reports.text.cards import MAJORITY_WORDS
from reports.text.numbers import ORDINALS, counted, listing
from simulator.engine.cards import (
    ANIMAL_JOKER,
    BONUS_JOKER,
    COLOUR_NAMES,
    FIRST_NEW,
    FROM_ANIMALS,
    FROM_BONUS,
    FROM_CITIES,
    FROM_HOUSE,
    FROM_PERSONS,
    FROM_STRAYS,
    PERSON_VALUE,
)
from simulator.engine.ending import MOST_KEPT, holding, majority_points, set_points
from simulator.engine.new_cards import count_kind, kind_points, new_kind
from simulator.engine.points import herd_score
from simulator.game.position import Position, cards_in
from simulator.native.bits import has
from simulator.plugins.house_rule import in_force
from simulator.rules.keys import PLUGIN_RULES
from simulator.rules.rule_set import Rules

Sum = list[tuple[str, int]]  # what scored, and how much


def take_sum(shown: Position, scored: Position, seat: int) -> Sum:
    table, rules = scored.table, scored.table.rules
    take, points = table.takes[seat], _gained(shown, scored, seat)
    lines: Sum = []
    if cashed := cards_in(shown.table.takes[seat] - take):
        strays = ", ".join(scored.rules.names_of(cashed))
        lines.append((f"Cashed {strays}: {len(cashed)} × {rules.stray_card}", points[FROM_STRAYS]))
    if values := sorted(filter(None, (person_value(scored.rules, c) for c in cards_in(take)))):
        times = min(len(values), rules.person_multiplier or len(values))
        capped = ", capped" if points[FROM_PERSONS] < sum(values) * times else ""
        added = f"({' + '.join(map(str, values))})" if values[1:] else values[0]
        lines.append((f"Persons: {added} × {times}{capped}", points[FROM_PERSONS]))
    for colour, size in enumerate(table.herds[seat].tolist()):
        if size and has(table._scoring_herds, colour):
            jokers = int((scored.herd_jokers - shown.herd_jokers)[seat, colour])
            joined = f", {counted(jokers, 'joker')} joining" if jokers else ""
            text = f"{COLOUR_NAMES[colour].capitalize()} herd of {size}{joined}"
            lines.append((text, herd_score(rules, size)))
    if take[ANIMAL_JOKER] and not table.herds[seat].any():
        text = f"Animal jokers without a herd: {take[ANIMAL_JOKER]} × {rules.lone_animal_joker}"
        lines.append((text, points[FROM_ANIMALS]))
    if take[BONUS_JOKER]:
        text = f"Dragon or fairy: {take[BONUS_JOKER]} × {rules.bonus_joker}"
        lines.append((text, points[FROM_BONUS]))
    lines += _new_cards(scored, seat)
    if points[FROM_HOUSE]:
        lines.append((_house_rules(scored.rules, at_end=False), points[FROM_HOUSE]))
    if cities := table.chest_sizes[seat] - shown.table.chest_sizes[seat]:
        lines.append((f"{cities} {'city' if cities == 1 else 'cities'} into the chest", 0))
    return lines or [("Nothing", 0)]


def _gained(before: Position, after: Position, seat: int) -> list[int]:
    """By source."""
    return list((after.game["table"]["_points"] - before.game["table"]["_points"])[seat].tolist())


def person_value(rules: Rules, card: int) -> int:
    return rules.kinds[new_kind(card)].person if card >= FIRST_NEW else int(PERSON_VALUE[card])


def _new_cards(scored: Position, seat: int) -> Iterator[tuple[str, int]]:
    take = scored.table.takes[seat]
    for number, kind in enumerate(scored.rules.kinds):
        if count := int(count_kind(take, number)):
            points = kind_points(scored.table.rules, take, number)
            if kind.points or kind.per:
                yield f"{kind.name}: {count} × {points // count}", points
            if kind.stays:
                yield f"{kind.name}: {count} kept for the end", 0


def end_sum(before: Position, scored: Position, seat: int) -> Sum:
    table, points = scored.table, _gained(before, scored, seat)
    chest = zip(scored.game["chests"][seat], (*COLOUR_NAMES, "joker"), strict=True)
    cities = ", ".join(f"{count} {name}" for count, name in chest if count)
    lines = [(f"Cities in their best sets: {cities or 'none'}", points[FROM_CITIES])]
    for number, kind in enumerate(scored.rules.kinds):
        if (kept := table.kept[seat, number]) and kind.sets:
            lines.append((f"{kind.name}: a set of {kept}", set_points(table, seat, number)))
        if kept and kind.majority:
            lines.append(_majority(scored, seat, MOST_KEPT + number, f"the most {kind.name} cards"))
    majorities = [
        _majority(scored, seat, majority, words)
        for majority, (key, words) in enumerate(MAJORITY_WORDS.items())
        if scored.rules[key] and holding(table, seat, majority)
    ]
    if rest := points[FROM_HOUSE] - sum(each for _, each in majorities):
        majorities.append((_house_rules(scored.rules, at_end=True), rest))
    return lines + majorities


def _majority(scored: Position, seat: int, majority: int, words: str) -> tuple[str, int]:
    held = [holding(scored.table, each, majority) for each in range(scored.players)]
    place = ORDINALS[sum(n > held[seat] for n in held)]
    tied = "tied for " if held.count(held[seat]) > 1 else ""
    text = f"{words[0].upper()}{words[1:]}: {tied}{place}, with {held[seat]}"
    return text, majority_points(scored.table, seat, majority)


def _house_rules(rules: Rules, at_end: bool) -> str:
    named = zip(rules[PLUGIN_RULES], in_force(rules), strict=True)
    return f"House rule: {listing(text for text, each in named if each.rule.at_end == at_end)}"
