"""`balanced` judges by the rules in force."""

import pytest

from simulator.engine.cards import ANIMAL, CARDS, PERSON_VALUE, ROWS
from simulator.players.helpers import card_effect, take_points
from simulator.rules_file import load_rules
from strategies.judgement import notes
from strategies.judgement.valuation import gains, survey
from strategies.training.roster import identity
from tests.support import match_of, tally_of, turns_of

SURE_POINTS_ONLY = "balanced:animals=0,cities=0,hidden=0"
NO_ANIMAL_POINTS = {"scoring.animals": [0], "scoring.lone_animal_joker": 0}


def views(text, changes, rounds=2):
    match = match_of(*[text] * 3, rules=load_rules("basic", changes))
    return (each.view(params=match.lineup[0].params) for each in turns_of(match, rounds=rounds))


@pytest.mark.parametrize(("times", "cap"), [(0, 0), (1, 0), (3, 0), (0, 9), (2, 9)])
def test_persons_are_worth_what_they_score(times, cap):
    limits = {"scoring.person_multiplier": times, "scoring.person_cap": cap}
    for view in views(SURE_POINTS_ONLY, limits | NO_ANIMAL_POINTS):
        rows = survey(view)
        assert rows.mine.values.tolist() == [take_points(view, row) for row in range(ROWS)]
        for card in (card for card in range(0, CARDS, 6) if PERSON_VALUE[card]):
            effects = [card_effect(view, card, row) for row in range(ROWS)]
            assert gains(view, rows, notes.MINE, card).values.tolist() == effects


def test_with_no_weight_on_persons_their_scoring_changes_no_move():
    def points(changes):
        blind = ["balanced:persons=0"] * 3
        return tally_of(*blind, games=60, rules=load_rules("basic", changes))["points"][:, 1:]

    assert points({}).tolist() == points({"scoring.person_cap": 1}).tolist()


def test_a_short_game_leaves_herds_less_time_to_grow():
    def first_animal(rounds):
        survey(view := next(views("balanced:animals=1,foresight=1", {"deal.rounds": rounds})))
        return notes.worth(view, notes.MINE, ANIMAL, notes.FIRST)

    # 3 now. Later 2.5 more, at each of my 3 cards of its colour, if their round is played.
    assert [first_animal(rounds) for rounds in (1, 3, 8)] == [3, 3 + 7.5 * 2 / 8, 3 + 7.5 * 7 / 8]


def test_where_sets_do_not_pay_remembering_the_chests_changes_nothing():
    rules = load_rules("basic", {"scoring.cities": [30, 15, 6, 2]})
    careful, forgetful = (
        tally_of(player, "balanced", "balanced", games=240, rules=rules)["points"].tolist()
        for player in ("balanced", "balanced:recall=0")
    )
    assert careful == forgetful


def test_the_persons_weight_enters_seeds_only_when_it_is_used():
    usual, blind = match_of("balanced", "balanced:persons=0").lineup
    assert "persons" not in identity(usual)[1]
    assert identity(blind)[1]["persons"] == 0
