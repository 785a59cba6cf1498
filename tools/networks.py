"""Trains the shipped networks from nothing. Run it with `make train`; it resumes.

One network learns the game, and then goes three ways, each with deals and tables of its own.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.progress import Progress

from simulator.files import write_bytes
from simulator.matches.runner import Runner
from simulator.matches.workers import Cores
from simulator.plugins.strategy import default_player
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.rule_set import BASIC
from strategies.learned import learned
from strategies.network.scope import about_training
from strategies.network.weights import SHIPPED, Layers, file_of, packed, weights_of
from strategies.training.ppo import Hyperparameters, first_layers
from strategies.training.trainer import TrainingConfig, train

FOLDER = Path("runs", "networks")
SIZES = (2, 3, 3, 4, 4, 4, 5, 5, 5)  # the larger tables are the harder ones to learn
VARIED = 0.45
TOGETHER = (
    4_200_000,
    (
        Hyperparameters(0.005, 0.07, 0),
        Hyperparameters(0.0025, 0.045, 1),
        Hyperparameters(0.0014, 0.035, 2),
    ),
)
APART = 2_100_000, (Hyperparameters(0.0014, 0.035, 2), Hyperparameters(0, 0.008, 2))


def trained(layers: Layers, games: int, schedule: Sequence[Hyperparameters], seed: int) -> Layers:
    player = default_player(replace(learned, weights=None))  # there may be none yet
    config = TrainingConfig(player, BASIC, SIZES, games, schedule, VARIED, seed=seed)
    with Progress() as bar:
        task = bar.add_task(f"Stage {seed + 1} of {len(SHIPPED) + 1}", total=games)
        runner = Runner(Cores(), progress=lambda _, done: bar.advance(task, done))
        return train(runner, config, layers, FOLDER / f"stage-{seed}.npz").layers


if __name__ == "__main__":
    common = trained(first_layers(np.random.default_rng(0)), *TOGETHER, seed=0)
    for number, path in enumerate(SHIPPED, 1):
        network = packed(trained(common, *APART, seed=number))
        write_bytes(path, file_of(weights_of([network], about_training(BASIC, TABLE_SIZES))))
