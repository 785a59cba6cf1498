"""What the analysis has found, in sentences."""

import math
from collections.abc import Sequence

from reports.output.game.scenes import move_words
from reports.words import clauses, counted, figure, hundred, listing, percent
from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, NONE, ROWS
from simulator.engine.phases import CASH, JOKER, STRAY
from simulator.game.position import Position
from simulator.matches.statistics import Estimate
from simulator.toolkit.helpers import take_points
from strategies.lookahead.move_values import MoveValue
from strategies.lookahead.review import Annotation, LeadBreakdown

NOTICEABLE = 0.5  # points


def named(position: Position, value: MoveValue) -> str:
    if position.phase == STRAY:
        return "cashing it" if value.move == CASH else "keeping it"
    if position.phase == JOKER:
        return f"the {COLOUR_NAMES[value.move]} herd"
    return move_words(position.rules, position.piece(value.move), value.move % ROWS)


def advice(position: Position, values: Sequence[MoveValue]) -> str:
    """The best move, and why. It is held against the first that is clearly worse."""
    best, *others = values
    wins = f"wins {_odds(best.win_chance)} of games"
    if not others:
        return f"The only move is {named(position, best)}. It {wins}."
    head = f"Best is {named(position, best)}{_purpose(position, best)}: it {wins}"
    if richer := [each for each in others if each.points_lost.sign < 0]:
        return (
            f"{head}. {named(position, richer[0]).capitalize()} ends "
            f"{figure(-richer[0].points_lost.value)} points better on average, but wins "
            f"{_odds(richer[0].win_chance)}."
        )
    level = [each for each in others if not each.points_lost.sign]
    if not (worse := [each for each in others if each.points_lost.sign]):
        return f"{head}, but no other move is clearly worse."
    more = f" and {counted(len(level) - 1, 'other move')}" * (len(level) > 1)
    return (
        f"{head}, and ends {figure(worse[0].points_lost.value)} points better than "
        f"{named(position, worse[0])}{_because(position, worse[0], 'you')}."
    ) + (f" It is too close to call against {named(position, level[0])}{more}." if level else "")


def _odds(chance: Estimate) -> str:
    """Only an exact figure is ever none or all."""
    text = percent(chance.value)
    return {"0%": "under 1%", "100%": "over 99%"}.get(text, text) if chance.half_width else text


def _purpose(position: Position, value: MoveValue) -> str:
    view, row = position.view(), COLOUR_NAMES[value.claim]
    if value.move // ROWS == FOLLOWER:
        return f", where you can see {counted(take_points(view, value.claim), 'point')}"
    waiting = view.follower_rows[view.seat] == NONE
    return f", most often to claim the {row} row later" * bool(waiting)


def verdict_on(position: Position, annotation: Annotation) -> str:
    """In a line, what the best move would have gained over the one played."""
    best, played = annotation.values[0], annotation.played
    if played is best:
        return (
            "This was the best move found." if annotation.values[1:] else "This was the only move."
        )
    better, gains = named(position, best).capitalize(), []
    if played.points_lost.sign > 0:
        why = _because(position, played, f"seat {annotation.seat + 1}")
        gains.append(f"gained {figure(played.points_lost.value)} points{why}")
    if annotation.is_blunder:
        gains.append(f"won {hundred(played.wins_lost.value)} more games in 100")
    if not gains:
        return "No other move was clearly worth more points."
    return f"{better} would have {clauses(gains)}."


def cost(mistake: Annotation) -> str:
    points, wins = mistake.played.points_lost, mistake.played.wins_lost
    costs = [f"{figure(points.value)} points"] * (points.sign > 0)
    costs += [f"{hundred(wins.value)} wins in 100"] * mistake.is_blunder
    return f"That cost {listing(costs)}."


def mark(annotation: Annotation) -> str:
    return "Blunder" if annotation.is_blunder else "Mistake" * annotation.is_mistake


def _because(position: Position, worse: MoveValue, mover: str) -> str:
    """Where the best move's gain comes from. The parts add up to it."""
    seat, rivals = position.mover, position.players - 1
    own = float(worse.scores_lost[seat])
    theirs = (float(worse.scores_lost.sum()) - own) / rivals
    whom = "the rival" if rivals == 1 else "the average rival"
    last = position.table.round == position.table.rules.rounds - 1
    parts = {
        f"for {mover} this round": own,
        f"for {whom} this round": theirs,
        "from the end's scoring" if last else "from chests and later rounds": (
            worse.points_lost.value - own + theirs
        ),
    }
    told = [
        f"{figure(abs(points))} {'more' if points > 0 else 'less'} {what}"
        for what, points in parts.items()
        if abs(points) >= NOTICEABLE
    ]
    return f" ({', '.join(told)})" if told else ""


def luck_and_skill(breakdown: LeadBreakdown) -> str:
    mistakes, *parts, lead = breakdown
    own, rivals, luck = (" ".join(with_margin(each)).strip() for each in parts)
    return (
        f"You ended {abs(lead):.0f} points {'behind' if lead < 0 else 'ahead of'} your rivals' "
        f"mean, with {counted(mistakes, 'clear mistake')}. Against what `learned` would have "
        f"chosen, your own play comes to {own} points of that, and your rivals' play to {rivals}. "
        f"That leaves {luck} to luck."
    )


def with_margin(part: Estimate) -> tuple[str, str]:
    """Whole points, and the reach of their interval if they have one."""
    margin = f"± {math.ceil(part.half_width)}" if part.half_width else ""
    return f"{part.value:+.0f}" if round(part.value) else "0", margin
