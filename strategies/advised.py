from collections.abc import Iterable
from typing import Any

from simulator.matches.decision_statistics import (
    TURNS,
    at_stake,
    richer_rows,
    rivals_waiting,
    row_counts,
    sort_of,
)
from simulator.toolkit import (
    FOLLOWER,
    NONE,
    ROWS,
    Parameter,
    View,
    card_effect,
    legal_moves,
    move_card,
    move_of,
    move_row,
    plays_face_down,
    strategy,
)

NEVER = 10_000  # points that no row is worth
SORT_NAMES = ("one", "two", "three", "animal", "city", "joker")


def _figures(name: str, keys: Iterable[object], defaults: list[int], about: str) -> Any:
    high = {"order": len(SORT_NAMES), "row": ROWS}.get(name, NEVER)
    low = -NEVER if name == "rivals" else 0
    return {
        f"{name}_{key}": Parameter(default, low, high, about.format(key), whole=True)
        for key, default in zip(keys, defaults, strict=True)
    }


@strategy(
    **_figures("turn", range(1, 7), [51, 48, 45, 44, 39, 39], "a row to claim on turn {}"),
    **_figures("rivals", range(1, 5), [0, -3, -2, -2], "added to that with {} rivals yet to claim"),
    stake=Parameter(30, 0, NEVER, "claims if waiting could lose it this much", whole=True),
    **_figures("order", SORT_NAMES, [6, 2, 1, 3, 4, 5], "place of this card among those to hide"),
    **_figures("row", SORT_NAMES, [3, 3, 3, 3, 3, 1], "where to hide it: 1 is the richest row"),
)
def advised(view: View) -> int:
    """Follows the report's page of advice, and nothing else.

    Its parameters are such a page's figures, for four players. `ask` writes each run's to files.
    """
    claimed, left = view.follower_rows[view.seat] != NONE, view.cards_left[view.seat]
    counts, waiting = row_counts(view), rivals_waiting(view)
    is_rich = (
        max(counts) >= _enough(view, waiting) or at_stake(counts, waiting) >= view.params.stake
    )
    if not claimed and (left == 0 or (waiting and is_rich)):
        return move_of(FOLLOWER, counts.index(max(counts)))
    best, most = NONE, 0
    for move in legal_moves(view):
        card, row = move_card(move), move_row(move)
        if card == FOLLOWER:
            continue
        merit = counts[row] + card_effect(view, card, row)
        if claimed or waiting:  # the row may go to a rival
            merit = -merit
        if waiting and not claimed and plays_face_down(view):
            merit = _hiding_merit(view, card, richer_rows(counts, row) + 1)
        if card > FOLLOWER and card_effect(view, card, row) < 0:
            # A harmful card spoils the richest row after my claim, and until then comes last.
            merit = NEVER + counts[row] if claimed else -NEVER - counts[row]
        if best == NONE or merit > most:
            best, most = move, merit
    return int(best)


def _enough(view: View, waiting: int) -> float:
    """What the richest row must count to be claimed."""
    p = view.params
    turn = min(view.rules.hand - view.cards_left[view.seat], TURNS - 1)
    by_turn = (p.turn_1, p.turn_2, p.turn_3, p.turn_4, p.turn_5, p.turn_6)
    by_rivals = (0.0, p.rivals_1, p.rivals_2, p.rivals_3, p.rivals_4)
    return float(by_turn[turn] + by_rivals[waiting])


def _hiding_merit(view: View, card: int, rank: int) -> int:
    """The card that comes first in the page's order, in the row nearest to the one it names."""
    if card > FOLLOWER:  # a new card comes last, and in the poorest row
        return rank - (len(SORT_NAMES) + 3) * ROWS
    p, sort = view.params, sort_of(card)
    order = (p.order_one, p.order_two, p.order_three, p.order_animal, p.order_city, p.order_joker)
    rows = (p.row_one, p.row_two, p.row_three, p.row_animal, p.row_city, p.row_joker)
    return -int(order[sort] * ROWS + abs(rank - rows[sort]))
