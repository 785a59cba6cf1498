"""The pages for players: what they read from games is what happened in them."""

from dataclasses import replace

import numpy as np
import pytest

import cardcassonne
from reports.experiments.experiment import experiments_of
from reports.questions.advice import _claiming, _hiding
from tests.support import match_of, records_of, runner, study_of

PLANTED = {"turn_1": 60, "turn_2": 55, "turn_3": 45, "turn_4": 35, "turn_5": 25}
PLANTED |= {"rivals_1": 0, "rivals_2": -4, "rivals_3": -10}
HIDING = {"order_city": 1, "order_one": 2, "order_two": 3, "order_three": 4, "order_animal": 5}
HIDING |= {"order_joker": 6, "row_city": 1, "row_one": 3}


def test_the_page_recovers_the_rules_of_a_planted_player():
    text = "advised:" + ",".join(f"{name}={value}" for name, value in (PLANTED | HIDING).items())
    text += ",stake=10000"
    player = match_of(*[text] * 4).lineup[0]
    experiment = experiments_of(study_of(games=1200, learned=player))[4]
    claiming, hiding = _claiming(experiment), _hiding(experiment)
    assert {name: claiming[name] for name in PLANTED} == pytest.approx(PLANTED, abs=3)
    assert {name: hiding[name] for name in HIDING} == HIDING


def test_the_page_recovers_a_planted_stake():
    never = ",".join(f"turn_{turn}=10000" for turn in range(1, 7))
    player = match_of(f"advised:{never},stake=24", "random").lineup[0]
    assert (
        _claiming(experiments_of(study_of(sizes=[2], games=240, learned=player))[2])["stake"] == 24
    )


def test_the_shipped_advice_beats_grabbing_points():
    result = cardcassonne.run(["advised", *["greedy"] * 3], games=600)
    assert result.summary["players"][0]["win_share_ci"][0] > 0.35


def test_watching_changes_no_game_and_counts_what_the_records_hold():
    match = match_of("balanced", "greedy", "random")
    plain, watched = runner().play([match, replace(match, watched=True)], 60)
    assert (plain["scores"] == watched["scores"]).all()
    rounds = [each for record in records_of(match, 60) for each in record["rounds"]]
    free_claims = 0
    for played in rounds:
        claims = [(n, m["seat"]) for n, m in enumerate(played["moves"]) if "follower" in m]
        for place, seat in claims[:-1]:  # the last has no rival waiting
            free_claims += any(move["seat"] == seat for move in played["moves"][place + 1 :])
    assert watched["claims"][..., 1].sum() == free_claims > 0


def test_the_range_of_scores_is_that_of_the_games():
    (ranges,) = cardcassonne.ask("scores", players=3, level="heuristic", games=120).summary[
        "scores"
    ]
    totals = np.array([each["totals"] for each in records_of(match_of(*["balanced"] * 3), 240)])
    for name, scores in (("final_score", totals), ("winner_score", totals.max(axis=1))):
        expected = np.quantile(scores, [0.05, 0.5, 0.95])
        assert list(ranges[name].values()) == pytest.approx(expected, rel=0.05)
