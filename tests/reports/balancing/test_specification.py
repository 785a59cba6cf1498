"""What `balance` accepts, and the rules that it may then try."""

from itertools import pairwise
from pathlib import Path

import pytest

from cardcassonne import Estimate, InputError, load_rules
from reports.balancing.dimensions import printable
from reports.balancing.edition import changes_at, for_the_box
from reports.balancing.goals import Goal, Measurement
from reports.balancing.parsing import parse_goals
from reports.balancing.specification import parse_specification
from reports.experiments.editions import changes_in_words
from simulator.plugins.house_rule import with_house_rules
from simulator.plugins.loading import Plugin
from tests.support import BASIC, EXAMPLES, MONASTERIES, typed

CITIES = "scoring.cities"


def extremes(rules, goals, keys):
    (space,) = parse_specification(rules, [4], goals, keys).spaces.values()
    return [space.rules(setting) for each in space.dimensions for setting in space.extremes(each)]


@pytest.mark.parametrize("table", [[3, 5, 7, 10, 14, 19, 25, 32, 40], [0, 3, 10, 30], [1, 2, 3, 4]])
def test_tables_stay_rising_and_round_entries_are_preferred(table):
    rules = load_rules("basic", {"scoring.animals": table})
    (dimension,) = (
        parse_specification(rules, [4], ["paths"], ["scoring.animals"]).spaces[4].dimensions
    )
    assert dimension.values[dimension.baseline] == table
    assert all(one < other for each in dimension.values for one, other in pairwise(each))
    assert [printable(each) for each in (29.4, 37, 44.8, 63, 212)] == [29, 36, 45, 65, 210]
    if table[-1] == 30:
        round_one, odd_one = map(dimension.values.index, ([0, 6, 20, 60], [0, 6, 20, 59]))
        assert dimension.changes[round_one] < dimension.changes[odd_one]


@pytest.mark.parametrize(("wanted", "rounds"), [(["paths"], {6}), (["rounds=5..7"], {5, 7})])
def test_the_number_of_rounds_is_kept_unless_a_goal_frees_it(wanted, rounds):
    assert {each.rounds(4) for each in extremes(BASIC, wanted, ["deck.animals"])} == rounds


def test_every_rule_and_a_plug_ins_parameter_can_vary():
    family = with_house_rules(
        load_rules(EXAMPLES / "family.toml"), [Plugin.read(EXAMPLES / "family.py")]
    )
    filled = [key for key in BASIC.values if not key.startswith("end.")]  # an empty table cannot
    keys = [key for key in filled if key != "scoring.house_rules"] + ["family:points=4..6"]
    tried = extremes(family, ["rounds=1.."], keys)
    changed = {key for each in tried for key in changes_at(family, each, 4)}
    assert changed == set(filled) - {"deal.head_starts"}
    assert changes_in_words(family, tried[-1]) == [
        "The house rule family: points = 4, instead of 10."
    ]


def test_head_starts_vary_only_for_the_seats():
    assert parse_specification(BASIC, [4], ["paths"], []).keys == ["scoring.animals", CITIES]


def test_a_goal_for_a_cards_worth_watches_the_paths_and_the_seats_unless_they_are_named():
    spec = parse_specification(MONASTERIES, [4], ["worth:robber=-6..-2"], [])
    assert [(each.name, each.follows_today) for each in spec.goals[1:]] == [
        ("paths", True),
        ("seats", True),
    ]
    assert spec.keys == ["cards.robber.points"]
    assert parse_goals(["worth:city=1..2", "seats"], [4])[1] == Goal("seats", 4, -0.01, 0.01)


def box_of(today, changes, general=(CITIES,)):
    by_size = {size: today.changed(each).for_players(size) for size, each in changes.items()}
    box = for_the_box(today, by_size, general)
    assert all(not changes_at(box, rules, size) for size, rules in by_size.items())
    return box


def test_the_commonest_value_is_printed_for_all_sizes_and_stays_a_guess():
    box = box_of(BASIC, {2: {CITIES: [75]}, 3: {CITIES: [48]}, 5: {CITIES: [48]}})
    assert box.changes == {CITIES: [48], "players.2.scoring.cities": [75]}
    assert all(CITIES in box.for_players(size).assumed for size in (2, 3))


def test_a_size_that_was_not_asked_keeps_its_own_value_and_a_key_for_one_size_stays_there():
    today = BASIC.changed({"players.2.scoring.cities": [75]})
    assert box_of(today, {4: {CITIES: [48]}}).changes == {CITIES: [48]} | today.changes
    assert box_of(BASIC, {4: {CITIES: [48]}}, ()).changes == {"players.4.scoring.cities": [48]}


def test_hands_and_head_starts_are_printed_as_one_list_for_all_sizes():
    box = box_of(BASIC, {2: {"players.2.deal.hands": 5}, 3: {"players.3.deal.head_starts": [2, 1]}})
    assert box.changes == {"deal.hands": [5, 5, 5, 4], "deal.head_starts": [[], [2, 1], [], []]}


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        ([(0, -0.009, 0.009)], "met"),
        ([(0, -0.009, 0.009), (0.005, 0.001, 0.011)], "undecided"),
        ([(0.02, 0.009, 0.03)], "undecided"),
        ([(0, -0.009, 0.009), (-0.02, -0.025, -0.015)], "missed"),
    ],
)
def test_a_goal_is_met_only_with_every_interval_inside(parts, verdict):
    measurement = Measurement(
        Goal("seats", 4, -0.01, 0.01), [Estimate(*each) for each in parts], None
    )
    assert measurement.verdict == verdict


def test_three_dots_are_no_decimal_point():
    assert parse_goals(["score=...200"], [4])[0].high == 200


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("--goal path", "paths"),
        ("--goal paths=1..2", "takes no range"),
        ("--goal paths --goal paths", "twice"),
        ("--goal score=260..160", "empty range"),
        ("--goal score=200", "exactly 200"),
        ("--goal score=nan..", "needs a range"),
        ("--goal score=0..1e300", "too large an end"),
        ("--goal comebacks=0.4..", "in percent"),
        ("--goal seats --goal rounds=4 --vary deal.head_starts", "the nearest give 6 rounds"),
        ("--vary deal.opening=0..1e308", "too large an end"),
        ("--vary scoring.bonus_joker=0..20000", "not 20000"),
        ("--vary deal.hands --vary deal.opening=11..20", "changes the number of rounds"),
        ("--goal skill", "skill=40..60"),
        ("--goal comebacks=0.4..0.6", "in percent"),
        ("--goal rounds=9..12", "the nearest give 6 rounds"),
        ("--goal paths --vary deal.head_starts", "seats alone"),
        ("--vary deal.head_starts=3..5", "no head start"),
        ("--vary scoring.city", "scoring.cities"),
        ("--vary scoring.cities=1..9", "by factors"),
        ("--vary scoring.cities=x2..x1", "empty range"),
        ("--vary scoring.cities --vary scoring.cities=x1..x2", "twice"),
        ("--vary scoring.cities=x1..x1", "no value to try"),
        ("--vary deal.hands --players 3", "changes the number of rounds"),
        ("--vary deal.dealer=1..2", "no number"),
        ("--vary deal.opening=2.2..2.8", "no value to try"),
        ("--vary deal.opening=-3..5", "from 0 to"),
        ("--vary family:points", "--plugin"),
        ("--vary players.2.scoring.cities", "--players 2"),
        ("--vary players.7.scoring.cities", "no table size"),
        ("--vary scoring.cities --vary players.4.scoring.cities", "twice for 4 players"),
    ],
)
def test_a_bad_specification_is_refused_before_any_game(options, says):
    with pytest.raises(InputError, match=says):
        typed(f"balance --players 4 {options}")
    assert not Path("runs").exists()
