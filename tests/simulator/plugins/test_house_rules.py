"""Scoring rules from plug-ins."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest

import cardcassonne
from cardcassonne import InputError, RunError, card_effect, load_rules, take_points
from simulator.engine.cards import CARD_NAMES, ROWS
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.game.verification import verified
from simulator.matches.context import MatchContext
from tests import reference
from tests.simulator.engine.test_engine import check_against_reference
from tests.support import EXAMPLES, match_of, played, records_of, turns_of, typed, write_plugin

FAMILY = EXAMPLES / "family.py"


def under(*entries, preset="basic"):
    return load_rules(preset, {"scoring.house_rules": list(entries)})


def family(players, seat, row, cards):
    return 8 * ({"1", "2", "3"} <= {card.split("-")[1] for card in cards})


def upkeep(players, seat, row, cards):
    return -12 * max(0, len(cards) - 4)


def test_the_examples_agree_with_the_reference_alone_and_together():
    plugins, lineup = [FAMILY, EXAMPLES / "upkeep.py"], ["greedy", "balanced", "random"]
    for entries, house_rule in [
        (["Family:points=8"], family),
        (["upkeep", "family:points=8"], lambda *take: family(*take) + upkeep(*take)),
    ]:
        match = match_of(*lineup, rules=under(*entries, preset="full"), plugins=plugins)
        assert not MatchContext(match).notices
        for record in records_of(match, 10):
            check_against_reference(record, match.rules, lineup, house_rule=house_rule)
            verified(record, match.rules)


@pytest.mark.parametrize("extra", ["", "object()"], ids=["compiled", "interpreted"])
def test_a_rule_sees_its_owner_and_the_table_before_any_take_is_scored(extra):
    path = write_plugin(f"""
        @house_rule
        def mine(view, take):
            {extra}
            seen = view.scores.sum() % 7 + view.herds.sum() + view.chests[view.seat].sum()
            return seen * view.seat - view.follower_rows[view.seat] - take[BONUS_JOKER]
    """)

    def mine(players, seat, row, cards):
        herds = sum(sum(each.herds.values()) for each in players)
        seen = sum(each.score for each in players) % 7 + herds + len(players[seat].chest)
        return seen * seat - reference.COLOURS.index(row) - cards.count("bonus-joker")

    lineup = ["greedy", "random", "random"]
    match = match_of(*lineup, rules=under("mine"), plugins=[path])
    assert len(MatchContext(match).notices) == bool(extra)
    for record in records_of(match, 2):
        check_against_reference(record, match.rules, lineup, house_rule=mine)


def test_players_see_a_rule_coming():
    face_up = load_rules("basic", {"play.face_down": 0})
    editions = (face_up.changed({"scoring.house_rules": "family:points=8"}), face_up)
    matches = [match_of("random", "random", rules=each, plugins=[FAMILY]) for each in editions]
    pairs = zip(*(turns_of(match, rounds=8) for match in matches), strict=True)
    effects = set()
    for ruled, plain in ((one.view(), other.view()) for one, other in pairs):
        for row in range(ROWS):
            cards = [CARD_NAMES[card] for card in np.flatnonzero(ruled.rows[row])]
            bonus = family(None, 0, row, cards)
            assert take_points(ruled, row) == take_points(plain, row) + bonus
            for card in range(row * 5, row * 5 + 3):
                effect = family(None, 0, row, [*cards, CARD_NAMES[card]]) - bonus
                assert card_effect(ruled, card, row) == card_effect(plain, card, row) + effect
                effects.add((bonus, effect))
    assert effects == {(0, 0), (0, 8), (8, 0)}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 // (view.round - 2)", "ZeroDivisionError: .* .mine.py, line 5"),
        ("return 2.5", "returned 2.5, .* whole number"),
        ("return 10**9", "within ±"),
        ("take[0] = 9", "read-only"),
        ("return view.hand[0]", "no field 'hand'"),
    ],
)
def test_a_fault_names_the_rule_and_not_the_player_who_asked_it(body, cause):
    path = write_plugin(f"""
        @house_rule
        def mine(view, take):
            {body}
    """)
    with pytest.raises(
        RunError, match=f"The house rule mine failed in game 0: .*{cause}"
    ) as caught:
        played("greedy", path, rules=under("mine"))
    words = shlex.split(str(caught.value).split("with: cardcassonne ")[1])
    assert words[3:7] == ["--set", 'scoring.house_rules=["mine"]', "--plugin", "mine.py"]
    rules = match_of("random", "random", rules=under("mine"), plugins=[path]).rules
    game = Game(Position.shuffled(rules, 2))
    with pytest.raises(RunError, match=f"The house rule mine failed: .*{cause}"):
        while True:
            game.step(game.legal_moves()[0])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("famly", "is not loaded. Add --plugin .* Did you mean 'family'"),
        ("family:pts=3", "Unknown family parameter 'pts'"),
        ("family:points=2.5", "points must be a whole number from 0 to 50"),
        ("family:8", "not NAME=VALUE"),
    ],
)
def test_a_bad_entry_is_a_clear_error(entry, message):
    with pytest.raises(InputError, match=message):
        typed(["rules", "--set", f'scoring.house_rules=["{entry}"]', "--plugin", str(FAMILY)])


def test_a_rules_file_whose_plugin_is_not_loaded_says_so():
    with pytest.raises(InputError, match=r"Family edition: .*'family' is not loaded"):
        cardcassonne.run(["random", "random"], rules=EXAMPLES / "family.toml")
    listing = typed(f"rules --rules {EXAMPLES / 'family.toml'} --plugin {FAMILY} --json")
    assert json.loads(listing)["values"]["scoring.house_rules"] == ["family:points=10"]


def test_a_rules_code_and_values_are_part_of_the_key():
    def key(body, entry):
        source = f"@house_rule(n=Parameter(1, 0, 9))\ndef mine(view, take): return {body}"
        return match_of("random", "random", rules=under(entry), plugins=[write_plugin(source)]).key

    assert key("1", "mine") == key("1  # one", "mine:n=1")
    assert len({key("1", "mine"), key("2", "mine"), key("1", "mine:n=2")}) == 3


def test_a_rule_may_import_late_where_python_steps_the_game():
    path = write_plugin("@house_rule\ndef mine(view, take):\n    import toll\n    return toll.DUE")
    for due in (1, 2):
        Path("toll.py").write_text(f"DUE = {due}")
        (record,) = records_of(match_of("random", "random", rules=under("mine"), plugins=[path]), 1)
        assert record["rounds"][0]["takes"][0]["points"]["house"] == due
