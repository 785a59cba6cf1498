"""What sets and majorities should score at the end of the game, and what more cards add to that.

Worths are in final points. Each function takes `share_to_come(view)`, which is the same all round.
Only + - * / and roots are used, so that every processor gives the same numbers.
"""

from simulator.engine.cards import MAX_PLAYERS, MAX_TABLE
from simulator.engine.ending import (
    LARGEST_HERD,
    MOST_ANIMALS,
    MOST_CITIES,
    MOST_KEPT,
    holding,
    prizes,
)
from simulator.engine.new_cards import count_kind, new_card
from simulator.native.four import Four
from simulator.toolkit import ANIMAL, ANIMAL_JOKER, CITY, CITY_JOKER, COLOURS, View, four
from simulator.toolkit.determinization import total
from strategies.counts import first_four

NEGLIGIBLE = 0.02  # of a probability


def has_prizes(view: View, majority: int) -> bool:
    """Whether a majority, numbered as in `simulator.engine.ending`, scores at all."""
    found = 0
    for place in range(MAX_PLAYERS):
        found |= prizes(view, majority)[place]
    return found != 0


def has_end_table(view: View) -> bool:
    """Whether the rules set anything under `[end]`."""
    found = False
    for majority in range(MOST_KEPT):
        found |= has_prizes(view, majority)
    return found


def share_to_come(view: View) -> float:
    """The part of the cards not yet taken that one seat will take, counting half this round."""
    rules = view.rules
    left = total(rules.deck) - view.round * view.players * rules.hand
    return float((rules.rounds - view.round - 0.5) * rules.hand / left)


def kept_worth(view: View, seat: int, kind: int, more: int, share: float) -> float:
    """What more cards of a new kind add to a seat's sets and majority."""
    if not view.rules.cards.stays[kind]:
        return 0.0
    now, then = _sets(view, seat, kind, more, share)
    return then - now + _majority_worth(view, seat, MOST_KEPT + kind, more, share)


def city_worth(view: View, seat: int, share: float) -> float:
    """What one more card in a seat's chest adds towards `[end]`."""
    return _majority_worth(view, seat, MOST_CITIES, 1, share)


def animal_worth(view: View, seat: int, more: int, share: float) -> Four:
    """By colour: what more animals in a seat's herd add towards `[end]`."""
    worth = four.same(_majority_worth(view, seat, MOST_ANIMALS, more, share))
    if has_prizes(view, LARGEST_HERD):
        largest = _majority_worth(view, seat, LARGEST_HERD, more, share)
        herds, coming = first_four(view.herds[seat]), share * _left(view, LARGEST_HERD)
        # They count only in the herd that ends up as the seat's largest.
        lead = herds - four.highest_other(herds)
        contenders = max(four.total(_ends_ahead(lead, coming)), 1.0)
        worth = worth + _ends_ahead(lead + (more - 0.5), coming) * (largest / contenders)
    return worth


def expected_end(view: View, seat: int, share: float) -> float:
    """What a seat should score by sets and majorities. Chests and end rules are left out."""
    points = 0.0
    for kind in range(view.rules.cards.kinds):
        points += _sets(view, seat, kind, 0, share)[0]
    for majority in range(MOST_KEPT + view.rules.cards.kinds):
        if has_prizes(view, majority):
            points += _prize(view, seat, majority, 0, share)[0]
    return points


def _sets(view: View, seat: int, kind: int, more: int, share: float) -> tuple[float, float]:
    """The expected points without and with `more`. The number still to come is binomial."""
    sets, kept = view.rules.cards.sets[kind], view.kept[seat, kind]
    left = max(_left(view, MOST_KEPT + kind) - more, 0)
    now = then = weights = 0.0
    weight, odds = 1.0, share / (1 - share)
    for coming in range(left + 1):
        now += weight * sets[min(kept + coming, MAX_TABLE)]
        then += weight * sets[min(kept + coming + more, MAX_TABLE)]
        weights += weight
        weight *= odds * (left - coming) / (coming + 1)
        if weight < NEGLIGIBLE * weights:
            break
    return now / weights, then / weights


def _majority_worth(view: View, seat: int, majority: int, more: int, share: float) -> float:
    """What a seat gains, its rivals lose between them, and that counts too."""
    if not has_prizes(view, majority):
        return 0.0
    prize = _prize(view, seat, majority, more, share)
    return (prize[1] - prize[0]) * view.players / (view.players - 1)


def _prize(view: View, seat: int, majority: int, more: int, share: float) -> Four:
    """The expected points from a majority: in place 0 as things stand, in place 1 with `more`."""
    held, coming = (
        four.only(1) * more + holding(view, seat, majority),
        share * _left(view, majority),
    )
    # A seat that has none is ranked only if it gets one. The series stands for exp(coming).
    stays_out = four.where(held, 0, 1 / (1 + coming + coming * coming / 2))
    table = prizes(view, majority)
    first, second = four.same(table[0]), four.same(table[1])
    third, fourth = four.same(table[2]), four.same(table[3])
    for rival in range(view.players):
        if rival != seat:  # each one that ends ahead moves the seat down a place
            down = _ends_ahead(holding(view, rival, majority) - (held + stays_out), coming)
            first, second = first + (second - first) * down, second + (third - second) * down
            third, fourth = third + (fourth - third) * down, fourth + (table[4] - fourth) * down
    return first * (1 - stays_out)


def _ends_ahead(lead: Four, coming: float) -> Four:
    """The probability that a lead lasts, if both sides expect so many more. A tie counts half.

    The curve has the slope of the normal one for the difference of two Poisson counts.
    """
    return 0.5 + 0.5 * lead / four.root(lead * lead + (3 * coming + NEGLIGIBLE))


def _left(view: View, majority: int) -> int:
    """How many of what a majority is about nobody has yet. For the largest herd, of one colour."""
    rules, owned = view.rules, 0
    for seat in range(view.players):
        owned += holding(view, seat, MOST_ANIMALS if majority == LARGEST_HERD else majority)
    if majority >= MOST_KEPT:
        return max(count_kind(rules.deck, majority - MOST_KEPT) - owned, 0)
    if majority == MOST_CITIES:
        return max(int(COLOURS * rules.deck[CITY] + rules.deck[CITY_JOKER]) - owned, 0)
    animals = COLOURS * rules.deck[ANIMAL] + rules.deck[ANIMAL_JOKER]
    for kind in range(rules.cards.kinds):
        animals += COLOURS * rules.deck[new_card(kind, 0)] * rules.cards.animals[kind]
    return max(int(animals) - owned, 0) // (COLOURS if majority == LARGEST_HERD else 1)
