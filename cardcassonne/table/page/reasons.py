"""What the analysis has found, in sentences."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cardcassonne.table.page.scenes import move_words
from cardcassonne.table.page.worth import row_worth
from reports.text.numbers import clauses, counted, figure, hundred, listing, percent
from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, NONE, ROWS
from simulator.engine.phases import CASH, JOKER, STRAY
from simulator.game.position import Position
from simulator.matches.statistics import Estimate
from strategies.lookahead.move_values import NOTHING, MoveValue
from strategies.lookahead.review import Annotation, LeadBreakdown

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
        wins, points = value.wins_lost.minus(first.wins_lost), value.points_lost
        differs = wins.sign > 0 or wins.among(len(values)).sign or not value.win_chance.half_width
        chance = value.win_chance if value is first or differs else SAME
        return Ranked(
            value, chance, NOTHING if value is richest else points.minus(richest.points_lost)
        )

    order = sorted(values, key=lambda each: (each is not first, each.points_lost.value))
    words = "In order of points lost, against the move that ends with the largest lead."
    if first is not richest:
        words = f"The first wins more often, and is worth its cost in points. Then {words.lower()}"
    return [*map(ranked, order)], words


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
        f"{named(position, worse[0])}{_because(position, worse[0], 'your')}."
    ) + (f" It is too close to call against {named(position, level[0])}{more}." if level else "")


def _odds(chance: Estimate) -> str:
    """Only an exact figure is ever none or all."""
    text = percent(chance.value)
    return {"0%": "under 1%", "100%": "over 99%"}.get(text, text) if chance.half_width else text


def _purpose(position: Position, value: MoveValue) -> str:
    view, row = position.view(), COLOUR_NAMES[value.claim]
    if value.move // ROWS == FOLLOWER:
        points = position.run(lambda trial: row_worth(trial, view.seat, value.claim)).points
        return f", where you can see {counted(points, 'point')}"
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
        why = _because(position, played, f"seat {annotation.seat + 1}'s")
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
    """Where the best move's gain comes from. The parts add up to it as they are shown."""
    seat, rivals = position.mover, position.players - 1
    own = float(worse.scores_lost[seat])
    theirs = round((own - float(worse.scores_lost.sum())) / rivals, 1)
    whom = "the rival's" if rivals == 1 else "the average rival's"
    last = position.table.round == position.table.rules.rounds - 1
    parts = {
        f"{mover} take": round(own, 1),
        f"{whom} {'smaller' if theirs > 0 else 'larger'} take": theirs,
        "the end's scoring" if last else "chests and later rounds": (
            round(worse.points_lost.value, 1) - round(own, 1) - theirs
        ),
    }
    told = [f"{figure(n, 'change')} from {what}" for what, n in parts.items() if round(n, 1)]
    return f" ({', '.join(told)})" if told else ""


def luck_and_skill(breakdown: LeadBreakdown, who: str = "You") -> str:
    own, rivals, luck = (" ".join(each).strip() for each in lead_parts(breakdown))
    lead, whose = round(breakdown.lead), "your" if who == "You" else "its"
    return (
        f"{who} ended {counted(abs(lead), 'point')} {'behind' if lead < 0 else 'ahead of'} {whose} "
        f"rivals' mean, with {counted(breakdown.mistakes, 'clear mistake')}. Against what "
        f"`learned` would have chosen, {whose} own play comes to {own} points of that, and "
        f"{whose} rivals' play to {rivals}. That leaves {luck} to luck."
    )


def lead_parts(breakdown: LeadBreakdown) -> list[tuple[str, str]]:
    """Own play, rivals' play and luck, in whole points that add up to the lead, with margins."""
    _, *parts, lead = breakdown
    own, rivals = round(parts[0].value), round(parts[1].value)
    return [
        (signed(points), f"± {math.ceil(part.half_width)}" * bool(part.half_width))
        for points, part in zip((own, rivals, round(lead) - own - rivals), parts, strict=True)
    ]


def signed(points: float) -> str:
    return f"{round(points):+}" if round(points) else "0"
