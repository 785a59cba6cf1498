"""Counts from a view, mostly for all four rows or colours at once."""

from simulator.engine.new_cards import new_card
from simulator.engine.state import Array
from simulator.native.four import Four
from simulator.toolkit import ANIMAL, NONE, View, card_of, four, herd_points


def first_four(counts: Array) -> Four:
    return four.of(counts[0], counts[1], counts[2], counts[3])


def in_rows(view: View, card: int) -> Four:
    """How many of a card lie face up in each row."""
    return four.of(view.rows[0, card], view.rows[1, card], view.rows[2, card], view.rows[3, card])


def at_home(view: View, kind: int) -> Four:
    """How many cards of a kind lie face up in their own colour's row."""
    rows = view.rows
    return four.of(
        rows[0, card_of(0, kind)],
        rows[1, card_of(1, kind)],
        rows[2, card_of(2, kind)],
        rows[3, card_of(3, kind)],
    )


def all_face_down(view: View) -> Four:
    hidden = four.same(0)
    for seat in range(view.players):
        hidden = hidden + first_four(view.face_down[seat])
    return hidden


def herds_with(view: View, seat: int, more: int) -> Four:
    """What each of a seat's herds would score with more animals."""
    herds = view.herds[seat]
    return four.of(
        herd_points(view, herds[0] + more),
        herd_points(view, herds[1] + more),
        herd_points(view, herds[2] + more),
        herd_points(view, herds[3] + more),
    )


def animals_per_colour(view: View) -> int:
    """How many cards of the deck, printed or new, make a colour's herd grow."""
    rules, cards = view.rules, view.rules.deck[ANIMAL]
    for kind in range(rules.cards.kinds):
        cards += rules.deck[new_card(kind, 0)] if rules.cards.animals[kind] else 0
    return int(cards)


def is_waiting_rival(view: View, seat: int) -> int:
    """1 for a rival who has yet to claim, and else 0."""
    return int(view.follower_rows[seat] == NONE) & int(seat != view.seat)


def rivals_waiting(view: View) -> int:
    waiting = 0
    for seat in range(view.players):
        waiting += is_waiting_rival(view, seat)
    return waiting
