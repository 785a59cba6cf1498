"""What is counted of each game. All counts are whole numbers, so they add up in any order."""

from collections.abc import Sequence
from math import prod
from typing import Annotated, Any

import numpy as np

from simulator.engine.cards import (
    COLOURS,
    FOLLOWER,
    FROM_ANIMALS,
    FROM_BONUS,
    FROM_CITIES,
    MAX_HAND,
    MAX_NEW_KINDS,
    MAX_PLAYERS,
    MAX_ROUNDS,
    ROWS,
    SOURCES,
)
from simulator.engine.points import chest_score, herds_points, join_herds
from simulator.engine.state import Array, GameState, Table, dtype_of
from simulator.engine.turns import seats
from simulator.matches.score_histograms import SCORE_BINS, WINNER, count_final_points
from simulator.native.jit import compiled, inlined

WIN = 60  # units in a win, so that any tie divides it
MAX_MARGIN = 500
MOST_HELD = 12  # new cards of one kind: whoever has more is counted with these
JOKER_NAMES = ("animal", "city", "bonus")
_ANIMAL_JOKERS, _CITY_JOKERS, _BONUS_JOKERS, _JOKER_KINDS = range(4)

# Row 0 holds the sums of some quantities, and the rows below their cross-products.
_QUANTITIES = max(MAX_PLAYERS, SOURCES)
Moments = Annotated[Array, int, _QUANTITIES + 1, _QUANTITIES]
MAX_EXTRA_KINDS, EXTRA_FIGURES = 8 + MAX_NEW_KINDS, 4  # see extra_cards.py
NOT_GIVEN, GIVEN = range(2)


class Counts:
    games: int
    wins: Moments  # by position in the line-up
    scores: Moments
    seat_wins: Moments
    sources: Moments  # the whole table's points
    points: Annotated[Array, int, MAX_PLAYERS, SOURCES]
    # Only in detailed matches:
    claim_turns: Annotated[Array, int, MAX_HAND + 1]
    leader_wins: Annotated[Array, int, MAX_ROUNDS]  # by round, in units of WIN * WIN
    margins: Annotated[Array, int, MAX_MARGIN + 1]  # from the winner to the runner-up
    jokers: Moments  # the whole table's points from each kind
    jokers_decided: Annotated[Array, int, _JOKER_KINDS]
    chests_decided: int  # with any other scoring at the end
    final_points: Annotated[Array, int, WINNER + 1, 2 * SCORE_BINS]
    # Only in matches with extra cards, moments by kind and by whether it was given:
    extra_cards: Annotated[Array, int, MAX_EXTRA_KINDS, 2, EXTRA_FIGURES + 1, EXTRA_FIGURES]
    # Only in detailed matches with new cards, by kind:
    new_dealt: Annotated[Array, int, MAX_NEW_KINDS]
    new_kept: Annotated[Array, int, MAX_NEW_KINDS]  # claimed by who laid them
    new_given: Annotated[Array, int, MAX_NEW_KINDS]  # claimed by a rival
    new_taken: Annotated[Array, int, MAX_NEW_KINDS]  # and not cashed as strays
    new_points: Annotated[Array, int, MAX_NEW_KINDS]
    holders: Annotated[Array, int, MAX_NEW_KINDS, MOST_HELD + 1]  # by how many they end with
    holders_points: Annotated[Array, int, MAX_NEW_KINDS, MOST_HELD + 1]


class Scratch:
    """Working figures about the game in hand, by seat."""

    lineup: Annotated[Array, int, MAX_PLAYERS]
    wins: Annotated[Array, int, MAX_PLAYERS]
    other_wins: Annotated[Array, int, MAX_PLAYERS]
    values: Annotated[Array, int, _QUANTITIES]
    new_cards: Annotated[Array, int, MAX_PLAYERS, MAX_NEW_KINDS]  # taken, if games are listed
    # Only in detailed matches:
    history: Annotated[Array, int, MAX_ROUNDS, MAX_PLAYERS, SOURCES]  # points so far, by round
    herds_without_jokers: Annotated[Array, int, MAX_PLAYERS, COLOURS]
    joker_points: Annotated[Array, int, _JOKER_KINDS, MAX_PLAYERS]
    lying: Annotated[Array, int, MAX_NEW_KINDS, ROWS, MAX_PLAYERS]  # unclaimed, by who laid them


COUNTS = dtype_of(Counts)
_FIELDS: Any = COUNTS.fields


class Tally:
    """The fields of `Counts`, summed as Python integers: none can overflow."""

    def __init__(self, players: int) -> None:
        self.players = players
        self._sums = np.zeros(COUNTS.itemsize // 8, object)
        self.rows: dict[int, Sequence[int]] = {}  # of a listed match, by their block's first game

    def add(self, block: Sequence[int], start: int = 0) -> None:
        """A block's counts, and after them any rows."""
        counts, rows = block[: len(self._sums)], block[len(self._sums) :]
        self._sums[: len(counts)] += np.array(counts, object)
        self.rows |= {start: rows} if rows else {}

    @property
    def games(self) -> int:
        return int(self["games"])

    def __getitem__(self, name: str) -> Any:
        layout, offset = _FIELDS[name]
        return self._sums[offset // 8 :][: prod(layout.shape)].reshape(layout.shape)[()]


@compiled
def _share_win(table: Table, scores: Array, wins: Array) -> None:
    best, winners = scores[0], 0
    for seat in seats(table):
        best = max(best, scores[seat])
    for seat in seats(table):
        winners += scores[seat] == best
    for seat in seats(table):
        wins[seat] = WIN // winners * (scores[seat] == best)


@inlined
def add_moments(moments: Array, values: Array, quantities: range) -> None:
    for one in quantities:
        moments[0, one] += values[one]
        for other in quantities:
            moments[1 + one, other] += values[one] * values[other]


@inlined
def count_game(counts: Counts, game: GameState, scratch: Scratch) -> None:
    table, values = game.table, scratch.values
    counts.games += 1
    _share_win(table, table.scores, scratch.wins)
    add_moments(counts.seat_wins, scratch.wins, seats(table))
    for seat in seats(table):
        values[scratch.lineup[seat]] = scratch.wins[seat]
    add_moments(counts.wins, values, seats(table))
    for seat in seats(table):
        values[scratch.lineup[seat]] = table.scores[seat]
    add_moments(counts.scores, values, seats(table))
    for source in range(SOURCES):
        values[source] = 0
        for seat in seats(table):
            values[source] += game.table._points[seat, source]
            counts.points[scratch.lineup[seat], source] += game.table._points[seat, source]
    add_moments(counts.sources, values, range(SOURCES))


@inlined
def count_claims(counts: Counts, game: GameState) -> None:
    """On which of their turns the players claimed. The log ends with the round's moves."""
    moves = game.table.players * (game.table.rules.hand + 1)
    for place in range(moves):
        move = game.log[game.logged - moves + place]
        counts.claim_turns[place // game.table.players] += move // ROWS == FOLLOWER


@inlined
def note_round(game: GameState, scratch: Scratch) -> None:
    """Notes the points so far, and what the herds would have scored without their jokers."""
    table, played = game.table, game.table.round - 1
    for seat in seats(table):
        for source in range(SOURCES):
            scratch.history[played, seat, source] = game.table._points[seat, source]
        herds = scratch.herds_without_jokers[seat]
        if played == 0:
            scratch.joker_points[_ANIMAL_JOKERS, seat] = 0
            for colour in range(COLOURS):
                herds[colour] = 0
        scoring = join_herds(table.rules, table.takes[seat], herds)
        scratch.joker_points[_ANIMAL_JOKERS, seat] -= herds_points(table.rules, herds, scoring)


@inlined
def count_details(counts: Counts, game: GameState, scratch: Scratch) -> None:
    _count_race(counts, game, scratch)
    count_final_points(counts.final_points, game)
    table = game.table
    for seat in seats(table):
        scratch.values[seat] = table.scores[seat]
        for source in range(SOURCES):
            scratch.values[seat] -= scratch.history[table.rules.rounds - 1, seat, source]
    counts.chests_decided += _decided(game, scratch, scratch.values)
    for seat in seats(table):
        without = chest_score(table.rules.cities, game.chests[seat], 0)
        scratch.joker_points[_ANIMAL_JOKERS, seat] += game.table._points[seat, FROM_ANIMALS]
        scratch.joker_points[_CITY_JOKERS, seat] = game.table._points[seat, FROM_CITIES] - without
        scratch.joker_points[_BONUS_JOKERS, seat] = game.table._points[seat, FROM_BONUS]
    for kind in range(_JOKER_KINDS):
        counts.jokers_decided[kind] += _decided(game, scratch, scratch.joker_points[kind])
    for kind in range(_JOKER_KINDS):
        scratch.values[kind] = 0
        for seat in seats(table):
            scratch.values[kind] += scratch.joker_points[kind, seat]
    add_moments(counts.jokers, scratch.values, range(_JOKER_KINDS))


@inlined
def _count_race(counts: Counts, game: GameState, scratch: Scratch) -> None:
    table = game.table
    for played in range(table.rules.rounds):
        for seat in seats(table):
            scratch.values[seat] = 0
            for source in range(SOURCES):
                scratch.values[seat] += scratch.history[played, seat, source]
        _share_win(table, scratch.values, scratch.other_wins)
        for seat in seats(table):
            counts.leader_wins[played] += scratch.other_wins[seat] * scratch.wins[seat]
    first = second = min(table.scores[0], table.scores[1])
    for seat in seats(table):
        second = max(second, min(first, table.scores[seat]))
        first = max(first, table.scores[seat])
    counts.margins[min(first - second, MAX_MARGIN)] += 1


@inlined
def _decided(game: GameState, scratch: Scratch, points: Array) -> bool:
    """Whether someone who wins without these points does not win with them."""
    for seat in seats(game.table):
        scratch.values[seat] = game.table.scores[seat] - points[seat]
    _share_win(game.table, scratch.values, scratch.other_wins)
    overturned = False
    for seat in seats(game.table):
        overturned |= scratch.other_wins[seat] > 0 and scratch.wins[seat] == 0
    return overturned
