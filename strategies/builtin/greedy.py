from simulator.toolkit import (
    FOLLOWER,
    NONE,
    View,
    legal_moves,
    move_card,
    move_row,
    strategy,
    take_points,
)


@strategy
def greedy(view: View) -> int:
    """Goes for the most points this round, and thinks of nothing else.

    It adds to the richest row while it can make that richer, and then claims it.
    """
    claimed = view.follower_rows[view.seat] != NONE
    best = most = NONE
    for move in legal_moves(view):
        card = move_card(move)
        if claimed:
            return int(move)
        points = take_points(view, move_row(move), NONE if card == FOLLOWER else card)
        if best == NONE or points > most or (points == most and card == FOLLOWER):
            best, most = move, points
    return best
