"""What each move is worth, from the mover's knowledge alone.

Every move is rolled out on the same determinizations, so that differences have little variance,
and `learned` plays all seats. A small budget goes further if rollouts stop in the next round, where
the network forecasts the final scores. The *residuals* of that forecast, from some whole games,
turn it into a probability of winning.

A *lead* is a score less the mean of the rivals'.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from simulator.engine.cards import NONE
from simulator.engine.state import GAME, Array
from simulator.engine.view import View, layout_for
from simulator.game.position import choices_in
from simulator.matches.statistics import Estimate, effective_proportion, sample_mean
from simulator.native.user_code import machine_code
from simulator.plugins.strategy import Choice, Player
from simulator.toolkit.rollout import CLAIMS, FORECAST, FORECAST_UNITS, RESULTS, SCORES, rollouts
from strategies.builtin.learned import learned
from strategies.lookahead.sampling import BeliefSampler
from strategies.network.options import expected_lead

BATCH = 100  # deals in one call of compiled code, which Ctrl-C cannot end
RESIDUALS_PER_FORECAST = 16
FEWEST_DEALS, ENOUGH_DEALS = 2, 30  # for an interval, and to rely on it
WHOLE_GAMES_FROM = 20_000  # rounds of rollouts in the budget
NOTHING = Estimate(0.0, 0.0, 0.0)


class MoveValue(NamedTuple):
    move: int
    win_chance: Estimate
    # Against the best move:
    points_lost: Estimate
    wins_lost: Estimate
    scores_lost: Array  # by seat, in this round
    totals_lost: Array  # by deal and seat, at the end
    deals: int  # on which that was measured
    claim: int  # the row that the mover ends up with most often


class Analysis:
    """Values the mover's choices. An `onlooker` sees no seat's cards, and values the position.

    `player` is the `learned` who plays on. Without it, the view's own parameters are used.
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
        self.view, self._rng = view, np.random.default_rng(seed)
        self._observer = NONE if onlooker else view.seat
        self._sampler = BeliefSampler(view, self._observer, accounted)
        self.last_round = view.round == view.rules.rounds - 1
        # The network forecasts only when it has a choice, which a first card face down ensures.
        self._can_forecast = not self.last_round and view.rules.face_down > 0
        self.exact = False  # whether `values` has weighed every way in which the cards may lie
        self._games = np.zeros(2, GAME)
        self._forecast = _address(_forecast, bool(view.rules._expanded))
        self._games["table"][0], self._games["seats"][0, 0] = view._table, view._seat
        # For a choice in mid-scoring: house rules should see the table from before, which is gone.
        self._games["unscored"][1], self._games["unscored_chests"][1] = (
            view._table,
            view._seat["chests"],
        )
        seat_learned(self._games, player)

    def best(self, rounds: int) -> int:
        if exact := self._exact_values():
            return exact[0].move
        whole = rounds >= WHOLE_GAMES_FROM or not self._can_forecast
        return next(iter(self._successive_halving(rounds, whole)))

    def values(self, rounds: int, residuals: Array | None = None) -> list[MoveValue]:
        """The value of every legal move, the best first. With residuals, games are cut short."""
        if exact := self._exact_values():
            return exact
        tried = self._successive_halving(rounds, whole=residuals is None)
        best = next(iter(tried.values()))
        level = self._win_chance(best, residuals)
        first, *rest = (
            self._value(move, best, own, level, residuals) for move, own in tried.items()
        )
        return [first, *sorted(rest, key=lambda each: each.points_lost.value)]

    def compare(self, best: MoveValue, move: int, deals: int, residuals: Array | None) -> MoveValue:
        """A move's value on fresh deals, since selection overestimates the best move."""
        theirs, own = self._rollouts([best.move, move], self._deals(deals), whole=residuals is None)
        return self._value(move, theirs, own, best.win_chance, residuals)

    def residuals(self, games: int) -> Array | None:
        """By game and seat: the final score less its forecast, where there is one."""
        if not self._can_forecast:
            return None
        deals, first = self._deals(games), self._fresh_seed()
        early, final = (self._rollouts([NONE], deals, whole, first)[0] for whole in (False, True))
        return np.asarray(final[:, FORECAST] - early[:, FORECAST])

    def win_chances(self, deals: int, residuals: Array | None = None) -> list[float]:
        """Each seat's chance of winning, if `learned` plays on from here."""
        (results,) = self._rollouts([NONE], self._deals(deals), whole=residuals is None)
        return list(_wins(results, residuals).mean(axis=0).tolist())

    def final_scores(self, moves: Sequence[int], deals: int, whole: bool = False) -> Array:
        """By move, fresh deal and seat. Where it may, it gives forecasts, up to a constant."""
        whole = whole or not self._can_forecast
        return self._rollouts(moves, self._deals(deals), whole)[:, :, FORECAST]

    def _fresh_seed(self) -> int:
        return int(self._rng.integers(2**62))

    def _deals(self, count: int) -> Array:
        return self._sampler.sample(max(count, FEWEST_DEALS), self._rng)

    def _rollouts(
        self, moves: Sequence[int], deals: Array, whole: bool, first: int = NONE
    ) -> Array:
        """The results by move and deal. `first` is the first deal's seed for the players."""
        first = self._fresh_seed() if first == NONE else first
        judge, starts = 0 if whole else self._forecast, range(0, len(deals), BATCH)

        def batch(start: int) -> Array:
            games, some = self._games.copy(), deals[start : start + BATCH]
            results = np.zeros((len(moves), len(some), RESULTS, self.view.players))
            rollouts(games, self._observer, np.array(moves), some, first + start, judge, results)
            return results

        if self._threads == 1:
            return np.concatenate([*map(batch, starts)], axis=1)
        with ThreadPoolExecutor(self._threads) as pool:
            return np.concatenate([*pool.map(batch, starts)], axis=1)

    def _successive_halving(self, rounds: int, whole: bool) -> dict[int, Array]:
        """Each move's results, the best first. Half of the moves drop out at every stage."""
        alive, tried = choices_in(self.view), dict[int, Array]()
        stages = max(1, math.ceil(math.log2(len(alive))))
        trials = rounds // stages // (self.view.rules.rounds - self.view.round if whole else 1)
        for _ in range(stages):
            results = self._rollouts(alive, self._deals(trials // len(alive)), whole)
            for move, new in zip(alive, results, strict=True):
                tried[move] = np.concatenate([tried[move], new]) if move in tried else new
            alive.sort(key=lambda move: -leads(tried[move][:, FORECAST].mean(0))[self.view.seat])
            alive = alive[: (len(alive) + 1) // 2]
        best = self._likelier_winner(tried, alive[0]) if whole else alive[0]
        return {best: tried[best]} | tried

    def _likelier_winner(self, tried: dict[int, Array], best: int) -> int:
        """A move that clearly wins more often goes before the one with the highest lead."""
        wins = {move: _wins(each, None)[:, self.view.seat] for move, each in tried.items()}
        gains = {
            move: sample_mean(each - wins[best][: len(each)]).among(len(wins)).low
            for move, each in wins.items()
            if len(each) >= ENOUGH_DEALS
        }
        return max(gains, key=gains.__getitem__) if max(gains.values(), default=0) > 0 else best

    def _value(
        self, move: int, best: Array, own: Array, level: Estimate, residuals: Array | None
    ) -> MoveValue:
        """From the deals that a move has shared with the best one, whose chance is `level`."""
        seat, count = self.view.seat, min(len(best), len(own))
        best, own = best[:count], own[:count]
        behind = sample_mean((_wins(best, residuals) - _wins(own, residuals))[:, seat])
        chance = Estimate(*np.clip(level.minus(behind), 0, 1).tolist())
        totals_lost = (best - own)[:, FORECAST]
        lost = sample_mean(leads(totals_lost)[:, seat])
        scores_lost = (best - own)[:, SCORES].mean(axis=0)
        claim = int(np.bincount(own[:, CLAIMS, seat].astype(int)).argmax())
        return MoveValue(move, chance, lost, behind, scores_lost, totals_lost, count, claim)

    def _win_chance(self, results: Array, residuals: Array | None) -> Estimate:
        """The interval holds the error of the deals and that of the residuals."""
        wins = _wins(results, residuals)[:, self.view.seat]
        chance, games = float(wins.mean()), len(wins if residuals is None else residuals)
        spread = chance * (1 - chance)
        variance = wins.var() / len(wins) + (spread - wins.var()) / games
        return effective_proportion(chance, variance, 1, games)

    def _exact_values(self) -> list[MoveValue]:
        """After the game's last move, only the face-down cards are unknown."""
        view, seat = self.view, self.view.seat
        last_move = self.last_round and view._turns_left == 1
        chests_known = view.chests.sum() == view.chest_sizes.sum()
        if not (last_move and chests_known and (listed := self._sampler.enumerated())):
            return []
        self.exact, moves, (deals, weights) = True, choices_in(view), listed
        results = self._rollouts(moves, deals, whole=True)
        wins = (shares(results[:, :, FORECAST])[..., seat] @ weights).round(9)
        means = np.einsum("mdks,d->mks", results, weights)
        own_leads = leads(means[:, FORECAST])[:, seat].round(9)
        order = sorted(range(len(moves)), key=lambda index: (-wins[index], -own_leads[index]))
        return [
            MoveValue(
                moves[index],
                NOTHING.plus(float(wins[index])),
                NOTHING.plus(round(float(own_leads[order[0]] - own_leads[index]), 9)),
                NOTHING.plus(float(wins[order[0]] - wins[index])),
                (means[order[0]] - means[index])[SCORES],
                np.tile((means[order[0]] - means[index])[FORECAST], (FEWEST_DEALS, 1)),
                len(deals),
                int(results[index, 0, CLAIMS, seat]),
            )
            for index in order
        ]


def seat_learned(games: Array, player: Player | None) -> None:
    """Seats `learned` everywhere, with perfect recall. Without a player, the weights stay."""
    is_expanded, seats = bool(games["table"]["rules"]["_expanded"].any()), games["seats"]
    games["choices"] = _address(learned.move, is_expanded)  # which makes the scoring choices too
    seats["_recall"], seats["memory"] = 1, 0
    if player and player.weights:
        seats["_params"][..., : len(player.params)] = list(player.params.values())
        seats["_weights"] = player.weights.address


def leads(scores: Array) -> Array:
    """Each score less the mean of the others, along the last axis."""
    seats = scores.shape[-1]
    return np.asarray((scores * seats - scores.sum(axis=-1, keepdims=True)) / (seats - 1))


def shares(scores: Array) -> Array:
    """Each seat's share of the win, along the last axis."""
    winners = scores == scores.max(axis=-1, keepdims=True)
    return np.asarray(winners / winners.sum(axis=-1, keepdims=True))


def _wins(results: Array, residuals: Array | None) -> Array:
    """By deal and seat. A deal meets the same few residuals whatever the move."""
    forecasts = results[:, FORECAST]
    if residuals is None:
        return shares(forecasts)
    each = min(len(residuals), max(RESIDUALS_PER_FORECAST, len(residuals) // len(forecasts) + 1))
    met = np.arange(len(forecasts) * each).reshape(-1, each) % len(residuals)
    return np.asarray(shares(forecasts[:, None] + residuals[met]).mean(axis=1))


def _forecast(view: View) -> int:
    return int(expected_lead(view) * FORECAST_UNITS)


def _address(function: Choice, is_expanded: bool) -> int:
    return machine_code(function, layout_for(View, is_expanded), (*learned.parameters,)).address
