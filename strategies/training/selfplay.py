"""Collecting rollouts for training: the network samples its choices, and each is recorded."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from simulator.engine.cards import (
    COLOURS,
    FROM_ANIMALS,
    FROM_CITIES,
    FROM_PERSONS,
    MAX_PLAYERS,
    ROWS,
    SOURCES,
)
from simulator.engine.phases import OVER, ROUND_END, begin, decide, step
from simulator.engine.points import chest_score
from simulator.engine.state import GAME, Array, GameState, dtype_of
from simulator.engine.turns import seats
from simulator.engine.view import View
from simulator.errors import PluginError
from simulator.matches.context import MatchContext
from simulator.matches.game_loop import take_seats
from simulator.matches.match import Match
from simulator.native.int16_layers import WIDTH, record_at, store
from simulator.native.jit import compiled, inlined
from simulator.plugins.strategy import Player
from simulator.plugins.weights import aligned
from simulator.toolkit.helpers import random_fraction
from strategies.network.forward import NETWORK_BYTES, features, outputs_for
from strategies.network.options import LEAD, OPTIONS, WIN, choice_of, merit, options, value
from strategies.network.plan import PER_POINT
from strategies.network.table import plays_to_win

GAE_LAMBDA = 0.8  # of generalised advantage estimation
USUAL_CHOICES, MOST_CHOICES = 140, GAME["log"].shape[0]  # in one game


class Sample:
    """One choice. Leads are in units, and count each path as the player does."""

    rows: Annotated[Array, np.int16, ROWS, WIDTH]
    table: Annotated[Array, np.int16, WIDTH]
    allowed: Annotated[Array, np.uint8, OPTIONS]
    option: np.int32
    probability: np.float32  # with which it was picked
    lead: np.float32  # expected to be gained from the start of this round on
    win: np.float32  # the expected share of the win, or 0 if the player plays for points
    # Once the game is over, the λ-return less the estimate above:
    lead_advantage: np.float32
    win_advantage: np.float32
    seat: np.int32
    lead_so_far: np.float32  # the lead at the start of this round


class RolloutBuffer:
    """A sampling player's weights point here: at the network, with room for its last choice."""

    network: Annotated[Array, np.uint8, NETWORK_BYTES]
    latest: Sample
    is_new: int
    per_point: Annotated[Array, float, MAX_PLAYERS]  # by seat
    weights: Annotated[Array, float, MAX_PLAYERS, SOURCES]
    leads: Annotated[Array, float, MAX_PLAYERS]


SAMPLE, BUFFER = dtype_of(Sample), dtype_of(RolloutBuffer)
_buffer_at = record_at(BUFFER)


def sample_choice(view: View) -> int:
    """Picks an option with odds that follow its merit, and writes the choice in the buffer."""
    listed = options(view)
    if len(listed) == 1:
        return choice_of(listed[0])
    buffer, (rows, table) = _buffer_at(view._weights), features(view)
    sample, outputs = buffer.latest, outputs_for(view, rows, table)
    store(rows, sample.rows)
    store(table, sample.table)
    for option in range(OPTIONS):
        sample.allowed[option] = False
    total = odds = 0.0
    for option in listed:
        sample.allowed[option], these = True, math.exp(merit(outputs, option))
        total += these
        if random_fraction(view) * total < these:  # a reservoir of one
            sample.option, odds = option, these
    sample.probability, sample.lead = odds / total, value(outputs, LEAD)
    sample.win = 1 / (1 + math.exp(-value(outputs, WIN))) if plays_to_win(view) else 0.0
    sample.seat, sample.lead_so_far = view.seat, buffer.leads[view.seat]
    buffer.is_new, buffer.per_point[view.seat] = 1, view.memory[PER_POINT]
    weights = buffer.weights[view.seat]
    weights[FROM_PERSONS], weights[FROM_ANIMALS] = view.params.persons, view.params.animals
    weights[FROM_CITIES] = view.params.cities
    return choice_of(sample.option)


@compiled
def _play(chunks: Array, number: int, buffers: Array, samples: Array) -> int:
    """Plays one game, and returns how many samples it gave."""
    chunk, buffer, count = chunks[0], buffers[0], 0
    game, chunk.number = chunk.game, number
    take_seats(chunk)
    begin(game, chunk.seed, number)
    buffer.is_new = 0  # a game that went to the interpreter may have left it set
    for seat in range(MAX_PLAYERS):
        buffer.leads[seat] = 0
    while game.table._phase != OVER:
        phase = game.table._phase
        step(game, decide(game))
        if buffer.is_new:
            samples[count], buffer.is_new, count = buffer.latest, 0, count + 1
        if phase == ROUND_END:
            _note_leads(game, buffer)
    for seat in seats(game.table):
        _fill_advantages(samples[:count], seat, buffer.leads[seat], _win_share(game, seat))
    return count


@inlined
def _note_leads(game: GameState, buffer: RolloutBuffer) -> None:
    """Each seat's lead over the others' mean, with the chests as they stand."""
    table = game.table
    for seat in seats(table):
        buffer.leads[seat] = 0
    for owner in seats(table):
        chest = chest_score(table.rules.cities, game.chests[owner], game.chests[owner, COLOURS])
        for seat in seats(table):
            points = chest * buffer.weights[seat, FROM_CITIES]
            points -= table.rules.head_starts[owner]
            for source in range(SOURCES):
                points += game.table._points[owner, source] * buffer.weights[seat, source]
            part = 1.0 if owner == seat else -1 / (table.players - 1)
            buffer.leads[seat] += points * part * buffer.per_point[seat]


@inlined
def _win_share(game: GameState, seat: int) -> float:
    scores, winners = game.table.scores, 0
    for other in seats(game.table):
        if scores[other] > scores[seat]:
            return 0.0
        winners += scores[other] == scores[seat]
    return 1 / winners


@inlined
def _fill_advantages(samples: Array, seat: int, lead: float, win: float) -> None:
    """From the result backwards, blending in each estimate on the way (the λ-return)."""
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        if sample.seat == seat:
            sample.lead_advantage = lead - sample.lead_so_far - sample.lead
            sample.win_advantage = win - sample.win if sample.win else 0.0
            lead -= (1 - GAE_LAMBDA) * sample.lead_advantage
            win -= (1 - GAE_LAMBDA) * sample.win_advantage


def sampling_player(player: Player) -> Player:
    choices: Any = dict.fromkeys(("move", "cash_stray", "place_joker"), sample_choice)
    return replace(player, strategy=replace(player.strategy, **choices)).but(network=0)


class _TrainingMatch(MatchContext):
    """A match whose sampling players write to a buffer."""

    buffers: Array
    samples: Array
    count = 0  # of the last game's samples

    def _run(self, start: int, stop: int, results: Array) -> None:
        learners = sum(player.strategy.move is sample_choice for player in self.match.lineup)
        self.chunk["weights"][:learners] = self.buffers.ctypes.data
        self.count = _play(self.chunks, start, self.buffers, self.samples)


class RolloutCollector:
    """Of matches whose first players sample. Threads may play different matches at once."""

    def __init__(self, matches: Sequence[Match]) -> None:
        self.contexts = [_TrainingMatch(match) for match in matches]

    @property
    def notices(self) -> list[str]:
        return [notice for context in self.contexts for notice in context.notices]

    @property
    def has_interpreted_plugin(self) -> bool:
        return any(context.dispatch.interpreted for context in self.contexts)

    def play(self, network: Array, games: Sequence[int]) -> Array:
        """Game k is played in match k modulo the number of matches."""
        buffers = aligned(np.zeros(1, BUFFER).tobytes()).view(BUFFER)
        buffers["network"], buffers["weights"] = network, 1
        samples, count = np.empty(USUAL_CHOICES * len(games) + MOST_CHOICES, SAMPLE), 0
        for game in games:
            if count + MOST_CHOICES > len(samples):
                samples = np.resize(samples, 2 * len(samples))
            turn, place = divmod(game, len(self.contexts))
            context, number = self.contexts[place], turn + place  # seatings go by the number
            context.buffers, context.samples = buffers, samples[count:]
            try:
                context.play(number, number + 1)
            except PluginError as error:
                raise PluginError(f"Training stopped. {error}") from None
            count += context.count
            del context.samples  # or each match would keep a batch alive
        return samples[:count]
