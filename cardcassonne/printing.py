"""Printing sentences and tables. It imports nothing heavy until a table is printed."""

import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from reports.answer import Table
    from simulator.game.position import Position

GAP = 2  # between columns
WHOLE = 20  # letters: a text that is no longer stays on one line


def harmless(text: str) -> str:
    """With control characters spelled out, so that a terminal shows them and obeys none."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)


def say(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 10_000
    room = max(width - len(indent), 20)
    lines = textwrap.wrap(harmless(text), room, break_on_hyphens=False, break_long_words=False)
    print(textwrap.indent("\n".join(lines), indent))


def print_table(table: "Table") -> None:
    """Names and numbers stay whole. A table that is too wide comes in parts of fewer columns."""
    from reports.text.numbers import cell_with_interval

    def text(cell: Any, unit: str) -> str:
        return harmless(cell_with_interval(cell, unit))

    columns = [
        _Column(harmless(heading), [text(row[place], unit) for row in table.rows], unit == "text")
        for place, (heading, unit) in enumerate(table.columns.items())
    ]
    room = _console().width
    if _width(columns) <= room:
        _print_grid(columns, room)
        return
    named = next((place for place, each in enumerate(columns[:2]) if each.is_text), 0) + 1
    named += [each.is_text for each in columns[:3]] == [True, True, False]
    names, figures = columns[:named], columns[named:]  # each part repeats what names a row
    if not figures or any(_width([*names, each]) > room for each in figures):
        for row in range(len(table.rows)):
            print()
            for place, each in enumerate(columns):
                if each.cells[row]:
                    say(f"{each.heading}: {each.cells[row]}", "  " * bool(place))
        return
    while figures:
        count = max(n for n in range(len(figures) + 1) if _width([*names, *figures[:n]]) <= room)
        rows = [row for row in range(len(table.rows)) if any(f.cells[row] for f in figures[:count])]
        part = [*names, *figures[:count]]
        _print_grid([each._replace(cells=[each.cells[row] for row in rows]) for each in part], room)
        figures = figures[count:]


class _Column(NamedTuple):
    heading: str
    cells: list[str]
    is_text: bool

    def lines(self, width: int) -> list[str]:
        """The cells. Without room beside its figure, an interval goes under it."""
        stacked = not self.is_text and width < self.most
        return [each.replace(" (", "\n(") if stacked else each for each in self.cells]

    @property
    def most(self) -> int:
        return max(map(_length, [*self.heading.split(), *self.cells]), default=0)

    @property
    def least(self) -> int:
        parts = self.heading.split()
        for cell in self.lines(0):
            parts += [*cell.split(), cell[:WHOLE]] if self.is_text else cell.split("\n")
        return max(map(_length, parts), default=0)


def _length(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)


def _width(columns: Sequence[_Column]) -> int:
    return sum(each.least + GAP for each in columns) - GAP


def _print_grid(columns: Sequence[_Column], room: int) -> None:
    from rich import box
    from rich.table import Table as Grid
    from rich.text import Text

    widths, spare = [each.least for each in columns], room - _width(columns)
    for wanted in ([each.most for each in columns], [_length(each.heading) for each in columns]):
        for place in sorted(range(len(columns)), key=lambda place: wanted[place] - widths[place]):
            more = max(wanted[place] - widths[place], 0)
            more = min(more, spare) if columns[place].is_text else more * (more <= spare)
            widths[place], spare = widths[place] + more, spare - more
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for each, width in zip(columns, widths, strict=True):
        grid.add_column(
            Text(each.heading), justify="left" if each.is_text else "right", width=width
        )
    for row in zip(*map(_Column.lines, columns, widths), strict=True):
        grid.add_row(*map(Text, row))
    print()
    _console().print(grid)


def print_picture(position: "Position", seat: int, names: Sequence[str], chests: bool) -> None:
    from cardcassonne.table.page.picture import picture

    _console().print(picture(position, seat, [*map(harmless, names)], chests))


def _console() -> Any:
    from rich.console import Console

    return Console(width=None if sys.stdout.isatty() else 200, highlight=False)
