"""What scoring rules from plug-ins give for each row, and what my cards would add to that.

A rival is taken to get what I would. The rules are asked first and their answers noted, since a
call in the middle of the sums would slow them even in games without such rules.
"""

from simulator.native import bits
from simulator.toolkit import FOLLOWER, NONE, ROWS, View, house_bonus, next_card
from strategies.heuristic import notes
from strategies.heuristic.notes import Four

AS_IT_STANDS = 0  # the first line of the notes. One for each card in my hand follows


def note_house_rules(view: View) -> None:
    for row in range(ROWS):
        points, effects = house_bonus(view, row)
        notes.write_bonus(view, AS_IT_STANDS, row, points)
        card, line = next_card(view, NONE), AS_IT_STANDS + 1
        while card != FOLLOWER:
            notes.write_bonus(view, line, row, effects[card])
            card, line = next_card(view, card), line + 1


def with_house(view: View, gain: Four, card: int) -> Four:
    """A card's gain in each row, with what the plug-ins' rules add to it."""
    if not view.rules.house_rules:
        return gain
    before = view._held & ~(-1 << int(card) | bits.bit(FOLLOWER))
    return gain + notes.bonuses(view, AS_IT_STANDS + 1 + bits.count(before))
