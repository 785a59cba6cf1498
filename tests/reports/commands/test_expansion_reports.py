"""The commands that measure, under new cards."""

import json

import pandas as pd
import pytest

import cardcassonne
from cardcassonne import InputError, load_rules
from reports.balancing import balancer
from reports.balancing.space import Space
from reports.balancing.specification import parse_specification
from reports.experiments.editions import changes_in_words
from reports.experiments.experiment import Experiment
from tests.support import BASIC, EXAMPLES, MONASTERIES, match_of, small_budgets, typed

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
    assert "One more nan adds" in result.text
    assert "One more seat costs" in result.text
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


def test_compare_takes_rule_sets_with_different_cards():
    result = cardcassonne.compare(["basic", FILE], games=240, **SMALL)
    boxed, expanded = (each["measures"][0] for each in result.summary["rule_sets"])
    assert (boxed["new_cards"], "robber_card" in boxed) == (0, False)
    assert sum(expanded[name] for name in MONASTERIES.sources) == pytest.approx(expanded["score"])
    assert expanded["robber_card"] < 0
    assert "One more card is worth, in final points: knight" in result.text
    assert "Adds the card robber: 4 cards" in changes_in_words(BASIC, MONASTERIES)[2]
    assert "Drops the card robber." in changes_in_words(MONASTERIES, BASIC)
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
    monkeypatch.setitem(balancer.BUDGETS, "quick", balancer.Budget(1, 0.25))
    monkeypatch.setattr(balancer, "measure", lambda experiments: {4: {}})
    result = cardcassonne.balance(goals="worth:robber=-3..1", rules=FILE, **SMALL)
    proposed = load_rules(result.folder / "proposed.toml")
    assert -3 <= proposed["cards.robber.points"] <= 1
    assert proposed.changed({"cards.robber.points": -8}).values == MONASTERIES.values
    assert "monastery" in list(result.tables["card-new-4"]["Name"])


def test_the_keys_of_cards_can_vary_and_tables_keep_their_signs_and_order():
    rules = MONASTERIES.changed({"end.most_cities": [-9, -7]})
    keys = ["cards.robber.colourless=0..40", "cards.monastery.per.city", "end.most_cities"]
    spec = parse_specification(rules, [4], ["worth:city=5.."], keys)
    assert all(first <= second < 0 for first, second in spec.dimensions[2].values)
    space = Space(rules, spec.dimensions, spec.lengths)
    probes = [space.rules(each) for each in space.probes()]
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
