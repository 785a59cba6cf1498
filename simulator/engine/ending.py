"""Scoring at the end of the game: chests, the new cards that were kept, `[end]` and end rules."""

from simulator.engine.cards import COLOURS, FROM_CITIES, FROM_HOUSE, FROM_NEW_CARDS, MAX_TABLE
from simulator.engine.new_cards import copy_cards
from simulator.engine.points import call_rules, chest_score, set_rule_context
from simulator.engine.scoring import award, note_unscored
from simulator.engine.state import CHEST_JOKERS, Array, GameState, Table
from simulator.engine.turns import seats
from simulator.native.jit import compiled, inlined

# What a majority is about: one of those of `[end]`, or from MOST_KEPT on a new kind.
LARGEST_HERD, MOST_ANIMALS, MOST_CITIES, MOST_KEPT = range(4)


@compiled
def score_end(game: GameState) -> None:
    table, rules = game.table, game.table.rules
    if rules.end_rules:
        note_unscored(game)
    for seat in seats(table):
        chest = game.chests[seat]
        award(game, seat, FROM_CITIES, chest_score(rules.cities, chest, chest[CHEST_JOKERS]))
        for kind in range(rules.cards.kinds):
            points = set_points(table, seat, kind) + majority_points(table, seat, MOST_KEPT + kind)
            award(game, seat, FROM_NEW_CARDS, points)
        for majority in range(MOST_KEPT if rules._expanded else 0):
            award(game, seat, FROM_HOUSE, majority_points(table, seat, majority))
        if rules.end_rules:
            set_rule_context(game.unscored, seat, game.unscored_chests)
            copy_cards(rules, table.takes[seat], game.unscored._rule_context._take)
            first, stop = rules.house_rules, rules.house_rules + rules.end_rules
            award(game, seat, FROM_HOUSE, call_rules(game.unscored, first, stop))


@inlined
def set_points(table: Table, seat: int, kind: int) -> int:
    return int(table.rules.cards.sets[kind, min(table.kept[seat, kind], MAX_TABLE)])


@inlined
def holding(table: Table, seat: int, majority: int) -> int:
    """How much a seat has of what a majority is about."""
    if majority >= MOST_KEPT:
        return int(table.kept[seat, majority - MOST_KEPT])
    if majority == MOST_CITIES:
        return int(table.chest_sizes[seat])
    largest = animals = 0
    for colour in range(COLOURS):
        largest = max(largest, table.herds[seat, colour])
        animals += table.herds[seat, colour]
    return largest if majority == LARGEST_HERD else animals


@inlined
def prizes(table: Table, majority: int) -> Array:
    """A majority's points, by place."""
    rules = table.rules
    if majority == LARGEST_HERD:
        return rules.largest_herd[:]
    if majority == MOST_ANIMALS:
        return rules.most_animals[:]
    if majority == MOST_CITIES:
        return rules.most_cities[:]
    return rules.cards.majority[majority - MOST_KEPT, :]


@inlined
def majority_points(table: Table, seat: int, majority: int) -> int:
    """Only seats that have at least one are ranked. Ties share their places, rounded down."""
    mine = holding(table, seat, majority)
    if not mine:
        return 0
    ahead = level = shared = 0
    for other in seats(table):
        theirs = holding(table, other, majority)
        ahead += theirs > mine
        level += theirs == mine
    for place in range(ahead, ahead + level):
        shared += prizes(table, majority)[place]
    return int(shared // level)
