"""A smooth guess at a figure under any rules, from noisy games under some: a Gaussian process."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

from simulator.engine.state import Array
from simulator.matches.statistics import Estimate, Z

REACH = 0.7  # how far a bend extends; doubling a whole table moves the rules about this far
ROUGHNESS = 0.05  # in grains: what no smooth surface can follow
SLOPES, BENDS = (0.3, 1, 3, 10, 30, 100), (0.1, 0.5)  # in grains; as a part of the slope


class Surface:
    """A plane with bends, as steep and as bent as makes the games likeliest.

    Trials count by their precision, so many short ones near each other do the work of a long one.
    """

    def __init__(self, places: Array, seen: Sequence[Estimate], grain: float) -> None:
        """The first of the places is today's rules, at the origin."""
        self.places, self.today = places, seen[0].value
        shifts = np.array([each.value for each in seen]) - self.today
        errors = np.nan_to_num([each.half_width / Z for each in seen], posinf=1e3 * grain)
        noise = np.diag(errors**2 + (ROUGHNESS * grain) ** 2)
        fits = []
        for slope, bend in product(SLOPES, BENDS):
            spread = (slope * grain) ** 2
            factor = cho_factor(spread * self._likeness(places, bend) + noise)
            weights = cho_solve(factor, shifts)
            surprise = shifts @ weights / 2 + np.log(np.diag(factor[0])).sum()
            fits.append((surprise, bend, spread * weights))
        _, self.bend, self.weights = min(fits, key=lambda fit: fit[0])

    def __call__(self, places: Array) -> Array:
        guesses: Array = self.today + self._likeness(places, self.bend) @ self.weights
        return guesses

    def _likeness(self, places: Array, bend: float) -> Array:
        nearness = np.exp(-cdist(places, self.places, "sqeuclidean") / (2 * REACH**2))
        likeness: Array = places @ self.places.T + bend**2 * nearness
        return likeness
