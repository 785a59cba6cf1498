"""The network's inputs for each row and its colour. Every feature has a number for each row."""

from typing import NamedTuple

from simulator.engine.new_cards import array_sum
from simulator.engine.phases import JOKER
from simulator.engine.state import Array
from simulator.native.bits import unlikely
from simulator.native.four import Four
from simulator.toolkit import ANIMAL_JOKER, NONE, ROWS, View, colour_of, four, plays_face_down
from strategies.common.cache import read_four
from strategies.common.counts import all_face_down, first_four
from strategies.common.extras import has_extras, note_extras
from strategies.network import plan
from strategies.network.effects import Held, as_printed, has_effects, note_effects
from strategies.network.plan import has_unprinted, herd_scores, part
from strategies.network.rivals import Waiting
from strategies.network.worths import (
    Cards,
    Kinds,
    card_gains,
    face_up,
    one_more,
    other_worth,
    person_worth,
    unprinted_worth,
    with_extras,
    with_hidden,
    with_my_hidden,
    worth_with_hand,
)

_COLOURED = (1 << ANIMAL_JOKER) - 1  # a set of cards
CARD = 0.5  # what a card counts in a feature, which keeps most features near 1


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
    unprinted: Four  # the part of its worth that comes from new cards and plug-ins' rules
    effects: Held


def row_features(view: View, waiting: Waiting, listed: Array) -> RowFeatures:
    shown = face_up(view)
    known, hand = with_my_hidden(view, shown), as_printed(view, view.hand)
    all_hidden = all_face_down(view)
    own_hidden, persons = first_four(view.face_down[view.seat]), person_worth(view, known, 0, 0)
    worth = persons + other_worth(view, known, view.seat)
    gains = card_gains(view, known, persons)
    unprinted = nothing = four.same(0)
    with_hand = worth_with_hand(view, known, hand)
    effects = Held(nothing, nothing, nothing, nothing)
    theirs = with_hidden(view, shown, all_hidden)
    unknown = with_hidden(view, known, all_hidden - own_hidden)
    if unlikely(has_unprinted(view)):
        if has_extras(view):
            hidden_next = view._held if plays_face_down(view) else 0
            note_extras(view, view.seat, view._held | _COLOURED, hidden_next)
            gains = with_extras(view, gains)
        if has_effects(view):
            effects = note_effects(view, listed, known, waiting.first)
        unprinted = unprinted_worth(view, view.seat)
        worth, with_hand = worth + unprinted, with_hand + unprinted + effects.gain - effects.harm
        harm = (all_hidden - own_hidden) * view.memory[plan.HIDDEN_HARM]
        theirs, unknown = theirs - harm, unknown - harm
    likely = worth - persons + unknown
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
        followers=first_four(view._followers_in),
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
        unprinted=unprinted * 2,
        effects=Held(
            effects.gain * 2,
            effects.harm * 3,
            effects.colourless_gain * 2,
            effects.colourless_harm * 3,
        ),
    )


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
    held = array_sum(view.cards_left) - view.cards_left[view.seat]
    return unseen * float(held * CARD / (four.total(unseen) + 0.1))


def _rival(view: View, shown: Cards, for_anyone: Four, seat: int) -> Rival:
    if seat == NONE:
        nothing = four.same(0)
        return Rival(nothing, nothing, nothing, nothing, nothing)
    worth = for_anyone + other_worth(view, shown, seat)
    if unlikely(has_unprinted(view)):
        if has_extras(view):
            note_extras(view, seat, 0, 0)
        worth = worth + unprinted_worth(view, seat)
    return Rival(
        worth,
        worth - four.highest_other(worth),
        first_four(view.face_down[seat]),
        one_more(view, shown.animals, part(seat) + plan.ANIMAL_FIRST) * 2,
        one_more(view, shown.cities, part(seat) + plan.CITY_FIRST) * 2,
    )


def _colour(view: View, hand: Kinds) -> Colour:
    me, unshown = view.seat, as_printed(view, view._unshown)
    animal = city = four.same(0)
    for seat in range(view.players):
        if seat != me:
            animal = animal + read_four(view, part(seat) + plan.ANIMAL_FIRST)
            city = city + read_four(view, part(seat) + plan.CITY_FIRST)
    values = unshown.ones - hand.ones + 2 * (unshown.twos - hand.twos)
    return Colour(
        herd=first_four(view.herds[me]) * CARD,
        herd_scores=herd_scores(view, me, 0) * 2,
        with_one_more=herd_scores(view, me, 1) * 2,
        with_three_more=herd_scores(view, me, 3),
        chest=first_four(view.chests[me]),
        city_now=read_four(view, plan.CITY_NOW) * 3,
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
