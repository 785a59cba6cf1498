"""Uncompilable code plays too: cardcassonne run fussy random --plugin examples/fussy.py"""

import re

from cardcassonne import CARD_NAMES, View, legal_moves, move_card, strategy


@strategy
def fussy(view: View) -> int:
    """Gets rid of red and green cards first."""
    moves = list(legal_moves(view))
    return int(
        max(moves, key=lambda move: bool(re.match("red|green", CARD_NAMES[move_card(move)])))
    )
