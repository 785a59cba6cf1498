"""What kind of decision a turn is, from rollouts of every move on the same deals.

A move's worth is the mover's final lead after it. Two moves are *close* within a `margin` of that.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from simulator.engine.phases import TURN
from simulator.engine.state import Array
from simulator.game.position import Position, choices_made
from simulator.matches.blocks import unpack
from simulator.matches.statistics import Z
from simulator.plugins.strategy import Player, default_player
from strategies.builtin.learned import learned
from strategies.lookahead.move_values import Analysis, leads, shares

TURNS = 6  # that are sampled from a game, one from each equal part of it
STAGES = (10, 10, 20)  # fresh deals for the moves that are still in the running
FINALISTS = 3
ALIKE = 0.9  # of the first stage's deals, on which two moves must end the same to count as one
HOPELESS = 0.05  # a chance of winning
SWING = 0.5  # in a rival's chance of winning
# Fresh deals, and how far a turn may miss those two limits and still get the next stage.
KINGMAKER_STAGES = ((8, 0.15), (24, 0.1), (80, 0.0))
Rollouts = Callable[[Sequence[int], int], Array]  # final scores, by move, fresh deal and seat


class Turn(NamedTuple):
    forced: bool
    close: float = 0  # 1 or 0, plus a correction for noise that is right on average
    error: float = math.nan  # the standard error of the gap between the two best moves


class Decisions(NamedTuple):
    turns: list[Turn]
    has_kingmaker: bool


def judge_game(pickled: bytes, number: int, margin: float, kingmakers: bool) -> Decisions:
    """A worker's task: plays one game of a match, and looks back on it."""
    context = unpack(pickled)
    context.play(number, number + 1)
    choices, match = choices_made(context.game), context.match
    won = shares(context.game["table"]["scores"][: len(match.lineup)])
    player = _rollout_player(match.lineup[0])

    def work(start: Position) -> Decisions:
        rules, rng = start.table.rules, np.random.default_rng([match.seed, number])
        count = rules.rounds * start.players * (rules.hand + 1)
        sampled = ((np.arange(TURNS) + rng.random(TURNS)) * count / TURNS).astype(int).tolist()
        turns, has_kingmaker = [], False
        for turn, position in enumerate(_turns(start, choices)):
            seat, is_late = position.mover, turn >= count - count // rules.rounds
            may_be = kingmakers and is_late and not has_kingmaker and not won[seat]
            if not (may_be or turn in sampled):
                continue
            if len(moves := position.choices()) == 1:
                turns += [Turn(forced=True)] * sampled.count(turn)
                continue
            analysis = Analysis(position.view(), [match.seed, number, turn], player)
            # Where nothing scores, a forecast would be nothing but its own error.
            rollouts = partial(analysis.final_scores, whole=not margin)
            turns += [judge_turn(rollouts, moves, seat, margin) for n in sampled if n == turn]
            has_kingmaker |= may_be and is_kingmaker(rollouts, moves, seat, margin)
        return Decisions(turns, has_kingmaker)

    return context.position(number).run(work)


def _rollout_player(seated: Player) -> Player:
    """Plays the rollouts: the table's own network if it has one, always with its best move."""
    player = default_player(learned).but(temperature=0)
    if not seated.weights:
        return player
    return replace(player.but(network=seated.params["network"]), weights=seated.weights)


def _turns(position: Position, choices: Sequence[int]) -> Iterator[Position]:
    position.play()
    for choice in choices:
        if position.phase == TURN:
            yield position
        position.play(choice)


def judge_turn(rollouts: Rollouts, moves: Sequence[int], seat: int, margin: float) -> Turn:
    """By successive halving. Moves that end alike count as one."""
    scores = rollouts(moves, STAGES[0])
    alike = np.isclose(scores[:, None], scores, rtol=0).all(axis=3).mean(axis=2) >= ALIKE
    distinct = ~np.tril(alike, -1).any(axis=1)
    alive, worths = np.array(moves)[distinct], leads(scores[distinct])[..., seat]
    if len(alive) == 1:
        return Turn(forced=True)
    for deals in STAGES[1:]:
        kept = _contenders(worths, margin, Z)[: max(FINALISTS, len(alive) // 2)]
        if len(alive := alive[kept]) == 1:
            return Turn(forced=False)
        worths = np.hstack([worths[kept], leads(rollouts(alive.tolist(), deals))[..., seat]])
    # Half of the deals have twice the bias from noise, so the jackknife takes it out.
    whole, *halves = (
        len(_contenders(some, margin)) > 1 for some in (worths, worths[:, ::2], worths[:, 1::2])
    )
    best, second = worths[np.argsort(-worths.mean(axis=1))[:2]]
    return Turn(False, 2 * whole - sum(halves) / 2, float(_errors(best - second)))


def is_kingmaker(rollouts: Rollouts, moves: Sequence[int], seat: int, margin: float) -> bool:
    """Whether the mover cannot win, and has close moves that give the game to different rivals."""
    for deals, slack in KINGMAKER_STAGES:
        scores = rollouts(moves, deals)
        chances = shares(scores).mean(axis=1)
        close = _contenders(leads(scores)[..., seat], margin, slack > 0)
        swings = np.ptp(chances[close], axis=0)
        if chances[:, seat].max() > HOPELESS + slack or swings.max() < SWING - slack:
            return False
        # The moves that make the case are tried afresh, since they were picked for their luck.
        by_chance = close[np.argsort(chances[close, swings.argmax()])]
        picked = (close[0], by_chance[0], by_chance[-1], chances[:, seat].argmax())
        moves = [moves[index] for index in dict.fromkeys(picked)]
    return True


def _contenders(worths: Array, margin: float, errors: float = 0) -> Array:
    """The moves close to the best, allowing so many standard errors. The best comes first."""
    order = np.argsort(-worths.mean(axis=1), kind="stable")
    gaps = worths[order[0]] - worths[order]
    return np.asarray(order[gaps.mean(axis=1) - errors * _errors(gaps) <= margin])


def _errors(gaps: Array) -> Array:
    return np.asarray(gaps.std(axis=-1, ddof=1) / math.sqrt(gaps.shape[-1]))
