"""What the rows and a take are worth to `balanced`, from the noted worth of each card."""

from typing import NamedTuple

from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    CARDS,
    CITY,
    NONE,
    ROWS,
    View,
    colour_of,
    four,
    house_bonus,
    laid_card,
    laid_count,
    person_value,
)
from strategies.counts import all_face_down, at_home, first_four, in_rows
from strategies.heuristic import notes
from strategies.heuristic.house import AS_IT_STANDS, note_house_rules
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
    rows = _from_counts(view)
    for index in range(laid_count(view)):
        card, row, claimant = laid_card(view, index)
        rows = _with(view, rows, card, four.only(row if claimant == NONE else NONE), False)
    if view.rules.reveal_leftovers:  # then cards lie face up in other colours' rows too
        for card in range(ANIMAL_JOKER):
            astray = four.where(homes(card), 0, in_rows(view, card))
            rows = _with(view, rows, card, astray, True)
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
    number = rows.persons.number + count * _is_person(card)
    return Rows(
        Persons(number, rows.persons.values + count * person_value(card)),
        rows.mine + count * gains(view, rows, MINE, card),
        rows.theirs + count * gains(view, rows, THEIRS, card) if face_up else rows.theirs,
    )


def gains(view: View, rows: Rows, side: int, card: int) -> Four:
    """What a card would add to each row. Away from home, it can at least be cashed."""
    nth = FURTHER if view.rows[colour_of(card) % ROWS, card] else FIRST
    noted = four.where(
        homes(card), notes.worth(view, side, card, nth), notes.worth(view, side, card, FIRST)
    )
    value = four.same(person_value(card))
    kept = four.where(value, one_more(view, rows.persons, value, 1), noted)
    return four.larger(kept, four.where(homes(card), 0, view.rules.stray_card))


def homes(card: int) -> Four:
    """1 in each row where a card may go face up: its colour's, or all four for a joker."""
    return four.only(colour_of(card)) + int(card >= ANIMAL_JOKER)


def _is_person(card: int) -> int:
    return min(person_value(card), 1)


def take_worth(view: View) -> float:
    """What your take is worth to `balanced` in final points, once the takes are shown."""
    plan(view)
    take, row = view.takes[view.seat], view.follower_rows[view.seat]
    number = values = 0
    worth = 0.0
    for card in range(CARDS):
        count = take[card]
        if not count:
            continue
        if view.rules.stray_card and colour_of(card) not in (row, NONE) and _cashes(view, card):
            worth += count * view.rules.stray_card
            continue
        number += count * _is_person(card)
        values += count * person_value(card)
        worth += notes.worth(view, MINE, card, FIRST)
        worth += (count - 1) * notes.worth(view, MINE, card, FURTHER)
    if view.rules.house_rules:
        worth += house_bonus(view, NONE)[0]
    return worth + _persons_in_a_take(view, number, values)


def cash_unless_worth_more(view: View) -> int:
    plan(view)
    return int(_cashes(view, view.stray))


def _cashes(view: View, stray: int) -> bool:
    """Whether cashing a stray brings at least what my take would lose without it."""
    take = view.takes[view.seat]
    loss = notes.worth(view, MINE, stray, FURTHER if take[stray] > 1 else FIRST)
    if person_value(stray):
        number = values = 0
        for card in range(ANIMAL_JOKER):
            number += take[card] * _is_person(card)
            values += take[card] * person_value(card)
        without = _persons_in_a_take(view, number - 1, values - person_value(stray))
        loss = _persons_in_a_take(view, number, values) - without
    return bool(loss <= view.rules.stray_card)


def _persons_in_a_take(view: View, number: int, values: int) -> float:
    return persons_worth(view, Persons(four.same(number), four.same(values)))[0]
