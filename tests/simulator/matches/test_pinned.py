"""A seed's deals, and the names of run folders, exactly as they were released."""

import json
import zlib
from pathlib import Path

import pytest

import cardcassonne
from tests.support import match_of, records_of

PINNED = json.loads((Path(__file__).parent / "pinned.json").read_text())


@pytest.mark.parametrize(("changes", "size", "released"), PINNED["deals"], ids=str)
def test_a_seed_has_its_released_deals(changes, size, released):
    match = match_of(*["random"] * size, rules=cardcassonne.load_rules("basic", changes), seed=7)
    deals = [
        [record["lineup"], record["opening"], [each["hands"] for each in record["rounds"]]]
        for record in records_of(match, 6, start=117)
    ]
    assert zlib.crc32(json.dumps(deals).encode()) == released


@pytest.mark.parametrize(("preset", "name"), PINNED["folders"].items())
def test_a_run_finds_its_folder_again_after_an_upgrade(preset, name):
    assert cardcassonne.run(["random", "greedy"], rules=preset, games=1).folder.name == name
