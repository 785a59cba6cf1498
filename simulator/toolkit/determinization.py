"""Determinization: from what one player knows to a whole game, by dealing the cards it cannot see.

The *observer* is the seat whose own cards are kept, or NONE for someone who sees only the table.
Callers differ only in how they order the unseen cards: `determinize` shuffles them uniformly, and
`determinize_with` takes an order that was sampled elsewhere, by belief.
"""

from simulator.engine.cards import COLOURS, FOLLOWER, MAX_DECK, NONE, ROWS
from simulator.engine.new_cards import array_sum, clear_cards, copy_cards
from simulator.engine.rng import below, seed_stream
from simulator.engine.state import (
    LAID_BEHIND,
    LAID_CARD,
    LAID_ROW,
    MAX_PARAMETERS,
    MEMORY,
    Array,
    GameState,
    Seat,
    Table,
)
from simulator.engine.turns import note_laid, pick_up, seats
from simulator.native.bits import bit
from simulator.native.jit import compiled, inlined

# Of a hidden card: its owner, its row or NONE in hand, and how many followers lie before it.
Place = tuple[int, int, int]


@inlined
def unseen_count(table: Table, me: Seat, observer: int, card: int) -> int:
    """How many of a card the observer has not seen. `me` is the observer's seat, if it has one."""
    count = table._unshown[card]
    if observer != NONE:
        count -= me.hand[card] + me._cleared[card]
        for index in range(me._laid_count):
            count -= me._laid[index, LAID_CARD] == card
    return int(count)


@inlined
def hidden_places(table: Table, observer: int) -> list[Place]:
    """A place for each card on the table or in a hand that the observer cannot see."""
    places = []
    for seat in seats(table):
        if seat == observer:
            continue
        for _ in range(table.cards_left[seat]):
            places.append((seat, NONE, NONE))
        for row in range(ROWS):
            for behind in range(table._followers_in[row] + 1):
                claimant, count = table.followers[row, behind], table.face_down[seat, row]
                if claimant != NONE:
                    count = table.face_down_taken[seat, claimant]
                for _ in range(count):
                    places.append((seat, row, behind))
    return places


@compiled
def deal_hidden(game: GameState, observer: int, cards: Array) -> None:
    """Fills the hidden places in their order, from the last of the cards backwards."""
    top = len(cards)
    for seat, row, behind in hidden_places(game.table, observer):
        top -= 1
        if row == NONE:
            pick_up(game.seats[seat], cards[top])
        else:
            note_laid(game.seats[seat], cards[top], row, behind)


@compiled
def determinize(game: GameState, table: Table, me: Seat, seed: int) -> None:
    """Fills `game` up to the round's end, with the hidden cards drawn uniformly."""
    _copy_known(game, table, me, me.seat, seed)
    pile, size = game.pile, 0
    for card in range(table.rules._width):
        for _ in range(unseen_count(table, me, me.seat, card)):
            pile[size] = card
            size += 1
    for last in range(size - 1, size - 1 - len(hidden_places(table, me.seat)), -1):
        drawn = below(game.stream, last + 1)
        pile[drawn], pile[last] = pile[last], pile[drawn]
    deal_hidden(game, me.seat, pile[:size])


@inlined
def determinize_with(
    game: GameState, table: Table, me: Seat, observer: int, seed: int, cards: Array
) -> None:
    """Fills `game` up to its end. `cards` lists the hidden cards, and then the pile.

    An unseen card that is not listed has left the game.
    """
    _copy_known(game, table, me, observer, seed)
    start = array_sum(table.rules.deck) - len(cards)
    for card in range(table.rules._width):
        game.table._unshown[card] -= unseen_count(table, me, observer, card)
    for index in range(len(cards)):
        game.pile[start + index] = cards[index]
        game.table._unshown[cards[index]] += 1
    deal_hidden(game, observer, game.pile[: cards_dealt(table)])
    for seat in seats(table):
        for slot in range(COLOURS + 1):
            game.chests[seat, slot] = me.chests[seat, slot]
        for _ in range(table.chest_sizes[seat] - array_sum(me.chests[seat])):
            game.chests[seat, below(game.stream, COLOURS)] += 1  # a city of a forgotten colour


@inlined
def cards_dealt(table: Table) -> int:
    """How many have come off the pile, with this round's hands."""
    return table.rules.opening + (table.round + 1) * table.players * table.rules.hand


@compiled
def _copy_known(game: GameState, table: Table, me: Seat, observer: int, seed: int) -> None:
    """The table, and in every seat a player like `me`. Only the observer has its cards."""
    game.table, game.logged = table, 0
    seed_stream(game.stream, seed, table.round, MAX_DECK)
    for seat in seats(table):
        player = game.seats[seat]
        _copy_player(player, me)
        clear_cards(table.rules, player.hand)
        clear_cards(table.rules, player._cleared)
        player.seat = seat
        seed_stream(player._stream, seed, table.round, seat)
        player._held = bit(FOLLOWER, when=table.follower_rows[seat] == NONE)
        if seat == observer:
            _copy_private(table, player, me)


@inlined
def _copy_player(player: Seat, me: Seat) -> None:
    """The parameters, weights and remembered chests, with an empty memory."""
    player._laid_count, player._weights, player._recall = 0, me._weights, me._recall
    player._extras[:] = 0  # an unused one is still multiplied by 0, and must not be NaN
    for slot in range(MEMORY):
        player.memory[slot] = 0
    for index in range(MAX_PARAMETERS):
        player._params[index] = me._params[index]
    for owner in range(len(me.chests)):
        for slot in range(COLOURS + 1):
            player.chests[owner, slot] = me.chests[owner, slot]


@inlined
def _copy_private(table: Table, player: Seat, me: Seat) -> None:
    player._held = me._held
    copy_cards(table.rules, me.hand, player.hand)
    copy_cards(table.rules, me._cleared, player._cleared)
    for slot in range(MEMORY):
        player.memory[slot] = me.memory[slot]
    for seat in range(table.players if table.rules.end_rules else 0):
        copy_cards(table.rules, me._end_gains[seat], player._end_gains[seat])
    for index in range(me._laid_count):
        laid = me._laid[index]
        note_laid(player, laid[LAID_CARD], laid[LAID_ROW], laid[LAID_BEHIND])
