"""The table in a terminal, as one seat sees it. Words carry everything; colour only helps."""

import io
from collections.abc import Sequence

from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from cardcassonne.printing import printable, rich_console
from simulator.engine.cards import BONUS_JOKER, CARD_NAMES, COLOUR_NAMES, COLOUR_OF, NONE
from simulator.game.card_names import written_piece
from simulator.game.position import Piece, Position, cards_in, claims
from simulator.rules.rule_set import Rules

_STYLES = ("yellow", "red", "green", "bright_blue", "magenta")  # the last, at NONE, for jokers


def picture(position: Position, seat: int, names: Sequence[str], chests: bool) -> Group:
    """`chests` shows what they hold, rather than only how much."""
    rules, view, rows = position.rules, position.view(seat), Table.grid(padding=(0, 2))
    for index, row in enumerate(position.rows):
        groups = [_group(owner, pieces, seat, rules) for owner, pieces in claims(row)]
        rows.add_row(Text(COLOUR_NAMES[index], f"bold {_STYLES[index]}"), Text(" ").join(groups))
    seats = Table("Seat", "Score", "Cards", "Follower", "Herds", "Chest", box=None, pad_edge=False)
    staying = {number: kind.name for number, kind in enumerate(rules.kinds) if kind.stays}
    if staying:
        seats.add_column("Kept")
    for each, name in enumerate(names):
        kept = [f"{n} {kind}" for number, kind in staying.items() if (n := view.kept[each, number])]
        row, size = view.follower_rows[each], int(view.chest_sizes[each])
        remembered = [*view.chests[each].tolist(), size - int(view.chests[each].sum())]
        cells: list[str | Text] = [
            Text(f"{each + 1} {name} (dealer)" if each == view.dealer else f"{each + 1} {name}"),
            *(str(view.scores[each]), str(view.cards_left[each])),
            "to come" if row == NONE else COLOUR_NAMES[row],
            _counts(view.herds[each].tolist()),
            _counts(remembered) if chests else f"{size} inside",
            Text(", ".join(kept) or "-"),
        ]
        seats.add_row(*cells[: len(seats.columns)])
    hand = Text(" ").join(_card(Piece(card), seat, rules) for card in cards_in(view.hand))
    heading = Text(f"Round {min(view.round + 1, view.rules.rounds)} of {view.rules.rounds}", "bold")
    return Group(heading, rows, "", seats, "", Text("Your hand: ") + (hand or "empty"))


def print_picture(position: Position, seat: int, names: Sequence[str], chests: bool) -> None:
    rich_console().print(picture(position, seat, [*map(printable, names)], chests))


def picture_text(position: Position, seat: int, names: Sequence[str], chests: bool) -> str:
    console = Console(
        file=(text := io.StringIO()), width=100, force_terminal=False, force_jupyter=False
    )
    console.print(picture(position, seat, names, chests))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _group(owner: int, pieces: Sequence[Piece], seat: int, rules: Rules) -> Text:
    cards = [_card(piece, seat, rules) for piece in pieces]
    if owner == NONE:
        return Text(" ").join(cards)
    return Text.assemble(
        "[", Text(" ").join([*cards, Text(f"follower-{owner + 1}", "reverse")]), "]"
    )


def _card(piece: Piece, seat: int, rules: Rules) -> Text:
    if piece.face_down and piece.seat != seat:
        return Text(written_piece(piece._replace(card=NONE), rules))
    name = written_piece(piece, rules).replace(CARD_NAMES[BONUS_JOKER], "dragon/fairy")
    return Text(name, _STYLES[COLOUR_OF[piece.card]])


def _counts(counts: Sequence[int]) -> Text:
    kinds = zip(counts, (*COLOUR_NAMES, "joker", "unknown"), (*_STYLES, ""), strict=False)
    return Text(", ").join(Text(f"{n} {name}", style) for n, name, style in kinds if n) or Text("-")
