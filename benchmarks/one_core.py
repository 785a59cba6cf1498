"""Games and decisions per second of processor time on one core, at four players."""

import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import strategies
from benchmarks import medians, show
from benchmarks.commands import timed
from simulator.files.writing import write_text
from simulator.matches.blocks import play_block
from simulator.matches.match import Match
from simulator.plugins.house_rule import with_house_rules
from simulator.plugins.loading import Plugin
from simulator.plugins.strategy import Player
from simulator.rules.loading import load_rules
from simulator.rules.rule_set import Rules
from strategies.builtin.registry import shipped_player, strategies_with
from tests import reference

RULES, SIZE = load_rules(), 4
DECISIONS = RULES.rounds(SIZE) * SIZE * (RULES.hand(SIZE) + 1)
LONG_RUNS = {"random": 5_000_000, "balanced": 1_500_000}  # games


def _pace(lineup: list[Player], games: int, rules: Rules = RULES) -> Callable[[], float]:
    match = Match(rules, lineup, 0).pickled
    assert not play_block(match, 0, 1).notices

    def pace() -> float:
        began = time.process_time()
        play_block(match, 0, games)
        return games / (time.process_time() - began)

    return pace


def _as_plugin(player: Player, folder: str) -> Player:
    """A built-in's own source, run as a user's file, with `heuristic/` as a user's package."""

    def copied(file: Path) -> str:
        return file.read_text("utf-8").replace("strategies.heuristic", "heuristic")

    sources = Path(*strategies.__path__)
    for file in (sources / "heuristic").glob("*.py"):
        write_text(Path(folder, "heuristic", file.name), copied(file))
    write_text(
        copy := Path(folder, "copy.py"), copied(sources / "builtin" / f"{player.strategy.name}.py")
    )
    (strategy,) = Plugin.read(copy).made
    return Player(strategy, player.params)


def _reference() -> float:
    rng, began = random.Random(0), time.process_time()
    for _ in range(100):
        reference.random_game(RULES, SIZE, rng)
    return 100 / (time.process_time() - began)


def _hearts() -> float:
    """Players' decisions per second; the deal's chance moves are not counted."""
    import pyspiel

    game = pyspiel.load_game("hearts")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(SIZE)]

    def played(seed: int) -> Any:
        pyspiel.evaluate_bots(state := game.new_initial_state(), bots, seed)
        return state

    histories = (played(seed).full_history() for seed in range(1000))
    decisions = statistics.mean(sum(step.player >= 0 for step in each) for each in histories)
    games, began = 50_000, time.process_time()
    for seed in range(games):
        played(seed)
    return games * decisions / (time.process_time() - began)


def against_openspiel(repeats: int) -> None:
    """Whole commands, so with starting Python, loading the machine code and drawing the report."""

    def run(name: str, games: int) -> Callable[[], float]:
        return timed(f"run {' '.join([name] * SIZE)} --games {games} --jobs 1", processor=True)

    for name in LONG_RUNS:
        run(name, 1)()  # compiles
    runs = {name: run(name, games) for name, games in LONG_RUNS.items()}
    found = medians({"hearts": _hearts, "one game": run("random", 1), **runs}, repeats)
    show("OpenSpiel's Hearts, random (another game)", found["hearts"], "decisions/s")
    show("a run of one game, with its report", found["one game"], "s")
    for name, games in LONG_RUNS.items():
        show(f"a run of {games:,} games, {name}", rate := games / found[name], "games/s")
        show("  in decisions / OpenSpiel", rate * DECISIONS / found["hearts"], "times")


def measure(repeats: int) -> None:
    """Blocks of games, in a process that has started."""
    players = {name: shipped_player(each, RULES, SIZE) for name, each in strategies_with().items()}
    folder = TemporaryDirectory()
    games = {"random": 48_000, "balanced": 12_000}
    examples = Path(__file__).parents[1] / "examples"
    family = with_house_rules(
        load_rules(examples / "family.toml"), [Plugin.read(examples / "family.py")]
    )
    rates = medians(
        {
            "reference": _reference,
            **{name: _pace([players[name]] * SIZE, games[name]) for name in games},
            **{
                f"{name} plug-in": _pace(
                    [_as_plugin(players[name], folder.name)] * SIZE, games[name]
                )
                for name in games
            },
            **{
                f"{name} family": _pace([players[name]] * SIZE, games[name], family)
                for name in games
            },
            "learned": _pace([players["learned"]] * SIZE, 2_400),
            "search": _pace([players["search"]] + [players["balanced"]] * (SIZE - 1), 12),
        },
        3 * repeats,
    )
    show("reference implementation, random", rates["reference"], "games/s")
    for name in games:
        show(name, rates[name], "games/s")
    show("learned", rates["learned"], "games/s")
    show("balanced / learned", rates["balanced"] / rates["learned"], "times")
    show("search, against three balanced", rates["search"], "games/s")
    show("random / reference", rates["random"] / rates["reference"], "times")
    show("balanced / random", rates["balanced"] / rates["random"], "times")
    for name in games:
        show(
            f"{name} as a plug-in / as a built-in", rates[f"{name} plug-in"] / rates[name], "times"
        )
        show(
            f"{name} with a plug-in rule / without", rates[f"{name} family"] / rates[name], "times"
        )
