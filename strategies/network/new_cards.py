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
    FOLLOWER,
    NONE,
    ROWS,
    View,
    four,
)
from strategies.counts import in_rows
from strategies.end_worth import kept_worth, share_to_come
from strategies.network.plan import KEPT, PER_POINT, PERSONS, card_worth
from strategies.network.worths import Kinds, known_take


def with_new_cards(view: View, gains: Kinds) -> tuple[Four, Kinds]:
    """What the new cards in each row are worth to me; and the gains, with what they add `per`."""
    worth = person = animal = city = four.same(0)
    per = view.rules.cards.per
    for row in range(ROWS):
        take, here = kept_take(view, view.seat, row), four.only(row) * view.memory[PER_POINT]
        worth = worth + here * new_card_points(view._table, take)
        for kind in range(view.rules.cards.kinds):
            count = here * count_kind(take, kind)
            worth = worth + count * view.memory[KEPT + kind]
            person = person + count * (per[kind, PER_CARD] + per[kind, PER_PERSON])
            animal = animal + count * (per[kind, PER_CARD] + per[kind, PER_ANIMAL])
            city = city + count * (per[kind, PER_CARD] + per[kind, PER_CITY])
    ones, twos, threes = gains.ones + person, gains.twos + person, gains.threes + person
    return worth, Kinds(ones, twos, threes, gains.animals + animal, gains.cities + city)


def shown_points(view: View) -> Four:
    """What the face-up new cards in each row score, for whoever takes them."""
    points = four.same(0)
    for row in range(ROWS):
        points = points + four.only(row) * new_card_points(view._table, kept_take(view, NONE, row))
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
            points = points + count * kept_worth(view, seat, kind, 1, share_to_come(view))
    worth: Four = points * view.memory[PER_POINT]
    return worth


def gain_in_take(view: View, card: int, take: Array) -> float:
    persons, new = 0, view.memory[KEPT + new_kind(card)] if card > FOLLOWER else 0.0
    for sign in (-1, 1):  # without the card, and with it
        persons += sign * person_points(view.rules, take)
        new += sign * new_card_points(view._table, take) if view.rules.cards.kinds else 0
        take[card] -= sign
    points = persons * view.memory[PERSONS] + new
    return float(card_worth(view, view.seat, card) + points * view.memory[PER_POINT])


def kept_take(view: View, seat: int, row: int) -> Array:
    """New cards that are strays are taken to be cashed, as persons are."""
    take = known_take(view, seat, row)
    if view.rules.stray_card:
        for card in new_card_range(view.rules):
            take[card] *= not is_stray(view.rules, card, row)
    return take
