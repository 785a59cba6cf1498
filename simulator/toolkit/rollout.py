"""Playing on in games that are imagined from one player's view alone."""

from collections.abc import Callable

import numpy as np

from simulator.engine.cards import CARDS, COLOURS, FOLLOWER, MAX_DECK, NONE, ROWS
from simulator.engine.phases import OVER, TURN, decide, step
from simulator.engine.rng import below, seed_stream
from simulator.engine.state import (
    GAME,
    LAID_CARD,
    MAX_PARAMETERS,
    MEMORY,
    Array,
    GameState,
    Seat,
    Table,
)
from simulator.engine.turns import note_laid, pick_up, seats
from simulator.engine.view import View
from simulator.native.bits import just
from simulator.native.jit import call, compiled, inlined
from simulator.native.record_view import rebound

SCORES, CLAIMS, FORECAST, RESULTS = range(4)  # what `try_moves` tells of each seat
FORECAST_UNITS = 1000  # in a point, since an address answers in whole numbers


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
        step(game, policy(rebound(view, table, seats[table["_mover"]])))
    step(game, move)  # shows the takes
    lead = 0.0
    for seat in range(view.players):
        value = judge(rebound(view, table, seats[seat]))
        lead += value if seat == view.seat else -value / (view.players - 1)
    _hold(games)
    return lead


@compiled
def _hold(games: Array) -> None:
    """numba frees an array after its last mention, even while its records are in use."""


@compiled
def imagine(game: GameState, table: Table, me: Seat, world: int) -> None:
    """Fills `game` with a round that agrees with everything that `me` knows."""
    _set_table(game, table, world)
    _seat_players(game, me, me.seat, world, _gather_unseen(game, me), True)


@compiled
def try_moves(
    games: Array, knower: int, moves: Array, deals: Array, first: int, judge: int, results: Array
) -> None:
    """Makes each move on each deal, and plays on with the choices that `games[1]` holds.

    `games[0]` holds the table and, as its first seat, the player who does the imagining. Only if
    that is the `knower` are its own cards kept. A deal lists the hidden cards, the last to be drawn
    first, and then the pile. The move NONE is left to the strategy.

    `results`, by move and deal, gets this round's CLAIMS, the SCORES after it, and a FORECAST of
    the final ones, up to a constant. That comes from each seat's lead as `judge` estimates it, just
    after the seat has chosen its first move of the next round. Without a judge or a next round, the
    game is played to its end.
    """
    table, me, game = games[0].table, games[0].seats[0], games[1]
    rules = table.rules
    dealt = rules.opening + (table.round + 1) * table.players * rules.hand
    hidden = deals.shape[1] - (_total(rules.deck) - dealt)
    for deal in range(len(deals)):
        for index in range(len(moves)):
            _set_table(game, table, first + deal)
            _stack_deal(game, me, knower, deals[deal], dealt - hidden)
            _seat_players(game, me, knower, first + deal, dealt, False)
            _fill_chests(game, me)
            if moves[index] != NONE:
                step(game, moves[index])
            _play_on(game, judge, results[index, deal])


@inlined
def _play_on(game: GameState, judge: int, result: Array) -> None:
    table, present, judged = game.table, game.table.round, 0
    while table._phase != OVER and judged < table.players:
        before, choice = table.round, decide(game)
        if judge and table._phase == TURN and table.round > present:
            lead = call(judge, table, game.seats[table._mover]) / FORECAST_UNITS
            result[FORECAST, table._mover] = lead * (table.players - 1) / table.players
            judged += 1
        step(game, choice)
        if before == present < table.round:
            for seat in seats(table):
                result[SCORES, seat] = table.scores[seat]
                result[CLAIMS, seat] = table.follower_rows[seat]
    for seat in range(0 if judged else table.players):
        result[FORECAST, seat] = table.scores[seat]


@inlined
def _total(counts: Array) -> int:
    total = 0
    for index in range(len(counts)):
        total += counts[index]
    return total


@inlined
def _set_table(game: GameState, table: Table, world: int) -> None:
    game.table, game.logged = table, 0
    seed_stream(game.stream, world, table.round, MAX_DECK)


@inlined
def _stack_deal(game: GameState, me: Seat, knower: int, cards: Array, start: int) -> None:
    """Puts a deal in the pile. Any unseen card that is not in it has left the game."""
    unshown = game.table._unshown
    for card in range(CARDS):
        unshown[card] = 0 if knower == NONE else me.hand[card] + me._cleared[card]
    for index in range(0 if knower == NONE else me._laid_count):
        unshown[me._laid[index, LAID_CARD]] += 1
    for index in range(len(cards)):
        game.pile[start + index] = cards[index]
        unshown[cards[index]] += 1


@inlined
def _fill_chests(game: GameState, me: Seat) -> None:
    """A city whose colour is not remembered gets one by chance."""
    for seat in seats(game.table):
        for slot in range(COLOURS + 1):
            game.chests[seat, slot] = me.chests[seat, slot]
        for _ in range(game.table.chest_sizes[seat] - _total(me.chests[seat])):
            game.chests[seat, below(game.stream, COLOURS)] += 1


@inlined
def _seat_players(
    game: GameState, me: Seat, knower: int, world: int, left: int, shuffle: bool
) -> None:
    """Gives every seat but the knower's its hidden cards, from the first `left` of the pile."""
    table = game.table
    for seat in range(table.players):
        player = game.seats[seat]
        _think_like(player, me)
        player.seat = seat
        seed_stream(player._stream, world, table.round, seat)
        player._held = just(FOLLOWER, when=table.follower_rows[seat] == NONE)
        if seat == knower:
            _copy_secrets(player, me)
            continue
        for _ in range(table.cards_left[seat]):
            left -= 1
            pick_up(player, _draw(game, left, shuffle))
        for row in range(ROWS):
            for behind in range(table._followers_in[row] + 1):
                claimant = table.followers[row, behind]
                unclaimed = table.face_down[seat, row]
                for _ in range(
                    unclaimed if claimant == NONE else table.face_down_taken[seat, claimant]
                ):
                    left -= 1
                    note_laid(player, _draw(game, left, shuffle), row, behind)


@inlined
def _gather_unseen(game: GameState, me: Seat) -> int:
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
def _draw(game: GameState, last: int, shuffle: bool) -> int:
    place = below(game.stream, last + 1) if shuffle else last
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
