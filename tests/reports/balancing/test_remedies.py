"""The break-even, head starts and the edition of `ask`, in real games of cheap players."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cardcassonne import Estimate, load_rules
from reports.balancing import goals
from reports.balancing.forecast import Forecast
from reports.balancing.remedies import break_even, head_starts, propose
from reports.experiments.budgets import EFFORTS
from reports.experiments.experiment import Experiment
from reports.experiments.seating import seat_edges, with_head_starts
from tests.simulator.matches.test_statistics import coverage
from tests.support import BASIC, match_of, runner, study_of


@pytest.fixture(autouse=True)
def untuned_players(monkeypatch):
    players = {name: match_of(*[name] * 4).lineup[:1] for name in ("balanced", "animals", "cities")}
    monkeypatch.setattr(Experiment, "_tuned", lambda _, name, **traits: players[name])


def experiments(rules=BASIC, sizes=(4,), weight=0.25, **options):
    study = replace(study_of(rules, sizes, **options), runner=runner(), given_level="heuristic")
    return {size: Experiment(study, size, rules, "heuristic", weight=weight) for size in sizes}


def test_the_break_even_evens_real_games_and_takes_few():
    duel = experiments()[4]
    even = break_even(duel)
    assert duel.study.runner.games < 40_000
    lead = (
        duel.under(BASIC.scaled("scoring.cities", round(even.value, 2)))
        .longer(4)
        .duel.lead([0], [1])
    )
    assert abs(lead.value) < 0.015 < 0.06 < duel.duel.lead([0], [1]).value


@pytest.mark.parametrize("adaptation", [0.7, 1.5])
def test_the_break_evens_interval_covers_the_truth_though_players_adapt(monkeypatch, adaptation):
    """The rescored lead and the real one are formulas, and differ as adapting players make them."""
    chance, total = np.random.default_rng(0), sum(BASIC["scoring.cities"])

    def lead(factor, pace):
        return 0.25 * np.tanh(0.8 - pace * 1.5 * np.log(factor))

    def played(experiment):
        error = 0.5 / (24_000 * experiment.weight) ** 0.5
        value = chance.normal(
            lead(sum(experiment.rules["scoring.cities"]) / total, adaptation), error
        )
        return [Estimate(value, value - 1.96 * error, value + 1.96 * error)]

    def rescored(forecast, goal, settings):
        tables = np.array(forecast.space.dimensions[0].values)[settings[:, 0]]
        return lead(tables.sum(axis=1, keepdims=True) / total, 1)

    monkeypatch.setitem(goals.KINDS, "paths", goals.KINDS["paths"]._replace(parts=played))
    monkeypatch.setattr(Forecast, "rescored", rescored)
    duel = experiments()[4]
    evens = [break_even(duel) for _ in range(120)]
    truth = np.exp(0.8 / 1.5 / adaptation)
    assert coverage(evens, truth) > 0.92
    assert np.mean([each.half_width for each in evens]) < 0.07 * truth


@pytest.mark.parametrize(
    "changes", [{"scoring.cities": [0]}, {"deck.cities": 0, "deck.city_jokers": 0}]
)
def test_no_factor_evens_cities_that_cannot_score(changes):
    assert break_even(experiments(BASIC.changed(changes), games=240)[4]) is None


@pytest.mark.parametrize("planted", [[0, 0, 0], [0, 12, 0], [10_000, 0, 0]])
def test_head_starts_level_three_seats_and_do_not_overshoot(planted):
    equals = experiments(with_head_starts(BASIC, planted), [3], weight=1)[3]
    starts = head_starts(equals)
    edges = seat_edges(equals.again.under(with_head_starts(BASIC, starts)).equals)
    assert min(starts) == 0
    assert max(abs(each.value) for each in edges) < (0.015 if max(planted) < 100 else 0.04)


def test_the_proposal_is_one_file_for_all_sizes_and_shares_the_break_evens_games(monkeypatch):
    monkeypatch.setitem(EFFORTS, "quick", EFFORTS["quick"]._replace(balance_weight=0.4))
    planted = load_rules("basic", {"deal.head_starts": [[], [0, 15], [], []], "name": "Traders"})
    played = experiments(planted, [3, 4])
    proposal = propose(played, played)
    Path("proposed.toml").write_text(proposal.toml)
    rules = load_rules("proposed.toml")
    assert (rules.name, rules.values) == ("Traders, balanced", proposal.rules.values)
    assert rules["deal.head_starts"][1][1] < 6
    missed = [each for each in proposal.summary["goals"] if abs(each["before"].value) > 0.05]
    assert [(each["goal"], each["players"]) for each in missed] == [
        ("paths", 3),
        ("paths", 4),
        ("seats", 3),
    ]
    assert all(abs(each["after"].value) < abs(each["before"].value) / 2 for each in missed)
    assert proposal.table.rows[0][:4] == ["before", "4", "2, 6, 15, 30", "none"]
    games = played[3].study.runner.games
    assert all(break_even(each) for each in played.values())
    assert played[3].study.runner.games == games


def test_nothing_is_proposed_where_nothing_is_clearly_better():
    assert propose({}, {}) is None
    assert propose({}, experiments(games=120)) is None
