"""Games in which the network tries its options, and notes what came of each choice."""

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
from simulator.errors import RunError
from simulator.matches.blocks import MatchContext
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

TRACE = 0.8  # λ: how much the later estimates of the result count in judging a choice
USUAL_CHOICES, MOST_CHOICES = 140, GAME["log"].shape[0]  # in one game


class Sample:
    """One choice. Leads are in units, and count each path as the player does."""

    rows: Annotated[Array, np.int16, ROWS, WIDTH]
    table: Annotated[Array, np.int16, WIDTH]
    allowed: Annotated[Array, np.uint8, OPTIONS]
    option: np.int32
    chance: np.float32  # with which it was picked
    lead: np.float32  # expected to be gained from the start of this round on
    win: np.float32  # the expected chance, or 0 if the player plays for points
    # Once the game is over, by how much things went better than expected:
    lead_surprise: np.float32
    win_surprise: np.float32
    seat: np.int32
    standing: np.float32  # the lead at the start of this round


class Diary:
    """An explorer's weights point here: at the network, with room behind it for its last choice."""

    network: Annotated[Array, np.uint8, NETWORK_BYTES]
    latest: Sample
    is_new: int
    per_point: Annotated[Array, float, MAX_PLAYERS]  # by seat
    weights: Annotated[Array, float, MAX_PLAYERS, SOURCES]
    standings: Annotated[Array, float, MAX_PLAYERS]


SAMPLE, DIARY = dtype_of(Sample), dtype_of(Diary)
_diary_at = record_at(DIARY)


def explore(view: View) -> int:
    """Picks an option with odds that follow its merit, and writes the choice in the diary."""
    listed = options(view)
    if len(listed) == 1:
        return choice_of(listed[0])
    diary, (rows, table) = _diary_at(view._weights), features(view)
    sample, outputs = diary.latest, outputs_for(view, rows, table)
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
    sample.chance, sample.lead = odds / total, value(outputs, LEAD)
    sample.win = 1 / (1 + math.exp(-value(outputs, WIN))) if plays_to_win(view) else 0.0
    sample.seat, sample.standing = view.seat, diary.standings[view.seat]
    diary.is_new, diary.per_point[view.seat] = 1, view.memory[PER_POINT]
    weights = diary.weights[view.seat]
    weights[FROM_PERSONS], weights[FROM_ANIMALS] = view.params.persons, view.params.animals
    weights[FROM_CITIES] = view.params.cities
    return choice_of(sample.option)


@compiled
def _play(chunks: Array, number: int, diaries: Array, samples: Array) -> int:
    """Plays one game, and returns how many samples it gave."""
    chunk, diary, count = chunks[0], diaries[0], 0
    game, chunk.number = chunk.game, number
    take_seats(chunk)
    begin(game, chunk.seed, number)
    diary.is_new = 0  # a game that went to the interpreter may have left it set
    for seat in range(MAX_PLAYERS):
        diary.standings[seat] = 0
    while game.table._phase != OVER:
        phase = game.table._phase
        step(game, decide(game))
        if diary.is_new:
            samples[count], diary.is_new, count = diary.latest, 0, count + 1
        if phase == ROUND_END:
            _note_standings(game, diary)
    for seat in seats(game.table):
        _look_back(samples[:count], seat, diary.standings[seat], _win_share(game, seat))
    return count


@inlined
def _note_standings(game: GameState, diary: Diary) -> None:
    """Each seat's lead over the others' mean, with the chests as they stand."""
    table = game.table
    for seat in seats(table):
        diary.standings[seat] = 0
    for owner in seats(table):
        chest = chest_score(table.rules.cities, game.chests[owner], game.chests[owner, COLOURS])
        for seat in seats(table):
            points = chest * diary.weights[seat, FROM_CITIES]
            points -= table.rules.head_starts[owner]
            for source in range(SOURCES):
                points += game.points[owner, source] * diary.weights[seat, source]
            part = 1.0 if owner == seat else -1 / (table.players - 1)
            diary.standings[seat] += points * part * diary.per_point[seat]


@inlined
def _win_share(game: GameState, seat: int) -> float:
    scores, winners = game.table.scores, 0
    for other in seats(game.table):
        if scores[other] > scores[seat]:
            return 0.0
        winners += scores[other] == scores[seat]
    return 1 / winners


@inlined
def _look_back(samples: Array, seat: int, lead: float, win: float) -> None:
    """From the result backwards, blending in each estimate on the way (the λ-return)."""
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        if sample.seat == seat:
            sample.lead_surprise = lead - sample.standing - sample.lead
            sample.win_surprise = win - sample.win if sample.win else 0.0
            lead -= (1 - TRACE) * sample.lead_surprise
            win -= (1 - TRACE) * sample.win_surprise


def explorer(player: Player) -> Player:
    choices: Any = dict.fromkeys(("move", "cash_stray", "place_joker"), explore)
    return replace(player, strategy=replace(player.strategy, **choices)).but(network=0)


class _Lesson(MatchContext):
    """A match whose explorers write in a diary."""

    diaries: Array
    samples: Array
    count = 0  # of the last game's samples

    def _run(self, start: int, stop: int, results: Array) -> None:
        learners = sum(player.strategy.move is explore for player in self.match.lineup)
        self.chunk["weights"][:learners] = self.diaries.ctypes.data
        self.count = _play(self._chunks, start, self.diaries, self.samples)

    def _interpreted(self) -> MatchContext:
        """On a plain context, explorers would write their diary over the weights."""
        twin = _Lesson(self.match, interpreted=True)
        twin.diaries, twin.samples = self.diaries, self.samples
        return twin


class School:
    """Matches that begin with explorers. Threads may play games of different matches at once."""

    def __init__(self, matches: Sequence[Match]) -> None:
        self.lessons = [_Lesson(match) for match in matches]

    @property
    def notices(self) -> list[str]:
        return [notice for lesson in self.lessons for notice in lesson.notices]

    @property
    def lasting(self) -> bool:
        """Whether the matches' keys stand for all that has decided their games so far."""
        return not any(lesson.doubts for lesson in self.lessons)

    def play(self, network: Array, games: Sequence[int]) -> Array:
        """Game k is played in the k-th match, counting round and round."""
        diaries = aligned(np.zeros(1, DIARY).tobytes()).view(DIARY)
        diaries["network"], diaries["weights"] = network, 1
        samples, count = np.empty(USUAL_CHOICES * len(games) + MOST_CHOICES, SAMPLE), 0
        for game in games:
            if count + MOST_CHOICES > len(samples):
                samples = np.resize(samples, 2 * len(samples))
            turn, place = divmod(game, len(self.lessons))
            lesson, number = self.lessons[place], turn + place  # seatings go by the number
            lesson.diaries, lesson.samples = diaries, samples[count:]
            if fault := lesson.play(number, number + 1):
                raise RunError(f"Training stopped. {fault}")
            count += lesson.count
            del lesson.samples  # or each match would keep a batch alive
        return samples[:count]
