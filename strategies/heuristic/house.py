"""What scoring rules from plug-ins give for each row, and what my cards would add to that.

A rival is taken to get what I would. The rules are asked first and their answers noted, since a
call in the middle of the sums would slow them even in games without such rules.
"""

from simulator.engine.new_cards import clear_cards
from simulator.engine.points import set_rule_context
from simulator.native import bits
from simulator.toolkit import FOLLOWER, ROWS, View
from simulator.toolkit.helpers import ask_house_rules
from strategies.heuristic import notes
from strategies.heuristic.notes import Four

AS_IT_STANDS = 0  # the first line of the notes. One for each card in my hand follows


def note_house_rules(view: View) -> None:
    set_rule_context(view._table, view.seat, view._seat["chests"])
    effects, hand = view._take, view._held & ~bits.bit(FOLLOWER)
    clear_cards(view.rules, effects)
    for row in range(ROWS):
        notes.write_bonus(view, AS_IT_STANDS, row, ask_house_rules(view, row))
        cards = hand
        for line in range(AS_IT_STANDS + 1, AS_IT_STANDS + 1 + bits.count(hand)):
            card, cards = bits.lowest(cards), cards & (cards - 1)
            notes.write_bonus(view, line, row, effects[card])
            effects[card] = 0


def with_house(view: View, gain: Four, card: int) -> Four:
    """A card's gain in each row, with what the plug-ins' rules add to it."""
    if not view.rules.house_rules:
        return gain
    before = view._held & ~(-1 << int(card) | bits.bit(FOLLOWER))
    return gain + notes.bonuses(view, AS_IT_STANDS + 1 + bits.count(before))
