"""The search of `balance` against random search, with the same number of trials.

Both play real games of four, with the heuristics as they ship. Each method's pick is then played
for long, on deals of its own.
"""

from statistics import median

import numpy as np

from benchmarks import show
from reports.balancing.balancer import BUDGETS, TRIAL
from reports.balancing.dimensions import parse_dimensions
from reports.balancing.goals import Goal, Measurement, all_met
from reports.balancing.parsing import parse_goals
from reports.balancing.search import SMALLEST, Evaluator, Search
from reports.balancing.space import Setting, Space
from reports.experiments.experiment import Experiment, Replicates
from reports.experiments.study import Study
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
    (BASIC, ["paths", "score=160..175"], [*TABLES, "scoring.person_cap", "scoring.bonus_joker"]),
]


class Untuned(Experiment):
    """One shipped tuning, whatever the rules, at the learned players' numbers of games."""

    def _tuned(self, name: str, **traits: float) -> Replicates:
        return [Role(name, BASIC, self.size, **traits).start(0)]


def _evaluator(goals: list[Goal], seed: int, weight: float) -> Evaluator:
    runner = Runner(Cores())
    study = Study(runner, BASIC, [SIZE], strategies_with(), seed, "quick", given_level="heuristic")

    def trial(rules: Rules, deals: str) -> list[Measurement]:
        return [
            g.measure(Untuned(study, SIZE, rules, study.level, deals, weight / 4)) for g in goals
        ]

    return trial


def _ours(space: Space, evaluate: Evaluator, seed: int) -> tuple[Setting, int]:
    search = Search(space, evaluate(space.today, "today"), evaluate, seed)
    search.play(space.probes())
    for _ in range(BUDGETS["quick"].steps):
        search.step()
    return search.best(SMALLEST), len(search.settings)


def _random(space: Space, evaluate: Evaluator, trials: int, seed: int) -> Setting:
    """Every trial is played, and the one that looks best is picked: by misses, and by change."""
    settings = space.sample(trials, np.random.default_rng(seed))
    costs = SMALLEST.change_penalty * space.changes(settings).sum(axis=1)
    for number, setting in enumerate(settings):
        for each in evaluate(space.rules(setting), f"trial {number}"):
            costs[number] += max(0, each.goal.outside(each.figure.value) + SMALLEST.margin) ** 2
    return tuple(settings[costs.argmin()])


def measure(repeats: int) -> None:
    results: dict[str, list[tuple[bool, float]]] = {"balance": [], "random search": []}
    for rules, texts, keys in TASKS:
        goals = parse_goals(texts, [SIZE])
        dimensions = [
            dimension for key in keys for dimension in parse_dimensions(key, rules, [SIZE])
        ]
        space = Space(rules, dimensions, parse_goals([f"rounds={rules.rounds(SIZE)}"], [SIZE]))
        for seed in range(repeats):
            evaluate, test = _evaluator(goals, seed, TRIAL), _evaluator(goals, seed, 1)
            ours, trials = _ours(space, evaluate, seed)
            picks = {"balance": ours, "random search": _random(space, evaluate, trials, seed)}
            for name, pick in picks.items():
                measurements = test(space.rules(pick), "test")
                results[name].append((all_met(measurements), space.changes(np.array([pick])).sum()))
    for name, each in results.items():
        show(f"{name}: picks that meet the goals, of {len(each)}", sum(met for met, _ in each), "")
        show(f"{name}: median size of the change", median(size for _, size in each), "")
