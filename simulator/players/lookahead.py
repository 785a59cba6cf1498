"""Playing out a round that is imagined from one player's view alone."""

from collections.abc import Callable

import numpy as np

from simulator.engine.cards import CARDS, COLOURS, FOLLOWER, MAX_DECK, NONE, ROWS
from simulator.engine.chance import below, seed_stream
from simulator.engine.phases import TURN, step
from simulator.engine.state import GAME, LAID_CARD, MAX_PARAMETERS, MEMORY, Array, Game, Seat, Table
from simulator.engine.turns import note_laid, pick_up
from simulator.engine.view import View
from simulator.native.jit import compiled, inlined
from simulator.native.window import moved


@inlined
def play_out(
    view: View, move: int, world: int, policy: Callable[[View], int], judge: Callable[[View], float]
) -> float:
    """Makes a move in an imagined game, and lets `policy` play every seat to the round's end.

    The cards that you cannot see are dealt at random, the same way for the same `world` number.
    With the takes shown but not yet scored, `judge` values each seat from its own view. The result
    is your value less the mean of the others'.
    """
    games = np.empty(1, GAME)
    game = games[0]
    table, seats = game["table"], game["seats"]
    imagine(game, view._table, view._seat, world)
    step(game, move)
    while table["_phase"] == TURN:
        step(game, policy(moved(view, table, seats[table["_mover"]])))
    step(game, move)  # shows the takes
    lead = 0.0
    for seat in range(view.players):
        value = judge(moved(view, table, seats[seat]))
        lead += value if seat == view.seat else -value / (view.players - 1)
    _hold(games)
    return lead


@compiled
def _hold(games: Array) -> None:
    """numba frees an array after its last mention, even while its records are in use."""


@compiled
def imagine(game: Game, table: Table, me: Seat, world: int) -> None:
    """Fills `game` with a position that agrees with everything that `me` knows."""
    game.table, game.logged = table, 0
    seed_stream(game.stream, world, table.round, MAX_DECK)
    left = _gather_unseen(game, me)
    for seat in range(table.players):
        player = game.seats[seat]
        _think_like(player, me)
        player.seat = seat
        seed_stream(player._stream, world, table.round, seat)
        player._held = (table.follower_rows[seat] == NONE) << FOLLOWER
        if seat == me.seat:
            _copy_secrets(player, me)
            continue
        for _ in range(table.cards_left[seat]):
            left -= 1
            pick_up(player, _draw(game, left))
        for row in range(ROWS):
            for behind in range(table._followers_in[row] + 1):
                claimant = table.followers[row, behind]
                unclaimed = table.face_down[seat, row]
                for _ in range(
                    unclaimed if claimant == NONE else table.face_down_taken[seat, claimant]
                ):
                    left -= 1
                    note_laid(player, _draw(game, left), row, behind)


@inlined
def _gather_unseen(game: Game, me: Seat) -> int:
    for card in range(CARDS):
        me._take[card] = game.table._unshown[card] - me.hand[card] - me._cleared[card]
    for index in range(me._laid_count):
        me._take[me._laid[index, LAID_CARD]] -= 1
    size = 0
    for card in range(CARDS):
        for _ in range(me._take[card]):
            game.pile[size] = card
            size += 1
    return size


@inlined
def _draw(game: Game, last: int) -> int:
    place = below(game.stream, last + 1)
    card: int = game.pile[place]
    game.pile[place] = game.pile[last]
    return card


@inlined
def _think_like(player: Seat, me: Seat) -> None:
    player._laid_count, player._weights, player._recall = 0, me._weights, me._recall
    for card in range(CARDS):
        player.hand[card] = player._cleared[card] = 0
    for slot in range(MEMORY):
        player.memory[slot] = 0
    for index in range(MAX_PARAMETERS):
        player._params[index] = me._params[index]
    for owner in range(len(me.chests)):
        for slot in range(COLOURS + 1):
            player.chests[owner, slot] = me.chests[owner, slot]


@inlined
def _copy_secrets(player: Seat, me: Seat) -> None:
    player._held = me._held
    for card in range(CARDS):
        player.hand[card], player._cleared[card] = me.hand[card], me._cleared[card]
    for slot in range(MEMORY):
        player.memory[slot] = me.memory[slot]
    for index in range(me._laid_count):
        note_laid(player, me._laid[index, 0], me._laid[index, 1], me._laid[index, 2])
