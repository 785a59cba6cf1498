"""`ask decisions`, on turns and games whose answer is known."""

import numpy as np
import pytest

from cardcassonne import load_rules
from reports.experiments.experiment import experiments_of
from reports.questions.decisions import _margin, _share, decisions
from strategies.lookahead.decisions import is_kingmaker, judge_game, judge_turn
from tests.support import match_of, small_budgets, study_of

pytestmark = pytest.mark.usefixtures(small_budgets.__name__)
SHORT = {"deal.rounds": 1, "deal.hands": [2] * 4}
NO_JOKERS = {f"deck.{kind}_jokers": 0 for kind in ("animal", "city", "bonus")}
ONLY_DRAGONS = NO_JOKERS | {"deck.bonus_jokers": 20, "deal.opening": 4}  # so no card is unknown
ONLY_DRAGONS |= {"deck.persons": [0, 0, 0], "deck.animals": 0, "deck.cities": 0}


def planted(means, noise, seed=0):
    """Rollouts whose scores, by move and seat, have these means."""
    rng, means = np.random.default_rng(seed), np.array(means, float)
    return lambda moves, deals: rng.normal(
        means[moves, None], noise, (len(moves), deals, means.shape[1])
    )


def turn(*worths, noise=0, seed=0):
    return judge_turn(planted([[w, 0] for w in worths], noise, seed), range(len(worths)), 0, 3)


def finding(changes, size, player="balanced"):
    seated = match_of(player, "random").lineup[0]
    study = study_of(load_rules("basic", changes), [size], learned=seated)
    (found,) = decisions.ask(study).findings
    return {"effect": found.effect.value, **found.details}


def test_moves_that_end_alike_are_no_choice():
    assert turn(5, 5, 5).forced
    assert turn(9, 9, 9, 1)[:2] == (False, 0)
    assert turn(1, 9, 9, 7, -20)[:2] == (False, 1)


def test_noise_does_not_bias_the_share_of_real_choices():
    rng = np.random.default_rng(0)
    gaps = rng.exponential(5, 700)
    found = [turn(0, -gap, -gap - 8, -30, noise=6, seed=n).close for n, gap in enumerate(gaps)]
    assert np.mean(found) == pytest.approx(np.mean(gaps <= 3), abs=0.03)


def test_the_interval_covers_turns_that_are_alike_within_a_game():
    rng = np.random.default_rng(0)
    shares = [_share(rng.binomial(6, rng.beta(3, 2, 60)) / 6) for _ in range(600)]
    assert 0.92 < np.mean([each.low <= 0.6 <= each.high for each in shares]) < 0.98


@pytest.mark.parametrize(
    ("means", "expected"),
    [
        ([[0, 60, 50], [0, 50, 60]], True),
        ([[0, 70, 50], [0, 60, 58]], False),  # the same rival wins
        ([[0, 60, 50], [-20, 50, 60]], False),  # only by throwing points away
        ([[0, 60, 50], [0, 50, 60], [70, 50, 60]], False),  # the mover can win
    ],
)
def test_a_kingmaker_cannot_win_and_picks_the_winner_at_no_cost(means, expected):
    assert is_kingmaker(planted(means, 0.5), range(len(means)), 0, 3) is expected


def test_where_nothing_scores_every_turn_is_forced():
    nothing = {"deck.persons": [0, 0, 0], "scoring.animals": [0], "scoring.cities": [0]}
    found = finding(SHORT | NO_JOKERS | nothing | {"deal.rounds": 2}, 3)
    assert (found["forced"].value, found["effect"], found["kingmaking"].value) == (1, 0, 0)


def test_with_one_open_card_the_turn_after_a_claim_is_forced():
    changes = SHORT | NO_JOKERS | {"deal.hands": [1] * 4, "play.face_down": 0}
    assert finding(changes, 3, "balanced:claim_on=1")["forced"].value == 0.5


def match_with(*head_starts):
    starts = [list(head_starts) * (size == len(head_starts)) for size in range(2, 6)]
    rules = load_rules("basic", SHORT | ONLY_DRAGONS | {"deal.head_starts": starts})
    return match_of(*["balanced"] * len(head_starts), rules=rules)


@pytest.mark.parametrize(
    ("head_starts", "expected"),
    [((0, 9_995, 10_000), True), ((0, 10_000, 0), False), ((0, 0), False)],
)
def test_a_kingmaker_needs_two_rivals_who_can_win(head_starts, expected):
    pickled, margin = match_with(*head_starts).pickled, 1000  # so that all moves are close
    assert any(judge_game(pickled, n, margin, True).has_kingmaker for n in range(8)) is expected


def test_a_head_start_leaves_the_margin_alone():
    matches = match_with(0, 0), match_with(0, 10_000)
    studies = (study_of(each.rules, [2], games=1200, learned=each.lineup[0]) for each in matches)
    usual, ahead = (_margin(experiments_of(each)[2]) for each in studies)
    assert ahead == pytest.approx(usual, rel=0.1)
