"""Real positions, reached by stepping the engine with random moves."""

import numpy as np

from simulator.engine import phases
from simulator.engine.view import View
from simulator.matches.blocks import Stage
from simulator.native.jit import call, compiled
from simulator.native.window import Parameters
from simulator.players import helpers


@compiled
def compiled_move(game, address):
    return call(address, game.table, game.seats[game.table._mover])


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
    phases.begin(game, 0, number)
    while game["table"]["round"] < rounds:
        if game["table"]["_phase"] == phases.TURN:
            yield stage
            choice = chance.choice(helpers.legal_moves(view_in(game, match.lineup[0])))
        else:
            choice = phases.default_choice(view_in(game, match.lineup[0]))
        phases.step(game, int(choice))
