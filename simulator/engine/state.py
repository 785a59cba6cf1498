"""Everything about a game in progress, laid out as numpy records and split by who may know it.

The classes only describe the records. A field with a leading underscore is not for strategies.
"""

from typing import Annotated, Any, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from simulator.engine.cards import (
    ALL_CARDS,
    COLOURS,
    MAX_DECK,
    MAX_HAND,
    MAX_HOUSE_RULES,
    MAX_NEW_KINDS,
    MAX_PLAYERS,
    MAX_TABLE,
    PATHS,
    PER_KIND,
    ROWS,
    SOURCES,
)

Array = NDArray[Any]
MAX_PARAMETERS = 37
MAX_RULE_PARAMETERS = 16
MEMORY = 200
MAX_MOVES = (MAX_HAND + 1) * ROWS  # on one turn
CHEST_JOKERS = COLOURS  # a chest counts its cities by colour, then its jokers
LAID_CARD, LAID_ROW, LAID_BEHIND = range(3)  # "behind" is how many followers were in the row


class NewCards:
    """The effects of an expansion's cards, by kind."""

    kinds: int  # how many there are
    points: Annotated[Array, int, MAX_NEW_KINDS]
    per: Annotated[Array, int, MAX_NEW_KINDS, PER_KIND + MAX_NEW_KINDS]
    person: Annotated[Array, int, MAX_NEW_KINDS]
    animals: Annotated[Array, int, MAX_NEW_KINDS]
    stays: Annotated[Array, int, MAX_NEW_KINDS]  # whether its owner keeps it to the end
    sets: Annotated[Array, int, MAX_NEW_KINDS, MAX_TABLE + 1]  # by how many are kept, from 0
    majority: Annotated[Array, int, MAX_NEW_KINDS, MAX_PLAYERS]  # by place
    _with_per: int  # a bit for each kind that has this key
    _with_sets: int
    _names: Annotated[Array, int, MAX_NEW_KINDS]  # hashed


class RuleValues:
    """The rules in force, at this table size."""

    hand: int
    rounds: int
    opening: int
    face_down: int
    reveal_leftovers: int
    all_herds_score: int
    bonus_joker: int
    lone_animal_joker: int
    stray_card: int
    _expanded: int  # whether there are new cards, or anything under `[end]`
    _width: int  # how much of an array by card is in use: CARDS, or up to the last new kind
    deck: Annotated[Array, int, ALL_CARDS]
    animals: Annotated[Array, int, MAX_TABLE + 1]  # by herd size, from 0
    cities: Annotated[Array, int, COLOURS + 1]  # by set size, from 0
    dealer: int  # how the next one is chosen: a place in DEALER_NAMES
    head_starts: Annotated[Array, int, MAX_PLAYERS]
    clear_rows: int
    open_chests: int
    person_multiplier: int
    person_cap: int
    catch_up: int
    largest_herd: Annotated[Array, int, MAX_PLAYERS]  # at the end, by place
    most_animals: Annotated[Array, int, MAX_PLAYERS]
    most_cities: Annotated[Array, int, MAX_PLAYERS]
    house_rules: int  # how many plug-ins' rules score takes
    end_rules: int  # how many score the end. Their addresses come after the others'
    _house_addresses: Annotated[Array, int, MAX_HOUSE_RULES]
    _house_params: Annotated[Array, float, MAX_HOUSE_RULES, MAX_RULE_PARAMETERS]
    cards: NewCards


class RuleContext:
    """What a plug-in's house rule sees besides the table."""

    seat: int  # the take's owner, or at the end the seat that is scored
    chests: Annotated[Array, int, MAX_PLAYERS, COLOURS + 1]
    _take: Annotated[Array, int, ALL_CARDS]
    _params: Annotated[Array, float, MAX_RULE_PARAMETERS]
    _params_of: int  # which rule's they are, counting from 1


class Table:
    """What everyone knows. Rows and takes are counts by card: order within them decides nothing."""

    rules: RuleValues
    players: int
    round: int
    dealer: int
    stray: int  # the card that a `cash_stray` choice is about
    rows: Annotated[Array, int, ROWS, ALL_CARDS]  # face up and unclaimed
    takes: Annotated[Array, int, MAX_PLAYERS, ALL_CARDS]  # face up and claimed
    face_down: Annotated[Array, int, MAX_PLAYERS, ROWS]  # unclaimed, by who laid them
    face_down_taken: Annotated[Array, int, MAX_PLAYERS, MAX_PLAYERS]  # by who laid, who claimed
    followers: Annotated[Array, int, ROWS, MAX_PLAYERS + 1]  # seats in order, then NONE
    follower_rows: Annotated[Array, int, MAX_PLAYERS]
    cards_left: Annotated[Array, int, MAX_PLAYERS]
    herds: Annotated[Array, int, MAX_PLAYERS, COLOURS]
    chest_sizes: Annotated[Array, int, MAX_PLAYERS]
    kept: Annotated[Array, int, MAX_PLAYERS, MAX_NEW_KINDS]  # new cards that stay, by kind
    scores: Annotated[Array, int, MAX_PLAYERS]
    _points: Annotated[Array, int, MAX_PLAYERS, SOURCES]  # the scores, by source
    _paid_for: Annotated[Array, int, MAX_PLAYERS, PATHS]  # by other sources, for a path's cards
    _followers_in: Annotated[Array, int, ROWS]
    _unshown: Annotated[Array, int, ALL_CARDS]
    _phase: int
    _mover: int  # whose turn it is, or whose take is being scored
    _turns_left: int  # in this round, of all seats together
    _choices_left: int  # about strays like this one, or about animal jokers
    _scoring_herds: int  # a bit for each herd of the mover's that scores this round
    _next_dealer: int
    _rule_context: RuleContext


class Seat:
    """What one player alone knows."""

    seat: int
    hand: Annotated[Array, int, ALL_CARDS]
    chests: Annotated[Array, int, MAX_PLAYERS, COLOURS + 1]  # as remembered
    memory: Annotated[Array, float, MEMORY]
    _held: int  # a bit for each card in hand, and one for the follower. Card 63 has the sign bit
    _laid: Annotated[Array, np.int8, MAX_DECK // 2, 3]  # own cards that lie face down
    _laid_count: int
    _cleared: Annotated[Array, int, ALL_CARDS]  # own cards that were cleared away face down
    _params: Annotated[Array, float, MAX_PARAMETERS]
    _recall: float
    _weights: int  # the address of the player's weights, if it has any
    _stream: Annotated[Array, np.uint64, 1]
    _end_gains: Annotated[Array, np.float32, MAX_PLAYERS, ALL_CARDS]  # lasts as `memory` does
    # Scratch arrays, so that the helpers need not allocate:
    _moves: Annotated[Array, int, MAX_MOVES]
    _take: Annotated[Array, int, ALL_CARDS]
    _herds: Annotated[Array, int, COLOURS]
    _extras: Annotated[Array, np.float32, ALL_CARDS, ROWS]
    _option_count: Annotated[Array, int, 1]
    _network_inputs: Annotated[Array, np.int16, ROWS + 1, 64]  # each row's, then the table's
    _network_outputs: Annotated[Array, np.int16, 128]
    _effects: Annotated[Array, np.int16, MAX_MOVES, 4]
    _ratings: Annotated[Array, float, MAX_MOVES]


class Choices:
    """Addresses of a strategy's functions. The scoring choices may be 0: use the default."""

    move: int
    cash_stray: int
    place_joker: int


class GameState:
    table: Table
    seats: Annotated[Array, Seat, MAX_PLAYERS]
    choices: Annotated[Array, Choices, MAX_PLAYERS]
    pile: Annotated[Array, np.int8, MAX_DECK]
    opening_rows: Annotated[Array, np.int8, MAX_DECK]
    chests: Annotated[Array, int, MAX_PLAYERS, COLOURS + 1]
    stream: Annotated[Array, np.uint64, 1]
    # For rules from plug-ins, how things stood before the takes, or the end, were scored:
    unscored: Table
    unscored_chests: Annotated[Array, int, MAX_PLAYERS, COLOURS + 1]
    # The log, from which a record is written: every move and scoring choice in order.
    log: Annotated[Array, int, 3 * MAX_DECK]
    logged: int


def dtype_of(layout: type) -> np.dtype[Any]:
    if not hasattr(layout, "__annotations__"):
        return np.dtype({int: np.int64, float: np.float64}.get(layout, layout))
    fields = []
    for name, hint in get_type_hints(layout, include_extras=True).items():
        element, *shape = get_args(hint)[1:] or [hint]
        fields.append((name, dtype_of(element), tuple(shape)))
    return np.dtype(fields, align=True)


TABLE, SEAT, RULE_CONTEXT, GAME = map(dtype_of, (Table, Seat, RuleContext, GameState))
