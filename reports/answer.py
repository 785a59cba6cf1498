"""An answer as data: sentences, tables and what to chart. It is stored, and drawn, in one way."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from reports.text.numbers import UNITS
from simulator.errors import InputError, unknown
from simulator.matches.statistics import Estimate


def _with_open_ends(cell: Any) -> Any:
    """JSON has null for an end that is not finite."""
    return [math.nan if end is None else end for end in cell] if isinstance(cell, list) else cell


Figure = int | float | Annotated[Estimate, BeforeValidator(_with_open_ends)] | None
Cell = str | Figure
_FIGURE = Real | Estimate | None
_CELL = str | _FIGURE


def _require(condition: object, shape: str) -> None:
    """Answers come from users' questions too, so a wrong shape is explained where it is made."""
    if not condition:
        raise InputError(shape)


def _is_list(values: Any, kinds: Any) -> bool:
    listed = isinstance(values, list | tuple | range | np.ndarray)
    return listed and all(isinstance(each, kinds) for each in values)


def _check_names(kind: str, names: Iterable[str], known: Sequence[str]) -> None:
    for name in set(names) - set(known):
        raise unknown(kind, str(name), known)


@dataclass(frozen=True)
class Table:
    """`columns` maps each heading to its unit, one of `numbers.UNITS`."""

    name: str
    title: str
    columns: Mapping[str, str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    on_page: bool = True  # else it is only a CSV file, and one of `Result.tables`

    def __post_init__(self) -> None:
        _require(isinstance(self.columns, dict), 'A table\'s columns are like {"Wins": "share"}')
        _check_names("unit", self.columns.values(), UNITS)
        _require(
            _is_list(self.rows, object)
            and all(_is_list(row, _CELL) and len(row) == len(self.columns) for row in self.rows),
            "A table's rows are lists, with a text, number or Estimate for each column",
        )


@dataclass(frozen=True)
class Chart:
    """`panels` maps a panel's title to its series, by name, along `x`. The title is the finding.

    A series may stop early. A chart's figures are also written out as a table.
    """

    name: str
    title: str
    x: Sequence[str | int | float]
    panels: Mapping[str, Mapping[str, Sequence[Figure]]]
    unit: str = "share"
    x_label: str = ""
    y_label: str = ""
    kind: str = "bars"
    reference: float | None = None  # to mark with a line: zero, or a fair share
    note: str = ""  # a sentence under the title
    sides: Sequence[str] = ()  # what a figure below zero means, and one above

    @property
    def has_rows(self) -> bool:
        return self.kind in ("rows", "intervals")

    def __post_init__(self) -> None:
        _check_names("unit", [self.unit], UNITS)
        _check_names("kind", [self.kind], ("bars", "rows", "intervals", "lines", "stack"))
        _require(_is_list(self.x, str | Real) and len(self.x), "A chart's x lists texts or numbers")
        panels = list(self.panels.values()) if isinstance(self.panels, dict) else []
        _require(
            panels and all(isinstance(each, dict) and each for each in panels),
            'A chart\'s panels are like {"": {"wins": [0.2, 0.3]}}',
        )
        for series in (series for panel in panels for series in panel.values()):
            _require(
                _is_list(series, _FIGURE) and 0 < len(series) <= len(self.x),
                "A chart's series lists numbers or Estimates, and no more than there are x values",
            )


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Box:
    """A short list that stands out."""

    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class ForSize:
    """What holds for one table size alone. The page shows the size that its reader picks."""

    players: int
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Fold:
    """Method and detail, which a page shows when asked to, and does not print."""

    title: str
    blocks: Sequence["Block"]


Block = str | Heading | Table | Chart | Box | ForSize | Fold


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, each followed by those inside it."""
    for block in blocks:
        yield block
        if isinstance(block, ForSize | Fold):
            yield from walk(block.blocks)


def shown_at(blocks: Iterable[Block], size: int) -> Iterator[Block]:
    """What is in sight for one table size: without the other sizes, and the folds."""
    for block in blocks:
        if isinstance(block, ForSize):
            yield from shown_at(block.blocks, size) if block.players == size else ()
        elif not isinstance(block, Fold):
            yield block


def figures_in(blocks: Iterable[Block]) -> list[Table | Chart]:
    """The tables and charts. One that is shown in several places comes once."""
    return [*{repr(it): it for it in walk(blocks) if isinstance(it, Table | Chart)}.values()]


@dataclass(frozen=True)
class Finding:
    """What a question found at one table size. `effect` is a difference in win share."""

    players: int
    verdict: str
    effect: Estimate
    details: Mapping[str, Any] = field(default_factory=dict)
    headline: str = ""  # the answer for this table size
    levels: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # verdict and effect
    shares: Mapping[str, Estimate] = field(default_factory=dict)  # of bad habits, for the brief
    suggestions: Sequence[str] = ()  # changes of the rules, in words

    def __post_init__(self) -> None:
        _require(isinstance(self.effect, Estimate), "A finding's effect is an Estimate")
        _require(_is_list(self.suggestions, str), "A finding's suggestions are a list of texts")


@dataclass(frozen=True)
class Answer:
    """`text` is the answer in plain words, and `blocks` are its detail in reading order."""

    text: str
    findings: Sequence[Finding] = ()
    blocks: Sequence[Block] = ()
    title: str = ""
    summary: Mapping[str, Any] = field(default_factory=dict)  # more keys for the JSON
    files: Mapping[str, str | bytes] = field(default_factory=dict)  # for the run folder, by name
    highlights: Sequence[Block] = ()  # what is shown in place of the text
    brief: Sequence[Block] = ()  # for brief.html

    def __post_init__(self) -> None:
        _require(
            isinstance(self.text, str)
            and _is_list(self.findings, Finding)
            and all(_is_list(each, Block) for each in (self.blocks, self.highlights, self.brief)),
            "An Answer takes a text, a list of Findings, and a list of texts, Tables and Charts",
        )
        names = [slug(each.name).lower() for each in figures_in(self.all_blocks)]
        _require(len(set(names)) == len(names), "Each table and chart needs a name of its own")
        json.dumps(jsonable([self.findings, self.summary]))  # fails here, rather than when saving

    @property
    def all_blocks(self) -> list[Block]:
        return [*self.highlights, *self.blocks, *self.brief]


def slug(name: str) -> str:
    """Fit for a file name."""
    return re.sub(r"\W+", "-", name).strip("-")


Answers = tuple[Mapping[str, Answer], Mapping[str, Any]]  # answers by name, and the JSON summary


def jsonable(value: Any) -> Any:
    """Ready for JSON. An estimate under the key `x` becomes `x` and `x_ci`."""
    if isinstance(value, Finding):
        head = {"players": value.players, "verdict": value.verdict, "effect": value.effect}
        more = {
            "headline": value.headline,
            "levels": value.levels,
            "suggestions": value.suggestions,
        }
        return jsonable(
            {**head, **{key: each for key, each in more.items() if each}, **value.details}
        )
    if isinstance(value, Block) and not isinstance(value, str):
        return jsonable(vars(value))
    if isinstance(value, Mapping):
        pairs: dict[str, Any] = {}
        for key, each in value.items():
            split = isinstance(each, Estimate)
            pairs |= {key: each.value, f"{key}_ci": each[1:]} if split else {str(key): each}
        return {key: jsonable(each) for key, each in pairs.items()}
    if hasattr(value, "tolist"):
        return jsonable(value.tolist())
    if isinstance(value, list | tuple | range):
        return [jsonable(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
