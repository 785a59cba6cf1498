"""`learned` far from the boxed game: on expansions that it never met, and at its range's ends."""

from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks import show
from cardcassonne import BONUS_JOKER, house_rule
from simulator.matches.runner import Runner
from simulator.matches.statistics import share
from simulator.matches.workers import Cores
from simulator.rules.declaration import Factors
from simulator.rules.keys import EXPANSION_SECTIONS, HEAD_STARTS, KEYS, PLUGIN_RULES, TABLE_SIZES
from simulator.rules.rule_set import BASIC, Rules
from strategies.network.weights import NETWORKS
from tests.support import MONASTERIES, match_of, records_of, taken_by_their_player
from tools.tables import expansion

SEED = 2027  # training has others
EXPANSIONS, CORNERS = 24, 120


@house_rule
def curse(view: Any, take: Any) -> int:
    return int(-25 * take[BONUS_JOKER])


def _corner(rng: np.random.Generator) -> Rules:
    """About half of the keys are at an end of their range."""
    rules = BASIC
    for name, key in KEYS.items():
        if key.section in EXPANSION_SECTIONS or name == HEAD_STARTS or rng.random() < 0.5:
            continue
        if ends := key.trained or key.limits.choices:
            end = ends[rng.integers(len(ends))]
            changed = rules.scaled(name, end) if isinstance(ends, Factors) else None
            rules = changed or rules.changed({name: end})
    return rules


def measure(_repeats: int) -> None:
    runner, rng = Runner(Cores()), np.random.default_rng(SEED)

    def wins(tables: list[tuple[Rules, int]], games: int) -> np.ndarray:
        """In 100 games among `balanced`, with the networks in turn."""
        matches = [
            match_of(f"learned:network={n % NETWORKS}", *["balanced"] * (size - 1), rules=rules)
            for n, (rules, size) in enumerate(tables)
        ]
        return np.array([100 * share(each, 0).value for each in runner.play(matches, games)])

    found = wins([(BASIC.changed(expansion(rng)), 4) for _ in range(EXPANSIONS)], 1200)
    show(
        f"wins on {EXPANSIONS} expansions",
        found.mean(),
        f"%; {found.min():.1f} to {found.max():.1f}",
    )
    show("wins on monasteries.toml", wins([(MONASTERIES, 4)] * NETWORKS, 1200).mean(), "%")
    cursed = BASIC.changed({PLUGIN_RULES: curse})
    show("wins where dragons cost points", wins([(cursed, 4)] * NETWORKS, 1200).mean(), "%")
    for card, rules in {"robber": MONASTERIES, "bonus-joker": cursed}.items():
        records = records_of(replace(match_of(*["learned"] * 4), rules=rules), 300)
        own = taken_by_their_player(records, card)
        show(f"harmful {card}s given to rivals", own[False], f"and {own[True]} taken itself")
    sizes = [TABLE_SIZES[number % len(TABLE_SIZES)] for number in range(CORNERS)]
    ratios = wins([(_corner(rng), size) for size in sizes], 600) * sizes / 100
    show(f"wins at {CORNERS} corners", np.median(ratios), f"fair shares; least {ratios.min():.2f}")
    show("  corners with less than a fair share", np.sum(ratios < 1), "")
