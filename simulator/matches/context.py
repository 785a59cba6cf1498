"""Copies a match's rules and players into the arrays that the compiled game loop reads."""

from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np

from simulator.engine.state import Array
from simulator.engine.turns import IllegalChoice
from simulator.errors import PluginError, describe
from simulator.game.position import Position, choices_made
from simulator.matches.extra_cards import write_extra_cards
from simulator.matches.game_loop import GAME_RESULT, MATCH_STATE, play_games, take_seats
from simulator.matches.match import Match, seatings
from simulator.native.jit import compiled
from simulator.plugins.dispatch import Dispatch, Fault, illegal_choice
from simulator.plugins.house_rule import HouseRule
from simulator.plugins.seeding import seeded_random

NO_RESULTS = np.zeros((0, 0), GAME_RESULT)


@cache
def load_engine() -> None:
    play_games(np.zeros(1, MATCH_STATE), 0, 0, NO_RESULTS)


class MatchContext:
    def __init__(self, match: Match, interpreted: bool = False) -> None:
        load_engine()
        self.match, self.dispatch = match, Dispatch(match.rules, match.lineup, interpreted)
        self.states = np.zeros(1, MATCH_STATE)
        self.state = state = self.states[0]
        self.game, players = state["game"], len(match.lineup)
        state["seed"], state["detailed"] = match.seed, match.detailed
        if match.extra_cards:
            write_extra_cards(state["extra_cards"], match.rules, players)
        state["seatings"][:, :players] = seatings(players)
        self.game["table"]["players"] = players
        match.rules.write(self.game["table"]["rules"], players)
        for position, player in enumerate(match.lineup):
            state["recall"][position] = player.params["recall"]
            state["weights"][position] = player.weights.address if player.weights else 0
            state["params"][position, : len(player.params)] = list(player.params.values())

    @property
    def notices(self) -> list[str]:
        return self.dispatch.notices

    def position(self, number: int) -> Position:
        """The beginning of a game, with the players in their seats, for Python to step."""
        self._connect(self.dispatch)
        self.state["number"] = number
        _take_seats(self.states)
        games = self.states["game"].copy()
        return Position(self.match.rules, games, self.match.seed, number, self.dispatch)

    def play(self, start: int, stop: int, results: Array = NO_RESULTS) -> None:
        """Plays and counts these games. A plug-in's error names the game, and ends them."""
        counts = self.state["counts"].copy()
        if stop - start > 1 and not self.dispatch.uses_random:
            self._connect(self.dispatch)
            with suppress(Exception):  # then one at a time, to find the game that fails
                return self._run(start, stop, results)
            self.state["counts"] = counts
        for number in range(start, stop):
            work = partial(
                self._play_one, number, self.state["counts"].copy(), results[number - start :]
            )
            try:
                self.dispatch.run(work)
            except Exception as error:
                raise PluginError(self._explain(error)) from None
        return None

    def _play_one(self, number: int, counts: Any, results: Array, dispatch: Dispatch) -> None:
        self._connect(dispatch)
        self.state["counts"] = counts
        with seeded_random(dispatch, f"{self.match.seed} {number}"):
            self._run(number, number + 1, results)

    def _run(self, start: int, stop: int, results: Array) -> None:
        play_games(self.states, start, stop, results)

    def _connect(self, dispatch: Dispatch) -> None:
        dispatch.write_house_rules(self.game["table"]["rules"])
        self.state["choices"][: len(dispatch.choices)] = dispatch.choices

    def _explain(self, error: Exception) -> str:
        table = self.game["table"]
        who = f"strategy {self.match.labels[self.state['scratch']['lineup'][table['_mover']]]}"
        cause = describe(error)
        if isinstance(error, IllegalChoice):
            cause = illegal_choice(self.match.rules, table, choices_made(self.game)[-1])
        elif isinstance(error, Fault):
            cause = error.cause
            who = f"house rule {error.owner.name}" if isinstance(error.owner, HouseRule) else who
        return f"The {who} failed in game {self.state['number']}: {cause}."


@compiled
def _take_seats(states: Array) -> None:
    take_seats(states[0])
