"""The commands that measure, under new cards."""

import json
from collections import Counter, defaultdict
from types import SimpleNamespace

import pandas as pd
import pytest

import cardcassonne
from cardcassonne import InputError, load_rules
from reports.balancing.specification import parse_specification
from reports.experiments.budgets import EFFORTS
from reports.experiments.editions import changes_in_words
from reports.experiments.experiment import Experiment, PooledTallies
from reports.questions.new_cards import as_played
from tests.support import (
    BASIC,
    EXAMPLES,
    MONASTERIES,
    match_of,
    records_of,
    runner,
    small_budgets,
    typed,
)

pytestmark = pytest.mark.usefixtures(small_budgets.__name__, "one_untuned_player")
FILE = EXAMPLES / "monasteries.toml"
SMALL = {"effort": "quick", "players": 4, "jobs": 1}


@pytest.fixture
def one_untuned_player(monkeypatch):
    """At both levels, which spares the tuning and the networks."""
    player = match_of(*["balanced"] * 4).lineup[:1]
    monkeypatch.setattr(Experiment, "usual", player)
    monkeypatch.setattr(Experiment, "ignoring", lambda *_: player)


def test_ask_prices_planted_cards_whatever_their_names():
    cards = {"nan": {"colourless": 0, "points": 20}, "seat": {"per_colour": 1, "points": -12}}
    result = cardcassonne.ask("cards", set={"cards": cards}, games=3000, **SMALL)
    found = {each["card"]: each for each in result.summary["answers"][0]["findings"][0]["cards"]}
    assert list(found)[:4] + list(found)[-2:] == [
        *("person-1", "person-2", "person-3", "animal", "nan", "seat")
    ]
    for name, points, count in (("nan", 20, 0), ("seat", -12, 4), ("bonus-joker", 10, 2)):
        assert found[name]["points"] == pytest.approx(points, abs=2.5)
        assert (found[name]["count"], found[name]["share"] > 0) == (count, points > 0)
    assert result.text == "As played, each seat costs its taker 12 points."
    assert len(set(result.tables["cards-worth-4"]["Case"]) - {"nan", "seat"}) == 2
    assert "nan" in list(result.tables["cards-worth"]["Card"])


def test_scores_below_0_have_their_range_and_the_end_overturns_leaders():
    curse = {"cards.curse": {"per_colour": 1, "points": -900}, "end.most_animals": [5000]}
    changes = curse | {"deck.cities": 0, "deck.city_jokers": 0}
    summary = cardcassonne.ask(["comebacks", "scores"], set=changes, games=240, **SMALL).summary
    assert summary["scores"][0]["from_new_cards"]["low"] < -900
    assert summary["scores"][0]["final_score"]["low"] < -500
    assert summary["answers"][0]["findings"][0]["chests_overturn"] > 0.3


def test_exports_count_new_cards_under_names_that_cannot_clash():
    cards = {"cards": {"colourless": 3, "points": -7}, "animal_joker": {"per_colour": 1}}
    cards["animal_joker"]["sets"] = [100, 200, 300, 400]
    for rows in ("games", "takes"):
        options = {"set": {"cards": cards}, "export": f"{rows}.csv", "rows": rows}
        result = cardcassonne.run(["greedy", "random"], games=20, jobs=1, **options)
    games, takes = pd.read_csv("games.csv"), pd.read_csv("takes.csv")
    assert (games.new_cards == 100 * games.cards_new_animal_joker - 7 * games.cards_new_cards).all()
    assert (games[list(MONASTERIES.sources)].sum(axis=1) == games.score).all()
    assert (takes.new_cards == -7 * takes.cards_new_cards).all()
    last = takes.groupby(["game", "seat"]).last()
    assert last.kept_animal_joker.sum() == games.cards_new_animal_joker.sum() > 0
    for player in result.summary["players"]:
        assert sum(player["points"].values()) == pytest.approx(player["mean_score"])


def test_compare_says_that_more_printed_cards_dilute_the_deck_too():
    result = cardcassonne.compare(["basic"], set={"deck.cities": 9}, **SMALL)
    assert "in 6 rounds, 14 fewer of the old cards are drawn" in result.text


def test_compare_takes_rule_sets_with_different_cards():
    result = cardcassonne.compare(["basic", FILE], games=240, **SMALL)
    boxed, expanded = (each["measures"][0] for each in result.summary["rule_sets"])
    assert (boxed["new_cards"], "robber_card" in boxed) == (0, False)
    assert sum(expanded[name] for name in MONASTERIES.sources) == pytest.approx(expanded["score"])
    assert expanded["robber_card"] < 0
    assert "in 6 rounds, 14 fewer of the old cards are drawn." in result.text
    assert "Adds a new card, “robber”: 4 cards" in changes_in_words(BASIC, MONASTERIES)[2]
    assert "Drops the card “robber”." in changes_in_words(MONASTERIES, BASIC)
    tame = MONASTERIES.changed({"cards.robber.points": 0})
    assert changes_in_words(MONASTERIES, tame) == ["Points for each robber: 0, instead of -8."]


def test_sweep_takes_negative_values_and_still_refuses_unknown_options():
    line = ["sweep", "cards.robber.points", "0", "-40", "--rules", str(FILE), "--players", "4"]
    summary = json.loads(typed([*line, "--games", "120", "--jobs", "1", "--json", "--no-report"]))
    assert [each["given"] for each in summary["values"]] == ["-40", "0"]
    assert summary["values"][0]["measures"][0]["robber_card"] < -20
    with pytest.raises(AssertionError, match="No such option"):
        typed([*line, "--gmaes", "5"])


def test_balance_prices_a_card(monkeypatch):
    monkeypatch.setitem(EFFORTS, "quick", EFFORTS["quick"]._replace(balance_steps=1))
    result = cardcassonne.balance(goals="worth:robber=-3..1", rules=FILE, **SMALL)
    proposed = load_rules(result.folder / "proposed.toml")
    assert -3 <= proposed["cards.robber.points"] <= 1
    assert proposed.changed({"cards.robber.points": -8}).values == MONASTERIES.values
    assert "monastery" in (result.folder / "scoring-card.html").read_text("utf-8")


def test_the_keys_of_cards_can_vary_and_tables_keep_their_signs_and_order():
    rules = MONASTERIES.changed({"end.most_cities": [-9, -7]})
    keys = ["cards.robber.colourless=0..40", "cards.monastery.per.city", "end.most_cities"]
    space = parse_specification(rules, [4], ["worth:city=5.."], keys).spaces[4]
    assert all(first <= second < 0 for first, second in space.dimensions[2].values)
    probes = [space.rules(each) for it in space.dimensions for each in space.extremes(it)]
    assert {each.rounds(4) for each in probes} == {rules.rounds(4)}
    assert {each["cards.monastery.per.city"] for each in probes} == {-3, 0, 3}


@pytest.mark.parametrize(
    ("goal", "key", "says"),
    [
        ("worth:robbr=1..2", "deck.cities", "robber"),
        ("worth:robber", "deck.cities", "needs a range"),
        ("paths", "cards.robbr.points", "robber"),
        ("paths", "cards.robber.per_colour", "both"),
        ("paths", "cards.robber.sets", "empty"),
    ],
)
def test_balance_refuses_what_the_cards_lack(goal, key, says):
    with pytest.raises(InputError, match=says):
        parse_specification(MONASTERIES, [4], [goal], [key])


def test_a_new_card_is_shown_as_it_is_played():
    """The tallies against a count from the records of the same games."""
    cards = {"gold": {"colourless": 12, "sets": [10, 25, 45, -30]}}
    cards |= {"duke": {"per_colour": 1, "person": 4, "points": 2}}
    cards |= {"calf": {"per_colour": 1, "animals": 1}}
    changes = {"cards": cards, "scoring.person_multiplier": 1, "deck.animals": 0}
    rules = load_rules("basic", changes | {"deck.animal_jokers": 0})
    match = match_of(*["random"] * 3, rules=rules, detailed=True)
    pooled = PooledTallies(runner().play([match], 60))
    played, records = as_played(SimpleNamespace(rules=rules, equals=pooled)), records_of(match, 60)
    rounds = [each for record in records for each in record["rounds"]]
    takes = [take for each in rounds for take in each["takes"]]
    taken = Counter(card.split("-")[-1] for take in takes for card in take["cards"])
    dealt = [card for each in rounds for hand in each["hands"] for card in hand]
    dealt += [each["card"] for record in records for each in record["opening"]]
    gold, own = played["gold"], Counter()
    for record in records:
        lying = defaultdict(list)
        for move in (move for each in record["rounds"] for move in each["moves"]):
            if "follower" in move:
                own.update(seat == move["seat"] for seat in lying.pop(move["follower"], []))
            elif move["card"] == "gold":
                lying[move["row"]].append(move["seat"])
    assert (gold["kept"], gold["given"]) == (own[True] / 720, own[False] / 720)
    assert gold["undealt"] == pytest.approx(1 - dealt.count("gold") / 720)
    assert [each["points"] for each in gold["by_count"]][:5] == [0, 10, 25, 45, -30]
    at_the_end = sum(each["new_cards"] for record in records for each in record["end"])
    assert gold["points"] == pytest.approx(at_the_end / taken["gold"])
    assert played["duke"]["points"] == 6
    assert played["calf"]["points"] == pytest.approx(3)


def test_a_set_that_turns_bad_is_charted_by_the_number_held():
    gold = {"cards.gold.colourless": 12, "cards.gold.sets": [4, 12, 30, -10]}
    (answer,) = cardcassonne.ask("cards", set=gold, games=120, **SMALL)._report.answers.values()
    (chart,) = (each for each in answer.highlights[0].blocks if each.name == "held-gold-4")
    assert chart.title == "Ending with 4 gold cards costs 10 points"
    assert chart.x[:2] == ["1 card", "2 cards"]
