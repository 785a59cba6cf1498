"""What a card does beyond the printed one that rates it, under new cards or plug-ins' rules.

The network has outputs for printed cards alone. A new card borrows those of the printed one that
is most like it. Further outputs then rate the difference, whichever card or rule it comes from.
"""

from typing import NamedTuple

from simulator.engine.cards import FIRST_NEW
from simulator.engine.new_cards import new_card_points, new_card_range, new_kind
from simulator.engine.phases import TURN
from simulator.engine.points import house_points, is_stray, person_score
from simulator.engine.state import Array
from simulator.native.four import Four
from simulator.native.int16_layers import ONE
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
    move_card,
    move_row,
)
from strategies.end_worth import kept_worth, share_to_come
from strategies.network.new_cards import kept_take
from strategies.network.options import choice_of
from strategies.network.plan import KEPT, PER_POINT, PERSONS, as_animals, as_person, card_worth
from strategies.network.worths import Cards, Kinds

# A card's worth above the printed one's; below it, down to nothing; below nothing; and what it is
# worth to the next rival who waits, more than to me.
MORE, LESS, HARM, TO_RIVAL, EFFECTS = range(5)
SCALE, LARGEST = 4, 8  # what a unit counts in an effect, and its limit


class Held(NamedTuple):
    """The effects of the cards in my hand, in each row."""

    gain: Four  # of the cards of its colour
    harm: Four
    colourless_gain: Four
    colourless_harm: Four


def has_effects(view: View) -> bool:
    return bool(view.rules.cards.kinds or view.rules.house_rules) and view._phase == TURN


def most_like(view: View, card: int) -> int:
    """The printed card whose outputs rate this one."""
    if card < FIRST_NEW:
        return card
    if colour_of(card) == NONE:
        return BONUS_JOKER
    kind = min(as_person(view, card) or 2, 3) - 1  # one that is no person counts as a middling one
    return card_of(colour_of(card), ANIMAL if as_animals(view, card) else kind)


def as_printed(view: View, hand: Kinds) -> Kinds:
    """My hand, with each coloured new card as the printed one that is most like it."""
    for card in new_card_range(view.rules):
        if view.hand[card] and colour_of(card) != NONE:
            count = four.only(colour_of(card)) * view.hand[card]
            kind = most_like(view, card) - card_of(colour_of(card), 0)
            hand = Kinds(
                hand.ones + count * (kind == 0),
                hand.twos + count * (kind == 1),
                hand.threes + count * (kind == 2),
                hand.animals + count * (kind == ANIMAL),
                hand.cities,
            )
    return hand


def note_effects(view: View, listed: Array, known: Cards, rival: int) -> Held:
    """Fills `view._effects` for each listed option, in the network's whole numbers."""
    gain = harm = colourless_gain = colourless_harm = four.same(0)
    for row in range(ROWS):
        take, standing = kept_take(view, view.seat, row), 0
        for place in range(-1, len(listed)):  # first the take as it stands: one call to compile
            move = choice_of(listed[place]) if place >= 0 else FOLLOWER * ROWS + row
            if move_row(move) != row:
                continue
            card = move_card(move)
            points = standing if place >= 0 and card == FOLLOWER else _points(view, take, card, row)
            if place < 0:
                standing = points
                continue
            effects = _effects(view, known, card, row, points - standing, rival)
            for effect in range(EFFECTS):
                view._effects[place, effect] = int(effects[effect] * ONE)
            here = four.only(row) * (view.hand[card] / SCALE if card != FOLLOWER else 0.0)
            if colour_of(card) == row:
                gain = gain + here * (effects[MORE] - effects[LESS])
                harm = harm + here * effects[HARM]
            elif colour_of(card) == NONE:
                colourless_gain = colourless_gain + here * (effects[MORE] - effects[LESS])
                colourless_harm = colourless_harm + here * effects[HARM]
    return Held(gain, harm, colourless_gain, colourless_harm)


def _points(view: View, take: Array, card: int, row: int) -> int:
    """What new cards and plug-ins' rules give me for a take with this card added."""
    take[card] += card != FOLLOWER
    points = new_card_points(view._table, take)
    if view.rules.house_rules:
        points += house_points(view._table, view.seat, row, take, view._seat["chests"])
    take[card] -= card != FOLLOWER
    return points


def _effects(view: View, known: Cards, card: int, row: int, points: int, rival: int) -> Four:
    """`points` are those that the card adds by new cards and plug-ins' rules."""
    if card == FOLLOWER:
        return four.same(0)
    per_point, kept, to_rival = view.memory[PER_POINT], 0.0, 0.0
    if view.rules._expanded and card >= FIRST_NEW and view.rules.cards.stays[new_kind(card)]:
        kept = view.memory[KEPT + new_kind(card)]
        if rival != NONE:
            to_rival = kept_worth(view, rival, new_kind(card), 1, share_to_come(view)) - kept
    printed = _usual_worth(view, known, most_like(view, card), row)
    worth = _usual_worth(view, known, card, row) + (points + kept) * per_point
    if is_stray(view.rules, card, row):
        cash = view.rules.stray_card * per_point
        printed, worth = max(printed, cash), max(worth, cash)
    more = max(worth, 0.0) - printed
    effects = four.of(max(more, 0.0), max(-more, 0.0), max(-worth, 0.0), to_rival * per_point)
    return four.larger(four.smaller(effects * SCALE, LARGEST), -LARGEST)


def _usual_worth(view: View, known: Cards, card: int, row: int) -> float:
    """As the person, animal, city or joker that it is."""
    persons, values, value = int(known.persons[row]), int(known.values[row]), as_person(view, card)
    points = person_score(view.rules, persons + min(value, 1), values + value)
    points -= person_score(view.rules, persons, values)
    as_a_person = points * view.memory[PERSONS] * view.memory[PER_POINT]
    return float(card_worth(view, view.seat, card) + as_a_person)
