"""All that the second release wrote still opens. The journals of its samples are cut short."""

import json
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import cardcassonne
from simulator.game.position_file import read_observation
from tests.support import BASIC, ROOT, match_of, records_of, typed

STORED = ROOT / "tests" / "stored" / "release-2"


@pytest.mark.parametrize("name", sorted(each.parent.name for each in STORED.glob("*/answers.json")))
def test_a_run_folder_opens_whole(name, caplog, monkeypatch):
    monkeypatch.setattr("reports.output.page.png", lambda chart: b"")  # drawn in other tests
    result = cardcassonne.report(shutil.copytree(STORED / name, name))
    assert result.summary == json.loads((STORED / name / "summary.json").read_text())
    assert len(list(Path(name, "tables").iterdir())) == len(result.tables) > 0
    assert "damaged" not in caplog.text


@pytest.mark.parametrize(
    "file", ["rules", "sweep/proposed", "balance/proposed", "balance/alternative-1"]
)
def test_a_rules_file_opens(file):
    cities = cardcassonne.load_rules(path := STORED / f"{file}.toml")["scoring.cities"]
    assert f"cities = {cities}" in path.read_text()


@pytest.mark.parametrize(
    ("file", "name"),
    [("tune/tuned", "balanced"), ("train/trained", "learned"), ("ask/advised-3", "advised")],
)
def test_a_player_file_opens(file, name):
    player = match_of(str(path := STORED / f"{file}.toml"), "random").lineup[0]
    assert player.strategy.name == name
    assert tomllib.loads(path.read_text())["params"].items() <= player.params.items()


@pytest.mark.parametrize("file", ["replay/record.json", "play/game.json"])
def test_a_record_reads_back_as_it_was_written(file):
    assert list(cardcassonne.replay(record=STORED / file)) == [
        json.loads((STORED / file).read_text())
    ]


def test_a_position_opens():
    assert read_observation(STORED / "advise/understood.toml", BASIC).scores == [61, 48, 55]


def test_records_and_exports_are_written_as_they_were(released_networks):
    lineup = ("learned", "learned:network=1", "advised", "learned:cities=0")
    records = records_of(match_of(*lineup, rules=cardcassonne.load_rules("full")), 3)
    assert records == [*map(json.loads, (STORED / "records.jsonl").read_text().splitlines())]
    for rows, games in (("games", 12), ("takes", 2)):
        typed(f"run balanced greedy --games {games} --export {rows}.csv --rows {rows} --no-report")
        assert pd.read_csv(f"{rows}.csv").equals(pd.read_csv(STORED / f"{rows}.csv"))
