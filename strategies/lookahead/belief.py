"""What a rival's play gives away about its hidden cards.

A player lays a card that it wants in the row that it means to claim, and holds back what would feed
others. So a hidden card is no fair draw. Its odds are a product over the clues below, with weights
that `tools/belief.py` fits to games of `learned`.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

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
    ROWS,
)
from simulator.engine.state import Array
from simulator.engine.view import View

SHIPPED = Path(__file__).parents[1] / "shipped" / "belief.json"
WEIGHTS = json.loads(SHIPPED.read_bytes())["weights"]  # read now, to count in the key of a match
LONGEST = 8  # a longer herd or row tells no more
_CARD = np.arange(CARDS)
_KIND = np.where(_CARD < ANIMAL_JOKER, _CARD % KINDS, KINDS + _CARD - ANIMAL_JOKER)
_COLOUR, _VALUE = COLOUR_OF[:CARDS], PERSON_VALUE[:CARDS]


class Hiding(NamedTuple):
    """Some of a seat's hidden cards: its hand, or those that lie together in a row."""

    seat: int
    cards: int
    row: int = NONE
    claimant: int = NONE


def hidings(view: View, observer: int) -> Iterator[Hiding]:
    """In the order in which an imagined game draws them."""
    for seat in range(view.players):
        if seat == observer:
            continue
        if view.cards_left[seat]:
            yield Hiding(seat, int(view.cards_left[seat]))
        for row in range(ROWS):
            for claimant in view.followers[row, : view._followers_in[row] + 1].tolist():
                lying = (
                    view.face_down[seat, row]
                    if claimant == NONE
                    else view.face_down_taken[seat, claimant]
                )
                if lying:
                    yield Hiding(seat, int(lying), row, claimant)


def odds(view: View, hiding: Hiding) -> Array:
    """By card: how much likelier it is to be there than by a fair draw, up to a factor."""
    if not (case := case_of(view, hiding)):
        return np.ones(CARDS)
    return np.asarray(np.exp(clues(view, hiding) @ WEIGHTS[case]))


def case_of(view: View, hiding: Hiding) -> str:
    """Each case has weights of its own. A hand from which nothing was played has none."""
    seat, _, row, claimant = hiding
    if row == NONE and view.cards_left[seat] == view.rules.hand:
        return ""
    place = "in hand" if row == NONE else "unclaimed"
    place += ", waiting" if view.follower_rows[seat] == NONE else ", has claimed"
    if claimant != NONE:
        place = "in its own take" if claimant == seat else "in another's take"
    size = "2 players" if view.players == 2 else "more players"
    return f"{size}{', strays' * bool(view.rules.stray_card)}: {place}"


def clues(view: View, hiding: Hiding) -> Array:
    """By card and clue. A card's *company* is where it lies, or else its colour's row."""
    seat, _, row, claimant = hiding
    company = view.rows[_COLOUR] * (_COLOUR != NONE)[:, None]
    if row != NONE:
        company = np.tile(view.rows[row] if claimant == NONE else view.takes[claimant], (CARDS, 1))
    herds = np.minimum(view.herds, LONGEST)
    own = herds[seat]
    others = (
        np.delete(herds, seat, axis=0).max(axis=0) if claimant in (NONE, seat) else herds[claimant]
    )
    animal, persons = _KIND == ANIMAL, np.minimum(company @ (_VALUE > 0), LONGEST)
    at_home = (view.follower_rows[seat] if row == NONE else row) == _COLOUR
    # Cards in hand are sifted as the round goes on.
    sifted = 1 - view.cards_left[seat] / view.rules.hand if row == NONE else 1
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
    return np.asarray(sifted * found)
