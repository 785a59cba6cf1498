"""What every strategy must do, and how strong the built-ins are."""

import numpy as np
import pytest

from simulator.engine.cards import CARD_NAMES, CARDS, COLOUR_NAMES, FOLLOWER, NONE
from simulator.engine.state import SEAT, TABLE
from simulator.matches.statistics import share
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.loading import load_rules
from simulator.rules.rule_set import PRESETS
from simulator.toolkit import helpers
from strategies.builtin.registry import BUILT_IN, setting, shipped
from tests import reference
from tests.support import match_of, records_of, tally_of, turns_of

QUICK = {"search": "search:budget=30", "analyst": "analyst:budget=30"}
ODD_RULES = load_rules("full", {"play.face_down": 2, "play.reveal_leftovers": True})


def shuffle_hidden(game, rng):
    """Deals again every card that the player to move cannot see."""
    table, rules = game["table"], game["table"]["rules"]
    rivals = [game["seats"][seat] for seat in range(table["players"]) if seat != table["_mover"]]
    dealt = rules["opening"] + (table["round"] + 1) * table["players"] * rules["hand"]
    hands = [np.repeat(np.arange(len(each["hand"])), each["hand"]) for each in rivals]
    laid = [each["_laid"][: each["_laid_count"], 0] for each in rivals]
    places = [*hands, *laid, game["pile"][dealt : rules["deck"].sum()]]
    cards = iter(rng.permutation(np.concatenate(places)))
    for place in places:
        place[:] = [next(cards) for _ in place]
    for rival, hand in zip(rivals, hands, strict=True):
        rival["hand"] = np.bincount(hand, minlength=len(rival["hand"]))
        rival["_held"] = rival["_held"] & 1 << FOLLOWER | sum(1 << int(card) for card in set(hand))


def everything_in(view):
    fields = [
        name for name in (*TABLE.names, *SEAT.names) if name not in ("rules", "_rule_context")
    ]
    return [np.array(getattr(view, name)).tolist() for name in fields]


@pytest.mark.parametrize("name", BUILT_IN)
def test_hidden_cards_change_neither_view_nor_move(name):
    match, rng = match_of(*[QUICK.get(name, name)] * 3), np.random.default_rng(0)
    for position in turns_of(match):
        real, shuffled = position.copy(), position.copy()
        shuffle_hidden(shuffled.game, rng)
        assert real.game["pile"].tolist() != shuffled.game["pile"].tolist()
        assert everything_in(real.view()) == everything_in(shuffled.view())
        assert real.decided() == shuffled.decided()


@pytest.mark.parametrize("name", ["random", "greedy", "balanced", "learned"])
def test_a_strategy_moves_alike_compiled_and_interpreted(name):
    match = match_of(*[name] * 4, rules=ODD_RULES)
    player = match.lineup[0]
    for position in turns_of(match):
        interpreted = player.strategy(position.copy().view(params=player.params))
        assert position.copy().decided() == interpreted


def named(counts):
    return [name for name, count in zip(CARD_NAMES, counts, strict=False) for _ in range(count)]


@pytest.mark.parametrize("rules", [load_rules(), ODD_RULES])
def test_helpers_agree_with_the_reference(rules):
    match = match_of("random", "random", "random", rules=rules)
    for position in turns_of(match, rounds=4):
        view = position.view()
        hand, waits = named(view.hand), view.follower_rows[view.seat] == NONE
        legal = reference.legal_moves(rules, 0, hand, view.rules.hand - len(hand), waits)
        assert [
            (CARD_NAMES[move // 4], COLOUR_NAMES[move % 4]) for move in helpers.legal_moves(view)
        ] == [
            (each.get("card", "follower"), each.get("row", each.get("follower"))) for each in legal
        ]
        laid = [helpers.laid_card(view, index) for index in range(helpers.laid_count(view))]
        for row, colour in enumerate(COLOUR_NAMES):
            player = reference.Player()
            player.herds = dict(zip(COLOUR_NAMES, view.herds[view.seat].tolist(), strict=True))
            mine = [
                CARD_NAMES[card] for card, lies_in, owner in laid if (lies_in, owner) == (row, NONE)
            ]
            reference.score_take(rules, player, colour, named(view.rows[row]) + mine)
            assert helpers.take_points(view, row) == player.score
        face_down = view.face_down.sum() + view.face_down_taken.sum() - len(laid)
        pile = 120 - (view.round + 1) * 15
        in_hands = view.cards_left.sum() - len(hand)
        assert (
            sum(helpers.unseen(view, card) for card in range(CARDS)) == pile + in_hands + face_down
        )


@pytest.mark.parametrize(("recall", "low", "high"), [(0, 0, 0), (0.5, 0.3, 0.7), (1, 1, 1)])
def test_recall_is_the_part_of_the_chests_remembered(recall, low, high):
    *_, position = turns_of(match_of(*[f"random:recall={recall}"] * 4), rounds=5)
    remembered = position.game["seats"]["chests"].sum() / 4 / position.game["chests"].sum()
    assert low <= remembered <= high


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("recall", [0, 1])
def test_open_chests_are_seen_whatever_the_recall(recall, is_open):
    rules = load_rules("basic", {"play.open_chests": is_open})
    *_, position = turns_of(match_of(*[f"random:recall={recall}"] * 4, rules=rules), rounds=5)
    seen = position.game["seats"]["chests"][0]
    known = reference.remembered(rules, position.game["chests"].tolist(), recall)
    assert position.game["chests"].any()
    assert (seen.tolist() if seen.any() else []) == known


@pytest.mark.parametrize(
    ("player", "others", "least"),
    [
        ("balanced", "random", 0.99),
        ("balanced", "greedy", 0.95),
        ("balanced", "persons", 0.65),
        ("balanced", "balanced:persons=0", 0.65),
        ("greedy", "random", 0.9),
    ],
)
def test_each_player_beats_simpler_ones_by_far(player, others, least):
    assert share(tally_of(player, *[others] * 3, games=2400), 0).low > least


def test_search_beats_balanced():
    assert share(tally_of("search:budget=150", *["balanced"] * 3, games=120), 0).low > 0.33


@pytest.mark.parametrize(("name", "table"), [("animals", "cities"), ("cities", "animals")])
def test_a_specialist_is_blind_to_the_other_table(name, table):
    def moves(rules):
        records = records_of(match_of(name, name, rules=rules), 5)
        return [each["moves"] for record in records for each in record["rounds"]]

    assert moves(load_rules()) == moves(load_rules("basic", {f"scoring.{table}": "x7"}))


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("size", TABLE_SIZES)
def test_tunings_ship_for_every_preset_and_size(preset, size):
    tunings = shipped()[setting(load_rules(preset), size)]
    assert {"balanced", "persons"} < set(tunings)
    assert [len({str(each) for each in tunings[name]}) for name in ("animals", "cities")] == [4, 4]
    assert not any("recall" in each for values in tunings.values() for each in values)
