"""What is counted of a game that is played twice, under two rule sets."""

import numpy as np

from simulator.engine.cards import MAX_PLAYERS
from simulator.engine.state import Array
from simulator.matches.tallies import WIN

PAIR_COUNTS = np.dtype(
    [
        ("wins_moved", np.int64),  # to another seat, in units of WIN
        ("winners", np.int64, (2, MAX_PLAYERS, MAX_PLAYERS)),  # by rules, seat, and rivals tied
    ]
)


def count_pairs(results: Array, other_results: Array) -> Array:
    """From both rule sets' rows of results for the same games."""
    counts = np.zeros(1, PAIR_COUNTS)
    seats, wins = results[..., 0], np.stack([results[..., 1], other_results[..., 1]])
    counts["wins_moved"] = (wins[0] - wins[1]).clip(0).sum()
    for winners, won in zip(counts["winners"][0], wins, strict=True):
        np.add.at(winners, (seats[won > 0], WIN // won[won > 0] - 1), 1)
    return counts
