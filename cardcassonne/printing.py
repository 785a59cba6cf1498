"""Printing sentences and tables. It imports nothing heavy until a table is printed."""

import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reports.answer import Table
    from simulator.game.position import Position


def harmless(text: str) -> str:
    """With control characters spelled out, so that a terminal shows them and obeys none."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)


def say(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 10_000
    lines = textwrap.wrap(harmless(text), max(width - len(indent), 20), break_on_hyphens=False)
    print(textwrap.indent("\n".join(lines), indent))


def print_table(table: "Table") -> None:
    from rich import box
    from rich import table as rich
    from rich.text import Text

    from reports.words import cell_text, shown
    from simulator.matches.statistics import Estimate

    grid = rich.Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading, unit in table.columns.items():
        grid.add_column(
            Text(harmless(heading)), justify="left" if unit == "text" else "right", overflow="fold"
        )
    for row in table.rows:
        cells = zip(row, table.columns.values(), strict=True)
        texts = (
            shown(c, u) if isinstance(c, Estimate) and c.low != c.high else cell_text(c, u)
            for c, u in cells
        )
        grid.add_row(*(Text(harmless(text)) for text in texts))
    print()
    _console().print(grid)


def print_picture(position: "Position", seat: int, names: Sequence[str], chests: bool) -> None:
    from reports.output.game.picture import picture

    _console().print(picture(position, seat, [*map(harmless, names)], chests))


def _console() -> Any:
    from rich.console import Console

    return Console(width=None if sys.stdout.isatty() else 200, highlight=False)
