"""By what factor the city table must change for the paths to be even."""

from collections.abc import Mapping

from reports.answer import Block, Fold
from reports.output.standard_charts import size_table
from reports.text.numbers import PLAYERS
from simulator.matches.statistics import Estimate

METHOD = (
    "Games under today's rules were scored again with the points for cities multiplied, to find "
    "where the herder and the builder win equally often. Real games there corrected the figure."
)


def break_even_blocks(evens: Mapping[int, Mapping[str, Estimate | None]]) -> list[Block]:
    """From the break-evens by table size, and then by level of play."""
    rows = {
        size: {PLAYERS[level].capitalize(): even or "none found" for level, even in each.items()}
        for size, each in evens.items()
    }
    table = size_table("break-even", "The factor on the points for cities", rows, "factor", METHOD)
    return [Fold("What cities would have to score", [table])] if evens else []
