"""Rollouts: making a move in a determinized game, and playing on."""

from collections.abc import Callable
from typing import Any

import numpy as np

from simulator.engine.cards import NONE
from simulator.engine.phases import OVER, ROUND_END, TURN, decide, step
from simulator.engine.state import GAME, Array, GameState
from simulator.engine.turns import seats
from simulator.engine.view import View
from simulator.native.bits import bit, has
from simulator.native.jit import call, compiled, inlined
from simulator.native.record_view import rebound
from simulator.toolkit.determinization import determinize, determinize_with

SCORES, CLAIMS, FORECAST, RESULTS = range(4)  # what `rollouts` gives for each seat
FORECAST_UNITS = 1000  # in a point, since a function called by address returns a whole number
_TURNS, _ROUND, _GAME = bit(TURN), ~bit(ROUND_END), ~bit(OVER)  # sets of phases


@inlined
def _rollout(game: Any, phases: int, choose: Callable[..., int], *arguments: Any) -> None:
    """Steps the game with `choose(game, *arguments)`, for as long as it is in these phases."""
    while has(phases, game["table"]["_phase"]):
        step(game, choose(game, *arguments))


@inlined
def play_out(
    view: View, move: int, world: int, policy: Callable[[View], int], judge: Callable[[View], float]
) -> float:
    """Makes a move in a copy of the game, and lets `policy` play every seat to the round's end.

    The cards that you cannot see are dealt at random, the same way for the same `world` number.
    With the takes shown but not yet scored, `judge` values each seat from its own view. The result
    is your value less the mean of the others'.
    """
    games = np.empty(1, GAME)
    game = games[0]
    determinize(game, view._table, view._seat, world)
    step(game, move)
    _rollout(game, _TURNS, _by_policy, view, policy)
    step(game, move)  # shows the takes
    lead = 0.0
    for seat in range(view.players):
        value = judge(rebound(view, game["table"], game["seats"][seat]))
        lead += value if seat == view.seat else -value / (view.players - 1)
    _keep_alive(games)
    return lead


@inlined
def _by_policy(game: Any, view: View, policy: Callable[[View], int]) -> int:
    return policy(rebound(view, game["table"], game["seats"][game["table"]["_mover"]]))


@compiled
def _keep_alive(games: Array) -> None:
    """numba frees an array after its last mention, even while its records are in use."""


@compiled
def rollouts(
    games: Array, observer: int, moves: Array, deals: Array, seed: int, judge: int, results: Array
) -> None:
    """Makes each move on each deal, and plays on with the strategies seated in `games[1]`.

    `games[0]` holds the table and, as its first seat, the player whose view it is. The move NONE
    is left to the strategy. `results`, by move and deal, gets this round's CLAIMS, the SCORES
    after it, and a FORECAST of the final ones, up to a constant. Without a `judge` or a next round,
    the game is played to its end, and the forecast is the final score.
    """
    game, table = games[1], games[1].table
    for deal in range(len(deals)):
        for index in range(len(moves)):
            determinize_with(
                game, games[0].table, games[0].seats[0], observer, seed + deal, deals[deal]
            )
            if moves[index] != NONE:
                step(game, moves[index])
            _rollout(game, _ROUND, decide)
            step(game, NONE)
            result = results[index, deal]
            for seat in seats(table):
                result[SCORES, seat] = table.scores[seat]
                result[CLAIMS, seat] = table.follower_rows[seat]
            _forecast(game, judge, result[FORECAST])


@inlined
def _forecast(game: GameState, judge: int, scores: Array) -> None:
    """`judge` estimates a seat's lead just after it has chosen its first move of the next round."""
    table = game.table
    if judge and table.round < table.rules.rounds:
        step(game, NONE)  # deals
        for _ in seats(table):
            move = decide(game)
            lead = call(judge, table, game.seats[table._mover]) / FORECAST_UNITS
            scores[table._mover] = lead * (table.players - 1) / table.players
            step(game, move)
    else:
        _rollout(game, _GAME, decide)
        for seat in seats(table):
            scores[seat] = table.scores[seat]
