"""The game loop: plays a block of a match's games, and counts them."""

from typing import Annotated

from simulator.engine.cards import MAX_NEW_KINDS, MAX_PLAYERS, SOURCES
from simulator.engine.new_cards import count_kind
from simulator.engine.phases import (
    OVER,
    ROUND_END,
    SHOW,
    TAKE,
    TURN,
    begin,
    decide,
    is_a_choice,
    play_to_a_choice,
    play_turns,
    step,
)
from simulator.engine.state import MAX_PARAMETERS, Array, Choices, GameState, dtype_of
from simulator.engine.turns import seats
from simulator.matches.extra_cards import (
    ExtraCards,
    count_extra_cards,
    draw_extra_cards,
    give_cards,
)
from simulator.matches.new_card_tallies import count_new_cards
from simulator.matches.tallies import (
    Counts,
    Scratch,
    count_claims,
    count_details,
    count_game,
    note_round,
)
from simulator.native.jit import compiled, inlined

SEATINGS = 120  # a whole number of rotations at every table size


class GameResult:
    """Of one player."""

    seat: int
    win: int
    score: int
    points: Annotated[Array, int, SOURCES]
    new_cards: Annotated[Array, int, MAX_NEW_KINDS]


class MatchState:
    """A match as the engine takes it, with room to play it in."""

    seed: int
    number: int  # of the game being played
    seatings: Annotated[Array, int, SEATINGS, MAX_PLAYERS]
    choices: Annotated[Array, Choices, MAX_PLAYERS]  # by position in the line-up
    params: Annotated[Array, float, MAX_PLAYERS, MAX_PARAMETERS]
    recall: Annotated[Array, float, MAX_PLAYERS]
    weights: Annotated[Array, int, MAX_PLAYERS]
    detailed: int
    game: GameState
    scratch: Scratch
    extra_cards: ExtraCards
    counts: Counts


GAME_RESULT, MATCH_STATE = dtype_of(GameResult), dtype_of(MatchState)


@compiled
def play_games(states: Array, start: int, stop: int, results: Array) -> None:
    """Plays games `start` to `stop` - 1 in `states[0]`, listing them in `results` if any."""
    state = states[0]
    for number in range(start, stop):
        state.number = number
        take_seats(state)
        _play_game(state, len(results) > 0)
        count_game(state.counts, state.game, state.scratch)
        if state.detailed:
            count_details(state.counts, state.game, state.scratch)
        if state.extra_cards.kinds:
            count_extra_cards(state.counts, state.extra_cards, state.game, state.scratch)
        if len(results):
            _list_game(state, results[number - start])


@inlined
def take_seats(state: MatchState) -> None:
    for seat in seats(state.game.table):
        position = state.scratch.lineup[seat] = state.seatings[state.number % SEATINGS, seat]
        state.game.choices[seat] = state.choices[position]
        player = state.game.seats[seat]
        player._recall, player._weights = state.recall[position], state.weights[position]
        for index in range(MAX_PARAMETERS):
            player._params[index] = state.params[position, index]


@inlined
def _play_game(state: MatchState, is_listed: bool) -> None:
    game, table = state.game, state.game.table
    begin(game, state.seed, state.number)
    draw_extra_cards(state.extra_cards, game)
    is_followed = is_listed or state.detailed or state.extra_cards.kinds > 0
    follows_turns = state.detailed and table.rules.cards.kinds > 0
    while table._phase != OVER:
        if table._phase == TURN and not follows_turns:
            play_turns(game)
        elif is_followed or is_a_choice(table._phase):
            _play_phase(state, is_listed)
        else:
            play_to_a_choice(game)


@inlined
def _play_phase(state: MatchState, is_listed: bool) -> None:
    game, phase = state.game, state.game.table._phase
    if phase == TAKE and state.extra_cards.kinds:
        give_cards(state.extra_cards, game)
    seat, choice = game.table._mover, decide(game)
    step(game, choice)
    if state.detailed:
        if phase == SHOW:
            count_claims(state.counts, game)
        elif phase == ROUND_END:
            note_round(game, state.scratch)
        if game.table.rules.cards.kinds:
            count_new_cards(state.counts, game, state.scratch, phase, seat, choice)
    if is_listed and phase == SHOW:
        _note_new_cards(state)


@inlined
def _note_new_cards(state: MatchState) -> None:
    table, taken = state.game.table, state.scratch.new_cards
    for seat in seats(table):
        for kind in range(table.rules.cards.kinds):
            earlier = taken[seat, kind] if table.round else 0
            taken[seat, kind] = earlier + count_kind(table.takes[seat], kind)


@inlined
def _list_game(state: MatchState, results: Array) -> None:
    for seat in seats(state.game.table):
        result = results[state.scratch.lineup[seat]]
        result.seat, result.win = seat, state.scratch.wins[seat]
        result.score = state.game.table.scores[seat]
        for source in range(SOURCES):
            result.points[source] = state.game.table._points[seat, source]
        for kind in range(MAX_NEW_KINDS):
            result.new_cards[kind] = state.scratch.new_cards[seat, kind]
