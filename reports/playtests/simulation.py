"""The simulated side: tables of equals, listed game by game."""

import numpy as np

from reports.experiments.experiment import Experiment
from reports.experiments.study import Study
from reports.playtests.comparison import Pool, simulated_figures
from simulator.matches.runner import DryRunner
from simulator.rules.rule_set import Rules


def simulate(study: Study, rules: Rules, level: str, part: float = 1) -> dict[int, Pool]:
    """By table size. A dry run only counts the games, and gives none."""
    pools = {}
    for size in study.sizes:
        players = Experiment(study, size, rules, level).usual
        games = study.games or round(study.budget.playtest_games * part / len(players))
        matches = [
            study.match([each] * size, rules, f"player {n}") for n, each in enumerate(players)
        ]
        if rules is study.rules:
            study.warn_of_untrained(matches[0])
        if not isinstance(study.runner, DryRunner):
            blocks = (study.runner.results(match, games, "games") for match in matches)
            results = (np.concatenate([block for _, block in each]) for each in blocks)
            pools[size] = Pool(list(map(simulated_figures, results)))
        study.runner.play(matches, games)  # finds them saved, and counts them
    return pools
