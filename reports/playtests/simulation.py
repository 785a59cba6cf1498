"""The simulated side: tables of equals, listed game by game."""

import numpy as np

from reports.experiments.experiment import Experiment
from reports.experiments.study import Study
from reports.playtests.comparison import Pool, simulated_figures
from simulator.errors import InputError
from simulator.matches.runner import DryRunner
from simulator.rules.rule_set import Rules

GAMES = {"quick": 720, "normal": 1800, "deep": 14_400}  # over all networks
MOST_GAMES = 200_000  # in a match, since each is kept in memory


def check_games(games: int | None) -> None:
    if games and games > MOST_GAMES:
        raise InputError(f"playtests takes --games up to {MOST_GAMES:,}, and a few thousand do.")


def simulate(study: Study, rules: Rules, level: str, part: float = 1) -> dict[int, Pool]:
    """By table size. A dry run only counts the games, and gives none."""
    pools = {}
    for size in study.sizes:
        copies = Experiment(study, size, rules, level).usual
        games = study.games or round(GAMES[study.effort] * part / len(copies))
        matches = [study.match([each] * size, rules, f"copy {n}") for n, each in enumerate(copies)]
        if rules is study.rules:
            study.warn_of_untrained(matches[0])
        if not isinstance(study.runner, DryRunner):
            blocks = (study.runner.results(match, games, "games") for match in matches)
            results = (np.concatenate([block for _, block in each]) for each in blocks)
            pools[size] = Pool(list(map(simulated_figures, results)))
        study.runner.play(matches, games)  # finds them saved, and counts them
    return pools
