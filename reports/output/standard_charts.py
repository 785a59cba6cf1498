"""The charts and tables that many answers share."""

from collections.abc import Mapping

from reports.answer import Cell, Chart, Table
from simulator.matches.statistics import Estimate

SIDES = ("the builder wins more", "the herder wins more")
EXTRA_WINS = "The gap in wins, in 100 games"


def wins_chart(
    name: str, title: str, shares: Mapping[str, Estimate], size: int, note: str = ""
) -> Chart:
    """A bar for each player's win share, and a line at the fair share."""
    series, label = {"": {"wins": list(shares.values())}}, "Games won in 100"
    return Chart(name, title, list(shares), series, "share", "", label, "rows", 1 / size, note)


def lead_chart(name: str, title: str, leads: Mapping[str, Estimate], note: str = "") -> Chart:
    """How many more games the herder wins than the builder, in each case."""
    return Chart(
        name,
        title,
        list(leads),
        {"": {"the herder's lead": list(leads.values())}},
        unit="difference",
        y_label=EXTRA_WINS,
        kind="intervals",
        reference=0,
        note=note,
        sides=SIDES,
    )


def size_table(
    name: str, title: str, rows: Mapping[int, Mapping[str, Cell]], unit: str, note: str = ""
) -> Table:
    """A row for each table size, from its figures by heading."""
    headings = dict.fromkeys((heading for row in rows.values() for heading in row), unit)
    cells: list[list[Cell]] = [[size, *map(row.get, headings)] for size, row in rows.items()]
    return Table(name, title, {"Players": "count"} | headings, cells, note)
