"""What the analysis has found, in sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardcassonne.table.page.scenes import move_words
from reports.text.numbers import figure, games, points
from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, NONE, ROWS
from simulator.engine.phases import CASH, JOKER, STRAY, TURN
from simulator.game.position import Position
from simulator.matches.statistics import Estimate
from strategies.lookahead.move_values import NOTHING, MoveValue
from strategies.lookahead.review import Annotation, Review

SAME = "no clear gap"


class Ranked(NamedTuple):
    value: MoveValue
    win_chance: Estimate | str  # SAME, unless it clearly differs from that of the first move
    points_lost: Estimate  # against the move with the most points


def named(position: Position, value: MoveValue) -> str:
    if position.phase == STRAY:
        return "cashing it" if value.move == CASH else "keeping it"
    if position.phase == JOKER:
        return f"the {COLOUR_NAMES[value.move]} herd"
    return move_words(position.rules, position.piece(value.move), value.move % ROWS)


def ranking(values: Sequence[MoveValue]) -> tuple[list[Ranked], str]:
    """The moves, with figures from which their order can be read, and that order in words.

    The values are measured against the first, which stays first unless another is as likely to win
    and has more points: a review measures the move that was played afresh.
    """
    richest = min(values, key=lambda each: each.points_lost.value)
    first = values[0] if richest.wins_lost.sign > 0 else richest

    def ranked(value: MoveValue) -> Ranked:
        wins = value.wins_lost.minus(first.wins_lost)
        differs = wins.sign > 0 or wins.among(len(values)).sign or not value.win_chance.half_width
        lost = NOTHING if value is richest else value.points_lost.minus(richest.points_lost)
        return Ranked(value, value.win_chance if value is first or differs else SAME, lost)

    order = sorted(values, key=lambda each: (each is not first, each.points_lost.value))
    words = "In order of points lost, against the move that ends with the largest lead."
    if first is not richest:
        words = "The first wins more often, and is worth its cost. The rest go by points lost."
    return [*map(ranked, order)], words


def advice(position: Position, values: Sequence[MoveValue]) -> list[str]:
    """The best move, one reason for it, and any move that comes close."""
    best, *others = values
    if not others:
        return [f"The only move is {named(position, best)}."]
    sentences = [f"Best is {named(position, best)}."]
    if richer := [each for each in others if each.points_lost.sign < 0]:
        other = named(position, richer[0])
        return [*sentences, f"It wins more often than {other}, which scores more."]
    level = [each for each in others if not each.points_lost.sign]
    if not (worse := [each for each in others if each.points_lost.sign]):
        return [*sentences, "No other move is clearly worse."]
    sentences.append(_reason(position, best, worse[0]))
    if level:
        sentences.append(f"It is too close to call against {named(position, level[0])}.")
    return sentences


def _reason(position: Position, best: MoveValue, worse: MoveValue) -> str:
    """Where the largest part of the best move's gain comes from."""
    table, seat = position.table, position.mover
    own = float(worse.scores_lost[seat])
    rivals = (own - float(worse.scores_lost.sum())) / (position.players - 1)
    later = worse.points_lost.value - own - rivals
    if later > max(own, rivals):
        if table.round == table.rules.rounds - 1:
            return "It pays in the scoring at the end."
        return "It pays in later rounds and at the end."
    if rivals > own:
        return "It leaves the others less to take."
    is_a_card = position.phase == TURN and best.move // ROWS != FOLLOWER
    if is_a_card and table.follower_rows[seat] == NONE:
        return f"It prepares a better take, most often in the {COLOUR_NAMES[best.claim]} row."
    return "It scores more in this round."


def lesson_of(mistake: Annotation) -> str:
    number, move = mistake.position.table.round + 1, named(mistake.position, mistake.played)
    return f"In round {number} you played {move}. {verdict_on(mistake)}"


def verdict_on(annotation: Annotation) -> str:
    position, played, (best, *others) = annotation
    if played is best:
        return "This was the best move found." if others else "This was the only move."
    if not annotation.is_mistake and played.points_lost.sign <= 0:
        return "No other move was clearly worth more points."
    better = f"{cost(annotation)} Better was {named(position, best)}."
    return f"{better} {_reason(position, best, played)}" if played.points_lost.sign > 0 else better


def cost(annotation: Annotation) -> str:
    if annotation.is_blunder:
        return f"That threw away the win in {games(annotation.played.wins_lost.value)}."
    return f"That cost {figure(annotation.played.points_lost.value)} points."


def mark(annotation: Annotation) -> str:
    if annotation.is_blunder:
        return "Blunder"
    return "Mistake" if annotation.is_mistake else ""


def mistakes(review: Review) -> list[int]:
    """Their places among the moves, the worst first: blunders by wins, and the rest by points."""

    def loss(place: int) -> tuple[bool, float]:
        is_blunder, played = moves[place].is_blunder, moves[place].played
        return is_blunder, (played.wins_lost if is_blunder else played.points_lost).value

    moves = review.moves
    return sorted((n for n, each in enumerate(moves) if each.is_mistake), key=loss, reverse=True)


def luck_or_play(review: Review, totals: Sequence[int], names: Sequence[str]) -> str:
    """Whichever clearly explains over half of the winner's margin has decided the game."""
    seats = range(len(totals))
    first, second = sorted(seats, key=lambda seat: -totals[seat])[:2]
    if not (margin := totals[first] - totals[second]):
        return "The game was tied, so neither luck nor play decided it."
    play = review.effect_of_play(np.eye(len(totals))[first] - np.eye(len(totals))[second], seats)
    winner, rival = names[first], names[second]
    if play.low > margin / 2:
        return (
            f"Play decided this game: the moves made gave {winner} about {points(play.value)} "
            f"on {rival}, and the margin was {margin}."
        )
    if play.high >= margin / 2:
        return f"The review cannot tell whether luck or play gave {winner} the margin of {margin}."
    if round(play.value) <= 0:
        return f"Luck decided this game: the moves made gave {winner} no edge on {rival}."
    return (
        f"Luck decided this game: the moves made gave {winner} only about {points(play.value)} "
        f"on {rival}, and the margin was {margin}."
    )
