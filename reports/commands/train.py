"""`train`: a network adapted to these rules or opponents, and what it gains on fresh deals."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from reports.answer import Answer, Block, Chart, Table
from reports.commands.tune import gain_in_words
from reports.experiments.study import Study
from reports.text.numbers import listing, with_players
from simulator.engine.state import Array
from simulator.matches.statistics import Estimate, average, share
from simulator.plugins.strategy import Player
from strategies.builtin.player_file import player_files
from strategies.network.scope import about_training, untrained
from strategies.network.weights import network_in, unpacked, weights_of
from strategies.training.mix import drawn_rules
from strategies.training.ppo import Hyperparameters
from strategies.training.trainer import BATCH, TrainingConfig, train

SCHEDULE = (Hyperparameters(0.003, 0.04, 2), Hyperparameters(0, 0.01, 2))
VARIED = 0.25  # of the tables in self-play, so that the questions' variants of the rules are met
STEM = "trained"


def trained_answer(
    study: Study, start: Player, against: Mapping[int, Sequence[Player]], folder: Path | None
) -> Answer:
    assert start.weights
    games = study.games or study.budget.training_games
    names = dict.fromkeys(each.name for each in against[study.sizes[0]])
    rules = partial(drawn_rules, study.rules, 0 if names else VARIED)
    config = TrainingConfig(start, rules, study.sizes, games, SCHEDULE, against, study.seed)
    layers = unpacked(start.weights, int(start.params["network"]))
    progress = train(study.runner, config, layers, folder)
    trained_games, about = config.batches * BATCH, json.loads(start.weights.about)

    def player(network: Array | bytes, about: Mapping[str, Any]) -> Player:
        return replace(start.but(network=0), weights=weights_of([bytes(network)], about))

    stages = [player(each, about) for each in progress.snapshots]
    tables = {size: each or [start] for size, each in against.items()}
    tests = min(study.budget.training_test_games, trained_games)
    before = _shares(study, start, tables, "before", tests)
    after = _shares(study, stages[-1], tables, "after", tests)
    curve = [average(_shares(study, each, tables, "curve", tests / 8)) for each in (start, *stages)]
    gain = average(after).minus(average(before)).within(-1, 1)
    is_better = gain.value > 0
    if gain.sign > 0:  # only a clear gain shows that it has learned these rules
        about = about_training(study.rules, study.sizes, about.get("expansions", False))
    unchanged = network_in(start.weights, int(start.params["network"]))
    kept = player(progress.snapshots[-1] if is_better else unchanged, about)
    finding = "Training helped" if gain.sign > 0 else "Training found no clear gain"
    note = f"{finding}, {with_players(study.sizes)} under the rules {study.rules.name}."
    rivals = listing(names) if names else "its old self"
    text = f"{finding}. {gain_in_words(start, rivals, average(before), average(after), STEM)}"
    if trained_games != games:
        text += f" Training played {trained_games:,} games, since --games is rounded up to batches."
    if any(untrained(kept, study.rules, size) for size in study.sizes):
        text += " It still counts as untrained for these rules; more games may help."
    gains = [new.minus(old).within(-1, 1) for old, new in zip(before, after, strict=True)]
    played = [round(n / len(stages) * config.batches) * BATCH / 1000 for n in range(len(curve))]
    chart = Chart(
        "learning",
        f"{finding} against {rivals}",
        played,
        {"": {"games won": curve}},
        x_label="Thousands of games of training",
        y_label="Games won",
        kind="lines",
        reference=sum(1 / size for size in study.sizes) / len(study.sizes),
        note="Training takes large steps at first, so play may get worse before it gets better.",
    )
    table = Table(
        "gain",
        "Games won in new games",
        {"Players": "count", "Before": "share", "After": "share", "Change": "difference"},
        list(zip(study.sizes, before, after, gains, strict=True)),
    )
    blocks: list[Block] = [chart, table]
    summary: dict[str, Any] = {"before": average(before), "after": average(after), "gain": gain}
    summary |= {"improved": gain.sign > 0, "trained_games": trained_games}
    summary["by_size"] = [
        dict(zip(("players", "before", "after", "gain"), row, strict=True))
        for row in zip(study.sizes, before, after, gains, strict=True)
    ]
    files = player_files(kept, note, STEM)
    return Answer(text, blocks=blocks, title=f"Training {start.name}", summary=summary, files=files)


def _shares(
    study: Study, player: Player, rivals: Mapping[int, Sequence[Player]], deals: str, games: float
) -> list[Estimate]:
    """By table size, with the rivals taking the other seats in turn."""
    shares = []
    for size, others in rivals.items():
        matches = study.among_each(player, others, size, deals)
        tallies = study.runner.play(matches, math.ceil(games / len(rivals) / len(others)))
        shares.append(average([share(tally, 0) for tally in tallies]))
    return shares
