"""Rescoring, against real games of players who pay no heed to the scoring."""

from dataclasses import replace

import numpy as np
import pytest

from simulator.matches.rescoring import ListedGames, prices
from simulator.matches.statistics import score, share
from tests.support import BASIC, MONASTERIES, match_of, runner

NO_CHOICES = {"deck.animal_jokers": 0}  # a joker's herd depends on the table


def listed(rules, games=240, jobs=1):
    match = match_of("random", "random", "random", rules=rules, listed=True)
    return runner(jobs).play([match], games)[0]


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        (BASIC, {"scoring.cities": [3, 9, 24, 48]}),
        (BASIC, {"scoring.animals": [1, 2, 5, 9, 14], "scoring.bonus_joker": 0}),
        (BASIC.changed({"scoring.herds": "all"}), {"scoring.animals": [2, 9, 30]}),
        (BASIC, {"deal.head_starts": [[], [5, 2], [], []]}),
        (BASIC, {"players.3.scoring.bonus_joker": 25, "players.2.scoring.bonus_joker": 1}),
        (MONASTERIES, {"cards.robber.points": 3}),
    ],
)
def test_rescored_games_have_the_scores_of_the_same_games_under_the_other_rules(rules, changes):
    old = rules.changed(NO_CHOICES)
    new = old.changed(changes)
    change = prices(new, 3) - prices(old, 3)
    rescored = ListedGames([listed(old)]).scores(change[None])
    real = ListedGames([listed(new)]).scores(0 * change[None])
    assert change.any()
    assert np.array_equal(rescored, real)


def test_unchanged_prices_give_the_tallys_scores_and_nearly_its_wins():
    match = match_of("greedy", "random", "random", listed=True)
    (tally,), nothing = runner().play([match], 600), 0 * prices(BASIC, 3)[None]
    games, by_seat = ListedGames([tally]), ListedGames([tally], by_seat=True)
    assert games.scores(nothing)[0].mean(axis=1) == pytest.approx(
        [score(tally, each).value for each in range(3)]
    )
    for listing, field in ((games, "wins"), (by_seat, "seat_wins")):
        assert listing.win_shares(nothing)[0] == pytest.approx(
            [share(tally, each, field=field).value for each in range(3)], abs=0.015
        )


def test_a_listed_match_is_the_same_on_any_workers_and_is_extended_without_playing_again():
    match, playing = match_of("random", "random", "random", listed=True), runner(2)
    playing.play([match], 120)
    (extended,), change = playing.play([match], 480), prices(BASIC, 3)[None]
    assert playing.played == 480
    one, other = (ListedGames([each]).win_shares(change) for each in (extended, listed(BASIC, 480)))
    assert np.array_equal(one, other)
    assert not playing.play([replace(match, listed=False)], 120)[0].rows
