"""What a result warns of, and what `run` says in words."""

import shlex
from pathlib import Path

import pytest

import cardcassonne
from tests.support import study_of, typed

NO_POINTS = {"deck.persons": [0, 0, 0], "deck.bonus_jokers": 0, "deck.animal_jokers": 0}
NO_POINTS |= {"scoring.animals": [0], "scoring.cities": [0]}


def test_untuned_players_are_warned_of_everywhere_with_the_runs_own_rules():
    Path("my box.toml").write_text("[deck]\ncities = 7")
    line = "run animals cities --games 10 --rules 'my box.toml' --set scoring.cities=x2 --out out"
    printed, (warning,) = typed(line), cardcassonne.report("out").summary["warnings"]
    assert f"Warning: {warning}" in printed
    assert "for the nearer preset, not for these" in Path("out/report.html").read_text("utf-8")
    assert shlex.split(warning.split("`")[1])[1:] == [
        *("tune", "animals", "--players", "2", "--rules", "my box.toml"),
        *("--set", "scoring.cities=x2"),
    ]
    assert cardcassonne.run(["animals", "cities"], games=10).summary["warnings"] == []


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


def test_no_suggested_command_writes_over_the_rules_file_in_use():
    assert "> box.toml" in study_of(carried=[("--rules", "full")]).how_to_enter_tables()
    assert ">" not in study_of(carried=[("--rules", "box.toml")]).how_to_enter_tables()
