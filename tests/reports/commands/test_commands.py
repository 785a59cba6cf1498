"""`compare`, `sweep`, `tune` and `tournament`, on small budgets."""

import json
import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import cardcassonne
from cardcassonne import InputError, load_rules
from cardcassonne.job import job_for
from reports.experiments import challengers
from tests.support import EXAMPLES, small_budgets, typed, write_plugin

pytestmark = pytest.mark.usefixtures(small_budgets.__name__)
SMALL = {"effort": "quick", "players": 4}


def test_a_dry_run_counts_the_games_of_tuning_too(monkeypatch):
    monkeypatch.setattr(challengers, "MARGIN", 2)  # none plays on, which a dry run cannot foresee
    job = {"rule_sets": ["basic", EXAMPLES / "box.toml"], **SMALL}
    estimated, played = (cardcassonne.compare(**job, dry_run=each) for each in (True, False))
    assert estimated.summary["games"] == played.summary["games"]


def test_compare_ranks_a_batch_and_goes_on_past_a_bad_file():
    Path("=rich.toml").write_text("[scoring]\nanimals = [30, 50, 70, 100]")
    Path("bad.toml").write_text("[scoring]\nanimals = 3")
    Path("same.toml").write_text("format = 1")
    with pytest.raises(InputError, match=r"bad.toml could not be used"):
        typed(
            "compare basic bad.toml =rich.toml same.toml --effort quick --players 4 --out out"
            " --level heuristic"
        )
    ranking = pd.read_csv("out/tables/ranking.csv")
    assert ranking["Rules"].tolist() == ["basic", "same.toml", "'=rich.toml", "bad.toml"]
    _, rich, same = json.loads(Path("out/summary.json").read_text())["rule_sets"]
    assert rich["differences"][0]["path_balance_ci"][0] > 0
    assert same["differences"][0]["animals"] == 0


def test_compare_says_what_an_edition_changes_and_what_that_moves():
    Path("short.toml").write_text(
        'name = "Short"\n[deck]\nbonus_jokers = 1\n[scoring]\ncatch_up = 10'
    )
    printed = typed("compare basic short.toml --effort quick --players 4 --out out --no-report")
    assert "Dragons and fairies: 1, instead of 2." in Path("out/answers.json").read_text()
    assert "“Short” shortens the game from 6 to 5 rounds" in " ".join(printed.split())
    assert "same deals" not in printed
    moved = pd.read_csv("out/tables/every-measure.csv").set_index("Measure")
    assert 35 < moved["Short"]["Score for house rules (points)"] * 4 < 50
    assert "strays" not in Path("out/tables/every-measure.csv").read_text()


def test_compare_sets_a_key_that_only_its_own_rule_sets_have():
    job = {"set": {"cards.robber.points": -4}, "dry_run": True, "level": "learned", **SMALL}
    assert cardcassonne.compare([EXAMPLES / "monasteries.toml"] * 2, **job).summary["games"]


def test_an_effort_in_capitals_is_that_effort():
    assert job_for("tournament", {"effort": "DEEP"}).effort == "deep"


def test_a_question_keeps_its_evidence_wherever_it_is_asked():
    cardcassonne.ask(["seats", "animals-vs-cities"], **SMALL, games=24, out="out", report=True)
    assert "Scoring that favours cities" in Path("out/report.html").read_text("utf-8")


def test_unfit_players_make_the_closing_verdict_provisional():
    unfit = {**SMALL, "learned": "learned:slips=1", "level": "learned", "games": 48}
    compared = cardcassonne.compare(["basic", "full"], **unfit)
    swept = cardcassonne.sweep("scoring.bonus_joker", [10, 11], **unfit)
    assert "Provisional" in compared.text and "Provisional" in swept.text


def test_a_change_that_changes_no_game_moves_nothing():
    placebo = load_rules("basic", {"scoring.person_cap": 9999})
    text = cardcassonne.compare(["basic", placebo], **SMALL, level="heuristic").text
    assert "makes no clear difference to anything measured" in text


@pytest.mark.parametrize(
    ("key", "values", "says"),
    [
        ("scoring.bonus_joker", [8, 30], "raises the (final score|score from dragon)"),
        ("scoring.animals", ["x2", "x3"], "raises the final score"),
        ("scoring.herds", ["grown", "all"], "from grown to all raises"),
    ],
)
def test_sweep_proposes_nothing_that_is_not_clearly_better(key, values, says):
    result = cardcassonne.sweep(key, values, **SMALL, level="heuristic")
    assert re.search(f"{says}.*No change was clearly better", result.text)
    assert load_rules(result.folder / "proposed.toml").values == load_rules().values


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
        "no clear gain"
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


def test_compare_takes_one_rule_set_and_a_change():
    result = cardcassonne.compare(["basic"], set={"deck.bonus_jokers": 1}, games=12, **SMALL)
    assert [each["measures"][0]["rounds"] for each in result.summary["rule_sets"]] == [6, 5]
    with pytest.raises(InputError, match="compare basic --set"):
        cardcassonne.compare(["basic"])
