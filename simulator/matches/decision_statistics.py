"""Counts of how players decide, and histograms of their scores, for matches that are `watched`."""

from typing import Annotated, Any

import numpy as np

from simulator.engine.cards import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARDS,
    CITY,
    COLOURS,
    FIRST_NEW,
    FOLLOWER,
    KINDS,
    MAX_PLAYERS,
    NONE,
    ROWS,
    SOURCES,
)
from simulator.engine.new_cards import new_card_range, new_kind
from simulator.engine.state import Array, GameState
from simulator.engine.turns import seats
from simulator.engine.view import View
from simulator.native.jit import compiled, inlined
from simulator.native.record_view import view_constructor
from simulator.toolkit.helpers import laid_card, plays_face_down, take_points

TURNS = 6  # of a round; later ones count as the last of these
JOKER, SORTS = KINDS, KINDS + 1  # the sorts of printed card are the kinds, and any joker
ROW_STEPS, ROW_BINS = 4, 48  # see `bin_of`
SCORE_STEPS, SCORE_BINS = 16, 224  # on each side of 0
TOTAL, WINNER = SOURCES, SOURCES + 1
RowValues = tuple[int, int, int, int]  # by row
_ROWS: Any = tuple(np.arange(ROWS))  # for plain numbers, numba would compile four `_row_value`s
_view_of: Any = view_constructor(View)


class DecisionCounts:
    # Turns on which a player could claim or wait, with rivals yet to claim: by turn, by those
    # rivals less one, by the value of the richest row, and by whether the player claimed.
    claims: Annotated[Array, int, TURNS, MAX_PLAYERS - 1, ROW_BINS, 2]
    stakes: Annotated[Array, int, ROW_BINS, 2]  # the same turns, by what is `at_stake`
    # Face-down cards of players yet to claim, by sort. Rows are ranked, the richest first.
    held: Annotated[Array, int, SORTS]
    hidden: Annotated[Array, int, SORTS, ROWS]
    herd_sizes: Annotated[Array, int, COLOURS]  # at the end, the largest first
    final_points: Annotated[Array, int, WINNER + 1, 2 * SCORE_BINS]


@inlined
def bin_of(points: int, steps: int, bins: int) -> int:
    """Bins widen with the points, `steps` to each doubling, so that they fit any rules."""
    doublings = 0
    while points >= 2 * steps:
        points, doublings = points // 2, doublings + 1
    return min(max(points, 0) + doublings * steps, bins - 1)


def bin_start(index: int, steps: int) -> int:
    doublings = max(index // steps - 1, 0)
    return (index - doublings * steps) << doublings


@inlined
def _score_bin(points: int) -> int:
    """The bins of negative scores mirror the others."""
    index = bin_of(max(points, -1 - points), SCORE_STEPS, SCORE_BINS)
    return SCORE_BINS + (index if points >= 0 else -1 - index)


def score_edges() -> list[int]:
    starts = [bin_start(index, SCORE_STEPS) for index in range(SCORE_BINS + 1)]
    return [-each for each in reversed(starts[1:])] + starts


@inlined
def sort_of(card: int) -> int:
    return JOKER if card >= ANIMAL_JOKER else card % KINDS


@inlined
def rivals_waiting(view: View) -> int:
    waiting = 0
    for seat in range(view.players):
        waiting += seat != view.seat and view.follower_rows[seat] == NONE
    return waiting


@inlined
def _pays_later(view: View, card: int) -> bool:
    """A city, an animal for the largest herd, a joker for either, or a card worth keeping."""
    herds, new = view.herds[view.seat], view.rules.cards
    if card >= FIRST_NEW:
        return bool(new.sets[new_kind(card), 1] + new.majority[new_kind(card), 0] > 0)
    if sort_of(card) == ANIMAL:
        return bool(herds[card // KINDS] == max(herds[0], herds[1], herds[2], herds[3]))
    return sort_of(card) >= CITY and card != BONUS_JOKER


@compiled
def _row_value(view: View, row: int) -> int:
    """A row's worth as one can count it at the table: what it scores now, and a city's part of a
    full set for each card that pays later or is unknown."""
    flat = 0
    for card in range(CARDS):
        flat += view.rows[row, card] * _pays_later(view, card)
    for card in new_card_range(view.rules):
        flat += view.rows[row, card] * _pays_later(view, card)
    for seat in range(view.players):
        flat += view.face_down[seat, row]
    for index in range(view._laid_count):
        card, lies_in, claimant = laid_card(view, index)
        flat -= lies_in == row and claimant == NONE and not _pays_later(view, card)
    return int(take_points(view, row) + flat * (view.rules.cities[COLOURS] // COLOURS))


@inlined
def row_counts(view: View) -> RowValues:
    return (
        _row_value(view, _ROWS[0]),
        _row_value(view, _ROWS[1]),
        _row_value(view, _ROWS[2]),
        _row_value(view, _ROWS[3]),
    )


@inlined
def richer_rows(counts: RowValues, row: int) -> int:
    richer = 0
    for count in counts:
        richer += count > counts[row]
    return richer


@inlined
def at_stake(counts: RowValues, waiting: int) -> int:
    """How far the richest row is above the best one left if each waiting rival takes one first."""
    left = max(counts)
    for row in range(ROWS):
        if richer_rows(counts, row) <= waiting:
            left = min(left, counts[row])
    return max(counts) - left


@compiled
def watch_choice(decisions: DecisionCounts, game: GameState, move: int) -> None:
    """Counts a move. It has not been made or checked yet, so it may be illegal."""
    view = _view_of(game.table, game.seats[game.table._mover])
    card, row, left = move // ROWS, move % ROWS, view.cards_left[view.seat]
    waiting = rivals_waiting(view)
    if view.follower_rows[view.seat] != NONE or not (left and waiting and card >= 0):
        return
    counts, claims = row_counts(view), int(card == FOLLOWER)
    turn = min(view.rules.hand - left, TURNS - 1)
    decisions.claims[turn, waiting - 1, bin_of(max(counts), ROW_STEPS, ROW_BINS), claims] += 1
    decisions.stakes[bin_of(at_stake(counts, waiting), ROW_STEPS, ROW_BINS), claims] += 1
    if not claims and plays_face_down(view):
        if card < FIRST_NEW:
            decisions.hidden[sort_of(card), richer_rows(counts, row)] += 1
        sorts = 0
        for each in range(FOLLOWER):
            sorts |= int(view.hand[each] > 0) << sort_of(each)
        for sort in range(SORTS):
            decisions.held[sort] += sorts >> sort & 1


@inlined
def watch_ending(decisions: DecisionCounts, game: GameState) -> None:
    table, best = game.table, game.table.scores[0]
    for seat in seats(table):
        best = max(best, table.scores[seat])
        for source in range(TOTAL + 1):
            points = table.scores[seat] if source == TOTAL else game.table._points[seat, source]
            decisions.final_points[source, _score_bin(points)] += 1
        for colour in range(COLOURS):
            size, rank = table.herds[seat, colour], 0
            for other in range(COLOURS):
                rank += (table.herds[seat, other], other) > (size, colour)
            decisions.herd_sizes[rank] += size
    decisions.final_points[WINNER, _score_bin(best)] += 1
