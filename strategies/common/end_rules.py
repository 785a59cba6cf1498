"""What a card should bring by end rules, while a lead can still be lost or a set completed.

That is what it would add after the next round, as the mean over a few samples of that round.
"""

from simulator.engine.cards import COLOUR_OF, COLOURS, FIRST_NEW, FROM_CITIES, FROM_PERSONS, NONE
from simulator.engine.new_cards import array_sum, new_kind
from simulator.engine.paths import paths_of, points_if_ended
from simulator.engine.rng import below
from simulator.engine.state import Seat, Table
from simulator.native.bits import bit, has

SAMPLES = 6
_MAY_STAY = ~bit(FROM_PERSONS)  # the paths whose cards can count at the end


def note_end_gains(table: Table, me: Seat, ignored: int) -> None:
    """By seat and card. The rules' context must have an empty take."""
    context = table._rule_context
    me._end_gains[:] = 0
    for _ in range(SAMPLES):
        start = me._stream[0]
        _hand_out(table, me, 1)
        for seat in range(table.players):
            context.seat = seat
            standing = points_if_ended(table, ignored)
            for card in range(table.rules._width):
                if table.rules.deck[card] and paths_of(table.rules, card) & _MAY_STAY:
                    context._take[card] = 1
                    gain = points_if_ended(table, ignored) - standing
                    me._end_gains[seat, card] += gain / SAMPLES
                    context._take[card] = 0
        me._stream[0] = start  # so that the same cards are taken back
        _hand_out(table, me, -1)


def _hand_out(table: Table, me: Seat, count: int) -> None:
    """Each seat gets about as many of the unseen cards as a hand has."""
    rules, unseen = table.rules, array_sum(table._unshown)
    for card in range(rules._width):
        for _ in range(table._unshown[card] if paths_of(rules, card) & _MAY_STAY else 0):
            seat, colour = below(me._stream, unseen) // rules.hand, COLOUR_OF[card]
            if seat >= table.players:
                continue
            if card >= FIRST_NEW:
                table.kept[seat, new_kind(card)] += count * rules.cards.stays[new_kind(card)]
                table.herds[seat, colour] += count * rules.cards.animals[new_kind(card)]
            elif has(paths_of(rules, card), FROM_CITIES):
                table._rule_context.chests[seat, COLOURS if colour == NONE else colour] += count
                table.chest_sizes[seat] += count
            else:
                table.herds[seat, below(me._stream, COLOURS) if colour == NONE else colour] += count
