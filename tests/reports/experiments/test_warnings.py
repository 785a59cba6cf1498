"""What a result warns of, and what `run` says in words."""

import json
from pathlib import Path

import pytest
from markupsafe import escape

import cardcassonne
from tests.support import match_of, small_budgets, study_of, typed

pytestmark = pytest.mark.usefixtures(small_budgets.__name__)
NO_POINTS = {"deck.persons": [0, 0, 0], "deck.bonus_jokers": 0, "deck.animal_jokers": 0}
NO_POINTS |= {"scoring.animals": [0], "scoring.cities": [0]}


@pytest.mark.parametrize(
    ("lineup", "rules", "says"),
    [
        (["balanced:claim_on=1", *["balanced"] * 3], {}, "balanced:claim_on=1 loses to a table of"),
        (["random", "balanced", "random"], {}, "balanced wins most"),
        (["random"] * 3, NO_POINTS, "random#1, random#2 and random#3 share first place"),
    ],
)
def test_run_speaks_of_every_side(lineup, rules, says):
    assert cardcassonne.run(lineup, set=rules, games=600).text.startswith(says)


def test_a_warning_reaches_the_terminal_the_page_and_the_json():
    printed = typed("run random random --games 10 --set scoring.cities=[9,5,15,30] --out out")
    (warning,) = json.loads(Path("out/summary.json").read_text())["warnings"]
    assert f"Warning: {warning}" in printed
    assert str(escape(warning)) in Path("out/report.html").read_text("utf-8")


def test_run_tunes_the_heuristics_for_the_rules_and_keeps_what_was_typed():
    options = {"games": 10, "set": {"scoring.cities": "x2"}}
    summary = cardcassonne.run(["animals", "cities"], **options).summary
    assert (summary["retuned"], summary["warnings"]) == (True, [])
    assert not cardcassonne.run(["animals", "cities"], games=10).summary["retuned"]
    study = study_of(cardcassonne.load_rules("basic", options["set"]))
    tuned, _ = study.lineup_match(["animals:haste=0.25", "cities"]).lineup
    shipped, _ = match_of("animals:haste=0.25", "cities").lineup
    assert (tuned.name, tuned.params["haste"]) == ("animals:haste=0.25", 0.25)
    assert tuned.params != shipped.params


def test_with_no_level_the_strongest_players_answer():
    options = {"players": 4, "effort": "quick", "games": 120}
    weak = cardcassonne.ask("comebacks", learned="learned:slips=1", **options)
    assert (weak.summary["level"], "they beat" in weak._report.note) == ("heuristic", True)
    assert not weak.summary["answers"][0]["findings"][0]["provisional"]
    assert cardcassonne.ask("comebacks", **options).summary["level"] == "learned"


def test_each_table_size_is_answered_by_its_own_strongest_players():
    rich = {"players.4.scoring.bonus_joker": 200}
    result = cardcassonne.ask("comebacks", set=rich, players=[3, 4, 5], effort="quick", games=120)
    assert "The figures with 4 players are those of rule-of-thumb" in result._report.note
    findings = result.summary["answers"][0]["findings"]
    for finding, level in zip(findings, ["learned", "heuristic", "learned"], strict=True):
        assert finding["effect"] == finding["levels"][level]["effect"]
