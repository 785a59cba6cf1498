"""The experiment that prices cards, on planted truths."""

import numpy as np
import pytest

from cardcassonne import load_rules
from simulator.matches.context import MatchContext
from simulator.matches.extra_cards import card_kinds, games_per_extra_card
from simulator.matches.statistics import extra_card_worth
from simulator.matches.tallies import GIVEN, NOT_GIVEN
from tests.simulator.matches.test_statistics import coverage
from tests.support import BASIC, match_of, runner, tally_of


def worth(tally, rules, card):
    return extra_card_worth(tally, list(card_kinds(rules)).index(card))


def test_intervals_cover_planted_worths():
    planted = {"gold": 40, "blank": 0, "curse": -25}
    changes = {f"cards.{name}.points": points for name, points in planted.items()}
    counts = {"cards.gold.colourless": 0, "cards.blank.per_colour": 1, "cards.curse.per_colour": 0}
    rules = load_rules("basic", changes | counts)
    matches = [match_of(*["random"] * 3, rules=rules, seed=n, extra_cards=True) for n in range(200)]
    tallies = runner().play(matches, 150)
    for name, points in planted.items():
        found = [worth(each, rules, name) for each in tallies]
        assert 0.91 < coverage([each.points for each in found], points) < 0.99
        gain = np.mean([each.share.value for each in found]) if points else 0
        assert 0.91 < coverage([each.share for each in found], gain) < 0.99
        assert gain * points >= 0.001 * points**2


def test_a_rivals_gift_does_not_cheapen_a_majority():
    only_this = {"cards.crown.colourless": 0, "cards.crown.majority": [300]}
    rules = load_rules("basic", only_this)
    points = worth(
        tally_of("random", "random", games=1200, rules=rules, extra_cards=True), rules, "crown"
    ).points
    assert points.low < 300 < points.high < 320


def test_gifts_are_few_and_leave_the_deal_alone():
    piles = []
    for gifts in (False, True):
        (context := MatchContext(match_of("random", "random", extra_cards=gifts))).play(7, 8)
        piles.append(context.game["pile"].tolist())
    assert piles[0] == piles[1]
    counts = tally_of("random", "random", games=600, extra_cards=True)["extra_cards"][:, :, 0, 0]
    assert counts[:, GIVEN].sum() / 600 == pytest.approx(4, abs=0.2)
    assert counts[0, GIVEN] + counts[0, NOT_GIVEN] == 600
    assert games_per_extra_card(BASIC, 4) < games_per_extra_card(
        load_rules("basic", {"deal.rounds": 2}), 4
    )


def test_an_extra_card_comes_in_a_random_round():
    """Every herd scores 5 in every round, so only an animal of a new colour adds anything."""
    nothing_else = {"scoring.cities": [0], "scoring.person_cap": 1, "deck.animal_jokers": 0}
    changes = {"scoring.animals": [5], "scoring.herds": "all", "deck.animals": 0}
    rules = load_rules("basic", changes | nothing_else | {"deck.cities": 15})
    tally = tally_of(*["random"] * 4, games=6000, rules=rules, extra_cards=True)
    rounds_left = (rules.rounds(4) + 1) / 2
    assert worth(tally, rules, "animal").points.value == pytest.approx(5 * rounds_left, rel=0.15)
