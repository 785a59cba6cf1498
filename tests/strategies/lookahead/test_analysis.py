"""What a move is worth: exact where it can be, honest elsewhere, and from one view alone."""

from collections import Counter
from itertools import islice, permutations
from pathlib import Path

import numpy as np
import pytest

import cardcassonne
from simulator.engine.cards import CARD_NAMES, CARDS, COLOUR_NAMES, FOLLOWER, NONE, ROWS
from simulator.engine.phases import OVER
from simulator.game.observation import HERD_CARDS
from simulator.game.position_file import EXAMPLE, parse_observation
from simulator.game.reconstruction import position_of
from simulator.matches.context import MatchContext
from simulator.matches.statistics import score
from simulator.plugins.strategy import default_player
from simulator.toolkit.determinization import hidden_places
from simulator.toolkit.rollout import SCORES
from strategies.builtin.learned import learned
from strategies.lookahead.move_values import Analysis, leads, shares
from strategies.lookahead.sampling import BeliefSampler
from tests.observing import observed
from tests.support import BASIC, match_of, tally_of, turns_of

LEARNED = default_player(learned)
LAST_MOVE = """
players = 2
round = 10
dealer = 2
seat = 2
hand = []
scores = [{rival}, 100]
[rows]
yellow = ["yellow-1", "yellow-1", "yellow-2"]
red = ["red-1", "follower-1", "red-3", "?1"]
green = ["green-city", "green-city", "green-city", "?blue-city"]
blue = ["blue-1", "blue-animal", "blue-animal"]
[herds]
1 = {{}}
2 = {{}}
"""


def advised(text, **options):
    Path("mine.toml").write_text(text)
    return cardcassonne.advise("mine.toml", **{"effort": "quick", "jobs": 1, **options}).summary


def test_the_last_move_is_exact():
    summary = advised(LAST_MOVE.format(rival=111))
    moves = {each["move"]["follower"]: each for each in summary["moves"]}
    assert summary["exact"]
    assert all(each["win_chance_ci"] == [each["win_chance"]] * 2 for each in moves.values())
    # Yellow ties at 112. Green is a pair and two lone cities, and blue a herd of two and a 1.
    assert [moves[row]["win_chance"] for row in ("yellow", "green", "blue")] == [0.5, 0, 0]
    lost = [moves[row]["points_lost"] - moves["yellow"]["points_lost"] for row in ("green", "blue")]
    assert lost == pytest.approx([12 - 10, 12 - 6])
    # The hidden card is any of 118. Beside the red-3, 11 threes tie and 2 dragons win.
    assert moves["red"]["win_chance"] == pytest.approx((11 / 2 + 2) / 118)


def test_a_gamble_goes_first_when_only_it_can_win():
    summary = advised(LAST_MOVE.format(rival=112))
    assert summary["moves"][0]["move"] == {"follower": "red"}
    assert summary["moves"][1]["points_lost"] < 0
    assert "yellow row, which scores more" in summary["answer"]


def test_exact_values_are_those_of_every_way_the_cards_may_lie():
    *_, real = (each.copy() for each in turns_of(match_of(*["learned"] * 3), number=2, rounds=99))
    seats = real.game["seats"]
    places = [(n, k) for n in range(3) if n != real.mover for k in range(seats[n]["_laid_count"])]
    analysis = Analysis(real.view(), 0, LEARNED)
    values = analysis.values(1)
    assert analysis.exact
    assert 2 <= len(places) <= 6
    for value in values:
        finals = []
        for cards in permutations(seats[n]["_laid"][k, 0] for n, k in places):
            other = real.copy()
            for (seat, index), card in zip(places, cards, strict=True):
                other.game["seats"][seat]["_laid"][index, 0] = card
            other.play(value.move)
            while other.phase != OVER:
                other.play(other.decided())
            finals.append(other.table.scores)
        assert value.win_chance.value == pytest.approx(
            shares(np.array(finals))[:, real.mover].mean()
        )


def test_a_written_position_gets_the_advice_of_the_real_one():
    real = next(islice(turns_of(match_of("random", "random")), 19, None))
    seen = position_of(observed(real))
    one, other = (Analysis(each.view(), 0, LEARNED).values(600) for each in (real, seen))
    assert real.game["pile"].tolist() != seen.game["pile"].tolist()
    assert [each[:3] for each in one] == [each[:3] for each in other]


def test_samples_keep_what_is_accounted_for_and_are_listed_as_they_are_drawn():
    observation = parse_observation(EXAMPLE, BASIC)
    view = position_of(observation).view()
    sampler = BeliefSampler(view, view.seat, observation.accounted)
    deals, unseen = sampler.sample(4000, np.random.default_rng(0)), BASIC.deck - observation.seen
    counts = np.array([np.bincount(deal, minlength=CARDS) for deal in deals])
    assert deals.shape[1] == unseen.sum() - observation.forgotten
    assert (counts <= unseen).all()
    assert (counts[:, HERD_CARDS] == unseen[HERD_CARDS]).all()
    sampler.hidden = 1
    ways, weights = sampler.enumerated()
    exact = np.bincount(ways[:, 0], weights, CARDS)
    assert exact == pytest.approx(counts.mean(axis=0) / deals.shape[1], abs=0.002)


def test_a_rival_is_thought_to_hide_in_its_take_what_suits_it():
    text = LAST_MOVE.format(rival=0).replace(
        '"follower-1", "red-3", "?1"', '"red-3", "?1", "follower-1"'
    )
    view = position_of(parse_observation(text.replace("1 = {}", "1 = { green = 5 }"), BASIC)).view()
    found = BeliefSampler(view, view.seat).sample(2000, np.random.default_rng(0))[:, 0].tolist()
    # Four green animals are unseen, and nine yellow ones.
    green, yellow = (found.count(CARD_NAMES.index(f"{c}-animal")) for c in ("green", "yellow"))
    assert green / 4 > 2 * yellow / 9 > 0


def test_hidden_places_are_listed_as_rollouts_fill_them():
    """A lone red-3 adds to seat 1's persons only from the place in its take."""
    text = EXAMPLE.replace("round = 3", "round = 8").replace(
        '"follower-1", "?3"', '"?3", "follower-1"'
    )
    view = position_of(parse_observation(text, BASIC)).view()
    analysis, places = Analysis(view, 0, LEARNED), hidden_places(view, view.seat)
    drawn = places[::-1]
    deals = np.zeros((len(drawn), len(drawn)), np.int8) + CARD_NAMES.index("yellow-city")
    np.fill_diagonal(deals, CARD_NAMES.index("red-3"))
    scores = analysis._rollouts([NONE], deals, whole=True)[0, :, SCORES, 0]
    assert drawn[scores.argmax()] == (2, 1, 0)  # the third seat's, before the red row's follower


def test_intervals_hold_the_values_of_a_far_larger_budget():
    view = position_of(parse_observation(EXAMPLE.replace("round = 3", "round = 7"), BASIC)).view()
    analysis = Analysis(view, 0, LEARNED)
    moves = [each.move for each in analysis.values(100)]
    finals = analysis._rollouts(moves, analysis._deals(2000), whole=True)[:, :, -1]
    lead_of, wins_of = (
        dict(zip(moves, f(finals)[..., 1].mean(1), strict=True)) for f in (leads, shares)
    )
    held = Counter()
    for seed in range(1, 7):
        best, *others = Analysis(view, seed, LEARNED).values(4000)
        for each in others:
            _, low, high = each.points_lost
            held["points"] += low <= lead_of[best.move] - lead_of[each.move] <= high
            held["wins"] += each.win_chance.low <= wins_of[each.move] <= each.win_chance.high
            assert high - low < 25
    assert min(held.values()) >= 0.8 * 6 * (len(moves) - 1)


def test_games_are_played_out_where_the_network_may_give_no_forecast():
    """With all cards open, a seat whose rival claims at once has nothing to think about."""
    rules = cardcassonne.load_rules("basic", {"play.face_down": 0, "deal.rounds": 2})
    *_, last = (each.copy() for each in turns_of(match_of("random", "random", rules=rules), 0, 1))
    analysis = Analysis(last.view(), 0, LEARNED)
    assert analysis.residuals(20) is None


def test_the_analyst_follows_the_advice():
    seated = MatchContext(match_of(*["analyst:budget=40"] * 2)).position(0)
    position = position_of(parse_observation(LAST_MOVE.format(rival=112), BASIC))
    position.game["choices"] = seated.game["choices"]
    for field in ("_params", "_weights"):
        position.game["seats"][field] = seated.game["seats"][field]
    assert divmod(position.decided(), ROWS) == (FOLLOWER, COLOUR_NAMES.index("red"))


def test_the_analyst_plays_whole_games_well():
    rules = cardcassonne.load_rules("full", {"deal.rounds": 3})
    tally = tally_of("analyst:budget=100", "greedy", games=10, rules=rules)
    assert score(tally, 0).value > score(tally, 1).value
