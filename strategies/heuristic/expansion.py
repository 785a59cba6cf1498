"""What new cards and `[end]` add to the worths that `balanced` notes once a round."""

from typing import NamedTuple

from simulator.engine.ending import LARGEST_HERD, MOST_ANIMALS, MOST_CITIES
from simulator.engine.new_cards import array_sum, copy_cards, count_kind, kind_points
from simulator.engine.paths import remove_paths
from simulator.native.bits import has
from simulator.toolkit import ANIMAL, ANIMAL_JOKER, CITY, CITY_JOKER, COLOURS, View, card_of, four
from strategies.common import end_worth, extras
from strategies.common.counts import herds_with
from strategies.common.ignoring import ignored_paths, kind_weight
from strategies.heuristic import notes
from strategies.heuristic.notes import FIRST, MINE, THEIRS, Four


class NewInDeck(NamedTuple):
    """All the new cards of the deck together."""

    persons: int
    values: int  # of those persons
    worths: tuple[float, float]  # to each side, apart from persons
    stake: float  # the same to me, with losses counted like gains


def plan_expansion(view: View, later_scorings: float) -> NewInDeck:
    """`later_scorings` is how often a herd should score again."""
    cards, share = view.rules.cards, end_worth.share_to_come(view)
    _plan_end(view, share)
    for kind in range(cards.kinds):
        worths = end_worth.kind_worths(view, view.seat, kind, share)
        for place in range(min(view.players, 4) if cards.animals[kind] > 1 else 0):
            seat = end_worth.seat_after(view, view.seat, place)
            more = _after_the_first(view, seat, cards.animals[kind], later_scorings, share)
            worths = worths + four.only(place) * (more if kind_weight(view, kind) else 0.0)
        notes.write_kind_worth(view, MINE, kind, worths[0])
        notes.write_kind_worth(view, THEIRS, kind, four.total(worths * _rivals(view)))
    return _new_in_deck(view)


def _rivals(view: View) -> Four:
    """The weights of my average rival, among me and the next three seats. A fifth is left out."""
    seated = four.of(0, 1, int(view.players > 2), int(view.players > 3))
    return seated / four.total(seated)


def _plan_end(view: View, share: float) -> None:
    if end_worth.has_prizes(view, MOST_CITIES):
        _plan_most(view, MOST_CITIES, CITY, CITY_JOKER, share)
    if end_worth.has_prizes(view, MOST_ANIMALS):
        _plan_most(view, MOST_ANIMALS, ANIMAL, ANIMAL_JOKER, share)
    if end_worth.has_prizes(view, LARGEST_HERD):
        coming = end_worth.to_come(view, LARGEST_HERD, share)
        worths = end_worth.majority_worths(view, view.seat, LARGEST_HERD, 1, share)
        mine = theirs = four.same(0)
        for place in range(min(view.players, 4)):
            seat = end_worth.seat_after(view, view.seat, place)
            worth = end_worth.ends_largest(view, seat, 1, coming) * worths[place]
            mine, theirs = mine if place else worth, theirs + worth * _rivals(view)[place]
        _add(view, MINE, ANIMAL, ANIMAL_JOKER, mine)
        _add(view, THEIRS, ANIMAL, ANIMAL_JOKER, theirs)


def _plan_most(view: View, majority: int, kind: int, joker: int, share: float) -> None:
    worths = end_worth.majority_worths(view, view.seat, majority, 1, share)
    _add(view, MINE, kind, joker, four.same(worths[0]))
    _add(view, THEIRS, kind, joker, four.same(four.total(worths * _rivals(view))))


def _add(view: View, side: int, kind: int, joker: int, more: Four) -> None:
    for colour in range(COLOURS):
        notes.add_worth(view, side, card_of(colour, kind), more[colour])
    notes.add_worth(view, side, joker, four.highest(more))


def _after_the_first(view: View, seat: int, animals: int, scorings: float, share: float) -> float:
    """What a card of several animals is worth beyond one animal, in a seat's average herd."""
    worth = (herds_with(view, seat, animals) - herds_with(view, seat, 1)) * (1 + scorings)
    worth = (worth + (animals - 1) * extras.flat_animal(view)) * float(view.params.animals)
    for more, sign in ((animals, 1), (1, -1)):
        worth = worth + end_worth.animal_worth(view, seat, more, share) * sign
    return four.total(worth) / COLOURS


def _new_in_deck(view: View) -> NewInDeck:
    rules, cards = view.rules, view.rules.cards
    take, persons, values = rules.hand / array_sum(rules.deck), 0, 0
    deck, mine, theirs, stake = view._take, 0.0, 0.0, 0.0
    copy_cards(rules, rules.deck, deck)
    remove_paths(rules, deck, ignored_paths(view))
    for kind in range(cards.kinds):
        count, by_per = count_kind(deck, kind), 0.0
        persons += count * min(cards.person[kind], 1)
        values += count * cards.person[kind]
        if has(cards._with_per, kind):  # `per` over the whole deck, scaled down to one take
            by_per = (kind_points(rules, deck, kind) - count * cards.points[kind]) * take
        worth = by_per + _whole_kind(view, MINE, kind, count)
        mine, stake = mine + worth, stake + abs(worth)
        theirs += by_per + _whole_kind(view, THEIRS, kind, count)
    return NewInDeck(persons, values, (mine, theirs), stake)


def _whole_kind(view: View, side: int, kind: int, count: int) -> float:
    worth = count * notes.kind_worth(view, side, kind)
    if view.rules.cards.animals[kind]:
        first = notes.worth_by_colour(view, side, ANIMAL, FIRST)
        worth += four.total(first) * count / COLOURS
    return worth
