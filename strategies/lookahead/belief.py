"""Belief: how likely each card is to lie in a hidden place, given how its owner has played.

A player lays a card that it wants in the row that it means to claim, and holds back what would feed
others. So a hidden card is not uniform among the unseen ones. Its odds are log-linear in the
features below, with weights that `tools/belief.py` fits to games of `learned`.
Those are boxed games, so a new card is taken to be as likely as the average printed one.
"""

import json
from pathlib import Path

import numpy as np

from simulator.engine.cards import (
    ANIMAL,
    ANIMAL_JOKER,
    CARDS,
    CITY,
    COLOUR_OF,
    KINDS,
    NONE,
    PERSON_VALUE,
)
from simulator.engine.state import Array
from simulator.engine.view import View
from simulator.files.formats import upgrade
from simulator.toolkit.determinization import Place

SHIPPED = Path(__file__).parents[1] / "shipped" / "belief.json"
# Read now, to count in the key of a match.
WEIGHTS = upgrade("belief", json.loads(SHIPPED.read_bytes()))["weights"]
LONGEST = 8  # a longer herd or row counts as this long
_CARD = np.arange(CARDS)
_KIND = np.where(_CARD < ANIMAL_JOKER, _CARD % KINDS, KINDS + _CARD - ANIMAL_JOKER)
_COLOUR, _VALUE = COLOUR_OF[:CARDS], PERSON_VALUE[:CARDS]


def claimant_of(view: View, place: Place) -> int:
    _, row, behind = place
    return NONE if row == NONE else int(view.followers[row, behind])


def odds(view: View, place: Place) -> Array:
    """By card: how much likelier it is to be there than by a uniform draw, up to a factor."""
    if not (case := case_of(view, place)):
        return np.ones(len(view.hand))
    printed = np.exp(features(view, place) @ WEIGHTS[case])
    average = np.average(printed, weights=view.rules.deck[:CARDS] + 1)  # the deck may have none
    return np.append(printed, [average] * (len(view.hand) - CARDS))


def case_of(view: View, place: Place) -> str:
    """Each case has weights of its own. A hand from which nothing was played has none."""
    (seat, row, _), claimant = place, claimant_of(view, place)
    if row == NONE and view.cards_left[seat] == view.rules.hand:
        return ""
    where = "in hand" if row == NONE else "unclaimed"
    where += ", waiting" if view.follower_rows[seat] == NONE else ", has claimed"
    if claimant != NONE:
        where = "in its own take" if claimant == seat else "in another's take"
    size = "2 players" if view.players == 2 else "more players"
    return f"{size}, strays: {where}" if view.rules.stray_card else f"{size}: {where}"


def features(view: View, place: Place) -> Array:
    """By printed card and feature. Its *company* is where it lies, or else its colour's row."""
    (seat, row, _), claimant = place, claimant_of(view, place)
    company = view.rows[_COLOUR, :CARDS] * (_COLOUR != NONE)[:, None]
    if row != NONE:
        lying = view.rows[row] if claimant == NONE else view.takes[claimant]
        company = np.tile(lying[:CARDS], (CARDS, 1))
    herds = np.minimum(view.herds, LONGEST)
    own = herds[seat]
    others = (
        np.delete(herds, seat, axis=0).max(axis=0) if claimant in (NONE, seat) else herds[claimant]
    )
    animal, persons = _KIND == ANIMAL, np.minimum(company @ (_VALUE > 0), LONGEST)
    at_home = (view.follower_rows[seat] if row == NONE else row) == _COLOUR
    # A hand says more, the more cards were chosen from it.
    strength = 1 - view.cards_left[seat] / view.rules.hand if row == NONE else 1
    found: Array = np.column_stack(
        [
            _KIND[:, None] == np.arange(_KIND.max() + 1),
            at_home & (_COLOUR != NONE),
            at_home & animal,
            animal * own[_COLOUR],
            animal * others[_COLOUR],
            animal * np.minimum(company.diagonal(), LONGEST),
            (_CARD == ANIMAL_JOKER) * own.max(),
            (_CARD == ANIMAL_JOKER) * others.max(),
            (_KIND == CITY) & (view.chests[seat, _COLOUR] == 0),
            (_VALUE > 0) * persons,
            _VALUE * persons / 2,
            np.minimum(company.sum(axis=1), LONGEST),
        ]
    )
    return np.asarray(strength * found)
