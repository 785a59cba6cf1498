"""The strategy card as a page. Its figures come from the code of the player that follows it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reports.output.printouts import printout
from reports.text.numbers import counted, usual_size
from simulator.engine.cards import (
    ANIMAL_JOKER,
    BONUS_JOKER,
    COLOUR_NAMES,
    FIRST_NEW,
    KINDS,
    NONE,
    ROWS,
)
from simulator.engine.new_cards import new_kind
from simulator.engine.phases import OVER, TURN
from simulator.engine.view import View
from simulator.game.position import Position, claims
from simulator.matches.context import MatchContext
from simulator.matches.match import Match
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules
from strategies.builtin import strategy_card as player
from strategies.common.counts import rivals_waiting

HIDDEN = "face-down"
MOST_SHOWN = 9  # cards in a row of the example


class Row(NamedTuple):
    colour: str
    cards: Sequence[tuple[str, int]]  # each with its stars
    extras: Mapping[str, int]  # more stars, by their reason
    stars: int


class Example(NamedTuple):
    """One turn of a game that the card has played."""

    rows: Sequence[Row]
    herds: Mapping[str, int]
    cards_held: int
    waiting: int  # rivals
    best: Row
    fallback: Row
    needed: int


class Card(NamedTuple):
    rules: Rules
    numbers: Mapping[str, int]
    by_stars: Mapping[int, Sequence[str]]  # names of cards
    needed: Sequence[Sequence[int]]  # by cards in hand from 1, and by the fallback's column
    example: Example | None


def card_of_player(rules: Rules, follower: Player, size: int) -> Card:
    position = MatchContext(Match(rules, [follower] * size, 0)).position(0)
    view, rules = position.view(0, follower.params), position.rules
    new = {new_kind(card): card for card in range(FIRST_NEW, len(rules.deck)) if rules.deck[card]}
    by_stars: dict[int, list[str]] = {}
    for card in (*range(KINDS), *range(ANIMAL_JOKER, BONUS_JOKER + 1), *new.values()):
        if rules.deck[card]:
            by_stars.setdefault(player.card_stars(view, card), []).append(rules.card_names[card])
    if rules["play.face_down"]:
        by_stars.setdefault(int(follower.params["stars_hidden"]), []).append(HIDDEN)
    needed = [
        [player.needed(view, held, 2 * column) for column in range(player.LAST_COLUMN + 1)]
        for held in range(1, rules.hand(size) + 1)
    ]
    example = position.run(lambda start: _example(start, follower))
    numbers = {name: int(value) for name, value in follower.params.items()}
    return Card(rules, numbers, dict(sorted(by_stars.items())), needed, example)


def _example(position: Position, follower: Player) -> Example | None:
    """The turn of a game that shows the most: a claim by the table, with extra stars."""
    turns = []
    position.play()
    while position.phase != OVER:
        view = position.view(params=follower.params)
        is_open = view.follower_rows[view.seat] == NONE and view.cards_left[view.seat]
        if position.phase == TURN and is_open and rivals_waiting(view):
            turns.append(_turn(position, view))
        position.play(position.decided())

    def merit(turn: Example) -> tuple[bool, bool, int]:
        fits = max(len(row.cards) for row in turn.rows) <= MOST_SHOWN
        variety = len(turn.best.extras) + bool(turn.fallback.cards)
        return fits, turn.best.stars >= turn.needed, variety

    return max(turns, key=merit, default=None)


def _turn(position: Position, view: View) -> Example:
    rows = []
    for row, colour in enumerate(COLOUR_NAMES):
        *_, (_, pieces) = claims(position.rows[row])
        cards = [
            (HIDDEN if each.seat != view.seat else "own", int(view.params.stars_hidden))
            if each.face_down
            else (position.rules.card_names[each.card], player.card_stars(view, each.card))
            for each in pieces
        ]
        reasons = {"many persons": player.crowd_stars, "your herd": player.herd_stars}
        reasons["house rules"] = player.house_stars
        extras = {reason: n for reason, stars in reasons.items() if (n := stars(view, row))}
        rows.append(Row(colour, cards, extras, player.row_stars(view, row)))
    ranks, waiting = player.row_ranks(view, [row.stars for row in rows]), rivals_waiting(view)
    best, fallback = (rows[ranks.index(rank)] for rank in (0, min(waiting, ROWS - 1)))
    herds = dict(zip(COLOUR_NAMES, view.herds[view.seat].tolist(), strict=True))
    held = int(view.cards_left[view.seat])
    needed = player.needed(view, held, fallback.stars)
    return Example(rows, herds, held, waiting, best, fallback, needed)


def strategy_card_page(cards: Mapping[int, Card], records: Mapping[int, str]) -> str:
    """`records` say how each table size's card has done."""
    values = {"cards": cards, "records": records, "usual": usual_size(cards), "counted": counted}
    return printout("strategy_card.html", **values)
