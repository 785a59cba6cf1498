"""The cards in all four rows at once, and their rough worth to a seat."""

from typing import NamedTuple

from simulator.engine.cards import FIRST_NEW
from simulator.engine.new_cards import count_kind, new_card, new_card_range
from simulator.engine.state import Array
from simulator.engine.turns import is_astray
from simulator.native.four import Four
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CITY,
    CITY_JOKER,
    COLOURS,
    FOLLOWER,
    NONE,
    ROWS,
    View,
    card_of,
    colour_of,
    four,
    laid_card,
    laid_count,
)
from simulator.toolkit.helpers import gather_take
from strategies.common.cache import read_four
from strategies.common.counts import at_home, in_rows
from strategies.common.extras import has_extras, noted_extras
from strategies.common.ignoring import as_animals, as_person
from strategies.network import plan
from strategies.network.plan import PER_POINT, PERSONS, card_worth, kind_points, part


class Kinds(NamedTuple):
    ones: Four
    twos: Four
    threes: Four
    animals: Four
    cities: Four


class Cards(NamedTuple):
    """The cards that a seat knows to lie in each row."""

    persons: Four
    values: Four  # of those persons, summed
    animals: Four  # of the row's colour
    cities: Four
    animal_jokers: Four
    city_jokers: Four
    bonus_jokers: Four
    astray: Four  # the worth of the other cards, and of strays, to me


def _of_kind(counts: Array, kind: int) -> Four:
    return four.of(
        counts[card_of(0, kind)],
        counts[card_of(1, kind)],
        counts[card_of(2, kind)],
        counts[card_of(3, kind)],
    )


def of_each_kind(counts: Array) -> Kinds:
    ones, twos, threes = _of_kind(counts, 0), _of_kind(counts, 1), _of_kind(counts, 2)
    return Kinds(ones, twos, threes, _of_kind(counts, ANIMAL), _of_kind(counts, CITY))


def face_up(view: View) -> Cards:
    ones, twos, threes = at_home(view, 0), at_home(view, 1), at_home(view, 2)
    cards = Cards(
        persons=ones + twos + threes,
        values=ones + 2 * twos + 3 * threes,
        animals=at_home(view, ANIMAL),
        cities=at_home(view, CITY),
        animal_jokers=in_rows(view, ANIMAL_JOKER),
        city_jokers=in_rows(view, CITY_JOKER),
        bonus_jokers=in_rows(view, BONUS_JOKER),
        astray=four.same(0),
    )
    for card in range(ANIMAL_JOKER if view.rules.reveal_leftovers else 0):
        for row in range(ROWS):
            for _ in range(view.rows[row, card] if row != colour_of(card) else 0):
                cards = _plus(view, cards, card, row)
    for card in new_card_range(view.rules):
        for row in range(ROWS):
            for _ in range(view.rows[row, card]):
                cards = _plus(view, cards, card, row)
    return cards


def with_my_hidden(view: View, cards: Cards) -> Cards:
    for index in range(laid_count(view)):
        card, row, claimant = laid_card(view, index)
        if claimant == NONE:
            cards = _plus(view, cards, card, row)
    return cards


def _plus(view: View, cards: Cards, card: int, row: int) -> Cards:
    here, value = four.only(row), as_person(view, card)
    animals, astray = int(card == card_of(row, ANIMAL)), 0.0
    if is_astray(card, row):
        astray = card_worth(view, view.seat, card)
        if view.rules.stray_card:  # then a person is taken to be cashed
            astray, value = max(astray, view.rules.stray_card * view.memory[PER_POINT]), 0
    elif card >= FIRST_NEW:
        animals = as_animals(view, card)
    return Cards(
        cards.persons + here * min(value, 1),
        cards.values + here * value,
        cards.animals + here * animals,
        cards.cities + here * (card == card_of(row, CITY)),
        cards.animal_jokers + here * (card == ANIMAL_JOKER),
        cards.city_jokers + here * (card == CITY_JOKER),
        cards.bonus_jokers + here * (card == BONUS_JOKER),
        cards.astray + here * astray,
    )


def person_worth(view: View, cards: Cards, more: Four | float, value: Four | float) -> Four:
    """`points.person_score` for all rows at once, with more persons of this summed value."""
    rules, times = view.rules, cards.persons + more
    if rules.person_multiplier:
        times = four.smaller(times, rules.person_multiplier)
    points = times * (cards.values + value)
    if rules.person_cap:
        points = four.smaller(points, rules.person_cap)
    worth: Four = points * (view.memory[PERSONS] * view.memory[PER_POINT])
    return worth


def with_hidden(view: View, cards: Cards, hidden: Four) -> Four:
    """The persons' worth, and that of the hidden cards: half are persons, the rest worth a bit."""
    cash = float(view.rules.stray_card * view.memory[PER_POINT])
    return person_worth(view, cards, hidden * 0.5, hidden * 0.85) + hidden * (0.1 + cash / 3)


def other_worth(view: View, cards: Cards, seat: int) -> Four:
    """Of all but the persons."""
    slots, memory = part(seat), view.memory
    worth: Four = (
        _several(view, cards.animals, slots + plan.ANIMAL_FIRST)
        + _several(view, cards.cities, slots + plan.CITY_FIRST)
        + cards.animal_jokers * memory[slots + plan.ANIMAL_WILD]
        + cards.city_jokers * memory[slots + plan.CITY_WILD]
        + cards.bonus_jokers * (view.rules.bonus_joker * memory[PER_POINT])
        + cards.astray
    )
    return worth


def _several(view: View, count: Four, slot: int) -> Four:
    """The first card has the worth in this slot, and each further one that in the next."""
    first = four.smaller(count, 1)
    return first * read_four(view, slot) + (count - first) * read_four(view, slot + COLOURS)


def worth_with_hand(view: View, known: Cards, hand: Kinds) -> Four:
    persons, values = hand.ones + hand.twos + hand.threes, hand.ones + 2 * hand.twos
    more = Cards(
        known.persons + persons,
        known.values + values + 3 * hand.threes,
        known.animals + hand.animals,
        known.cities + hand.cities,
        known.animal_jokers,
        known.city_jokers,
        known.bonus_jokers,
        known.astray,
    )
    return person_worth(view, more, 0, 0) + other_worth(view, more, view.seat)


def card_gains(view: View, known: Cards, persons: Four) -> Kinds:
    return Kinds(
        person_worth(view, known, 1, 1) - persons,
        person_worth(view, known, 1, 2) - persons,
        person_worth(view, known, 1, 3) - persons,
        one_more(view, known.animals, part(view.seat) + plan.ANIMAL_FIRST),
        one_more(view, known.cities, part(view.seat) + plan.CITY_FIRST),
    )


def one_more(view: View, count: Four, slot: int) -> Four:
    return four.where(count, read_four(view, slot + COLOURS), read_four(view, slot))


def unprinted_worth(view: View, seat: int) -> Four:
    """What new cards, as neither persons nor animals, and the noted extras bring a seat."""
    points = noted_extras(view, FOLLOWER) if has_extras(view) else four.same(0)
    for row in range(ROWS if view.rules.cards.kinds else 0):
        gather_take(view, view, seat, row, NONE, view._take)
        for kind in range(view.rules.cards.kinds):
            worth = count_kind(view._take, kind) * kind_points(view, seat, new_card(kind, 0))
            points = points + four.only(row) * worth
    return points * float(view.memory[PER_POINT])


def with_extras(view: View, gains: Kinds) -> Kinds:
    """The gains, with what each card would add to the noted extras of its own row."""
    return Kinds(
        gains.ones + _extra_at_home(view, 0),
        gains.twos + _extra_at_home(view, 1),
        gains.threes + _extra_at_home(view, 2),
        gains.animals + _extra_at_home(view, ANIMAL),
        gains.cities + _extra_at_home(view, CITY),
    )


def _extra_at_home(view: View, kind: int) -> Four:
    points = four.same(0)
    for row in range(ROWS):
        points = points + four.only(row) * noted_extras(view, card_of(row, kind))[row]
    return points * float(view.memory[PER_POINT])
