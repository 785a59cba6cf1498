"""Rules for one table size: `[players.N]`."""

from pathlib import Path

import pytest

import cardcassonne
from cardcassonne import Game, InputError, load_rules
from simulator.game.position_file import EXAMPLE, parse_observation
from simulator.game.verification import verified
from simulator.rules.loading import rules_toml
from tests.support import BASIC, EXAMPLES, match_of, records_of

BOX = """
[scoring]
cities = [3, 9, 24, 48]

[cards.robber]
colourless = 4
points = -8

[players.2]
scoring.cities = [5, 15, 40, 75]
cards.robber = { colourless = 2, points = 0 }

[players.3]
deal.hands = 4
deal.head_starts = [5, 2]
"""
WITH_TWO = {"scoring.cities": [5, 15, 40, 75], "cards.robber.colourless": 2}


def rules_from(text, name="box.toml"):
    Path(name).write_text(text)
    return load_rules(name)


def test_each_size_reads_its_own_values():
    box = rules_from(BOX)
    assert box.for_players(2).changes == WITH_TWO
    assert box.for_players(2).for_players(4)["scoring.cities"] == [3, 9, 24, 48]
    assert box["players.5.scoring.cities"] == box["scoring.cities"] == [3, 9, 24, 48]
    assert [box.hand(size) for size in (2, 3, 4)] == [6, 4, 5]
    assert [box.rounds(size) for size in (2, 3, 4)] == [10, 10, 6]
    assert box.for_players(3)["deal.head_starts"] == [[], [5, 2], [], []]


def test_a_match_a_game_and_a_record_are_those_of_the_same_rules_written_plainly():
    box, plain = rules_from(BOX), load_rules("basic", WITH_TWO)
    one, other = (match_of("random", "random", rules=each) for each in (box, plain))
    assert one.key == other.key
    assert records_of(one, 1) == records_of(other, 1)
    assert verified(records_of(one, 1)[0], BASIC).rules.values == plain.values
    assert Game(2, rules=box).record() == Game(2, rules=plain).record()
    assert list(cardcassonne.replay(record=records_of(one, 1)[0], rules=box))


def test_a_position_is_read_under_the_rules_of_its_size():
    rules = load_rules("basic", ["players.3.scoring.bonus_joker=1"])
    assert parse_observation(EXAMPLE, rules).rules["scoring.bonus_joker"] == 1


def test_a_key_for_all_sizes_replaces_it_for_all_and_a_factor_scales_each():
    box = rules_from(BOX)
    child = rules_from('extends = "box.toml"\nscoring.cities = [1]', "child.toml")
    assert child.for_players(2)["scoring.cities"] == [1]
    assert child.for_players(2)["cards.robber.colourless"] == 2
    doubled = load_rules(box, ["players.4.scoring.cities=x0.5", "scoring.cities=x2"])
    assert [doubled.for_players(n)["scoring.cities"][-1] for n in (2, 3, 4)] == [150, 96, 48]
    assert load_rules("basic", {"players": {2: {"deck.cities": 5}}}).by_players == {}


def test_a_table_that_is_scaled_for_one_size_is_still_a_guess_and_one_that_is_typed_is_not():
    rules = load_rules("basic", ["players.2.scoring.cities=x2", "players.3.scoring.cities=[9]"])
    assert rules.derived == ["players.2.scoring.cities"]
    assert ["scoring.cities" in rules.for_players(n).assumed for n in (2, 3, 4)] == [1, 0, 1]


@pytest.mark.parametrize("size", [None, 2])
def test_the_whole_box_is_written_back(size):
    box = load_rules(rules_from(BOX), ["players.5.scoring.animals=x2"])
    again = rules_from(rules_toml(box.for_players(size)), "again.toml")
    assert (again.values, again.derived) == (box.values, ["players.5.scoring.animals"])


def test_a_house_rule_for_one_size_needs_its_plugin_and_scores_only_there():
    job = {"set": ["players.2.scoring.house_rules=upkeep"]}
    with pytest.raises(InputError, match="'upkeep' is not loaded"):
        Game(3, **job)
    views = [Game(size, plugins=EXAMPLES / "upkeep.py", **job).view() for size in (2, 3)]
    assert [view.rules.house_rules for view in views] == [1, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[players.6]\ndeck.cities = 3", "names no table size from 2 to 5"),
        ("[players.two]", "names no table size"),
        ("players = 4", "--players picks the sizes"),
        ("[players.2.players.3]\ndeck.cities = 3", "cannot stand inside another"),
        ("[players.5]\ndeal.opening = 115", r"\[players.5\]: .* too small for one round with 5"),
        ("[players.2]\ndeck.animals = 99", r"\[players.2\]: .* the limit is 400"),
        ("[players.2]\ncards.robber.points = 3", "cards.robber has no count"),
        ("[players.2]\nhands = 3", "Did you mean 'players.2.deal.hands'"),
        ("[players.2]\ndeck.cities = -1", "players.2.deck.cities must be a whole number"),
        ('[players.2]\nname = "Duel"', "name must stand at the top"),
    ],
)
def test_a_bad_table_size_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        rules_from(text)
