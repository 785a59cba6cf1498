"""What strategies are written with. Each helper works the same compiled and interpreted."""

import numpy as np

from simulator.engine.cards import (
    ALL_CARDS,
    ANIMAL_JOKER,
    COLOUR_OF,
    COLOURLESS,
    COLOURS,
    FIRST_NEW,
    FOLLOWER,
    KINDS,
    NONE,
    PERSON_VALUE,
    ROWS,
    SLOTS,
)
from simulator.engine.new_cards import (
    clear_cards,
    copy_cards,
    name_hash,
    new_card_points,
    new_card_range,
    new_kind,
)
from simulator.engine.paths import points_if_ended
from simulator.engine.points import (
    always_scoring,
    animal_points,
    bonus_points,
    chest_card,
    chest_score,
    herd_score,
    herds_points,
    house_points,
    is_stray,
    person_points,
    set_rule_context,
)
from simulator.engine.rng import below, fraction
from simulator.engine.state import (
    CHEST_JOKERS,
    LAID_BEHIND,
    LAID_CARD,
    LAID_ROW,
    Array,
    Seat,
    Table,
)
from simulator.engine.turns import goes_face_down, is_astray
from simulator.engine.view import View
from simulator.native import bits
from simulator.native.jit import inlined
from simulator.toolkit.determinization import unseen_count

_COLOURED = (1 << ANIMAL_JOKER) - 1  # sets of cards
_NEW_COLOURLESS = sum(1 << bit for bit in range(COLOURLESS, ALL_CARDS - FIRST_NEW, SLOTS))
_BEFORE_NEW, _ALL_NEW = (1 << FIRST_NEW) - 1, (1 << ALL_CARDS - FIRST_NEW) - 1


@inlined
def _check_row(row: int) -> None:
    if not 0 <= row < ROWS:
        raise IndexError("a row or colour is a number from 0 to 3")


@inlined
def _check_card(card: int) -> None:
    if not 0 <= card < ALL_CARDS:
        raise IndexError("a card is a number from 0 to 22, FOLLOWER, or one of new_cards(view)")


@inlined
def _is_card(view: View, card: int) -> bool:
    return bool(0 <= card < view.rules._width and card != FOLLOWER)


@inlined
def card_of(colour: int, kind: int) -> int:
    """The card of a colour. `kind` is ANIMAL, CITY, or 0 to 2 for the persons worth 1 to 3."""
    _check_row(colour)
    if not 0 <= kind < KINDS:
        raise IndexError("a kind of card is 0, 1, 2, ANIMAL or CITY")
    return colour * KINDS + kind


@inlined
def colour_of(card: int) -> int:
    """A card's colour, which is also its row. NONE for a colourless card or the follower."""
    _check_card(card)
    return int(COLOUR_OF[card])


@inlined
def person_value(card: int) -> int:
    """1, 2 or 3 for a printed person, and otherwise 0."""
    _check_card(card)
    return int(PERSON_VALUE[min(card, FOLLOWER)])


@inlined
def new_cards(view: View) -> list[int]:
    """The cards that the rules add to the printed ones."""
    return [card for card in new_card_range(view.rules) if view.rules.deck[card]]


@inlined
def kind_of(card: int) -> int:
    """A new card's kind, which indexes `view.kept` and `view.rules.cards`. Otherwise NONE."""
    _check_card(card)
    return new_kind(card) if card >= FIRST_NEW else NONE


@inlined
def kind_named(view: View, name: str) -> int:
    """The kind that the rules call `[cards.NAME]`, in lower case, or NONE if there is none."""
    for kind in range(view.rules.cards.kinds):
        if view.rules.cards._names[kind] == name_hash(name):
            return kind
    return NONE


@inlined
def move_of(card: int, row: int) -> int:
    """The move that puts a card, or FOLLOWER, at the end of a row."""
    _check_card(card)
    _check_row(row)
    return card * ROWS + row


@inlined
def move_card(move: int) -> int:
    """The card that a move plays, or FOLLOWER."""
    return move // ROWS


@inlined
def move_row(move: int) -> int:
    """The row that a move goes to."""
    return move % ROWS


@inlined
def plays_face_down(view: View) -> bool:
    """Whether your next card goes face down."""
    return goes_face_down(view, view.seat)


@inlined
def _bound_to_a_row(view: View) -> int:
    return 0 if plays_face_down(view) else view._held & _COLOURED


@inlined
def _printed_move_count(view: View) -> int:
    """With the follower's."""
    bound = _bound_to_a_row(view)
    return bits.count(bound) + ROWS * bits.count(view._held & _BEFORE_NEW ^ bound)


@inlined
def _printed_move(view: View, index: int) -> int:
    past = index - bits.count(_bound_to_a_row(view))  # how far into the moves with a free row
    card = bits.nth(view._held & _BEFORE_NEW, index - max(past, 0) + max(past, 0) // ROWS)
    own_row = int(COLOUR_OF[card])
    return card * ROWS + (own_row if past < 0 else past % ROWS)


@inlined
def _new_in_hand(view: View) -> int:
    """A set in which FIRST_NEW is the lowest bit."""
    return view._held >> FIRST_NEW & _ALL_NEW if view.rules._expanded else 0


@inlined
def _may_play(view: View, card: int, row: int) -> bool:
    return bool(view.hand[card]) and (plays_face_down(view) or not is_astray(card, row))


@inlined
def legal_move_count(view: View) -> int:
    """How many different moves you have."""
    new = _new_in_hand(view)
    free = new if plays_face_down(view) else new & _NEW_COLOURLESS
    return _printed_move_count(view) + bits.count(new) + (ROWS - 1) * bits.count(free)


@inlined
def legal_move(view: View, index: int) -> int:
    """One of your moves. They are in rising order: by card, then by row."""
    count = _printed_move_count(view)
    if 0 <= index < count:
        return _printed_move(view, index)
    for move in range(FIRST_NEW * ROWS, view.rules._width * ROWS):
        if _may_play(view, move // ROWS, move % ROWS):
            if count == index:
                return move
            count += 1
    raise IndexError("legal_move needs an index from 0 to legal_move_count(view) - 1")


@inlined
def legal_moves(view: View) -> Array:
    """All your moves, in the order of `legal_move`. Each call refills the same array."""
    moves = view._moves[: legal_move_count(view)]
    for index in range(len(moves)):
        moves[index] = legal_move(view, index)
    return moves


@inlined
def next_card(view: View, after: int) -> int:
    """The lowest card in your hand above `after` (NONE to begin), or FOLLOWER if there is none."""
    if after != NONE and not _is_card(view, after):
        raise IndexError("next_card needs a card or NONE")
    above = (view._held & ~(1 << FOLLOWER)) >> after + 1 if after < ALL_CARDS - 1 else 0
    return after + 1 + bits.lowest(above) if above else FOLLOWER


@inlined
def laid_count(view: View) -> int:
    """How many of your cards lie face down."""
    return view._laid_count


@inlined
def laid_card(view: View, index: int) -> tuple[int, int, int]:
    """One of your face-down cards: the card, its row, and the seat that claimed it or NONE."""
    if not 0 <= index < view._laid_count:
        raise IndexError("laid_card needs an index from 0 to laid_count(view) - 1")
    row = _wide(view._laid[index, LAID_ROW])
    claimant = view.followers[row, view._laid[index, LAID_BEHIND]]
    return _wide(view._laid[index, LAID_CARD]), row, int(claimant)


@inlined
def _wide(narrow: int) -> int:
    return int(np.int64(narrow))


@inlined
def unseen(view: View, card: int) -> int:
    """How many of a card you have not seen: in the pile, in other hands, or face down."""
    if not _is_card(view, card):
        raise IndexError("unseen needs a card from 0 to 22, or one of new_cards(view)")
    return unseen_count(view, view, view.seat, card)


@inlined
def herd_points(view: View, size: int) -> int:
    """What a herd of this size scores."""
    return herd_score(view.rules, max(size, 0))


@inlined
def take_points(view: View, row: int, extra: int = NONE) -> int:
    """What claiming a row now would add to your score this round, from the cards you know.

    `extra` is a card to suppose added to the row. Strays and jokers follow the default choices.
    """
    rules, take, herds = view.rules, view._take, view._herds
    points = _gather_take(view, row, extra, take) * rules.stray_card
    for colour in range(COLOURS):
        herds[colour] = view.herds[view.seat, colour]
    points -= herds_points(rules, herds, always_scoring(rules))  # these come without a claim
    points += person_points(rules, take) + animal_points(rules, take, herds)
    if rules.house_rules:
        points += house_points(view._table, view.seat, row, take, view._seat["chests"])
    if rules.cards.kinds:
        points += new_card_points(view._table, take)
    return points + bonus_points(rules, take)


@inlined
def house_bonus(view: View, row: int) -> tuple[int, Array]:
    """The part of `take_points` that plug-ins' rules give, and by card that of `card_effect`.

    The latter is only for the cards that you may play to the row; each call refills its array.
    NONE for the row asks about the take that you have claimed.
    """
    table, take, effects = view._table, view._table["_rule_context"]["_take"], view._take
    seat, chests = view.seat, view._seat["chests"]
    clear_cards(view.rules, effects)
    if row == NONE:
        claimed = view.follower_rows[seat]
        return house_points(table, seat, claimed, view.takes[seat], chests), effects
    _gather_take(view, row, NONE, take)
    points = house_points(table, seat, row, take, chests)
    for card in range(len(effects)):
        if _may_play(view, card, row) and not is_stray(view.rules, card, row):
            take[card] += 1
            effects[card] = house_points(table, seat, row, take, chests) - points
            take[card] -= 1
    return points, effects


@inlined
def card_effect(view: View, card: int, row: int) -> int:
    """How much a card would add to `take_points` of a row."""
    return take_points(view, row, card) - take_points(view, row, NONE)


@inlined
def chest_gain(view: View, row: int, extra: int = NONE) -> int:
    """What a row's cities would add to your chest, as you remember it, if the game ended now."""
    _gather_take(view, row, extra, view._take)
    chest = view.chests[view.seat].copy()
    before = chest_score(view.rules.cities, chest, chest[CHEST_JOKERS])
    for slot in range(COLOURS + 1):
        chest[slot] += view._take[chest_card(slot)]
    return chest_score(view.rules.cities, chest, chest[CHEST_JOKERS]) - before


@inlined
def end_gain(view: View, row: int, extra: int = NONE) -> int:
    """What claiming a row would add to your points from end rules, if the game then ended."""
    if not view.rules.end_rules:
        return 0
    take = view._table["_rule_context"]["_take"]
    set_rule_context(view._table, view.seat, view._seat["chests"])
    clear_cards(view.rules, take)
    before = points_if_ended(view._table, 0)
    _gather_take(view, row, extra, take)
    return points_if_ended(view._table, 0) - before


@inlined
def _gather_take(view: View, row: int, extra: int, take: Array) -> int:
    """Puts the cards that you know in a row in `_take`, less the strays, which it counts."""
    _check_row(row)
    if extra != NONE and not _is_card(view, extra):
        raise IndexError("the extra card is a number from 0 to 22, one of new_cards(view), or NONE")
    return gather_take(view, view, view.seat, row, extra, take)


@inlined
def gather_take(table: Table, me: Seat, seat: int, row: int, extra: int, take: Array) -> int:
    """The same for any seat. Another than mine does not know my face-down cards."""
    copy_cards(table.rules, table.rows[row], take)
    if extra != NONE:
        take[extra] += 1
    for index in range(me._laid_count if seat == me.seat else 0):
        laid = me._laid[index]
        is_unclaimed = table.followers[row, laid[LAID_BEHIND]] == NONE
        take[laid[LAID_CARD]] += bits.both(laid[LAID_ROW] == row, is_unclaimed)
    strays = 0
    for card in range(table.rules._width if table.rules.stray_card else 0):
        if is_astray(card, row):
            strays, take[card] = strays + take[card], 0
    return strays


@inlined
def random_below(view: View, limit: int) -> int:
    """A random whole number from 0 to `limit` - 1, from your own seeded stream."""
    if not 0 < limit <= 2**31:
        raise ValueError("random_below needs a limit from 1 to 2**31")
    return below(view._stream, limit)


@inlined
def random_fraction(view: View) -> float:
    """A random number from 0 up to 1, from your own seeded stream."""
    return fraction(view._stream)
