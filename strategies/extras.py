"""A take's *extras*: what it earns by new cards' `per`, by house rules and by end rules.

`balanced` and `learned` ask for all three here, so they play a rule alike however it is written.
An end rule is asked what the take would add if the game ended now.

What plug-ins pay for any animal, or for any city, is a *flat* bonus. The players add that to the
scoring table, where the same rule would stand in a rules file, and so it is no part of the extras.
"""

from simulator.engine.cards import PER_CITY
from simulator.engine.new_cards import (
    clear_cards,
    copy_cards,
    count_kind,
    count_word,
    kind_points,
)
from simulator.engine.paths import points_if_ended, remove_paths
from simulator.engine.points import call_house_rules, set_rule_context
from simulator.engine.state import Array, Table
from simulator.engine.turns import is_astray
from simulator.native.jit import compiled
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    CITY,
    COLOURS,
    FOLLOWER,
    NONE,
    View,
    card_of,
    laid_card,
    laid_count,
)
from strategies.cache import FLAT_ANIMAL, FLAT_CITY, IF_ENDED, IGNORED
from strategies.ignoring import ignored_paths


def has_plugin_rules(view: View) -> bool:
    return bool(view.rules.house_rules | view.rules.end_rules)


def has_extras(view: View) -> bool:
    return has_plugin_rules(view) or bool(view.rules._expanded and view.rules.cards._with_per)


def flat_animal(view: View) -> float:
    return float(view.memory[FLAT_ANIMAL])


def flat_city(view: View) -> float:
    return float(view.memory[FLAT_CITY])


def if_ended(view: View, seat: int) -> float:
    """What end rules would give a seat as the round began."""
    return float(view.memory[IF_ENDED + seat])


def plan(view: View, ignored: int) -> None:
    """Once a round, before anything else here is used. `ignored` is a set of paths."""
    view.memory[IGNORED] = ignored
    if not has_plugin_rules(view):
        return
    for seat in range(view.players if view.rules.end_rules else 0):
        set_rule_context(view._table, seat, view._seat["chests"])
        clear_cards(view.rules, view._table["_rule_context"]["_take"])
        view.memory[IF_ENDED + seat] = points_if_ended(view._table, ignored)
    view.memory[FLAT_ANIMAL] = view.memory[FLAT_CITY] = 0
    for slot, kind in ((FLAT_ANIMAL, ANIMAL), (FLAT_CITY, CITY)):
        view.memory[slot] = _flat_bonus(view, kind)


def _flat_bonus(view: View, kind: int) -> float:
    """The least that a lone card of this kind brings, in any colour. A loss stays an extra."""
    clear_cards(view.rules, view._take)
    least = 1e9
    for colour in range(COLOURS):
        gain = extra_points(view, view.seat, colour, view._take, card_of(colour, kind))
        least = min(least, gain - extra_points(view, view.seat, colour, view._take, FOLLOWER))
        if least <= 0:
            return 0.0
    return least


def known_take(view: View, seat: int, row: int) -> Array:
    """A row's face-up cards, and for my own seat my face-down ones, with the strays cashed.

    Each call refills the same array.
    """
    take = view._take
    copy_cards(view.rules, view.rows[row], take)
    for index in range(laid_count(view) if seat == view.seat else 0):
        card, lies_in, claimant = laid_card(view, index)
        take[card] += lies_in == row and claimant == NONE
    for card in range(len(take) if view.rules.stray_card else 0):
        take[card] *= not is_astray(card, row)
    return take


def extra_points(view: View, seat: int, row: int, take: Array, card: int) -> float:
    """Of a seat's take from a row, with one more card, or with none for FOLLOWER."""
    chests, flat = view._seat["chests"], (flat_animal(view), flat_city(view))
    points = _extra_points(view._table, seat, row, take, card, chests, ignored_paths(view), flat)
    return points - if_ended(view, seat)


@compiled
def _extra_points(
    table: Table,
    seat: int,
    row: int,
    cards: Array,
    card: int,
    chests: Array,
    ignored: int,
    flat: tuple[float, float],
) -> float:
    rules, take = table.rules, table._rule_context._take
    set_rule_context(table, seat, chests)
    copy_cards(rules, cards, take)
    take[card] += card != FOLLOWER
    remove_paths(rules, take, ignored)
    points = float(call_house_rules(table, row))
    if rules.end_rules:
        points += points_if_ended(table, ignored)
    for kind in range(rules.cards.kinds if rules.cards._with_per else 0):
        points += kind_points(rules, take, kind) - count_kind(take, kind) * rules.cards.points[kind]
    if flat[0] or flat[1]:
        points -= flat[0] * _animals(table, take) + flat[1] * count_word(rules, take, PER_CITY)
    return points


def _animals(table: Table, take: Array) -> int:
    """How many a take adds to the herds."""
    animals = take[ANIMAL_JOKER]
    for colour in range(COLOURS):
        animals += take[card_of(colour, ANIMAL)]
    for kind in range(table.rules.cards.kinds):
        animals += count_kind(take, kind) * table.rules.cards.animals[kind]
    return int(animals)
