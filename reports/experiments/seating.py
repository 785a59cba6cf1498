"""Which seats are favoured, and the head starts that make up for it."""

from collections.abc import Sequence

from reports.experiments.experiment import PooledTallies
from simulator.engine.cards import MIN_PLAYERS
from simulator.matches.statistics import MARGIN, Estimate
from simulator.rules.keys import HEAD_STARTS, TABLE_SIZES
from simulator.rules.new_kinds import padded
from simulator.rules.rule_set import Rules


def seat_edges(tallies: PooledTallies) -> list[Estimate]:
    """How far each seat is above a fair share, at a table of equals."""
    size = tallies.replicates[0].players
    return [tallies.share(seat, field="seat_wins").plus(-1 / size) for seat in range(size)]


def seats_verdict(edges: Sequence[Estimate]) -> str:
    """`uneven` if a seat is clearly off by half the margin; `even` if all are surely within it."""
    tested = [each.adjusted_for(len(edges) - (len(edges) == 2)) for each in edges]
    if any(each.sign and abs(each.value) > MARGIN / 2 for each in tested):
        return "uneven"
    within = all(each.verdict("above", "below") == "even" for each in edges)
    return "even" if within else "undecided"


def with_head_starts(rules: Rules, starts: Sequence[int]) -> Rules:
    """These head starts at their table size. Other sizes keep theirs."""
    tables = [rules.for_players(n)[HEAD_STARTS][n - MIN_PLAYERS] for n in TABLE_SIZES]
    tables[len(starts) - MIN_PLAYERS] = list(starts)
    return rules.changed({HEAD_STARTS: tables})


def starts_in(rules: Rules, size: int) -> list[int]:
    return padded(rules.for_players(size)[HEAD_STARTS][size - MIN_PLAYERS], size)
