"""The shortest strategy: cardcassonne run eager balanced --plugin examples/eager.py"""

from cardcassonne import View, legal_move, legal_move_count, strategy


@strategy
def eager(view: View) -> int:
    """Always makes the last legal move."""
    return legal_move(view, legal_move_count(view) - 1)
