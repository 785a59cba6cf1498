"""The balancer with rescoring, against the same balancer with trials alone.

Both play real games of four, with the heuristics as they ship. Each pick is then played for long,
on deals of its own.
"""

import tracemalloc
from statistics import median
from tempfile import TemporaryFile
from unittest.mock import patch

from benchmarks import show
from reports.balancing import balancer, forecast
from reports.balancing.balancer import TODAY, Balancer, as_test
from reports.balancing.edition import Edition
from reports.balancing.goals import measure_goals
from reports.balancing.specification import parse_specification
from reports.experiments.budgets import EFFORTS
from reports.experiments.experiment import Experiment, Replicates
from reports.experiments.study import Study
from simulator.matches.folder import Journal
from simulator.matches.runner import Runner
from simulator.matches.workers import Cores
from simulator.rules.rule_set import BASIC, Rules
from strategies.builtin.registry import strategies_with
from strategies.training.tuned_players import Role

SIZE = 4
TABLES = ["scoring.animals", "scoring.cities"]
TASKS = [  # the rules, the goals, and what may vary
    (BASIC, ["paths", "score=159..193"], TABLES),
    (BASIC.scaled("scoring.animals", 2), ["paths", "score=190..210"], TABLES),
    (BASIC, ["paths", "score=160..175"], [*TABLES, "scoring.bonus_joker"]),
]


class Untuned(Experiment):
    """One shipped tuning, whatever the rules."""

    def _tuned(self, name: str, **traits: float) -> Replicates:
        return [Role(name, BASIC, self.size, **traits).start(0)]


def _search(rules: Rules, goals: list[str], keys: list[str], seed: int) -> tuple[bool, int]:
    """Whether the pick's figures lie within the goals' ranges, and the games that found it."""
    runner = Runner(Cores(1), Journal(TemporaryFile()))  # noqa: SIM115
    study = Study(runner, rules, [SIZE], strategies_with(), seed, "quick", given_level="heuristic")
    spec = parse_specification(rules, [SIZE], goals, keys)
    experiment = Untuned(study, SIZE, rules, "heuristic")
    today = measure_goals(spec.goals, as_test(experiment, "today").longer(TODAY))
    pick, games = Balancer(spec, Edition(rules, today)).balance(), study.runner.games
    truth = as_test(experiment.under(pick.rules if pick else rules), "truth").longer(2)
    return not any(each.miss for each in measure_goals(spec.goals, truth)), games


def _peak_memory(weight: float) -> tuple[int, int]:
    tracemalloc.start()
    with patch.dict(EFFORTS, quick=EFFORTS["quick"]._replace(balance_weight=weight)):
        _, games = _search(*TASKS[0], 0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return games, peak


def measure(repeats: int) -> None:
    for name, rescored in {"rescoring": forecast.RESCORED, "trials alone": ()}.items():
        with (
            patch.object(forecast, "RESCORED", rescored),
            patch.object(balancer, "RESCORED", rescored),
        ):
            found = [_search(*task, seed) for task in TASKS for seed in range(repeats)]
        show(
            f"{name}: picks that meet the goals, of {len(found)}", sum(met for met, _ in found), ""
        )
        show(f"{name}: median games", median(games for _, games in found), "")
    (few, small), (many, large) = map(_peak_memory, (0.2, 4.5))
    show(f"peak memory at {many / few:.1f} times the games", large / small, "times")
