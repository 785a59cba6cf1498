"""Where along one rule a measure passes zero."""

from collections.abc import Callable
from itertools import pairwise

from simulator.matches.statistics import Estimate, crossing

Curve = dict[float, Estimate]
NARROW = 0.4  # of their middle: a straight line serves between two places no further apart
MOST_STEPS = 6


def even_point(curve: Curve, at: Callable[[float], Estimate], digits: int) -> Estimate | None:
    """Adds places to the curve near its crossing, since it bends between distant ones."""
    for _ in range(MOST_STEPS):
        if not (even := crossing(list(curve), list(curve.values()))):
            return None
        low, high = next(pair for pair in pairwise(sorted(curve)) if even.value <= pair[1])
        quarter = (high - low) / 4  # staying this far inside narrows the bracket from both sides
        place = round(min(max(even.value, low + quarter), high - quarter), digits)
        if high - low <= NARROW * (low + high) / 2 or place in curve:
            break
        curve[place] = at(place)
    return crossing(list(curve), list(curve.values()))
