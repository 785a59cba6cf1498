"""The questions, `compare`, `sweep`, `tune` and `tournament`, on small budgets."""

import json
import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import cardcassonne
from cardcassonne import InputError, load_rules
from reports.method.measures import duel
from reports.method.study import EFFORTS, Effort
from reports.questions.paths.trust import variants
from strategies.training.tuning import Budget
from tests.support import EXAMPLES, study_of, typed, write_plugin

SMALL = {"effort": "quick", "players": 4}
NO_JOKERS = {f"deck.{kind}_jokers": 0 for kind in ("animal", "city", "bonus")}
NO_POINTS = NO_JOKERS | {"deck.persons": [0, 0, 0], "scoring.animals": [0], "scoring.cities": [0]}


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    monkeypatch.setitem(EFFORTS, "quick", Effort(1200, Budget(1, 24, 0.02), Budget(12, 240, 0.2)))
    monkeypatch.setattr(
        cardcassonne.Study, "games_for", lambda study, _, usual: study.games or int(usual)
    )


def answer(question, **options):
    summary = cardcassonne.ask(question, **SMALL | options).summary
    return summary["answers"][0]["answer"], summary["answers"][0]["findings"][0], summary


@pytest.mark.parametrize("path", ["animals", "cities"])
def test_a_table_times_five_wins(path):
    text, finding, summary = answer("animals-vs-cities", set={f"scoring.{path}": "x5"})
    assert (finding["verdict"], summary["retuned"]) == (path, True)
    assert text.startswith(f"{path.capitalize()} pay more.")
    assert (finding["effect"] > 0) == (finding["break_even_factor"] > 1) == (path == "animals")
    assert (finding["animal_card_points"] > finding["city_card_points"]) == (path == "animals")


def test_with_both_tables_at_zero_neither_matters():
    text, finding, _ = answer(
        "animals-vs-cities", set={"scoring.animals": [0], "scoring.cities": [0]}
    )
    assert text.startswith("Neither matters")
    assert finding["verdict"] in ("even", "undecided")


def test_deep_covers_every_table_size(monkeypatch):
    monkeypatch.setitem(EFFORTS, "deep", EFFORTS["quick"]._replace(games=240))
    summary = cardcassonne.ask("animals-vs-cities", effort="deep", players=[3, 4]).summary
    assert [len(each["variants"]) for each in summary["answers"][0]["findings"]] == [5, 5]


def test_a_dry_run_counts_the_games_of_tuning_too():
    job = {"rule_sets": ["basic", EXAMPLES / "box.toml"], **SMALL}
    estimated, played = (cardcassonne.compare(**job, dry_run=each) for each in (True, False))
    assert estimated.summary["games"] == played.summary["games"]


def test_seeds_never_give_opposite_verdicts_under_retuned_rules():
    rules = load_rules("basic", {"scoring.cities": "x1.7"})
    verdicts = {duel(study_of(rules, seed=seed), rules, 4).verdict for seed in range(6)}
    assert not {"animals", "cities"} <= verdicts


def test_what_the_user_has_settled_is_not_varied():
    assert len(variants(load_rules())) == 5
    rules = load_rules("full", {"scoring.cities": [1], "scoring.herds": "grown"})
    assert [each.name for each in variants(rules)] == [
        "low animals",
        "high animals",
        "no memory of the chests",
    ]
    assert all(each.rules["scoring.cities"] == [1] for each in variants(rules))


def test_questions_say_when_their_subject_is_missing():
    assert "no jokers" in answer("jokers", set=NO_JOKERS)[0]
    assert "no face-down card" in answer("bluffing", set={"play.face_down": 0})[0]


def test_a_planted_joker_decides_games():
    _, finding, _ = answer(
        "jokers", set=NO_JOKERS | {"deck.bonus_jokers": 1, "scoring.bonus_joker": 1000}
    )
    assert 200 < finding["kinds"][0]["points"] <= 250
    assert finding["effect"] > 0.6


def test_without_cities_memory_is_worthless_and_chests_overturn_nothing():
    changes = {"deck.cities": 0, "deck.city_jokers": 0}
    assert answer("comebacks", set=changes)[1]["chests_overturn"] == 0
    assert answer("memory", set=changes, games=4000)[1]["verdict"] in ("even", "undecided")


def test_head_starts_level_a_planted_advantage():
    # With one round and most cards on the table, the first player gets the best row.
    result = cardcassonne.ask("seats", **SMALL, games=6000, set={"deal.opening": 100})
    (row,) = result.tables["seats-head-starts"].to_dict("records")
    assert result.summary["answers"][0]["findings"][0]["verdict"] == "first player"
    assert abs(row["Lead with them"]) < row["Lead"] / 5


@pytest.mark.parametrize(
    "options",
    [
        {"games": 1},
        {"set": {"deal.opening": 126, "deal.hands": [1] * 4}},
        {"set": NO_POINTS, "games": 24},
    ],
)
def test_every_question_survives_the_smallest_job(options):
    summary = cardcassonne.ask(**SMALL | options).summary
    assert [len(each["findings"]) for each in summary["answers"]] == [1] * 8
    json.dumps(summary, allow_nan=False)


def test_compare_ranks_a_batch_and_goes_on_past_a_bad_file():
    Path("=rich.toml").write_text("[scoring]\nanimals = [30, 50, 70, 100]")
    Path("bad.toml").write_text("[scoring]\nanimals = 3")
    Path("same.toml").write_text("")
    with pytest.raises(InputError, match="1 rule set"):
        typed("compare basic bad.toml =rich.toml same.toml --effort quick --players 4 --out out")
    ranking = pd.read_csv("out/tables/ranking.csv")
    assert ranking["Rules"].tolist() == ["basic", "same.toml", "'=rich.toml", "bad.toml"]
    _, rich, same = json.loads(Path("out/summary.json").read_text())["rule_sets"]
    assert rich["differences"][0]["path_balance_ci"][0] > 0
    assert same["differences"][0]["animals"] == 0


def test_sweep_finds_the_crossing_and_writes_its_rules():
    result = cardcassonne.sweep(
        "scoring.cities", ["x3", "x1", "x2"], **SMALL, games=1500, report=True
    )
    (crossing,), proposal = result.summary["crossings"], result.summary["proposal"]
    assert 1 < crossing["value_ci"][0] < crossing["value"] < crossing["value_ci"][1] < 3
    assert load_rules(result.folder / "proposed.toml")["scoring.cities"] == proposal["value"]
    assert proposal["value"][3] == pytest.approx(30 * crossing["value"], abs=1)
    assert proposal["worst_imbalance"] < 0.06


@pytest.mark.parametrize(
    ("key", "values", "says"),
    [
        ("scoring.bonus_joker", [8, 12], "does not cross.*no clear improvement"),
        ("scoring.herds", ["grown", "all"], "no crossing.*Keep scoring.herds"),
    ],
)
def test_sweep_says_when_there_is_no_crossing(key, values, says):
    assert re.search(says, cardcassonne.sweep(key, values, **SMALL).text)


def test_tuning_recovers_from_spoiled_parameters():
    result = cardcassonne.tune(f"{EXAMPLES / 'spoiled.toml'}:spite=1", **SMALL, out="out")
    before, after = result.summary["before"], result.summary["after"]
    assert result.summary["improved"]
    assert after - before > (0.25 - before) / 2
    params = tomllib.loads(Path("out/tuned.toml").read_text())["params"]
    assert (params["spite"], params["recall"]) == (1, 1)
    assert (
        cardcassonne.run(["out/tuned.toml", "random"], games=50).summary["players"][0]["win_share"]
        > 0.9
    )


def test_tuning_says_when_it_gains_nothing():
    path = write_plugin(
        "@strategy(x=Parameter(1, 0, 2))\ndef mine(view): return legal_move(view, 0)"
    )
    assert (
        "no gain"
        in cardcassonne.tune("mine", against=["random", "greedy"], plugins=path, **SMALL).text
    )


@pytest.mark.parametrize("size", [2, 4])
def test_a_tournament_ranks_a_known_ladder(size):
    result = cardcassonne.tournament(
        ["greedy", "random", "balanced"], **SMALL | {"players": size}, report=True
    )
    (outcome,) = result.summary["tournaments"]
    assert [each["name"] for each in outcome["ranking"]] == ["balanced", "greedy", "random"]
    assert (outcome["equilibrium"]["balanced"], outcome["cycles"], len(outcome["matrix"])) == (
        1,
        [],
        6,
    )


def test_the_example_box_is_the_users_own():
    assert load_rules(EXAMPLES / "box.toml").assumed == []
