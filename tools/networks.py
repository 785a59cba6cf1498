"""Trains the shipped networks further. Run it with `make train`; it resumes.

The mean of their weights trains first. Each network then gets the same change, so that they stay
as far apart as they were, and trains on with deals and tables of its own.
"""

import operator
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import jax
from rich.progress import Progress

from simulator.files.writing import write_bytes
from simulator.matches.runner import Runner
from simulator.matches.workers import Cores
from simulator.plugins.strategy import default_player
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.rule_set import BASIC
from simulator.version import ROOT
from strategies.builtin.learned import learned
from strategies.network.scope import about_training
from strategies.network.weights import (
    NETWORKS,
    SHIPPED,
    Layers,
    file_of,
    packed,
    read_weights,
    shipped_weights,
    unpacked,
    weights_of,
)
from strategies.training.ppo import Hyperparameters
from strategies.training.trainer import TrainingConfig, train
from tools.pairing import paired
from tools.tables import table_rules

FOLDER = Path("runs", "networks")
RELEASED = sorted(Path(ROOT, "tests/stored/networks-1").glob("*.weights"))
SIZES = (2, 2, 3, 3, 4, 4, 4, 5, 5)
FIRST = Hyperparameters(
    0.0009, 0.008, 2.5, two_player_entropy_coef=0.016, kl_coef=0.08, ema_rate=0.005
)
BRANCHING = FIRST._replace(learning_rate=0.0004, entropy_coef=0.004, ema_rate=0.003)
SETTLING = BRANCHING._replace(ema_rate=0.02)
LAST = SETTLING._replace(learning_rate=0.0002)
TOGETHER, APART = (1_200_000, (FIRST, BRANCHING)), (12_000, (SETTLING, LAST))


def trained(layers: Layers, games: int, schedule: Sequence[Hyperparameters], seed: int) -> Layers:
    player = default_player(learned)
    past = [replace(player, weights=read_weights(path)) for path in RELEASED]
    config = TrainingConfig(
        player, table_rules, SIZES, games, schedule, seed=seed, past_selves=past
    )
    with Progress() as bar:
        task = bar.add_task(f"Training with seed {seed}", total=games)
        runner = Runner(Cores(), progress=lambda _, done: bar.advance(task, done))
        return train(runner, config, layers, FOLDER).average


def ship(networks: Sequence[Layers]) -> None:
    about = about_training(BASIC, TABLE_SIZES, expansions=True)
    for path, layers in zip(SHIPPED, networks, strict=True):
        write_bytes(path, file_of(weights_of([packed(layers)], about)))


if __name__ == "__main__":
    shipped = [unpacked(shipped_weights(), number) for number in range(NETWORKS)]
    mean = jax.tree.map(lambda *each: sum(each) / NETWORKS, *shipped)
    change = jax.tree.map(operator.sub, trained(mean, *TOGETHER, seed=20), mean)
    changed = [jax.tree.map(operator.add, each, change) for each in shipped]
    ship(paired([trained(each, *APART, seed=21 + number) for number, each in enumerate(changed)]))
