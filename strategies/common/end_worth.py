"""What sets and majorities should score at the end of the game, and what more cards add to that.

Worths are in final points, at the player's weights. `share` is `share_to_come(view)`, which is
the same all round. Only + - * / and roots are used, so that every processor gives the same numbers.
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
from simulator.engine.new_cards import array_sum, count_kind, new_card
from simulator.native.bits import has
from simulator.native.four import Four
from simulator.toolkit import ANIMAL, ANIMAL_JOKER, CITY, CITY_JOKER, COLOURS, View, four
from strategies.common.counts import first_four
from strategies.common.ignoring import kind_weight

Holdings = tuple[int, int, int, int, int]
NEGLIGIBLE = 0.02  # of a probability


def has_prizes(view: View, majority: int) -> bool:
    """Whether a majority, numbered as in `simulator.engine.ending`, scores at all."""
    found = 0
    for place in range(MAX_PLAYERS):
        found |= prizes(view, majority)[place]
    return found != 0


def share_to_come(view: View) -> float:
    """The part of the cards not yet taken that one seat will take, counting half this round."""
    rules = view.rules
    left = array_sum(rules.deck) - view.round * view.players * rules.hand
    return float((rules.rounds - view.round - 0.5) * rules.hand / left)


def weight_of(view: View, majority: int) -> float:
    """The player's weight on the cards that a majority is about."""
    if majority >= MOST_KEPT:
        return kind_weight(view, majority - MOST_KEPT)
    return float(view.params.cities if majority == MOST_CITIES else view.params.animals)


def city_worth(view: View, seat: int, share: float) -> float:
    """What one more card in a seat's chest adds towards `[end]`."""
    return majority_worths(view, seat, MOST_CITIES, 1, share)[0]


def animal_worth(view: View, seat: int, more: int, share: float) -> Four:
    """By colour: what more animals in a seat's herd add towards `[end]`."""
    worth = four.same(0)
    for majority in (MOST_ANIMALS, LARGEST_HERD):
        if has_prizes(view, majority):
            counts = four.same(1)
            if majority == LARGEST_HERD:
                counts = ends_largest(view, seat, more, to_come(view, majority, share))
            worth = worth + counts * majority_worths(view, seat, majority, more, share)[0]
    return worth


def expected_end(view: View, seat: int, share: float) -> float:
    """What a seat should score by sets and majorities. Chests and end rules are left out."""
    points = 0.0
    for kind in range(view.rules.cards.kinds):
        points += kind_weight(view, kind) * _sets(view, seat, kind, 0, share)[0][0]
    for majority in range(MOST_KEPT + view.rules.cards.kinds):
        if has_prizes(view, majority):
            points += weight_of(view, majority) * _prizes(view, seat, majority, 0, share)[0][0]
    return points


def ends_largest(view: View, seat: int, more: int, coming: float) -> Four:
    """By colour: the probability that a seat's herd, with more animals, ends as its largest."""
    herds = first_four(view.herds[seat])
    lead = herds - four.highest_other(herds)
    contenders = max(four.total(_ends_ahead(lead, coming)), 1.0)
    return _ends_ahead(lead + (more - 0.5), coming) / contenders


def to_come(view: View, majority: int, share: float) -> float:
    """How much more a seat can expect of what a majority is about."""
    return share * _left(view, majority)


def seat_after(view: View, seat: int, places: int) -> int:
    """`places` is below the number of players."""
    return seat + places - view.players * (seat + places >= view.players)


# The functions below value four seats at once: `seat`, and those after it.


def kind_worths(view: View, seat: int, kind: int, share: float) -> Four:
    """What one more card of a new kind brings by its `points`, sets and majority."""
    worths = four.same(view.rules.cards.points[kind])
    if has(view.rules.cards._with_sets, kind):
        now, then = _sets(view, seat, kind, 1, share)
        worths = worths + (then - now)
    majority = majority_worths(view, seat, MOST_KEPT + kind, 1, share)
    return worths * kind_weight(view, kind) + majority


def majority_worths(view: View, seat: int, majority: int, more: int, share: float) -> Four:
    """What a seat gains with more, its rivals lose between them, and that counts too."""
    if not has_prizes(view, majority):
        return four.same(0)
    now, then = _prizes(view, seat, majority, more, share)
    return (then - now) * (weight_of(view, majority) * view.players / (view.players - 1))


def _sets(view: View, seat: int, kind: int, more: int, share: float) -> tuple[Four, Four]:
    """The expected points without and with `more`. The number still to come is binomial."""
    kept = _holdings(view, seat, MOST_KEPT + kind)
    left = max(_left(view, MOST_KEPT + kind) - more, 0)
    now = then = four.same(0)
    weight, weights, odds = 1.0, 0.0, share / (1 - share)
    for coming in range(left + 1):
        now = now + _set_points(view, kind, kept, coming) * weight
        then = then + _set_points(view, kind, kept, coming + more) * weight
        weights += weight
        weight *= odds * (left - coming) / (coming + 1)
        if weight < NEGLIGIBLE * weights:
            break
    return now / weights, then / weights


def _set_points(view: View, kind: int, kept: Holdings, more: int) -> Four:
    sets, most = view.rules.cards.sets[kind], MAX_TABLE
    first, second = sets[min(kept[0] + more, most)], sets[min(kept[1] + more, most)]
    return four.of(first, second, sets[min(kept[2] + more, most)], sets[min(kept[3] + more, most)])


def _prizes(view: View, seat: int, majority: int, more: int, share: float) -> tuple[Four, Four]:
    """The expected points from a majority, without and with `more`."""
    held, coming = _holdings(view, seat, majority), to_come(view, majority, share)
    now = four.of(held[0], held[1], held[2], held[3])
    then = _prize(view, majority, held, now + more, coming)
    return _prize(view, majority, held, now, coming), then


def _prize(view: View, majority: int, others: Holdings, held: Four, coming: float) -> Four:
    # A seat that has none is ranked only if it gets one. The series stands for exp(coming).
    stays_out = four.where(held, 0, 1 / (1 + coming + coming * coming / 2))
    table = prizes(view, majority)
    first, second = four.same(table[0]), four.same(table[1])
    third, fourth = four.same(table[2]), four.same(table[3])
    for other in range(view.players):  # each one that ends ahead moves a seat down a place
        down = _ends_ahead(others[other] - (held + stays_out), coming) * (1 - four.only(other))
        first, second = first + (second - first) * down, second + (third - second) * down
        third, fourth = third + (fourth - third) * down, fourth + (table[4] - fourth) * down
    return first * (1 - stays_out)


def _holdings(view: View, seat: int, majority: int) -> Holdings:
    """Those of `seat` and the four after it. At a smaller table, the last seat's is repeated."""
    last = view.players - 1
    return (
        holding(view, seat, majority),
        holding(view, seat_after(view, seat, 1), majority),
        holding(view, seat_after(view, seat, min(2, last)), majority),
        holding(view, seat_after(view, seat, min(3, last)), majority),
        holding(view, seat_after(view, seat, last), majority),
    )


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
