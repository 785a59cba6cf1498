"""What the rows are worth to `balanced`, and what a card would add, from the noted worths."""

from typing import NamedTuple

from simulator.engine.cards import COLOURLESS
from simulator.engine.new_cards import new_card, new_kind
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    CARDS,
    CITY,
    FOLLOWER,
    NONE,
    ROWS,
    View,
    card_of,
    colour_of,
    four,
    laid_card,
    laid_count,
    plays_face_down,
)
from strategies.common.counts import all_face_down, at_home, first_four, in_rows
from strategies.common.extras import has_extras, note_extras, noted_extras
from strategies.common.ignoring import as_animals, as_person, is_heeded_new_card
from strategies.heuristic import notes
from strategies.heuristic.notes import FIRST, FURTHER, HIDDEN, MINE, THEIRS, Four
from strategies.heuristic.persons import Persons, one_more, persons_worth
from strategies.heuristic.worth import plan


class Rows(NamedTuple):
    persons: Persons  # as far as I know
    mine: Four  # the worth of claiming each row
    theirs: Four  # the same to a rival, who cannot see my face-down cards


def survey(view: View) -> Rows:
    plan(view)
    if has_extras(view):
        # First, since calls amid the sums would slow them in any game. Rivals get what I would.
        note_extras(view, view.seat, view._held, view._held if plays_face_down(view) else 0)
    rows = _from_counts(view)
    for index in range(laid_count(view)):
        card, row, claimant = laid_card(view, index)
        rows = _with(view, rows, card, four.only(row if claimant == NONE else NONE), False)
    if view.rules.reveal_leftovers:  # then cards lie face up in other colours' rows too
        for card in range(len(view.hand)):
            astray = four.where(homes(card), 0, in_rows(view, card))
            rows = _with(view, rows, card, astray, True) if four.highest(astray) else rows
    if has_extras(view):
        extras = noted_extras(view, FOLLOWER)
        return Rows(rows.persons, rows.mine + extras, rows.theirs + extras)
    return rows


def _from_counts(view: View) -> Rows:
    """Counts the colourless cards, those in their own colour's row, and face-down ones as averages.

    My own face-down cards are left out of my side: I know them.
    """
    hidden, own = all_face_down(view), first_four(view.face_down[view.seat])
    ones, twos, threes = at_home(view, 0), at_home(view, 1), at_home(view, 2)
    number, values = notes.hidden_persons(view)
    shown = Persons(ones + twos + threes, ones + 2 * twos + 3 * threes)
    animals, mine, theirs = at_home(view, ANIMAL), four.same(0), four.same(0)
    for kind in range(view.rules.cards.kinds if view.rules._expanded else 0):
        card, rows = new_card(kind, 0), view.rows
        count = four.of(rows[0, card], rows[1, card + 1], rows[2, card + 2], rows[3, card + 3])
        count, value = count + in_rows(view, card + COLOURLESS), as_person(view, card)
        shown = Persons(shown.number + count * min(value, 1), shown.values + count * value)
        animals = animals + count * min(as_animals(view, card), 1)
        mine = mine + count * kind_worth(view, MINE, card)
        theirs = theirs + count * kind_worth(view, THEIRS, card)
    seen = Persons(shown.number + hidden * number, shown.values + hidden * values)
    known = Persons(seen.number - own * number, seen.values - own * values)
    mine = mine + _apart_from_persons(view, MINE, hidden - own, animals)
    theirs = theirs + _apart_from_persons(view, THEIRS, hidden, animals)
    return Rows(known, persons_worth(view, known) + mine, persons_worth(view, seen) + theirs)


def _apart_from_persons(view: View, side: int, hidden: Four, animals: Four) -> Four:
    worth = hidden * notes.worth(view, side, HIDDEN, FIRST)
    for kind in (ANIMAL, CITY):
        cards = animals if kind == ANIMAL else at_home(view, kind)
        one = four.smaller(cards, 1)
        first = one * notes.worth_by_colour(view, side, kind, FIRST)
        worth = worth + (first + (cards - one) * notes.worth_by_colour(view, side, kind, FURTHER))
    for joker in range(ANIMAL_JOKER, CARDS):
        worth = worth + in_rows(view, joker) * notes.worth(view, side, joker, FIRST)
    return worth


def _with(view: View, rows: Rows, card: int, count: Four, face_up: bool) -> Rows:
    """The rows with so many more of a card in each."""
    value, (mine, theirs) = as_person(view, card), _gains(view, rows, card, four.same(0))
    return Rows(
        Persons(rows.persons.number + count * min(value, 1), rows.persons.values + count * value),
        rows.mine + count * mine,
        rows.theirs + count * theirs if face_up else rows.theirs,
    )


def gains(view: View, rows: Rows, card: int) -> tuple[Four, Four]:
    """What a card from my hand would add to each row, for me and for a rival."""
    return _gains(view, rows, card, noted_extras(view, card) if has_extras(view) else four.same(0))


def _gains(view: View, rows: Rows, card: int, extras: Four) -> tuple[Four, Four]:
    """All of a card's effects count together, and their sum may be a loss."""
    value = four.same(as_person(view, card))
    for_anyone = extras + four.where(value, one_more(view, rows.persons, value, 1), 0)
    mine, theirs = for_anyone + _noted(view, MINE, card), for_anyone + _noted(view, THEIRS, card)
    if view.rules.stray_card:  # away from home, a card can at least be cashed
        mine = four.where(homes(card), mine, four.larger(mine, view.rules.stray_card))
        theirs = four.where(homes(card), theirs, four.larger(theirs, view.rules.stray_card))
    return mine, theirs


def _noted(view: View, side: int, card: int) -> Four:
    printed = counts_as(view, card)
    nth = FURTHER if view.rows[colour_of(card) % ROWS, printed] else FIRST
    first, here = notes.worth(view, side, printed, FIRST), notes.worth(view, side, printed, nth)
    worth = four.where(homes(card), here, first)
    return worth + kind_worth(view, side, card) if view.rules._expanded else worth


def counts_as(view: View, card: int) -> int:
    """A new card that joins a herd counts as a printed animal, besides its kind's worth."""
    return card_of(colour_of(card), ANIMAL) if as_animals(view, card) else card


def kind_worth(view: View, side: int, card: int) -> float:
    return notes.kind_worth(view, side, new_kind(card)) if is_heeded_new_card(view, card) else 0.0


def homes(card: int) -> Four:
    """1 in each row where a card may go face up: its colour's, or all four if it has none."""
    return four.only(colour_of(card)) + int(colour_of(card) == NONE)
