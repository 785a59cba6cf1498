"""A take's *extras*: what it earns by new cards' `per`, by house rules and by end rules.

`balanced` and `learned` ask for all three here, so they play a rule alike however it is written.

What plug-ins pay for any animal, or for any city, is a *flat* bonus. The players add that to the
scoring table, where the same rule would stand in a rules file, and so it is no part of the extras.
"""

import numpy as np

from simulator.engine.cards import ALL_CARDS, COLOUR_OF, KINDS, PER_CITY
from simulator.engine.new_cards import clear_cards, copy_cards, count_kind, count_word, kind_points
from simulator.engine.paths import paths_of, points_if_ended, remove_paths
from simulator.engine.points import call_house_rules, set_rule_context
from simulator.engine.state import Array, Seat, Table
from simulator.native import bits
from simulator.native.jit import compiled
from simulator.toolkit import ANIMAL, ANIMAL_JOKER, CITY, COLOURS, FOLLOWER, NONE, ROWS, View, four
from simulator.toolkit.helpers import gather_take
from strategies.common.cache import FLAT_ANIMAL, FLAT_CITY, IF_ENDED, IGNORED
from strategies.common.counts import first_four
from strategies.common.end_rules import note_end_gains

# By row, the set of the cards that may go there face up.
_AT_HOME = np.array(
    [
        ~sum(1 << card for card in range(ALL_CARDS) if COLOUR_OF[card] not in (row, NONE))
        for row in range(ROWS)
    ]
)


def has_plugin_rules(view: View) -> bool:
    return bool(view.rules.house_rules | view.rules.end_rules)


def has_extras(view: View) -> bool:
    return has_plugin_rules(view) or bool(view.rules._expanded and view.rules.cards._with_per)


def flat_animal(view: View) -> float:
    return float(view.memory[FLAT_ANIMAL])


def flat_city(view: View) -> float:
    return float(view.memory[FLAT_CITY])


def plan(view: View, ignored: int) -> None:
    """Once a round, before anything else here is used. `ignored` is a set of paths."""
    view.memory[IGNORED] = ignored
    if has_plugin_rules(view):
        _plan_plugin_rules(view._table, view._seat)


@compiled
def _plan_plugin_rules(table: Table, me: Seat) -> None:
    """The flat bonus is the least that a lone card brings in any colour. A loss stays an extra."""
    clear_cards(table.rules, table._rule_context._take)
    for seat in range(table.players if table.rules.end_rules else 0):
        set_rule_context(table, seat, me.chests)
        me.memory[IF_ENDED + seat] = _end_points(table, me)
    if table.rules.end_rules and table.round < table.rules.rounds - 1:
        note_end_gains(table, me, int(me.memory[IGNORED]))
    set_rule_context(table, me.seat, me.chests)
    me.memory[FLAT_ANIMAL] = me.memory[FLAT_CITY] = 0
    animal = city = np.inf
    for row in range(ROWS):
        if max(animal, city) > 0:
            _ask(table, me, row, bits.bit(row * KINDS + ANIMAL) | bits.bit(row * KINDS + CITY))
            animal = min(animal, me._extras[row * KINDS + ANIMAL, row])
            city = min(city, me._extras[row * KINDS + CITY, row])
    me.memory[FLAT_ANIMAL], me.memory[FLAT_CITY] = max(animal, 0), max(city, 0)


def note_extras(view: View, seat: int, cards: int, go_anywhere: int) -> None:
    """Asks about each row as a seat sees it, and about adding one of a set of cards to it.

    A card is tried only in its own row, unless it is in the second set too.
    """
    _note_extras(view._table, view._seat, seat, cards & ~bits.bit(FOLLOWER), go_anywhere)


def noted_extras(view: View, card: int) -> four.Four:
    """What a card would add to each row's extras; or with FOLLOWER, the rows' own."""
    return first_four(view._extras[card])


@compiled
def _note_extras(table: Table, me: Seat, seat: int, cards: int, go_anywhere: int) -> None:
    set_rule_context(table, seat, me.chests)
    for row in range(ROWS):
        gather_take(table, me, seat, row, NONE, table._rule_context._take)
        _ask(table, me, row, cards & (go_anywhere | _AT_HOME[row]))


def take_extras(view: View, seat: int, row: int, take: Array, card: int) -> float:
    """What a card would add to the extras of any take; or with FOLLOWER, the take's own."""
    copy_cards(view.rules, take, view._table["_rule_context"]["_take"])
    return _take_extras(view._table, view._seat, seat, row, card)


@compiled
def _take_extras(table: Table, me: Seat, seat: int, row: int, card: int) -> float:
    set_rule_context(table, seat, me.chests)
    _ask(table, me, row, bits.bit(card, when=card != FOLLOWER))
    return float(me._extras[card, row])


def _ask(table: Table, me: Seat, row: int, cards: int) -> None:
    """Notes the extras of the take in the rules' context, and what each card would add."""
    take, ignored = table._rule_context._take, int(me.memory[IGNORED])
    remove_paths(table.rules, take, ignored)
    standing = _points(table, me, row)
    me._extras[FOLLOWER, row] = standing - me.memory[IF_ENDED + table._rule_context.seat]
    while cards:
        card, cards = bits.lowest(cards), cards & (cards - 1)
        more = int(not (ignored and paths_of(table.rules, card) & ignored))
        take[card] += more
        me._extras[card, row] = _points(table, me, row) - standing
        take[card] -= more


def _points(table: Table, me: Seat, row: int) -> float:
    rules, take = table.rules, table._rule_context._take
    points = float(call_house_rules(table, row))
    if rules.end_rules:
        points += _end_points(table, me)
    with_per = rules.cards._with_per
    while with_per:
        kind, with_per = bits.lowest(with_per), with_per & (with_per - 1)
        points += kind_points(rules, take, kind) - count_kind(take, kind) * rules.cards.points[kind]
    if me.memory[FLAT_ANIMAL]:
        points -= me.memory[FLAT_ANIMAL] * _animals(table, take)
    if me.memory[FLAT_CITY]:
        points -= me.memory[FLAT_CITY] * count_word(rules, take, PER_CITY)
    return points


def _end_points(table: Table, me: Seat) -> float:
    context, points = table._rule_context, 0.0
    if table.round == table.rules.rounds - 1:
        return float(points_if_ended(table, int(me.memory[IGNORED])))
    for card in range(table.rules._width):
        points += context._take[card] * me._end_gains[context.seat, card]
    return points


def _animals(table: Table, take: Array) -> int:
    """How many a take adds to the herds."""
    animals = take[ANIMAL_JOKER]
    for colour in range(COLOURS):
        animals += take[colour * KINDS + ANIMAL]
    for kind in range(table.rules.cards.kinds):
        animals += count_kind(take, kind) * table.rules.cards.animals[kind]
    return int(animals)
