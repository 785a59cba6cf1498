"""Worked examples, scored by the engine's own functions and by the reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.engine import phases, points
from simulator.engine.cards import CARD_NAMES, COLOUR_NAMES, NONE, SOURCE_NAMES
from simulator.engine.view import View
from simulator.matches.context import MatchContext
from simulator.rules.loading import load_rules
from tests import reference
from tests.support import match_of, tally_of


def score_first_seat(game):
    game["table"]["_phase"], game["table"]["stray"] = phases.SHOW, NONE
    while game["table"]["_mover"] == 0:
        phases.step(game, phases.default_choice(View(game["table"], game["seats"][0], None)))


FULL, ALL_HERDS = {"scoring.stray_card": 10}, {"scoring.herds": "all"}


@pytest.mark.parametrize(
    ("cards", "herds", "changes", "points", "herds_after"),
    [
        ("", {}, {}, {}, {}),
        ("red-1 red-1 blue-2", {}, {}, {"persons": 12}, {}),
        ("red-animal", {"red": 4, "blue": 2}, {}, {"animals": 14}, {"red": 5, "blue": 2}),
        ("red-animal", {"red": 4, "blue": 2}, ALL_HERDS, {"animals": 19}, {"red": 5, "blue": 2}),
        ("red-animal blue-animal", {}, {}, {"animals": 6}, {"red": 1, "blue": 1}),
        ("red-animal red-animal", {"red": 9}, {}, {"animals": 40}, {"red": 11}),
        ("animal-joker animal-joker", {}, {}, {"animals": 6}, {}),
        ("animal-joker red-animal", {}, {}, {"animals": 5}, {"red": 2}),
        # The joker wakes the small herd for 5, rather than add 4 to the herd that scores anyway.
        (
            "animal-joker red-animal",
            {"red": 3, "blue": 1},
            {},
            {"animals": 15},
            {"red": 4, "blue": 2},
        ),
        ("animal-joker", {"red": 2, "blue": 2}, {}, {"animals": 7}, {"red": 3, "blue": 2}),
        ("red-1 red-1 blue-2", {}, {"scoring.person_multiplier": 1}, {"persons": 4}, {}),
        ("red-1 red-1 blue-2", {}, {"scoring.person_multiplier": 2}, {"persons": 8}, {}),
        ("red-1 red-1 blue-2", {}, {"scoring.person_cap": 10}, {"persons": 10}, {}),
        ("bonus-joker bonus-joker red-city", {}, {}, {"bonus": 20}, {}),
        ("red-2 blue-3 blue-animal city-joker", {}, FULL, {"persons": 2, "strays": 20}, {}),
    ],
)
def test_a_take_from_the_red_row(cards, herds, changes, points, herds_after):
    rules = load_rules("basic", changes)
    context, player = MatchContext(match_of("random", "random", rules=rules)), reference.Player()
    table = context.game["table"]
    table["follower_rows"][0] = COLOUR_NAMES.index("red")
    table["herds"][0] = [herds.get(name, 0) for name in COLOUR_NAMES]
    table["takes"][0, :23] = [cards.split().count(name) for name in CARD_NAMES[:-1]]
    score_first_seat(context.game)
    assert context.game["table"]["_points"][0].tolist() == [
        points.get(name, 0) for name in SOURCE_NAMES
    ]
    assert table["herds"][0].tolist() == [herds_after.get(name, 0) for name in COLOUR_NAMES]
    player.herds |= herds
    expected = reference.score_take(rules, player, "red", cards.split())["points"]
    assert {name: value for name, value in expected.items() if value} == points


def chest_score(table, cities, jokers):
    by_size = np.array([reference.entry(table, size) for size in range(5)])
    return points.chest_score(by_size, np.array(cities), jokers)


@pytest.mark.parametrize(
    ("table", "cities", "jokers", "points"),
    [
        ([2, 6, 15, 30], [2, 1, 1, 1], 0, 32),
        ([2, 6, 15, 30], [2, 1, 1, 0], 1, 32),
        ([2, 6, 15, 30], [0, 0, 0, 0], 4, 30),
        ([0, 20, 21, 22], [1, 1, 1, 1], 0, 40),  # the largest set first would give 22
    ],
)
def test_a_chest(table, cities, jokers, points):
    assert chest_score(table, cities, jokers) == points


@given(
    st.lists(st.integers(0, 1000), min_size=1, max_size=4),
    st.lists(st.integers(0, 5), min_size=4, max_size=4),
    st.integers(0, 5),
)
def test_chests_equal_brute_force_for_any_table(table, cities, jokers):
    assert chest_score(table, cities, jokers) == reference.best_split(table, cities, jokers)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_a_tie_is_shared_equally(size):
    zeros = {"deck.persons": [0, 0, 0], "scoring.animals": [0], "scoring.cities": [0]}
    rules = load_rules("basic", zeros | {"scoring.bonus_joker": 0, "scoring.lone_animal_joker": 0})
    tally = tally_of(*["random"] * size, games=7, rules=rules)
    assert tally["wins"][0, :size].tolist() == [7 * 60 / size] * size
