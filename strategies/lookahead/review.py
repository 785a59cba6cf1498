"""Looking back on a game: the worth of each move made, and each seat's chances all along."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from simulator.engine.phases import DEAL, TURN
from simulator.engine.state import Array
from simulator.game.position import Position
from simulator.matches.statistics import Estimate, weighted
from simulator.matches.workers import Cores
from simulator.plugins.strategy import Player
from strategies.lookahead.move_values import NOTHING, Analysis, MoveValue, leads, seat_learned

# What the whole interval of a move's loss must exceed:
MISTAKE = 2  # points
BLUNDER = 0.1  # of win chance
ALTERNATIVES = 2  # that an annotation keeps, besides the best move and the one played


class Budget(NamedTuple):
    rounds: int  # of rollouts, for each move
    games: int  # whole ones, for each round's residuals, each mistake and each deviation


class Annotation(NamedTuple):
    seat: int
    played: MoveValue
    values: list[MoveValue]  # the best first

    @property
    def is_mistake(self) -> bool:
        """A move that gives up points for a clearly better chance of winning is no mistake."""
        costly = self.played.points_lost.low > MISTAKE and self.played.wins_lost.sign >= 0
        return costly or self.is_blunder

    @property
    def is_blunder(self) -> bool:
        return self.played.wins_lost.low > BLUNDER


class Deviation(NamedTuple):
    """A choice that `learned` would not have made."""

    seat: int
    gains: list[Estimate]  # by seat, over `learned`'s choice


class LeadBreakdown(NamedTuple):
    """A seat's final lead is the sum of its own play, its rivals' play and luck.

    Play is measured against `learned`, not against the best moves. Every value already supposes
    that `learned` plays on, errors and all, so only a deviation from it changes what a seat can
    expect. To count those errors again would put their opposite into the luck.
    """

    mistakes: int
    own_play: Estimate
    rivals_play: Estimate
    luck: Estimate
    lead: float


class Review(NamedTuple):
    annotations: list[Annotation]  # one for each move
    win_chances: list[list[float]]  # by seat, as an onlooker saw them after each deal and each move
    deviations: list[Deviation]

    def breakdown(self, seat: int, totals: Sequence[int]) -> LeadBreakdown:
        own = _total([each.gains[seat] for each in self.deviations if each.seat == seat])
        rivals = _total([each.gains[seat] for each in self.deviations if each.seat != seat])
        lead = float(leads(np.array(totals))[seat])
        mistakes = sum(each.is_mistake for each in self.annotations if each.seat == seat)
        return LeadBreakdown(mistakes, own, rivals, _total([own, rivals]).short_of(lead), lead)


def _total(parts: Sequence[Estimate]) -> Estimate:
    return weighted(parts, [1] * len(parts)) if parts else NOTHING


def review(
    start: Position, choices: Sequence[int], player: Player, budget: Budget, threads: int
) -> Review:
    seat_learned((start := start.copy()).game, player)
    cores, whole = Cores(threads), Review([], [], [])
    rounds = ((turns, budget) for turns in _rounds(start.copy(), choices))
    for annotations, win_chances in cores.map(_review_round, rounds, False):
        whole.annotations.extend(annotations)
        whole.win_chances.extend(win_chances)
    deviations = ((*each, budget) for each in _deviations(start, choices))
    whole.deviations.extend(cores.map(_value_deviation, deviations, False))
    return whole


def _rounds(position: Position, choices: Sequence[int]) -> Iterator[list[tuple[Position, int]]]:
    """Of each round, the position after the deal and after each move, with the move just made."""
    turns: list[tuple[Position, int]] = []
    for phase, _, choice in position.walk(choices):
        if phase == DEAL and turns:
            yield turns
            turns = []
        if phase in (DEAL, TURN):
            turns.append((position.copy(), choice))
    yield turns


def _review_round(
    turns: list[tuple[Position, int]], budget: Budget
) -> tuple[list[Annotation], list[list[float]]]:
    """A round shares its residuals and the onlooker's seed, which keeps the chart smooth."""
    number = turns[0][0].table.round

    def onlooker(position: Position) -> Analysis:
        return Analysis(position.view(), [number, 0], onlooker=True)

    residuals = onlooker(turns[0][0]).residuals(budget.games)
    win_chances = [onlooker(each).win_chances(budget.rounds // 5, residuals) for each, _ in turns]
    annotations = [
        _annotate(Analysis(before.view(), [number, turn]), move, budget, residuals)
        for turn, ((before, _), (_, move)) in enumerate(pairwise(turns), 1)
    ]
    return annotations, win_chances


def _annotate(analysis: Analysis, move: int, budget: Budget, residuals: Array | None) -> Annotation:
    """Forecasts can overrate a gap, so what looks like a mistake is settled by whole games."""
    seat, (best, *others) = analysis.view.seat, analysis.values(budget.rounds, residuals)
    played = next((each for each in others if each.move == move), best)
    # A move that dropped out early may look close by the luck of its few deals.
    finalists = sorted(others, key=lambda each: -each.deals)[:ALTERNATIVES]
    if played is not best and not analysis.exact:
        played = analysis.compare(best, move, budget.rounds // 4, residuals)
        if Annotation(seat, played, []).is_mistake and residuals is not None:
            played = analysis.compare(best, move, budget.games, None)
    kept = [each for each in finalists if each.move != move] + [played] * (played is not best)
    return Annotation(seat, played, [best, *sorted(kept, key=lambda each: each.points_lost.value)])


def _deviations(position: Position, choices: Sequence[int]) -> Iterator[tuple[Position, int, int]]:
    """Wherever the seated player would choose otherwise: the position, the choice, and its own."""
    position.play()
    for choice in choices:
        if (usual := position.decided()) != choice:
            yield position.copy(), choice, usual
        position.play(choice)


def _value_deviation(position: Position, choice: int, usual: int, budget: Budget) -> Deviation:
    analysis = Analysis(position.view(), len(position.made))
    return Deviation(position.mover, analysis.gains(choice, usual, budget.games))
