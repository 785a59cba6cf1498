"""`tournament`: a ranking, who can invade whom, and an equilibrium."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
from scipy.sparse.csgraph import shortest_path

from reports.answer import Answer, Block, Fold, Table
from reports.experiments.equilibrium import Rivals, equilibrium, probability_of, tables_of
from reports.experiments.study import Study
from reports.output.standard_charts import wins_chart
from reports.text.numbers import wins
from simulator.matches.match import distinct
from simulator.matches.statistics import Estimate, average, share, weighted


class _Entrants:
    """The entrants at one table size, and their win shares at any table of them."""

    def __init__(self, study: Study, texts: Sequence[str], size: int) -> None:
        self.study, self.size, self.labels = study, size, distinct(texts)
        self.players = [study.player(text, size) for text in texts]

    def shares(self, pairs: Sequence[tuple[int, Rivals]], deals: str = "") -> list[Estimate]:
        tables = [tuple(sorted((entrant, *rivals))) for entrant, rivals in pairs]
        mixed = sorted({table for table in tables if len(set(table)) > 1})
        matches = [
            self.study.match([self.players[i] for i in t], deals=f"{deals}{t}") for t in mixed
        ]
        tallies = dict(zip(mixed, self.study.play(matches, 1 / 3), strict=True))
        return [
            share(tallies[table], *(seat for seat, each in enumerate(table) if each == entrant))
            if table in tallies
            else Estimate(*[1 / self.size] * 3)
            for (entrant, _), table in zip(pairs, tables, strict=True)
        ]

    def invading(self, pairs: Sequence[tuple[int, int]], deals: str = "") -> list[Estimate]:
        return self.shares([(one, (table,) * (self.size - 1)) for one, table in pairs], deals)


def tournament_answer(study: Study, texts: Sequence[str], size: int) -> Answer:
    field, count = _Entrants(study, texts, size), len(texts)
    labels, entrants = field.labels, range(count)
    cells = field.invading([(one, table) for one in entrants for table in entrants])
    means = [average(cells[one * count :][:count]) for one in entrants]
    best, second, *_ = order = sorted(entrants, key=lambda each: -means[each].value)
    gap = _gap(cells[best * count :][:count], cells[second * count :][:count], best, second, size)
    cells = [each.among(count * (count - 1)).within(0, 1) for each in cells]
    matrix = [cells[one * count :][:count] for one in entrants]
    (retest,) = field.invading([(best, second)], "again")
    finding = f"{labels[best]} and {labels[second]} are too close to rank"
    if gap.among(count * (count - 1) // 2).sign > 0:
        finding = f"{labels[best]} ranks first"
    loops = [[labels[each] for each in loop] for loop in cycles(_beats(matrix, size))]
    mix = equilibrium(count, size, lambda pairs: [each.value for each in field.shares(pairs)], best)
    against_mix = _against(field, mix)
    notes = [
        f"In new games at a table of {labels[second]}, {labels[best]} wins "
        f"{wins(retest.value, size)}.",
        *(f"There is a cycle: {' beats '.join([*loop, loop[0]])}." for loop in loops),
    ]
    ranks = {labels[each]: means[each] for each in order}
    chart = wins_chart(f"ranks-{size}", finding, ranks, size, " ".join(notes))
    details: list[Block] = [
        Table(
            f"ranking-{size}",
            "Ranking",
            {"Rank": "count", "Strategy": "text", "Mean win share": "share"}
            | dict.fromkeys(["Part of a settled club", "Wins in that club"], "share"),
            [[n, labels[i], means[i], mix[i], against_mix[i]] for n, i in enumerate(order, 1)],
            "The mean is over a table of each entrant. In a settled club, nobody would win more by "
            "switching to another strategy. Near-equal strategies can trade places in it.",
        ),
        Table(
            f"invaders-{size}",
            "One player (row) at a table of another strategy (column)",
            {"Invader": "text", **{f"among {labels[each]}": "share" for each in order}},
            [[labels[one], *(matrix[one][table] for table in order)] for one in order],
            "The intervals are widened to hold all together.",
        ),
    ]
    summary: dict[str, Any] = {
        "players": size,
        "ranking": [
            {"name": labels[i], "win_share": means[i], "against_mix": against_mix[i]} for i in order
        ],
        "matrix": [
            {"invader": labels[one], "table": labels[table], "win_share": matrix[one][table]}
            for one, table in permutations(order, 2)
        ],
        "cycles": loops,
        "equilibrium": {labels[each]: mix[each] for each in order},
    }
    return Answer(
        f"With {size} players, {finding}. {chart.note}",
        blocks=[Fold("Details", details)],
        title=f"Which strategy is best with {size} players?",
        summary=summary,
        highlights=[chart],
    )


def _gap(
    ours: Sequence[Estimate], theirs: Sequence[Estimate], we: int, they: int, size: int
) -> Estimate:
    """The difference of two rows' means. With two players, both rows hold the same match."""
    ours, theirs = list(ours), list(theirs)
    if size == 2:
        ours[they], theirs[we] = ours[they].times(2).plus(-1), Estimate(0, 0, 0)
    return weighted([*ours, *theirs], [sign / len(ours) for sign in (1, -1) for _ in ours])


def _beats(matrix: Sequence[Sequence[Estimate]], size: int) -> list[list[bool]]:
    """One strategy beats another if it clearly invades it, and is not invaded in turn."""
    invades = np.array([[each.low > 1 / size for each in row] for row in matrix])
    return list((invades & ~invades.T).tolist())


def cycles(beats: Sequence[Sequence[bool]]) -> list[list[int]]:
    """Enough shortest cycles to take in every strategy that is on one."""
    distances, before = shortest_path(np.array(beats, float), return_predecessors=True)
    found: list[list[int]] = []
    for start in range(len(beats)):
        ends = [
            end for end, row in enumerate(beats) if row[start] and distances[start, end] < np.inf
        ]
        if ends and not any(start in each for each in found):
            path = [min(ends, key=distances[start].__getitem__)]
            while path[-1] != start:
                path.append(int(before[start, path[-1]]))
            found.append(path[::-1])
    return found


def _against(field: _Entrants, mix: Any) -> list[Estimate]:
    """Measured on fresh deals, since the mix was fitted to the others."""
    tables = tables_of(np.flatnonzero(mix).tolist(), field.size)
    probabilities = [probability_of(rivals, mix) for rivals in tables]
    return [
        weighted(field.shares([(entrant, rivals) for rivals in tables], "again"), probabilities)
        for entrant in range(len(mix))
    ]
