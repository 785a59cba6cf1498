"""A game as a series of scenes, each with the table as it then stood and what happened in words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cardcassonne.table.page.sums import Sum, end_sum, take_sum
from reports.text.numbers import counted, listing
from simulator.engine.cards import BONUS_JOKER, COLOUR_NAMES, FOLLOWER, NONE, ROWS
from simulator.engine.phases import CHESTS, DEAL, HERDS, ROUND_END, SHOW, TURN
from simulator.game.game import Game
from simulator.game.position import Piece, Position
from simulator.rules.rule_set import Rules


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

    def heard_by(self, seat: int) -> str:
        """NONE hears everything."""
        return self.secret if self.secret and seat in (NONE, self.seat) else self.says


def opening(name: str) -> str:
    """A name at the start of a sentence. The sentences are in the past, which suits "you" too."""
    return "You" if name == "you" else name


def card_words(rules: Rules, card: int) -> str:
    return "dragon or fairy" if card == BONUS_JOKER else rules.card_names[card]


def move_words(rules: Rules, piece: Piece, row: int) -> str:
    """Such as "blue-3 face down to the red row". A card that is NONE goes unnamed."""
    names = {NONE: "a card", FOLLOWER: "the follower"}
    card = names.get(piece.card) or card_words(rules, piece.card)
    if piece.face_down:
        return f"{card} face down to the {COLOUR_NAMES[row]} row"
    return f"{card} to the {COLOUR_NAMES[row]} row"


def scenes(game: Game) -> list[Scene]:
    return game.replay(lambda start: [*_scenes(start, game.choices, game.names)])


def _scenes(position: Position, choices: Iterable[int], who: Sequence[str]) -> Iterator[Scene]:
    table, shown, sums = position.table, position, list[Sum]()
    for phase, seat, choice in position.walk(choices):
        if phase == DEAL:
            dealer = opening(who[table.dealer])
            says = f"{dealer} dealt round {table.round + 1} of {table.rules.rounds}."
            yield Scene(phase, table.round, position.copy(), says)
        elif phase == TURN:
            yield _move(position.copy(), seat, choice % ROWS, opening(who[seat]))
        elif phase == SHOW:
            shown, sums = position.copy(), []
        elif phase == HERDS:
            sums.append(take_sum(shown, position, seat))
        elif phase == ROUND_END:
            yield (scored := _scoring(shown, position.copy(), sums, who))
        elif phase == CHESTS:
            yield _ending(scored.position, position.copy(), who)


def _move(position: Position, seat: int, row: int, who: str) -> Scene:
    rules, piece, secret = position.rules, position.rows[row][-1], ""
    says = f"{who} played {move_words(rules, piece, row)}."
    if piece.card == FOLLOWER:
        cards = counted(len(position.take(seat)), "card")
        says = f"{who} claimed {cards} in the {COLOUR_NAMES[row]} row."
    elif piece.face_down:
        says, secret = f"{who} played {move_words(rules, piece._replace(card=NONE), row)}.", says
    return Scene(TURN, position.table.round, position, says, seat, row, secret)


def _scoring(shown: Position, after: Position, sums: list[Sum], who: Sequence[str]) -> Scene:
    """The scores and herds are those after the round, but the takes still lie in the rows."""
    gains = (after.table.scores - shown.table.scores).tolist()
    for gain, lines in zip(gains, sums, strict=True):
        if rest := gain - sum(points for _, points in lines):
            lines.append(("Catch-up for the lowest score", rest))
    after.rows, number = shown.rows, shown.table.round
    best = listing(name for name, gain in zip(who, gains, strict=True) if gain == max(gains))
    says = f"The takes were scored, and {best} gained the most: {counted(max(gains), 'point')}."
    takes = [shown.take(seat) for seat in range(shown.players)]
    return Scene(ROUND_END, number, after, says, sums=sums, takes=takes)


def _ending(before: Position, position: Position, who: Sequence[str]) -> Scene:
    scores = position.table.scores.tolist()
    sums = [end_sum(before, position, seat) for seat in range(position.players)]
    winners = [name for name, score in zip(who, scores, strict=True) if score == max(scores)]
    best, second = sorted(scores, reverse=True)[:2]
    says = f"{opening(winners[0])} won, with {counted(best, 'point')} to {second}."
    if winners[1:]:
        says = f"The win was shared by {listing(winners)}, with {counted(best, 'point')} each."
    return Scene(CHESTS, position.table.round - 1, position, says, sums=sums)
