"""Training, on the smallest budgets that show it."""

import ctypes
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import cardcassonne
from cardcassonne import InputError, RunError
from simulator.matches.match import Match
from strategies.builtin.player_file import player_files
from strategies.network.weights import network_in, packed, shipped_weights, unpacked, weights_of
from strategies.training import ppo, trainer
from strategies.training.selfplay import RolloutCollector, sampling_player
from tests.spellings import CITIES, spellings
from tests.support import BASIC, MONASTERIES, command, match_of, records_of, runner, write_plugin
from tools.pairing import paired


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(trainer, "BATCH", 24)
    monkeypatch.setattr(ppo, "MINIBATCHES", 1)


@pytest.fixture
def novice():
    """A network that has never played."""
    rng = np.random.default_rng(0)

    def layer(outputs, spread):
        own, shared = rng.normal(0, spread, (2, 64, outputs)).astype(np.float32)
        return {"bias": np.zeros(outputs, np.float32), "own": own, "shared": shared / 2}

    network = packed([layer(64, 1.1 / 8) for _ in range(3)] + [layer(32, 0.002)])
    weights = weights_of([network], {"rules": {}, "players": [3]})
    player = replace(match_of("learned", "random").lineup[0], weights=weights)
    for name, data in player_files(player, "", "novice").items():
        Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return "novice.toml"


def test_a_short_seeded_training_improves_and_writes_a_player(novice):
    result = cardcassonne.train(novice, players=3, games=1440, out="out")
    assert result.summary["improved"]
    assert result.summary["after"] > 0.6 > 0.4 > result.summary["before"]
    assert len(result.tables["learning"]) == 1 + trainer.SNAPSHOTS
    again = cardcassonne.run(["out/trained.toml", novice, novice], games=300).summary
    assert again["players"][0]["win_share"] > 0.6
    assert again["warnings"] == []
    assert (
        "2 players"
        in cardcassonne.run(["out/trained.toml", "random"], games=1).summary["warnings"][0]
    )


def test_a_stopped_training_carries_on_to_the_same_network(novice, monkeypatch):
    job = {"player": novice, "against": "random", "players": 2, "games": 240}
    unbroken = cardcassonne.train(**job, out="unbroken", jobs=1)
    learn, calls = ppo.learn, iter(range(6))

    def learn_until_stopped(*arguments):
        next(calls)
        return learn(*arguments)

    monkeypatch.setattr(trainer, "SAVE_EVERY", 0)
    monkeypatch.setattr(ppo, "learn", learn_until_stopped)
    with pytest.raises(StopIteration):
        cardcassonne.train(**job, out="out", jobs=3)
    (kept,) = Path("out").glob("training-*.npz")
    calls, stopped = iter(range(1 + 4)), kept.read_bytes()
    other = cardcassonne.train(**job | {"games": 1}, out="out")
    assert "played 24 games, since --games is rounded up" in other.text
    assert kept.read_bytes() == stopped
    resumed = cardcassonne.train(**job, out="out", jobs=3)
    assert resumed.summary == unbroken.summary
    assert resumed.tables["learning"].equals(unbroken.tables["learning"])
    assert resumed.played <= unbroken.played - 6 * trainer.BATCH
    assert Path("out/trained.weights").read_bytes() == Path("unbroken/trained.weights").read_bytes()
    kept.write_bytes(stopped[:100])
    monkeypatch.setattr(ppo, "learn", learn)
    assert "is damaged" in cardcassonne.train(**job, out="out").summary["warnings"][-1]


def test_a_worse_network_is_not_kept_and_the_old_one_stays_untrained(monkeypatch):
    monkeypatch.setattr("reports.commands.train.SCHEDULE", [ppo.Hyperparameters(3, 0, 0)] * 2)
    result = cardcassonne.train(players=2, games=240, out="out", set="scoring.bonus_joker=40")
    assert result.summary["gain"] < -0.2
    assert "holds the starting player" in result.text
    kept, shipped = match_of("out/trained.toml", "learned").lineup
    assert kept.weights.data[:9999] == shipped.weights.data[:9999]
    assert kept.weights.about == shipped.weights.about
    assert "still counts as untrained" in result.text


def test_pairing_the_hidden_units_changes_no_game():
    learned = match_of("learned", "random").lineup[0]
    networks = packed(layers := unpacked(learned.weights, 1)), packed(paired([layers])[0])
    assert networks[0] != networks[1]
    players = (replace(learned, weights=weights_of([each], {})) for each in networks)
    before, after = (records_of(Match(BASIC, [each] * 3, 0), 5) for each in players)
    assert before == after


def test_the_trainer_gives_each_choice_the_probability_with_which_it_was_drawn():
    """Under new cards, so with the effects' part of the logits."""
    (start, *_) = match_of("learned", "learned").lineup
    config = trainer.TrainingConfig(start, lambda *_: MONASTERIES, [3], 24, [])
    collector = RolloutCollector(list(islice(config.matches(), 2)))
    samples = collector.play(np.frombuffer(network_in(start.weights, 0), np.uint8), [0, 1])
    _, logs = ppo.policy(unpacked(start.weights), samples)
    drawn = np.exp(logs)[samples["option"], np.arange(len(samples))]
    assert samples["effects"].any(axis=(0, 1, 2)).all()
    assert np.abs(drawn - samples["probability"]).max() < 0.02


def test_a_fault_in_a_house_rule_stops_training_with_its_line():
    path = write_plugin("@house_rule\ndef broken(view, take): return object().points")
    with pytest.raises(RunError, match=r"house rule broken failed.*line 3"):
        cardcassonne.train(plugins=path, set="scoring.house_rules=broken", players=2, games=24)
    weights = shipped_weights()
    assert ctypes.string_at(weights.address, len(weights.data)) == weights.data


def test_no_checkpoint_outlasts_training_against_an_interpreted_plugin():
    Path("pick").write_text("0")
    path = write_plugin("""
        @strategy(interpreted=True)
        def mine(view):
            with open("pick") as file:
                return legal_moves(view)[int(file.read())]
    """)
    start, mine = match_of("learned", "mine", plugins=[path]).lineup
    config = trainer.TrainingConfig(
        start, lambda *_: BASIC, [2], 24, [ppo.Hyperparameters(0, 0, 0)] * 2, against={2: [mine]}
    )
    trainer.train(runner(), config, unpacked(start.weights), Path())
    assert not list(Path().glob("training-*.npz"))


def test_what_cannot_be_trained_is_refused_in_one_line(monkeypatch):
    for name in ("balanced", "easy"):
        with pytest.raises(InputError, match=f"{name} is no network"):
            cardcassonne.train(name)
    monkeypatch.setitem(sys.modules, "optax", None)
    with pytest.raises(InputError, match=r"^train needs JAX.*pip install '\.\[train\]'$"):
        cardcassonne.train()


def test_playing_needs_no_jax(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    ended = command("run learned random --games 10 --no-report --json")
    assert ended.json["players"][0]["win_share"] == 1
    assert "numba" in ended.errors
    assert "jax" not in ended.errors


def test_what_an_end_rule_pays_for_cities_is_no_part_of_a_herders_reward():
    def rewards(player, points):
        rules = spellings(CITIES, points)["end rule"]
        learner = sampling_player(match_of(player, player).lineup[0])
        collector = RolloutCollector([Match(rules, [learner] * 3, 0)])
        network = np.frombuffer(network_in(learner.weights, 0), np.uint8)
        return collector.play(network, [0])["lead_advantage"].tolist()

    assert rewards("learned:cities=0", 1) == rewards("learned:cities=0", 9)
    assert rewards("learned", 1) != rewards("learned", 9)
