"""Set-up, dealing and the turns of a round."""

from simulator.engine.cards import (
    ALL_CARDS,
    COLOUR_OF,
    COLOURS,
    FOLLOWER,
    MAX_NEW_KINDS,
    MAX_PLAYERS,
    NONE,
    PATHS,
    ROWS,
    SOURCES,
)
from simulator.engine.new_cards import clear_cards, copy_cards
from simulator.engine.rng import below, seed_stream
from simulator.engine.state import LAID_BEHIND, LAID_CARD, LAID_ROW, MEMORY, GameState, Seat, Table
from simulator.native.bits import bit, both, has
from simulator.native.jit import inlined


class IllegalChoice(Exception):
    """The last entry of the game's log breaks the rules."""


@inlined
def seats(table: Table) -> range:
    return range(min(table.players, MAX_PLAYERS))  # the bound spares the compiler long-loop code


@inlined
def set_up(game: GameState, seed: int, number: int) -> None:
    """Starts game `number`. The deal and each seat get random streams of their own."""
    table = game.table
    table.round = game.logged = 0
    table.stray = NONE
    table._next_dealer = table.players - 1
    seed_stream(game.stream, seed, number, MAX_PLAYERS)
    for row in range(ROWS):
        clear_cards(table.rules, table.rows[row])
    for seat in seats(table):
        seed_stream(game.seats[seat]._stream, seed, number, seat)
        _reset_seat(game, seat)
    _shuffle(game)
    for position in range(table.rules.opening):
        card = game.pile[position]
        row = COLOUR_OF[card] if COLOUR_OF[card] != NONE else below(game.stream, ROWS)
        game.opening_rows[position] = row
        show(table, card, row)


@inlined
def _reset_seat(game: GameState, seat: int) -> None:
    table, player = game.table, game.seats[seat]
    player.seat = seat
    player._laid_count = table.scores[seat] = table.chest_sizes[seat] = 0
    clear_cards(table.rules, player._cleared)
    for kind in range(MAX_NEW_KINDS):
        table.kept[seat, kind] = 0
    for colour in range(COLOURS):
        table.herds[seat, colour] = table.face_down[seat, colour] = 0
    for source in range(SOURCES):
        game.table._points[seat, source] = 0
    for path in range(PATHS):
        table._paid_for[seat, path] = 0
    for slot in range(COLOURS + 1):
        game.chests[seat, slot] = 0
        for owner in range(MAX_PLAYERS):
            player.chests[owner, slot] = 0
    for slot in range(MEMORY):
        player.memory[slot] = 0


@inlined
def _shuffle(game: GameState) -> None:
    """The inside-out Fisher-Yates shuffle."""
    size = 0
    for card in range(game.table.rules._width):
        game.table._unshown[card] = game.table.rules.deck[card]
        for _ in range(game.table.rules.deck[card]):
            place = below(game.stream, size + 1)
            game.pile[size] = game.pile[place]
            game.pile[place] = card
            size += 1


@inlined
def deal(game: GameState) -> None:
    table, rules = game.table, game.table.rules
    table.dealer = table._next_dealer
    table._mover = next_seat(table, table.dealer)
    table._turns_left = table.players * (rules.hand + 1)
    for row in range(ROWS):
        table._followers_in[row] = 0
        for place in range(MAX_PLAYERS + 1):
            table.followers[row, place] = NONE
    for seat in seats(table):
        player = game.seats[seat]
        table.cards_left[seat] = rules.hand
        table.follower_rows[seat] = NONE
        player._held = bit(FOLLOWER)
        for index in range(player._laid_count):
            player._laid[index, LAID_BEHIND] = 0
        clear_cards(rules, player.hand)
        clear_cards(rules, table.takes[seat])
        for claimant in range(MAX_PLAYERS):
            table.face_down_taken[seat, claimant] = 0
        top = rules.opening + (table.round * table.players + seat) * rules.hand
        for position in range(top, top + rules.hand):
            pick_up(player, game.pile[position])


@inlined
def pick_up(player: Seat, card: int) -> None:
    player.hand[card] += 1
    player._held |= bit(card)


@inlined
def next_seat(table: Table, seat: int) -> int:
    return seat + 1 if seat + 1 < table.players else 0


@inlined
def goes_face_down(table: Table, seat: int) -> bool:
    return bool(table.rules.hand - table.cards_left[seat] < table.rules.face_down)


@inlined
def make_move(game: GameState, seat: int, move: int) -> int:
    """Plays the turn of the seat to move, and returns the next."""
    table, player = game.table, game.seats[seat]
    card, row = move // ROWS, move % ROWS
    if not 0 <= card < ALL_CARDS or not has(player._held, card):
        raise IllegalChoice
    if card == FOLLOWER:
        place_follower(table, player, row)
    else:
        play_card(table, player, card, row)
    table._mover = following = next_seat(table, seat)
    table._turns_left -= 1
    return following


@inlined
def play_card(table: Table, player: Seat, card: int, row: int) -> None:
    if goes_face_down(table, player.seat):
        table.face_down[player.seat, row] += 1
        note_laid(player, card, row, table._followers_in[row])
    elif is_astray(card, row):
        raise IllegalChoice
    else:
        show(table, card, row)
    table.cards_left[player.seat] -= 1
    player.hand[card] -= 1
    player._held ^= bit(card, when=player.hand[card] == 0)


@inlined
def is_astray(card: int, row: int) -> bool:
    """Whether a card has another colour than the row. A colourless one belongs anywhere."""
    return both(COLOUR_OF[card] != NONE, COLOUR_OF[card] != row)


@inlined
def show(table: Table, card: int, row: int) -> None:
    table.rows[row, card] += 1
    table._unshown[card] -= 1


@inlined
def note_laid(player: Seat, card: int, row: int, behind: int) -> None:
    player._laid[player._laid_count, LAID_CARD] = card
    player._laid[player._laid_count, LAID_ROW] = row
    player._laid[player._laid_count, LAID_BEHIND] = behind
    player._laid_count += 1


@inlined
def place_follower(table: Table, player: Seat, row: int) -> None:
    seat = player.seat
    copy_cards(table.rules, table.rows[row], table.takes[seat])
    clear_cards(table.rules, table.rows[row])
    for owner in seats(table):
        table.face_down_taken[owner, seat] = table.face_down[owner, row]
        table.face_down[owner, row] = 0
    table.followers[row, table._followers_in[row]] = seat
    table._followers_in[row] += 1
    table.follower_rows[seat] = row
    table._next_dealer = seat
    player._held ^= bit(FOLLOWER)


@inlined
def show_takes(game: GameState) -> None:
    """Ends the turns: claimed face-down cards join their takes, and the rest stay in the rows."""
    table = game.table
    for seat in seats(table):
        player = game.seats[seat]
        laid, player._laid_count = player._laid_count, 0
        for index in range(laid):
            card, row = player._laid[index, LAID_CARD], player._laid[index, LAID_ROW]
            claimant = table.followers[row, player._laid[index, LAID_BEHIND]]
            if claimant != NONE:
                table.takes[claimant, card] += 1
                table._unshown[card] -= 1
                table.face_down_taken[seat, claimant] -= 1
            elif table.rules.reveal_leftovers:
                table.face_down[seat, row] -= 1
                show(table, card, row)
            else:
                note_laid(player, card, row, table._followers_in[row])
