"""Which assumed rule would best explain real games that no level fits."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from reports.experiments.variants import OPEN_RULES, other_table
from reports.playtests.comparison import BySize, Pool, compared, distance, everywhere, fits
from simulator.engine.cards import MAX_POINTS
from simulator.rules.keys import KEYS, key_of
from simulator.rules.rule_set import PRESETS, Rules

FACTORS = (0.2, 4)  # on a scoring table
# Added to the distance of a table that was scaled to suit the games: it had a number to choose,
# and it changes the one entry that is reported.
SCALING_COSTS = 6
Pools = Mapping[int, Pool]


class Explanation(NamedTuple):
    """Another value for a rule, with the level that it brings nearest."""

    key: str
    value: object
    level: str
    fits: bool  # whether nothing disagrees then, at any table size
    explains: float  # the part of the distance from the nearest level that it removes


def find_explanations(
    real: BySize, rules: Rules, pools: Mapping[str, Pools], simulate: Callable[[Rules, str], Pools]
) -> list[Explanation]:
    """One for each rule in doubt, the best first."""
    before = min(distance(everywhere(compared(real, each))) for each in pools.values())
    tried = []
    for level, own in pools.items():
        for key, value, cost in _other_values(real, rules, own):
            found = everywhere(compared(real, simulate(rules.changed({key: value}), level)))
            explanation = Explanation(
                key, value, level, fits(found), max(0, 1 - distance(found) / before)
            )
            tried.append(((not explanation.fits, distance(found) + cost), explanation))
    best: dict[str, Explanation] = {}
    for _, explanation in sorted(tried, key=lambda each: each[0]):
        best.setdefault(explanation.key, explanation)
    return list(best.values())


def _other_values(real: BySize, rules: Rules, pools: Pools) -> Iterator[tuple[str, object, float]]:
    """Never for what the user has set or confirmed."""
    for key in map(key_of, rules.assumed):
        yield from (
            (key.name, other_table(rules, level, key.name), 0) for level in key.other_tables
        )
        factor = _factor(real, pools, key.in_table)
        scaled = [min(round(entry * factor), MAX_POINTS) for entry in rules[key.name]]
        if scaled != rules[key.name]:
            yield key.name, scaled, SCALING_COSTS
    for key in map(KEYS.__getitem__, OPEN_RULES):
        if key.name not in rules.own:
            for value in key.limits.choices or [key.default, PRESETS["full"][key.name]]:
                if value != rules[key.name]:
                    yield key.name, value, 0


def _factor(real: BySize, pools: Pools, source: str) -> float:
    """On a source's points, to close the gap in them, or else in the score, if play is the same."""
    gap = points = 0.0
    for size, figures in real.items():
        simulated, name = pools[size].figures, source if source in figures else "score"
        gap += (figures[name] - simulated[name].mean()).sum()
        points += len(figures[name]) * simulated[source].mean()
    return min(max(1 + gap / points, FACTORS[0]), FACTORS[1]) if points else 1
