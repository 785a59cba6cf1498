"""What a take is worth to `balanced` once it is shown, and which of its strays to cash."""

from simulator.engine.new_cards import copy_cards
from simulator.engine.points import is_stray, person_score
from simulator.engine.state import Array
from simulator.toolkit import FOLLOWER, View
from strategies.common.extras import has_extras, take_extras
from strategies.common.ignoring import as_person
from strategies.heuristic import notes
from strategies.heuristic.notes import FIRST, FURTHER, MINE
from strategies.heuristic.valuation import counts_as, kind_worth
from strategies.heuristic.worth import plan

ROUNDING = 1e-6  # a stray that is worth just its price is cashed


def take_worth(view: View) -> float:
    """What your take is worth to `balanced` in final points, once the takes are shown."""
    rules, take, cashed = view.rules, _my_take(view), 0
    for card in range(len(take) if rules.stray_card else 0):
        while take[card] and is_stray(rules, card, view.follower_rows[view.seat]):
            if _loss(view, take, card) > rules.stray_card + ROUNDING:
                break
            take[card], cashed = take[card] - 1, cashed + 1
    return float(cashed * rules.stray_card + _kept(view, take))


def cash_unless_worth_more(view: View) -> int:
    return int(_loss(view, _my_take(view), view.stray) <= view.rules.stray_card + ROUNDING)


def _my_take(view: View) -> Array:
    plan(view)
    copy_cards(view.rules, view.takes[view.seat], view._take)
    return view._take


def _loss(view: View, take: Array, card: int) -> float:
    """What a take would lose without one of its cards."""
    loss = 0.0
    for sign in (1, -1):  # a loop, so that `_kept` is compiled in once
        loss += sign * _kept(view, take)
        take[card] -= sign
    return loss


def _kept(view: View, take: Array) -> float:
    """The worth of a take from which nothing is cashed."""
    number, values, worth = 0, 0, 0.0
    for card in range(len(take)):
        count = take[card]
        if count:
            value, printed = as_person(view, card), counts_as(view, card)
            number, values = number + count * min(value, 1), values + count * value
            worth += notes.worth(view, MINE, printed, FIRST) + count * kind_worth(view, MINE, card)
            worth += (count - 1) * notes.worth(view, MINE, printed, FURTHER)
    if has_extras(view):
        worth += take_extras(view, view.seat, view.follower_rows[view.seat], take, FOLLOWER)
    return float(worth + person_score(view.rules, number, values) * view.params.persons)
