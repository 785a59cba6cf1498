"""A game as a series of scenes, each with the table as it then stood and what happened in words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from reports.words import counted, listing
from simulator.engine.cards import (
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARD_NAMES,
    COLOUR_NAMES,
    FOLLOWER,
    FROM_ANIMALS,
    FROM_BONUS,
    FROM_CITIES,
    FROM_HOUSE,
    FROM_PERSONS,
    FROM_STRAYS,
    NONE,
    PERSON_VALUE,
    ROWS,
)
from simulator.engine.phases import CHESTS, DEAL, HERDS, ROUND_END, SHOW, TURN
from simulator.engine.points import chest_card, herd_score
from simulator.game.game import Game
from simulator.game.position import Piece, Position, cards_in
from simulator.native.bits import has

Sum = list[tuple[str, int]]  # what scored, and how much


class Scene(NamedTuple):
    phase: int  # DEAL, TURN, ROUND_END or CHESTS
    round: int
    position: Position
    says: str  # to everyone
    seat: int = NONE  # who has moved
    row: int = NONE  # and where to
    secret: str = ""  # what that seat alone would say
    sums: Sequence[Sum] = ()  # by seat
    takes: Sequence[Sequence[int]] = ()


def titles(names: Sequence[str]) -> list[str]:
    return [f"Seat {seat} ({name})" for seat, name in enumerate(names, 1)]


def move_words(piece: Piece, row: int) -> str:
    """Such as "blue-3 face down to the red row". A card that is NONE goes unnamed."""
    card = "a card" if piece.card == NONE else CARD_NAMES[piece.card]
    return f"{card}{' face down' * piece.face_down} to the {COLOUR_NAMES[row]} row"


def scenes(game: Game) -> list[Scene]:
    return game.replay(lambda start: [*_scenes(start, game.choices, titles(game.names))])


def _scenes(position: Position, choices: Iterable[int], who: Sequence[str]) -> Iterator[Scene]:
    table, shown, sums = position.table, position, list[Sum]()
    for phase, seat, choice in position.walk(choices):
        if phase == DEAL:
            says = f"Round {table.round + 1} of {table.rules.rounds}. {who[table.dealer]} deals."
            yield Scene(phase, table.round, position.copy(), says)
        elif phase == TURN:
            yield _move(position.copy(), seat, choice % ROWS, who[seat])
        elif phase == SHOW:
            shown, sums = position.copy(), []
        elif phase == HERDS:
            sums.append(_take_sum(shown, position, seat))
        elif phase == ROUND_END:
            yield _scoring(shown, position.copy(), sums)
        elif phase == CHESTS:
            yield _ending(position.copy(), who)


def _move(position: Position, seat: int, row: int, who: str) -> Scene:
    piece, secret = position.rows[row][-1], ""
    says = f"{who} plays {move_words(piece, row)}."
    if piece.card == FOLLOWER:
        cards = counted(len(position.take(seat)), "card")
        says = f"{who} claims {cards} in the {COLOUR_NAMES[row]} row."
    elif piece.face_down:
        says, secret = f"{who} plays {move_words(piece._replace(card=NONE), row)}.", says
    return Scene(TURN, position.table.round, position, says, seat, row, secret)


def _scoring(shown: Position, after: Position, sums: list[Sum]) -> Scene:
    """The scores and herds are those after the round, but the takes still lie in the rows."""
    gains = (after.table.scores - shown.table.scores).tolist()
    for gain, lines in zip(gains, sums, strict=True):
        if rest := gain - sum(points for _, points in lines):
            lines.append(("Catch-up for the lowest score", rest))
    after.rows, number = shown.rows, shown.table.round
    says = f"The takes score {listing(gains)} points, in seat order."
    takes = [shown.take(seat) for seat in range(shown.players)]
    return Scene(ROUND_END, number, after, says, sums=sums, takes=takes)


def _take_sum(shown: Position, scored: Position, seat: int) -> Sum:
    """The engine's points for a take, each with the arithmetic behind it."""
    table, rules = scored.table, scored.table.rules
    take, points = table.takes[seat], (scored.game["points"] - shown.game["points"])[seat].tolist()
    lines: Sum = []
    if cashed := cards_in(shown.table.takes[seat] - take):
        strays = ", ".join(CARD_NAMES[card] for card in cashed)
        lines.append((f"Cashed {strays}: {len(cashed)} × {rules.stray_card}", points[FROM_STRAYS]))
    if values := sorted(int(PERSON_VALUE[card]) for card in cards_in(take) if PERSON_VALUE[card]):
        times = min(len(values), rules.person_multiplier or len(values))
        capped = ", capped" * (points[FROM_PERSONS] < sum(values) * times)
        added = f"({' + '.join(map(str, values))})" if values[1:] else values[0]
        lines.append((f"Persons: {added} × {times}{capped}", points[FROM_PERSONS]))
    for colour, size in enumerate(table.herds[seat].tolist()):
        if size and has(table._scoring_herds, colour):
            jokers = int((scored.herd_jokers - shown.herd_jokers)[seat, colour])
            joined = f", {counted(jokers, 'joker')} joining" * bool(jokers)
            text = f"{COLOUR_NAMES[colour].capitalize()} herd of {size}{joined}"
            lines.append((text, herd_score(rules, size)))
    if take[ANIMAL_JOKER] and not table.herds[seat].any():
        text = f"Animal jokers without a herd: {take[ANIMAL_JOKER]} × {rules.lone_animal_joker}"
        lines.append((text, points[FROM_ANIMALS]))
    if take[BONUS_JOKER]:
        text = f"Dragon or fairy: {take[BONUS_JOKER]} × {rules.bonus_joker}"
        lines.append((text, points[FROM_BONUS]))
    if points[FROM_HOUSE]:
        lines.append(
            (f"House rule: {listing(scored.rules['scoring.house_rules'])}", points[FROM_HOUSE])
        )
    if cities := table.chest_sizes[seat] - shown.table.chest_sizes[seat]:
        lines.append((f"{cities} {'city' if cities == 1 else 'cities'} into the chest", 0))
    return lines or [("Nothing", 0)]


def _ending(position: Position, who: Sequence[str]) -> Scene:
    scores, sums = position.table.scores.tolist(), []
    for seat in range(position.players):
        counts = enumerate(position.game["chests"][seat].tolist())
        cities = [
            f"{n} {CARD_NAMES[chest_card(slot)].replace('-city', '')}" for slot, n in counts if n
        ]
        text = f"The best sets from {listing(cities)}" if cities else "An empty chest"
        sums.append([(text, int(position.game["points"][seat, FROM_CITIES]))])
    winners = [name for name, score in zip(who, scores, strict=True) if score == max(scores)]
    others = listing(sorted(scores, reverse=True)[len(winners) :] or [""])
    won = (
        f"{listing(winners)} {'share the win' if winners[1:] else 'wins'} with {max(scores)} points"
    )
    says = f"With the chests opened, {won}{f' to {others}' * bool(others)}."
    return Scene(CHESTS, position.table.round - 1, position, says, sums=sums)
