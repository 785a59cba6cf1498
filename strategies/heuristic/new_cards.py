"""What new cards add to the rows, and what any card earns by `per` in each row.

This much depends on a card's company, and so on the turn. The rest is noted once a round.
"""

import numpy as np

from simulator.engine.cards import (
    COLOURLESS,
    FIRST_NEW,
    KINDS,
    PER_ANIMAL,
    PER_CARD,
    PER_CITY,
    PER_KIND,
    PER_PERSON,
)
from simulator.engine.new_cards import fits_word, new_card, new_kind
from simulator.engine.points import is_stray
from simulator.native.bits import has, just
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    CARDS,
    CITY,
    CITY_JOKER,
    COLOURS,
    NONE,
    View,
    four,
    laid_card,
    laid_count,
)
from strategies.counts import all_face_down, at_home, in_rows
from strategies.heuristic import notes
from strategies.heuristic.notes import FIRST, FURTHER, MINE, THEIRS, Four
from strategies.heuristic.persons import Persons, persons_worth

# By printed card, the word of `per` that counts it besides "card".
_WORD_OF = np.array(
    [PER_PERSON, PER_PERSON, PER_PERSON, PER_ANIMAL, PER_CITY] * COLOURS
    + [PER_ANIMAL, PER_CITY, PER_CARD]
)


def added_to_rows(view: View, printed: Persons) -> tuple[Persons, Four, Four]:
    """The rows' persons with the new ones, and what the new cards add for me and for a rival."""
    cards, persons, animals = view.rules.cards, printed, four.same(0)
    for kind in range(cards.kinds):
        if cards.person[kind] or cards.animals[kind]:
            known = _known(view, kind)
            number = persons.number + known * min(cards.person[kind], 1)
            persons = Persons(number, persons.values + known * cards.person[kind])
            animals = animals + known * min(cards.animals[kind], 1)
    as_persons = persons_worth(view, persons) - persons_worth(view, printed)
    mine = as_persons + _as_animals(view, MINE, animals)
    theirs = as_persons + _as_animals(view, THEIRS, animals)
    for kind in range(cards.kinds):
        shown = _shown(view, kind)
        known = shown + _laid(view, PER_KIND + kind)
        if four.highest(known):
            each = earns(view, persons, kind, 1)
            mine = mine + known * (each + notes.kind_worth(view, MINE, kind))
            theirs = theirs + shown * (each + notes.kind_worth(view, THEIRS, kind))
    return persons, mine, theirs


def earns(view: View, persons: Persons, kind: int, itself: int) -> Four:
    """A new card's `points` and `per` in each row. `itself` is 1 if it lies there already."""
    cards = view.rules.cards
    points = four.same(cards.points[kind])
    for word in range(PER_KIND + cards.kinds):
        if cards.per[kind, word]:
            others = _count(view, persons, word) - itself * fits_word(view.rules, kind, word)
            points = points + others * cards.per[kind, word]
    return points


def gives(view: View, card: int) -> Four:
    """What the new cards in each row would earn by `per` from one more card."""
    cards, words, points = view.rules.cards, _words(view, card), four.same(0)
    for kind in range(cards.kinds):
        rate = cards.per[kind, PER_KIND + new_kind(card)] if card >= FIRST_NEW else 0
        for word in range(PER_KIND):
            rate += cards.per[kind, word] * has(words, word)
        if rate:
            points = points + _known(view, kind) * rate
    return points


def _as_animals(view: View, side: int, new: Four) -> Four:
    """Each counts as a printed animal. What it adds beyond that is in its kind's worth."""
    first = four.where(at_home(view, ANIMAL), 0, four.smaller(new, 1))
    further = notes.worth_by_colour(view, side, ANIMAL, FURTHER)
    return first * notes.worth_by_colour(view, side, ANIMAL, FIRST) + (new - first) * further


def _count(view: View, persons: Persons, word: int) -> Four:
    """How many cards `per` counts under a word, in each row and as far as I know."""
    if word == PER_PERSON:
        return persons.number
    count = all_face_down(view) if word == PER_CARD else _laid(view, word)
    if word == PER_CARD:
        for printed in range(KINDS):
            count = count + at_home(view, printed)
        for joker in range(ANIMAL_JOKER, CARDS):
            count = count + in_rows(view, joker)
    elif word < PER_KIND:
        printed, joker = (CITY, CITY_JOKER) if word == PER_CITY else (ANIMAL, ANIMAL_JOKER)
        count = count + at_home(view, printed) + in_rows(view, joker)
    for kind in range(view.rules.cards.kinds):
        if fits_word(view.rules, kind, word):
            count = count + _shown(view, kind)
    return count


def _known(view: View, kind: int) -> Four:
    return _shown(view, kind) + _laid(view, PER_KIND + kind)


def _shown(view: View, kind: int) -> Four:
    """How many of a new kind lie face up in each row."""
    rows, card = view.rows, new_card(kind, 0)
    count = in_rows(view, card + COLOURLESS)
    if view.rules.reveal_leftovers:  # then cards lie face up in other colours' rows too
        for colour in range(COLOURS):
            count = count + in_rows(view, card + colour)
        return count
    return count + four.of(rows[0, card], rows[1, card + 1], rows[2, card + 2], rows[3, card + 3])


def _laid(view: View, word: int) -> Four:
    """My own face-down cards that fit a word, in each row. Strays are taken to be cashed."""
    count = four.same(0)
    for index in range(laid_count(view)):
        card, row, claimant = laid_card(view, index)
        if has(_words(view, card), word) and not is_stray(view.rules, card, row):
            count = count + four.only(row if claimant == NONE else NONE)
    return count


def _words(view: View, card: int) -> int:
    """The set of words under which `per` counts a card."""
    if card < FIRST_NEW:
        return just(PER_CARD) | just(int(_WORD_OF[card]))
    kind, cards = new_kind(card), view.rules.cards
    person, animal = cards.person[kind] > 0, cards.animals[kind] > 0
    return (
        just(PER_CARD) | just(PER_PERSON, person) | just(PER_ANIMAL, animal) | just(PER_KIND + kind)
    )
