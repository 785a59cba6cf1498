"""Tuning a player's parameters with CMA-ES."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from simulator.engine.state import Array
from simulator.matches.match import Match
from simulator.matches.runner import Runner
from simulator.matches.statistics import share, standard_lead
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules

POPULATION = 12
WHOLE_STEP = 0.7
LEAD_WEIGHT = 0.3  # the lead in points still shows the way where a player never wins

# The other seats in a generation, given a random generator and the champions so far.
Field = Callable[[np.random.Generator, Sequence[Player]], Sequence[Player]]


class Budget(NamedTuple):
    generations: int
    games: int  # for each candidate
    step: float = 0.1  # the first step size, as a part of each parameter's range


def at_a_table(player: Player, others: Sequence[Player], size: int, turn: int) -> list[Player]:
    """A line-up, in which the others take the remaining seats in turn."""
    return [player, *(others[(turn + seat) % len(others)] for seat in range(size - 1))]


def derived_seed(seed: int, purpose: str) -> int:
    """Deals that no other purpose shares."""
    sequence = np.random.SeedSequence([seed, zlib.crc32(purpose.encode())])
    return int(sequence.generate_state(1, np.uint64)[0] >> 1)


def earlier_champion(rng: np.random.Generator, champions: Sequence[Player]) -> Player:
    """One from the later half, which damps the chase of counter after counter."""
    return champions[int(rng.integers(len(champions) // 2, len(champions)))]


def tune(
    runner: Runner, rules: Rules, start: Player, field: Field, budget: Budget, seed: int
) -> Player:
    """The mean of the later generations' champions, which evens out their luck."""
    from cmaes import CMA

    rng, means, champions = np.random.default_rng(seed), [], [start]
    ranges = start.tunable
    low, high = np.array([(each.low, each.high) for each in ranges.values()], float).T

    def player_at(point: Array) -> Player:
        values = low + point[: len(ranges)].clip(0, 1) * (high - low)
        pairs = zip(ranges, values, strict=True)
        return start.but(**{name: ranges[name].nearest(float(f"{v:.4g}")) for name, v in pairs})

    origin = (np.array([start.params[name] for name in ranges]) - low) / (high - low)
    origin = np.resize(origin, max(2, len(origin)))  # CMA-ES needs two dimensions
    bounds = np.array([[0.0, 1.0]] * len(origin))
    # A whole number's first steps must reach the next one, as they would not for a switch.
    steps = [each.whole * WHOLE_STEP / (each.high - each.low) for each in ranges.values()]
    widths = np.resize(np.maximum(np.array(steps) / budget.step, 1), len(origin))

    def optimiser_with(step: float) -> CMA:
        shape = np.diag(np.minimum(widths, 1 / step) ** 2)
        return CMA(origin, step, bounds, seed=seed % 2**32, population_size=POPULATION, cov=shape)

    optimiser = optimiser_with(step := budget.step)
    for generation in runner.steps(budget.generations):
        others, deals = field(rng, champions), derived_seed(seed, f"generation {generation}")
        points = [optimiser.ask() for _ in range(POPULATION)]
        matches = [Match(rules, [player_at(point), *others], deals) for point in points]
        losses = [
            -share(tally, 0).value - LEAD_WEIGHT * standard_lead(tally)
            for tally in runner.play(matches, budget.games)
        ]
        if len(set(losses)) == 1 and optimiser.generation == 0 and step < 1:
            optimiser = optimiser_with(step := 2 * step)  # all play alike here: look further off
        else:
            optimiser.tell(list(zip(points, losses, strict=True)))
        means.append(optimiser.mean.copy())
        champions.append(player_at(optimiser.mean))
    return player_at(np.mean(means[len(means) * 2 // 3 :], axis=0))
