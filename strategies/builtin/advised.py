from collections.abc import Iterable
from typing import Any

from simulator.engine.cards import KINDS
from simulator.engine.new_cards import new_card_range, new_kind
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARDS,
    CITY,
    COLOURS,
    FOLLOWER,
    NONE,
    ROWS,
    Parameter,
    View,
    card_effect,
    laid_card,
    legal_moves,
    move_card,
    move_of,
    move_row,
    plays_face_down,
    strategy,
    take_points,
)
from strategies.counts import rivals_waiting

TURNS = 6  # of a round; later ones count as the last of these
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
    """Follows the page of advice that reports had before the strategy card.

    It is kept for the player files that they wrote. `strategy_card` is stronger.
    """
    claimed, left = view.follower_rows[view.seat] != NONE, view.cards_left[view.seat]
    counts, waiting = [_row_count(view, row) for row in range(ROWS)], rivals_waiting(view)
    is_rich = (
        max(counts) >= _enough(view, waiting) or _at_stake(counts, waiting) >= view.params.stake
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
            merit = _hiding_merit(view, card, _richer_rows(counts, row) + 1)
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
    p, sort = view.params, _sort_of(card)
    order = (p.order_one, p.order_two, p.order_three, p.order_animal, p.order_city, p.order_joker)
    rows = (p.row_one, p.row_two, p.row_three, p.row_animal, p.row_city, p.row_joker)
    return -int(order[sort] * ROWS + abs(rank - rows[sort]))


def _sort_of(card: int) -> int:
    return KINDS if card >= ANIMAL_JOKER else card % KINDS


def _pays_later(view: View, card: int) -> bool:
    """A city, an animal for the largest herd, a joker for either, or a card worth keeping."""
    herds, new = view.herds[view.seat], view.rules.cards
    if card > FOLLOWER:
        return bool(new.sets[new_kind(card), 1] + new.majority[new_kind(card), 0] > 0)
    if _sort_of(card) == ANIMAL:
        return bool(herds[card // KINDS] == max(herds[0], herds[1], herds[2], herds[3]))
    return _sort_of(card) >= CITY and card != BONUS_JOKER


def _row_count(view: View, row: int) -> int:
    """A row's worth as one can count it at the table: what it scores now, and a city's part of a
    full set for each card that pays later or is unknown."""
    flat = 0
    for card in range(CARDS):
        flat += view.rows[row, card] * _pays_later(view, card)
    for card in new_card_range(view.rules):
        flat += view.rows[row, card] * _pays_later(view, card)
    for seat in range(view.players):
        flat += view.face_down[seat, row]
    for index in range(view._laid_count):
        card, lies_in, claimant = laid_card(view, index)
        flat -= lies_in == row and claimant == NONE and not _pays_later(view, card)
    return int(take_points(view, row) + flat * (view.rules.cities[COLOURS] // COLOURS))


def _richer_rows(counts: list[int], row: int) -> int:
    richer = 0
    for count in counts:
        richer += count > counts[row]
    return richer


def _at_stake(counts: list[int], waiting: int) -> int:
    """How far the richest row is above the best one left if each waiting rival takes one first."""
    left = max(counts)
    for row in range(ROWS):
        if _richer_rows(counts, row) <= waiting:
            left = min(left, counts[row])
    return max(counts) - left
