"""An answer as data: sentences, tables and what to chart. It is stored, and drawn, in one way."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from reports.method.statistics import Estimate
from reports.words import UNITS
from simulator.errors import unknown

Cell = str | float | Estimate | None


@dataclass(frozen=True)
class Table:
    """`columns` maps each heading to its unit, one of `words.UNITS`."""

    name: str
    title: str
    columns: Mapping[str, str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def __post_init__(self) -> None:
        _check("unit", self.columns.values(), UNITS)
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"every row of the table {self.name} needs one cell for each column")


@dataclass(frozen=True)
class Chart:
    """`panels` maps a panel's title to its series, by name, along `x`. The title is the finding.

    `kind` is bars, rows, lines or stack. A chart's figures are also written out as a table.
    """

    name: str
    title: str
    x: Sequence[str] | Sequence[float]
    panels: Mapping[str, Mapping[str, Sequence[Estimate | float | None]]]
    unit: str = "share"
    x_label: str = ""
    y_label: str = ""
    kind: str = "bars"
    reference: float | None = None  # a level to mark with a line

    def __post_init__(self) -> None:
        _check("unit", [self.unit], UNITS)
        _check("kind", [self.kind], ("bars", "rows", "lines", "stack"))
        if not (self.x and self.panels and all(self.panels.values())):
            raise ValueError(f"the chart {self.name} needs x values, and series in each panel")


def _check(kind: str, names: Iterable[str], known: Sequence[str]) -> None:
    for name in set(names) - set(known):
        raise unknown(kind, name, known)


@dataclass(frozen=True)
class Heading:
    text: str


Block = str | Heading | Table | Chart


@dataclass(frozen=True)
class Finding:
    """What a question found at one table size. `effect` is a difference in win share."""

    players: int
    verdict: str
    effect: Estimate
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    """`text` is the answer in plain words, and `blocks` are its detail in reading order."""

    text: str
    findings: Sequence[Finding] = ()
    blocks: Sequence[Block] = ()
    title: str = ""
    summary: Mapping[str, Any] = field(default_factory=dict)  # more keys for the JSON
    files: Mapping[str, str] = field(default_factory=dict)  # to write in the run folder, by name


def findings_table(findings: Sequence[Finding], what: str) -> Table:
    columns = {"Players": "count", "Points of win share": "difference", "Verdict": "text"}
    return Table("findings", what, columns, [[f.players, f.effect, f.verdict] for f in findings])


def plain(value: Any) -> Any:
    """Ready for JSON. An estimate under the key `x` becomes `x` and `x_ci`."""
    if isinstance(value, Finding):
        head = {"players": value.players, "verdict": value.verdict, "effect": value.effect}
        return plain({**head, **value.details})
    if isinstance(value, Mapping):
        pairs: dict[str, Any] = {}
        for key, each in value.items():
            split = isinstance(each, Estimate)
            pairs |= {key: each.value, f"{key}_ci": each[1:]} if split else {str(key): each}
        return {key: plain(each) for key, each in pairs.items()}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
