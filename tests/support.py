"""What the tests share: playing in this process, and running the real command."""

import json
import subprocess
import sys
import textwrap
import time
from collections import Counter
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from typer.testing import CliRunner

from cardcassonne.console.commands import app
from reports.experiments.budgets import EFFORTS
from reports.experiments.study import Study
from simulator.engine.phases import OVER, TURN, default_choice
from simulator.matches.blocks import play_block, record_games
from simulator.matches.context import MatchContext
from simulator.matches.match import Match
from simulator.matches.runner import Runner
from simulator.matches.workers import Cores
from simulator.plugins.house_rule import with_house_rules
from simulator.plugins.loading import Plugin
from simulator.rules.loading import load_rules
from strategies.builtin.registry import read_player, strategies_with
from strategies.training.tuning import Budget

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "cardcassonne"]
BASIC = load_rules()
RELEASED_NAMES = json.loads((ROOT / "tests/stored/format-1/names.json").read_text())
RELEASED_NETWORKS = sorted((ROOT / "tests/stored/networks-1").glob("*.weights"))
MONASTERIES = load_rules(EXAMPLES / "monasteries.toml")
HEADER = "from cardcassonne import *\n"


def match_of(*texts, rules=BASIC, seed=0, plugins=(), **options):
    loaded = [Plugin.read(path) for path in plugins]
    known, rules = strategies_with(loaded), with_house_rules(rules, loaded)
    return Match(
        rules, [read_player(text, known, rules, len(texts)) for text in texts], seed, **options
    )


def runner(jobs=1):
    return Runner(Cores(jobs))


def tally_of(*texts, games, **options):
    return runner().play([match_of(*texts, **options)], games)[0]


def records_of(match, count, start=0):
    return record_games(match.pickled, start, start + count)[0]


def turns_of(match, number=0, rounds=3):
    """The position before each turn of a game in which the seated players' moves are random."""
    context, chance = MatchContext(match), np.random.default_rng(number)
    (position := context.position(number)).play()
    while position.phase != OVER and position.table.round < rounds:
        if position.phase == TURN:
            yield position
            position.play(chance.choice(position.choices()))
        else:
            position.play(default_choice(position.table))


def study_of(rules=BASIC, sizes=(4,), level="learned", **options):
    options = {"effort": "quick", "given_level": level, **options}
    return Study(runner(2), rules, sizes, strategies_with(), **options)


@pytest.fixture
def small_budgets(monkeypatch):
    small = {"games": 1200, "retuning": Budget(1, 24, 0.02), "tuning": Budget(12, 240, 0.2)}
    monkeypatch.setitem(EFFORTS, "quick", EFFORTS["quick"]._replace(**small))
    monkeypatch.setattr(Study, "games_for", lambda study, _, usual: study.games or ceil(usual))


def write_plugin(source, name="mine.py"):
    Path(name).write_text(HEADER + textwrap.dedent(source), "utf-8")
    return name


def typed(line):
    """A command's standard output, run in this process. Its errors are raised."""
    result = CliRunner().invoke(app, line, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def key_paths(value, path=""):
    if isinstance(value, dict):
        for key, each in value.items():
            yield from key_paths(each, f"{path}.{key}")
    elif isinstance(value, list):
        for each in value:
            question = each.get("question", "") if isinstance(each, dict) else ""
            yield from key_paths(each, f"{path}[{question}]")
    yield path.lstrip(".")


def lost_names(command, summary, tables=()):
    """The JSON keys and the tables that the first release gave, and this result lacks."""
    released = RELEASED_NAMES[command]
    return sorted({*released["keys"], *released["tables"]} - {*key_paths(summary), *tables})


class Ended(NamedTuple):
    status: int
    out: str
    errors: str

    @property
    def json(self):
        assert self.status == 0, self.errors
        return json.loads(self.out)


def start(line, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [*COMMAND, *(line.split() if isinstance(line, str) else line)], **pipes, **options
    )


def finish(process):
    try:
        out, errors = process.communicate(timeout=240)
    finally:
        process.kill()
    assert "Traceback" not in errors, errors
    return Ended(process.returncode, out, errors)


def command(line, **options):
    return finish(start(line, **options))


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def saved_blocks(folder):
    journal = Path(folder, "matches.log")
    return journal.read_bytes().count(b"\n") if journal.exists() else 0


def played(name, path, games=4, **options):
    """A block against `random`, in this process, which spares each test starting workers."""
    return play_block(match_of(name, "random", plugins=[path], **options).pickled, 0, games)


def taken_by_their_player(records, card):
    """Counts True and False, over such cards that were taken in the round they were played."""
    found = Counter()
    for played in (each for record in records for each in record["rounds"]):
        lying = {}
        for move in played["moves"]:
            if "follower" in move:
                found.update(seat == move["seat"] for seat in lying.pop(move["follower"], []))
            elif move["card"] == card:
                lying.setdefault(move["row"], []).append(move["seat"])
    return found
