"""Printing sentences and tables. It imports `reports`, which is slow, only to print a figure."""

import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

if TYPE_CHECKING:
    from reports.answer import Chart, Table

UNBROKEN = 20  # letters: a text that is no longer stays on one line
BAR = 30  # letters in the longest
UNLIMITED = 10_000  # a width


def printable(text: str) -> str:
    """With control characters spelled out, so that a terminal shows them and obeys none."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)


def say(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else UNLIMITED
    room = max(width - len(indent), 20)
    lines = textwrap.wrap(printable(text), room, break_on_hyphens=False, break_long_words=False)
    print(textwrap.indent("\n".join(lines), indent))


def print_table(table: "Table") -> None:
    """Names and numbers stay whole. Where columns cannot keep them so, it prints row by row."""
    from reports.text.numbers import cell_with_interval

    units, console = table.columns.values(), rich_console()
    rows = [[*map(printable, map(cell_with_interval, row, units))] for row in table.rows]
    intervals_below = [[re.sub(r" (?=\(.* to .*\)$)", "\n", it) for it in row] for row in rows]
    for cells in (rows, intervals_below):
        grid = _grid(table, cells)
        needed = console.measure(grid, options=console.options.update_width(UNLIMITED)).minimum
        if needed <= console.width:
            print()
            console.print(grid)
            return
    for row in rows:
        print()
        first, *others = zip(table.columns, row, strict=True)
        say(": ".join(first))
        for heading, cell in others:
            if cell:
                say(f"{heading}: {cell}", "  ")


def print_bars(chart: "Chart") -> None:
    from reports.output.bars import panels_of

    for panel in panels_of(chart):
        grid = Grid.grid(padding=(0, 0, 0, 2), pad_edge=True)
        grid.add_column(overflow="fold")
        grid.add_column(justify="right")
        for bar in panel.bars:
            start, end = sorted(
                round(panel.place(it) * BAR / 100) for it in (0, bar.estimate.value)
            )
            drawn = " " * start + "#" * (end - start)
            if not panel.low <= bar.estimate.value <= panel.high:
                drawn += " (cut short)"
            grid.add_row(Text(printable(bar.label)), bar.figure, drawn)
        print()
        say(panel.title or chart.y_label, "  ")
        if chart.sides:
            say(f"Below 0 {chart.sides[0]}, and above 0 {chart.sides[1]}.", "  ")
        rich_console().print(grid)


def _grid(table: "Table", rows: Sequence[Sequence[str]]) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for place, (heading, unit) in enumerate(table.columns.items()):
        lines = [line for row in rows for line in row[place].splitlines()]
        widest, title = max(map(cell_len, ["", *heading.split(), *lines])), Text(printable(heading))
        if unit == "text":
            grid.add_column(title, min_width=min(widest, UNBROKEN), overflow="fold")
        else:
            grid.add_column(title, width=widest, justify="right")
    for row in rows:
        grid.add_row(*map(Text, row))
    return grid


def rich_console() -> Console:
    return Console(width=None if sys.stdout.isatty() else 200, highlight=False)
