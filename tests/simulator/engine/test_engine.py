"""The engine against the plain reference, move by move."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from simulator.engine.cards import DEALER_NAMES, MAX_POINTS
from simulator.engine.state import TABLE, RuleValues, dtype_of
from simulator.matches.statistics import share
from simulator.rules.keys import KEYS, TABLE_SIZES
from simulator.rules.loading import load_rules
from simulator.rules.rule_set import BASIC as UNCHECKED
from simulator.rules.rule_set import Rules
from tests import reference
from tests.support import BASIC, match_of, records_of, runner, tally_of


def check_against_reference(record, rules, lineup, **house):
    dealt = [card for each in record["rounds"] for hand in each["hands"] for card in hand]
    seen, deck = (
        Counter(dealt + [each["card"] for each in record["opening"]]),
        reference.full_deck(rules),
    )
    assert not seen - Counter(deck), "a card was doubled"
    assert all(reference.colour(each["card"]) in (each["row"], None) for each in record["opening"])
    moves = iter(move for each in record["rounds"] for move in each["moves"])

    def choose(legal):
        move = next(moves)
        assert move in legal
        return move

    def choices(number, seat):
        makes_its_own = lineup[record["lineup"][seat]] not in ("random", "greedy")
        return (
            {"cashed": record["rounds"][number]["takes"][seat]["cashed"]} if makes_its_own else {}
        )

    pile = dealt + list((Counter(deck) - seen).elements())
    expected = reference.play(rules, len(lineup), record["opening"], pile, choose, choices, **house)
    heading = {key: record[key] for key in ("format", "game", "lineup", "players")}
    assert record == {**heading, "rules": rules.changes, **expected}


@pytest.mark.parametrize("preset", ["basic", "full"])
@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_games_agree_with_the_reference(preset, size):
    rules, lineup = load_rules(preset), ["random", "balanced", "greedy", "cities", "random"][:size]
    for record in records_of(match_of(*lineup, rules=rules), 250):
        check_against_reference(record, rules, lineup)


def lists(low, high, fewest, most):
    return st.lists(st.integers(low, high), min_size=fewest, max_size=most)


def sometimes(values):
    return st.just(0) | values


ANY_VALUE = {
    "deck.persons": lists(0, 9, 3, 3),
    "deck.animals": st.integers(0, 14),
    "deck.cities": st.integers(0, 5),
    **{f"deck.{kind}_jokers": st.integers(0, 7) for kind in ("animal", "city", "bonus")},
    "deal.opening": st.integers(0, 20),
    "deal.hands": lists(1, 12, 4, 4),
    "play.face_down": st.integers(0, 13),
    "play.reveal_leftovers": st.booleans(),
    "scoring.animals": lists(0, 1000, 1, 12),
    "scoring.cities": lists(0, 1000, 1, 4),
    "scoring.herds": st.sampled_from(["grown", "all"]),
    **{
        f"scoring.{key}": st.integers(0, 30)
        for key in ("bonus_joker", "lone_animal_joker", "stray_card")
    },
    "deal.rounds": sometimes(st.integers(1, 9)),
    "deal.dealer": st.sampled_from(DEALER_NAMES),
    "deal.head_starts": st.tuples(*(lists(0, 40, 0, size) for size in TABLE_SIZES)).map(list),
    "play.clear_rows": st.booleans(),
    "play.open_chests": st.booleans(),
    "scoring.person_multiplier": st.integers(0, 4),
    "scoring.person_cap": sometimes(st.integers(1, 40)),
    "scoring.catch_up": sometimes(st.integers(1, 30)),
    **{f"end.{key}": st.just([]) for key in ("largest_herd", "most_animals", "most_cities")},
    "scoring.house_rules": st.just([]),  # these have tests of their own
}
ANY_RULES = st.fixed_dictionaries(ANY_VALUE)


def test_every_key_is_in_the_property_tests():
    assert ANY_VALUE.keys() == KEYS.keys()


@pytest.mark.parametrize("key", KEYS)
def test_every_key_reaches_the_engine(key):
    words = {"scoring.herds": "all", "deal.dealer": "rotate", "scoring.house_rules": ["mine"]}
    words |= dict.fromkeys([name for name in KEYS if name.startswith("end.")], "[5]")
    other = (words | {"deal.head_starts": [[], [], [1], []]}).get(key, "x2" if BASIC[key] else 1)
    records = np.zeros(2, dtype_of(RuleValues))
    BASIC.write(records[0], 4)
    load_rules("basic", {key: other}).write(records[1], 4)
    assert records[0] != records[1]


def test_a_key_without_a_field_is_not_skipped(monkeypatch):
    monkeypatch.setitem(KEYS, "play.novelty", KEYS["play.face_down"]._replace(name="play.novelty"))
    with pytest.raises(ValueError, match="no field of name novelty"):
        Rules("new", BASIC.values | {"play.novelty": 1}).write(np.zeros(1, TABLE)[0]["rules"], 4)


@pytest.mark.parametrize("dealer", DEALER_NAMES)
def test_ties_are_settled_as_in_the_reference(dealer):
    seldom_scores = {"deck.persons": [0, 0, 0], "scoring.animals": [0], "scoring.catch_up": 10}
    rules, lineup = load_rules("basic", seldom_scores | {"deal.dealer": dealer}), ["random"] * 4
    for record in records_of(match_of(*lineup, rules=rules), 20):
        check_against_reference(record, rules, lineup)


@settings(max_examples=120)
@given(
    ANY_RULES, st.lists(st.sampled_from(["random", "greedy", "balanced"]), min_size=2, max_size=5)
)
def test_games_agree_under_any_rules(changes, lineup):
    rules = UNCHECKED.changed(changes)
    assume(rules.rounds(len(lineup)))
    for record in records_of(match_of(*lineup, rules=rules), 4):
        check_against_reference(record, rules, lineup)


@pytest.mark.parametrize("hand", [1, 12])
def test_nothing_overflows_at_the_limits(hand):
    changes = {"deck.persons": [10, 10, 20], "deck.animals": 50, "deck.animal_jokers": 14}
    changes |= {"deal.hands": [hand] * 4, "deal.opening": 0, "play.face_down": 12}
    changes |= {
        "scoring.animals": [MAX_POINTS] * 60,
        "scoring.herds": "all",
        "scoring.stray_card": 1,
    }
    rules, lineup = load_rules("basic", changes), ["balanced", "random"]
    assert sum(rules.deck) == 400
    records = records_of(match_of(*lineup, rules=rules), 4)
    for record in records:
        check_against_reference(record, rules, lineup)
    scores = [each["totals"][each["lineup"].index(0)] for each in records]
    assert tally_of(*lineup, games=4, rules=rules)["scores"][1, 0] == sum(s * s for s in scores)


def test_tallies_are_those_of_the_records():
    match = match_of("balanced", "greedy", "animals", detailed=True)
    records, (tally,) = records_of(match, 120), runner().play([match], 120)
    totals = np.array([each["totals"] for each in records])
    before = totals - [each["cities"] for each in records]
    winners, leaders = (each == each.max(axis=1, keepdims=True) for each in (totals, before))
    wins, leads = (60 * each // each.sum(axis=1, keepdims=True) for each in (winners, leaders))
    by_position = np.take_along_axis(wins, np.argsort([each["lineup"] for each in records]), 1)
    assert (tally["seat_wins"][0, :3] == wins.sum(axis=0)).all()
    assert (tally["wins"][1:4, :3] == by_position.T @ by_position).all()
    assert tally["leader_wins"][BASIC.rounds(3) - 1] == (wins * leads).sum()
    assert tally["chests_decided"] == (leaders & ~winners).any(axis=1).sum()
    assert tally["margins"] @ np.arange(501) == np.diff(np.sort(totals))[:, -1].sum()
    bonus = sum(
        t["points"]["bonus"] for each in records for r in each["rounds"] for t in r["takes"]
    )
    assert tally["jokers"][0, 2] == bonus


def test_seating_cycles_through_every_order_a_rotation_at_a_time():
    seatings = [tuple(each["lineup"]) for each in records_of(match_of(*["random"] * 4), 24)]
    assert sorted(seatings) == list(permutations(range(4)))
    assert sorted(each[0] for each in seatings[4:8]) == [0, 1, 2, 3]


def test_no_strategy_can_shift_the_deal():
    one, other = (
        records_of(match_of(name, "random"), 1, start=5)[0] for name in ("random", "balanced")
    )
    assert [each["hands"] for each in one["rounds"]] == [each["hands"] for each in other["rounds"]]


def test_the_shuffle_is_fair():
    records = records_of(
        match_of("random", "random", rules=load_rules("basic", {"deal.opening": 118})), 1300
    )
    for cards in (
        [r["opening"][0]["card"] for r in records],
        [r["rounds"][0]["hands"][1][-1] for r in records],
    ):
        assert abs(sum(card.endswith("-animal") for card in cards) - 360) < 55


def test_the_same_seed_gives_the_same_results_with_any_jobs():
    match = match_of("random", "random", "random", seed=3, detailed=True)
    first, *others = (runner(jobs).play([match], 20_001)[0]._sums.tolist() for jobs in (1, 2, 7))
    assert others == [first, first]
    assert tally_of(*["random"] * 3, games=20_001, seed=4, detailed=True)._sums.tolist() != first


def test_copies_get_their_own_labels_and_equal_shares():
    match = match_of(*["balanced"] * 4)
    (tally,) = runner().play([match], 4800)
    assert len(set(match.labels)) == 4
    assert all((each := share(tally, n).among(4)).low < 0.25 < each.high for n in range(4))
