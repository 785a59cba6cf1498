"""Looking back on a game: the worth of each move made, and each seat's chances all along."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from simulator.engine.phases import DEAL, TURN
from simulator.engine.state import Array
from simulator.matches.workers import Cores
from simulator.players.strategy import Player
from simulator.position import Position
from simulator.statistics import Estimate, weighted
from strategies.analysis import Analysis, MoveValue, leads

MISTAKE = 2  # points, which the whole interval of a move's loss must exceed
BLUNDER = 0.1  # of win chance, lost by a mistake


class Budget(NamedTuple):
    rounds: int  # imagined, for each move
    games: int  # whole ones, for each round's surprises and for each mistake


class Verdict(NamedTuple):
    seat: int
    played: MoveValue
    values: list[MoveValue]  # the best first

    @property
    def is_mistake(self) -> bool:
        return self.played.points_lost.low > MISTAKE

    @property
    def is_blunder(self) -> bool:
        lost = self.values[0].win_chance.value - self.played.win_chance.value
        return self.is_mistake and lost >= BLUNDER


class Reckoning(NamedTuple):
    """A seat's final lead is the sum of its own play, its rivals' play and luck."""

    mistakes: int
    own_play: Estimate
    rivals_play: Estimate
    luck: Estimate
    lead: float


class Review(NamedTuple):
    verdicts: list[Verdict]  # one for each move
    chances: list[list[float]]  # by seat, as an onlooker saw them after each deal and each move

    def reckoning(self, seat: int, totals: Sequence[int]) -> Reckoning:
        own = [each for each in self.verdicts if each.seat == seat]
        others = [each for each in self.verdicts if each.seat != seat]
        own_play, rivals_play, play = (
            weighted([each.played.leads_lost[seat] for each in moves], [-1] * len(moves))
            for moves in (own, others, self.verdicts)
        )
        lead, mistakes = float(leads(np.array(totals))[seat]), sum(each.is_mistake for each in own)
        return Reckoning(mistakes, own_play, rivals_play, play.short_of(lead), lead)


def review(
    start: Position, choices: Sequence[int], player: Player, budget: Budget, threads: int
) -> Review:
    rounds = ((turns, player, budget) for turns in _rounds(start.copy(), choices))
    whole = Review([], [])
    for part in Cores(threads).map(_review_round, rounds, False):
        whole.verdicts.extend(part.verdicts)
        whole.chances.extend(part.chances)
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


def _review_round(turns: list[tuple[Position, int]], player: Player, budget: Budget) -> Review:
    """One set of surprises serves the round, and one seed its onlooker, so that lines are calm."""
    number = turns[0][0].table.round

    def onlooker(position: Position) -> Analysis:
        return Analysis(position.view(), [number, 0], player, onlooker=True)

    surprises = onlooker(turns[0][0]).surprises(budget.games)
    chances = [onlooker(each).chances(budget.rounds // 5, surprises) for each, _ in turns]
    verdicts = [
        _verdict(Analysis(before.view(), [number, turn], player), move, budget, surprises)
        for turn, ((before, _), (_, move)) in enumerate(pairwise(turns), 1)
    ]
    return Review(verdicts, chances)


def _verdict(analysis: Analysis, move: int, budget: Budget, surprises: Array | None) -> Verdict:
    """Forecasts can overrate a gap, so what looks like a mistake is settled by whole games."""
    best, *others = values = analysis.values(budget.rounds, surprises)
    played = next(each for each in values if each.move == move)
    if played is not best and not analysis.exact:
        others = [each for each in others if each is not played]
        played = analysis.duel(best, move, budget.rounds // 4, surprises)
        if played.points_lost.low > MISTAKE and surprises is not None:
            played = analysis.duel(best, move, budget.games, None)
        others = sorted([*others, played], key=lambda each: each.points_lost.value)
    return Verdict(analysis.view.seat, played, [best, *others])
