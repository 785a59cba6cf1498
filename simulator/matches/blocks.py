"""What a worker does: hands a match to the engine, and plays a block of its games."""

import os
import pickle
import random
import sys
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from functools import cache
from itertools import cycle, islice, permutations
from typing import Any, NamedTuple

import numpy as np

from simulator.engine.cards import CARD_NAMES, FOLLOWER, NONE, ROWS
from simulator.engine.cards import COLOUR_NAMES as ROW_NAMES
from simulator.engine.state import Array
from simulator.engine.turns import IllegalChoice
from simulator.errors import RunError
from simulator.game.position import Position
from simulator.matches.game_loop import CHUNK, RESULT_COLUMNS, SEATINGS, play_games, take_seats
from simulator.matches.match import Match
from simulator.matches.takes import TAKE, list_takes
from simulator.native.checks import Doubt
from simulator.native.jit import compiled
from simulator.plugins import HASH_SEED
from simulator.plugins.dispatch import Dispatch
from simulator.plugins.house_rule import HouseRule
from simulator.plugins.importing import importing_afresh, noting_inputs
from simulator.plugins.loading import describe

_global_generators = threading.Lock()
_UNLISTED = np.zeros((0, 0, 0), np.int64)


class Block(NamedTuple):
    counts: list[int]
    results: Array  # by game, and position in the line-up or else round and seat; if asked for
    notices: list[str]
    seconds: float
    interpreted: bool
    lasting: bool  # whether the match's key stands for all that decided these games


def play_block(pickled: bytes, start: int, stop: int, listed: str = "") -> Block:
    """`listed` asks for a result for each of its "games" or "takes"."""
    context = MatchContext(pickle.loads(pickled))
    games, players, began = stop - start, len(context.match.lineup), time.perf_counter()
    if listed == "takes":
        results = np.zeros((games, context.match.rules.rounds(players), players), TAKE)
        fault = context.list_takes(start, results)
    else:
        results = np.zeros((games if listed else 0, players, RESULT_COLUMNS), np.int64)
        fault = context.play(start, stop, results)
    if fault:
        command = context.match.replay_command(int(context.chunk["number"]))
        raise RunError(f"{fault}\nSee the game up to that point with: {command}")
    seconds = time.perf_counter() - began
    if context.board.bridged and os.environ.get("PYTHONHASHSEED") != HASH_SEED:
        context.doubt(
            f"sets may have another order on a worker. Give it PYTHONHASHSEED={HASH_SEED}"
        )
    counts = np.frombuffer(context.chunk["counts"].tobytes(), np.int64)
    tally, interpreted = np.trim_zeros(counts, "b").tolist(), bool(context.board.bridged)
    return Block(tally, results, context.notices, seconds, interpreted, not context.doubts)


@cache
def load_engine() -> None:
    play_games(np.zeros(1, CHUNK), 0, 0, _UNLISTED)


class MatchContext:
    """A match, set out in the engine's records."""

    def __init__(self, match: Match, interpreted: bool = False) -> None:
        load_engine()
        self.match, self.notices = match, list[str]()
        self.doubts = {each.parcel.doubt for each in match.routines} - {""}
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
        self.board = Dispatch(interpreted)
        self._connect(self.board)
        self.notices += self.board.notices

    def _connect(self, board: Dispatch) -> None:
        board.connect_rules(self.game["table"]["rules"], self.match.rules)
        for position, player in enumerate(self.match.lineup):
            board.connect_player(self.chunk["choices"][position], player)
        self._board = board

    def position(self, number: int) -> Position:
        """The beginning of a game, with the players in their seats, for Python to step."""
        self.chunk["number"] = number
        _take_seats(self._chunks)
        return Position(
            self.match.rules, self._chunks["game"], self.match.seed, number, self._board
        )

    def play(self, start: int, stop: int, results: Array = _UNLISTED) -> str:
        """Plays the games, up to the first fault in a user's code. Returns its description."""
        try:
            self._play_or_interpret(start, stop, results)
        except Exception as error:
            return self._fault(error)
        return ""

    def list_takes(self, start: int, takes: Array) -> str:
        """Like `play`, for as many games as `takes` has room for."""
        for number, listed in enumerate(takes, start):
            if fault := self.play(number, number + 1):
                return fault
            list_takes(self._chunks, listed)
        return ""

    def _play_or_interpret(self, start: int, stop: int, results: Array) -> None:
        """A game in which compiled code is in doubt goes to the interpreter."""
        counts = self.chunk["counts"].copy()
        if self._board is not self.board:
            self._connect(self.board)
        try:
            self._play(start, stop, results)
        except Exception as error:
            doubt = self.board.fault.error if self.board.fault else error
            if not isinstance(doubt, Doubt):
                raise
            self.chunk["counts"], self.board.fault = counts, None
            if stop - start > 1:
                for number in range(start, stop):
                    self._play_or_interpret(number, number + 1, results[number - start :])
                return
            self._connect(Dispatch(interpreted=True))
            self._play(start, stop, results)
            self._notice(f"Some games run interpreted, so slower: a plug-in {doubt}.")

    def _play(self, start: int, stop: int, results: Array) -> None:
        """Keeps each game a pure function of its number, even if a strategy uses `random`."""
        if not self._board.draws:
            self._run(start, stop, results)
            return
        with _global_generators, self._interpreting():
            for number in range(start, stop):
                seed = zlib.crc32(f"{self.match.seed} {number}".encode())
                _seed_generators(seed)
                if self._board.bridged:
                    _seed_generators.py_func(seed)  # type: ignore[attr-defined]
                self._run(number, number + 1, results[number - start :])

    def _run(self, start: int, stop: int, results: Array) -> None:
        play_games(self._chunks, start, stop, results)

    @contextmanager
    def _interpreting(self) -> Iterator[None]:
        """Only interpreted code can depend on what the match's key does not stand for."""
        inputs: set[str] = set()
        with ExitStack() as context:
            context.enter_context(redirect_stdout(sys.stderr))
            if self._board.bridged:
                folders = [folder for each in self.match.plugins for folder in each.folders]
                context.enter_context(importing_afresh(folders))
                context.enter_context(noting_inputs(inputs))
            yield
        if inputs:
            self.doubt(f"it reads {min(inputs)} as it plays. Do that at the top of its file")

    def doubt(self, doubt: str) -> None:
        self.doubts.add(doubt)
        names = " and ".join(
            dict.fromkeys(each.name for each in self.match.routines if each.plugin)
        )
        self._notice(f"Games with {names} are not saved, as {doubt}.")

    def _notice(self, notice: str) -> None:
        self.notices += [notice] * (notice not in self.notices)

    def _interpreted(self) -> "MatchContext":
        return MatchContext(self.match, interpreted=True)

    def _fault(self, error: Exception) -> str:
        number, table = int(self.chunk["number"]), self.game["table"]
        fault = self._board.fault
        illegal = isinstance(error, IllegalChoice) and not fault
        if self.match.plugins and not illegal and not self._board.interpreted:
            again = self._interpreted()  # only that can name the culprit and line
            with suppress(Exception):
                again._play(number, number + 1, _UNLISTED)
            fault = again.board.fault or fault
        cause = fault.cause if fault else describe(error)
        if illegal:
            cause = _illegal(table, int(self.game["log"][self.game["logged"] - 1]))
        who = f"strategy {self.match.labels[self.chunk['notes']['lineup'][table['_mover']]]}"
        if fault and isinstance(fault.routine, HouseRule):
            who = f"house rule {fault.routine.name}"
        return f"The {who} failed in game {number}: {cause}."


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


@compiled
def _take_seats(chunks: Array) -> None:
    take_seats(chunks[0])


@compiled
def _seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def _seatings(players: int) -> list[tuple[int, ...]]:
    """Every order of the line-up, a full rotation at a time."""
    circles = [(0, *rest) for rest in permutations(range(1, players))]
    orders = [circle[turn:] + circle[:turn] for circle in circles for turn in range(players)]
    return list(islice(cycle(orders), SEATINGS))
