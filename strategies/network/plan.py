"""Rough worths of the cards to each seat, which the network then corrects.

Herds and chests change only between rounds, so this is worked out once a round and cached. Worths
count a path as the player's weight on it says. They are in *units* of about one take, so that the
network's inputs have the same scale under any rules.
"""

from typing import Any

from simulator.engine.cards import (
    COLOURLESS,
    FIRST_NEW,
    FROM_ANIMALS,
    FROM_CITIES,
    FROM_PERSONS,
    KINDS,
    MAX_NEW_KINDS,
    MAX_PLAYERS,
)
from simulator.engine.new_cards import (
    array_sum,
    clear_cards,
    copy_cards,
    count_kind,
    new_card,
    new_card_points,
    new_kind,
)
from simulator.engine.points import chest_score, house_points, is_stray, person_points, person_score
from simulator.engine.state import Array
from simulator.native.bits import unlikely
from simulator.native.jit import inlined
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CITY,
    CITY_JOKER,
    COLOURS,
    NONE,
    View,
    card_of,
    colour_of,
    four,
    herd_points,
    laid_card,
    laid_count,
    person_value,
)
from strategies import cache, end_worth
from strategies.cache import read_four, write_four
from strategies.counts import first_four, herds_with
from strategies.network.layers import has_format_1

# For each seat, from `part(seat)` on. The first four are by colour.
ANIMAL_FIRST, ANIMAL_FURTHER, CITY_FIRST, CITY_FURTHER = range(0, 4 * COLOURS, COLOURS)
ANIMAL_WILD, CITY_WILD, SCORE, TAKE, TAKE_HIDDEN, _SEAT_SLOTS = range(4 * COLOURS, 4 * COLOURS + 6)
# PERSONS, ANIMALS, CITIES: my path weights.
# PER_POINT: a point, in units.
# CITY_NOW: by colour, what one more city would add to my chest as it stands.
# KEPT: by new kind, the points that one more adds to my end.
# HIDDEN_HARM: the points that a rival's face-down card is likely to cost.
PERSONS, ANIMALS, CITIES, PER_POINT, CITY_NOW, _SEATS, KEPT, HIDDEN_HARM = cache.allocate(
    1, 1, 1, 1, COLOURS, MAX_PLAYERS * _SEAT_SLOTS, MAX_NEW_KINDS, 1
)
_MOST_ANIMALS = 12  # that one new card counts as, since a herd's points stop rising
_UNVALUED = -1.0


def part(seat: int) -> int:
    return _SEATS + seat * _SEAT_SLOTS


def rounds_to_come(view: View) -> int:
    return view.rules.rounds - view.round - 1


def turn_of(view: View) -> int:
    """Counted from 1, for a player who has yet to claim."""
    return int(view.rules.hand - view.cards_left[view.seat] + 1)


def plan(view: View) -> None:
    if cache.is_stale(view, cache.NETWORK):
        cache.mark_fresh(view, cache.NETWORK)
        _plan_path_weights(view)
        points, view.memory[HIDDEN_HARM] = unit(view), 0
        if view.rules._expanded:
            points = max(points, _plan_new_cards(view))
        view.memory[PER_POINT] = 1 / points
        for seat in range(view.players):
            _plan_animals(view, seat)
            _plan_cities(view, seat)
            if view.rules._expanded:
                _plan_end(view, seat)
            view.memory[part(seat) + TAKE] = 0
            view.memory[part(seat) + TAKE_HIDDEN] = _UNVALUED
    for seat in range(view.players):
        if view.follower_rows[seat] != NONE and view.memory[part(seat) + TAKE_HIDDEN] == _UNVALUED:
            _value_take(view, seat)


def _plan_path_weights(view: View) -> None:
    """A path of which the deck has no card counts for nothing, whatever its weight."""
    deck, memory, always = view.rules.deck, view.memory, has_format_1(view)
    persons = deck[0] + deck[1] + deck[2]
    animals = deck[ANIMAL] + deck[ANIMAL_JOKER]
    for kind in range(view.rules.cards.kinds):
        persons += view.rules.cards.person[kind]
        animals += view.rules.cards.animals[kind]
    memory[PERSONS] = view.params.persons if always or persons else 0.0
    memory[ANIMALS] = view.params.animals if always or animals else 0.0
    memory[CITIES] = view.params.cities if always or deck[CITY] or deck[CITY_JOKER] else 0.0


@inlined
def counted_score(table: Any, seat: int, chest: int, path_weights: Array) -> float:
    """A seat's score and chest, with persons, animals and cities counted at these weights."""
    points = table["_points"][seat]
    score = table["scores"][seat] + (path_weights[FROM_PERSONS] - 1) * points[FROM_PERSONS]
    score += (path_weights[FROM_ANIMALS] - 1) * points[FROM_ANIMALS]
    return float(
        score
        + (path_weights[FROM_CITIES] - 1) * points[FROM_CITIES]
        + path_weights[FROM_CITIES] * chest
    )


def unit(view: View) -> float:
    """The points of a usual take: three persons, one or two animals, a city, and a little more."""
    rules = view.rules
    animals = herd_points(view, 3) * (4.0 if rules.all_herds_score else 1.5)
    paths = view.memory[PERSONS] * person_score(rules, 3, 5) + view.memory[ANIMALS] * animals
    paths += view.memory[CITIES] * _best_per_city(view)
    return float(paths + rules.bonus_joker / 10 + rules.stray_card / 2 + 1)


def _best_per_city(view: View) -> float:
    table = view.rules.cities
    return float(max(table[1] / 1, table[2] / 2, table[3] / 3, table[4] / 4))


def herd_scores(view: View, seat: int, more: int) -> four.Four:
    """What each herd would score with more animals, in units."""
    return float(view.memory[ANIMALS] * view.memory[PER_POINT]) * herds_with(view, seat, more)


def _plan_animals(view: View, seat: int) -> None:
    """An animal scores its herd now, and makes it one longer whenever it scores again."""
    rules = view.rules
    now, one_more = herd_scores(view, seat, 0), herd_scores(view, seat, 1)
    growth = (herd_scores(view, seat, 3) - one_more) * 0.5
    often = 1.0 if rules.all_herds_score else rules.deck[ANIMAL] / view.players / rules.rounds
    later = growth * (0.7 * min(often, 1.0) * rounds_to_come(view))
    first = one_more + later - now * rules.all_herds_score
    write_four(view, part(seat) + ANIMAL_FIRST, first)
    write_four(view, part(seat) + ANIMAL_FURTHER, herd_scores(view, seat, 2) - one_more + later)
    has_herd = first_four(view.herds[seat])
    alone = rules.lone_animal_joker * view.memory[ANIMALS] * view.memory[PER_POINT]
    view.memory[part(seat) + ANIMAL_WILD] = four.highest(four.where(has_herd, first, alone))


def _plan_cities(view: View, seat: int) -> None:
    """Late, a city is worth what it adds now. Early, it is worth its part of the best set."""
    chest, table, trial = view.chests[seat], view.rules.cities, view._herds
    scale = view.memory[CITIES] * view.memory[PER_POINT]
    for colour in range(COLOURS):
        trial[colour] = chest[colour]
    standing, first = chest_score(table, trial, chest[COLOURS]), part(seat) + CITY_FIRST
    for colour in range(COLOURS):
        trial[colour] += 1
        view.memory[first + colour] = chest_score(table, trial, chest[COLOURS]) - standing
        trial[colour] -= 1
    now, counts = read_four(view, first) * scale, first_four(chest)
    if seat == view.seat:
        write_four(view, CITY_NOW, now)
    early = rounds_to_come(view) / (rounds_to_come(view) + 1.5)
    hoped, surplus = early * _best_per_city(view) * scale, counts - four.total(counts) / COLOURS
    worth = now * (1 - early) + hoped / (1 + 0.5 * four.larger(surplus, 0))
    further = table[1] * scale * (1 - early) + hoped / (1 + 0.5 * four.larger(surplus + 1, 0))
    write_four(view, first, worth)
    write_four(view, part(seat) + CITY_FURTHER, further)
    view.memory[part(seat) + CITY_WILD] = max(four.highest(worth), hoped)
    score = counted_score(view._table, seat, standing, view.memory[PERSONS:])
    if unlikely(has_format_1(view)):
        score = view.scores[seat] + standing
    view.memory[part(seat) + SCORE] = score * view.memory[PER_POINT]


def _plan_new_cards(view: View) -> float:
    """Returns the points that the new cards of a usual take win or lose, which may be the unit."""
    rules, take, stake, harm, harmful = view.rules, view._take, 0.0, 0.0, 0
    clear_cards(rules, take)
    for kind in range(KINDS):
        take[kind] = 1
    persons = person_points(rules, take)
    for kind in range(rules.cards.kinds):
        kept = end_worth.kept_worth(view, view.seat, kind, 1, end_worth.share_to_come(view))
        view.memory[KEPT + kind], card = kept, new_card(kind, COLOURLESS)
        take[card] = 1
        points = view.memory[PERSONS] * (person_points(rules, take) - persons)
        points += new_card_points(view._table, take) + kept
        count, take[card] = count_kind(rules.deck, kind), 0
        stake += abs(points) * count
        if points < 0:
            harm, harmful = harm - points * count, harmful + count
    # A rival who holds a harmful card is taken to hide it.
    view.memory[HIDDEN_HARM] = harm / (harmful + array_sum(rules.deck) / rules.hand)
    return stake / (view.players * rules.rounds)


def _plan_end(view: View, seat: int) -> None:
    """Adds what the seat can expect at the end, and what `[end]` makes of animals and cities."""
    slots, memory, share = part(seat), view.memory, end_worth.share_to_come(view)
    memory[slots + SCORE] += end_worth.expected_end(view, seat, share) * memory[PER_POINT]
    animal = end_worth.animal_worth(view, seat, 1, share) * (
        view.memory[ANIMALS] * memory[PER_POINT]
    )
    city = end_worth.city_worth(view, seat, share) * view.memory[CITIES] * memory[PER_POINT]
    for slot in (ANIMAL_FIRST, ANIMAL_FURTHER):
        write_four(view, slots + slot, read_four(view, slots + slot) + animal)
    for slot in (CITY_FIRST, CITY_FURTHER):
        write_four(view, slots + slot, read_four(view, slots + slot) + city)
    memory[slots + ANIMAL_WILD] += four.highest(four.where(first_four(view.herds[seat]), animal, 0))
    memory[slots + CITY_WILD] += city


def as_person(view: View, card: int) -> int:
    """The value of a printed or a new person, and otherwise 0."""
    return int(view.rules.cards.person[new_kind(card)]) if card >= FIRST_NEW else person_value(card)


def as_animals(view: View, card: int) -> int:
    """How many animals a new card adds to the herd of its colour."""
    return min(int(view.rules.cards.animals[new_kind(card)]), _MOST_ANIMALS)


def card_worth(view: View, seat: int, card: int) -> float:
    """Of the first such card in a take, without what depends on its company.

    So a person counts 0 here, and a new card only as the animals that it is.
    """
    colour = colour_of(card)
    if card >= FIRST_NEW:
        animals, first = as_animals(view, card), part(seat) + ANIMAL_FIRST + colour
        further = (animals - 1) * view.memory[first + COLOURS]
        return float(view.memory[first] + further) if animals else 0.0
    if card == BONUS_JOKER:
        return float(view.rules.bonus_joker * view.memory[PER_POINT])
    if card >= ANIMAL_JOKER:
        return float(view.memory[part(seat) + (CITY_WILD if card == CITY_JOKER else ANIMAL_WILD)])
    if person_value(card):
        return 0.0
    slot = CITY_FIRST if card == card_of(colour, CITY) else ANIMAL_FIRST
    return float(view.memory[part(seat) + slot + colour])


def _value_take(view: View, seat: int) -> None:
    """Notes the worth of the cards that I know in a claimed take, and how many I do not know."""
    take, hidden, memory = view._take, 0, view.memory
    copy_cards(view.rules, view.takes[seat], take)
    for owner in range(view.players):
        hidden += view.face_down_taken[owner, seat]
    for index in range(laid_count(view)):
        card, _, claimant = laid_card(view, index)
        if claimant == seat:
            take[card], hidden = take[card] + 1, hidden - 1
    persons, values, worth = 0, 0, 0.0
    for card in range(len(take)):
        if not take[card]:
            continue
        if is_stray(view.rules, card, view.follower_rows[seat]):
            cash = view.rules.stray_card * memory[PER_POINT]
            worth += take[card] * max(cash, card_worth(view, seat, card))
        elif as_person(view, card):
            persons, values = persons + take[card], values + take[card] * as_person(view, card)
        else:
            worth += (0.4 + 0.6 * take[card]) * card_worth(view, seat, card)  # more add less
    worth += person_score(view.rules, persons, values) * view.memory[PERSONS] * memory[PER_POINT]
    if unlikely(view.rules.house_rules):
        row, chests = view.follower_rows[seat], view._seat["chests"]
        worth += house_points(view._table, seat, row, take, chests) * memory[PER_POINT]
    if view.rules._expanded and view.rules.cards.kinds:
        points, share = float(new_card_points(view._table, take)), end_worth.share_to_come(view)
        for kind in range(view.rules.cards.kinds):
            points += end_worth.kept_worth(view, seat, kind, count_kind(take, kind), share)
        worth += points * memory[PER_POINT]
    memory[part(seat) + TAKE], memory[part(seat) + TAKE_HIDDEN] = worth, hidden
