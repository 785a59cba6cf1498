"""A row of figures for each take, from stepping through a finished game's log again."""

from typing import Annotated

from simulator.engine.cards import (
    ANIMAL_JOKER,
    CARDS,
    COLOURS,
    FOLLOWER,
    KINDS,
    MAX_NEW_KINDS,
    ROWS,
    SOURCES,
)
from simulator.engine.new_cards import count_kind
from simulator.engine.phases import OVER, ROUND_END, SHOW, TURN, begin, step
from simulator.engine.state import Array, GameState, dtype_of
from simulator.engine.turns import seats
from simulator.native.jit import compiled, inlined

CARD_COLUMNS = ("1", "2", "3", "animal", "city", "animal_joker", "city_joker", "bonus_joker")


class Take:
    player: int  # by position in the line-up
    turn: int  # how many of the player's cards came before the follower
    row: int
    cards: Annotated[Array, int, len(CARD_COLUMNS)]
    new_cards: Annotated[Array, int, MAX_NEW_KINDS]
    # After the round:
    points: Annotated[Array, int, SOURCES]  # so far
    herds: Annotated[Array, int, COLOURS]
    chest: Annotated[Array, int, COLOURS + 1]
    kept: Annotated[Array, int, MAX_NEW_KINDS]
    # After the game:
    final_score: int
    win: int


TAKE = dtype_of(Take)


@compiled
def list_takes(states: Array, takes: Array) -> None:
    """Fills `takes`, by round and seat, for the game that `states[0]` has just played."""
    state = states[0]
    game, table = state.game, state.game.table
    begin(game, state.seed, state.number)
    while table._phase != OVER:
        phase, mover, played = table._phase, table._mover, table.round
        choice = game.log[game.logged]
        step(game, choice)
        if phase == TURN and choice // ROWS == FOLLOWER:
            takes[played, mover].turn = table.rules.hand - table.cards_left[mover]
        for seat in seats(table):
            if phase == SHOW:
                _note_cards(takes[played, seat], game, seat)
            elif phase == ROUND_END:
                _note_gains(takes[played, seat], game, seat)
    for played in range(len(takes)):
        for seat in seats(table):
            take = takes[played, seat]
            take.player, take.win = state.scratch.lineup[seat], state.scratch.wins[seat]
            take.final_score = table.scores[seat]


@inlined
def _note_cards(take: Take, game: GameState, seat: int) -> None:
    take.row = game.table.follower_rows[seat]
    for card in range(CARDS):
        kind = card % KINDS if card < ANIMAL_JOKER else KINDS + card - ANIMAL_JOKER
        take.cards[kind] += game.table.takes[seat, card]
    for kind in range(game.table.rules.cards.kinds):
        take.new_cards[kind] = count_kind(game.table.takes[seat], kind)


@inlined
def _note_gains(take: Take, game: GameState, seat: int) -> None:
    for source in range(SOURCES):
        take.points[source] = game.table._points[seat, source]
    for colour in range(COLOURS):
        take.herds[colour] = game.table.herds[seat, colour]
    for slot in range(COLOURS + 1):
        take.chest[slot] = game.chests[seat, slot]
    for kind in range(game.table.rules.cards.kinds):
        take.kept[kind] = game.table.kept[seat, kind]
