"""What a card does beyond the printed one that rates it, under new cards or plug-ins' rules.

The network has outputs for printed cards alone. A new card borrows those of the printed one that
is most like it. Further outputs then rate the difference, whichever card or rule it comes from.
"""

from typing import NamedTuple

from simulator.engine.cards import FIRST_NEW
from simulator.engine.new_cards import new_card_range, new_kind
from simulator.engine.phases import TURN
from simulator.engine.points import is_stray, person_score
from simulator.engine.state import Array
from simulator.native.four import Four
from simulator.native.int16_layers import ONE
from simulator.toolkit import (
    ANIMAL,
    BONUS_JOKER,
    FOLLOWER,
    NONE,
    View,
    card_of,
    colour_of,
    four,
    move_card,
    move_row,
)
from strategies.common.extras import has_extras, noted_extras
from strategies.common.ignoring import as_person
from strategies.network.options import choice_of
from strategies.network.plan import PER_POINT, PERSONS, card_worth, has_unprinted, kind_points
from strategies.network.worths import Cards, Kinds, of_each_kind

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
    return has_unprinted(view) and view._phase == TURN


def most_like(view: View, card: int) -> int:
    """The printed card whose outputs rate this one."""
    if card < FIRST_NEW:
        return card
    if colour_of(card) == NONE:
        return BONUS_JOKER
    if view.rules.cards.animals[new_kind(card)]:
        return card_of(colour_of(card), ANIMAL)
    value = view.rules.cards.person[new_kind(card)] or 2  # any other counts as a middling person
    return card_of(colour_of(card), min(value, 3) - 1)


def as_printed(view: View, counts: Array) -> Kinds:
    """Cards by colour, with each coloured new one as the printed one that is most like it."""
    cards = of_each_kind(counts)
    for card in new_card_range(view.rules):
        if counts[card] and colour_of(card) != NONE:
            count = four.only(colour_of(card)) * counts[card]
            kind = most_like(view, card) - card_of(colour_of(card), 0)
            cards = Kinds(
                cards.ones + count * (kind == 0),
                cards.twos + count * (kind == 1),
                cards.threes + count * (kind == 2),
                cards.animals + count * (kind == ANIMAL),
                cards.cities,
            )
    return cards


def note_effects(view: View, listed: Array, known: Cards, rival: int) -> Held:
    """Fills `view._effects` for each listed option, in the network's whole numbers."""
    gain = harm = colourless_gain = colourless_harm = four.same(0)
    for place in range(len(listed)):
        card, row = move_card(choice_of(listed[place])), move_row(listed[place])
        effects = _effects(view, known, card, row, rival)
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


def _effects(view: View, known: Cards, card: int, row: int, rival: int) -> Four:
    if card == FOLLOWER:
        return four.same(0)
    per_point, alone = view.memory[PER_POINT], kind_points(view, view.seat, card)
    to_rival = kind_points(view, rival, card) - alone if rival != NONE else 0.0
    extras = noted_extras(view, card)[row] if has_extras(view) else 0.0
    printed = _usual_worth(view, known, most_like(view, card), row)
    worth = _usual_worth(view, known, card, row) + (extras + alone) * per_point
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
