"""Rough worths of the cards to each seat, which the network then corrects.

Herds and chests change only between rounds, so this is worked out once a round and cached. Worths
count a path as the player's weight on it says. They are in *units* of about one take, so that the
network's inputs have the same scale under any rules.
"""

from typing import Any

from simulator.engine.cards import FIRST_NEW, FROM_CITIES, KINDS, MAX_NEW_KINDS, MAX_PLAYERS, PATHS
from simulator.engine.new_cards import clear_cards, copy_cards, new_kind
from simulator.engine.paths import points_if_ended
from simulator.engine.points import chest_score, is_stray, person_score, set_rule_context
from simulator.engine.state import Array
from simulator.native.bits import bit, unlikely
from simulator.native.jit import compiled, inlined
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CITY,
    CITY_JOKER,
    COLOURS,
    FOLLOWER,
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
from strategies.common import cache, end_worth, extras
from strategies.common.cache import read_four, write_four
from strategies.common.counts import animals_per_colour, first_four, herds_with
from strategies.common.extras import (
    flat_animal,
    flat_city,
    has_extras,
    has_plugin_rules,
    take_extras,
)
from strategies.common.ignoring import (
    as_animals,
    as_person,
    is_heeded_new_card,
    paths_without_weight,
)

# For each seat, from `part(seat)` on. The first four are by colour, and NEW_KIND is by kind: the
# points that one more card brings by itself.
ANIMAL_FIRST, ANIMAL_FURTHER, CITY_FIRST, CITY_FURTHER = range(0, 4 * COLOURS, COLOURS)
ANIMAL_WILD, CITY_WILD, SCORE, TAKE, TAKE_HIDDEN, NEW_KIND = range(4 * COLOURS, 4 * COLOURS + 6)
_SEAT_SLOTS = NEW_KIND + MAX_NEW_KINDS
# PERSONS, ANIMALS, CITIES: my path weights.
# PER_POINT: a point, in units.
# CITY_NOW: by colour, what one more city would add to my chest as it stands.
# HIDDEN_HARM: what a rival's face-down card is likely to cost.
PERSONS, ANIMALS, CITIES, PER_POINT, CITY_NOW, HIDDEN_HARM, _SEATS = cache.allocate(
    1, 1, 1, 1, COLOURS, 1, MAX_PLAYERS * _SEAT_SLOTS
)
_UNVALUED = -1.0


def part(seat: int) -> int:
    return _SEATS + seat * _SEAT_SLOTS


def rounds_to_come(view: View) -> int:
    return view.rules.rounds - view.round - 1


def turn_of(view: View) -> int:
    """Counted from 1, for a player who has yet to claim."""
    return int(view.rules.hand - view.cards_left[view.seat] + 1)


def has_unprinted(view: View) -> bool:
    """Whether new cards or plug-ins' rules have a part in what a take is worth."""
    return bool(view.rules._expanded and view.rules.cards.kinds) or has_plugin_rules(view)


def plan(view: View) -> None:
    if cache.is_stale(view, cache.NETWORK):
        cache.mark_fresh(view, cache.NETWORK)
        extras.plan(view, paths_without_weight(view))
        _plan_path_weights(view)
        if view.rules._expanded:
            _plan_new_kinds(view)
        stake = _unprinted_stake(view) if unlikely(has_unprinted(view)) else 0.0
        view.memory[PER_POINT] = 1 / max(unit(view), stake)
        for seat in range(view.players):
            _plan_animals(view, seat)
            _plan_cities(view, seat)
            if view.rules._expanded:
                _plan_end(view, seat)
            view.memory[part(seat) + TAKE] = 0
            view.memory[part(seat) + TAKE_HIDDEN] = _UNVALUED
        view.memory[HIDDEN_HARM] = _hidden_harm(view) if unlikely(has_unprinted(view)) else 0.0
    for seat in range(view.players):
        if view.follower_rows[seat] != NONE and view.memory[part(seat) + TAKE_HIDDEN] == _UNVALUED:
            _value_take(view, seat)


def _plan_path_weights(view: View) -> None:
    """A path of which the deck has no card counts for nothing, whatever its weight."""
    deck, memory = view.rules.deck, view.memory
    persons = deck[0] + deck[1] + deck[2]
    animals = deck[ANIMAL] + deck[ANIMAL_JOKER]
    for kind in range(view.rules.cards.kinds):
        persons += view.rules.cards.person[kind]
        animals += view.rules.cards.animals[kind]
    memory[PERSONS] = view.params.persons if persons else 0.0
    memory[ANIMALS] = view.params.animals if animals else 0.0
    memory[CITIES] = view.params.cities if deck[CITY] or deck[CITY_JOKER] else 0.0


@inlined
def counted_score(table: Any, seat: int, chest: int, path_weights: Array) -> float:
    """A seat's score and chest, with what was scored for each path's cards at these weights."""
    score = table["scores"][seat] + path_weights[FROM_CITIES] * chest
    for path in range(PATHS):
        points = table["_points"][seat, path] + table["_paid_for"][seat, path]
        score += (path_weights[path] - 1) * points
    return float(score)


@compiled
def counted_end_rules(table: Any, seat: int, chests: Array, path_weights: Array) -> float:
    """What end rules would give a seat now, with what they pay for each path at these weights."""
    set_rule_context(table, seat, chests)
    clear_cards(table.rules, table._rule_context._take)
    ignored = 0
    for path in range(PATHS):
        ignored |= bit(path, when=path_weights[path] == 0)
    whole, more = points_if_ended(table, ignored), 0.0
    for path in range(PATHS):
        more += (path_weights[path] - 1) * (whole - points_if_ended(table, ignored | bit(path)))
    return whole + more


def unit(view: View) -> float:
    """The points of a usual take: three persons, one or two animals, a city, and a little more."""
    rules = view.rules
    animals = herd_points(view, 3) * (4.0 if rules.all_herds_score else 1.5)
    animals += 1.5 * flat_animal(view)
    paths = view.memory[PERSONS] * person_score(rules, 3, 5) + view.memory[ANIMALS] * animals
    paths += view.memory[CITIES] * _best_per_city(view)
    return float(paths + rules.bonus_joker / 10 + rules.stray_card / 2 + 1)


def _best_per_city(view: View) -> float:
    table = view.rules.cities
    return float(max(table[1] / 1, table[2] / 2, table[3] / 3, table[4] / 4) + flat_city(view))


def herd_scores(view: View, seat: int, more: int) -> four.Four:
    """What each herd would score with more animals, in units."""
    return float(view.memory[ANIMALS] * view.memory[PER_POINT]) * herds_with(view, seat, more)


def _plan_animals(view: View, seat: int) -> None:
    """An animal scores its herd now, and makes it one longer whenever it scores again."""
    rules = view.rules
    now, one_more = herd_scores(view, seat, 0), herd_scores(view, seat, 1)
    growth = (herd_scores(view, seat, 3) - one_more) * 0.5
    my_share = animals_per_colour(view) / view.players
    often = 1.0 if rules.all_herds_score else my_share / rules.rounds
    later = growth * (0.7 * min(often, 1.0) * rounds_to_come(view))
    scale = view.memory[ANIMALS] * view.memory[PER_POINT]
    later = later + flat_animal(view) * scale
    first = one_more + later - now * rules.all_herds_score
    write_four(view, part(seat) + ANIMAL_FIRST, first)
    write_four(view, part(seat) + ANIMAL_FURTHER, herd_scores(view, seat, 2) - one_more + later)
    has_herd = first_four(view.herds[seat])
    alone = (rules.lone_animal_joker + flat_animal(view)) * scale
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
    now, counts = (read_four(view, first) + flat_city(view)) * scale, first_four(chest)
    if seat == view.seat:
        write_four(view, CITY_NOW, now)
    early = rounds_to_come(view) / (rounds_to_come(view) + 1.5)
    hoped, surplus = early * _best_per_city(view) * scale, counts - four.total(counts) / COLOURS
    worth = now * (1 - early) + hoped / (1 + 0.5 * four.larger(surplus, 0))
    alone = (table[1] + flat_city(view)) * scale
    further = alone * (1 - early) + hoped / (1 + 0.5 * four.larger(surplus + 1, 0))
    write_four(view, first, worth)
    write_four(view, part(seat) + CITY_FURTHER, further)
    view.memory[part(seat) + CITY_WILD] = max(four.highest(worth), hoped)
    score = counted_score(view._table, seat, standing, view.memory[PERSONS:])
    if unlikely(view.rules.end_rules):
        score += counted_end_rules(view._table, seat, view._seat["chests"], view.memory[PERSONS:])
    view.memory[part(seat) + SCORE] = score * view.memory[PER_POINT]


def _plan_new_kinds(view: View) -> None:
    share = end_worth.share_to_come(view)
    for kind in range(view.rules.cards.kinds):
        for seat in range(view.players):
            worths = end_worth.kind_worths(view, seat, kind, share)
            view.memory[part(seat) + NEW_KIND + kind] = worths[0]


def _usual_take(view: View) -> Array:
    """One of each printed card of a colour."""
    clear_cards(view.rules, view._take)
    for kind in range(KINDS):
        view._take[kind] = 1
    return view._take


def _unprinted_stake(view: View) -> float:
    """The points that new cards and extras win or lose in a usual take, which may be the unit."""
    rules, take, stake = view.rules, _usual_take(view), 0.0
    for card in range(len(take)):
        if rules.deck[card]:
            as_a_person = _person_gain(view, card, take) if card >= FIRST_NEW else 0.0
            stake += rules.deck[card] * abs(as_a_person + _unprinted_gain(view, card, take, 0))
    return stake / (view.players * rules.rounds)


def _hidden_harm(view: View) -> float:
    """A rival who holds a harmful card is taken to hide it."""
    take, harm, harmful, unseen = _usual_take(view), 0.0, 0, 1
    for card in range(len(take)):
        count = view._unshown[card] - view.hand[card]
        if count:
            gain, unseen = gain_in_take(view, card, take, 0), unseen + count
            if gain < 0:
                harm, harmful = harm - gain * count, harmful + count
    return harm / (harmful + unseen / view.rules.hand)


def gain_in_take(view: View, card: int, take: Array, row: int) -> float:
    """All that one more card brings to my take from this row."""
    points = _person_gain(view, card, take) + _unprinted_gain(view, card, take, row)
    return card_worth(view, view.seat, card) + float(points * view.memory[PER_POINT])


def _person_gain(view: View, card: int, take: Array) -> float:
    number = values = 0
    for other in range(len(take) if as_person(view, card) else 0):
        number += take[other] * min(as_person(view, other), 1)
        values += take[other] * as_person(view, other)
    with_it = person_score(view.rules, number + 1, values + as_person(view, card))
    return float((with_it - person_score(view.rules, number, values)) * view.memory[PERSONS])


def _unprinted_gain(view: View, card: int, take: Array, row: int) -> float:
    points = kind_points(view, view.seat, card)
    if has_extras(view):
        points += take_extras(view, view.seat, row, take, card)
    return points


def kind_points(view: View, seat: int, card: int) -> float:
    """What a new card brings a seat by its `points`, sets and majority."""
    is_new = is_heeded_new_card(view, card)
    return float(view.memory[part(seat) + NEW_KIND + new_kind(card)]) if is_new else 0.0


def _plan_end(view: View, seat: int) -> None:
    """Adds what the seat can expect at the end, and what `[end]` makes of animals and cities."""
    slots, memory, share = part(seat), view.memory, end_worth.share_to_come(view)
    memory[slots + SCORE] += end_worth.expected_end(view, seat, share) * memory[PER_POINT]
    animal = end_worth.animal_worth(view, seat, 1, share) * float(memory[PER_POINT])
    city = end_worth.city_worth(view, seat, share) * memory[PER_POINT]
    for slot in (ANIMAL_FIRST, ANIMAL_FURTHER):
        write_four(view, slots + slot, read_four(view, slots + slot) + animal)
    for slot in (CITY_FIRST, CITY_FURTHER):
        write_four(view, slots + slot, read_four(view, slots + slot) + city)
    memory[slots + ANIMAL_WILD] += four.highest(four.where(first_four(view.herds[seat]), animal, 0))
    memory[slots + CITY_WILD] += city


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
    row, persons, values, worth = view.follower_rows[seat], 0, 0, 0.0
    for card in range(len(take)):
        if not take[card]:
            continue
        alone, new = card_worth(view, seat, card), kind_points(view, seat, card) * memory[PER_POINT]
        if is_stray(view.rules, card, row):
            worth += take[card] * max(view.rules.stray_card * memory[PER_POINT], alone + new)
            take[card] = 0
            continue
        value = as_person(view, card)
        persons, values = persons + take[card] * min(value, 1), values + take[card] * value
        worth += (0.4 + 0.6 * take[card]) * alone + take[card] * new  # more add less
    worth += person_score(view.rules, persons, values) * view.memory[PERSONS] * memory[PER_POINT]
    if unlikely(has_extras(view)):
        worth += take_extras(view, seat, row, take, FOLLOWER) * memory[PER_POINT]
    memory[part(seat) + TAKE], memory[part(seat) + TAKE_HIDDEN] = worth, hidden
