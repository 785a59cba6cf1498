"""The measures of a rule set, which questions, `compare` and `sweep` share."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from reports.method.study import Study
from simulator.engine.cards import SOURCE_NAMES
from simulator.matches.match import Tally
from simulator.matches.tallies import WIN
from simulator.rules import Rules
from simulator.statistics import Estimate, across, lead, per_player, proportion, share
from strategies.training.roster import Role

LIMITS = {"share": (0, 1), "difference": (-1, 1), "number": (0, math.inf)}
NEGLIGIBLE = 0.03  # of all points: below this, neither path matters
SLIPS = 0.2  # of a careless player's moves


class Duel(NamedTuple):
    animals: Estimate
    cities: Estimate
    lead: Estimate  # animals less cities

    @property
    def verdict(self) -> str:
        return self.lead.verdict("animals", "cities")


def duel(study: Study, rules: Rules, size: int, recall: float = 1, deals: str = "") -> Duel:
    """Each tuning of `animals` against one of `cities`, with one of `balanced` beside them."""
    names = ["animals", "cities"] + ["balanced"] * (size - 2)
    lineups = zip(*(study.roster.players(Role(n, rules, size, recall)) for n in names), strict=True)
    tallies = study.play([study.match(lineup, rules, deals) for lineup in lineups], 1 / 2)
    return Duel(
        across([share(tally, 0) for tally in tallies]).within(0, 1),
        across([share(tally, 1) for tally in tallies]).within(0, 1),
        across([lead(tally, [0], [1]) for tally in tallies]).within(-1, 1),
    )


def first_seat_lead(mirror: Tally) -> Estimate:
    """The first player's win share less the first dealer's."""
    return lead(mirror, [0], [mirror.players - 1], "seat_wins")


def leader_wins(mirror: Tally, after_round: int) -> Estimate:
    return proportion(mirror["leader_wins"][after_round - 1] / WIN**2, mirror.games)


def half_way(rules: Rules, size: int) -> int:
    return (rules.rounds(size) + 1) // 2


def points_by_source(mirror: Tally) -> dict[str, Estimate]:
    return {name: per_player(mirror, "sources", i) for i, name in enumerate(SOURCE_NAMES)}


def paths_part(tables: Iterable[Mapping[str, Estimate]]) -> float:
    """The part of all points that comes from animals and cities."""
    points = [(name, each[name].value) for each in tables for name in SOURCE_NAMES]
    on_paths = sum(value for name, value in points if name in ("animals", "cities"))
    return on_paths / max(sum(value for _, value in points), 1)


class Measure(NamedTuple):
    title: str
    unit: str
    subject: str  # as it reads in a sentence
    meaning: str = ""


MEASURES = {
    "path_balance": Measure(
        "Path balance",
        "difference",
        "the animals' lead",
        "the animal player's win share less the city player's, in points",
    ),
    "seat_fairness": Measure(
        "Seat fairness",
        "difference",
        "the first player's lead",
        "the first player's win share less the dealer's, in points",
    ),
    "skill": Measure(
        "Reward for skill",
        "share",
        "the careful player's wins",
        "a careful player's win share among careless ones, who make one move in five at random",
    ),
    "comebacks": Measure(
        "Comebacks", "share", "comebacks", "games that the half-way leader does not win"
    ),
    **{
        name: Measure(f"Points from {name}", "number", f"the score from {name}")
        for name in SOURCE_NAMES
    },
}


def table_measures(study: Study, rules: Rules, size: int, deals: str = "") -> dict[str, Estimate]:
    """Every measure but the path balance, over the tunings of `balanced`."""
    tuned = study.roster.players(Role("balanced", rules, size))
    alike = [study.match([each] * size, rules, deals, watched=True) for each in tuned]
    unlike = [study.match([p] + [p.but(slips=SLIPS)] * (size - 1), rules, deals) for p in tuned]
    rows = [
        {
            "seat_fairness": first_seat_lead(mirror),
            "skill": share(contest, 0),
            "comebacks": leader_wins(mirror, half_way(rules, size)).short_of(1),
            **points_by_source(mirror),
        }
        for mirror, contest in zip(study.play(alike, 1 / 4), study.play(unlike, 1 / 8), strict=True)
    ]
    return {
        name: across([row[name] for row in rows]).within(*LIMITS[MEASURES[name].unit])
        for name in rows[0]
    }


Measured = dict[int, dict[str, Estimate]]  # by table size, then by measure


def measure(study: Study, rules: Rules, deals: str = "") -> Measured:
    return {
        size: {
            "path_balance": duel(study, rules, size, deals=deals).lead,
            **table_measures(study, rules, size, deals),
        }
        for size in study.sizes
    }


def worst_imbalance(measured: Measured) -> Estimate:
    """The largest path imbalance at any table size, with bounds that hold for all sizes at once."""
    leads = [each["path_balance"].among(len(measured)) for each in measured.values()]
    return Estimate(
        max(abs(each.value) for each in leads),
        max(max(0, each.low, -each.high) for each in leads),
        min(1, max(max(each.high, -each.low) for each in leads)),
    )
