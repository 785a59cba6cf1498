"""The order of a game. Only `step`, and its two shortcuts, advance one.

    DEAL, a TURN after a turn, SHOW
    for each seat: a STRAY after a stray, TAKE, a JOKER after a joker, HERDS
    ROUND_END, and DEAL again; or after the last round CHESTS, which scores the end, and OVER

TURN, STRAY and JOKER are choices for `table._mover`. The other phases happen by themselves.
"""

from simulator.engine import ending, house, paths, scoring, turns
from simulator.engine.cards import NONE
from simulator.engine.points import best_herd
from simulator.engine.state import GameState, Table
from simulator.native.bits import bit, has
from simulator.native.jit import call, compiled, inlined

DEAL, TURN, SHOW, STRAY, TAKE, JOKER, HERDS, ROUND_END, CHESTS, OVER = range(10)
_CHOICES = bit(TURN) | bit(STRAY) | bit(JOKER)
_EVERY_PHASE = bit(OVER + 1) - 1
KEEP, CASH = range(2)  # what to do with a stray


@compiled
def begin(game: GameState, seed: int, number: int) -> None:
    """Sets up game `number`, given the table size and the rules."""
    turns.set_up(game, seed, number)
    house.give_head_starts(game)
    game.table._phase = DEAL


@inlined
def is_a_choice(phase: int) -> bool:
    return has(_CHOICES, phase)


@inlined
def decide(game: GameState) -> int:
    """Asks the mover's strategy. One without a function for a scoring choice takes the default."""
    table, seat = game.table, game.table._mover
    choices = game.choices[seat]
    if table._phase == TURN:
        address = choices.move
    elif table._phase == STRAY:
        address = choices.cash_stray
    elif table._phase == JOKER:
        address = choices.place_joker
    else:
        return NONE
    return int(call(address, table, game.seats[seat])) if address else default_choice(table)


@inlined
def default_choice(table: Table) -> int:
    """Cash every stray, and put each joker where it adds the most points this round."""
    if table._phase == STRAY:
        return CASH
    return best_herd(table.rules, table.herds[table._mover], table._scoring_herds)


@inlined
@compiled
def step(game: GameState, choice: int) -> None:
    """Plays the present phase. A choice is logged, and then checked."""
    table = game.table
    if is_a_choice(table._phase):
        _log(game, choice)
    if table._phase == TURN:
        turns.make_move(game, table._mover, choice)
        table._phase = TURN if table._turns_left else SHOW
    else:
        _play_between_turns(game, choice, _EVERY_PHASE)


@inlined
def play_turns(game: GameState) -> None:
    """`decide` and `step` for all the turns that are left in the round, in one tight loop."""
    table, seat = game.table, game.table._mover
    while table._turns_left:
        move = call(game.choices[seat].move, table, game.seats[seat])
        _log(game, move)
        seat = turns.make_move(game, seat, move)
    table._phase = SHOW


@inlined
def play_to_a_choice(game: GameState) -> None:
    """`step` for all the phases that happen by themselves, up to the next choice or the end."""
    _play_between_turns(game, NONE, _CHOICES | bit(OVER))


@inlined
def _log(game: GameState, choice: int) -> None:
    game.log[game.logged] = choice
    game.logged += 1


@compiled
def _play_between_turns(game: GameState, choice: int, stops: int) -> None:
    """Up to a phase in the set `stops`. It is kept out of `step`, so that a turn stays cheap."""
    while True:
        game.table._phase = _play_phase(game, choice)
        if has(stops, game.table._phase):
            return


@inlined
def _play_phase(game: GameState, choice: int) -> int:
    """Returns the next."""
    table, phase, seat = game.table, game.table._phase, game.table._mover
    if phase == DEAL:
        turns.deal(game)
        return TURN
    if phase == SHOW:
        turns.show_takes(game)
        if table.rules.house_rules:
            scoring.note_unscored(game)
        return _next_stray(table, 0)
    if phase == STRAY:
        scoring.settle_stray(game, seat, choice)
        return STRAY if table._choices_left else _next_stray(table, seat)
    if phase == TAKE:
        if table.rules.house_rules or table.rules.cards.kinds:
            paths.note_paid_for(game, seat)
        scoring.score_house_rules(game, seat)
        scoring.score_persons(game, seat)
        scoring.raise_animals(game, seat)
        return JOKER if table._choices_left else HERDS
    if phase == JOKER:
        scoring.place_joker(table, seat, choice)
        return JOKER if table._choices_left else HERDS
    if phase == HERDS:
        scoring.score_herds(game, seat)
        scoring.fill_chest(game, seat)
        scoring.score_bonus(game, seat)
        scoring.score_new_cards(game, seat)
        return _next_stray(table, seat + 1) if seat + 1 < table.players else ROUND_END
    if phase == ROUND_END:
        table.round += 1
        if table.round == table.rules.rounds:
            return CHESTS
        house.catch_up(game)
        house.choose_dealer(table)
        house.clear_rows(game)
        return DEAL
    if phase == CHESTS:
        ending.score_end(game)
    return OVER


@inlined
def _next_stray(table: Table, seat: int) -> int:
    table._mover = seat
    scoring.find_stray(table, seat)
    return TAKE if table.stray == NONE else STRAY
