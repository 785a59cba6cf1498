"""The mix of strategies that no strategy can invade, in a game where all seats are alike."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
from scipy.optimize import minimize

from simulator.engine.state import Array

Rivals = tuple[int, ...]
# The win share of each given strategy, at a table of the given rivals.
Payoffs = Callable[[Sequence[tuple[int, Rivals]]], Sequence[float]]
TOLERANCE = 1e-3  # of win share, and the smallest part of a mix worth keeping


def tables_of(support: Sequence[int], size: int) -> list[Rivals]:
    return list(combinations_with_replacement(sorted(support), size - 1))


def probability_of(rivals: Rivals, mix: Array) -> float:
    """The probability that seats filled at random from the mix hold these rivals."""
    orders = factorial(len(rivals)) / prod(map(factorial, Counter(rivals).values()))
    return float(orders * prod(mix[each] for each in rivals))


def equilibrium(count: int, size: int, payoffs: Payoffs, first: int = 0) -> Array:
    """Solves for a few strategies and lets the best invader join them, until none is left.

    So only the tables that matter are ever played.
    """
    support = [first]
    while True:
        tables = tables_of(support, size)
        pairs = [(strategy, rivals) for strategy in range(count) for rivals in tables]
        shares = np.reshape(payoffs(pairs), (count, len(tables)))
        mix = _solve(shares, tables, support)
        gains = shares @ [probability_of(rivals, mix) for rivals in tables] - 1 / size
        gains[support] = 0
        if gains.max() <= TOLERANCE:
            return mix
        support.append(int(gains.argmax()))


def _solve(shares: Array, tables: Sequence[Rivals], support: Sequence[int]) -> Array:
    """Wins add up to one, so a mix holds just when no member gets over a fair share against it."""
    fair = 1 / (len(tables[0]) + 1)

    def spread(parts: Array) -> Array:
        mix = np.zeros(len(shares))
        mix[list(support)] = parts / parts.sum()
        return mix

    def excess(parts: Array) -> float:
        mix = spread(parts)
        gains = shares[list(support)] @ [probability_of(rivals, mix) for rivals in tables] - fair
        return float(np.square(100 * gains.clip(0)).sum())

    starts = [np.ones(len(support)) / 2, *(np.eye(len(support)) + 0.01)]
    bounds = [(1e-9, 1.01)] * len(support)
    best = min(
        (minimize(excess, start, bounds=bounds, tol=1e-12) for start in starts), key=lambda r: r.fun
    )
    mix = spread(best.x)
    mix[mix < TOLERANCE] = 0
    return np.asarray(mix / mix.sum())
