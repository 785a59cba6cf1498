"""Looking back on a game: the worth of each choice made, and each seat's chances all along."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from simulator.engine.phases import DEAL, TURN
from simulator.engine.state import Array
from simulator.game.position import Position
from simulator.matches.statistics import Estimate, sample_mean, weighted
from simulator.matches.workers import Cores
from simulator.plugins.strategy import Player
from strategies.lookahead.move_values import NOTHING, Analysis, MoveValue, seat_learned

# What the whole interval of a move's loss must exceed:
MISTAKE = 2  # points
BLUNDER = 0.1  # of win chance
ALTERNATIVES = 2  # that an annotation keeps, besides the best move and the one played
Chosen = tuple[Position, int]  # a choice, with the position before it


class Budget(NamedTuple):
    """In rounds of rollouts rather than games, so that a move costs no more in a longer game."""

    choice: int
    whole_games: int  # for each mistake, and for each round's residuals


class Annotation(NamedTuple):
    position: Position  # before the choice
    played: MoveValue
    values: list[MoveValue]  # the best first

    @property
    def seat(self) -> int:
        return self.position.mover

    @property
    def is_mistake(self) -> bool:
        """A move that gives up points for a clearly better chance of winning is no mistake."""
        costly = self.played.points_lost.low > MISTAKE and self.played.wins_lost.sign >= 0
        return costly or self.is_blunder

    @property
    def is_blunder(self) -> bool:
        return self.played.wins_lost.low > BLUNDER


class Review(NamedTuple):
    annotations: list[Annotation]  # of every move, and every choice about a stray or a joker
    win_chances: list[list[float]]  # by seat, as an onlooker saw them after each deal and each move

    @property
    def moves(self) -> list[Annotation]:
        return [each for each in self.annotations if each.position.phase == TURN]

    def effect_of_play(self, weights: Array, seats: Sequence[int]) -> Estimate:
        """What these seats' choices did to a weighted sum of the scores, against the best found."""
        made = (each.played for each in self.annotations if each.seat in seats)
        losses = [sample_mean(each.totals_lost @ weights) for each in made]
        return weighted(losses, [-1] * len(losses)) if losses else NOTHING


def review(
    start: Position, choices: Sequence[int], player: Player, budget: Budget, threads: int
) -> Review:
    seat_learned(start.game, player)
    whole, rounds = Review([], []), ((*each, budget) for each in _rounds(start, choices))
    for part in Cores(threads).map(_review_round, rounds, False):
        whole.annotations.extend(part.annotations)
        whole.win_chances.extend(part.win_chances)
    return whole


def _rounds(
    position: Position, choices: Sequence[int]
) -> Iterator[tuple[list[Position], list[Chosen]]]:
    """Of each round: the positions after the deal and after each move, and the choices."""
    shown, chosen, before = list[Position](), list[Chosen](), position.copy()
    for phase, _, choice in position.walk(choices):
        if phase == DEAL and shown:
            yield shown, chosen
            shown, chosen = [], []
        if phase == TURN or len(before.choices()) > 1:
            chosen.append((before, choice))
        before = position.copy()
        if phase in (DEAL, TURN):
            shown.append(before)
    yield shown, chosen


def _review_round(shown: list[Position], chosen: list[Chosen], budget: Budget) -> Review:
    """A round shares its residuals and the onlooker's seed, which keeps the chart smooth."""
    number, rounds = shown[0].table.round, shown[0].table.rules.rounds

    def onlooker(position: Position) -> Analysis:
        return Analysis(position.view(), [number, 0], onlooker=True)

    def annotated(turn: int, position: Position, choice: int) -> Annotation:
        analysis = Analysis(position.view(), [number, turn])
        best, *others = analysis.values(budget.choice, residuals)
        played = next((each for each in others if each.move == choice), best)
        if played is not best and not analysis.exact:
            played = analysis.compare(best, choice, deals // 4, residuals)
            if Annotation(position, played, []).is_mistake:  # which a forecast can overrate
                played = analysis.compare(best, choice, games, None)
        # A move that dropped out early may look close by the luck of its few deals.
        finalists = sorted(others, key=lambda each: -each.deals)[:ALTERNATIVES]
        kept = {each.move: each for each in (best, *finalists, played)}
        return Annotation(position, played, list(kept.values()))

    games = budget.whole_games // (rounds - number)
    residuals = onlooker(shown[0]).residuals(games)
    deals = budget.choice // (rounds - number) if residuals is None else budget.choice
    return Review(
        [annotated(turn, *each) for turn, each in enumerate(chosen, 1)],
        [onlooker(each).win_chances(deals // 5, residuals) for each in shown],
    )
