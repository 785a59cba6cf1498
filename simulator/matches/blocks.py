"""A worker's tasks: to play a block of a match's games, or to write their records."""

import time
from typing import NamedTuple

import numpy as np

from simulator.engine.state import Array
from simulator.errors import OtherVersion, PluginError
from simulator.game.game import Game
from simulator.game.position import choices_made
from simulator.game.records import Record
from simulator.matches.context import NO_RESULTS, MatchContext
from simulator.matches.game_loop import GAME_RESULT
from simulator.matches.rescoring import PRICES, list_payments
from simulator.matches.takes import TAKE, list_takes
from simulator.plugins.fingerprint import fingerprint
from simulator.plugins.serialization import loads


class Block(NamedTuple):
    counts: list[int]
    results: Array  # by game, and position in the line-up or else round and seat; if asked for
    notices: list[str]
    seconds: float
    interpreted: bool  # whether any of the user's code ran interpreted


def play_block(pickled: bytes, start: int, stop: int, rows: str = "") -> Block:
    """With `rows` of "games" or "takes", it also returns a row of results for each."""
    context, began = unpack(pickled), time.perf_counter()
    results = _play(context, start, stop, "payments" if context.match.listed else rows)
    counts = np.frombuffer(context.state["counts"].tobytes(), np.int64)
    counts = np.append(counts, results) if context.match.listed else np.trim_zeros(counts, "b")
    seconds, interpreted = time.perf_counter() - began, bool(context.dispatch.interpreted)
    listed = results if rows else NO_RESULTS
    return Block(counts.tolist(), listed, context.notices, seconds, interpreted)


def _play(context: MatchContext, start: int, stop: int, rows: str) -> Array:
    match, games, players = context.match, stop - start, len(context.match.lineup)
    try:
        if rows == "takes":
            results = np.zeros((games, match.rules.rounds(players), players), TAKE)
            for number, takes in enumerate(results, start):
                context.play(number, number + 1)
                list_takes(context.states, takes)
        elif rows == "payments":
            results = np.zeros((games, players, PRICES + 1), np.int64)
            for number, payments in enumerate(results, start):
                context.play(number, number + 1)
                list_payments(context.states, payments)
        else:
            results = np.zeros((games if rows else 0, players), GAME_RESULT)
            context.play(start, stop, results)
    except PluginError as error:
        command = match.replay_command(int(context.state["number"]))
        raise PluginError(f"{error}\nSee the game up to that point with: {command}") from None
    return results


def record_games(pickled: bytes, start: int, stop: int) -> tuple[list[Record], list[str]]:
    """Records, and notices. A game that a plug-in's error cuts short comes last, with `fault`."""
    context, records = unpack(pickled), []
    for number in range(start, stop):
        fault = {}
        try:
            context.play(number, number + 1)
        except PluginError as error:
            fault["fault"] = str(error)
        choices = choices_made(context.game)
        choices = choices[:-1] if fault else choices  # the last one would fail again
        game = Game(context.position(number), context.match.heading(number), choices)
        records.append(game.record() | fault)
        if fault:
            break
    return records, context.notices


def unpack(pickled: bytes) -> MatchContext:
    """Refuses to compile other code than the sender has, as from another version of a package."""
    match, expected = loads(pickled)
    differs = expected and fingerprint(match.functions) != expected
    context = MatchContext(match)
    if differs and not context.dispatch.interpreted:
        raise OtherVersion("a package that a plug-in uses")
    return context
