"""What the rows are worth to `balanced`, and what a card would add, from the noted worths."""

from typing import NamedTuple

from simulator.engine.cards import FIRST_NEW
from simulator.engine.new_cards import new_kind
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    CARDS,
    CITY,
    NONE,
    ROWS,
    View,
    card_of,
    colour_of,
    four,
    laid_card,
    laid_count,
    person_value,
)
from strategies.counts import all_face_down, at_home, first_four, in_rows
from strategies.heuristic import new_cards, notes
from strategies.heuristic.house import AS_IT_STANDS, note_house_rules, with_house
from strategies.heuristic.notes import FIRST, FURTHER, HIDDEN, MINE, THEIRS, Four
from strategies.heuristic.persons import Persons, is_person, one_more, persons_worth
from strategies.heuristic.worth import plan


class Rows(NamedTuple):
    persons: Persons  # as far as I know
    mine: Four  # the worth of claiming each row
    theirs: Four  # the same to a rival, who cannot see my face-down cards


def survey(view: View) -> Rows:
    plan(view)
    if view.rules.house_rules:
        note_house_rules(view)
    rows = _from_counts(view)
    for index in range(laid_count(view)):
        card, row, claimant = laid_card(view, index)
        rows = _with(view, rows, card, four.only(row if claimant == NONE else NONE), False)
    if view.rules.reveal_leftovers:  # then cards lie face up in other colours' rows too
        for card in range(ANIMAL_JOKER):
            astray = four.where(homes(card), 0, in_rows(view, card))
            rows = _with(view, rows, card, astray, True)
    if notes.is_expanded(view):
        persons, mine, theirs = new_cards.added_to_rows(view, rows.persons)
        rows = Rows(persons, rows.mine + mine, rows.theirs + theirs)
    if view.rules.house_rules:
        bonuses = notes.bonuses(view, AS_IT_STANDS)
        rows = Rows(rows.persons, rows.mine + bonuses, rows.theirs + bonuses)
    return rows


def _from_counts(view: View) -> Rows:
    """Counts the jokers, the cards in their own colour's row, and face-down cards as averages.

    My own face-down cards are left out of my side: I know them.
    """
    hidden, own = all_face_down(view), first_four(view.face_down[view.seat])
    ones, twos, threes = at_home(view, 0), at_home(view, 1), at_home(view, 2)
    number, values = notes.hidden_persons(view)
    seen = Persons(
        ones + twos + threes + hidden * number, ones + 2 * twos + 3 * threes + hidden * values
    )
    known = Persons(seen.number - own * number, seen.values - own * values)
    return Rows(
        known,
        persons_worth(view, known) + _apart_from_persons(view, MINE, hidden - own),
        persons_worth(view, seen) + _apart_from_persons(view, THEIRS, hidden),
    )


def _apart_from_persons(view: View, side: int, hidden: Four) -> Four:
    worth = hidden * notes.worth(view, side, HIDDEN, FIRST)
    for kind in (ANIMAL, CITY):
        cards = at_home(view, kind)
        one = four.smaller(cards, 1)
        first = one * notes.worth_by_colour(view, side, kind, FIRST)
        worth = worth + (first + (cards - one) * notes.worth_by_colour(view, side, kind, FURTHER))
    for joker in range(ANIMAL_JOKER, CARDS):
        worth = worth + in_rows(view, joker) * notes.worth(view, side, joker, FIRST)
    return worth


def _with(view: View, rows: Rows, card: int, count: Four, face_up: bool) -> Rows:
    """The rows with so many more of a card in each."""
    number = rows.persons.number + count * is_person(card)
    return Rows(
        Persons(number, rows.persons.values + count * person_value(card)),
        rows.mine + count * _printed_gain(view, rows, MINE, card),
        rows.theirs + count * _printed_gain(view, rows, THEIRS, card) if face_up else rows.theirs,
    )


def gains(view: View, rows: Rows, card: int) -> tuple[Four, Four]:
    """What a card from my hand would add to each row, for me and for a rival."""
    if notes.is_expanded(view):
        mine, theirs = _expanded_gains(view, rows, card)
    else:
        mine, theirs = (
            _printed_gain(view, rows, MINE, card),
            _printed_gain(view, rows, THEIRS, card),
        )
    return with_house(view, mine, card), with_house(view, theirs, card)


def _printed_gain(view: View, rows: Rows, side: int, card: int) -> Four:
    """A new card counts as a blank here. Away from home, a card can at least be cashed."""
    value = four.same(person_value(card))
    kept = four.where(value, one_more(view, rows.persons, value, 1), _noted(view, side, card))
    return four.larger(kept, four.where(homes(card), 0, view.rules.stray_card))


def _expanded_gains(view: View, rows: Rows, card: int) -> tuple[Four, Four]:
    """All of a card's effects count together, and their sum may be a loss."""
    cards, value, counts_as = view.rules.cards, person_value(card), card
    mine = theirs = new_cards.gives(view, card)
    if card >= FIRST_NEW:
        kind = new_kind(card)
        value, earned = cards.person[kind], new_cards.earns(view, rows.persons, kind, 0)
        mine = mine + earned + notes.kind_worth(view, MINE, kind)
        theirs = theirs + earned + notes.kind_worth(view, THEIRS, kind)
        counts_as = card_of(colour_of(card), ANIMAL) if cards.animals[kind] else card
    as_person = one_more(view, rows.persons, four.same(value), 1) * min(value, 1)
    mine = mine + as_person + _noted(view, MINE, counts_as)
    theirs = theirs + as_person + _noted(view, THEIRS, counts_as)
    if view.rules.stray_card:
        mine = four.where(homes(card), mine, four.larger(mine, view.rules.stray_card))
        theirs = four.where(homes(card), theirs, four.larger(theirs, view.rules.stray_card))
    return mine, theirs


def _noted(view: View, side: int, card: int) -> Four:
    nth = FURTHER if view.rows[colour_of(card) % ROWS, card] else FIRST
    return four.where(
        homes(card), notes.worth(view, side, card, nth), notes.worth(view, side, card, FIRST)
    )


def homes(card: int) -> Four:
    """1 in each row where a card may go face up: its colour's, or all four if it has none."""
    return four.only(colour_of(card)) + int(colour_of(card) == NONE)
