"""The house rules that act between rounds. At their defaults they do nothing."""

from simulator.engine.cards import FROM_HOUSE, HIGHEST_SCORE, LAST_FOLLOWER, LOWEST_SCORE, ROWS
from simulator.engine.new_cards import clear_cards
from simulator.engine.scoring import award
from simulator.engine.state import LAID_CARD, GameState, Table
from simulator.engine.turns import next_seat, seats
from simulator.native.jit import inlined


@inlined
def give_head_starts(game: GameState) -> None:
    for seat in seats(game.table):
        award(game, seat, FROM_HOUSE, game.table.rules.head_starts[seat])


@inlined
def catch_up(game: GameState) -> None:
    """Each player with the lowest score gains points, unless all are level."""
    table = game.table
    if not table.rules.catch_up:
        return
    lowest = highest = table.scores[0]
    for seat in seats(table):
        lowest, highest = min(lowest, table.scores[seat]), max(highest, table.scores[seat])
    for seat in seats(table):
        if table.scores[seat] == lowest < highest:
            award(game, seat, FROM_HOUSE, table.rules.catch_up)


@inlined
def choose_dealer(table: Table) -> None:
    """Of the seats with an equal claim, the first after the present dealer deals."""
    way = table.rules.dealer
    if way == LAST_FOLLOWER:
        return
    chosen = seat = next_seat(table, table.dealer)
    for _ in seats(table):
        ahead = table.scores[seat] - table.scores[chosen]
        if (way == LOWEST_SCORE and ahead < 0) or (way == HIGHEST_SCORE and ahead > 0):
            chosen = seat
        seat = next_seat(table, seat)
    table._next_dealer = chosen


@inlined
def clear_rows(game: GameState) -> None:
    """Discards the unclaimed cards. Only whoever laid a face-down one knows what it was."""
    table = game.table
    if not table.rules.clear_rows:
        return
    for row in range(ROWS):
        clear_cards(table.rules, table.rows[row])
        for seat in seats(table):
            table.face_down[seat, row] = 0
    for seat in seats(table):
        player = game.seats[seat]
        for index in range(player._laid_count):
            player._cleared[player._laid[index, LAID_CARD]] += 1
        player._laid_count = 0
