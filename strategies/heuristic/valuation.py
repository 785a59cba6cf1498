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
from strategies.heuristic.persons import Persons, one_more, persons_worth
from strategies.heuristic.worth import plan


class Rows(NamedTuple):
    persons: Persons  # as far as I know
    mine: Four  # the worth of claiming each row
    theirs: Four  # the same to a rival, who cannot see my face-down cards


def survey(view: View) -> Rows:
    plan(view)
    if view.rules.house_rules:
        note_house_rules(view)
    new = new_cards.nothing_shown()
    if view.rules._expanded and view.params.new_cards:
        new = new_cards.shown(view)
    rows = _from_counts(view, new)
    if view.rules._expanded and view.rules.cards._with_per:
        new_cards.count_printed(view)  # here, where the compiler has these counts at hand
    for index in range(laid_count(view)):
        card, row, claimant = laid_card(view, index)
        rows = _with(view, rows, card, four.only(row if claimant == NONE else NONE), False)
    if view.rules.reveal_leftovers:  # then cards lie face up in other colours' rows too
        for card in range(len(view.hand)):
            astray = four.where(homes(card), 0, in_rows(view, card))
            rows = _with(view, rows, card, astray, True) if four.highest(astray) else rows
    if view.rules._expanded and view.params.new_cards:
        rows = _plus(rows, new_cards.per_points(view, rows.persons))
    return _plus(rows, notes.bonuses(view, AS_IT_STANDS)) if view.rules.house_rules else rows


def _plus(rows: Rows, points: Four) -> Rows:
    return Rows(rows.persons, rows.mine + points, rows.theirs + points)


def _from_counts(view: View, new: new_cards.Shown) -> Rows:
    """Counts the jokers, the cards in their own colour's row, and face-down cards as averages.

    My own face-down cards are left out of my side: I know them.
    """
    hidden, own = all_face_down(view), first_four(view.face_down[view.seat])
    ones, twos, threes = at_home(view, 0), at_home(view, 1), at_home(view, 2)
    number, values = notes.hidden_persons(view)
    seen = Persons(
        ones + twos + threes + new.persons.number + hidden * number,
        ones + 2 * twos + 3 * threes + new.persons.values + hidden * values,
    )
    known = Persons(seen.number - own * number, seen.values - own * values)
    mine = _apart_from_persons(view, MINE, hidden - own, new.animals) + new.mine
    theirs = _apart_from_persons(view, THEIRS, hidden, new.animals) + new.theirs
    return Rows(known, persons_worth(view, known) + mine, persons_worth(view, seen) + theirs)


def _apart_from_persons(view: View, side: int, hidden: Four, new_animals: Four) -> Four:
    worth = hidden * notes.worth(view, side, HIDDEN, FIRST)
    for kind in (ANIMAL, CITY):
        cards = at_home(view, kind) + new_animals if kind == ANIMAL else at_home(view, kind)
        one = four.smaller(cards, 1)
        first = one * notes.worth_by_colour(view, side, kind, FIRST)
        worth = worth + (first + (cards - one) * notes.worth_by_colour(view, side, kind, FURTHER))
    for joker in range(ANIMAL_JOKER, CARDS):
        worth = worth + in_rows(view, joker) * notes.worth(view, side, joker, FIRST)
    return worth


def _with(view: View, rows: Rows, card: int, count: Four, face_up: bool) -> Rows:
    """The rows with so many more of a card in each."""
    kept = count
    if view.rules._expanded and view.params.new_cards:
        value, mine, theirs = _expanded_gains(view, rows, card, four.same(0))
        if view.rules.stray_card:
            kept = count * four.where(mine - view.rules.stray_card, 1, homes(card))
        new_cards.count_also(view, card, kept, face_up)
    else:
        value, mine, theirs = _printed_gains(view, rows, card)
    return Rows(
        Persons(rows.persons.number + kept * min(value, 1), rows.persons.values + kept * value),
        rows.mine + count * mine,
        rows.theirs + count * theirs if face_up else rows.theirs,
    )


def gains(view: View, rows: Rows, card: int) -> tuple[Four, Four]:
    """What a card from my hand would add to each row, for me and for a rival."""
    if view.rules._expanded and view.params.new_cards:
        _, mine, theirs = _expanded_gains(view, rows, card, new_cards.per_gain(view, card))
    else:
        _, mine, theirs = _printed_gains(view, rows, card)
    return with_house(view, mine, card), with_house(view, theirs, card)


def _printed_gains(view: View, rows: Rows, card: int) -> tuple[int, Four, Four]:
    """A card's value as a person, and what it adds for each side. A new card counts as a blank.

    Away from home, a card can at least be cashed.
    """
    value, least = four.same(person_value(card)), four.where(homes(card), 0, view.rules.stray_card)
    as_person = one_more(view, rows.persons, value, 1)
    mine = four.where(value, as_person, _noted(view, MINE, card))
    theirs = four.where(value, as_person, _noted(view, THEIRS, card))
    return person_value(card), four.larger(mine, least), four.larger(theirs, least)


def _expanded_gains(view: View, rows: Rows, card: int, by_per: Four) -> tuple[int, Four, Four]:
    """The same where all of a card's effects count together, and their sum may be a loss."""
    cards, value, counts_as = view.rules.cards, person_value(card), card
    mine = theirs = by_per
    if card >= FIRST_NEW:
        kind = new_kind(card)
        value = cards.person[kind]
        mine = mine + notes.kind_worth(view, MINE, kind)
        theirs = theirs + notes.kind_worth(view, THEIRS, kind)
        counts_as = card_of(colour_of(card), ANIMAL) if cards.animals[kind] else card
    as_person = four.where(four.same(value), one_more(view, rows.persons, four.same(value), 1), 0)
    mine = mine + _noted(view, MINE, counts_as) + as_person
    theirs = theirs + _noted(view, THEIRS, counts_as) + as_person
    if view.rules.stray_card:
        mine = four.where(homes(card), mine, four.larger(mine, view.rules.stray_card))
        theirs = four.where(homes(card), theirs, four.larger(theirs, view.rules.stray_card))
    return int(value), mine, theirs


def _noted(view: View, side: int, card: int) -> Four:
    nth = FURTHER if view.rows[colour_of(card) % ROWS, card] else FIRST
    return four.where(
        homes(card), notes.worth(view, side, card, nth), notes.worth(view, side, card, FIRST)
    )


def homes(card: int) -> Four:
    """1 in each row where a card may go face up: its colour's, or all four if it has none."""
    return four.only(colour_of(card)) + int(colour_of(card) == NONE)
