"""Real positions, reached by stepping the engine with random moves."""

import numpy as np

from simulator.engine import scoring, turns
from simulator.engine.view import Parameters, View, view_of
from simulator.matches.blocks import Stage
from simulator.native.jit import call, compiled
from simulator.players import helpers


@compiled
def _start(game, number):
    turns.set_up(game, 0, number)
    turns.deal(game)


@compiled
def _next_round(game):
    turns.show_takes(game)
    for seat in range(game.table.players):
        scoring.score_take(game, seat)
    game.table.round += 1
    turns.deal(game)


@compiled
def compiled_move(game, address):
    return call(address, view_of(game.table, game.seats[game.table._mover]))


def view_in(game, player):
    return View(game["table"], game["seats"][game["table"]["_mover"]], Parameters(player.params))


def positions(match, number=0, rounds=3):
    """The stage before each turn, with the line-up's first player in every seat."""
    stage, chance = Stage(match), np.random.default_rng(number)
    game = stage.game
    game["seats"]["_params"], game["seats"]["_recall"] = (
        stage.chunk["params"][0],
        stage.chunk["recall"][0],
    )
    _start(game, number)
    for _ in range(rounds):
        while game["table"]["_turns_left"]:
            yield stage
            turns.make_move(
                game, int(chance.choice(helpers.legal_moves(view_in(game, match.lineup[0]))))
            )
        _next_round(game)
