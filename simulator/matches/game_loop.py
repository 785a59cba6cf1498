"""The game loop: plays a chunk of a match's games, and counts them."""

from typing import Annotated

from simulator.engine.cards import MAX_NEW_KINDS, MAX_PLAYERS, SOURCES
from simulator.engine.new_cards import count_kind
from simulator.engine.phases import OVER, SHOW, TAKE, begin, decide, step
from simulator.engine.state import MAX_PARAMETERS, Array, Choices, GameState, dtype_of
from simulator.engine.turns import seats
from simulator.matches.gifts import Gifts, count_gifts, draw_gifts, give_cards
from simulator.matches.tallies import Counts, Notes, count_game, watch_game, watch_step
from simulator.native.jit import compiled, inlined

SEATINGS = 120  # a whole number of rotations at every table size
RESULT_COLUMNS = 3 + SOURCES + MAX_NEW_KINDS  # seat, win, score, points by source, new cards


class Chunk:
    """A match as the engine takes it, with room to play it in."""

    seed: int
    number: int  # of the game being played
    seatings: Annotated[Array, int, SEATINGS, MAX_PLAYERS]
    choices: Annotated[Array, Choices, MAX_PLAYERS]  # by position in the line-up
    params: Annotated[Array, float, MAX_PLAYERS, MAX_PARAMETERS]
    recall: Annotated[Array, float, MAX_PLAYERS]
    weights: Annotated[Array, int, MAX_PLAYERS]
    watched: int
    game: GameState
    notes: Notes
    gifts: Gifts
    counts: Counts


CHUNK = dtype_of(Chunk)


@compiled
def play_games(chunks: Array, start: int, stop: int, results: Array) -> None:
    """Plays games `start` to `stop` - 1 in `chunks[0]`, listing them in `results` if any."""
    chunk = chunks[0]
    for number in range(start, stop):
        chunk.number = number
        take_seats(chunk)
        _play_game(chunk, len(results) > 0)
        count_game(chunk.counts, chunk.game, chunk.notes)
        if chunk.watched:
            watch_game(chunk.counts, chunk.game, chunk.notes)
        if chunk.gifts.kinds:
            count_gifts(chunk.counts, chunk.gifts, chunk.game, chunk.notes)
        if len(results):
            _list_game(chunk, results[number - start])


@inlined
def take_seats(chunk: Chunk) -> None:
    for seat in seats(chunk.game.table):
        position = chunk.notes.lineup[seat] = chunk.seatings[chunk.number % SEATINGS, seat]
        chunk.game.choices[seat] = chunk.choices[position]
        player = chunk.game.seats[seat]
        player._recall, player._weights = chunk.recall[position], chunk.weights[position]
        for index in range(MAX_PARAMETERS):
            player._params[index] = chunk.params[position, index]


@inlined
def _play_game(chunk: Chunk, is_listed: bool) -> None:
    game, table = chunk.game, chunk.game.table
    begin(game, chunk.seed, chunk.number)
    draw_gifts(chunk.gifts, game)
    while table._phase != OVER:
        phase, seat, choice = table._phase, table._mover, decide(game)
        if phase == TAKE and chunk.gifts.kinds:
            give_cards(chunk.gifts, game)
        step(game, choice)
        if chunk.watched:
            watch_step(chunk.counts, game, chunk.notes, phase, seat, choice)
        if is_listed and phase == SHOW:
            _note_new_cards(chunk)


@inlined
def _note_new_cards(chunk: Chunk) -> None:
    table, taken = chunk.game.table, chunk.notes.new_cards
    for seat in seats(table):
        for kind in range(table.rules.cards.kinds):
            earlier = taken[seat, kind] if table.round else 0
            taken[seat, kind] = earlier + count_kind(table.takes[seat], kind)


@inlined
def _list_game(chunk: Chunk, results: Array) -> None:
    for seat in seats(chunk.game.table):
        result = results[chunk.notes.lineup[seat]]
        result[0], result[1] = seat, chunk.notes.wins[seat]
        result[2] = chunk.game.table.scores[seat]
        for source in range(SOURCES):
            result[3 + source] = chunk.game.table._points[seat, source]
        for kind in range(MAX_NEW_KINDS):
            result[3 + SOURCES + kind] = chunk.notes.new_cards[seat, kind]
