"""What a take is worth to `balanced` once it is shown, and which of its strays to cash."""

from simulator.engine.new_cards import copy_cards, count_kind, kind_points, new_card
from simulator.engine.points import is_stray, person_points
from simulator.engine.state import Array
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    CARDS,
    CITY,
    COLOURS,
    NONE,
    View,
    card_of,
    four,
    house_bonus,
    person_value,
)
from strategies.heuristic import notes
from strategies.heuristic.notes import FIRST, FURTHER, MINE
from strategies.heuristic.persons import Persons, persons_worth
from strategies.heuristic.worth import plan


def take_worth(view: View) -> float:
    """What your take is worth to `balanced` in final points, once the takes are shown."""
    plan(view)
    bonus = house_bonus(view, NONE)[0] if view.rules.house_rules else 0
    if view.rules._expanded and view.params.new_cards:
        return bonus + _expanded_worth(view)
    take, row = view.takes[view.seat], view.follower_rows[view.seat]
    number = values = 0
    worth = 0.0
    for card in range(CARDS):
        count = take[card]
        if not count:
            continue
        if is_stray(view.rules, card, row) and _cashes(view, card):
            worth += count * view.rules.stray_card
            continue
        number += count * min(person_value(card), 1)
        values += count * person_value(card)
        worth += notes.worth(view, MINE, card, FIRST)
        worth += (count - 1) * notes.worth(view, MINE, card, FURTHER)
    return worth + bonus + _persons_in_a_take(view, number, values)


def cash_unless_worth_more(view: View) -> int:
    plan(view)
    if view.rules._expanded and view.params.new_cards:
        copy_cards(view.rules, view.takes[view.seat], view._take)
        return int(_loss(view, view._take, view.stray) <= view.rules.stray_card)
    return int(_cashes(view, view.stray))


def _cashes(view: View, stray: int) -> bool:
    """Whether cashing a stray brings at least what my take would lose without it."""
    take = view.takes[view.seat]
    loss = notes.worth(view, MINE, stray, FURTHER if take[stray] > 1 else FIRST)
    if person_value(stray):
        number = values = 0
        for card in range(ANIMAL_JOKER):
            number += take[card] * min(person_value(card), 1)
            values += take[card] * person_value(card)
        without = _persons_in_a_take(view, number - 1, values - person_value(stray))
        loss = _persons_in_a_take(view, number, values) - without
    return bool(loss <= view.rules.stray_card)


def _persons_in_a_take(view: View, number: int, values: int) -> float:
    return persons_worth(view, Persons(four.same(number), four.same(values)))[0]


# A new card's effects reach the other cards, so in an expansion a take is valued as a whole.


def _expanded_worth(view: View) -> float:
    rules, take, row, cashed = view.rules, view._take, view.follower_rows[view.seat], 0
    copy_cards(rules, view.takes[view.seat], take)
    for card in range(len(take) if rules.stray_card else 0):
        while take[card] and is_stray(rules, card, row):
            if _loss(view, take, card) > rules.stray_card:
                break
            take[card], cashed = take[card] - 1, cashed + 1
    return float(cashed * rules.stray_card + _kept(view, take))


def _loss(view: View, take: Array, card: int) -> float:
    """What a take would lose without one of its cards."""
    loss = 0.0
    for sign in (1, -1):  # a loop, so that `_kept` is compiled in once
        loss += sign * _kept(view, take)
        take[card] -= sign
    return loss


def _kept(view: View, take: Array) -> float:
    """The worth of a take from which nothing is cashed."""
    rules = view.rules
    worth = person_points(rules, take) * view.params.weight_on_persons
    for colour in range(COLOURS):
        animals = take[card_of(colour, ANIMAL)]
        for kind in range(rules.cards.kinds):
            animals += take[new_card(kind, colour)] * min(rules.cards.animals[kind], 1)
        worth += _so_many(view, card_of(colour, ANIMAL), animals)
        worth += _so_many(view, card_of(colour, CITY), take[card_of(colour, CITY)])
    for joker in range(ANIMAL_JOKER, CARDS):
        worth += _so_many(view, joker, take[joker])
    for kind in range(rules.cards.kinds):
        worth += kind_points(rules, take, kind)
        beyond_points = notes.kind_worth(view, MINE, kind) - rules.cards.points[kind]
        worth += count_kind(take, kind) * beyond_points
    return float(worth)


def _so_many(view: View, card: int, count: int) -> float:
    further = max(count - 1, 0) * notes.worth(view, MINE, card, FURTHER)
    return min(count, 1) * notes.worth(view, MINE, card, FIRST) + further
