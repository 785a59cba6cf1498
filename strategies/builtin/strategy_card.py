"""The player who follows the strategy card, whose words are in reports/output/printouts/."""

from collections.abc import Sequence

from simulator.engine.cards import KINDS, PER_ANIMAL, PER_CARD, PER_CITY, PER_KIND, PER_PERSON
from simulator.engine.new_cards import new_card_range, new_kind
from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARDS,
    CITY,
    FOLLOWER,
    NONE,
    ROWS,
    Parameter,
    View,
    card_of,
    end_gain,
    house_bonus,
    legal_moves,
    move_card,
    move_of,
    move_row,
    person_value,
    plays_face_down,
    strategy,
)
from strategies.common.counts import rivals_waiting

LAST_COLUMN = 5  # of the look-up table, which has one for every two stars
Ranks = tuple[int, int, int, int]  # by row, where the best has 0


def _stars_for(default: int, cards: str) -> Parameter:
    return Parameter(default, 0, 5, f"stars for {cards}", whole=True)


@strategy(
    stars_1=_stars_for(1, "a person worth 1"),
    stars_2=_stars_for(2, "a person worth 2"),
    stars_3=_stars_for(2, "a person worth 3"),
    stars_animal=_stars_for(1, "an animal"),
    stars_city=_stars_for(1, "a city"),
    stars_joker=_stars_for(2, "any joker, the dragon and the fairy"),
    stars_hidden=_stars_for(1, "a face-down card"),
    crowd=Parameter(3, 1, 12, "each person after this many adds a star", whole=True),
    herd=Parameter(2, 1, 12, "a herd of this size adds a star to its row", whole=True),
    big_herd=Parameter(5, 1, 12, "one of this size adds another", whole=True),
    points_per_star=Parameter(6, 2, 30, "for new cards and house rules", whole=True),
    claim=Parameter(4.7, 0, 20, "stars to claim a row, with half the fallback's on top"),
    claim_per_card=Parameter(0.75, 0, 3, "added to that for each card in hand"),
    animals_first=Parameter(1, 0, 1, "whether to play animals before other cards", whole=True),
    decoy_row=Parameter(1, 1, ROWS, "where a face-down card goes: 1 is the best row", whole=True),
)
def strategy_card(view: View) -> int:
    """Follows the report's strategy card, and nothing else. Its parameters are the card's numbers.

    It counts stars in each row, and claims the best row once that has as many as a table asks for.
    Until then it feeds the worst row.
    """
    stars = (row_stars(view, 0), row_stars(view, 1), row_stars(view, 2), row_stars(view, 3))
    ranks = row_ranks(view, stars)
    claimed, waiting = view.follower_rows[view.seat] != NONE, rivals_waiting(view)
    left, fallback = view.cards_left[view.seat], stars[row_at(ranks, min(waiting, ROWS - 1))]
    if not claimed and (not left or (waiting and max(stars) >= needed(view, left, fallback))):
        return move_of(FOLLOWER, row_at(ranks, 0))
    best, most = NONE, (0, 0, 0)
    for move in legal_moves(view):
        card, row = move_card(move), move_row(move)
        if card == FOLLOWER:
            continue
        worth, kind = card_stars(view, card), card % KINDS if card < ANIMAL_JOKER else NONE
        if worth < 0:
            merit = (3, stars[row], 0) if claimed else (-1, -stars[row], 0)
        elif not claimed and not waiting:
            merit = (0, stars[row], worth)
        elif not plays_face_down(view):
            merit = (int(view.params.animals_first and kind == ANIMAL), -stars[row], -worth)
        elif ranks[row] == view.params.decoy_row - 1:
            merit = (2 if kind == CITY else int(kind == ANIMAL), 0, -worth)
        else:
            continue
        if best == NONE or merit > most:
            best, most = move, merit
    return int(best)


def needed(view: View, cards_held: int, fallback: int) -> int:
    """An entry of the look-up table."""
    column = min(max(fallback, 0) // 2, LAST_COLUMN)
    return int(view.params.claim + view.params.claim_per_card * cards_held + 0.5) + column


def card_stars(view: View, card: int) -> int:
    p = view.params
    by_kind = (p.stars_1, p.stars_2, p.stars_3, p.stars_animal, p.stars_city)
    if card <= BONUS_JOKER:
        return int(by_kind[card % KINDS] if card < ANIMAL_JOKER else p.stars_joker)
    cards, kind = view.rules.cards, new_kind(card)
    points = cards.points[kind] + (cards.sets[kind, 3] + cards.majority[kind, 0]) / 3
    for word, in_a_take in ((PER_CARD, 6), (PER_PERSON, 3), (PER_ANIMAL, 2), (PER_CITY, 1)):
        points += cards.per[kind, word] * in_a_take
    for other in range(cards.kinds):
        points += cards.per[kind, PER_KIND + other] / 2
    as_a_person = by_kind[min(cards.person[kind], 3) - 1] if cards.person[kind] else 0.0
    as_animals = p.stars_animal * cards.animals[kind]
    return int(round(points / p.points_per_star) + as_a_person + as_animals)


def row_stars(view: View, row: int) -> int:
    stars = _hidden(view, row) * int(view.params.stars_hidden)
    for card in range(CARDS):
        stars += view.rows[row, card] * card_stars(view, card)
    for card in new_card_range(view.rules):
        stars += view.rows[row, card] * card_stars(view, card)
    return int(stars + crowd_stars(view, row) + herd_stars(view, row) + house_stars(view, row))


def crowd_stars(view: View, row: int) -> int:
    persons = _hidden(view, row) - view.face_down[view.seat, row]
    for card in range(ANIMAL_JOKER):
        persons += view.rows[row, card] * min(person_value(card), 1)
    for card in new_card_range(view.rules):
        persons += view.rows[row, card] * min(view.rules.cards.person[new_kind(card)], 1)
    return int(max(persons - view.params.crowd, 0))


def herd_stars(view: View, row: int) -> int:
    herd = _growing_herd(view, row)
    return int(herd >= view.params.herd) + int(herd >= view.params.big_herd)


def house_stars(view: View, row: int) -> int:
    points = house_bonus(view, row)[0] if view.rules.house_rules else 0
    return int((points + end_gain(view, row)) / view.params.points_per_star)


def row_ranks(view: View, stars: Sequence[int]) -> Ranks:
    def rank(row: int) -> int:
        own, ahead = (stars[row], _growing_herd(view, row), -row), 0
        for other in range(ROWS):
            ahead += (stars[other], _growing_herd(view, other), -other) > own
        return ahead

    return rank(0), rank(1), rank(2), rank(3)


def row_at(ranks: Ranks, rank: int) -> int:
    for row in range(ROWS):
        if ranks[row] == rank:
            return row
    return NONE


def _growing_herd(view: View, row: int) -> int:
    """The size of the herd that the row has an animal for, or else 0."""
    return int(view.herds[view.seat, row]) if view.rows[row, card_of(row, ANIMAL)] else 0


def _hidden(view: View, row: int) -> int:
    count = 0
    for seat in range(view.players):
        count += view.face_down[seat, row]
    return count
