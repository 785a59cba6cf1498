"""Collecting rollouts for training: the network samples its choices, and each is recorded."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from simulator.engine.cards import (
    FROM_ANIMALS,
    FROM_CITIES,
    FROM_PERSONS,
    MAX_HAND,
    MAX_PLAYERS,
    PATHS,
    ROWS,
)
from simulator.engine.ending import MOST_CITIES, MOST_KEPT, majority_points, set_points
from simulator.engine.phases import CHESTS, begin, decide, step
from simulator.engine.points import chest_score
from simulator.engine.state import CHEST_JOKERS, GAME, Array, GameState, dtype_of
from simulator.engine.turns import seats
from simulator.engine.view import View
from simulator.errors import PluginError
from simulator.matches.context import MatchContext
from simulator.matches.game_loop import take_seats
from simulator.matches.match import Match
from simulator.native.int16_layers import WIDTH
from simulator.native.intrinsics import record_at
from simulator.native.jit import compiled, inlined
from simulator.plugins.strategy import Player
from simulator.plugins.weights import aligned
from simulator.toolkit.helpers import move_card, move_row, random_fraction
from strategies.builtin.learned import learned
from strategies.network.choice import printed_option
from strategies.network.effects import EFFECTS, has_effects
from strategies.network.layers import NETWORK_BYTES
from strategies.network.options import LEAD, WIN, choice_of, expected_lead, last_options, value
from strategies.network.plan import PER_POINT, PERSONS, counted_end_rules, counted_score

GAE_LAMBDA = 0.8  # of generalised advantage estimation
USUAL_CHOICES, MOST_CHOICES = 140, GAME["log"].shape[0]  # in one game
OPTION_SLOTS = MAX_HAND + 1  # the different cards to choose from, each in up to four rows
RUN = 4  # games in a row of one match, which then stays in the processor's cache


class Sample:
    """One choice. Leads are in units, and count each path as the player does."""

    rows: Annotated[Array, np.int16, ROWS, WIDTH]
    table: Annotated[Array, np.int16, WIDTH]
    what: Annotated[Array, np.uint8, OPTION_SLOTS]  # the printed card or choice that rates each
    allowed: Annotated[Array, np.uint8, OPTION_SLOTS, ROWS]
    effects: Annotated[Array, np.int16, OPTION_SLOTS, ROWS, EFFECTS]
    option: np.int32  # slot * ROWS + row
    probability: np.float32  # with which it was picked
    lead: np.float32  # expected to be gained from the start of this round on
    win: np.float32  # the expected share of the win
    # Once the game is over, the λ-return less the estimate above:
    lead_advantage: np.float32
    win_advantage: np.float32
    seat: np.int32
    players: np.int32
    final_lead: np.float32  # expected, in points
    per_point: np.float32


class RolloutBuffer:
    """A sampling player's weights point here: at the network, and where to write its choices."""

    network: Annotated[Array, np.uint8, NETWORK_BYTES]
    samples: int  # an address
    count: int
    path_weights: Annotated[Array, float, MAX_PLAYERS, PATHS]  # by seat


SAMPLE, BUFFER = dtype_of(Sample), dtype_of(RolloutBuffer)
_buffer_at, _sample_at, _SAMPLE_BYTES = record_at(BUFFER), record_at(SAMPLE), SAMPLE.itemsize


def sample_choice(view: View) -> int:
    """Picks an option with odds that follow its logit, and writes the choice in the buffer."""
    learned(view)  # leaves its options, inputs, outputs and ratings in the view
    listed = last_options(view)
    if len(listed) == 1:
        return choice_of(listed[0])
    buffer, outputs = _buffer_at(view._weights), view._network_outputs
    sample = _sample_at(buffer.samples + buffer.count * _SAMPLE_BYTES)
    buffer.count += 1
    _start_sample(view, sample)
    total, odds, slot, picked, most = 0.0, 0.0, -1, listed[0], -1e9
    for place in range(len(listed)):
        most = max(most, view._ratings[place])
    for place in range(len(listed)):
        option, row = listed[place], move_row(listed[place])
        slot += place == 0 or move_card(option) != move_card(listed[place - 1])
        sample.what[slot] = move_card(printed_option(view, option) if has_effects(view) else option)
        sample.allowed[slot, row], these = True, math.exp(view._ratings[place] - most)
        for effect in range(EFFECTS if has_effects(view) else 0):
            sample.effects[slot, row, effect] = view._effects[place, effect]
        total += these
        if random_fraction(view) * total < these:  # a reservoir of one
            picked, sample.option, odds = option, slot * ROWS + row, these
    sample.probability, sample.lead = odds / total, value(outputs, LEAD)
    sample.win = 1 / (1 + math.exp(-value(outputs, WIN)))
    sample.seat, sample.players = view.seat, view.players
    sample.final_lead, sample.per_point = expected_lead(view), view.memory[PER_POINT]
    for path in range(PATHS):
        buffer.path_weights[view.seat, path] = view.memory[PERSONS + path]
    return choice_of(picked)


def _start_sample(view: View, sample: Sample) -> None:
    """With the network's inputs, and no options yet."""
    for feature in range(WIDTH):
        sample.table[feature] = view._network_inputs[ROWS, feature]
        for row in range(ROWS):
            sample.rows[row, feature] = view._network_inputs[row, feature]
    for slot in range(OPTION_SLOTS):
        sample.what[slot] = 0
        for row in range(ROWS):
            sample.allowed[slot, row] = False
            for effect in range(EFFECTS):
                sample.effects[slot, row, effect] = 0


@compiled
def _play(states: Array, start: int, stop: int, buffers: Array, samples: Array) -> None:
    state, buffer = states[0], buffers[0]
    game = state.game
    for number in range(start, stop):
        state.number, first = number, buffer.count
        take_seats(state)
        begin(game, state.seed, number)
        while game.table._phase != CHESTS:  # the end is scored below, as each seat counts it
            step(game, decide(game))
        for seat in seats(game.table):
            lead, win = _result(game, seat, buffer.path_weights[seat])
            _fill_advantages(samples[first : buffer.count], seat, lead, win)


@inlined
def _result(game: GameState, seat: int, path_weights: Array) -> tuple[float, float]:
    """A seat's lead over the others' mean and its share of the win, by the points it counts."""
    table, lead, winners, is_beaten = game.table, 0.0, 0, False
    mine = _final_score(game, seat, path_weights)
    for other in seats(table):
        ahead = mine - _final_score(game, other, path_weights)
        lead, winners, is_beaten = lead + ahead, winners + (ahead == 0), is_beaten or ahead < 0
    return lead / (table.players - 1), 0.0 if is_beaten else 1 / winners


@compiled
def _final_score(game: GameState, seat: int, weights: Array) -> float:
    """With all that is scored for a path's cards at its weight, whichever rule pays it."""
    table, rules, chest = game.table, game.table.rules, game.chests[seat]
    score = counted_score(
        table, seat, chest_score(rules.cities, chest, chest[CHEST_JOKERS]), weights
    )
    for majority in range(MOST_KEPT):
        weight = weights[FROM_CITIES if majority == MOST_CITIES else FROM_ANIMALS]
        score += weight * majority_points(table, seat, majority)
    for kind in range(rules.cards.kinds):
        weight = weights[FROM_PERSONS] if rules.cards.person[kind] else 1.0
        weight *= weights[FROM_ANIMALS] if rules.cards.animals[kind] else 1.0
        points = set_points(table, seat, kind) + majority_points(table, seat, MOST_KEPT + kind)
        score += weight * points
    if rules.end_rules:
        score += counted_end_rules(table, seat, game.chests, weights)
    return score


@inlined
def _fill_advantages(samples: Array, seat: int, lead: float, win: float) -> None:
    """From the result backwards, blending in each estimate on the way (the λ-return)."""
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        if sample.seat == seat:
            sample.lead_advantage = (lead - sample.final_lead) * sample.per_point
            sample.win_advantage = win - sample.win
            lead -= (1 - GAE_LAMBDA) * (lead - sample.final_lead)
            win -= (1 - GAE_LAMBDA) * sample.win_advantage


def sampling_player(player: Player) -> Player:
    """Without haste and temperature, so that its ratings are the network's own logits."""
    choices: Any = dict.fromkeys(("move", "cash_stray", "place_joker"), sample_choice)
    sampling = replace(player, strategy=replace(player.strategy, **choices))
    return sampling.but(network=0, haste=0, temperature=0)


class _TrainingMatch(MatchContext):
    """A match whose sampling players write to a buffer."""

    buffers: Array
    samples: Array

    def _run(self, start: int, stop: int, results: Array) -> None:
        learners = sum(player.strategy.move is sample_choice for player in self.match.lineup)
        self.state["weights"][:learners] = self.buffers.ctypes.data
        count = self.buffers["count"].copy()
        try:
            _play(self.states, start, stop, self.buffers, self.samples)
        except Exception:  # these games may be played again, interpreted
            self.buffers["count"] = count
            raise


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

    def play(self, network: Array, runs: Sequence[int]) -> Array:
        """Run k is played in match k modulo the number of matches."""
        buffers = aligned(np.zeros(1, BUFFER).tobytes()).view(BUFFER)
        buffers["network"] = network
        samples = np.empty(RUN * (USUAL_CHOICES * len(runs) + MOST_CHOICES), SAMPLE)
        for run in runs:
            if buffers["count"][0] + RUN * MOST_CHOICES > len(samples):
                samples = np.resize(samples, 2 * len(samples))
            turn, place = divmod(run, len(self.contexts))
            context, start = self.contexts[place], (turn + place) * RUN  # seatings go by the number
            context.buffers, context.samples = buffers, samples
            buffers["samples"] = samples.ctypes.data
            try:
                context.play(start, start + RUN)
            except PluginError as error:
                raise PluginError(f"Training stopped. {error}") from None
            del context.samples  # or each match would keep a batch alive
        return samples[: buffers["count"][0]]
