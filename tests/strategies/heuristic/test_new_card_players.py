"""The players value new cards and end scoring by what they do."""

from itertools import islice

import numpy as np
import pytest

from simulator.engine.cards import FOLLOWER, ROWS
from simulator.engine.ending import MOST_KEPT, majority_points, set_points
from simulator.matches.statistics import share
from simulator.plugins.strategy import default_player
from simulator.rules.loading import load_rules
from simulator.toolkit.helpers import card_effect, legal_moves, take_points, unseen
from simulator.toolkit.rollout import FORECAST
from strategies.builtin.learned import learned
from strategies.builtin.search import search
from strategies.common import end_worth
from strategies.heuristic.takes import cash_unless_worth_more
from strategies.heuristic.valuation import gains, survey
from strategies.lookahead.move_values import Analysis, leads
from strategies.lookahead.sampling import BeliefSampler
from tests.support import (
    MONASTERIES,
    match_of,
    records_of,
    taken_by_their_player,
    tally_of,
    turns_of,
)

BLIND = "balanced:new_cards=0"
NO_PRINTED_CARDS = {
    "deck.persons": [0, 0, 0],
    **{f"deck.{each}": 0 for each in ("animals", "cities")},
    **{f"deck.{each}_jokers": 0 for each in ("animal", "city", "bonus")},
}


def expansion(changes=None, preset="basic", **kinds):
    keys = {f"cards.{name}.{key}": v for name, kind in kinds.items() for key, v in kind.items()}
    return load_rules(preset, keys | (changes or {}))


EXPANSIONS = {
    "monasteries": MONASTERIES,
    "points": expansion(gold={"per_colour": 3, "points": 15}),
    "losses": expansion(plague={"per_colour": 3, "points": -15}),
    "per": expansion(market={"colourless": 10, "per.city": 8, "per.animal": -4}),
    "persons": expansion(lord={"per_colour": 2, "person": 5}),
    "animals": expansion(flock={"per_colour": 2, "animals": 3}),
    "sets": expansion(relic={"per_colour": 3, "sets": [2, 10, 30, 60, 100]}),
    "majority": expansion(banner={"colourless": 12, "majority": [60, 20]}),
    "end": expansion({"end.most_cities": [80, 30], "end.most_animals": [-80, -30]}),
}
# Eight kinds and 400 cards, none of them printed.
EXTREME = expansion(
    NO_PRINTED_CARDS
    | {"deal.hands": [12] * 4, "deal.rounds": 3, "play.face_down": 3, "play.reveal_leftovers": True}
    | {"end.largest_herd": [-50, 9], "end.most_animals": [5, 4, 3, 2, 1], "end.most_cities": [7]},
    "full",
    a={"per_colour": 20, "animals": 50, "sets": [-5, 10, -20]},
    b={"colourless": 50, "points": -9, "per.h": 2},
    c={"per_colour": 10, "person": 7, "animals": 1, "per.person": -1},
    d={"colourless": 0, "majority": [5]},
    e={"per_colour": 15, "majority": [-30, -20, -10, 0, 10]},
    f={"colourless": 50, "per.card": -1, "per.f": 3},
    g={"colourless": 40},
    h={"per_colour": 20, "sets": list(range(60)), "per.animal": 1, "per.city": 1},
)


def views(text, rules, rounds=2):
    match = match_of(*[text] * 3, rules=rules)
    return (each.view(params=match.lineup[0].params) for each in turns_of(match, rounds=rounds))


@pytest.mark.parametrize("name", EXPANSIONS)
def test_balanced_clearly_beats_a_blind_copy(name):
    assert share(tally_of("balanced", BLIND, games=1200, rules=EXPANSIONS[name]), 0).low > 0.55


@pytest.mark.parametrize(("player", "most"), [("balanced", 0.2), ("strategy_card", 0.2)])
def test_robbers_go_to_rivals(player, most):
    records = records_of(match_of(*[player] * 3, rules=MONASTERIES), 40)
    own = taken_by_their_player(records, "robber")
    assert own[False] > 20
    assert own[True] < most * own.total()


def test_points_per_and_persons_are_worth_what_they_score():
    rules = expansion(
        {"scoring.animals": [0], "scoring.lone_animal_joker": 0, "scoring.cities": [0]},
        monk={"per_colour": 3, "person": 2, "per.monk": 3, "per.person": 1, "per.thief": -2},
        sheep={"per_colour": 2, "animals": 2, "points": 1},
        thief={"colourless": 12, "points": -8, "per.card": 1, "per.animal": 2, "per.city": -3},
    )
    signs = set()
    for view in views("balanced:animals=1", rules.changed({"play.face_down": 0})):
        rows = survey(view)
        assert rows.mine.values.tolist() == [take_points(view, row) for row in range(ROWS)]
        for card, row in (divmod(move, ROWS) for move in legal_moves(view).tolist()):
            if card != FOLLOWER:
                assert gains(view, rows, card)[0][row] == card_effect(view, card, row)
                signs.add(np.sign(card_effect(view, card, row)))
    assert signs >= {-1, 1}


def test_a_cards_name_changes_no_move():
    def points(name):
        rules = expansion(**{name: {"colourless": 8, "points": -6, "majority": [30]}})
        return tally_of("balanced", "greedy", games=60, rules=rules)["points"].tolist()

    assert points("robber") == points("saint")


@pytest.mark.parametrize(("points", "cashes"), [(-5, 1), (4, 1), (25, 0)])
def test_a_new_stray_is_cashed_unless_it_is_worth_more(points, cashes):
    match = match_of(
        *["balanced"] * 2, rules=expansion({}, "full", x={"per_colour": 1, "points": points})
    )
    position = next(turns_of(match))
    position.game["table"]["stray"] = card = match.rules.card_names.index("red-x")
    position.game["table"]["takes"][position.mover, card] = 1
    assert cash_unless_worth_more(position.view(params=match.lineup[0].params)) == cashes


def test_with_nothing_to_come_the_expected_end_is_the_real_one():
    rules = expansion(x={"per_colour": 3, "sets": [1, 5, 20], "majority": [30, 10, 4]})
    position = next(turns_of(match_of(*["random"] * 4, rules=rules)))
    position.game["table"]["kept"][:4, 0] = [2, 0, 4, 2]
    view = position.view(params=default_player(learned).params)
    real = [set_points(view, n, 0) + majority_points(view, n, MOST_KEPT) for n in range(4)]
    assert [end_worth.expected_end(view, n, 0) for n in range(4)] == pytest.approx(real, abs=0.2)
    # A third makes a set, and second place its own, at the cost of three rivals.
    assert end_worth.kind_worths(view, 0, 0, 0)[0] == pytest.approx(15 + 3 * 4 / 3, abs=0.2)


@pytest.mark.parametrize("player", ["greedy", "balanced", "strategy_card"])
def test_the_players_play_legally_at_the_limits(player):
    assert tally_of(*[player] * 5, games=2, rules=EXTREME)["points"].any()


def test_at_the_limits_balanced_moves_alike_interpreted_where_indices_are_checked():
    match = match_of(*["balanced"] * 2, rules=EXTREME)
    player = match.lineup[0]
    for position in islice(turns_of(match), 0, None, 5):
        interpreted = player.strategy(position.copy().view(params=player.params))
        assert position.copy().decided() == interpreted


def test_search_plays_legally_at_the_limits():
    """Interpreted, on a round's last turns: compiling it for expansions takes over a minute."""
    match = match_of("random", "random", rules=EXTREME)
    params = default_player(search).but(budget=1).params
    for position in islice(turns_of(match, rounds=1), 22, None):
        assert search(position.copy().view(params=params)) in position.choices()


@pytest.mark.parametrize("rules", [MONASTERIES, EXTREME], ids=["monasteries", "extreme"])
def test_every_deal_holds_the_unseen_new_cards(rules):
    view = next(islice(turns_of(match_of(*["random"] * 3, rules=rules)), 7, None)).view()
    sampler, new = BeliefSampler(view, view.seat), range(FOLLOWER + 1, len(view.hand))
    deals = sampler.sample(50, np.random.default_rng(0))
    for deal in deals:
        assert [(deal == card).sum() for card in new] == [unseen(view, card) for card in new]
    assert (deals[:, : sampler.hidden] > FOLLOWER).any()


def test_a_forecast_counts_a_majority_that_is_certain_like_points_on_the_track():
    def lead(prize, score, whole):
        rules = expansion(crown={"colourless": 0, "majority": [prize]})
        position = next(turns_of(match_of("random", "random", rules=rules)))
        position.game["table"]["kept"][0, 0], position.game["table"]["scores"][0] = 3, score
        analysis = Analysis(position.view(), 0, default_player(learned))
        forecasts = analysis._rollouts([-1], analysis._deals(20), whole)[0, :, FORECAST]
        return leads(forecasts.mean(0))[0]

    for whole in (False, True):
        assert lead(101, 0, whole) == pytest.approx(lead(1, 100, whole), abs=15)
