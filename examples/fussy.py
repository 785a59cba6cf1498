"""Uncompilable code plays too: cardcassonne run fussy random --plugin examples/fussy.py"""

from cardcassonne import View, colour_of, legal_moves, move_card, strategy


@strategy
def fussy(view: View) -> int:
    """Gets rid of red and green cards first."""
    red, green, moves = 1, 2, list(legal_moves(view))
    return int(max(moves, key=lambda move: colour_of(move_card(move)) in (red, green)))
