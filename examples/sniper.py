"""A strategy with parameters: cardcassonne tune sniper --plugin examples/sniper.py"""

from cardcassonne import (
    FOLLOWER,
    Parameter,
    View,
    card_effect,
    chest_gain,
    legal_moves,
    move_card,
    move_row,
    strategy,
    take_points,
)


@strategy(
    enough=Parameter(40, 0, 100, "claims a row once it is worth this much"),
    cities=Parameter(1, 0, 5, "weight on what a row adds to the chest"),
)
def sniper(view: View) -> int:
    """Feeds the rows as little as it can, and claims the first one that is worth enough."""
    moves = legal_moves(view)
    best = moves[0]
    for move in moves:
        if appeal(view, move) > appeal(view, best):
            best = move
    return int(best)


def appeal(view: View, move: int) -> float:
    card, row = move_card(move), move_row(move)
    if card != FOLLOWER:
        return -card_effect(view, card, row) / 100
    worth = take_points(view, row) + view.params.cities * chest_gain(view, row)
    return float(worth - view.params.enough)
