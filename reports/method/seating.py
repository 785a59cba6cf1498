"""Which seats are favoured, and the head starts that make up for it."""

from collections.abc import Sequence
from dataclasses import replace

from reports.method.cast import Cast, Trial
from simulator.engine.cards import MAX_POINTS, MIN_PLAYERS
from simulator.rules import Rules
from simulator.statistics import MARGIN, Estimate, per_player_score

KEY = "deal.head_starts"
PROBE = 0.08  # of a mean score: the head start from which the worth of a point is measured
ADJUSTMENTS = 2


def seat_edges(trial: Trial) -> list[Estimate]:
    """How far each seat is above a fair share, at a table of equals."""
    size = trial.tallies[0].players
    return [trial.share(seat, field="seat_wins").plus(-1 / size) for seat in range(size)]


def seats_verdict(edges: Sequence[Estimate], margin: float = MARGIN) -> str:
    """`uneven` if a seat is clearly off by half the margin; `even` if all are surely within it."""
    tested = [each.picked_from(len(edges) - (len(edges) == 2)) for each in edges]
    if any(each.sign and abs(each.value) > margin / 2 for each in tested):
        return "uneven"
    within = all(each.verdict("above", "below", margin) == "even" for each in edges)
    return "even" if within else "undecided"


def with_head_starts(rules: Rules, starts: Sequence[int]) -> Rules:
    """These head starts at their table size. Other sizes keep theirs."""
    tables = list(rules[KEY])
    tables[len(starts) - MIN_PLAYERS] = list(starts)
    return rules.changed({KEY: tables})


def head_starts(cast: Cast) -> list[int]:
    """Gives each seat the whole points that it is behind by, counting any that the rules give.

    They are fitted to the cast's deals, so test them on others.
    """
    size = cast.size
    starts = [*cast.rules[KEY][size - MIN_PLAYERS], *[0] * size][:size]
    edges = seat_edges(cast.mirror)
    if seats_verdict(edges) != "uneven":
        return starts

    probe = max(1, round(PROBE * cast.mirror.figure(per_player_score).value))
    gain = (
        seats_with(cast, [min(starts[0] + probe, MAX_POINTS), *starts[1:]], 1 / 2)[0].value
        - edges[0].value
    )
    if gain < MARGIN / 2:
        return starts
    wins_per_point = gain * size / (size - 1) / probe  # against the other seats
    for turn in range(ADJUSTMENTS):
        if turn and seats_verdict(edges := seats_with(cast, starts, 1)) != "uneven":
            break
        points = [
            old - each.value / wins_per_point for old, each in zip(starts, edges, strict=True)
        ]
        starts = [min(round(each - min(points)), MAX_POINTS) for each in points]
    return starts


def seats_with(cast: Cast, starts: Sequence[int], weight: float) -> list[Estimate]:
    """Each seat's edge with these head starts."""
    cast = replace(cast, rules=with_head_starts(cast.rules, starts))
    return seat_edges(cast.play([cast.usual] * cast.size, weight))
