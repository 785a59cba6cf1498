"""By what factor the city table must change for the paths to be even."""

from collections.abc import Mapping

from reports.answer import Block, Cell, Chart, Fold, Table
from reports.balancing.remedies import BreakEven
from reports.text.numbers import PLAYERS

METHOD = (
    "Games under today's rules were scored again with the points for cities multiplied, to find "
    "where the herder and the builder win equally often. Real games there corrected the figure."
)


def break_even_blocks(evens: Mapping[int, Mapping[str, BreakEven]]) -> list[Block]:
    """From the break-evens by table size, and then by level of play."""
    if not evens:
        return []
    return [Fold("What cities would have to score", [METHOD, _table(evens), _chart(evens)])]


def _table(evens: Mapping[int, Mapping[str, BreakEven]]) -> Table:
    levels = dict.fromkeys(level for each in evens.values() for level in each)
    columns = {"Players": "count"} | {PLAYERS[level].capitalize(): "factor" for level in levels}
    rows: list[list[Cell]] = [
        [size, *(each[it].factor or "none found" if it in each else None for it in levels)]
        for size, each in evens.items()
    ]
    return Table("break-even-factors", "The factor on the points for cities", columns, rows)


def _chart(evens: Mapping[int, Mapping[str, BreakEven]]) -> Chart:
    factors = sorted({x for each in evens.values() for even in each.values() for x in even.leads})
    panels = {
        f"{size} players": {
            PLAYERS[level]: list(map(even.leads.get, factors)) for level, even in each.items()
        }
        for size, each in evens.items()
    }
    labels = ("Factor on the points for cities", "The herder's lead (games in 100)")
    title = "The herder's lead in the real games"
    return Chart("break-even", title, factors, panels, "difference", *labels, "lines", 0)
