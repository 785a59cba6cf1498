"""The measures of a rule set, which the questions and the commands share."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from reports.experiments.experiment import ALL_PATHS, Experiment
from reports.text.numbers import SOURCE_WORDS
from simulator.engine.cards import MAX_PLAYERS, SOURCE_NAMES
from simulator.matches.statistics import Estimate, per_player, per_player_score, proportion
from simulator.matches.tallies import WIN
from simulator.rules.rule_set import Rules

NEGLIGIBLE = 0.03  # of all points: below this, neither path matters
SLIPS = 0.2  # of a careless player's moves
CLOSE = 10  # points between the winner and the runner-up
Measured = dict[int, dict[str, Estimate]]  # by table size, then by measure


def path_balance(experiment: Experiment) -> Estimate:
    return experiment.duel.lead([0], [1])


def first_seat_lead(experiment: Experiment) -> Estimate:
    return experiment.equals.lead([0], [experiment.size - 1], "seat_wins")


def seat_share(experiment: Experiment, seat: int) -> Estimate:
    return experiment.equals.share(seat, field="seat_wins")


def skill(experiment: Experiment) -> Estimate:
    return experiment.wins(experiment.usual, among=experiment.but(slips=SLIPS))


def leader_wins(experiment: Experiment, after_round: int = 0) -> Estimate:
    """How often the leader after a round wins the game; by default, the half-way leader."""
    played = after_round or (experiment.rules.rounds(experiment.size) + 1) // 2
    return experiment.equals.fraction(
        lambda tally: proportion(tally["leader_wins"][played - 1] / WIN**2, tally.games)
    )


def close_games(experiment: Experiment) -> Estimate:
    return experiment.equals.fraction(
        lambda tally: proportion(tally["margins"][: CLOSE + 1].sum(), tally.games)
    )


def points_from(experiment: Experiment, source: str) -> Estimate:
    points = experiment.equals.figure(
        lambda t: per_player(t, "sources", SOURCE_NAMES.index(source))
    )
    return points if source in ("house", "new_cards") else points.within(0, math.inf)


def cost_of_ignoring(experiment: Experiment, path: str) -> Estimate:
    return experiment.cost(experiment.ignoring(path), 0.6)


def loss_by_ignoring(experiment: Experiment, path: str) -> Estimate:
    """The cost of ignoring a path, as the questions share it. That of persons is a headline."""
    return cost_of_ignoring(experiment.longer(1.5 if path == "persons" else 1 / 2), path)


def careful(experiment: Experiment) -> Estimate:
    """`skill`, as the questions share it."""
    return skill(experiment.longer(3))


class Measure(NamedTuple):
    title: str
    unit: str
    of: Callable[[Experiment], Estimate]
    fewest_players: int = 2


def _of_card(card: str) -> Measure:
    title = f"Worth of one more {card}"
    return Measure(title, "number", lambda each: each.longer(2 / 3).worth(card).points)


MEASURES = {
    "rounds": Measure("Rounds", "count", lambda c: Estimate(*[c.rules.rounds(c.size)] * 3)),
    "score": Measure("Final score", "number", lambda each: each.equals.figure(per_player_score)),
    "path_balance": Measure("Herder's lead over the builder", "difference", path_balance),
    "seat_fairness": Measure("First player's lead over the last", "difference", first_seat_lead),
    "comebacks": Measure(
        "Chance of a comeback", "share", lambda each: leader_wins(each).short_of(1)
    ),
    "close_games": Measure(
        f"Chance of a close game, won by {CLOSE} points or fewer", "share", close_games
    ),
    "skill": Measure("Careful player's wins against careless ones", "share", skill),
    **{f"{name}_card": _of_card(name) for name in ("animal", "city")},
    **{
        f"cost_of_ignoring_{path}": Measure(
            f"Cost of ignoring {path}", "difference", partial(cost_of_ignoring, path=path)
        )
        for path in ALL_PATHS
    },
    **{
        name: Measure(
            f"Score for {SOURCE_WORDS[name]}", "number", partial(points_from, source=name)
        )
        for name in SOURCE_NAMES
    },
    **{
        f"seat_{seat + 1}": Measure(
            f"Wins from seat {seat + 1}", "share", partial(seat_share, seat=seat), seat + 1
        )
        for seat in range(MAX_PLAYERS)
    },
}
SPECIALISTS = "We seated a “herder” who ignores cities, and a “builder” who ignores animals."
MEANINGS = {
    "path_balance": SPECIALISTS,
    "comebacks": "A comeback is a game that the half-way leader does not win.",
    "cost_of_ignoring_animals": "The cost of ignoring cards is the wins that such a player loses.",
    "house": "House rules include head starts, catch-up and majorities at the end.",
    "new_cards": "What a new card scores as a person or an animal counts with those.",
    "seat_1": "Seat 1 starts, and the last seat deals first.",
}


def measure_of(name: str) -> Measure:
    """One of `MEASURES`, or the worth of any kind of card, as in `robber_card`."""
    return MEASURES.get(name) or _of_card(name.removesuffix("_card"))


def measures_under(rules: Rules, *others: Rules) -> list[str]:
    """Those that apply to these rules. Beside other rules, they have the same sources of points."""
    unused = {*SOURCE_NAMES} - {name for each in (rules, *others) for name in each.sources}
    cards = [f"{kind.name}_card" for kind in rules.kinds]
    return [name for name in MEASURES if name not in unused] + cards


def measure(experiments: Mapping[int, Experiment], names: Iterable[str] = ()) -> Measured:
    """Plays only what the named measures need. By default, all that apply at every size."""
    applying = [measures_under(each.rules) for each in experiments.values()]
    names = names or [name for name in applying[0] if all(name in each for each in applying)]
    wanted = {name: measure_of(name) for name in names}
    return {
        size: {
            name: each.of(experiment)
            for name, each in wanted.items()
            if size >= each.fewest_players
        }
        for size, experiment in experiments.items()
    }


def seats_and_sources(experiment: Experiment) -> dict[str, Estimate]:
    names = [*SOURCE_NAMES, *(f"seat_{seat + 1}" for seat in range(experiment.size))]
    return {name: measure_of(name).of(experiment) for name in names}


def paths_part(row: Mapping[str, Estimate]) -> float:
    """The part of all points that comes from animals and cities."""
    points = {name: abs(each.value) for name, each in row.items() if name in SOURCE_NAMES}
    return (points["animals"] + points["cities"]) / max(sum(points.values()), 1)


def worst_imbalance(measured: Measured) -> Estimate:
    """The largest path imbalance at any table size, with bounds that hold for all sizes at once."""
    leads = [each["path_balance"].among(len(measured)) for each in measured.values()]
    return Estimate(
        max(abs(each.value) for each in leads),
        max(max(0, each.low, -each.high) for each in leads),
        min(1, max(max(each.high, -each.low) for each in leads)),
    )
