"""What new cards add to the rows, and what any card would earn by `per` in each row.

This much depends on a card's company, so it is worked out on every turn, in `view._by_word`.
"""

from typing import NamedTuple

import numpy as np

from simulator.engine.cards import (
    COLOURLESS,
    MAX_NEW_KINDS,
    PER_ANIMAL,
    PER_CARD,
    PER_CITY,
    PER_KIND,
    PER_PERSON,
    SLOTS,
)
from simulator.engine.new_cards import fits_word, new_card
from simulator.native.bits import has
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CITY,
    CITY_JOKER,
    COLOURS,
    ROWS,
    View,
    four,
)
from strategies.counts import all_face_down, at_home, first_four, in_rows
from strategies.heuristic import notes
from strategies.heuristic.notes import MINE, THEIRS, Four
from strategies.heuristic.persons import Persons

# For each word of `per`, by row: how many cards fit it, and what one more such card would bring.
COUNT, GAIN = 0, 1
_WORD_OF = np.array(  # by card: the narrowest word that fits it
    [PER_PERSON, PER_PERSON, PER_PERSON, PER_ANIMAL, PER_CITY] * COLOURS
    + [PER_ANIMAL, PER_CITY, PER_CARD, PER_CARD]
    + [PER_KIND + kind for kind in range(MAX_NEW_KINDS) for _ in range(SLOTS)]
)


class Shown(NamedTuple):
    """The new cards that lie face up in each row, and are at home there."""

    persons: Persons
    animals: Four  # cards, each of which counts as a printed animal, besides its kind's worth
    mine: Four  # their kinds' worths
    theirs: Four


def nothing_shown() -> Shown:
    none = four.same(0)
    return Shown(Persons(none, none), none, none, none)


def shown(view: View) -> Shown:
    """Also starts the turn's counts."""
    cards, rows = view.rules.cards, view.rows
    number = values = animals = mine = theirs = all_cards = four.same(0)
    for word in range(PER_KIND + MAX_NEW_KINDS):
        _write(view, GAIN, word, four.same(0))
    for kind in range(cards.kinds):
        card = new_card(kind, 0)
        count = four.of(rows[0, card], rows[1, card + 1], rows[2, card + 2], rows[3, card + 3])
        count = count + in_rows(view, card + COLOURLESS)
        _write(view, COUNT, PER_KIND + kind, count)
        all_cards = all_cards + count
        mine = mine + count * notes.kind_worth(view, MINE, kind)
        theirs = theirs + count * notes.kind_worth(view, THEIRS, kind)
        if cards.person[kind]:
            number, values = number + count, values + count * cards.person[kind]
        if cards.animals[kind]:
            animals = animals + count
    _write(view, COUNT, PER_CARD, all_cards)
    _write(view, COUNT, PER_ANIMAL, animals)
    return Shown(Persons(number, values), animals, mine, theirs)


def count_also(view: View, card: int, count: Four, face_up: bool) -> None:
    """Counts cards that lie face down or away from home."""
    word = _WORD_OF[card]
    _add(view, COUNT, word, count * int(word != PER_CARD))
    if face_up:
        _add(view, COUNT, PER_CARD, count)
    if word >= PER_KIND and view.rules.cards.animals[word - PER_KIND]:
        _add(view, COUNT, PER_ANIMAL, count)


def count_printed(view: View) -> None:
    """A face-down card that I do not know counts only as a card, and partly as a person."""
    animals = at_home(view, ANIMAL) + in_rows(view, ANIMAL_JOKER)
    cities = at_home(view, CITY) + in_rows(view, CITY_JOKER)
    others = at_home(view, 0) + at_home(view, 1) + at_home(view, 2) + in_rows(view, BONUS_JOKER)
    _add(view, COUNT, PER_CARD, animals + cities + others + all_face_down(view))
    _add(view, COUNT, PER_ANIMAL, animals)
    _write(view, COUNT, PER_CITY, cities)


def per_points(view: View, persons: Persons) -> Four:
    """Once all is counted: what `per` scores in each row."""
    points = four.same(0)
    _write(view, COUNT, PER_PERSON, persons.number)
    for kind in range(view.rules.cards.kinds):
        if has(view.rules.cards._with_per, kind):
            points = points + _note_per(view, kind)
    return points


def per_gain(view: View, card: int) -> Four:
    """After `per_points`: what a card would earn by `per` in each row, and let others earn."""
    word = _WORD_OF[card]
    gain = _read(view, GAIN, PER_CARD) + _read(view, GAIN, word) * int(word != PER_CARD)
    if word >= PER_KIND:
        cards, kind = view.rules.cards, word - PER_KIND
        gain = gain + _read(view, GAIN, PER_PERSON) * min(cards.person[kind], 1)
        gain = gain + _read(view, GAIN, PER_ANIMAL) * min(cards.animals[kind], 1)
    return gain


def _note_per(view: View, kind: int) -> Four:
    """Notes the gains that a kind's `per` makes. Returns what it earns in the rows as they are."""
    known, one_more, itself = _read(view, COUNT, PER_KIND + kind), four.same(0), 0
    for word in range(PER_KIND + view.rules.cards.kinds):
        rate = view.rules.cards.per[kind, word]
        if rate:
            one_more = one_more + _read(view, COUNT, word) * rate
            itself += rate * fits_word(view.rules, kind, word)
            _add(view, GAIN, word, known * rate)
    _add(view, GAIN, PER_KIND + kind, one_more)
    return known * (one_more - itself)


def _read(view: View, what: int, word: int) -> Four:
    return first_four(view._by_word[what, word])


def _write(view: View, what: int, word: int, values: Four) -> None:
    for row in range(ROWS):
        view._by_word[what, word, row] = values[row]


def _add(view: View, what: int, word: int, values: Four) -> None:
    _write(view, what, word, _read(view, what, word) + values)
