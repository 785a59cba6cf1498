"""One game, written in different ways, has the same scores and is played alike."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.engine.phases import OVER, TURN, default_choice
from simulator.engine.state import GAME
from simulator.game.verification import verified
from simulator.matches.context import MatchContext
from simulator.matches.statistics import lead, share
from simulator.native.record_view import rebound
from simulator.toolkit import ROWS, end_gain
from simulator.toolkit.determinization import determinize
from strategies.builtin.balanced import balanced
from strategies.heuristic import notes
from strategies.heuristic.valuation import survey
from tests import spellings as rule
from tests.spellings import spellings
from tests.support import BASIC, match_of, records_of, tally_of, turns_of

HERDERS = ("animals", "learned:cities=0")
BUILDERS = ("cities", "learned:animals=0")


def same_deal(first, rules, size, seed):
    """The beginning of a game with the deal of the first, and each card's number in this one."""
    position = MatchContext(match_of(*["random"] * size, rules=rules, seed=seed)).position(0)
    decks = [each.game["table"]["rules"]["deck"] for each in (first, position)]
    number = np.arange(len(decks[0]))
    number[decks[0] > decks[1]] = np.flatnonzero(decks[0] < decks[1])
    position.game["pile"] = number[first.game["pile"]]
    for name in ("rows", "_unshown"):
        counts = position.game["table"][name]
        counts[:] = 0
        np.add.at(counts.T, number, first.game["table"][name].T)
    return position, number


@pytest.mark.parametrize("what", range(rule.MOST_CITIES + 1))
@settings(max_examples=6)
@given(points=st.integers(1, 30), size=st.integers(2, 5), seed=st.integers(0, 10**6))
def test_the_same_moves_give_the_same_final_scores(what, points, size, seed):
    ways, chance = list(spellings(what, points).values()), np.random.default_rng(seed)
    first = MatchContext(match_of(*["random"] * size, rules=ways[0], seed=seed)).position(0)
    others = [same_deal(first, rules, size, seed) for rules in ways[1:]]
    for position in (first, *(position for position, _ in others)):
        position.play()
    while first.phase != OVER:
        is_turn = first.phase == TURN
        choice = chance.choice(first.choices()) if is_turn else default_choice(first.table)
        first.play(choice)
        for position, number in others:
            position.play(number[choice // ROWS] * ROWS + choice % ROWS if is_turn else choice)
    for position, _ in others:
        assert position.phase == OVER
        assert position.table.scores.tolist() == first.table.scores.tolist()


def moves_of(player, rules):
    records = records_of(match_of(*[player] * 3, rules=rules), 4)
    return [each["moves"] for record in records for each in record["rounds"]]


@pytest.mark.parametrize("what", [rule.CITIES, rule.SETS, rule.MOST_CITIES, rule.MARKETS])
@pytest.mark.parametrize("herder", HERDERS)
def test_what_any_rule_pays_for_cities_changes_no_move_of_a_herder(herder, what):
    for way, rules in spellings(what, 9).items():
        assert moves_of(herder, rules) == moves_of(herder, spellings(what, 1)[way]), way


@pytest.mark.parametrize("what", [rule.ANIMALS, rule.HERDS])
@pytest.mark.parametrize("builder", BUILDERS)
def test_what_any_rule_pays_for_animals_changes_no_move_of_a_builder(builder, what):
    for way, rules in spellings(what, 9).items():
        assert moves_of(builder, rules) == moves_of(builder, spellings(what, 1)[way]), way


@pytest.mark.parametrize("player", ["balanced", "cities", "learned", "learned:cities=1.5"])
def test_a_flat_bonus_for_cities_is_played_as_the_table_that_pays_it(player):
    """Rounding may change a close call, and all that follows it in that game."""
    table, *others = (moves_of(player, each) for each in spellings(rule.CITIES, 6).values())
    assert table != moves_of(player, BASIC)
    for moves in others:
        assert sum(one == other for one, other in zip(moves, table, strict=True)) > len(table) / 2


@pytest.mark.parametrize(("player", "blind"), [("balanced", "animals"), ("learned", HERDERS[1])])
def test_an_end_rule_that_costs_points_is_avoided(player, blind):
    rules = spellings(rule.SETS, 1)["end rule"].changed(
        {"scoring.house_rules": f"at_the_end:what={rule.CITIES},points=-12"}
    )
    assert share(tally_of(player, *[blind] * 3, games=360, rules=rules), 0).low > 0.25


def test_end_gain_is_what_a_row_adds_and_leaves_the_table_as_it_was():
    rules = spellings(rule.ANIMALS, 7)["end rule"].changed({"play.face_down": 0})
    for position in turns_of(match_of("random", "random", rules=rules)):
        view, before = position.view(), position.table.herds.copy()
        animals = [view.rows[row, rule.card_of(row, rule.ANIMAL)] for row in range(ROWS)]
        assert [end_gain(view, row) for row in range(ROWS)] == [7 * each for each in animals]
        assert (position.table.herds == before).all()


def test_new_animals_make_a_herd_as_promising_as_printed_ones():
    def first_animal(rules):
        match = match_of("balanced", "balanced", rules=rules)
        survey(view := next(turns_of(match)).view(params=match.lineup[0].params))
        return notes.worth(view, notes.MINE, rule.ANIMAL, notes.FIRST)

    as_new_cards = spellings(rule.ANIMALS, 0)["new card"]
    assert first_animal(as_new_cards) == first_animal(BASIC.changed({"deck.animal_jokers": 0}))


@pytest.mark.parametrize("way", ["table", "end rule"])
def test_a_first_lead_in_a_majority_is_not_taken_for_its_prize(way):
    """Players who ask an end rule only what it would pay now give the herder a lead of 22."""
    rules = spellings(rule.MOST_CITIES, 20)[way]
    tally = tally_of(HERDERS[1], BUILDERS[1], "learned", "learned", games=1800, rules=rules)
    assert lead(tally, [0], [1]).value == pytest.approx(0.11, abs=0.05)


def test_sampling_the_next_round_leaves_the_table_as_it_was():
    rules = spellings(rule.MOST_CITIES, 20)["end rule"].changed(
        {"cards.ox.per_colour": 1, "cards.ox.animals": 2, "cards.ox.sets": [1, 5]}
    )
    (record,) = records_of(match_of("balanced", "learned", rules=rules), 1)
    assert verified(record, rules, named=True).scores == record["totals"]


@pytest.mark.parametrize("way", ["house rule", "end rule"])
def test_a_rollout_knows_what_its_player_has_planned_and_nothing_else(way):
    match = match_of("balanced", "balanced", rules=spellings(rule.CITIES, 6)[way])
    for position in turns_of(match):
        view = position.view(params=match.lineup[0].params)
        worth, move = survey(view).mine, balanced(view)
        (game,) = np.full(GAME.itemsize, 255, np.uint8).view(GAME)  # every float is NaN
        determinize(game, view._table, view._seat, 0)
        in_rollout = rebound(view, game["table"], game["seats"][view.seat])
        assert np.isfinite(in_rollout._extras).all()
        assert balanced(in_rollout) == move
        again = survey(in_rollout).mine
        assert [again[row] for row in range(ROWS)] == [worth[row] for row in range(ROWS)]
