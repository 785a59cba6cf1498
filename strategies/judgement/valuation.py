"""What the rows and a take are worth to `balanced`, from the planned worth of each card."""

from typing import NamedTuple

from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    CARDS,
    CITY,
    COLOURS,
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
from strategies.judgement.worth import (
    FURTHER,
    HIDDEN,
    HIDDEN_PERSONS,
    HIDDEN_VALUE,
    MINE,
    SLOT_OF,
    THEIRS,
    Four,
    by_colour,
    plan,
)


class Rows(NamedTuple):
    persons: Four
    values: Four  # of those persons, summed
    mine: Four  # the worth of claiming each row
    theirs: Four


def survey(view: View) -> Rows:
    plan(view)
    memory, hidden = view.memory, four.same(0)
    for seat in range(view.players):
        hidden = hidden + _face_down(view, seat)
    ones, twos, threes = _at_home(view, 0), _at_home(view, 1), _at_home(view, 2)
    persons = ones + twos + threes + hidden * memory[HIDDEN_PERSONS]
    values = ones + 2 * twos + 3 * threes + hidden * memory[HIDDEN_VALUE]
    theirs = persons * values + _apart_from_persons(view, THEIRS, hidden)
    own = _face_down(view, view.seat)  # which I know
    persons, values = persons - own * memory[HIDDEN_PERSONS], values - own * memory[HIDDEN_VALUE]
    mine = persons * values + _apart_from_persons(view, MINE, hidden - own)
    rows = Rows(persons, values, mine, theirs)
    for index in range(laid_count(view)):
        card, row, claimant = laid_card(view, index)
        rows = _with(view, rows, card, four.only(row) * (claimant == NONE), 0.0)
    for card in range(ANIMAL_JOKER * view.rules.reveal_leftovers):
        rows = _with(view, rows, card, _in_rows(view, card) * (1 - four.only(colour_of(card))), 1.0)
    return rows


def _face_down(view: View, seat: int) -> Four:
    laid = view.face_down[seat]
    return four.of(laid[0], laid[1], laid[2], laid[3])


def _in_rows(view: View, card: int) -> Four:
    return four.of(view.rows[0, card], view.rows[1, card], view.rows[2, card], view.rows[3, card])


def _at_home(view: View, kind: int) -> Four:
    """How many cards of a kind lie face up in their own colour's row."""
    rows = view.rows
    return four.of(
        rows[0, card_of(0, kind)],
        rows[1, card_of(1, kind)],
        rows[2, card_of(2, kind)],
        rows[3, card_of(3, kind)],
    )


def _apart_from_persons(view: View, side: int, hidden: Four) -> Four:
    worth: Four = (
        hidden * view.memory[side + HIDDEN]
        + _of_kind(view, side, ANIMAL)
        + _of_kind(view, side, CITY)
    )
    for joker in range(ANIMAL_JOKER, CARDS):
        worth = worth + _in_rows(view, joker) * view.memory[side + joker]
    return worth


def _of_kind(view: View, side: int, kind: int) -> Four:
    count, slot = _at_home(view, kind), side + kind * COLOURS
    first = four.smaller(count, 1)
    return first * by_colour(view, slot) + (count - first) * by_colour(view, slot + FURTHER)


def _with(view: View, rows: Rows, card: int, count: Four, shown: float) -> Rows:
    return Rows(
        rows.persons + count * min(person_value(card), 1),
        rows.values + count * person_value(card),
        rows.mine + count * gains(view, rows, MINE, card),
        rows.theirs + count * shown * gains(view, rows, THEIRS, card),
    )


def gains(view: View, rows: Rows, side: int, card: int) -> Four:
    """What a card would add to each row."""
    value, home = person_value(card), four.only(colour_of(card))
    further = FURTHER * (view.rows[colour_of(card) % ROWS, card] > 0)
    slot = side + SLOT_OF[card]
    worth = four.where(home, view.memory[slot + further], view.memory[slot])
    worth = worth + rows.values * min(value, 1) + (rows.persons + 1) * value
    return four.larger(worth, (1 - home) * (view.rules.stray_card * (card < ANIMAL_JOKER)))


def take_worth(view: View) -> float:
    """What your take is worth to `balanced` in final points, once the takes are shown."""
    plan(view)
    take, row = view.takes[view.seat], view.follower_rows[view.seat]
    persons = values = 0
    worth = 0.0
    for card in range(CARDS):
        count = take[card]
        if (
            view.rules.stray_card
            and count
            and colour_of(card) not in (row, NONE)
            and _cashes(view, card)
        ):
            worth += count * view.rules.stray_card
            continue
        persons += count * min(person_value(card), 1)
        values += count * person_value(card)
        worth += min(count, 1) * view.memory[MINE + SLOT_OF[card]]
        worth += max(count - 1, 0) * view.memory[MINE + FURTHER + SLOT_OF[card]]
    return float(worth + persons * values)


def cash_unless_worth_more(view: View) -> int:
    plan(view)
    return int(_cashes(view, view.stray))


def _cashes(view: View, stray: int) -> bool:
    take = view.takes[view.seat]
    kept = view.memory[MINE + SLOT_OF[stray] + FURTHER * (take[stray] > 1)]
    if person_value(stray):
        kept = -person_value(stray)
        for card in range(ANIMAL_JOKER):
            kept += take[card] * (
                person_value(card) + person_value(stray) * min(person_value(card), 1)
            )
    return bool(kept <= view.rules.stray_card)
