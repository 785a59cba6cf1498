"""What is said of a change of rules: whose win it moves, its largest effect, and its checks."""

import re
from dataclasses import replace

import pytest

import cardcassonne
from cardcassonne import Estimate, load_rules
from reports.answer import ForSize
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.rule_differences import Differences
from reports.experiments.winners import winner_changes
from simulator.matches.statistics import share
from tests.simulator.matches.test_statistics import coverage
from tests.support import BASIC, match_of, runner, small_budgets, study_of

pytestmark = pytest.mark.usefixtures(small_budgets.__name__, "untuned_players")
SMALL = {"effort": "quick", "level": "heuristic", "jobs": 1}
DECIDED = {"deal.head_starts": [[], [], [0, 10_000], []]}


@pytest.fixture
def untuned_players(monkeypatch):
    monkeypatch.setattr(Experiment, "_tuned", lambda _, name, **t: match_of(name, name).lineup[:1])


def changed_winners(changes, rules=BASIC):
    study = replace(study_of(rules, level="heuristic", games=600), runner=runner())
    return winner_changes(experiments_of(study), rules.changed(changes))[4]


@pytest.mark.parametrize("changes", [{}, {"deal.head_starts": [[9], [], [7, 7, 7, 7], []]}])
def test_a_change_that_alters_nothing_changes_no_winner(changes):
    found = changed_winners(changes)
    assert (found.winner_changes.value, found.same_deals) == (0, True)
    assert found.winner_changes_unrelated == pytest.approx(0.75, abs=0.01)


def test_the_interval_of_winner_changes_covers_the_truth():
    """A head start that decides moves every win but those of its seat."""
    rules = load_rules("basic", {"deal.rounds": 1})
    random = match_of("random", "random").lineup[0]
    (equals,) = runner().play([match_of(*["random"] * 4, rules=rules)], 36_000)
    found = [
        winner_changes(experiments_of(study), rules.changed(DECIDED))[4].winner_changes
        for seed in range(200)
        for study in [study_of(rules, learned=random, games=60, seed=seed)]
    ]
    assert 0.92 < coverage(found, 1 - share(equals, 1, field="seat_wins").value) < 0.99


def test_other_deals_are_named_and_give_what_unrelated_games_do():
    found = changed_winners({"deck.persons": [9, 5, 3]})
    assert (found.same_deals, found.in_words) == (False, "")
    assert found.winner_changes.low < found.winner_changes_unrelated < found.winner_changes.high


def test_games_that_all_tie_never_differ():
    nothing = {f"deck.{kind}_jokers": 0 for kind in ("animal", "city", "bonus")}
    nothing |= {"deck.persons": [0, 0, 0], "scoring.animals": [0], "scoring.cities": [0]}
    found = changed_winners({"deck.cities": 6}, load_rules("basic", nothing))
    assert (found.winner_changes.value, found.winner_changes_unrelated) == (0, pytest.approx(0))


def test_the_largest_effect_leads_and_each_kind_is_told_once():
    def measured(*values):
        names = ("score", "comebacks", "seat_1", "seat_2", "path_balance")
        return {4: {n: Estimate(x, x, x) for n, x in zip(names, values, strict=True)}}

    change = Differences(
        measured(180, 0.5, 0.25, 0.25, 0.15), measured(190, 0.52, 0.35, 0.17, -0.2)
    )
    assert change.largest(4) == ["path_balance", "seat_1", "score"]
    assert change.in_words(4) == (
        "turns a lead of 15 games in 100 for the herder into a lead of 20 games in 100 for the "
        "builder"
    )


def test_a_lead_that_is_not_clear_gets_no_figure():
    old, new = (
        {4: {"path_balance": it}} for it in (Estimate(0.9, 0.9, 0.9), Estimate(-0.2, -0.5, 0.1))
    )
    assert Differences(old, new).in_words(4).endswith("into a close contest")


def test_compare_concludes_for_each_size_and_a_decided_game_is_not_called_balanced():
    rule_sets = ["basic", load_rules("basic", {"name": "Rigged", **DECIDED})]
    result = cardcassonne.compare(rule_sets, players=[2, 4], games=120, **SMALL)
    (answer,) = result._report.answers.values()
    two, four = (each.blocks for each in answer.highlights[:2] if isinstance(each, ForSize))
    assert two[-1].title == "Animals stay ahead of cities"
    assert four[-1].note.endswith("“Rigged”, seat 2 wins 100 games in 100, so little else matters.")
    assert re.fullmatch(
        r"“Rigged” raises the wins from seat 2 from \d+ to 100 games in 100", four[0].title
    )
    basic, rigged = result.summary["rule_sets"]
    assert (basic["rank"], rigged["differences"][0]["winner_changes"]) == (1, 0)
    assert rigged["measures"][1]["winner_changes"] == pytest.approx(0.75, abs=0.12)


def test_sweep_does_not_even_the_paths_by_deciding_the_game():
    values = [[[], [], [], []], DECIDED["deal.head_starts"]]
    options = {"set": {"scoring.cities": "x0.3"}, "players": 4, "games": 480}
    result = cardcassonne.sweep("deal.head_starts", values, **options, **SMALL)
    assert "10000], []], seat 2 wins 100 games in 100" in result.text
    assert not result.summary["proposal"]["improved"]
    same, rigged = (each["measures"][0] for each in result.summary["values"])
    assert same["winner_changes_ci"] == [0, 0]
    assert rigged["winner_changes"] == pytest.approx(0.75, abs=0.07)


def test_a_decisive_head_start_takes_all_wins_but_those_of_its_seat():
    rules = load_rules("basic", {"deal.rounds": 1})  # which has many ties
    study = study_of(rules, learned=match_of("random", "random").lineup[0], games=600)
    (match,) = (experiment := experiments_of(study)[4]).matches([experiment.usual] * 4, listed=True)
    study.runner.play([match], 240)  # so that the games come in several blocks
    own = share(study.runner.play([match], 600)[0], 1, field="seat_wins").value
    found = winner_changes({4: experiment}, rules.changed(DECIDED))[4]
    assert found.winner_changes.value == pytest.approx(1 - own, abs=1e-9)
