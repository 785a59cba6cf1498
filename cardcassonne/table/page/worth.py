"""What a seat's choices would score this round, from the cards that the seat knows."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cardcassonne.table.page.sums import person_value
from reports.text.numbers import counted
from simulator.engine.cards import COLOURS, FIRST_NEW, FOLLOWER, NONE
from simulator.engine.new_cards import new_kind
from simulator.engine.points import chest_card, herd_round_score, herd_score, is_stray
from simulator.game.position import Position, cards_in, claims, counts_of
from simulator.rules.rule_set import Rules
from simulator.toolkit.helpers import take_points

CITIES = {chest_card(slot) for slot in range(COLOURS + 1)}


class Worth(NamedTuple):
    points: int
    later: list[str]  # what else it brings: cities, and new cards that are kept
    hidden: int  # cards

    def __str__(self) -> str:
        hidden = [f"{self.hidden} hidden"] if self.hidden else []
        return " + ".join([counted(self.points, "point"), *self.later, *hidden])


def row_worth(position: Position, seat: int, row: int, card: int = NONE, to: int = NONE) -> Worth:
    """What a follower would claim now, as `seat` sees it: with one more card, or `to` a rival."""
    *_, (_, pieces) = claims(position.rows[row])
    known = [each.card for each in pieces if not each.face_down or each.seat == seat]
    hidden = len(pieces) - len(known)
    if card not in (NONE, FOLLOWER):
        known.append(card)
    strays = [each for each in known if is_stray(position.table.rules, each, row)]
    plain = [each for each in known if each not in strays]
    points, kept = _best_take(position, seat if to == NONE else to, row, plain, strays)
    later = Counter(filter(None, (kept_as(position.rules, each) for each in sorted(kept))))
    words = [f"{n} {'cities' if name == 'city' and n > 1 else name}" for name, n in later.items()]
    return Worth(points, words, hidden)


def kept_as(rules: Rules, card: int) -> str:
    """The kind of a card that scores at the end, and nothing for any other."""
    if card < FIRST_NEW:
        return "city" if card in CITIES else ""
    kind = rules.kinds[new_kind(card)]
    return kind.name if kind.stays else ""


def keeping_gain(position: Position) -> int:
    """What the stray at hand adds to its take, if it is kept."""
    table, seat, stray = position.table, position.mover, position.table.stray
    row, take = int(table.follower_rows[seat]), cards_in(table.takes[seat])
    waiting = [card for card in take if card > stray and is_stray(table.rules, card, row)]
    waiting += [stray] * (table._choices_left - 1)
    for card in (stray, *waiting):
        take.remove(card)
    kept, cashed = (_best_take(position, seat, row, t, waiting) for t in ([*take, stray], take))
    return kept[0] - cashed[0]


def joker_gain(position: Position, colour: int) -> int:
    """What the animal joker at hand adds in this herd."""
    table, herds = position.table, position.table.herds[position.mover]
    without = herd_round_score(table.rules, herds, table._scoring_herds, colour)
    return int(herd_score(table.rules, herds[colour] + 1) - without)


def _best_take(
    position: Position, owner: int, row: int, plain: Sequence[int], strays: Sequence[int]
) -> tuple[int, list[int]]:
    """The points and the cards of a take, if its strays are cashed or kept for the most points.

    Persons multiply each other, so they are weighed together, and the highest are kept first.
    Each other card is weighed with its likes, and twice, since a new card may count the rest.
    """
    rules, cash = position.rules, position.table.rules.stray_card
    game, view = (trial := position.copy()).game, trial.view(owner)
    game["table"]["rules"]["stray_card"] = game["seats"][owner]["_laid_count"] = 0
    game["seats"][owner]["chests"] = game["chests"]  # every take was shown, whatever its recall

    def scored(counts: Sequence[int]) -> tuple[int, list[int]]:
        kept = [card for group, n in zip(groups, counts, strict=True) for card in group[:n]]
        game["table"]["rows"][row, : len(rules.deck)] = counts_of(rules, [*plain, *kept])
        return int(take_points(view, row) + cash * (len(strays) - len(kept))), [*plain, *kept]

    ordered = sorted(strays, key=lambda card: (-person_value(rules, card), card))
    groups = [[*g] for _, g in groupby(ordered, lambda c: NONE if person_value(rules, c) else c)]
    counts = [0] * len(groups)
    for index, group in [*enumerate(groups)] * 2:
        trials = ([*counts[:index], n, *counts[index + 1 :]] for n in range(len(group) + 1))
        counts = max(trials, key=lambda each: scored(each)[0])
    return scored(counts)
