"""Rescoring: what games already played would have come to under another scoring.

A player's score is a sum of prices, each paid so many times: an entry of a table, a card's points,
a head start. A listed match keeps those counts, so other prices give other scores without a game
being played. That misses how players would adapt, so real games must correct and confirm it.
"""

from collections.abc import Sequence

import numpy as np

from simulator.engine.cards import (
    BONUS_JOKER,
    COLOURS,
    MAX_NEW_KINDS,
    MAX_PLAYERS,
    MAX_TABLE,
    MIN_PLAYERS,
)
from simulator.engine.new_cards import count_kind
from simulator.engine.phases import HERDS, OVER, begin, step
from simulator.engine.state import CHEST_JOKERS, Array, GameState
from simulator.engine.turns import seats
from simulator.matches.tallies import Tally
from simulator.native.bits import has
from simulator.native.jit import compiled, inlined
from simulator.rules.keys import HEAD_STARTS
from simulator.rules.new_kinds import by_size, padded
from simulator.rules.rule_set import Rules

LARGEST_HERD = 12  # a larger one counts as this large
# Where each kind of price begins. A player's row has how often each was paid, and then the score.
_SEATS = 0
_SETS = _SEATS + MAX_PLAYERS
_HERDS = _SETS + COLOURS
_BONUS_JOKERS = _HERDS + LARGEST_HERD
_NEW_CARDS = _BONUS_JOKERS + 1
PRICES = _NEW_CARDS + MAX_NEW_KINDS
SOFTNESS = 0.08  # of the spread of scores: a win by about this much counts as partly lost


def prices(rules: Rules, players: int) -> Array:
    """Head starts come first, by seat."""
    rules = rules.for_players(players)
    return np.array(
        [
            *padded(rules[HEAD_STARTS][players - MIN_PLAYERS], MAX_PLAYERS),
            *by_size(rules["scoring.cities"], COLOURS)[1:],
            *by_size(rules["scoring.animals"], MAX_TABLE)[1 : LARGEST_HERD + 1],
            rules["scoring.bonus_joker"],
            *padded([kind.points for kind in rules.kinds], MAX_NEW_KINDS),
        ]
    )


class ListedGames:
    """The games of listed matches. `changes` has a row for each scoring: its prices less theirs."""

    def __init__(self, tallies: Sequence[Tally], by_seat: bool = False) -> None:
        """Players are in the order of the line-up, or else of the seats."""
        blocks = [each.rows[start] for each in tallies for start in sorted(each.rows)]
        rows = np.concatenate(blocks).reshape(-1, tallies[0].players, PRICES + 1)
        if by_seat:
            order = rows[..., _SEATS:_SETS].argmax(axis=2).argsort(axis=1)
            rows = np.take_along_axis(rows, order[..., None], axis=1)
        columns = np.ascontiguousarray(rows.T, np.float32)  # by column, player and game
        self._paid, self.final_scores = columns[:PRICES], columns[PRICES]
        self._softness = max(SOFTNESS * float(self.final_scores.std(axis=1).mean()), SOFTNESS)

    def scores(self, changes: Array) -> Array:
        """By scoring, player and game."""
        return np.asarray(
            self.final_scores + np.tensordot(changes.astype(np.float32), self._paid, 1)
        )

    def mean_score(self, changes: Array) -> Array:
        return np.asarray(self.final_scores.mean() + changes @ self._paid.mean(axis=(1, 2)))

    def win_shares(self, changes: Array) -> Array:
        """By scoring and player. Sharing out the narrow wins lets few games show a small change."""
        scores = self.scores(changes)
        weights = np.exp((scores - scores.max(axis=1, keepdims=True)) / self._softness)
        return np.asarray((weights / weights.sum(axis=1, keepdims=True)).mean(axis=2), float)


@compiled
def list_payments(states: Array, rows: Array) -> None:
    """Fills `rows`, by position in the line-up, for the game that `states[0]` has just played."""
    state = states[0]
    game, table, lineup = state.game, state.game.table, state.scratch.lineup
    begin(game, state.seed, state.number)
    while table._phase != OVER:
        if table._phase == HERDS:
            _count_take(game, table._mover, rows[lineup[table._mover]])
        step(game, game.log[game.logged])
    for seat in seats(table):
        row = rows[lineup[seat]]
        row[_SEATS + seat], row[PRICES] = 1, table.scores[seat]
        _count_sets(game.chests[seat], row)


@inlined
def _count_take(game: GameState, seat: int, row: Array) -> None:
    table, take = game.table, game.table.takes[seat]
    for colour in range(COLOURS):
        if table.herds[seat, colour] and has(table._scoring_herds, colour):
            row[_HERDS + min(table.herds[seat, colour], LARGEST_HERD) - 1] += 1
    row[_BONUS_JOKERS] += take[BONUS_JOKER]
    for kind in range(table.rules.cards.kinds):
        row[_NEW_CARDS + kind] += count_kind(take, kind)


@inlined
def _count_sets(chest: Array, row: Array) -> None:
    """The largest sets first, which is the best split for any table that rises ever faster."""
    jokers, sets = chest[CHEST_JOKERS], 0
    while True:
        size = 0
        for colour in range(COLOURS):
            size += chest[colour] > sets
        filled = min(jokers, COLOURS - size)
        if not size + filled:
            return
        row[_SETS + size + filled - 1] += 1
        jokers, sets = jokers - filled, sets + 1
