"""A Gaussian process that predicts a figure under any rules, from noisy trials under some."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from simulator.engine.state import Array
from simulator.matches.statistics import Estimate, Z

LENGTH_SCALE = 0.7  # of the RBF kernel; doubling a table moves the rules about this far
NUGGET = 0.05  # in tolerances: noise added for what no smooth function can fit
AMPLITUDES, RBF_AMPLITUDES = (
    (0.1, 0.3, 1, 3, 10, 30, 100),
    (0.1, 0.5),
)  # in tolerances; relative to it


class Surrogate:
    """A linear kernel plus an RBF kernel, with the amplitudes that maximise the likelihood.

    Trials count by their precision, so several short ones close together equal a long one.
    """

    def __init__(self, places: Array, seen: Sequence[Estimate], tolerance: float) -> None:
        """Today's rules are at the origin."""
        self.places = places
        standard_errors = np.nan_to_num(
            [each.half_width / Z for each in seen], posinf=1e3 * tolerance
        )
        noise = standard_errors**2 + (NUGGET * tolerance) ** 2
        self.mean = np.average([each.value for each in seen], weights=1 / noise)
        differences = np.array([each.value for each in seen]) - self.mean
        fits = []
        for amplitude, rbf_amplitude in product(AMPLITUDES, RBF_AMPLITUDES):
            variance = (amplitude * tolerance) ** 2
            covariance = variance * self._kernel(places, rbf_amplitude) + np.diag(noise)
            inverse = np.linalg.inv(covariance)
            misfit = differences @ inverse @ differences + np.linalg.slogdet(covariance)[1]
            fits.append((misfit, rbf_amplitude, variance, inverse))
        _, self.rbf_amplitude, self.variance, self.inverse = min(fits, key=lambda fit: fit[0])
        self.weights = self.inverse @ differences

    def __call__(self, places: Array) -> tuple[Array, Array]:
        """The predictions, and their variances."""
        shared = self.variance * self._kernel(places, self.rbf_amplitude)
        prior = self.variance * (1 + (places**2).sum(axis=1) + self.rbf_amplitude**2)
        explained = (shared @ self.inverse * shared).sum(axis=1)
        return self.mean + shared @ self.weights, (prior - explained).clip(0)

    def _kernel(self, places: Array, rbf_amplitude: float) -> Array:
        from scipy.spatial.distance import cdist  # only now, or every command would wait for it

        rbf = np.exp(-cdist(places, self.places, "sqeuclidean") / (2 * LENGTH_SCALE**2))
        covariance: Array = 1 + places @ self.places.T + rbf_amplitude**2 * rbf
        return covariance
