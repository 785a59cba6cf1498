"""The learned player: its arithmetic, its symmetry, its strength, and its files."""

import json
import math
import os
import subprocess
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import cardcassonne
from cardcassonne import InputError, load_rules
from reports.experiments.variants import variants
from simulator.engine.cards import ALL_CARDS, ANIMAL_JOKER, KINDS, NONE
from simulator.matches.statistics import share
from simulator.native.int16_layers import ONE
from simulator.plugins import weights
from strategies.builtin.player_file import player_files
from strategies.network import choice
from strategies.network.forward import features, outputs_for
from strategies.network.options import merit, options
from strategies.network.scope import untrained
from strategies.network.weights import SHIPPED, file_of, read_weights, shipped_weights, unpacked
from strategies.training import mix
from tests.support import (
    BASIC,
    RELEASED_NETWORKS,
    ROOT,
    match_of,
    records_of,
    study_of,
    tally_of,
    turns_of,
)
from tools import tables

(LEARNED, _) = match_of("learned", "random").lineup


def compiled_outputs(position):
    position = position.copy()
    position.decided()
    return position.view()._network_outputs.copy()


def choices_in(match, rounds=2):
    """Positions in which the network has a say, with the mover's view of a copy."""
    for position in turns_of(match, rounds=rounds):
        view = position.copy().view(params=match.lineup[0].params)
        if len(options(view)) > 1:
            yield position, view


def test_the_compiled_forward_pass_is_the_trainers_and_exactly_the_interpreters():
    from strategies.training import ppo

    match = match_of(*["learned:network=2"] * 4, rules=load_rules("full"))
    inputs, outputs = [], []
    for position, view in choices_in(match):
        inputs.append(features(view, options(view)))
        outputs.append(compiled_outputs(position))
        assert (outputs_for(view, *inputs[-1]) == outputs[-1]).all()
    rows, tables = (np.array(each) / ONE for each in zip(*inputs, strict=True))
    floats = ppo.forward(unpacked(shipped_weights(), 2), rows.transpose(1, 0, 2), tables[:, 0])
    floats = np.transpose(floats, (1, 0, 2)).reshape(len(outputs), -1)
    assert floats.std() > 0.5
    assert np.abs(floats - np.array(outputs) / ONE).max() < 0.03


ON_ANOTHER_PROCESSOR = """
import numba, numpy as np
from simulator.native.int16_layers import layer, pooled, quantized, store
from simulator.native.four import of
hidden, last = layer(64, True), layer(32, False)
weights = np.random.default_rng(0).integers(-2**15, 2**15, 20_000, np.int16)  # sums overflow
def think(address, x, out):
    rows = quantized(((of(x, 1.0, -2.0, 1e9), of(0.3, x, -x, x)), of(1, 2, 3, 4)))
    rows = hidden(address, rows, quantized((x, (True, 3))))
    store(last(address, rows, pooled(rows)), out)
plain, fast = np.zeros((2, 128), np.int16)
think(weights.ctypes.data, 0.7, plain)
numba.njit(think)(weights.ctypes.data, 0.7, fast)
assert plain.any() and (plain == fast).all()
"""


def test_a_layer_is_exact_without_wide_vector_instructions():
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "PYTHONPATH": str(ROOT)}
    script = [sys.executable, "-c", ON_ANOTHER_PROCESSOR]
    assert subprocess.run(script, env=os.environ | generic, check=False).returncode == 0


COLOUR = np.array([2, 1, 0, 3])  # yellow and green trade places
CARD = np.r_[(COLOUR[:, None] * KINDS + np.arange(KINDS)).ravel(), ANIMAL_JOKER:ALL_CARDS]


def swap_colours(game):
    table, cards = game["table"], CARD
    table["rows"] = table["rows"][COLOUR][:, cards]
    table["takes"], table["_unshown"] = table["takes"][:, cards], table["_unshown"][cards]
    for name in ("face_down", "herds"):
        table[name] = table[name][:, COLOUR]
    for name in ("followers", "_followers_in"):
        table[name] = table[name][COLOUR]
    table["follower_rows"] = np.r_[COLOUR, NONE][table["follower_rows"]]
    for seat in game["seats"]:
        seat["hand"], seat["chests"][:, :4] = seat["hand"][cards], seat["chests"][:, COLOUR]
        seat["_held"] = sum(
            (int(seat["_held"]) >> old & 1) << new for old, new in enumerate(CARD.tolist())
        )
        laid = seat["_laid"]
        laid[:, 0], laid[:, 1] = CARD[laid[:, 0]], COLOUR[laid[:, 1]]


def test_swapping_colours_swaps_the_moves():
    clear = 0
    for position, view in choices_in(match_of(*["learned"] * 3), rounds=5):
        swap_colours((swapped := position.copy()).game)
        outputs = compiled_outputs(position)
        mirrored = compiled_outputs(swapped).reshape(4, -1)[COLOUR].ravel()
        assert np.abs(outputs - mirrored).max() < 0.02 * ONE  # sums over rows round by their order
        *_, second, best = sorted(merit(outputs, each) for each in options(view))
        if best - second > 0.1:
            card, row = divmod(position.copy().decided(), 4)
            assert swapped.decided() == CARD[card] * 4 + COLOUR[row]
            clear += 1
    assert clear > 40


@pytest.mark.parametrize(
    ("size", "preset", "least"),
    [
        (2, "basic", 0.78),
        (3, "basic", 0.47),
        (4, "basic", 0.35),
        (5, "basic", 0.27),
        (4, "full", 0.3),
    ],
)
def test_it_beats_balanced(size, preset, least):
    lineup = ["learned", *["balanced"] * (size - 1)]
    assert share(tally_of(*lineup, games=1200, rules=load_rules(preset)), 0).low > least


def moves_of(player, rules=BASIC):
    records = records_of(match_of(player, player, player, rules=rules), 4)
    return [each["moves"] for record in records for each in record["rounds"]]


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        ("cities", {"scoring.cities": "x7"}),
        ("animals", {"scoring.animals": "x7", "scoring.lone_animal_joker": 9}),
        ("persons", {"scoring.person_cap": 5}),
    ],
)
def test_a_specialist_is_blind_to_the_path_that_it_ignores(path, changes):
    other = load_rules("basic", changes)
    assert moves_of(f"learned:{path}=0") == moves_of(f"learned:{path}=0", other)
    assert moves_of("learned") != moves_of("learned", other)


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        ("persons", {"deck.persons": [0, 0, 0]}),
        ("animals", {"scoring.animals": [0], "scoring.lone_animal_joker": 0}),
        ("animals", {"deck.animals": 0, "deck.animal_jokers": 0}),
        ("cities", {"scoring.cities": [0]}),
        ("cities", {"deck.cities": 0, "deck.city_jokers": 0}),
    ],
)
def test_a_taste_for_what_scores_nothing_changes_no_move(path, changes):
    placebo = load_rules("basic", changes)
    for taste in (0, 2):
        assert moves_of(f"learned:{path}={taste}", placebo) == moves_of("learned", placebo)


def test_it_keeps_to_its_restrictions():
    for moves in moves_of("learned:claim_on=2,bluff=0"):
        assert ["follower" in move for move in moves] == [False] * 3 + [True] * 3 + [False] * 12
        cards = [move for move in moves if "card" in move and "joker" not in move["card"]]
        assert all(move["card"].startswith(move["row"]) for move in cards)


def test_it_makes_the_scoring_choices_itself():
    records = records_of(match_of(*["learned"] * 3, rules=load_rules("full")), 20)
    takes = [take for record in records for each in record["rounds"] for take in each["takes"]]
    assert any(take["cashed"] for take in takes)
    assert len({colour for take in takes for colour in take["jokers_to"]}) == 4
    by_default = tally_of(
        "learned", "random", games=60, rules=load_rules("full", {"scoring.stray_card": 1})
    )
    assert by_default["points"][0, 4] < by_default["points"][1, 4] / 2  # it keeps cheap strays


def test_all_that_training_draws_and_the_questions_try_is_within_its_scope():
    rng = np.random.default_rng(0)
    drawn = [mix.drawn_rules(BASIC, 1, 4, rng) for _ in range(150)]
    drawn += [BASIC.changed(tables.expansion(rng)) for _ in range(60)]
    scaled = [
        BASIC.scaled(f"scoring.{path}", x) for path in ("animals", "cities") for x in (0.5, 3)
    ]
    for rules in (*drawn, *scaled, *(each.rules for each in variants(BASIC))):
        assert untrained(LEARNED, rules, 4) == []


@pytest.mark.parametrize(
    "change",
    [
        "scoring.cities=x5",
        "scoring.cities=[5,4,20,30]",
        "deal.hands=[12,12,12,12]",
        "cards.x.colourless=30",
        "end.most_cities=[900]",
    ],
)
def test_rules_outside_its_training_get_a_warning_and_the_command(change):
    *_, warning = cardcassonne.run(["learned", "random"], set=change, games=2).summary["warnings"]
    assert change.split("=")[0] in warning
    assert "cardcassonne train" in warning


def test_a_temperature_draws_the_likely_moves_by_their_odds_alike_compiled_and_interpreted():
    match = match_of(*["learned:temperature=6"] * 3)
    position = next(turns_of(match))
    view, outputs = position.copy().view(params=match.lineup[0].params), compiled_outputs(position)
    merits = {int(each): merit(outputs, each) for each in options(view)}
    odds = {move: math.exp((each - max(merits.values())) / 6) for move, each in merits.items()}
    likely = {move: each for move, each in odds.items() if each >= choice.LEAST_ODDS}
    assert 1 < len(likely) < len(odds)
    assert position.copy().decided() == match.lineup[0].strategy(view)
    drawn = [position.decided() for _ in range(4000)]
    assert set(drawn) == set(likely)
    for move, each in likely.items():
        assert drawn.count(move) / 4000 == pytest.approx(each / sum(likely.values()), abs=0.025)


@pytest.mark.parametrize(
    ("player", "among", "low", "high"),
    [("medium", "learned", 0.06, 0.14), ("easy", "learned", 0, 0.04), ("easy", "greedy", 0.6, 1)],
)
def test_the_weaker_players_have_their_strength(player, among, low, high):
    assert low < share(tally_of(player, *[among] * 3, games=600), 0).value < high


def test_a_weaker_level_gives_the_figures_and_the_learned_one_checks_them():
    result = cardcassonne.ask("seats", level="easy", players=3, games=24, jobs=1, report=True)
    (finding,) = result.summary["answers"][0]["findings"]
    assert list(finding["levels"]) == ["learned", "easy"]
    assert finding["effect"] == finding["levels"]["easy"]["effect"]
    assert "weak computer players" in (result.folder / "report.html").read_text("utf-8")
    easy, three = match_of("easy", "easy").lineup[0], study_of(level="easy").experiment(3)
    assert three.ignoring("cities")[0].params == easy.params | {"cities": 0}


def edited(data, **changes):
    head, _, numbers = data.partition(b"\n")
    return json.dumps(json.loads(head) | changes).encode() + b"\n" + numbers


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-10], "damaged"),
        (lambda data: data[:60], "damaged"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (lambda data: edited(data, about={}), "damaged"),
        (lambda data: b"PK\x03\x04" + bytes(999), "no file of cardcassonne's weights"),
        (lambda data: b"", "no file of cardcassonne's weights"),
        (lambda data: edited(data, layout="0" * 16), "other features"),
        (lambda data: edited(data, format=4), "Upgrade"),
        (lambda data: None, "Cannot read the weights"),
    ],
)
def test_damaged_foreign_and_outdated_weights_are_refused(spoil, message):
    Path("mine.toml").write_text('strategy = "learned"\nweights = "mine.weights"')
    if (data := spoil(SHIPPED[1].read_bytes())) is not None:
        Path("mine.weights").write_bytes(data)
    with pytest.raises(InputError, match=r"mine\.weights") as caught:
        match_of("mine.toml", "random")
    assert message in str(caught.value)


def test_threads_that_first_need_weights_at_once_get_the_copy_that_is_kept(monkeypatch):
    both, copies, aligned = threading.Barrier(2), [], weights.aligned

    def in_step(data):
        copies.append(copy := aligned(data))
        both.wait(10)
        return copy

    monkeypatch.setattr(weights, "aligned", in_step)
    new = weights.Weights(b"never seen before")
    with ThreadPoolExecutor(2) as threads:
        addresses = list(threads.map(lambda _: new.address, range(2)))
    assert len(copies) == 2
    assert addresses == [new.address] * 2


def test_weights_count_in_the_key_and_stay_with_their_player_file():
    keys = set()
    for shipped in SHIPPED:
        assert shipped.stat().st_size < 500_000
        Path("mine.toml").write_text('strategy = "learned"\nweights = "mine.weights"')
        Path("mine.weights").write_bytes(shipped.read_bytes())
        keys.add((match := match_of("mine.toml", "random")).key)
    assert len(keys) == len({each.read_bytes() for each in SHIPPED})
    assert list(player_files(LEARNED, "", "tuned")) == ["tuned.toml"]
    assert match.lineup[0].weights.data.endswith(SHIPPED[-1].read_bytes()[-999:])


def checksum(*lineup, **options):
    records = records_of(match_of(*lineup, **options), 12)
    return zlib.crc32(
        json.dumps([[r["moves"] for r in each["rounds"]] for each in records]).encode()
    )


@pytest.mark.parametrize(
    ("stored", "released"), [("weights-1", 2616357237), ("weights-2", 784206485)]
)
def test_a_users_released_weights_make_their_released_moves(stored, released):
    assert checksum(*[str(ROOT / "tests/stored" / stored / "trained.toml")] * 3) == released


def test_released_weights_stay_the_same_when_they_are_saved_again():
    Path("again.weights").write_bytes(file_of(old := read_weights(RELEASED_NETWORKS[0])))
    assert read_weights(Path("again.weights")) == old
