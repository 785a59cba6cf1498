"""Which path a card is on, and what would be scored without a path's cards.

None of this changes a score. It lets a specialist ignore cards, whichever rule pays for them.
A set of paths has a bit for each of FROM_PERSONS, FROM_ANIMALS and FROM_CITIES.
"""

import numpy as np

from simulator.engine.cards import (
    CARDS,
    COLOURS,
    FIRST_NEW,
    FROM_ANIMALS,
    FROM_CITIES,
    FROM_NEW_CARDS,
    FROM_PERSONS,
    PATHS,
)
from simulator.engine.new_cards import (
    copy_cards,
    count_kind,
    new_card_points,
    new_card_range,
    new_kind,
)
from simulator.engine.points import (
    always_scoring,
    animal_points,
    bonus_points,
    call_house_rules,
    call_rules,
    chest_card,
    herds_points,
    person_points,
    set_rule_context,
)
from simulator.engine.state import Array, GameState, RuleValues, Table
from simulator.native.bits import bit, has
from simulator.native.jit import compiled, inlined

_PERSON, _ANIMAL, _CITY = bit(FROM_PERSONS), bit(FROM_ANIMALS), bit(FROM_CITIES)
_PATHS_OF = np.array([_PERSON, _PERSON, _PERSON, _ANIMAL, _CITY] * COLOURS + [_ANIMAL, _CITY, 0, 0])


@inlined
def paths_of(rules: RuleValues, card: int) -> int:
    """A new card has the bit FROM_NEW_CARDS too, so that a player can ignore them all."""
    if card < FIRST_NEW:
        return int(_PATHS_OF[card])
    as_person = bit(FROM_PERSONS, when=rules.cards.person[new_kind(card)] > 0)
    as_animal = bit(FROM_ANIMALS, when=rules.cards.animals[new_kind(card)] > 0)
    return bit(FROM_NEW_CARDS) | as_person | as_animal


@inlined
def remove_paths(rules: RuleValues, take: Array, paths: int) -> None:
    if not paths:
        return
    for card in range(CARDS):
        take[card] = 0 if _PATHS_OF[card] & paths else take[card]
    for card in new_card_range(rules):
        take[card] = 0 if paths_of(rules, card) & paths else take[card]


@compiled
def note_paid_for(game: GameState, seat: int) -> None:
    """Notes what house rules and new cards would not pay for a take without each path's cards."""
    table = game.table
    asked = game.unscored if table.rules.house_rules else table
    set_rule_context(asked, seat, game.unscored_chests)
    whole = _points_without(asked, table.takes[seat], 0)
    for path in range(PATHS):
        table._paid_for[seat, path] += whole - _points_without(asked, table.takes[seat], bit(path))


@inlined
def _points_without(table: Table, take: Array, paths: int) -> int:
    context = table._rule_context
    copy_cards(table.rules, take, context._take)
    remove_paths(table.rules, context._take, paths)
    points = call_house_rules(table, table.follower_rows[context.seat])
    return points + (new_card_points(table, context._take) if table.rules.cards.kinds else 0)


@compiled
def points_if_ended(table: Table, ignored: int) -> int:
    """What end rules would give the seat in the rules' context, once it has the take there.

    Its herds and its chest are shown as empty if their paths are ignored.
    """
    rules, context, seat = table.rules, table._rule_context, table._rule_context.seat
    take, herds, chest = context._take, table.herds[seat], context.chests[seat]
    true_herds = (herds[0], herds[1], herds[2], herds[3])
    true_chest = (chest[0], chest[1], chest[2], chest[3], chest[4])
    true_size, true_score = table.chest_sizes[seat], table.scores[seat]
    if has(ignored, FROM_ANIMALS):
        herds[:] = 0
    if has(ignored, FROM_CITIES):
        chest[:] = table.chest_sizes[seat] = 0
    table.scores[seat] -= herds_points(rules, herds, always_scoring(rules))
    table.scores[seat] += animal_points(rules, take, herds) + new_card_points(table, take)
    table.scores[seat] += person_points(rules, take) + bonus_points(rules, take)
    for slot in range(COLOURS + 1):
        chest[slot] += take[chest_card(slot)]
        table.chest_sizes[seat] += take[chest_card(slot)]
    for kind in range(rules.cards.kinds):
        table.kept[seat, kind] += count_kind(take, kind) * rules.cards.stays[kind]

    points = call_rules(table, rules.house_rules, rules.house_rules + rules.end_rules)

    table.chest_sizes[seat], table.scores[seat] = true_size, true_score
    for colour in range(COLOURS):
        herds[colour] = true_herds[colour]
    for slot in range(COLOURS + 1):
        chest[slot] = true_chest[slot]
    for kind in range(rules.cards.kinds):
        table.kept[seat, kind] -= count_kind(take, kind) * rules.cards.stays[kind]
    return points
