"""How often `playtests` is wrong, and how often it finds what is there.

Both a sheet and its simulated side are drawn afresh from one pool of games, with replacement.
"""

import numpy as np

from reports.commands.playtests import LEADS_PART, LEVELS
from reports.experiments.budgets import EFFORTS
from reports.experiments.study import Study
from reports.playtests.comparison import AGREES, FIRST, TOO_FEW, Pool, compared, everywhere, fits
from reports.playtests.explanations import find_explanations
from reports.playtests.simulation import simulate
from simulator.matches.runner import Runner
from simulator.matches.workers import Cores
from simulator.rules.keys import KEYS, TABLE_SIZES
from simulator.rules.rule_set import BASIC
from strategies.builtin.registry import strategies_with
from strategies.network.weights import NETWORKS

TOTALS = ("score", "spread", "margin")
EVERYTHING = (*TOTALS, FIRST, "persons", "animals", "cities", "bonus")
PLAYS = (3, 5, 10, 20, 40, 100)
PLANTED = [
    *((key.name, table) for key in KEYS.values() for table in key.other_tables.values()),
    ("scoring.cities", [4, 12, 30, 60]),
    ("scoring.herds", "all"),
    ("scoring.stray_card", 10),
]


def drawn(figures, games, rng, measures):
    picks = rng.integers(len(figures["score"]), size=games)
    return {name: figures[name][picks] for name in measures}


def trial(truth, level, plays, rng, measures=EVERYTHING):
    """A sheet from the pools `truth`, of so many games at each size, and a side from `level`."""
    sheet = {size: drawn(pool.figures, plays, rng, measures) for size, pool in truth.items()}
    games = EFFORTS["normal"].playtest_games // NETWORKS
    side = {
        size: Pool([drawn(each, games, rng, each) for each in level[size].replicates])
        for size in truth
    }
    return sheet, side


def disagreeing(truth, level, plays, sheets, measures=EVERYTHING):
    """The share of sheets in which anything disagrees."""
    rng = np.random.default_rng(plays)
    trials = (trial(truth, level, plays, rng, measures) for _ in range(sheets))
    return np.mean([not fits(everywhere(compared(*each))) for each in trials])


def agreeing(truth, level, plays, sheets):
    rng = np.random.default_rng(plays)
    trials = (compared(*trial(truth, level, plays, rng, TOTALS)) for _ in range(sheets))
    return np.mean([each[4]["score"].verdict == AGREES for each in trials])


def telling(truth, level, plays, sheets):
    """The share of `too few` that turn into a verdict with the games that they ask for."""
    rng, told = np.random.default_rng(plays), []
    for _ in range(sheets):
        sheet, side = trial(truth, level, plays, rng, (*TOTALS, FIRST))
        for name, found in compared(sheet, side)[4].items():
            if found.verdict == TOO_FEW and found.more_plays:
                more = drawn(truth[4].figures, found.more_plays, rng, [name])[name]
                longer = {4: sheet[4] | {name: np.concatenate([sheet[4][name], more])}}
                told.append(compared(longer, side)[4][name].verdict != TOO_FEW)
    return np.mean(told)


def _row(title, shares):
    print(f"| {title} | {' | '.join(f'{100 * each:.1f}' for each in shares)} |", flush=True)


def measure(repeats):
    def study(sizes, seed=0, games=None):
        return Study(Runner(Cores(1)), BASIC, sizes, strategies_with(), seed, games=games)

    pools = {level: simulate(study(TABLE_SIZES, 1, 900), BASIC, level) for level in LEVELS}
    four = {level: {4: each[4]} for level, each in pools.items()}
    print(f"Sheets in 100, with so many games at each table size: {PLAYS}")
    for title, given, measures in [
        ("four players, totals", four, TOTALS),
        ("four players, every measure", four, EVERYTHING),
        ("all sizes, every measure", pools, EVERYTHING),
    ]:
        rates = [
            [disagreeing(p, p, n, 200 * repeats, measures) for n in PLAYS] for p in given.values()
        ]
        _row(f"false alarm: {title}", np.mean(rates, axis=0))
    sheets, medium = 100 * repeats, four["medium"]
    _row("the score agrees, rightly", [agreeing(medium, medium, n, sheets) for n in PLAYS])
    _row("... wrongly", [agreeing(four["learned"], medium, n, sheets) for n in PLAYS])
    for level in LEVELS:
        _row(f"{level}: more games tell", [telling(four[level], medium, n, sheets) for n in PLAYS])
    for level in ("learned", "easy"):
        _row(f"{level} found", [disagreeing(four[level], medium, n, sheets, TOTALS) for n in PLAYS])
    planted = [simulate(study([4], 2), BASIC.changed({k: v}), "medium") for k, v in PLANTED]
    for change, truth in zip(PLANTED, planted, strict=True):
        for measures in (TOTALS, EVERYTHING):
            found = [disagreeing(truth, medium, n, sheets, measures) for n in PLAYS]
            _row(f"{change} found, {len(measures)} measures", found)
    _leads(study([4]), four, planted, 4 * repeats)


def _leads(study, levels, planted, sheets):
    played, rng = {}, np.random.default_rng(0)

    def other(rules, level):
        if (key := (repr(rules.changes), level)) not in played:
            played[key] = simulate(study, rules, level, LEADS_PART)
        return played[key]

    print("Of sheets of 40 games that no level fits, those whose lead is the planted rule:")
    for (key, value), truth in zip(PLANTED, planted, strict=True):
        for measures in (TOTALS, EVERYTHING):
            right = []
            for _ in range(sheets):
                sheet = {4: drawn(truth[4].figures, 40, rng, measures)}
                if not any(fits(everywhere(compared(sheet, each))) for each in levels.values()):
                    right.append(find_explanations(sheet, BASIC, levels, other)[0].key == key)
            print(f"{key} = {value}, {len(measures)} measures: {sum(right)} of {len(right)}")
