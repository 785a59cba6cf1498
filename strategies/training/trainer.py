"""Training a network: batches of self-play, each learned from while the next is played."""

import hashlib
import io
import time
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simulator.engine.state import Array
from simulator.files import write_bytes
from simulator.fingerprint import fingerprint
from simulator.matches.match import Match
from simulator.matches.runner import Runner
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules
from strategies.network.weights import Layers, packed
from strategies.training import mix, ppo
from strategies.training.selfplay import School, explorer
from strategies.training.tuning import derived_seed

FORMAT = 1  # of a checkpoint
BATCH = 240  # games
WARM_UP = 10  # batches
SNAPSHOTS = 8  # for the learning curve
SAVE_EVERY = 10  # seconds
# No name leads into what JAX compiles, so both files count whole, as they are imported.
METHOD = fingerprint(
    *map(version, ("jax", "optax")),
    *(
        compile(Path(file).read_bytes(), "", "exec", optimize=2)
        for file in (__file__, ppo.__file__)
    ),
)


@dataclass(frozen=True)
class Course:
    player: Player  # gives the parameters, and the code that plays
    rules: Rules
    sizes: Sequence[int]
    games: int
    paces: Sequence[ppo.Pace]  # evenly spaced from start to end
    varied: float = 0  # the part of the tables that have other rules, around these
    against: Mapping[int, Sequence[Player]] = field(default_factory=dict)  # by table size
    seed: int = 0

    @property
    def batches(self) -> int:
        return -(-self.games // BATCH)

    def pace(self, batch: int) -> ppo.Pace:
        places = np.linspace(0, self.batches, len(self.paces))
        pace = ppo.Pace(
            *(float(np.interp(batch, places, each)) for each in np.transpose(self.paces))
        )
        return pace._replace(rate=pace.rate * min(1, (batch + 1) / WARM_UP))

    def matches(self) -> Iterator[Match]:
        """More of them for a longer course, so that the network cannot learn them by heart."""
        chance, learner = np.random.default_rng(self.seed), explorer(self.player)
        for number in range(np.clip(self.batches, BATCH, 4000)):
            size = self.sizes[number % len(self.sizes)]
            if others := self.against.get(size):
                lineup = at_a_table(learner, others, size, number // len(self.sizes))
            else:
                lineup = mix.drawn_lineup(learner, size, chance)
            rules = mix.drawn_rules(self.rules, size, self.varied, chance)
            yield Match(rules, lineup, derived_seed(self.seed, f"training {number}"))


def at_a_table(player: Player, others: Sequence[Player], size: int, turn: int) -> list[Player]:
    return [player, *(others[(turn + seat) % len(others)] for seat in range(size - 1))]


class Progress(NamedTuple):
    done: int  # batches
    layers: Layers
    optimiser: Any
    playing: Array  # the network that plays the next batch, which is one batch behind
    snapshots: Array  # the network at the start, and at even steps from there to the end


def train(runner: Runner, course: Course, layers: Layers, checkpoint: Path | None) -> Progress:
    """Carries on from the checkpoint, if that is of this very course, to the same end."""
    matches, first = list(course.matches()), _numbers(packed(layers))
    stages = min(SNAPSHOTS, course.batches)
    progress = Progress(0, layers, ppo.start(layers), first, np.tile(first, (1 + stages, 1)))
    recipe = (
        FORMAT,
        fingerprint(School, ppo.learn, METHOD),
        course.games,
        course.paces,
        [*map(runner.key, matches)],
    )
    key = hashlib.sha256(repr(recipe).encode() + first.tobytes()).hexdigest()
    progress, saved_at = _restored(progress, checkpoint, key), time.monotonic()
    runner.played -= progress.done * BATCH
    school, threads = School(matches), min(runner.workers.count, BATCH)

    def play(batch: int, network: Array) -> list[Future[Array]]:
        shares = np.array_split(np.arange(BATCH) + batch * BATCH, threads)
        return [pool.submit(school.play, network, games.tolist()) for games in shares]

    with ThreadPoolExecutor(threads) as pool:
        playing = None
        for batch in runner.steps(course.batches, BATCH):
            if batch < progress.done:
                continue
            parts = [each.result() for each in playing or play(batch, progress.playing)]
            runner.tell(school.notices)
            samples = np.concatenate(parts) if len(parts) > 1 else parts[0]
            network = _numbers(packed(progress.layers))
            playing = play(batch + 1, network)
            chance = np.random.default_rng([course.seed, batch])
            learned = ppo.learn(
                progress.layers, progress.optimiser, samples, course.pace(batch), chance
            )
            progress = Progress(batch + 1, *learned, network, progress.snapshots)
            progress.snapshots[1 + batch * stages // course.batches] = _numbers(packed(learned[0]))
            is_due = time.monotonic() > saved_at + SAVE_EVERY or progress.done == course.batches
            if checkpoint and is_due and school.lasting:
                _save(progress, checkpoint, key)
                saved_at = time.monotonic()
    return progress


def _numbers(network: bytes) -> Array:
    return np.frombuffer(network, np.uint8)


def _save(progress: Progress, path: Path, key: str) -> None:
    np.savez(file := io.BytesIO(), *ppo.leaves(progress), format=FORMAT, key=key)
    write_bytes(path, file.getvalue())


def _restored(fresh: Progress, path: Path | None, key: str) -> Progress:
    """A checkpoint that is missing, damaged or another course's costs only time."""
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        if path:
            with np.load(path) as saved:
                if saved["key"] == key:
                    arrays = [saved[f"arr_{place}"] for place in range(len(ppo.leaves(fresh)))]
                    progress: Progress = ppo.like(fresh, arrays)
                    return progress._replace(done=int(progress.done))
    return fresh
