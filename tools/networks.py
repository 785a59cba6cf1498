"""Trains the shipped networks from nothing. Run it with `make train`; it resumes.

One network learns the game, and then goes three ways, each with deals and tables of its own.
"""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.progress import Progress

from simulator.files import write_bytes
from simulator.matches.folder import Journal
from simulator.matches.runner import Runner
from simulator.matches.workers import Cores
from simulator.plugins.strategy import default_player
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.rule_set import BASIC
from strategies.learned import learned
from strategies.network.scope import about_training
from strategies.network.weights import SHIPPED, Layers, file_of, packed, weights_of
from strategies.training.ppo import Pace, first_layers
from strategies.training.trainer import Course, train

FOLDER = Path("runs", "networks")
SIZES = (2, 3, 3, 4, 4, 4, 5, 5, 5)  # the larger tables are the harder ones to learn
VARIED = 0.45
TOGETHER = 4_200_000, (Pace(0.005, 0.07, 0), Pace(0.0025, 0.045, 1), Pace(0.0014, 0.035, 2))
APART = 2_100_000, (Pace(0.0014, 0.035, 2), Pace(0, 0.008, 2))


def taught(layers: Layers, games: int, paces: Sequence[Pace], seed: int) -> Layers:
    player = default_player(replace(learned, weights=None))  # there may be none yet
    course = Course(player, BASIC, SIZES, games, paces, VARIED, seed=seed)
    with Progress() as bar:
        task = bar.add_task(f"Course {seed + 1} of {len(SHIPPED) + 1}", total=games)
        runner = Runner(Cores(), Journal(io.BytesIO()), lambda _, done: bar.advance(task, done))
        return train(runner, course, layers, FOLDER / f"course-{seed}.npz").layers


if __name__ == "__main__":
    common = taught(first_layers(np.random.default_rng(0)), *TOGETHER, seed=0)
    for number, path in enumerate(SHIPPED, 1):
        network = packed(taught(common, *APART, seed=number))
        write_bytes(path, file_of(weights_of([network], about_training(BASIC, TABLE_SIZES))))
