"""What each move is worth, from the mover's knowledge alone.

Every move is tried on the same imagined deals, so that differences are tight. `learned` plays all
seats to the next round, where its network forecasts the final scores. Some whole games show how
far such a forecast can miss, and these *surprises* turn forecasts into chances of winning.
A *lead* is a score less the mean of the rivals'.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import numpy as np

from simulator.engine.cards import NONE
from simulator.engine.state import GAME, Array
from simulator.engine.view import View
from simulator.native.plain import machine_code
from simulator.players.helpers import legal_moves
from simulator.players.lookahead import FORECAST, FORECAST_UNITS, SCORES, try_moves
from simulator.players.strategy import Player, default_player
from simulator.players.switchboard import Switchboard
from simulator.statistics import Estimate, Z, proportion
from strategies.guesses import Guesses
from strategies.learned import learned
from strategies.network.options import expected_lead

BATCH = 100  # deals in one call of compiled code, which Ctrl-C cannot end
SURPRISES_PER_FORECAST = 16
FEWEST_DEALS = 2
NOTHING = Estimate(0.0, 0.0, 0.0)


class Budget(NamedTuple):
    rounds: int  # imagined, for all the moves of a position together
    games: int  # played out, for the surprises


class MoveValue(NamedTuple):
    move: int
    win_chance: Estimate
    # Against the best move:
    points_lost: Estimate
    leads_lost: Array  # by seat
    scores_lost: Array  # by seat, in this round
    deals: int  # on which that was measured


class Analysis:
    """Of a turn, for the mover; or as an `onlooker`, of any moment up to the showing of the takes.

    `player` is the `learned` who plays on. By default the view is of a player that is like it.
    """

    def __init__(
        self,
        view: View,
        seed: int | Sequence[int],
        player: Player | None = None,
        accounted: Sequence[int] = (),
        onlooker: bool = False,
        threads: int = 1,
    ) -> None:
        self._threads = threads
        self.view, self._chance = view, np.random.default_rng(seed)
        self._knower = NONE if onlooker else view.seat
        self._guesses = Guesses(view, self._knower, accounted)
        self.last_round = view.round == view.rules.rounds - 1
        self.exact = False  # whether `values` has weighed every way in which the cards may lie
        self._games = np.zeros(2, GAME)
        self._games["choices"], self._judge = _addresses()
        self._games["table"][0], self._games["seats"][0, 0] = view._table, view._seat
        me = self._games["seats"][0, 0]
        me["_recall"], me["memory"] = 1, 0
        if player and player.weights:
            me["_params"][: len(player.params)] = list(player.params.values())
            me["_weights"] = player.weights.address

    def best(self, rounds: int) -> int:
        return next(iter(self._race(rounds)))

    def values(self, rounds: int, surprises: Array, played: int = NONE) -> list[MoveValue]:
        """Of every legal move, the best first.

        The move that was `played` meets the best again on fresh deals, since a race flatters its
        winner.
        """
        if exact := self._exact_values():
            return exact
        tried = self._race(rounds)
        best = next(iter(tried))
        pairs = {move: (tried[best][: len(each)], each) for move, each in tried.items()}
        if played not in (NONE, best):
            again = self._try([best, played], self._deals(rounds // 4))
            pairs[played] = (again[0], again[1])
        level = self._win_chance(tried[best][:, FORECAST], surprises, self.view.seat)
        first, *rest = (self._value(move, *pairs[move], level, surprises) for move in tried)
        return [first, *sorted(rest, key=lambda each: each.points_lost.value)]

    def surprises(self, games: int) -> Array:
        """By game and seat: the final score less its forecast. The last round has none."""
        if self.last_round:
            return np.zeros((1, self.view.players))
        deals, first = self._deals(games), self._fresh_number()
        early, final = (self._try([NONE], deals, first, to_the_end)[0] for to_the_end in (0, 1))
        return np.asarray(final[:, FORECAST] - early[:, FORECAST])

    def chances(self, deals: int, surprises: Array) -> list[float]:
        """Each seat's, if `learned` plays on from here."""
        forecasts = self._try([NONE], self._deals(deals))[0, :, FORECAST]
        return list(_wins(forecasts, surprises).mean(axis=0).tolist())

    def _fresh_number(self) -> int:
        return int(self._chance.integers(2**62))

    def _deals(self, count: int) -> Array:
        return self._guesses.drawn(max(count, FEWEST_DEALS), self._chance)

    def _try(
        self, moves: Sequence[int], deals: Array, first: int | None = None, to_the_end: int = 0
    ) -> Array:
        """By move, deal, SCORES or FORECAST, and seat. `first` numbers the players' own luck."""
        first = self._fresh_number() if first is None else first
        judge, starts = 0 if to_the_end else self._judge, range(0, len(deals), BATCH)

        def batch(start: int) -> Array:
            games, some = self._games.copy(), deals[start : start + BATCH]
            results = np.zeros((len(moves), len(some), 2, self.view.players))
            try_moves(games, self._knower, np.array(moves), some, first + start, judge, results)
            return results

        if self._threads == 1:
            return np.concatenate([*map(batch, starts)], axis=1)
        with ThreadPoolExecutor(self._threads) as pool:
            return np.concatenate([*pool.map(batch, starts)], axis=1)

    def _race(self, rounds: int) -> dict[int, Array]:
        """Each move's results, the best first. Half of the moves drop out at every stage."""
        alive = legal_moves(self.view).tolist()
        stages, tried = max(1, math.ceil(math.log2(len(alive)))), dict[int, Array]()
        for _ in range(stages):
            results = self._try(alive, self._deals(rounds // (stages * len(alive))))
            for move, new in zip(alive, results, strict=True):
                tried[move] = np.concatenate([tried[move], new]) if move in tried else new
            alive.sort(key=lambda move: -self._own_leads(tried[move]).mean())
            alive = alive[: (len(alive) + 1) // 2]
        best = self._likelier_winner(tried, alive[0]) if self.last_round else alive[0]
        return {best: tried[best]} | tried

    def _own_leads(self, results: Array) -> Array:
        return leads(results[:, FORECAST])[:, self.view.seat]

    def _likelier_winner(self, tried: dict[int, Array], best: int) -> int:
        """In the last round a move that clearly wins more often goes before one that scores."""
        wins = {move: shares(each[:, FORECAST])[:, self.view.seat] for move, each in tried.items()}
        gains = {
            move: _mean(each - wins[best][: len(each)]).among(len(wins)).low
            for move, each in wins.items()
        }
        return max(gains, key=gains.__getitem__) if max(gains.values()) > 0 else best

    def _value(
        self, move: int, best: Array, own: Array, level: Estimate, surprises: Array
    ) -> MoveValue:
        seat, count = self.view.seat, min(len(best), len(own))
        best, own = best[:count], own[:count]
        wins = [_wins(each[:, FORECAST], surprises)[:, seat] for each in (best, own)]
        chance = Estimate(*np.clip(level.minus(_mean(wins[0] - wins[1])), 0, 1).tolist())
        lost, scores_lost = leads((best - own)[:, FORECAST]), (best - own)[:, SCORES].mean(axis=0)
        return MoveValue(move, chance, _mean(lost[:, seat]), lost.mean(axis=0), scores_lost, count)

    def _win_chance(self, forecasts: Array, surprises: Array, seat: int) -> Estimate:
        """The interval holds the error of the deals and that of the surprises."""
        wins = _wins(forecasts, surprises)[:, seat]
        chance, games = float(wins.mean()), len(wins) if self.last_round else len(surprises)
        spread = chance * (1 - chance)
        variance = wins.var() / len(wins) + (spread - wins.var()) / games
        as_many = round(spread / variance) if variance > 1e-12 else games  # games would tell
        return Estimate(chance, *proportion(chance * as_many, as_many)[1:])

    def _exact_values(self) -> list[MoveValue]:
        """After the game's last move, only the face-down cards are left to chance."""
        view, seat = self.view, self.view.seat
        last_move = self.last_round and view._turns_left == 1
        chests_known = view.chests.sum() == view.chest_sizes.sum()
        if not (last_move and chests_known and (listed := self._guesses.listed())):
            return []
        self.exact, moves, (deals, weights) = True, legal_moves(view).tolist(), listed
        results = self._try(moves, deals)
        wins = (shares(results[:, :, FORECAST])[..., seat] @ weights).round(9)
        means = np.einsum("mdks,d->mks", results, weights)
        own_leads = leads(means[:, FORECAST])[:, seat].round(9)
        order = sorted(range(len(moves)), key=lambda index: (-wins[index], -own_leads[index]))
        lost = means[order[0]] - means
        return [
            MoveValue(
                moves[index],
                NOTHING.plus(float(wins[index])),
                NOTHING.plus(round(float(own_leads[order[0]] - own_leads[index]), 9)),
                leads(lost[index, FORECAST]),
                lost[index, SCORES],
                len(deals),
            )
            for index in order
        ]


def leads(scores: Array) -> Array:
    """Along the last axis, which is by seat."""
    seats = scores.shape[-1]
    return np.asarray((scores * seats - scores.sum(axis=-1, keepdims=True)) / (seats - 1))


def shares(scores: Array) -> Array:
    """Of the win, along the last axis."""
    winners = scores == scores.max(axis=-1, keepdims=True)
    return np.asarray(winners / winners.sum(axis=-1, keepdims=True))


def _wins(forecasts: Array, surprises: Array) -> Array:
    """By deal and seat. A deal meets the same few surprises whatever the move."""
    each = min(len(surprises), max(SURPRISES_PER_FORECAST, len(surprises) // len(forecasts) + 1))
    met = np.arange(len(forecasts) * each).reshape(-1, each) % len(surprises)
    return np.asarray(shares(forecasts[:, None] + surprises[met]).mean(axis=1))


def _mean(values: Array) -> Estimate:
    value, half = float(values.mean()), Z * float(values.std(ddof=1)) / math.sqrt(len(values))
    return Estimate(value, value - half, value + half)


def _judge(view: View) -> int:
    return int(expected_lead(view) * FORECAST_UNITS)


@cache
def _addresses() -> tuple[Array, int]:
    """Of `learned`'s choices, and of the judge."""
    choices = np.zeros(1, GAME["choices"].base)
    Switchboard().connect_player(choices[0], player := default_player(learned))
    return choices, machine_code(_judge, View.frame, tuple(player.params), False).address
