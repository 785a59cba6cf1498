"""Building on a built-in: cardcassonne run latecomer balanced --plugin examples/latecomer.py"""

from cardcassonne import FOLLOWER, View, balanced, legal_move, move_card, strategy


def keep_every_stray(view: View) -> bool:
    return False


@strategy(like=balanced, cash_stray=keep_every_stray)
def latecomer(view: View) -> int:
    """`balanced`, but in the first round it holds its follower back to the end."""
    move = balanced(view)
    if view.round == 0 and move_card(move) == FOLLOWER and view.cards_left[view.seat]:
        return legal_move(view, 0)
    return move
