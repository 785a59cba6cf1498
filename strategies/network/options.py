"""What `learned` can choose from, and how the network's outputs rate each option.

Like a move, an option is `what * ROWS + row`. Besides a card or the follower, `what` may be
cashing or keeping a stray of the row's colour, or joining a joker to its herd. Its merit is the
sum of two outputs. An expansion's cards have no outputs, and their options come after all these.
"""

import numpy as np

from simulator.engine.cards import FIRST_NEW, KINDS
from simulator.engine.phases import STRAY, TURN
from simulator.engine.state import Array
from simulator.native.int16_layers import ONE
from simulator.toolkit import (
    ANIMAL_JOKER,
    COLOURS,
    FOLLOWER,
    NONE,
    ROWS,
    View,
    colour_of,
    legal_move,
    legal_move_count,
    move_card,
    move_row,
    next_card,
    plays_face_down,
    random_below,
    random_fraction,
)
from strategies.common.counts import rivals_waiting
from strategies.network.layers import OUTPUTS
from strategies.network.plan import PER_POINT, SCORE, has_unprinted, part, turn_of

CASH_OPTION, KEEP_OPTION, JOIN_OPTION = range(FOLLOWER + 1, FOLLOWER + 4)
OPTIONS = (JOIN_OPTION + 1) * ROWS
_NEW_OPTION = OPTIONS - FIRST_NEW * ROWS  # what a new card's option is above its move
# A row's outputs. Three runs go by kind of card: one of its colour played there, one of its colour
# laid elsewhere, and one of another colour laid there. Then all else; the effects of a card
# that is played there, and of one of its colour that is laid elsewhere; and the two values.
_AT_HOME, _LEAVING, _ARRIVING, _OTHERS = range(0, 4 * KINDS, KINDS)
EFFECTS_ARRIVING, EFFECTS_LEAVING, LEAD, WIN = OUTPUTS - 10, OUTPUTS - 6, OUTPUTS - 2, OUTPUTS - 1


def _terms(what: int, row: int) -> tuple[int, int]:
    colour, kind = divmod(what, KINDS)
    if what < ANIMAL_JOKER and colour != row:
        return colour * OUTPUTS + _LEAVING + kind, row * OUTPUTS + _ARRIVING + kind
    only = row * OUTPUTS + (_AT_HOME + kind if colour == row else _OTHERS + what - ANIMAL_JOKER)
    return only, only


TERMS = np.array([_terms(*divmod(option, ROWS)) for option in range(OPTIONS)], np.uint8)


def merit(outputs: Array, option: int) -> float:
    """Of a printed card's option, or one that is no card."""
    return (int(outputs[TERMS[option, 0]]) + int(outputs[TERMS[option, 1]])) / ONE


def value(outputs: Array, which: int) -> float:
    """LEAD is the lead still to be gained, in units. WIN is the log of the odds of winning."""
    total = 0
    for row in range(ROWS):
        total += int(outputs[row * OUTPUTS + which])
    return total / (ROWS * ONE)


def expected_lead(view: View) -> float:
    """Just after the network has rated a view: the final lead over the rivals' mean, in points."""
    lead = value(view._network_outputs, LEAD) + view.memory[part(view.seat) + SCORE]
    for seat in range(view.players):
        if seat != view.seat:
            lead -= view.memory[part(seat) + SCORE] / (view.players - 1)
    return float(lead / view.memory[PER_POINT])


def choice_of(option: int) -> int:
    """The move or scoring choice that `step` takes for an option."""
    if option >= OPTIONS:
        return option - _NEW_OPTION
    what = move_card(option)
    if what <= FOLLOWER:
        return option
    return move_row(option) if what == JOIN_OPTION else int(what == CASH_OPTION)


def _option_of(move: int) -> int:
    return move + _NEW_OPTION * (move >= FIRST_NEW * ROWS)


def options(view: View) -> Array:
    """Those that the rules and the player's own restrictions allow. One, if it hardly matters."""
    listed, count = view._moves, 0
    if view._phase == TURN and view.params.slips and random_fraction(view) < view.params.slips:
        move = legal_move(view, random_below(view, legal_move_count(view)))
        listed[0], count = _option_of(move), 1
    elif view._phase == TURN:
        count = _list_moves(view)
    elif view._phase == STRAY:
        row, count = colour_of(view.stray), 2
        listed[0], listed[1] = CASH_OPTION * ROWS + row, KEEP_OPTION * ROWS + row
    else:
        for colour in range(COLOURS):
            listed[count] = JOIN_OPTION * ROWS + colour
            count += view.herds[view.seat, colour] > 0
    view._option_count[0] = count
    return last_options(view)


def last_options(view: View) -> Array:
    """What `options` gave. Asked again, it might slip differently."""
    return view._moves[: view._option_count[0]]


def _list_moves(view: View) -> int:
    may_claim, count = view.follower_rows[view.seat] == NONE, 0
    if may_claim and view.params.claim_on and view.cards_left[view.seat]:
        if turn_of(view) == view.params.claim_on:
            return _list_anywhere(view, FOLLOWER, 0)
        may_claim = False
    hides, card = plays_face_down(view) and view.params.bluff > 0, next_card(view, NONE)
    while card != FOLLOWER:
        if hides or colour_of(card) == NONE:
            count = _list_anywhere(view, card, count)
        else:
            view._moves[count], count = _option_of(card * ROWS + colour_of(card)), count + 1
            if count == 1 and _order_is_irrelevant(view):
                return 1
        card = next_card(view, card)
    return _list_anywhere(view, FOLLOWER, count) if may_claim else count


def _list_anywhere(view: View, card: int, count: int) -> int:
    for row in range(ROWS):
        view._moves[count + row] = _option_of(card * ROWS + row)
    return count + ROWS


def _order_is_irrelevant(view: View) -> bool:
    """Once all rivals have claimed, my cards can wait for nobody, and only add to my own take."""
    if rivals_waiting(view):
        return False
    has_claimed = view.follower_rows[view.seat] != NONE
    may_do_harm = has_unprinted(view) or view.params.claim_on
    return bool(has_claimed or not (may_do_harm or plays_face_down(view)))
