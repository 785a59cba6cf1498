"""All that later releases wrote still opens. The journals of their samples are cut short."""

import json
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import cardcassonne
from cardcassonne.table.links import tokens_for
from reports.playtests.files import read_plays
from simulator.game.position_file import read_observation
from strategies.network.weights import file_of, read_weights
from tests.support import BASIC, ROOT, key_paths, match_of, records_of, runner, typed

STORED = ROOT / "tests" / "stored" / "release-2"
THIRD = STORED.with_name("release-3")
FOLDERS = sorted(each.parent for each in STORED.parent.glob("release-*/*/answers.json"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda each: f"{each.parent.name}/{each.name}")
def test_a_run_folder_opens_whole(folder, caplog, monkeypatch):
    monkeypatch.setattr(
        "reports.output.page.png", lambda chart, titled=True: b""
    )  # drawn in other tests
    result = cardcassonne.report(shutil.copytree(folder, "out"))
    assert result.summary == json.loads((folder / "summary.json").read_text())
    assert len(list(Path("out/tables").iterdir())) == len(result.tables) > 0
    assert "damaged" not in caplog.text


@pytest.mark.parametrize(
    "file", ["rules", "sweep/proposed", "balance/proposed", "balance/alternative-1"]
)
def test_a_rules_file_opens(file):
    cities = cardcassonne.load_rules(path := STORED / f"{file}.toml")["scoring.cities"]
    assert f"cities = {cities}" in path.read_text()


@pytest.mark.parametrize(
    ("file", "name"),
    [("tune/tuned", "balanced"), ("train/trained", "learned")],
)
def test_a_player_file_opens(file, name):
    player = match_of(str(path := STORED / f"{file}.toml"), "random").lineup[0]
    assert player.strategy.name == name
    stored = tomllib.loads(path.read_text().replace("weight_on_persons", "persons"))
    assert stored["params"].items() <= player.params.items()


@pytest.mark.parametrize("file", ["replay/record.json", "play/game.json"])
def test_a_record_reads_back_as_it_was_written(file):
    assert list(cardcassonne.replay(record=STORED / file)) == [
        json.loads((STORED / file).read_text())
    ]


def test_a_position_opens():
    assert read_observation(STORED / "advise/understood.toml", BASIC).scores == [61, 48, 55]


def test_records_and_exports_keep_their_shape():
    stored = [*map(json.loads, (STORED / "records.jsonl").read_text().splitlines())]
    assert [next(cardcassonne.replay(record=each)) for each in stored] == stored
    records = records_of(match_of(*["random"] * 4, rules=cardcassonne.load_rules("full")), 3)
    assert set(key_paths(records)) == set(key_paths(stored))
    for rows, games in (("games", 12), ("takes", 2)):
        typed(f"run balanced greedy --games {games} --export {rows}.csv --rows {rows} --no-report")
        new, old = pd.read_csv(f"{rows}.csv"), pd.read_csv(STORED / f"{rows}.csv")
        assert new[["game", "player", "seat"]].equals(old[["game", "player", "seat"]])
        assert list(new) == list(old)


def test_an_expansion_opens_with_its_position_and_its_export():
    rules = cardcassonne.load_rules(THIRD / "expansion.toml")
    assert (rules.name, rules["cards.robber.points"]) == ("Monasteries", -8)
    assert rules.derived == ["scoring.cities"]
    assert read_observation(THIRD / "position.toml", rules).kept == {0: [1, 0, 0], 1: [0, 0, 0]}
    plays = read_plays([THIRD / "games.csv"], rules).plays
    assert [sum(each.scores) for each in plays] == list(
        pd.read_csv(THIRD / "games.csv").groupby("game").score.sum()
    )


@pytest.mark.parametrize("file", ["record.json", "play/game.json"])
def test_a_record_of_an_expansion_or_of_the_browsers_table_reads_back(file):
    record = json.loads((THIRD / file).read_text())
    assert list(cardcassonne.replay(record=THIRD / file)) == [record]


def test_the_links_of_a_table_are_kept():
    tokens = tokens_for(shutil.copytree(THIRD / "play", Path("out")), [0], resumed=True)
    assert tokens == {0: "0" * 32}


def test_weights_of_format_2_open_still_play_well_and_are_written_in_todays_format():
    match = match_of(str(THIRD / "train/trained.toml"), "greedy")
    assert cardcassonne.share(runner().play([match], 120)[0], 0).value > 0.9
    Path("again.weights").write_bytes(file_of(weights := match.lineup[0].weights))
    assert read_weights(Path("again.weights")) == weights


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (STORED / "ask/advised-3.toml", {"claim": 4.6, "decoy_row": 2}),
        (THIRD / "advised-2.toml", {"claim": 7, "claim_per_card": 1, "stars_city": 1}),
    ],
)
def test_an_earlier_strategy_card_opens_as_the_nearest_and_says_so(path, expected, caplog):
    player = match_of(str(path), "random").lineup[0]
    assert player.strategy.name == "strategy_card"
    assert expected.items() <= player.params.items()
    assert "nearest strategy_card" in caplog.text


@pytest.mark.parametrize(
    "line",
    ["run greedy random --games 12", "play random", "advise understood.toml --effort quick"],
)
def test_json_keeps_the_keys_of_the_second_release(line):
    shutil.copy(STORED / "advise/understood.toml", ".")
    typed(f"{line} --out out --no-report")
    old, new = (
        set(key_paths(json.loads((each / "summary.json").read_text())))
        for each in (STORED / line.split()[0], Path("out"))
    )
    assert old - new == set()
