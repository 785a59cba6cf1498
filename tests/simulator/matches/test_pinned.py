"""Seeded games, seeds and folder names, exactly as they were released."""

import json
import zlib
from pathlib import Path

import pytest

import cardcassonne
from cardcassonne import load_rules
from tests.support import match_of, records_of, study_of

PINNED = json.loads((Path(__file__).parent / "pinned.json").read_text())
pytestmark = pytest.mark.usefixtures("released_networks")
RELEASED_SOURCES = ("persons", "animals", "bonus", "strays")


def fingerprint(player, preset, size, changes=None):
    """The first game's totals, and a checksum of every move, choice and score in some games."""
    lineup = [player, "balanced", "random", player, "greedy"][:size]
    match = match_of(*lineup, rules=load_rules(preset, changes or {}), seed=7)
    records = records_of(match, 1 if player.startswith("search") else 24)
    story = [
        [
            played["dealer"],
            played["hands"],
            played["moves"],
            [[t["cards"], t["cashed"], t["jokers_to"]] for t in played["takes"]],
            [[t["points"][name] for name in RELEASED_SOURCES] for t in played["takes"]],
        ]
        for record in records
        for played in record["rounds"]
    ]
    ends = [[record[key] for key in ("lineup", "opening", "totals")] for record in records]
    return [records[0]["totals"], zlib.crc32(json.dumps([story, ends], sort_keys=True).encode())]


@pytest.mark.parametrize("player", PINNED["games"])
def test_every_built_in_plays_its_released_games(player):
    for setting, released in PINNED["games"][player].items():
        preset, size = setting.split()
        assert fingerprint(player, preset, int(size)) == released, setting


@pytest.mark.parametrize(("changes", "released"), PINNED["variants"], ids=str)
def test_balanced_plays_its_released_games_under_the_variants(changes, released):
    assert fingerprint("balanced", "basic", 4, changes) == released


@pytest.mark.parametrize("preset", ["basic", "full"])
def test_a_new_key_at_its_default_changes_no_seed_and_no_folder_name(preset):
    match = study_of(load_rules(preset)).match(["balanced", "random"], detailed=True)
    folder = cardcassonne.run(["random", "greedy"], rules=preset, games=1).folder
    assert [match.seed, folder.name] == PINNED["names"][preset]


def test_the_analyst_plays_its_released_games():
    match = match_of("analyst:budget=40", "learned", rules=load_rules("basic", {"deal.rounds": 2}))
    moves = [[each["moves"] for each in record["rounds"]] for record in records_of(match, 2)]
    assert zlib.crc32(json.dumps(moves, sort_keys=True).encode()) == 3054135392
