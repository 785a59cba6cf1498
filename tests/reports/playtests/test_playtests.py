"""Real games against simulated ones: the verdicts' error rates, the leads, and the command."""

import json
from pathlib import Path

import numpy as np
import pytest

import cardcassonne
from benchmarks.playtests import EVERYTHING, TOTALS, agreeing, disagreeing, drawn, telling
from reports.experiments.study import Study
from reports.playtests.comparison import compared
from reports.playtests.explanations import find_explanations
from reports.playtests.plays import Place, Play, Plays
from reports.playtests.selection import check_scores, select
from reports.playtests.simulation import simulate
from strategies.builtin.registry import strategies_with
from strategies.network.weights import NETWORKS
from tests.support import BASIC, EXAMPLES, runner, typed

SHEET = """Game,Player,Seat,Cities,Score
1,Zelda,1,30,150
1,Yann,2,21,171
1,=1+1,3,36,160
1,NA,4,30,190
2,Zelda,1,30,Yann won
2,Yann,2,30,
"""


def pool(level, rules=BASIC, games=200):
    return simulate(Study(runner(), BASIC, [4], strategies_with(), games=games), rules, level)


@pytest.fixture(scope="module")
def medium():
    return pool("medium")


@pytest.fixture(scope="module")
def rich_cities():
    return pool("medium", BASIC.changed({"scoring.cities": [5, 12, 20, 30]}), 60)


def test_a_true_level_seldom_disagrees_however_few_the_games(medium):
    rates = [disagreeing(medium, medium, plays, 100) for plays in (2, 5, 15, 40)]
    assert 0 < np.mean(rates) <= 0.05


def test_another_level_and_another_table_are_found(medium, rich_cities):
    assert disagreeing(pool("easy", games=60), medium, 10, 30, TOTALS) >= 0.9
    assert disagreeing(rich_cities, medium, 10, 30) >= 0.9


def test_agreeing_takes_enough_games_and_a_small_gap(medium, rich_cities):
    assert agreeing(medium, medium, 10, 30) == 0
    assert agreeing(medium, medium, 100, 30) >= 0.9
    assert agreeing(rich_cities, medium, 40, 30) == 0


def test_the_games_that_are_asked_for_mostly_tell(medium):
    assert 0.7 <= telling(medium, medium, 10, 25) < 1


def test_the_simulated_side_has_an_error_of_its_own(medium):
    sheet = {4: drawn(medium[4].figures, 5000, np.random.default_rng(0), TOTALS)}
    found = compared(sheet, pool("medium", games=2))[4].values()
    assert {(each.verdict, each.more_plays) for each in found} == {("too few", None)}


def test_the_lead_is_the_planted_rule_unless_that_is_confirmed(medium, rich_cities):
    sheet = {4: drawn(rich_cities[4].figures, 40, np.random.default_rng(0), EVERYTHING)}
    best, *others = find_explanations(
        sheet, BASIC, {"medium": medium}, lambda r, it: pool(it, r, 20)
    )
    assert best[:4] == ("scoring.cities", [5, 12, 20, 30], "medium", True)
    assert not any(each.fits for each in others)
    keys = ("scoring.animals", "scoring.cities", "scoring.herds", "scoring.stray_card")
    assert (
        find_explanations(sheet, BASIC.changed({k: BASIC[k] for k in keys}), {"": medium}, None)
        == []
    )


def test_a_slip_is_warned_of_and_a_game_in_two_files_counts_once(medium, caplog):
    games = [[170, 180, 160, 175], [150, 190, 171, 165], [1700, 180, 160, 175]]
    plays = [Play(Place("a.csv", "line", line), scores) for line, scores in enumerate(games)]
    found = Plays(plays=[*plays, Play(Place("b.json", "play", 1), games[0][::-1])])
    assert select(found, BASIC, [4]) == {4: plays}
    assert found.skipped == [(Place("b.json", "play", 1), "It repeats a game in a.csv.")]
    check_scores(found.plays, medium)
    assert caplog.messages[-1].endswith(": a.csv, line 2.")


def test_a_score_that_has_lost_a_digit_is_warned_of(medium, caplog):
    check_scores([Play(Place("a.csv", "line", 2), [187, 17, 178, 196])], medium)
    assert caplog.messages[-1].endswith(": a.csv, line 2.")


def test_single_rounds_are_not_taken_for_games(medium):
    with pytest.raises(cardcassonne.InputError, match=r"0\.1\d times .* single rounds"):
        check_scores([Play(Place("a.csv"), [20, 31, 27, 42])], medium)


def test_the_command_keeps_names_out_of_what_it_writes(monkeypatch):
    Path("s.csv").write_text(SHEET.replace("Score", "Zelda's tally"))
    line = ["playtests", "s.csv", "--column", "Zelda's tally=score", "--out", "run", "--json"]
    monkeypatch.setattr("sys.argv", ["cardcassonne", *line])
    found = json.loads(typed([*line, "--games", "20", "--jobs", "1"]))
    assert found["answer"].startswith("Read 1 game, and skipped 1.")
    assert (found["plays"], found["games"]) == (1, 20 * 3 * NETWORKS)
    assert found["skipped"] == [
        {"where": "s.csv, line 6", "why": "A score is not a plain whole number."}
    ]
    (size,) = found["sizes"]
    assert (size["players"], sorted(size["fits"])) == (4, ["easy", "learned", "medium"])
    observed = {each["measure"]: each["observed"] for each in size["measures"]}
    assert observed == {
        "score": 167.75,
        "spread": 40,
        "margin": 19,
        "first_player": 0,
        "cities": 29.25,
    }
    assert size["measures"][0]["levels"]["easy"]["verdict"] == "too few"
    assert Path("run/charts/scores-4.png").exists()
    assert Path("run/tables/plays.csv").read_text().splitlines()[:3] == [
        "File,Line,Game,Seat,Score,Cities",
        "s.csv,2,1,1,150,30",
        "s.csv,3,1,2,171,21",
    ]
    assert "? to ?" not in Path("run/report.html").read_text("utf-8")
    for path in Path("run").rglob("*.*"):
        assert b"Yann won" not in path.read_bytes()
        assert b"Zelda" not in path.read_bytes()
    dry = cardcassonne.playtests("s.csv", columns={"Zelda's tally": "score"}, dry_run=True)
    assert dry.summary["games"] == 5400


def test_an_export_under_other_rules_gets_a_lead():
    small = {"games": 20, "jobs": 1}
    cardcassonne.run(["medium"] * 4, set={"scoring.herds": "all"}, export="games.csv", **small)
    result = cardcassonne.playtests("games.csv", level="medium", **small)
    assert result.summary["sizes"][0]["fits"] == []
    assert result.summary["leads"][0]["key"] == "scoring.herds"
    assert "Check this rule against your box" in result.text


def test_saved_games_bring_their_rules_and_are_not_compared_with_others():
    rules, small = EXAMPLES / "monasteries.toml", {"games": 4, "jobs": 1, "level": "easy"}
    (record,) = cardcassonne.replay(["random"] * 2, rules=rules, jobs=1)
    unfinished = cardcassonne.Game(players=2).record()
    for name, each in {"a": record | {"you": 0}, "b": unfinished}.items():
        Path("evening", name).mkdir(parents=True)
        Path("evening", name, "game.json").write_text(json.dumps(each))
    found = cardcassonne.playtests("evening", **small).summary
    assert [each["why"] for each in found["skipped"]] == ["It is unfinished."]
    assert found["rules"]["values"] == cardcassonne.load_rules(rules).values
    observed = {each["measure"]: each["observed"] for each in found["sizes"][0]["measures"]}
    assert observed["score"] == np.mean(record["totals"])
    assert "new_cards" in observed
    with pytest.raises(cardcassonne.InputError, match="other rules than basic"):
        cardcassonne.playtests("evening", rules="basic", **small)
