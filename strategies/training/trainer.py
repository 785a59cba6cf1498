"""Training a network: batches of self-play, each learned from while the next is played."""

import hashlib
import io
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simulator.engine.state import Array
from simulator.files.formats import FORMATS
from simulator.files.writing import write_bytes
from simulator.matches.match import Match
from simulator.matches.runner import RESUMING, Runner
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules
from simulator.warnings import warn
from strategies.network.weights import Layers, packed
from strategies.training import mix, ppo
from strategies.training.selfplay import RUN, RolloutCollector, sampling_player
from strategies.training.tuning import at_a_table, derived_seed

BATCH = 240  # games
MATCHES = 240, 4000  # the least and the most
WARM_UP = 10  # batches
SNAPSHOTS = 8  # for the learning curve
SAVE_EVERY = 10  # seconds
LIBRARIES = [*map(version, ("jax", "optax"))]


@dataclass(frozen=True)
class TrainingConfig:
    player: Player  # gives the parameters, and the code that plays
    rules: Callable[[int, np.random.Generator], Rules]  # draws those of a table of this size
    sizes: Sequence[int]
    games: int
    schedule: Sequence[ppo.Hyperparameters]  # evenly spaced from start to end
    against: Mapping[int, Sequence[Player]] = field(default_factory=dict)  # by table size
    seed: int = 0
    past_selves: Sequence[Player] = ()  # who take some of the seats in self-play

    @property
    def batches(self) -> int:
        return -(-self.games // BATCH)

    def settings(self, batch: int) -> ppo.Hyperparameters:
        places = np.linspace(0, self.batches, len(self.schedule))
        settings = ppo.Hyperparameters(
            *(float(np.interp(batch, places, each)) for each in np.transpose(self.schedule))
        )
        warmed_up = min(1, (batch + 1) / WARM_UP)
        return settings._replace(learning_rate=settings.learning_rate * warmed_up)

    def matches(self) -> Iterator[Match]:
        """More of them for longer training, so that the network cannot learn them by heart."""
        rng, learner = np.random.default_rng(self.seed), sampling_player(self.player)
        for number in range(np.clip(self.batches, *MATCHES)):
            size = self.sizes[number % len(self.sizes)]
            if others := self.against.get(size):
                lineup = at_a_table(learner, others, size, number // len(self.sizes))
            else:
                lineup = mix.drawn_lineup(learner, size, rng, self.past_selves)
            yield Match(
                self.rules(size, rng), lineup, derived_seed(self.seed, f"training {number}")
            )


class Checkpoint(NamedTuple):
    done: int  # batches
    layers: Layers
    average: Layers  # over the latest batches. This is the result
    optimiser: Any
    playing: Array  # the network that plays the next batch, which is one batch behind
    snapshots: Array  # the average at even steps, up to the end


def train(
    runner: Runner, config: TrainingConfig, layers: Layers, folder: Path | None
) -> Checkpoint:
    """Carries on from any checkpoint of the same training in the folder, to the same result."""
    matches, first = list(config.matches()), _numbers(packed(layers))
    stages = min(SNAPSHOTS, config.batches)
    snapshots = np.tile(first, (stages, 1))
    state = Checkpoint(0, layers, layers, ppo.init_optimiser(layers), first, snapshots)
    collector, threads = RolloutCollector(matches), min(runner.workers.count, BATCH // RUN)
    keys = [runner.journal_and_key(each, collector.has_interpreted_plugin)[1] for each in matches]
    recipe = (FORMATS["checkpoint"], LIBRARIES, config.batches, config.schedule, keys)
    key = hashlib.sha256(repr(recipe).encode() + first.tobytes()).hexdigest()
    if checkpoint := folder and folder / f"training-{key[:16]}.npz":
        state = _restored(state, checkpoint)
    saved_at = time.monotonic()
    if state.done and collector.has_interpreted_plugin:
        warn(RESUMING)
    runner.played -= state.done * BATCH

    def play(batch: int, network: Array) -> list[Future[Array]]:
        shares = np.array_split(
            np.arange(batch * BATCH // RUN, (batch + 1) * BATCH // RUN), threads
        )
        return [pool.submit(collector.play, network, runs.tolist()) for runs in shares]

    with ThreadPoolExecutor(threads) as pool:
        playing = None
        for batch in runner.steps(config.batches, BATCH):
            if batch < state.done:
                continue
            parts = [each.result() for each in playing or play(batch, state.playing)]
            warn(*collector.notices)
            samples = np.concatenate(parts) if len(parts) > 1 else parts[0]
            network = _numbers(packed(state.layers))
            playing = play(batch + 1, network) if batch + 1 < config.batches else None
            rng = np.random.default_rng([config.seed, batch])
            layers, average, optimiser = ppo.learn(
                state.layers, state.average, state.optimiser, samples, config.settings(batch), rng
            )
            state = Checkpoint(batch + 1, layers, average, optimiser, network, state.snapshots)
            state.snapshots[batch * stages // config.batches] = _numbers(packed(average))
            is_due = time.monotonic() > saved_at + SAVE_EVERY or state.done == config.batches
            if checkpoint and is_due:
                _save(state, checkpoint)
                saved_at = time.monotonic()
    if checkpoint and collector.has_interpreted_plugin:  # it served only to finish this run
        checkpoint.unlink(missing_ok=True)
    return state


def _numbers(network: bytes) -> Array:
    return np.frombuffer(network, np.uint8)


def _save(state: Checkpoint, path: Path) -> None:
    np.savez(file := io.BytesIO(), *ppo.leaves(state))
    write_bytes(path, file.getvalue())


def _restored(fresh: Checkpoint, path: Path) -> Checkpoint:
    if not path.exists():
        return fresh
    try:
        with np.load(path) as saved:
            state: Checkpoint = ppo.unflatten(fresh, list(saved.values()))
    except (ValueError, KeyError, EOFError, OSError, zipfile.BadZipFile):
        warn(f"{path} is damaged, so this training starts from the beginning.")
        return fresh
    return state._replace(done=int(state.done))
