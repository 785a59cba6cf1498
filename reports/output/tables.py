"""Tables as plain columns, for CSV files and DataFrames."""

import csv
import io
import math
import re
from typing import Any

from reports.answer import Chart, Table
from simulator.matches.statistics import Estimate


def as_table(block: Table | Chart) -> Table:
    """A chart's figures, one row for each point."""
    if isinstance(block, Table):
        return block
    rows: list[list[Any]] = [
        [panel, name, x, value]
        for panel, series in block.panels.items()
        for name, values in series.items()
        for x, value in zip(block.x, values, strict=False)
        if value is not None
    ]
    x_unit = "text" if any(isinstance(x, str) for x in block.x) else "plain"
    columns = {"Panel": "text", "Series": "text", block.x_label or "Case": x_unit}
    columns[block.y_label or "Value"] = block.unit
    if list(block.panels) == [""]:
        del columns["Panel"]
        rows = [row[1:] for row in rows]
    return Table(block.name, block.title, columns, rows)


def flat(table: Table) -> dict[str, list[str | float | None]]:
    """A column of estimates becomes three: the value, and the ends of its interval."""
    columns: dict[str, list[str | float | None]] = {}
    for index, heading in enumerate(table.columns):
        cells = [row[index] for row in table.rows]
        columns[heading] = [each.value if isinstance(each, Estimate) else each for each in cells]
        for end in ("low", "high") if any(isinstance(each, Estimate) for each in cells) else ():
            columns[f"{heading} ({end})"] = [getattr(each, end, None) for each in cells]
    return columns


def as_text(name: str) -> str:
    """Keeps a spreadsheet from running a name as a formula. A signed number is none.

    One may also split the line at semicolons or tabs, whatever the quotes say.
    """
    if re.fullmatch(r"[+-][0-9]+(\.[0-9]+)?", name):
        return name
    return re.sub(r"""(^|[;\t\r\n])(?=[ "]*[=+\-@])""", r"\1'", name)


def for_excel(text: str) -> str:
    """Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark."""
    return text if text.isascii() else "\N{BYTE ORDER MARK}" + text


def csv_text(table: Table) -> str:
    def field(cell: str | float | None) -> str:
        if isinstance(cell, str):
            return as_text(cell)
        return f"{cell:.8g}" if cell is not None and math.isfinite(cell) else ""

    columns, text = flat(table), io.StringIO()
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    csv.writer(text, lineterminator="\n").writerows(map(field, row) for row in rows)
    return for_excel(text.getvalue())
