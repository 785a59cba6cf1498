"""`learned` under new cards and end scoring, and under plug-ins' house rules."""

import numpy as np
import pytest

import cardcassonne
from simulator.engine.phases import STRAY
from simulator.matches.statistics import share
from simulator.toolkit import ROWS, take_points
from strategies.network.options import options
from strategies.network.plan import PER_POINT, plan
from strategies.network.rivals import waiting_rivals
from strategies.network.rows import row_features
from tests.strategies.heuristic.test_new_card_players import EXPANSIONS, EXTREME, expansion, views
from tests.support import (
    EXAMPLES,
    MONASTERIES,
    ROOT,
    match_of,
    records_of,
    taken_by_their_player,
    tally_of,
    turns_of,
    write_plugin,
)

HUGE = expansion(
    {"end.largest_herd": [10_000, -10_000], "scoring.stray_card": 10_000},
    a={"colourless": 4, "points": 10_000, "per.a": -5000},
    b={"per_colour": 3, "person": 100, "sets": [-10_000, 10_000], "majority": [10_000]},
)


@pytest.mark.parametrize("name", EXPANSIONS)
def test_it_beats_balanced_whatever_the_new_cards_do(name):
    tally = tally_of("learned", "balanced", games=120, rules=EXPANSIONS[name])
    assert share(tally, 0).value > 0.6


def test_robbers_go_to_rivals():
    records = records_of(match_of(*["learned"] * 4, rules=MONASTERIES), 40)
    own = taken_by_their_player(records, "robber")
    assert own[False] > max(40, 10 * own[True])


def test_dragons_that_a_house_rule_makes_costly_go_to_rivals():
    path = write_plugin("@house_rule\ndef curse(view, take): return -25 * take[BONUS_JOKER]")
    rules = expansion({"scoring.house_rules": "curse"})
    records = records_of(match_of(*["learned"] * 4, rules=rules, plugins=[path]), 60)
    own = taken_by_their_player(records, "bonus-joker")
    assert own[False] > max(30, 4 * own[True])


def test_a_row_is_worth_what_its_new_cards_score_to_it_and_to_a_rival():
    rules = expansion(
        {"play.face_down": 0},
        monk={"per_colour": 3, "person": 2, "per.monk": 3, "per.person": 1},
        thief={"colourless": 12, "points": -8, "per.card": 1, "per.city": -3},
    ).changed({"deck.animals": 0, "deck.animal_jokers": 0, "scoring.cities": [0]})
    for view in views("learned", rules, rounds=1):
        plan(view)
        rows = row_features(view, waiting := waiting_rivals(view), options(view))
        points = np.array([take_points(view, row) for row in range(ROWS)]) * view.memory[PER_POINT]
        for worth in [rows.worth, rows.next_rival.worth][: 1 + waiting.number]:
            assert worth.values == pytest.approx(points, abs=1e-4)


@pytest.mark.parametrize(("points", "cashes"), [(-5, 1), (2, 1), (25, 0)])
def test_a_new_stray_is_cashed_unless_it_is_worth_more(points, cashes):
    rules = expansion({}, "full", x={"per_colour": 1, "points": points})
    position = next(turns_of(match_of("learned", "learned", rules=rules)))
    table, card = position.game["table"], rules.card_names.index("red-x")
    table["_phase"], table["stray"], table["takes"][position.mover, card] = STRAY, card, 1
    assert position.decided() == cashes


@pytest.mark.parametrize("rules", [EXTREME, HUGE], ids=["eight kinds", "huge values"])
def test_at_the_limits_it_plays_legally_and_within_its_arrays(rules):
    """The engine refuses an illegal choice, and the interpreter an index out of bounds."""
    loose = "learned:temperature=9,slips=0.2"
    assert tally_of("learned", loose, "random", games=30, rules=rules).games == 30
    match = match_of(*["learned"] * 3, rules=rules)
    player = match.lineup[0]
    for position in turns_of(match, rounds=1):
        assert player.strategy(position.copy().view(params=player.params)) == position.decided()


def test_only_a_network_that_never_met_new_cards_gets_a_warning():
    options = {"rules": EXAMPLES / "monasteries.toml", "games": 1, "jobs": 1}
    assert cardcassonne.run(["learned"] * 2, **options).summary["warnings"] == []
    old = ROOT / "tests/stored/release-2/train/trained.toml"
    (warning,) = cardcassonne.run([old, "learned"], **options).summary["warnings"]
    assert "not trained for end.largest_herd = [15, 5], cards.knight" in warning
    assert "`cardcassonne train`" in warning
