"""What a worker does: hands a match to the engine, and plays a block of its games."""

import ctypes
import operator
import pickle
import random
import sys
import threading
import time
import zlib
from contextlib import redirect_stdout
from itertools import cycle, islice, permutations
from typing import Any, NamedTuple

import numpy as np

from simulator.engine.cards import CARD_NAMES, FOLLOWER, NONE, ROWS
from simulator.engine.cards import COLOUR_NAMES as ROW_NAMES
from simulator.engine.state import Array
from simulator.engine.turns import IllegalChoice
from simulator.engine.view import View
from simulator.errors import RunError
from simulator.matches.games import CHUNK, RESULT_COLUMNS, SEATINGS, play_games, take_seats
from simulator.matches.match import Match
from simulator.native.jit import compiled
from simulator.native.window import Parameters
from simulator.players.compiler import compile_choice
from simulator.players.plugins import describe
from simulator.players.strategy import Choice, Player
from simulator.position import Position

# numba's calling convention for `(view) -> int`: status = f(&result, &exception, table, seat)
_Bridge = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 3)
_global_generators = threading.Lock()
_UNLISTED = np.zeros((0, 0, 0), np.int64)


class Block(NamedTuple):
    counts: list[int]
    results: Array  # by game and position in the line-up; empty unless asked for
    notices: list[str]
    seconds: float


def play_block(pickled: bytes, start: int, stop: int, listed: bool = False) -> Block:
    stage = Stage(pickle.loads(pickled))
    results = np.zeros(((stop - start) * listed, len(stage.match.lineup), RESULT_COLUMNS), np.int64)
    began = time.perf_counter()
    if fault := stage.play(start, stop, results):
        command = stage.match.replay_command(int(stage.chunk["number"]))
        raise RunError(f"{fault}\nSee the game up to that point with: {command}")
    seconds = time.perf_counter() - began
    counts = np.frombuffer(stage.chunk["counts"].tobytes(), np.int64)
    return Block(np.trim_zeros(counts, "b").tolist(), results, stage.notices, seconds)


def load_engine() -> None:
    play_games(np.zeros(1, CHUNK), 0, 0, _UNLISTED)


class Stage:
    """A match, set out in the engine's records."""

    def __init__(self, match: Match, interpreted: bool = False) -> None:
        load_engine()
        self.match, self.interpreted = match, interpreted
        self.notices: list[str] = []
        self.raised: BaseException | None = None
        self._bridges: list[Any] = []
        self._uses_random = interpreted
        self._chunks = np.zeros(1, CHUNK)
        self.chunk = chunk = self._chunks[0]
        self.game, players = chunk["game"], len(match.lineup)
        chunk["seed"], chunk["watched"] = match.seed, match.watched
        chunk["gift_kind"], chunk["gift_round"], chunk["gift_fits"] = match.gift
        chunk["seatings"][:, :players] = _seatings(players)
        self.game["table"]["players"] = players
        match.rules.write(rules := self.game["table"]["rules"], players)
        rules["head_starts"][: len(match.head_starts)] += np.array(match.head_starts, int)
        for position, player in enumerate(match.lineup):
            chunk["recall"][position] = player.params["recall"]
            chunk["weights"][position] = player.weights.address if player.weights else 0
            chunk["params"][position, : len(player.params)] = list(player.params.values())
            for choice in ("move", "cash_stray", "place_joker"):
                if function := getattr(player.strategy, choice):
                    address = self._address(player, function, choice == "cash_stray")
                    chunk["choices"][position][choice] = address

    def _address(self, player: Player, function: Choice, yes_or_no: bool) -> int:
        address, obstacle, draws = compile_choice(function, tuple(player.params), yes_or_no)
        self._uses_random |= draws
        if obstacle:
            self.notices.append(f"{player.strategy.name} runs interpreted, so slower: {obstacle}.")
        if address and not (self.interpreted and player.strategy.plugin):
            return int(address)
        seats, params = self.game["seats"], Parameters(player.params)
        views = {
            seats[seat:].ctypes.data: View(self.game["table"], seats[seat], params)
            for seat in range(len(seats))
        }

        def bridge(result: Any, _exception: int, _table: int, seat: int) -> int:
            try:
                result[0] = _whole_number(function(views[seat]), yes_or_no)
            except BaseException as error:
                self.raised, result[0] = error, NONE  # never legal, so the engine stops
            return 0

        self._bridges.append(_Bridge(bridge))
        return ctypes.cast(self._bridges[-1], ctypes.c_void_p).value or 0

    def position(self, number: int) -> Position:
        """The beginning of a game, with the players in their seats, for Python to step."""
        self.chunk["number"] = number
        take_seats(self._chunks.view(np.recarray)[0])
        return Position(self.match.rules, self.game, self.match.seed, number)

    def play(self, start: int, stop: int, results: Array = _UNLISTED) -> str:
        """Plays the games, up to a strategy's first fault. Returns its description, if any."""
        try:
            if self._uses_random:
                self._play_seeded(start, stop, results)
            else:
                play_games(self._chunks, start, stop, results)
        except Exception as error:
            return self._fault(error)
        return ""

    def _play_seeded(self, start: int, stop: int, results: Array) -> None:
        """Keeps each game a pure function of its number, even if a strategy uses `random`."""
        with _global_generators, redirect_stdout(sys.stderr):
            for number in range(start, stop):
                seed = zlib.crc32(f"{self.match.seed} {number}".encode())
                _seed_generators(seed)
                if self._bridges:
                    _seed_generators.py_func(seed)  # type: ignore[attr-defined]
                play_games(self._chunks, number, number + 1, results[number - start :])

    def _fault(self, error: Exception) -> str:
        number, table = int(self.chunk["number"]), self.game["table"]
        position = self.chunk["notes"]["lineup"][table["_mover"]]
        plugin = self.match.lineup[position].strategy.plugin
        if isinstance(error, IllegalChoice) and not self.raised:
            cause = _illegal(table, int(self.game["log"][self.game["logged"] - 1]))
        elif plugin and self.raised:
            cause = plugin.explain(self.raised)
        else:
            cause = describe(error)
            if plugin and not self.interpreted:  # only the interpreter can name the line
                again = Stage(self.match, interpreted=True)
                again.play(number, number + 1)
                cause = plugin.explain(again.raised) if again.raised else cause
        return f"The strategy {self.match.labels[position]} failed in game {number}: {cause}."


def _illegal(table: Any, choice: int) -> str:
    if table["stray"] != NONE:
        return f"its cash_stray gave the illegal answer {choice}; return True or False"
    if not table["_turns_left"]:
        return f"its place_joker gave the illegal colour {choice}; return that of one of its herds"
    card, row = divmod(choice, ROWS)
    meaning = (
        f"{CARD_NAMES[card]} to the {ROW_NAMES[row]} row" if 0 <= card <= FOLLOWER else "no move"
    )
    return f"it made the illegal move {choice} ({meaning}); return one of legal_moves(view)"


def _whole_number(answer: Any, yes_or_no: bool) -> int:
    if isinstance(answer, bool | np.bool_):
        if yes_or_no:
            return int(answer)
    elif isinstance(answer, int | np.integer) and abs(operator.index(answer)) < 2**63:
        return int(answer)
    raise TypeError(f"it returned {answer!r:.40}, which is illegal: a choice is a whole number")


@compiled
def _seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def _seatings(players: int) -> list[tuple[int, ...]]:
    """Every order of the line-up, a full rotation at a time."""
    circles = [(0, *rest) for rest in permutations(range(1, players))]
    orders = [circle[turn:] + circle[:turn] for circle in circles for turn in range(players)]
    return list(islice(cycle(orders), SEATINGS))
