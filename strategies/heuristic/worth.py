"""What each card is worth to `balanced`, and to its average rival, in final points.

Herds and chests change only between rounds, so this is worked out once a round, and cached.
"""

from typing import NamedTuple

from simulator.engine.cards import FROM_NEW_CARDS
from simulator.engine.new_cards import array_sum
from simulator.engine.state import CHEST_JOKERS
from simulator.native.bits import bit
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARDS,
    CITY,
    CITY_JOKER,
    COLOURS,
    View,
    card_of,
    four,
)
from strategies.common import cache, extras
from strategies.common.counts import animals_per_colour, first_four, herds_with
from strategies.common.ignoring import paths_without_weight
from strategies.heuristic import notes
from strategies.heuristic.expansion import NewInDeck, plan_expansion
from strategies.heuristic.notes import FIRST, HIDDEN, MINE, THEIRS, Four
from strategies.heuristic.persons import between_0_and_1, limits


class Worths(NamedTuple):
    """Of the animals, or of the cities, for one player."""

    first: Four  # by colour: the first such card in a take
    further: Four  # each one after it
    joker: float


def plan(view: View) -> None:
    if not cache.is_stale(view, cache.HEURISTIC):
        return
    blind = bit(FROM_NEW_CARDS, when=not view.params.new_cards)
    extras.plan(view, paths_without_weight(view) | blind)
    to_come = _part_to_come(view)
    _plan_side(view, MINE, view.seat, 1, to_come)
    _plan_side(view, THEIRS, view.seat + 1, view.players - 1, to_come)
    new = NewInDeck(0, 0, (0.0, 0.0), 0.0)
    if view.rules._expanded and view.params.new_cards:
        new = plan_expansion(view, _later_scorings(view, to_come))
    _plan_averages(view, new)
    cache.mark_fresh(view, cache.HEURISTIC)


def _plan_side(view: View, side: int, first_seat: int, seats: int, to_come: float) -> None:
    """Notes the mean worths to some seats in a row, times my weights for animals and cities."""
    animals = cities = _flat(0.0)
    for counted in range(first_seat, first_seat + seats):
        seat = counted if counted < view.players else counted - view.players
        animals = _sum(animals, _animals(view, seat, to_come))
        cities = _sum(cities, _cities(view, seat, to_come))
    animals = _sum(animals, _flat(extras.flat_animal(view) * seats))
    cities = _sum(cities, _flat(extras.flat_city(view) * seats))
    _write(view, side, ANIMAL, ANIMAL_JOKER, animals, view.params.animals / seats)
    _write(view, side, CITY, CITY_JOKER, cities, view.params.cities / seats)
    notes.write_worth(view, side, BONUS_JOKER, view.rules.bonus_joker, view.rules.bonus_joker)


def _flat(worth: float) -> Worths:
    return Worths(four.same(worth), four.same(worth), worth)


def _sum(one: Worths, other: Worths) -> Worths:
    return Worths(one.first + other.first, one.further + other.further, one.joker + other.joker)


def _write(view: View, side: int, kind: int, joker: int, worths: Worths, weight: float) -> None:
    first, further = worths.first * weight, worths.further * weight
    for colour in range(COLOURS):
        notes.write_worth(view, side, card_of(colour, kind), first[colour], further[colour])
    notes.write_worth(view, side, joker, worths.joker * weight, worths.joker * weight)


def _part_to_come(view: View) -> float:
    """The part of the deck that will be dealt in the rounds after this one."""
    rules = view.rules
    rounds_in_the_pile = (array_sum(rules.deck) - rules.opening) // (view.players * rules.hand)
    return float((rules.rounds - view.round - 1) / rounds_in_the_pile)


def _animals(view: View, seat: int, to_come: float) -> Worths:
    """An animal scores its herd now, and makes it one longer whenever it scores again."""
    rules = view.rules
    now, one_more = herds_with(view, seat, 0), herds_with(view, seat, 1)
    two_more = herds_with(view, seat, 2)
    # Each scoring to come is higher by the mean of the herd's next two steps.
    later = (two_more - now) * (_later_scorings(view, to_come) / 2)
    first = (one_more - now if rules.all_herds_score else one_more) + later
    # A joker joins the herd that gains most. Where there is none, it scores alone.
    joker = four.highest(four.where(first_four(view.herds[seat]), first, rules.lone_animal_joker))
    return Worths(first, two_more - one_more + later, joker)


def _later_scorings(view: View, to_come: float) -> float:
    """A herd scores in every round, or else once for each card of my share of its colour."""
    rules = view.rules
    scorings = rules.rounds if rules.all_herds_score else animals_per_colour(view) / view.players
    return float(view.params.foresight * to_come * scorings)


def _cities(view: View, seat: int, to_come: float) -> Worths:
    """A city is worth the step that it will probably make in its set. A joker makes the best."""
    chest, probability = view.chests[seat], _colour_probability(view, seat, to_come)
    held, jokers = first_four(chest), chest[CHEST_JOKERS]
    # Its own colour is no partner: for the first card, that probability must come off again.
    first = _step(view, _partners(held, jokers, held, probability) - probability)
    further = _step(view, _partners(held, jokers, held + 1, probability))
    return Worths(first, further, four.highest(first))


def _colour_probability(view: View, seat: int, to_come: float) -> float:
    """The probability that a colour which a set lacks is yet to come, or forgotten in the chest."""
    deck, forgotten = view.rules.deck, view.chest_sizes[seat] - array_sum(view.chests[seat])
    expected = to_come * (COLOURS * deck[CITY] + deck[CITY_JOKER]) / view.players
    # The odds are the unknown cities for each colour, counting one from this round.
    odds = view.params.hope * (expected + forgotten + 1) / COLOURS
    return float(odds / (1 + odds))


def _partners(held: Four, jokers: int, sets_before: Four, probability: float) -> Four:
    """How many cards a city can expect in its set, when its colour is in `sets_before` sets.

    A colour is there for sure if those sets leave one spare, and with `probability` if they use up
    the last. Jokers fill the gaps in those sets first.
    """
    partners = gaps = four.same(0)
    for colour in range(COLOURS):
        spare = held[colour] - sets_before
        partners = partners + between_0_and_1(spare + probability)
        gaps = gaps - four.smaller(spare, 0)
    return partners + four.larger(jokers - gaps, 0)


def _step(view: View, partners: Four) -> Four:
    """What a city adds to a set of so many. A fraction lies between two steps of the table."""
    points = _set_points(view)
    step = four.same(points[1] * 1.0)
    for size in range(1, COLOURS):
        rise = (points[size + 1] - points[size]) - (points[size] - points[size - 1])
        step = step + between_0_and_1(partners - (size - 1)) * rise
    return step


def _set_points(view: View) -> tuple[int, int, int, int, int]:
    """What 0 to 4 cities of different colours score: as one set, or split where that pays more."""
    table = view.rules.cities
    two = max(table[2], 2 * table[1])
    three = max(table[3], two + table[1])
    return 0, table[1], two, three, max(table[4], three + table[1], 2 * two)


def _plan_averages(view: View, new: NewInDeck) -> None:
    """A face-down card counts as `hidden` average cards. The unit is a take of average cards."""
    rules, deck = view.rules, view.rules.deck
    persons = COLOURS * (deck[0] + deck[1] + deck[2]) + new.persons
    values = COLOURS * (deck[0] + 2 * deck[1] + 3 * deck[2]) + new.values
    # A take, and a face-down card, as parts of the whole deck:
    one_card = 1 / array_sum(rules.deck)
    take, hidden = rules.hand * one_card, view.params.hidden * one_card
    most_times, cap = limits(view)
    person_points = min(min(persons * take, most_times) * values * take, cap)
    unit = 1 + person_points * view.params.persons + new.stake * take
    for side in (MINE, THEIRS):
        whole_deck = _deck_without_persons(view, side)
        unit += abs(whole_deck) * take / 2
        # About every other face-down card is a stray, which can be cashed.
        worth = max(whole_deck * hidden, rules.stray_card * view.params.hidden / 2)
        worth += new.worths[side] * hidden
        notes.write_worth(view, side, HIDDEN, worth, worth)
    notes.write_averages(view, unit, persons * hidden, values * hidden)


def _deck_without_persons(view: View, side: int) -> float:
    deck = view.rules.deck
    worth = four.total(
        notes.worth_by_colour(view, side, ANIMAL, FIRST) * deck[ANIMAL]
        + notes.worth_by_colour(view, side, CITY, FIRST) * deck[CITY]
    )
    for joker in range(ANIMAL_JOKER, CARDS):
        worth += deck[joker] * notes.worth(view, side, joker, FIRST)
    return worth
