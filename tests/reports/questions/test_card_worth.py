"""The experiment that prices cards, on planted truths."""

import numpy as np
import pytest

from cardcassonne import load_rules
from simulator.matches.context import MatchContext
from simulator.matches.extra_cards import extra_card_kinds, games_per_extra_card
from simulator.matches.statistics import extra_card_worth
from simulator.matches.tallies import ANY_ROUND, FIRST_ROUND, LAST_ROUND, NOT_GIVEN
from tests.simulator.matches.test_statistics import coverage
from tests.support import BASIC, match_of, runner, tally_of


def worth(tally, rules, card, when=ANY_ROUND):
    return extra_card_worth(tally, list(extra_card_kinds(rules)).index(card), when)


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
    assert counts[:, ANY_ROUND].sum() / 600 == pytest.approx(5, abs=0.2)
    assert counts[0, ANY_ROUND] + counts[0, NOT_GIVEN] == 600
    assert games_per_extra_card(BASIC, 4) < games_per_extra_card(
        load_rules("basic", {"deal.rounds": 2}), 4
    )


def test_the_round_and_the_colour_of_a_gift_count():
    """Every herd scores 5 in every round, so only an animal of a new colour adds anything."""
    nothing_else = {"scoring.cities": [0], "scoring.person_cap": 1, "deck.animal_jokers": 0}
    changes = {"scoring.animals": [5], "scoring.herds": "all", "deck.animals": 0}
    rules = load_rules("basic", changes | nothing_else | {"deck.cities": 15})
    tally = tally_of(*["random"] * 4, games=6000, rules=rules, extra_cards=True)
    first, last = (worth(tally, rules, "animal", n).points for n in (FIRST_ROUND, LAST_ROUND))
    assert first.value == pytest.approx(5 * rules.rounds(4), rel=0.1)
    assert last.value == pytest.approx(5, rel=0.25)
    assert worth(tally, rules, "animal").points.value > 15
    usual = tally_of(*["balanced"] * 4, games=12_000, extra_cards=True)
    for card in ("animal", "city"):
        assert (
            worth(usual, BASIC, f"best {card}").points.low > worth(usual, BASIC, card).points.high
        )
