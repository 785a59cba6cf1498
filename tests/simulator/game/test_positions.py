"""Positions and records: written, read back, and refused when they break the rules."""

import copy
import json
import random
import re
from pathlib import Path

import numpy as np
import pytest

from simulator.engine.cards import CARD_NAMES, CARDS, FOLLOWER, ROWS
from simulator.engine.phases import OVER
from simulator.engine.state import SEAT, TABLE
from simulator.errors import InputError
from simulator.game.position import Position, counts_of
from simulator.game.position_file import (
    EXAMPLE,
    observation_toml,
    parse_observation,
    read_observation,
)
from simulator.game.reconstruction import position_of
from simulator.game.verification import MAX_BYTES, read_record, verified
from simulator.rules.loading import load_rules
from simulator.toolkit.helpers import laid_card, laid_count, unseen
from tests.observing import observed
from tests.support import BASIC, ROOT, match_of, records_of, turns_of

STORED = ROOT / "tests" / "stored"
EDITIONS = [
    BASIC,
    load_rules("full", {"play.face_down": 2, "play.reveal_leftovers": True, "name": "Odd"}),
    load_rules("full", {"play.clear_rows": True, "scoring.catch_up": 7, "deal.dealer": "rotate"}),
    load_rules("basic", {"play.face_down": 9, "deal.head_starts": [[4], [], [3, 1], []]}),
]
SETTINGS = [(rules, size) for rules in EDITIONS for size in (2, 3, 4, 5)]


def test_a_position_has_the_cards_of_its_match():
    (record,) = records_of(match_of("random", "random", seed=3), 1, start=8)
    (position := Position.shuffled(BASIC, 2, seed=3, number=8)).play()
    hands = [[CARD_NAMES[card] for card in hand] for hand in position.dealt]
    assert hands == record["rounds"][0]["hands"]


def test_a_position_takes_its_choices_and_no_others():
    for position in turns_of(match_of("random", "random"), rounds=1):
        before, accepted = (position.made, position.game["table"].tobytes()), []
        for move in range(-2, (FOLLOWER + 2) * ROWS):
            if move in position.choices():
                position.copy().step(move)
                accepted.append(move)
            else:
                with pytest.raises(InputError, match=r"holds no|own row|already|no move"):
                    position.step(move)
        assert accepted == position.choices()
        assert (position.made, position.game["table"].tobytes()) == before


def knowledge(position):
    view = position.view()
    # Scratch, what only scoring uses, and what is compared below in the form that players get.
    apart = "rules memory _rule_context _stream _moves _take _herds _params _choices_left"
    apart += " _points _scoring_herds _laid _unshown _cleared"
    fields = sorted({*TABLE.names, *SEAT.names} - set(apart.split()))
    return {name: np.array(getattr(view, name)).tolist() for name in fields} | {
        "laid": sorted(laid_card(view, index) for index in range(laid_count(view))),
        "unseen": [unseen(view, card) for card in range(CARDS)],
    }


@pytest.mark.parametrize(("rules", "size"), SETTINGS)
def test_a_real_position_survives_being_written_and_read(rules, size):
    for turn, position in enumerate(turns_of(match_of(*["random"] * size, rules=rules), size, 99)):
        if turn % 5 == 0:
            observation = parse_observation(observation_toml(observed(position)), rules)
            assert observation == observed(position)
            assert knowledge(position_of(observation)) == knowledge(position)


def mangled_text(text, rng):
    """Drops, doubles or replaces one card or number."""
    found = rng.choice([*re.finditer(r'"[^"]*"|\d+', text)])
    others = ['"?"', f'"?{rng.randint(0, 6)}"', f'"follower-{rng.randint(0, 6)}"', "[]", "-1"]
    others += [f'"{mark}{rng.choice(CARD_NAMES)}"' for mark in ("", "?")]
    others += ['""', f"{found[0]}, {found[0]}", str(rng.randint(0, 12)), "400", str(2**64)]
    return text[: found.start()] + rng.choice(others) + text[found.end() :]


def assert_plays_out(position):
    """Every card is there once at most, and the game reaches its end."""
    rules, game, table = position.table.rules, position.game, position.table
    dealt = rules.opening + (table.round + 1) * table.players * rules.hand
    lying = [piece.card for row in position.rows for piece in row if piece.card != FOLLOWER]
    cards = counts_of(position.rules, [*lying, *game["pile"][dealt : rules.deck.sum()]])
    assert (cards + game["seats"]["hand"].sum(axis=0)[: len(cards)] <= rules.deck).all()
    assert table._unshown.min() >= 0
    while position.phase != OVER:
        position.play(position.choices()[-1])


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_mangled_position_is_refused_or_is_a_game(rules):
    rng, refused = random.Random(0), []
    for position in turns_of(match_of(*["random"] * 3, rules=rules), rounds=99):
        text = mangled_text(observation_toml(observed(position)), rng)
        try:
            built = position_of(parse_observation(text, rules))
        except InputError:
            refused.append(text)
        else:
            assert_plays_out(built)
    assert 70 < len(refused) < 144


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"red-1"', '"red-3", "red-3"', "red-3 appears 4 times"),
        ('["blue-animal"]', '["blue-animal", "follower-1"]', "Seat 1 has 2 followers"),
        ("hand = [", 'hand = ["red-1", "red-1", "red-1", ', "hand of seat 2 has 6 cards"),
        ("hand = [", 'hand = ["red-1", "red-1", ', "does not fit the turn.*seat 2"),
        (', "?1"', "", "face-down card of seat 1"),
        ('"?blue-3"', '"blue-3"', "face-down card of seat 2"),
        ('"?blue-3"', '"?2"', "Name your face-down card"),
        ('"yellow-2"', '"blue-2"', "blue-2 cannot lie face up in the yellow row"),
        ('"?3"', '"?3", "?"', 'bare "\\?"'),
        ('"follower-1"', '"follower-4"', "from 1 to 3"),
        ("round = 3", "round = 9", "round must be .* from 1 to 8"),
        ("green = 2", "green = 14", "green-animal appears"),
        ("unknown = 2", "unknown = 30", "more cards than have been dealt"),
        ('"green-2", "blue', '"gren-2", "blue', "hand: Unknown card.*green-2"),
        ("[61, 48, 55]", "[61, 48]", "3 numbers"),
        ("format = 1", "format = 2", "Upgrade"),
        ("seat = 2", "", "lacks seat"),
        ("[herds]", "[herd]", "Unknown key"),
        (re.search(r"(?s)\[herds\].*?\n\n", EXAMPLE)[0], "", r"lacks \[herds\]"),
        ("[rows]", "[rows]\nlast_follower = 1", "last_follower must stand at the top"),
        ("yellow = [", "yelow = [", "Did you mean 'yellow'"),
        ("3 = { green = 2 }", "3 = 2", "herds.3 cannot be 2"),
        ("3 = { green = 2 }", "3 = { green = 2.5 }", "herds.3.green cannot be 2.5"),
        ("# last_follower = 1", "last_follower = 3", "seat 3"),
        ("# A position", "#" * 100_000, "larger than the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_an_impossible_position_is_named(old, new, named):
    assert old in EXAMPLE
    Path("mine.toml").write_text(EXAMPLE.replace(old, new))
    with pytest.raises(InputError, match=named):
        read_observation(Path("mine.toml"), BASIC)


def test_a_position_is_read_as_people_type_it():
    typed = EXAMPLE.replace('"red-2"', '" Red 2"').replace('"blue-city"', "“CITY blue”")
    typed = typed.replace('"follower-1"', '"Follower 1"').replace("?blue-3", "? blue3")
    typed = typed.replace("[rows]\nyellow", "[Rows]\nYellow").replace("seat = 2", 'seat = "2"')
    typed = typed.replace('["red-3", "dragon"]', '"red 3; Fairy"').replace("\n3 = {", "\nseat3 = {")
    Path("mine.toml").write_bytes(typed.replace("\n", "\r\n").encode("utf-16"))
    assert read_observation(Path("mine.toml"), BASIC) == parse_observation(EXAMPLE, BASIC)


@pytest.mark.parametrize(("rules", "size"), SETTINGS)
def test_a_record_is_read_back_alone(rules, size):
    (record,) = records_of(match_of("balanced", *["random"] * (size - 1), rules=rules), 1, start=1)
    game = verified(json.loads(json.dumps(record)), BASIC)
    assert game.scores == record["totals"]
    assert (game.rules.values, game.rules.named) == (rules.values, rules.named)
    assert game.names.index("balanced") == record["lineup"].index(0)


def leaves(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))


def test_no_mangled_record_gets_past():
    (record,) = records_of(match_of("balanced", "random", rules=EDITIONS[2]), 1)
    paths = [p for key in ("rounds", "cities", "totals") for p in leaves(record[key], (key,))]
    rng = random.Random(0)
    for *parents, last in rng.sample(paths, 250):
        holder = mangled = copy.deepcopy(record)
        for key in parents:
            holder = holder[key]
        others = [None, "red", "red-3", "up", 0, 1, 999, [], {}, [[]], 1.5]
        holder[last] = rng.choice([each for each in others if each != holder[last]])
        with pytest.raises(InputError):
            verified(mangled, BASIC)


def test_a_record_passes_on_only_what_was_checked():
    (record,) = records_of(
        match_of("random", "random", rules=load_rules(BASIC, ["deal.rounds=1"])), 1
    )
    padded = copy.deepcopy(record)
    padded["rounds"][0]["takes"][0]["points"]["gift"] = 1000
    padded["rounds"][0]["moves"][1]["seat"] = 1.0
    assert json.dumps(verified(padded, BASIC).record()) == json.dumps(record)
    with pytest.raises(InputError, match="Players 1 cannot be"):
        verified(record | {"players": ["\ud800", "b"]}, BASIC)


def test_a_broken_record_names_the_move():
    (record,) = records_of(match_of("random", "random"), 1)
    played = record["rounds"][2]
    played["takes"][1]["points"]["persons"] += 1
    with pytest.raises(InputError, match="Round 3, take of seat 2, points, persons: it has"):
        verified(record, BASIC)
    absent = next(name for name in CARD_NAMES if name not in played["hands"][played["dealer"]])
    played["moves"][3] = {"seat": played["dealer"], "card": absent, "row": "red", "face": "up"}
    with pytest.raises(InputError, match=f"Round 3, move 4 .* holds no {absent}"):
        verified(record, BASIC)
    with pytest.raises(InputError, match="format 2"):
        verified(record | {"format": 2}, BASIC)


@pytest.mark.parametrize(
    ("text", "named"),
    [("", "no record"), ("[" * 9999, "no record"), (" " * (MAX_BYTES + 1), "larger than")],
    ids=["empty", "deep", "large"],
)
def test_a_file_without_a_record_is_refused(text, named):
    Path("game.json").write_text(text)
    with pytest.raises(InputError, match=named):
        read_record(Path("game.json"))


def test_stored_positions_and_records_open():
    observation = read_observation(STORED / "table-1" / "position.toml", BASIC)
    assert (observation.turns, observation.forgotten, observation.chests[0][-1]) == (
        [3, 2, 2],
        19,
        2,
    )
    assert verified(read_record(STORED / "table-1" / "record.json"), BASIC).start.rules.changes
    without_format = read_record(STORED / "format-1" / "records.jsonl", game=1)
    assert verified(without_format, load_rules("full")).names == ["player 2", "player 1"]
    with pytest.raises(InputError, match=r"Round \d.*give them with --rules"):
        verified(without_format, BASIC)
