"""The player who follows the strategy card. reports/output/strategy_card.py has its words."""

from simulator.engine.cards import MAX_TABLE, PER_ANIMAL, PER_CITY
from simulator.engine.new_cards import count_kind, count_word
from simulator.engine.points import person_score
from simulator.toolkit import (
    ANIMAL,
    COLOURS,
    FOLLOWER,
    NONE,
    ROWS,
    Parameter,
    View,
    card_of,
    legal_moves,
    move_card,
    move_of,
    move_row,
    plays_face_down,
    strategy,
    take_points,
)
from strategies.counts import rivals_waiting

Counts = tuple[int, int, int, int]  # by row


@strategy(
    unknown_person=Parameter(2, 0, 8, "an unknown card is a person of this value", whole=True),
    unknown=Parameter(0, 0, 50, "added to a row for each unknown card", whole=True),
    city=Parameter(8, 0, 60, "added for each city", whole=True),
    animal=Parameter(1, 0, 20, "added for each animal, for each round to come", whole=True),
    kept=Parameter(5, 0, 80, "added for each new card that scores at the end", whole=True),
    enough=Parameter(24, 0, 200, "a row to claim, with half the fallback on top", whole=True),
    per_card=Parameter(4, 0, 30, "added to that for each card in hand", whole=True),
    decoy_row=Parameter(2, 1, ROWS, "where a face-down card goes: 1 is the richest", whole=True),
)
def strategy_card(view: View) -> int:
    """Follows the report's strategy card, and nothing else. Its parameters are the card's numbers.

    It claims the richest row once that is far enough above the one that waiting could leave it.
    Until then it lays a decoy, and keeps the rows poor.
    """
    counts = (
        _count(view, 0, NONE),
        _count(view, 1, NONE),
        _count(view, 2, NONE),
        _count(view, 3, NONE),
    )
    claimed, waiting = view.follower_rows[view.seat] != NONE, rivals_waiting(view)
    left, fallback = view.cards_left[view.seat], counts[_ranked(counts, min(waiting, ROWS - 1))]
    enough = view.params.enough + view.params.per_card * left + fallback / 2
    if not claimed and (not left or (waiting and max(counts) >= enough)):
        return move_of(FOLLOWER, _ranked(counts, 0))
    builds = not claimed and not waiting
    hides, decoy_row = plays_face_down(view) and not builds, int(view.params.decoy_row) - 1
    best, most = NONE, (0, 0)
    for move in legal_moves(view):  # in the card's order for ties
        card, row = move_card(move), move_row(move)
        if card == FOLLOWER or (hides and row != _ranked(counts, decoy_row)):
            continue
        after = _count(view, row, card)
        merit = (0, after if builds else -after)
        if view.rules.cards.kinds and after < counts[row] and not hides:
            merit = (1, counts[row]) if claimed else (-1, -counts[row])
        if best == NONE or merit > most:
            best, most = move, merit
    return int(best)


def _ranked(counts: Counts, place: int) -> int:
    """The row in this place, where the richest is in place 0. Ties go by colour."""
    for row in range(ROWS):
        ahead = 0
        for other in range(ROWS):
            ahead += (counts[other], row) > (counts[row], other)
        if ahead == place:
            return row
    return NONE


def _count(view: View, row: int, extra: int) -> int:
    """What a row counts by the card, with an extra card in it or NONE."""
    rules, p, points = view.rules, view.params, take_points(view, row, extra)
    take, unknown = view._take, _unknown_cards(view, row)  # as `take_points` has left the take
    number = values = kept = 0
    for colour in range(COLOURS):
        for kind in range(ANIMAL):
            number += take[card_of(colour, kind)]
            values += take[card_of(colour, kind)] * (kind + 1)
    for kind in range(rules.cards.kinds):
        cards, value = count_kind(take, kind), rules.cards.person[kind]
        number, values = number + cards * min(value, 1), values + cards * value
        at_the_end = rules.cards.sets[kind, MAX_TABLE] + rules.cards.majority[kind, 0]
        kept += cards * max(-1, min(at_the_end, 1))
    if p.unknown_person:
        points += person_score(rules, number + unknown, values + unknown * int(p.unknown_person))
        points -= person_score(rules, number, values)
    animals = count_word(rules, take, PER_ANIMAL) * (rules.rounds - view.round - 1)
    later = p.city * count_word(rules, take, PER_CITY) + p.animal * animals + p.kept * kept
    return int(points + p.unknown * unknown + later)


def _unknown_cards(view: View, row: int) -> int:
    """The face-down cards that rivals have laid there, and nobody has claimed."""
    count = 0
    for seat in range(view.players):
        count += view.face_down[seat, row] * (seat != view.seat)
    return count
