"""`cardcassonne.Game` and the PettingZoo environment, as a researcher uses them."""

import copy
import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import cardcassonne
from cardcassonne import FOLLOWER, Game, InputError, RunError, legal_moves, strategy, take_points
from tests.support import EXAMPLES, match_of, records_of, write_plugin


def finished(game, choose):
    while not game.over:
        game.step(choose(game))
    return game


def test_a_game_with_every_kind_of_choice_reads_back_from_its_record():
    game, rng, choices = Game(players=3, rules="full", seed=0), random.Random(0), {}
    while not game.over:
        choices[game.phase] = game.legal_moves()
        if game.phase == "move":
            assert game.legal_moves() == legal_moves(game.view(game.seat)).tolist()
        game.step(rng.choice(game.legal_moves()))
    assert (choices.keys(), choices["stray"]) == ({"move", "stray", "joker"}, [0, 1])
    assert (game.phase, game.legal_moves(), game.scores) == ("over", [], game.record()["totals"])
    assert list(cardcassonne.replay(record=json.loads(json.dumps(game.record())))) == [
        game.record()
    ]
    assert "Round 8 of 8" in str(game)


@pytest.mark.parametrize("lineup", [["learned", "random"], ["balanced:recall=0.5", "greedy"]])
def test_following_players_gives_the_game_that_they_play_in_a_run(lineup):
    rules = cardcassonne.load_rules("full")
    (record,) = records_of(match_of(*lineup, rules=rules, seed=5), 1, start=1)

    def choose(game):
        player = lineup[record["lineup"][game.seat]]
        game.choice_of("animals")  # asking changes nothing
        assert game.choice_of(player) == game.choice_of(player)
        return game.choice_of(player)

    game = finished(Game(2, rules="full", seed=5, game=1), choose)
    assert game.record()["rounds"] == record["rounds"]


def test_an_illegal_choice_changes_nothing_and_a_copy_goes_its_own_way():
    game = Game(2)
    before, twin = (game.record(), str(game), game.legal_moves()), game.copy()
    for choice in (-1, 999, 2**70, 1.0, "3", None, min(set(range(96)) - set(game.legal_moves()))):
        with pytest.raises(InputError):
            game.step(choice)
    twin.step(np.int8(FOLLOWER * 4))
    game.view(0).memory[:] = 1
    game.record()["rounds"].clear()
    assert (game.record(), str(game), game.legal_moves()) == before
    assert (game.seat, twin.seat, game.view(0).memory.any()) == (0, 1, False)
    with pytest.raises(InputError, match="game is over"):
        finished(twin, lambda each: each.legal_moves()[0]).step(0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 6}, "from 2 to 5"),
        ({"games": 9}, "Unknown Game option"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        Game(**options)


def test_a_game_takes_plugins_and_leaves_the_callers_random_numbers_alone():
    path = write_plugin("@house_rule\ndef toll(view, take): return -len({'a': [], 1: 2})")
    options = {"plugins": [path, EXAMPLES / "eager.py"], "set": {"scoring.house_rules": ["toll"]}}
    game = Game(2, **options)
    assert take_points(Game(2, **options).view(0), 0) == take_points(Game(2).view(0), 0) - 2

    @strategy(interpreted=True)
    def mine(view):
        return random.choice(legal_moves(view)) + 0 // (view.round - 1)

    state = random.getstate()
    assert game.choice_of(mine) == game.choice_of(mine) in game.legal_moves()
    assert random.getstate() == state
    with pytest.raises(RunError, match=r"mine failed: ZeroDivisionError.*test_game\.py, line"):
        finished(game, lambda each: each.choice_of(mine))
    assert [take["points"]["house"] for take in game.record()["rounds"][0]["takes"]] == [-2, -2]


@pytest.mark.filterwarnings("ignore:Observation")  # PettingZoo's advice against dictionaries
def test_the_environment_passes_pettingzoos_own_tests():
    api_test(cardcassonne.env(players=3, rules="full"), num_cycles=200)
    seed_test(lambda: cardcassonne.env(players=2), num_cycles=100)
    render_test(lambda render_mode: cardcassonne.env(players=2, render_mode=render_mode))


def test_an_environment_deals_the_game_that_is_asked_for_and_else_at_random():
    def first_deal(env):
        env.reset()
        return env.unwrapped.game.record()

    assert first_deal(cardcassonne.env(game=3)) == Game(game=3).record()
    new = cardcassonne.env()
    assert first_deal(copy.deepcopy(new)) != first_deal(new) != first_deal(cardcassonne.env())
    (seeded := cardcassonne.env(seed=5)).reset()
    with pytest.raises(InputError, match="seed must be"):
        seeded.reset(seed=-1)
    assert first_deal(seeded) == Game(seed=5, game=1).record()


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_of_a_game_a_view_or_an_environment_goes_its_own_way(copied):
    game, env = Game(2), cardcassonne.env(players=2, seed=0)
    env.reset()
    twin, view, other = copied(game), copied(original := game.view()), copied(env)
    twin.step(move := game.legal_moves()[0])
    other.step(move)
    view.memory[0] = 1
    assert (game.choices, env.unwrapped.game.choices, original.memory[0]) == ((), (), 0)
    assert legal_moves(view).tolist() == game.legal_moves()
    assert twin.record() == other.unwrapped.game.record() != game.record()


def test_a_pickle_plays_on_in_another_process_with_its_plugins_and_its_players_memory():
    path = write_plugin("@house_rule\ndef toll(view, take): return -2")
    game = Game(2, plugins=path, set=["scoring.house_rules=toll", "deal.rounds=2"])
    for _ in range(5):
        game.step(game.choice_of("random"))
    sent, points = pickle.dumps((game, game.view())), take_points(game.view(), 0)
    script = """if 1:
        import pickle, sys, cardcassonne
        game, view = pickle.load(sys.stdin.buffer)
        while not game.over:
            game.step(game.choice_of("random"))
        print(cardcassonne.take_points(view, 0), *game.scores)
    """
    Path(path).unlink()
    printed = subprocess.check_output([sys.executable, "-c", script], input=sent)
    scores = finished(game, lambda each: each.choice_of("random")).scores
    assert list(map(int, printed.split())) == [points, *scores]


def test_the_environment_plays_the_seeded_game_and_rewards_its_winner():
    env, game, rewards = cardcassonne.env(players=3, render_mode="ansi"), Game(3, seed=4), {}
    env.reset(seed=4)
    assert env.render() == str(game)
    for agent in env.agent_iter():
        observation, rewards[agent], is_over, *_ = env.last()
        legal = np.flatnonzero(observation["action_mask"]).tolist()
        assert legal == game.legal_moves()
        env.step(None if is_over else legal[-1])
        is_over or game.step(legal[-1])
    assert [rewards[f"player_{seat}"] for seat in range(3)] == [
        score == max(game.scores) for score in game.scores
    ]
    env.reset()
    assert env.render() == str(Game(3, seed=4, game=1))


def test_an_observation_does_not_show_a_rivals_face_down_card():
    seen = []
    for pick in (0, 4):  # two cards, each to the yellow row
        (env := cardcassonne.env(players=2)).reset(seed=0)
        env.step(env.unwrapped.game.legal_moves()[pick])
        seen.append([env.observe(agent)["observation"].tolist() for agent in env.agents])
    assert (seen[0][0] == seen[1][0], seen[0][1] == seen[1][1]) == (False, True)
