"""What scoring rules from plug-ins give for each row, and what my cards would add to that.

A rival is taken to get what I would. The rules are asked first and their answers noted, since a
call in the middle of the sums would slow them even in games without such rules.
"""

from simulator.toolkit import (
    FOLLOWER,
    NONE,
    ROWS,
    View,
    colour_of,
    house_bonus,
    next_card,
    plays_face_down,
)
from strategies.judgement import notes
from strategies.judgement.notes import Four

AS_IT_STANDS = 0  # the first line of the notes. One for each card in my hand follows


def ask_the_house(view: View) -> None:
    card, line = NONE, AS_IT_STANDS
    while card != FOLLOWER:
        for row in range(ROWS):
            may_go = card == NONE or plays_face_down(view) or colour_of(card) in (row, NONE)
            notes.write_bonus(view, line, row, house_bonus(view, row, card) if may_go else 0)
        card, line = next_card(view, card), line + 1


def with_house(view: View, gain: Four, card: int) -> Four:
    """A card's gain in each row, with what the plug-ins' rules add to it."""
    if not view.rules.house_rules:
        return gain
    line = AS_IT_STANDS
    for lower in range(card + 1):
        line += view.hand[lower] > 0
    return gain + notes.bonuses(view, line) - notes.bonuses(view, AS_IT_STANDS)
