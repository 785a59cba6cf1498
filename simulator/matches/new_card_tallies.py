"""What becomes of an expansion's cards in real games: who takes them, and what they bring."""

from simulator.engine.cards import ANIMAL, COLOURS, FIRST_NEW, FOLLOWER, KINDS, ROWS, SLOTS
from simulator.engine.ending import MOST_KEPT, majority_points, set_points
from simulator.engine.new_cards import copy_cards, count_kind, new_card, new_card_points, new_kind
from simulator.engine.phases import CHESTS, DEAL, HERDS, TURN
from simulator.engine.points import herd_score, person_points
from simulator.engine.state import Array, GameState, Table
from simulator.engine.turns import seats
from simulator.matches.tallies import MOST_HELD, Counts, Scratch
from simulator.native.jit import compiled, inlined


@compiled
def count_new_cards(
    counts: Counts, game: GameState, scratch: Scratch, phase: int, seat: int, choice: int
) -> None:
    """Told of each phase just after it was played."""
    table, card, row = game.table, choice // ROWS, choice % ROWS
    if phase == TURN and card >= FIRST_NEW:
        counts.new_dealt[new_kind(card)] += 1
        scratch.lying[new_kind(card), row, seat] += 1
    for kind in range(table.rules.cards.kinds):
        if phase == DEAL:
            _start_round(counts, table, scratch, kind)
        elif phase == TURN and card == FOLLOWER:
            for layer in seats(table):
                claimed = counts.new_kept if layer == seat else counts.new_given
                claimed[kind] += scratch.lying[kind, row, layer]
                scratch.lying[kind, row, layer] = 0
        elif phase == HERDS and count_kind(table.takes[seat], kind):
            counts.new_taken[kind] += count_kind(table.takes[seat], kind)
            counts.new_points[kind] += _take_points(table, seat, kind, game.seats[seat]._take)
        elif phase == CHESTS:
            _count_end(counts, table, kind)


@inlined
def _start_round(counts: Counts, table: Table, scratch: Scratch, kind: int) -> None:
    for row in range(ROWS):
        if table.round == 0:
            counts.new_dealt[kind] += count_kind(table.rows[row], kind)  # among the opening cards
        if table.round == 0 or table.rules.clear_rows:
            for layer in seats(table):
                scratch.lying[kind, row, layer] = 0


@inlined
def _take_points(table: Table, seat: int, kind: int, without: Array) -> int:
    """What the take has just scored, less what it would have without the cards of this kind."""
    rules, take = table.rules, table.takes[seat]
    copy_cards(rules, take, without)
    for slot in range(SLOTS):
        without[new_card(kind, slot)] = 0
    points = person_points(rules, take) - person_points(rules, without)
    points += new_card_points(table, take) - new_card_points(table, without)
    for colour in range(COLOURS):
        added, herd = take[new_card(kind, colour)] * rules.cards.animals[kind], table.herds[seat]
        if added:
            points += herd_score(rules, herd[colour])
            if take[colour * KINDS + ANIMAL] or rules.all_herds_score:
                points -= herd_score(rules, herd[colour] - added)
    return int(points)


@inlined
def _count_end(counts: Counts, table: Table, kind: int) -> None:
    for seat in seats(table):
        points = set_points(table, seat, kind) + majority_points(table, seat, MOST_KEPT + kind)
        held = min(table.kept[seat, kind], MOST_HELD)
        counts.new_points[kind] += points
        counts.holders[kind, held] += 1
        counts.holders_points[kind, held] += points
