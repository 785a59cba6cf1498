"""What an expansion's cards are worth, in the terms that the network knows from printed ones.

Their part as persons and animals is in `worths`. Here is the rest: `points`, `per`, and the end.
"""

from simulator.engine.cards import PER_ANIMAL, PER_CARD, PER_CITY, PER_PERSON, SLOTS
from simulator.engine.new_cards import (
    count_kind,
    new_card,
    new_card_points,
    new_card_range,
    new_kind,
)
from simulator.engine.points import is_stray, person_points
from simulator.engine.state import Array
from simulator.native.four import Four
from simulator.toolkit import (
    ANIMAL,
    BONUS_JOKER,
    FOLLOWER,
    NONE,
    ROWS,
    View,
    card_of,
    colour_of,
    four,
)
from strategies.counts import in_rows
from strategies.end_worth import kept_worth
from strategies.network.plan import KEPT, PER_POINT, SHARE, as_animals, as_person, card_worth
from strategies.network.worths import Kinds, known_take


def most_like(view: View, card: int) -> int:
    """The printed card whose outputs rate a new one that is worth having."""
    if colour_of(card) == NONE:
        return BONUS_JOKER
    kind = min(as_person(view, card) or 2, 3) - 1  # one that is no person counts as a middling one
    return card_of(colour_of(card), ANIMAL if as_animals(view, card) else kind)


def with_new_cards(view: View, gains: Kinds) -> tuple[Four, Kinds]:
    """What the new cards in each row are worth to me; and the gains, with what they add `per`."""
    worth = person = animal = city = four.same(0)
    per = view.rules.cards.per
    for row in range(ROWS):
        take, here = _kept_take(view, view.seat, row), four.only(row) * view.memory[PER_POINT]
        worth = worth + here * new_card_points(view._table, take)
        for kind in range(view.rules.cards.kinds):
            count = here * count_kind(take, kind)
            worth = worth + count * view.memory[KEPT + kind]
            person = person + count * (per[kind, PER_CARD] + per[kind, PER_PERSON])
            animal = animal + count * (per[kind, PER_CARD] + per[kind, PER_ANIMAL])
            city = city + count * (per[kind, PER_CARD] + per[kind, PER_CITY])
    ones, twos, threes = gains.ones + person, gains.twos + person, gains.threes + person
    return worth, Kinds(ones, twos, threes, gains.animals + animal, gains.cities + city)


def with_new_hand(view: View, hand: Kinds) -> tuple[Four, Kinds]:
    """What my coloured new cards would add at home; and my hand, with the cards they are like."""
    worth = four.same(0)
    for card in new_card_range(view.rules):
        row = colour_of(card)
        gain = gain_in_row(view, card, row) if view.hand[card] and row != NONE else 0.0
        if gain > 0:
            count, kind = four.only(row) * view.hand[card], most_like(view, card) - card_of(row, 0)
            worth = worth + count * gain
            hand = Kinds(
                hand.ones + count * (kind == 0),
                hand.twos + count * (kind == 1),
                hand.threes + count * (kind == 2),
                hand.animals + count * (kind == ANIMAL),
                hand.cities,
            )
    return worth, hand


def shown_points(view: View) -> Four:
    """What the face-up new cards in each row score, for whoever takes them."""
    points = four.same(0)
    for row in range(ROWS):
        points = points + four.only(row) * new_card_points(view._table, _kept_take(view, NONE, row))
    worth: Four = points * view.memory[PER_POINT]
    return worth


def shown_for_the_end(view: View, seat: int) -> Four:
    """What the face-up new cards in each row add to a rival's sets and majorities."""
    points = four.same(0)
    for kind in range(view.rules.cards.kinds):
        count = four.same(0)
        for slot in range(SLOTS if view.rules.cards.stays[kind] else 0):
            count = count + in_rows(view, new_card(kind, slot))
        if four.highest(count):
            points = points + count * kept_worth(view, seat, kind, 1, view.memory[SHARE])
    worth: Four = points * view.memory[PER_POINT]
    return worth


def gain_in_row(view: View, card: int, row: int) -> float:
    """What one more card, printed or new, would add to a row for me."""
    gain = gain_in_take(view, card, _kept_take(view, view.seat, row))
    cash = view.rules.stray_card * view.memory[PER_POINT]
    return float(max(gain, cash)) if is_stray(view.rules, card, row) else gain


def gain_in_take(view: View, card: int, take: Array) -> float:
    persons, new = 0, view.memory[KEPT + new_kind(card)] if card > FOLLOWER else 0.0
    for sign in (-1, 1):  # without the card, and with it
        persons += sign * person_points(view.rules, take)
        new += sign * new_card_points(view._table, take) if view.rules.cards.kinds else 0
        take[card] -= sign
    points = persons * view.params.persons + new
    return float(card_worth(view, view.seat, card) + points * view.memory[PER_POINT])


def _kept_take(view: View, seat: int, row: int) -> Array:
    """New cards that are strays are taken to be cashed, as persons are."""
    take = known_take(view, seat, row)
    if view.rules.stray_card:
        for card in new_card_range(view.rules):
            take[card] *= not is_stray(view.rules, card, row)
    return take
