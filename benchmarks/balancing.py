"""The search of `balance` against random search and plain TPE, with the same number of trials.

All play real games of four, with the heuristics as they ship. Each method's pick is then played
for long, on deals of its own.
"""

import io
from collections.abc import Callable
from statistics import median

import numpy as np
import optuna

from benchmarks import show
from reports.balancing.balancer import BUDGETS, TRIAL
from reports.balancing.dimensions import parse_levers
from reports.balancing.goals import Goal, Reading, all_met, parse_goals
from reports.balancing.search import SMALLEST, Search, Trier
from reports.balancing.space import Setting, Space
from reports.experiments.experiment import Cast, Copies
from reports.experiments.study import Study
from simulator.matches.folder import Journal
from simulator.matches.runner import Runner
from simulator.matches.workers import Cores
from simulator.rules.rule_set import BASIC, Rules
from strategies.registry import strategies_with
from strategies.training.roster import Role

SIZE = 4
TABLES = ["scoring.animals", "scoring.cities"]
TASKS = [  # the rules, the goals, and what may vary
    (BASIC, ["paths", "score=159..193"], TABLES),
    (BASIC.scaled("scoring.animals", 2), ["paths", "score=190..210"], TABLES),
    (BASIC, ["paths", "score=160..175"], [*TABLES, "scoring.person_cap", "scoring.bonus_joker"]),
]


class Untuned(Cast):
    """One shipped tuning, whatever the rules, at the learned players' numbers of games."""

    def _tuned(self, name: str, **traits: float) -> Copies:
        return [Role(name, BASIC, self.size, **traits).start(0)]


def _trier(goals: list[Goal], seed: int, weight: float) -> Trier:
    runner = Runner(Cores(), Journal(io.BytesIO()))
    study = Study(runner, BASIC, [SIZE], strategies_with(), seed, "quick", level="heuristic")

    def trial(rules: Rules, deals: str) -> list[Reading]:
        return [g.read(Untuned(study, SIZE, rules, study.level, deals, weight / 4)) for g in goals]

    return trial


def _ours(space: Space, trier: Trier, seed: int) -> tuple[Setting, int]:
    search = Search(space, trier(space.today, "today"), trier, seed)
    search.play(space.probes())
    for _ in range(BUDGETS["quick"].steps):
        search.step()
    return search.best(SMALLEST), len(search.settings)


def _plain(
    sampler: optuna.samplers.BaseSampler, space: Space, trier: Trier, trials: int
) -> Setting:
    """Every trial is played, and the one that looks best is picked: by misses, and by change."""
    last = space.dials(len(lever.values) - 1 for lever in space.levers)

    def cost(trial: optuna.Trial) -> float:
        setting = space.setting(trial.suggest_int(str(n), 0, top) for n, top in enumerate(last))
        readings = trier(space.rules(setting), f"trial {trial.number}")
        misses = [max(0, r.goal.outside(r.figure.value) + SMALLEST.margin) for r in readings]
        change = space.changes(np.array([setting])).sum()
        return float(sum(each**2 for each in misses) + SMALLEST.thrift * change)

    study = optuna.create_study(sampler=sampler)
    study.optimize(cost, trials)
    return space.setting(study.best_params.values())


def measure(repeats: int) -> None:
    samplers: dict[str, Callable[..., optuna.samplers.BaseSampler]] = {
        "random search": optuna.samplers.RandomSampler,
        "plain TPE": optuna.samplers.TPESampler,
    }
    results: dict[str, list[tuple[bool, float]]] = {name: [] for name in ("balance", *samplers)}
    for rules, texts, keys in TASKS:
        goals = parse_goals(texts, [SIZE])
        levers = [lever for key in keys for lever in parse_levers(key, rules, [SIZE])]
        space = Space(rules, levers, parse_goals([f"rounds={rules.rounds(SIZE)}"], [SIZE]))
        for seed in range(repeats):
            trier, test = _trier(goals, seed, TRIAL), _trier(goals, seed, 1)
            ours, trials = _ours(space, trier, seed)
            picks = {
                name: _plain(of(seed=seed), space, trier, trials) for name, of in samplers.items()
            }
            for name, pick in {"balance": ours, **picks}.items():
                readings = test(space.rules(pick), "test")
                results[name].append((all_met(readings), space.changes(np.array([pick])).sum()))
    for name, each in results.items():
        show(f"{name}: picks that meet the goals, of {len(each)}", sum(met for met, _ in each), "")
        show(f"{name}: median size of the change", median(size for _, size in each), "")
