"""What each card is worth to `balanced`, and to its average rival, in final points.

Herds and chests change only between rounds, so this is planned once a round and kept in
`view.memory`. The slots below 32 are left to plug-ins that build on `balanced`.
"""

from typing import TypeAlias

import numpy as np

from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARDS,
    CITY,
    CITY_JOKER,
    COLOURS,
    View,
    four,
    herd_points,
)

Four: TypeAlias = four.Four
PLANNED, UNIT, HIDDEN_PERSONS, HIDDEN_VALUE = range(32, 36)
# For each side, by card: the worth of the first in a take, and FURTHER on that of any other.
# Persons stay at 0, since their worth depends on the row. HIDDEN stands for a face-down card.
HIDDEN, FURTHER = CARDS, CARDS + 1
MINE, THEIRS = 36, 36 + 2 * FURTHER
# The colours of a kind lie side by side, so that they load as one.
ANIMALS, CITIES = ANIMAL * COLOURS, CITY * COLOURS
SLOT_OF = np.arange(CARDS)
SLOT_OF[:ANIMAL_JOKER] = np.arange(ANIMAL_JOKER).reshape(-1, COLOURS).T.ravel()


def plan(view: View) -> None:
    if view.memory[PLANNED] == view.round + 1:
        return
    view.memory[PLANNED] = view.round + 1
    to_come = (view.rules.rounds - view.round - 1) / view.rules.rounds
    _plan_side(view, MINE, view.seat, 1, to_come)
    _plan_side(view, THEIRS, view.seat + 1, view.players - 1, to_come)
    _plan_hidden(view)


def _plan_side(view: View, side: int, first_seat: int, seats: int, to_come: float) -> None:
    """The mean worths to some seats in a row."""
    animal = further_animal = city = further_city = four.same(0)
    animal_joker = city_joker = 0.0
    for counted in range(first_seat, first_seat + seats):
        seat = counted - view.players * (counted >= view.players)
        chance = _chance_of_a_colour(view, seat, to_come)
        first, further, joker = _animals(view, seat, to_come)
        animal, further_animal = animal + first, further_animal + further
        animal_joker += joker
        first, further = _cities(view, seat, chance)
        city, further_city = city + first, further_city + further
        city_joker += four.highest(first)
    animals, cities = view.params.animals / seats, view.params.cities / seats
    _note_colours(view, side + ANIMALS, animal * animals, further_animal * animals)
    _note_colours(view, side + CITIES, city * cities, further_city * cities)
    for slot in (side, side + FURTHER):
        view.memory[slot + ANIMAL_JOKER] = animal_joker * animals
        view.memory[slot + CITY_JOKER] = city_joker * cities
        view.memory[slot + BONUS_JOKER] = view.rules.bonus_joker


def _note_colours(view: View, slot: int, first: Four, further: Four) -> None:
    for colour in range(COLOURS):
        view.memory[slot + colour] = first[colour]
        view.memory[slot + colour + FURTHER] = further[colour]


def by_colour(view: View, slot: int) -> Four:
    """The planned worths of one kind of card, given the slot of the first colour's."""
    memory = view.memory
    return four.of(memory[slot], memory[slot + 1], memory[slot + 2], memory[slot + 3])


def _animals(view: View, seat: int, to_come: float) -> tuple[Four, Four, float]:
    """An animal scores its herd now, and makes it one longer whenever it scores again."""
    rules, herds = view.rules, view.herds[seat]
    now, one_more, two_more = (
        _herd_points(view, seat, 0),
        _herd_points(view, seat, 1),
        _herd_points(view, seat, 2),
    )
    scorings = rules.rounds if rules.all_herds_score else rules.deck[ANIMAL] / view.players
    later = (two_more - now) * (view.params.foresight * to_come * scorings / 2)
    first = one_more - now * rules.all_herds_score + later
    has_herd = four.of(herds[0], herds[1], herds[2], herds[3])
    joker = four.highest(four.where(has_herd, first, rules.lone_animal_joker))
    return first, two_more - one_more + later, joker


def _herd_points(view: View, seat: int, more: int) -> Four:
    herds = view.herds[seat]
    return four.of(
        herd_points(view, herds[0] + more),
        herd_points(view, herds[1] + more),
        herd_points(view, herds[2] + more),
        herd_points(view, herds[3] + more),
    )


def _chance_of_a_colour(view: View, seat: int, to_come: float) -> float:
    """That a colour which a set lacks will still join it, or lies forgotten in the chest."""
    deck, forgotten = view.rules.deck, view.chest_sizes[seat]
    for slot in range(COLOURS + 1):
        forgotten -= view.chests[seat, slot]
    expected = to_come * (COLOURS * deck[CITY] + deck[CITY_JOKER]) / view.players
    odds = view.params.hope * (expected + forgotten + 1) / COLOURS
    return float(odds / (1 + odds))


def _cities(view: View, seat: int, chance: float) -> tuple[Four, Four]:
    """A city is worth the step in the table that it will probably make in its set."""
    chest = view.chests[seat]
    counts, jokers = four.of(chest[0], chest[1], chest[2], chest[3]), chest[COLOURS]
    first = _step(view, _partners(counts, jokers, counts, chance) - chance)
    return first, _step(view, _partners(counts, jokers, counts + 1, chance))


def _partners(counts: Four, jokers: int, full_sets: Four, chance: float) -> Four:
    """How many cards a city can expect in its set, when its colour is in `full_sets` already."""
    partners = gaps = four.same(0)
    for colour in range(COLOURS):
        spare = counts[colour] - full_sets
        partners = partners + _between_0_and_1(spare + chance)
        gaps = gaps - four.smaller(spare, 0)
    return partners + four.larger(jokers - gaps, 0)


def _step(view: View, partners: Four) -> Four:
    table = view.rules.cities
    step = four.same(table[1] * 1.0)
    for size in range(1, COLOURS):
        rise = table[size + 1] - 2 * table[size] + table[size - 1]
        step = step + _between_0_and_1(partners - (size - 1)) * rise
    return step


def _between_0_and_1(values: Four) -> Four:
    return four.smaller(four.larger(values, 0), 1)


def _plan_hidden(view: View) -> None:
    """A face-down card counts as an average one. A take of average cards is the unit of worth."""
    memory, deck = view.memory, view.rules.deck
    persons = COLOURS * (deck[0] + deck[1] + deck[2])
    values = COLOURS * (deck[0] + 2 * deck[1] + 3 * deck[2])
    jokers = deck[ANIMAL_JOKER] + deck[CITY_JOKER] + deck[BONUS_JOKER]
    one = 1 / (persons + COLOURS * (deck[ANIMAL] + deck[CITY]) + jokers)
    hand, hidden = view.rules.hand * one, view.params.hidden * one
    memory[HIDDEN_PERSONS], memory[HIDDEN_VALUE] = persons * hidden, values * hidden
    memory[UNIT] = 1 + persons * hand * values * hand
    for side in (MINE, THEIRS):
        coloured = (
            by_colour(view, side + ANIMALS) * deck[ANIMAL]
            + by_colour(view, side + CITIES) * deck[CITY]
        )
        worth = four.total(coloured)
        for joker in range(ANIMAL_JOKER, CARDS):
            worth += deck[joker] * memory[side + joker]
        memory[side + HIDDEN] = max(worth * hidden, view.rules.stray_card * view.params.hidden / 2)
        memory[UNIT] += abs(worth) * hand / 2
