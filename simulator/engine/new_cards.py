"""An expansion's cards: how they are numbered, and what they score in a take.

Arrays by card are gone through in two loops. That over the printed cards has a fixed length, which
makes it fast, and that over the new cards is empty in the boxed game.
"""

from simulator.engine.cards import (
    ANIMAL,
    ANIMAL_JOKER,
    CARDS,
    CITY,
    CITY_JOKER,
    COLOURS,
    FIRST_NEW,
    KINDS,
    PER_ANIMAL,
    PER_CARD,
    PER_CITY,
    PER_KIND,
    PER_PERSON,
    SLOTS,
)
from simulator.engine.state import Array, RuleValues, Table
from simulator.native.bits import has
from simulator.native.jit import compiled, inlined


@inlined
def new_card_range(rules: RuleValues) -> range:
    """The numbers of the new kinds' slots, also those of which the deck has no card."""
    return range(FIRST_NEW, rules._width)


@inlined
def new_card(kind: int, slot: int) -> int:
    return FIRST_NEW + kind * SLOTS + slot


@inlined
def new_kind(card: int) -> int:
    return (card - FIRST_NEW) // SLOTS


@inlined
def name_hash(name: str) -> int:
    """Stands for a kind's name in a record of numbers."""
    code = 0
    for letter in name:
        code = (code * 1009 + ord(letter)) % (2**52 - 47)
    return code


@inlined
def clear_cards(rules: RuleValues, counts: Array) -> None:
    for card in range(CARDS):
        counts[card] = 0
    for card in new_card_range(rules):
        counts[card] = 0


@inlined
def array_sum(counts: Array) -> int:
    """`sum`, for the arrays inside a record."""
    summed = 0
    for index in range(len(counts)):
        summed += counts[index]
    return summed


@inlined
def copy_cards(rules: RuleValues, source: Array, target: Array) -> None:
    for card in range(CARDS):
        target[card] = source[card]
    for card in new_card_range(rules):
        target[card] = source[card]


@inlined
def count_kind(take: Array, kind: int) -> int:
    count = 0
    for slot in range(SLOTS):
        count += take[new_card(kind, slot)]
    return count


@inlined
def fits_word(rules: RuleValues, kind: int, word: int) -> bool:
    """Whether `per` counts a new kind under this word."""
    if word == PER_PERSON:
        return bool(rules.cards.person[kind])
    if word == PER_ANIMAL:
        return bool(rules.cards.animals[kind])
    return word == PER_CARD or word == PER_KIND + kind


@inlined
def count_word(rules: RuleValues, take: Array, word: int) -> int:
    """How many cards of a take `per` counts under this word."""
    count = 0
    if word == PER_CARD:
        for card in range(CARDS):
            count += take[card]
    elif word == PER_PERSON:
        for colour in range(COLOURS):
            for value in range(ANIMAL):
                count += take[colour * KINDS + value]
    elif word < PER_KIND:
        printed, joker = (CITY, CITY_JOKER) if word == PER_CITY else (ANIMAL, ANIMAL_JOKER)
        count = take[joker]
        for colour in range(COLOURS):
            count += take[colour * KINDS + printed]
    for kind in range(rules.cards.kinds):
        count += count_kind(take, kind) if fits_word(rules, kind, word) else 0
    return count


@inlined
def kind_points(rules: RuleValues, take: Array, kind: int) -> int:
    """What a take's cards of one new kind score by `points` and `per`."""
    count = count_kind(take, kind)
    if not count:
        return 0
    each = rules.cards.points[kind]
    for word in range(PER_KIND + rules.cards.kinds if has(rules.cards._with_per, kind) else 0):
        rate = rules.cards.per[kind, word]
        if rate:
            each += rate * (count_word(rules, take, word) - fits_word(rules, kind, word))
    return int(count * each)


@compiled
def new_card_points(table: Table, take: Array) -> int:
    points = 0
    for kind in range(table.rules.cards.kinds):
        points += kind_points(table.rules, take, kind)
    return points
