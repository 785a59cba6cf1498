"""What the network is told of each row and its colour. Every feature has a number for each row."""

from typing import NamedTuple

from simulator.engine.phases import JOKER
from simulator.engine.points import house_points
from simulator.engine.state import Array
from simulator.native.four import Four
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARDS,
    CITY,
    CITY_JOKER,
    COLOURS,
    NONE,
    ROWS,
    View,
    card_of,
    colour_of,
    four,
    laid_card,
    laid_count,
    person_value,
)
from strategies.network import plan
from strategies.network.plan import PER_POINT, by_colour, card_worth, herd_scores, part
from strategies.network.rivals import Waiting

CARD = 0.5  # what a card counts in a feature, which keeps most features near 1


class Kinds(NamedTuple):
    ones: Four
    twos: Four
    threes: Four
    animals: Four
    cities: Four


class Cards(NamedTuple):
    """Those in the row that somebody knows."""

    persons: Four
    values: Four  # of those persons, summed
    animals: Four  # of the row's colour
    cities: Four
    animal_jokers: Four
    city_jokers: Four
    bonus_jokers: Four
    astray: Four  # the worth of the other cards, and of strays, to me


class Rival(NamedTuple):
    """One who has yet to claim."""

    worth: Four
    wants: Four  # that worth, less that of their best other row
    hidden: Four  # cards that they laid face down
    animal: Four  # the worth of one more
    city: Four


class Colour(NamedTuple):
    herd: Four
    herd_scores: Four
    with_one_more: Four
    with_three_more: Four
    chest: Four
    city_now: Four
    unseen_values: Four
    unseen_animals: Four
    unseen_cities: Four
    rivals_animal: Four  # the worth of one more, on average
    rivals_city: Four


class RowFeatures(NamedTuple):
    known: Cards
    hidden: Four  # the cards that I do not know
    own_hidden: Four
    followers: Four
    person_points: Four
    worth: Four  # of claiming it, from the cards that I know
    likely: Four  # that worth, were the others usual ones
    edge: Four  # over my best other row
    rank: Four  # 1 for my best row, and falling
    with_my_hand: Four  # the worth once all my cards of its colour are there
    most_wanted: Four  # its worth to the keenest rival who has yet to claim
    pull: Four  # about how many of them would pick it
    left_to_me: Four  # its likely worth, if they leave it until my next turn
    to_come: Four  # the cards of its colour that the rivals are likely to hold
    hand: Kinds
    gains: Kinds  # from one more card
    colour: Colour
    next_rival: Rival
    second_rival: Rival
    third_rival: Rival
    in_question: Four  # the stray's colour; or, for a joker, the herds that score anyway


def row_features(view: View, waiting: Waiting) -> RowFeatures:
    shown = _face_up(view)
    known, hand = _with_my_hidden(view, shown), _of_each_kind(view.hand)
    all_hidden = four.same(0)
    for seat in range(view.players):
        all_hidden = all_hidden + _in_order(view.face_down[seat])
    own_hidden, persons = _in_order(view.face_down[view.seat]), _person_worth(view, known, 0, 0)
    worth = persons + _other_worth(view, known, view.seat)
    with_hand = _with_hand(view, known, hand)
    gains = _gains(view, known, persons)
    if view.rules.house_rules:
        house = _house_worth(view, view.seat, NONE)
        worth, with_hand, gains = worth + house, with_hand + house, _with_house(view, gains, house)
    likely = worth - persons + _with_guesses(view, known, all_hidden - own_hidden)
    theirs = _with_guesses(view, shown, all_hidden)
    first = _rival(view, shown, theirs, waiting.first)
    second = _rival(view, shown, theirs, waiting.second)
    third = _rival(view, shown, theirs, waiting.third)
    pull = _share(first.worth) + _share(second.worth) + _share(third.worth)
    pull = pull * (max(waiting.number, 3) / 3)
    colour = _colour(view, hand)
    risk = pull * likely * (waiting.pressure / max(waiting.number, 1))
    return RowFeatures(
        known=Cards(
            known.persons * CARD,
            known.values * (CARD / 2),
            known.animals,
            known.cities,
            known.animal_jokers,
            known.city_jokers,
            known.bonus_jokers,
            known.astray * 2,
        ),
        hidden=(all_hidden - own_hidden) * CARD,
        own_hidden=own_hidden,
        followers=_in_order(view._followers_in),
        person_points=persons,
        worth=worth,
        likely=likely,
        edge=likely - four.highest_other(likely),
        rank=_rank(likely),
        with_my_hand=with_hand,
        most_wanted=four.larger(four.larger(first.worth, second.worth), third.worth),
        pull=pull,
        left_to_me=likely / (1 + 2 * four.larger(risk, 0)),
        to_come=_to_come(view, colour),
        hand=hand,
        gains=Kinds(
            gains.ones * 2, gains.twos * 2, gains.threes * 2, gains.animals * 2, gains.cities * 2
        ),
        colour=colour,
        next_rival=first,
        second_rival=second,
        third_rival=third,
        in_question=_in_question(view),
    )


def _in_order(counts: Array) -> Four:
    return four.of(counts[0], counts[1], counts[2], counts[3])


def _of_kind(counts: Array, kind: int) -> Four:
    return four.of(
        counts[card_of(0, kind)],
        counts[card_of(1, kind)],
        counts[card_of(2, kind)],
        counts[card_of(3, kind)],
    )


def _of_each_kind(counts: Array) -> Kinds:
    ones, twos, threes = _of_kind(counts, 0), _of_kind(counts, 1), _of_kind(counts, 2)
    return Kinds(ones, twos, threes, _of_kind(counts, ANIMAL), _of_kind(counts, CITY))


def _lying(view: View, card: int, stride: int) -> Four:
    """How many of a card lie in each row; with a stride, those of each row's own colour."""
    rows = view.rows
    second, third, fourth = card + stride, card + 2 * stride, card + 3 * stride
    return four.of(rows[0, card], rows[1, second], rows[2, third], rows[3, fourth])


def _face_up(view: View) -> Cards:
    own = card_of(1, 0)
    ones, twos, threes = _lying(view, 0, own), _lying(view, 1, own), _lying(view, 2, own)
    cards = Cards(
        persons=ones + twos + threes,
        values=ones + 2 * twos + 3 * threes,
        animals=_lying(view, ANIMAL, own),
        cities=_lying(view, CITY, own),
        animal_jokers=_lying(view, ANIMAL_JOKER, 0),
        city_jokers=_lying(view, CITY_JOKER, 0),
        bonus_jokers=_lying(view, BONUS_JOKER, 0),
        astray=four.same(0),
    )
    for card in range(ANIMAL_JOKER if view.rules.reveal_leftovers else 0):
        for row in range(ROWS):
            for _ in range(view.rows[row, card] if row != colour_of(card) else 0):
                cards = _plus(view, cards, card, row)
    return cards


def _with_my_hidden(view: View, cards: Cards) -> Cards:
    for index in range(laid_count(view)):
        card, row, claimant = laid_card(view, index)
        if claimant == NONE:
            cards = _plus(view, cards, card, row)
    return cards


def _plus(view: View, cards: Cards, card: int, row: int) -> Cards:
    here, value = four.only(row), person_value(card)
    is_astray, astray = colour_of(card) != row and card < ANIMAL_JOKER, 0.0
    if is_astray:
        astray = card_worth(view, view.seat, card)
        if view.rules.stray_card:  # then a person is taken to be cashed
            astray, value = max(astray, view.rules.stray_card * view.memory[PER_POINT]), 0
    return Cards(
        cards.persons + here * min(value, 1),
        cards.values + here * value,
        cards.animals + here * (card == card_of(row, ANIMAL)),
        cards.cities + here * (card == card_of(row, CITY)),
        cards.animal_jokers + here * (card == ANIMAL_JOKER),
        cards.city_jokers + here * (card == CITY_JOKER),
        cards.bonus_jokers + here * (card == BONUS_JOKER),
        cards.astray + here * astray,
    )


def _person_worth(view: View, cards: Cards, more: Four | float, value: Four | float) -> Four:
    """`points.person_score` for all rows at once, with more persons of this summed value."""
    rules, times = view.rules, cards.persons + more
    if rules.person_multiplier:
        times = four.smaller(times, rules.person_multiplier)
    points = times * (cards.values + value)
    if rules.person_cap:
        points = four.smaller(points, rules.person_cap)
    worth: Four = points * (view.params.persons * view.memory[PER_POINT])
    return worth


def _with_guesses(view: View, cards: Cards, hidden: Four) -> Four:
    """The persons' worth, and that of the hidden cards: half are persons, the rest worth a bit."""
    cash = view.rules.stray_card * view.memory[PER_POINT]
    return _person_worth(view, cards, hidden * 0.5, hidden * 0.85) + hidden * (0.1 + cash / 3)


def _rank(worths: Four) -> Four:
    rank = four.same(1)
    for row in range(ROWS):
        rank = rank - four.where(worths[row] - worths, 0.5, 0)
    return rank


def _share(worths: Four) -> Four:
    """How a rival's choice may spread over the rows: mostly on the best."""
    squares = four.larger(worths, 0) * worths
    return squares * squares / (four.total(squares * squares) + 1e-4)


def _to_come(view: View, colour: Colour) -> Four:
    unseen = colour.unseen_values + colour.unseen_animals / 2 + colour.unseen_cities / 4
    held = -view.cards_left[view.seat]
    for seat in range(view.players):
        held += view.cards_left[seat]
    return unseen * (held * CARD / (four.total(unseen) + 0.1))


def _other_worth(view: View, cards: Cards, seat: int) -> Four:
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
    return first * by_colour(view, slot) + (count - first) * by_colour(view, slot + COLOURS)


def _with_hand(view: View, known: Cards, hand: Kinds) -> Four:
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
    return _person_worth(view, more, 0, 0) + _other_worth(view, more, view.seat)


def _gains(view: View, known: Cards, persons: Four) -> Kinds:
    return Kinds(
        _person_worth(view, known, 1, 1) - persons,
        _person_worth(view, known, 1, 2) - persons,
        _person_worth(view, known, 1, 3) - persons,
        _one_more(view, known.animals, part(view.seat) + plan.ANIMAL_FIRST),
        _one_more(view, known.cities, part(view.seat) + plan.CITY_FIRST),
    )


def _one_more(view: View, count: Four, slot: int) -> Four:
    return four.where(count, by_colour(view, slot + COLOURS), by_colour(view, slot))


def _rival(view: View, shown: Cards, persons: Four, seat: int) -> Rival:
    if seat == NONE:
        nothing = four.same(0)
        return Rival(nothing, nothing, nothing, nothing, nothing)
    worth = persons + _other_worth(view, shown, seat)
    if view.rules.house_rules:
        worth = worth + _house_worth(view, seat, NONE)
    return Rival(
        worth,
        worth - four.highest_other(worth),
        _in_order(view.face_down[seat]),
        _one_more(view, shown.animals, part(seat) + plan.ANIMAL_FIRST) * 2,
        _one_more(view, shown.cities, part(seat) + plan.CITY_FIRST) * 2,
    )


def _colour(view: View, hand: Kinds) -> Colour:
    me, unshown = view.seat, _of_each_kind(view._unshown)
    animal = city = four.same(0)
    for seat in range(view.players):
        if seat != me:
            animal = animal + by_colour(view, part(seat) + plan.ANIMAL_FIRST)
            city = city + by_colour(view, part(seat) + plan.CITY_FIRST)
    values = unshown.ones - hand.ones + 2 * (unshown.twos - hand.twos)
    return Colour(
        herd=_in_order(view.herds[me]) * CARD,
        herd_scores=herd_scores(view, me, 0) * 2,
        with_one_more=herd_scores(view, me, 1) * 2,
        with_three_more=herd_scores(view, me, 3),
        chest=_in_order(view.chests[me]),
        city_now=by_colour(view, plan.CITY_NOW) * 3,
        unseen_values=(values + 3 * (unshown.threes - hand.threes)) * 0.1,
        unseen_animals=(unshown.animals - hand.animals) * 0.25,
        unseen_cities=(unshown.cities - hand.cities) * CARD,
        rivals_animal=animal * (2 / (view.players - 1)),
        rivals_city=city * (2 / (view.players - 1)),
    )


def _in_question(view: View) -> Four:
    if view._phase == JOKER:
        scoring = view._scoring_herds
        return four.of(scoring & 1, scoring >> 1 & 1, scoring >> 2 & 1, scoring >> 3 & 1)
    return four.only(NONE if view.stray == NONE else colour_of(view.stray))


def _house_worth(view: View, seat: int, kind: int) -> Four:
    """What plug-in rules give a seat for each row, with one more card of a kind if not NONE."""
    worth, take = four.same(0), view._take
    for row in range(ROWS):
        for card in range(CARDS):
            take[card] = view.rows[row, card]
        for index in range(laid_count(view) if seat == view.seat else 0):
            card, lies_in, claimant = laid_card(view, index)
            take[card] += lies_in == row and claimant == NONE
        if kind != NONE:
            take[card_of(row, kind)] += 1
        points = house_points(view._table, seat, row, take, view._seat["chests"])
        worth = worth + four.only(row) * (points * view.memory[PER_POINT])
    return worth


def _with_house(view: View, gains: Kinds, house: Four) -> Kinds:
    return Kinds(
        gains.ones + _house_worth(view, view.seat, 0) - house,
        gains.twos + _house_worth(view, view.seat, 1) - house,
        gains.threes + _house_worth(view, view.seat, 2) - house,
        gains.animals + _house_worth(view, view.seat, ANIMAL) - house,
        gains.cities + _house_worth(view, view.seat, CITY) - house,
    )
