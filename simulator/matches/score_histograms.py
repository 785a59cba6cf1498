"""Histograms of final points, by source, for matches that are `detailed`."""

from simulator.engine.cards import SOURCES
from simulator.engine.state import Array, GameState
from simulator.engine.turns import seats
from simulator.native.jit import inlined

STEPS = 16  # bins to each doubling of the points, so that they fit any rules
SCORE_BINS = 224  # on each side of 0
TOTAL, WINNER = SOURCES, SOURCES + 1


@inlined
def _score_bin(points: int) -> int:
    """The bins of negative scores mirror the others."""
    size, doublings = max(points, -1 - points), 0
    while size >= 2 * STEPS:
        size, doublings = size // 2, doublings + 1
    index = min(size + doublings * STEPS, SCORE_BINS - 1)
    return SCORE_BINS + (index if points >= 0 else -1 - index)


def _bin_start(index: int) -> int:
    doublings = max(index // STEPS - 1, 0)
    return (index - doublings * STEPS) << doublings


def score_edges() -> list[int]:
    starts = [_bin_start(index) for index in range(SCORE_BINS + 1)]
    return [-each for each in reversed(starts[1:])] + starts


@inlined
def count_final_points(histograms: Array, game: GameState) -> None:
    table, best = game.table, game.table.scores[0]
    for seat in seats(table):
        best = max(best, table.scores[seat])
        for source in range(TOTAL + 1):
            points = table.scores[seat] if source == TOTAL else table._points[seat, source]
            histograms[source, _score_bin(points)] += 1
    histograms[WINNER, _score_bin(best)] += 1
