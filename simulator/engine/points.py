"""What cards score. The game, the players' helpers and the tallies all count with these."""

from simulator.engine.cards import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CITY,
    CITY_JOKER,
    COLOURS,
    KINDS,
    MAX_PLAYERS,
    MAX_POINTS,
    MAX_TABLE,
    NONE,
)
from simulator.engine.new_cards import copy_cards, count_kind, new_card
from simulator.engine.state import CHEST_JOKERS, MAX_RULE_PARAMETERS, Array, RuleValues, Table
from simulator.engine.turns import is_astray
from simulator.native.bits import bit, has
from simulator.native.jit import call, compiled, inlined


class IllegalPoints(Exception):
    """A house rule's answer is out of range."""


@inlined
def is_stray(rules: RuleValues, card: int, row: int) -> bool:
    return rules.stray_card > 0 and is_astray(card, row)


@inlined
def person_score(rules: RuleValues, number: int, total: int) -> int:
    """For so many persons, whose values add up to this total."""
    points = total * (min(number, rules.person_multiplier) if rules.person_multiplier else number)
    return min(points, rules.person_cap) if rules.person_cap else points


@inlined
def person_points(rules: RuleValues, take: Array) -> int:
    number = total = 0
    for colour in range(COLOURS):
        for kind in range(ANIMAL):
            number += take[colour * KINDS + kind]
            total += take[colour * KINDS + kind] * (kind + 1)
    for kind in range(rules.cards.kinds):
        if rules.cards.person[kind]:
            number += count_kind(take, kind)
            total += count_kind(take, kind) * rules.cards.person[kind]
    return person_score(rules, number, total)


@inlined
def bonus_points(rules: RuleValues, take: Array) -> int:
    return int(take[BONUS_JOKER] * rules.bonus_joker)


@inlined
def herd_score(rules: RuleValues, size: int) -> int:
    return int(rules.animals[min(size, MAX_TABLE)])


@inlined
def always_scoring(rules: RuleValues) -> int:
    """The set of herds that score without growing."""
    return bit(COLOURS) - 1 if rules.all_herds_score else 0


@inlined
def join_herds(rules: RuleValues, take: Array, herds: Array) -> int:
    """Adds a take's animals to the herds. Returns the set of those that now score."""
    scoring = always_scoring(rules)
    for colour in range(COLOURS):
        animals = take[colour * KINDS + ANIMAL]
        herds[colour] += animals
        scoring |= bit(colour, when=animals > 0)
    for kind in range(rules.cards.kinds):
        for colour in range(COLOURS if rules.cards.animals[kind] else 0):
            herds[colour] += take[new_card(kind, colour)] * rules.cards.animals[kind]
            scoring |= bit(colour, when=take[new_card(kind, colour)] > 0)
    return scoring


@inlined
def has_a_herd(herds: Array) -> bool:
    return bool(herds[0] + herds[1] + herds[2] + herds[3])


@inlined
def herd_round_score(rules: RuleValues, herds: Array, scoring: int, colour: int) -> int:
    points = herd_score(rules, herds[colour])
    return points if has(scoring, colour) else 0


@inlined
def herds_points(rules: RuleValues, herds: Array, scoring: int) -> int:
    points = 0
    for colour in range(COLOURS):
        points += herd_round_score(rules, herds, scoring, colour)
    return points


@inlined
def best_herd(rules: RuleValues, herds: Array, scoring: int) -> int:
    """Where an animal joker adds most points now. Ties go to the larger herd, then by colour."""
    best, best_gain = NONE, 0
    for colour in range(COLOURS):
        size = herds[colour]
        gain = herd_score(rules, size + 1) - herd_round_score(rules, herds, scoring, colour)
        if size and (best == NONE or (gain, size) > (best_gain, herds[best])):
            best, best_gain = colour, gain
    return best


@inlined
def animal_points(rules: RuleValues, take: Array, herds: Array) -> int:
    """Adds a take's animals to the herds, and each joker to the best one, and scores them."""
    scoring = join_herds(rules, take, herds)
    if not has_a_herd(herds):
        return int(take[ANIMAL_JOKER] * rules.lone_animal_joker)
    for _ in range(take[ANIMAL_JOKER]):
        colour = best_herd(rules, herds, scoring)
        herds[colour] += 1
        scoring |= bit(colour)
    return herds_points(rules, herds, scoring)


@inlined
def chest_card(slot: int) -> int:
    """The card that a slot of a chest counts."""
    return CITY_JOKER if slot == CHEST_JOKERS else slot * KINDS + CITY


@compiled
def house_points(table: Table, owner: int, row: int, take: Array, chests: Array) -> int:
    """What the rules from plug-ins give for a take, if `owner` has it from this row."""
    set_rule_context(table, owner, chests)
    copy_cards(table.rules, take, table._rule_context._take)
    return call_house_rules(table, row)


@compiled
def set_rule_context(table: Table, owner: int, chests: Array) -> None:
    """All but the take, which the caller fills."""
    context = table._rule_context
    context.seat = owner
    for seat in range(MAX_PLAYERS):
        for slot in range(COLOURS + 1):
            context.chests[seat, slot] = chests[seat, slot]


@inlined
def call_house_rules(table: Table, row: int) -> int:
    owner = table._rule_context.seat
    true_row, table.follower_rows[owner] = table.follower_rows[owner], row
    points = call_rules(table, 0, table.rules.house_rules)
    table.follower_rows[owner] = true_row
    return points


@inlined
def call_rules(table: Table, first: int, stop: int) -> int:
    """What some of the rules from plug-ins give, in the context that was set."""
    rules, context, points = table.rules, table._rule_context, 0
    for rule in range(first, stop):
        if context._params_of != rule + 1:
            context._params_of = rule + 1
            for index in range(MAX_RULE_PARAMETERS):
                context._params[index] = rules._house_params[rule, index]
        answer = call(rules._house_addresses[rule], table, context)
        if not -MAX_POINTS <= answer <= MAX_POINTS:
            raise IllegalPoints
        points += answer
    return int(points)


@compiled
def chest_score(points: Array, cities: Array, jokers: int) -> int:
    """The best split into sets, exactly, for any table of points by set size.

    Picture the sets stacked as columns. A split is then four layers, each no longer than the one
    below, and it is possible just when the lowest j layers have room for the j commonest colours
    (the Gale-Ryser theorem). Jokers fill what room is left.
    """
    a, b, c, d = cities[0], cities[1], cities[2], cities[3]
    total = a + b + c + d + jokers
    commonest = max(a, b, c, d)
    two_commonest = max(a + b, a + c, a + d, b + c, b + d, c + d)
    three_commonest = a + b + c + d - min(a, b, c, d)
    best = 0
    for fourth in range(min(total // 4, total - three_commonest) + 1):
        for third in range(fourth, min((total - fourth) // 3, total - fourth - two_commonest) + 1):
            rest = total - fourth - third
            longest_second = min(rest // 2, rest - commonest)
            if longest_second < third:
                continue
            # The score is linear in the second layer's length, so one of its ends is best.
            for second in (third, longest_second):
                score = (rest - 2 * second) * points[1] + (second - third) * points[2]
                best = max(best, score + (third - fourth) * points[3] + fourth * points[4])
    return best
