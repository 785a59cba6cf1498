"""`balanced` judges by the rules in force."""

import pytest

from simulator.engine.cards import ANIMAL, CARDS, FOLLOWER, PERSON_VALUE, ROWS
from simulator.engine.turns import is_astray
from simulator.matches.match import Match
from simulator.matches.statistics import share
from simulator.rules.loading import load_rules
from simulator.toolkit.helpers import card_effect, legal_moves, take_points
from strategies.builtin.registry import CLEARED
from strategies.heuristic import notes
from strategies.heuristic.valuation import gains, survey
from strategies.training.tuned_players import Role
from tests.support import BASIC, EXAMPLES, match_of, runner, tally_of, turns_of

UPKEEP = EXAMPLES / "upkeep.py"
SURE_POINTS_ONLY = "balanced:animals=0,cities=0,hidden=0"
NO_ANIMAL_POINTS = {"scoring.animals": [0], "scoring.lone_animal_joker": 0}


def views(text, changes, plugins=(), rounds=2):
    match = match_of(*[text] * 3, rules=load_rules("basic", changes), plugins=plugins)
    return (each.view(params=match.lineup[0].params) for each in turns_of(match, rounds=rounds))


@pytest.mark.parametrize(("times", "cap"), [(0, 0), (1, 0), (3, 0), (0, 9), (2, 9)])
def test_persons_are_worth_what_they_score(times, cap):
    limits = {"scoring.person_multiplier": times, "scoring.person_cap": cap}
    for view in views(SURE_POINTS_ONLY, limits | NO_ANIMAL_POINTS):
        rows = survey(view)
        assert rows.mine.values.tolist() == [take_points(view, row) for row in range(ROWS)]
        for card in (card for card in range(0, CARDS, 6) if PERSON_VALUE[card]):
            effects = [card_effect(view, card, row) for row in range(ROWS)]
            assert gains(view, rows, card)[0].values.tolist() == effects


def test_with_no_persons_their_scoring_changes_no_move():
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


def test_the_tuning_for_cleared_rows_beats_the_usual_one_there():
    usual = match_of("balanced", "balanced").lineup[0].but().argument
    rules = load_rules("basic", CLEARED | {"scoring.bonus_joker": 9})
    assert share(tally_of("balanced", usual, games=2400, rules=rules), 0).low > 0.6


def test_a_player_blind_to_persons_has_tunings_of_its_own():
    untuned, *hosts = match_of("balanced:persons=0", *["balanced"] * 3).lineup
    tuned = Role("balanced", BASIC, 4, persons=0).start(0)
    matches = [Match(BASIC, [each, *hosts], 0) for each in (untuned, tuned)]
    before, after = (share(tally, 0) for tally in runner().play(matches, 1200))
    assert tuned.params["persons"] == 0
    assert after.low > before.high


@pytest.mark.parametrize("stray_card", [0, 10])
def test_a_plug_ins_rule_is_worth_what_it_scores(stray_card):
    changes = {"scoring.stray_card": stray_card}
    changes |= NO_ANIMAL_POINTS | {"scoring.cities": [0]}
    plain = views("balanced:hidden=0", changes)
    changes = changes | {"scoring.house_rules": ["upkeep:free=2"]}
    housed = views("balanced:hidden=0", changes, [UPKEEP])
    effects = set()
    for without, view in zip(plain, housed, strict=True):
        bonuses = [take_points(view, row) - take_points(without, row) for row in range(ROWS)]
        assert (survey(view).mine - survey(without).mine).values.tolist() == bonuses
        for card, row in (divmod(move, ROWS) for move in legal_moves(view).tolist()):
            if card != FOLLOWER:
                effect = card_effect(view, card, row) - card_effect(without, card, row)
                effects.add(effect)
                mine = [gains(each, survey(each), card)[0][row] for each in (view, without)]
                is_cashed = stray_card and is_astray(card, row)
                assert is_cashed or mine[0] - mine[1] == effect
    assert effects == {0, -12}


def test_under_a_rule_that_costs_points_the_players_keep_their_order():
    rules = {"rules": load_rules(EXAMPLES / "upkeep.toml"), "plugins": [UPKEEP]}
    assert share(tally_of("greedy", "random", games=240, **rules), 0).low > 0.6
    assert share(tally_of("balanced", "greedy", games=240, **rules), 0).low > 0.65
    assert share(tally_of("search:budget=60", "balanced", games=60, **rules), 0).value > 0.5
