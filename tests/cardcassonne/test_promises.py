"""What a release promises: its names, its stored files, and its docs."""

import json
import re
import shutil
from pathlib import Path

import pytest

import cardcassonne
from cardcassonne.console.commands import app
from cardcassonne.options import OPTIONS
from simulator.rules.keys import KEYS
from tests.support import RELEASED_NAMES, ROOT, command, lost_names, match_of, small_budgets, typed

STORED = ROOT / "tests" / "stored" / "format-1"
DOCS = {page.stem: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")}
RELEASED = """
ANIMAL ANIMAL_JOKER BONUS_JOKER CARDS CARD_NAMES CITY CITY_JOKER COLOURS FOLLOWER NONE ROWS
Answer Chart Estimate Finding InputError Parameter Result RunError Study Table View
ask balanced card_effect card_of chest_gain colour_of compare four herd_points laid_card laid_count
lead legal_move legal_move_count legal_moves load_rules move_card move_of move_row next_card
person_value play_out plays_face_down question random_below random_fraction replay report run score
search share strategy sweep take_points take_worth tournament tune unseen
"""
ADDED = """
Game env advise play balance house_bonus house_rule learned train
playtests end_rule kind_named kind_of new_cards kit end_gain
"""


def test_the_public_names_are_the_released_ones_and_are_documented():
    assert sorted(cardcassonne.__all__) == sorted(RELEASED.split() + ADDED.split())
    for name in cardcassonne.__all__:
        assert hasattr(cardcassonne, name)
        assert re.search(rf"[`@.=]{name}\b", DOCS["plugins"] + DOCS["runs"]), name


@pytest.mark.usefixtures(small_budgets.__name__)
@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("compare", [["basic", "full"]]),
        ("sweep", ["scoring.cities", ["x1", "x2"]]),
        ("tune", ["balanced"]),
        ("tournament", [["greedy", "random", "balanced"]]),
        ("run", [["greedy", "random"]]),
    ],
)
def test_a_result_keeps_its_released_keys_and_tables(name, given):
    """`ask` is checked in test_report.py, which has its result at hand."""
    small = {"games": 12} | ({} if name == "run" else {"effort": "quick", "players": 4})
    result = getattr(cardcassonne, name)(*given, **small)
    tables = result.tables
    assert lost_names(name, result.summary, tables) == []
    if "measures" in tables:
        assert set(RELEASED_NAMES["measures"]) <= set(tables["measures"])
        assert tables["measures"]["Comebacks"].between(0, 1).all()


@pytest.mark.parametrize(
    "line", ["rules", "strategies", "questions", "replay balanced random --rules full"]
)
def test_other_json_keeps_its_released_keys(line):
    name, printed = line.split()[0], json.loads(typed(f"{line} --json"))
    assert lost_names(name, [printed] if name == "replay" else printed) == []


def test_every_rule_and_option_is_documented():
    assert [key for key in KEYS if f"`{key}`" not in DOCS["rules"]] == []
    assert [each for each in OPTIONS.values() if f"`{each.flag}" not in DOCS["commands"]] == []


def test_the_python_in_the_docs_runs(capsys):
    notebook, (plugin, rule) = (
        re.findall(r"(?s)```python\n(.*?)```", DOCS[page]) for page in ("runs", "plugins")
    )
    exec("".join(notebook), {})
    assert "In 2,000 games" in capsys.readouterr().out
    Path("guide.py").write_text(plugin + rule)
    assert "enough = 25" in typed("strategies --plugin guide.py")
    assert "pair" in typed("rules --plugin guide.py --set scoring.house_rules=pair")


def test_help_lists_every_command_under_its_job():
    listed = re.findall(r"(?m)^  (\w+)  +[A-Z]", typed("--help"))
    assert sorted(listed) == sorted(each.name for each in app.registered_commands)
    assert "Watch and play:" in typed("--help")


def test_help_loads_nothing_heavy(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    ended = command("run --help")
    assert "Examples:" in ended.out
    assert "typer" in ended.errors
    assert not re.search("numpy|numba|pandas|matplotlib", ended.errors)


def test_a_format_1_run_folder_opens_whole(caplog):
    shutil.copytree(STORED / "run", "run")
    result = cardcassonne.report("run")
    assert result.summary == json.loads((STORED / "run" / "summary.json").read_text())
    assert len(list(Path("run/charts").iterdir())) == 8
    cardcassonne.run(["random", "random"], games=10, out="run")
    journal = Path("run/matches.log").read_bytes()
    assert journal.startswith((STORED / "run" / "matches.log").read_bytes())
    assert "damaged" not in caplog.text


def test_format_1_rules_and_players_open():
    rules = cardcassonne.load_rules(STORED / "rules.toml")
    assert (rules["scoring.cities"], rules.assumed) == ([3, 8, 17, 30], ["scoring.animals"])
    player = match_of(str(STORED / "tuned.toml"), "random").lineup[0]
    assert (player.strategy.name, player.params["fear"]) == ("balanced", 7)


@pytest.mark.parametrize("name", ["cardcassonne.json", "answers.json"])
def test_a_folder_from_a_later_release_is_left_alone(name):
    shutil.copytree(STORED / "run", "run")
    Path("run", name).write_text('{"format": 99}')
    with pytest.raises(cardcassonne.InputError, match="Upgrade"):
        cardcassonne.report("run")
    assert Path("run", name).read_text() == '{"format": 99}'
