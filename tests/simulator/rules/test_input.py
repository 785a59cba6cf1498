"""Rules, players and options as people really write them."""

import codecs
import json
from pathlib import Path

import pytest

import cardcassonne
from cardcassonne import InputError, load_rules
from cardcassonne.values import count_of
from simulator.rules.loading import rules_toml
from strategies.builtin.player_file import player_toml
from tests.support import ROOT, match_of, typed

TEXT = '# Städte\nextends = "full"\n[scoring]\ncities = [1, 2, 3, 4]\nherds = "all"\n'
MEANT = load_rules("full", {"scoring.cities": [1, 2, 3, 4], "scoring.herds": "all"}).values
SAVED_AS = {
    "byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "capitals": lambda text: text.upper().encode(),
    "quoted numbers": lambda text: (
        text.replace("1, 2", '"1", " 2"').replace("= 1\n", '= "1"\n').encode()
    ),
    "curly quotes": lambda text: text.replace(' "', " \u201c").replace('"', "\u201d").encode(),
}


def rules_from(content, name="my.toml"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_rules(name)


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_files_mean_the_same_however_they_were_saved(save):
    assert rules_from(save(TEXT)).values == MEANT
    player = match_of("animals:fear=2.5,recall=0", "random").lineup[0]
    Path("tuned.toml").write_bytes(save(player_toml(player, "für uns")))
    assert match_of("tuned.toml", "random").lineup[0].params == player.params


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[scoring]\ncitys = [1]", "Did you mean 'scoring.cities'"),
        ("hands = [1, 1, 1, 1]", "Did you mean 'deal.hands'"),
        ("[decks]", "Unknown key 'decks'"),
        ('[deck]\nextends = "full"', "extends must stand at the top"),
        ("[deck]\nanimals = -1", "deck.animals must be a whole number from 0"),
        ("[deck]\nanimals = 2.5", "whole number"),
        ("[deck]\nanimals = nan", "whole number"),
        ("[deck]\nanimals = true", "whole number"),
        ('[scoring]\nbonus_joker = "1.000"', "may mean 1 or 1000"),
        ("", "It is empty"),
        ("# Nothing came of the export.", "It is empty"),
        ("[scoring]\n# cities = [1, 2, 3, 4]", "It is empty"),
        ("[end]\n# [cards.robber]\ncolourless = 4", "Put its own heading above it"),
        ("[end]\n# [players.2]\nscoring.cities = [5]", "Put its own heading above it"),
        ("[cards.thief]\nsteal = 1", "only scores: it cannot steal, move or close anything"),
        ("[cards.thief]\ncolorless = 1", "Did you mean 'cards.thief.colourless'"),
        ("[play]\nteams = 2", "cannot make teams, a sixth player"),
        ('extend = "full"', "Did you mean 'extends'"),
        ("[deck]\nanimals = 1\nAnimals = 2", "given twice"),
        ("[deck]\nanimals = 100", "the limit is 400"),
        ("[deal]\nopening = 125", "too small for one round"),
        ("[deal]\nhands = [5, 5, 5]", "a list of 4 entries"),
        ("[scoring]\nanimals = []", "1 to 60 entries"),
        ("[scoring]\ncities = [10001]", "from 0 to 10000"),
        ('[scoring]\nherds = "some"', '"grown" or "all"'),
        ('[deal]\ndealer = "me"', '"last follower" or "rotate"'),
        ("[deal]\nhead_starts = [3, 2]", "four lists"),
        ("[deal]\nhead_starts = [[1, 2, 3], [], [], []]", "for each seat at most"),
        ("[scoring]\nhouse_rules = [1]", "up to 8 names"),
        ("name = 2", "name must be a text"),
        ('[deal]\nname = "Mine"', "name must stand at the top"),
        ("[scoring]\ncities = 2, 6", "line 2"),
        ('extends = "my.toml"', "loop"),
        ('extends = "ful"', "Did you mean 'full'"),
        ('confirmed = ["cities"]', "scoring.cities"),
        ("format = 2", "Upgrade"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a." * 40_000 + "a = 1", "nested too deeply"),
        ("#" * 200_000, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_rules_file_is_named_with_its_fault(text, message):
    with pytest.raises(InputError, match=r"my\.toml") as caught:
        rules_from(text)
    assert message in str(caught.value)


def test_extends_is_relative_to_the_file_and_keeps_what_was_confirmed():
    Path("box").mkdir()
    rules_from('confirmed = ["Scoring.Cities"]\n[deck]\nanimals = 7', "box/base.toml")
    rules = rules_from('extends = "base.toml"\n[deck]\ncities = 6', "box/child.toml")
    assert (rules["deck.animals"], rules["deck.cities"], rules.assumed) == (
        7,
        6,
        ["scoring.animals"],
    )


def test_an_edition_keeps_its_name_and_house_rules_when_written_out():
    rules = rules_from('name = "Zweite Ausgabe ü"\n[deal]\ndealer = "Lowest-Score"\nrounds = 3')
    again = rules_from(rules_toml(rules), "again.toml")
    assert (again.name, again["deal.dealer"]) == ("Zweite Ausgabe ü", "lowest score")
    assert (again.rounds(2), load_rules(again, ["deal.rounds=99"]).rounds(2)) == (3, 10)
    assert rules_from('extends = "again.toml"', "child.toml").name == "child.toml"
    assert load_rules("full", ["name=Ours", "scoring.catch_up=4"]).name == "Ours"


@pytest.mark.parametrize("factor", ["x0.75", "x0,75"])
def test_scaling_rounds_half_up(factor):
    assert load_rules("basic", [f"scoring.cities={factor}"])["scoring.cities"] == [2, 5, 11, 23]


@pytest.mark.parametrize(
    "changes", [{}, {"scoring.animals": [1], "scoring.stray_card": 3}, {"scoring.cities": "x2"}]
)
def test_the_starting_file_gives_the_same_rules_and_assumptions(changes):
    rules = load_rules("basic", changes)
    again = rules_from(rules_toml(rules))
    assert (again.values, again.assumed) == (rules.values, rules.assumed)


def test_a_number_that_is_typed_over_a_guess_in_the_starting_file_counts_and_is_no_guess():
    untouched = rules_toml(load_rules())
    assert rules_from(untouched).own.isdisjoint({"scoring.herds", "scoring.stray_card"})
    edited = rules_from(untouched.replace("15, 30", "16, 30"))
    assert (edited["scoring.cities"], edited.assumed) == ([2, 6, 16, 30], ["scoring.animals"])
    confirmed = rules_from(untouched.replace("confirmed = []", 'confirmed = ["scoring.animals"]'))
    assert confirmed.assumed == ["scoring.cities"]


def test_an_edit_behind_a_hash_in_the_starting_file_of_version_0_2_is_refused():
    untouched = (ROOT / "tests/stored/release-4/rules.toml").read_text()
    assert rules_from(untouched).assumed == ["scoring.animals", "scoring.cities"]
    with pytest.raises(InputError, match=r"scoring\.cities is in a comment"):
        rules_from(untouched.replace("15, 30", "16, 30"))


@pytest.mark.parametrize(
    "text",
    [
        "[cards.räuber]\ncolourless = 4\npoints = \u20138\nper = { räuber = \u22121 }",
        "cards.Räuber = { colourless = 4, points = -8, per.räuber = -1 }  # böse – sehr",
    ],
)
def test_accents_in_a_key_and_a_word_processors_dash_are_read(text):
    (kind,) = rules_from(text).kinds
    assert (kind.name, kind.points, kind.per) == ("räuber", -8, {"räuber": -1})


def test_the_rules_command_marks_what_is_assumed():
    assert "assumed, except 30" in typed("rules")
    assert json.loads(typed("rules --json --set scoring.cities=[1]"))["assumed"] == [
        "scoring.animals"
    ]


@pytest.mark.parametrize("text", ["250000", "250_000", "2.5e5", "250k", "0.25M"])
def test_ways_to_write_a_count(text):
    assert count_of(text, "--games") == 250_000


@pytest.mark.parametrize(
    "text", ["0", "-5", "1.5", "nan", "inf", "1e99", "1.000", "1,5", "", "many"]
)
def test_counts_that_are_refused(text):
    with pytest.raises(InputError, match="--games must be a whole number"):
        count_of(text, "--games")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run balanced", "2 to 5 players, not 1"),
        ("run" + " random" * 6, "2 to 5 players, not 6"),
        ("run balnced random", "Did you mean 'balanced'"),
        ("run balanced:feer=1 random", "Did you mean 'fear'"),
        ("run balanced:fear=nan random", "fear must be a number from"),
        ("run balanced:fear=1,5 random", "decimals with a point"),
        ("run balanced:fear=1,fear=2 random", "given twice"),
        ("run balanced:fear random", "write parameters as in"),
        ("run animals:cities=1 random", "always has cities=0"),
        ("run missing.toml random", "Cannot read missing.toml"),
        ("run mine.py random", "Load it with --plugin"),
        ("run random random --games 5 --precision 1", "not both"),
        ("run random random --precision nan", "--precision is in games in 100"),
        ("run random random --jobs 0", "--jobs must be"),
        ("run random random --seed -1", "--seed must be"),
        ("run random random --set deck.cities", "KEY=VALUE"),
        ("run random random --set scoring.herds=x2", "cannot be scaled"),
        ("run random random --export games.xlsx", ".csv or .parquet"),
        ("ask seets", "Did you mean 'seats'"),
        ("ask --players 6", "2 to 5 players"),
        ("ask --effort quik", "Did you mean 'quick'"),
        ("ask --set deal.opening=115", "too small for one round with 4"),
        ("tune random", "no parameters left"),
        ("tune balanced --players 2 --players 3", "one table size"),
        ("tournament random", "two or more"),
        ("compare basic", "needs two rule sets"),
        ("sweep deck.cities 4 many", "The value many"),
        ("sweep deck.cities 5 x1", "the same deck.cities"),
        ("replay random random --game -1", "--game must be"),
        ("report nowhere", "no finished run"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(line, message):
    with pytest.raises(InputError) as caught:
        typed(line)
    assert message in str(caught.value)
    assert not list(Path().iterdir())


def test_python_refuses_an_option_that_does_not_apply():
    with pytest.raises(InputError, match="Unknown run option 'effort'"):
        cardcassonne.run(["random", "random"], effort="deep")
