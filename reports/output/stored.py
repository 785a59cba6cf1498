"""A report as data, and its files in the run folder. Drawing starts from what is stored here."""

import json
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, get_args

from reports.answer import (
    Answer,
    Block,
    Box,
    Change,
    Chart,
    Fold,
    Sized,
    Table,
    figures_in,
    jsonable,
    slug,
    walk,
)
from reports.output.artifacts import write_artifacts
from reports.output.tables import as_table, csv_text
from simulator.errors import InputError, errors_in
from simulator.files.formats import FORMATS, upgrade
from simulator.files.reading import is_file
from simulator.files.writing import write_text
from simulator.matches.match import command_line
from simulator.matches.statistics import Estimate

STORED, PAGE, BRIEF = "answers.json", "report.html", "brief.html"
TABLES = "tables"  # the folder of the CSV files
_PARTS = ("blocks", "front", "brief")  # of an answer
_DRAWN_BY = {  # the page of one game or position is not stored, but worked out from its file
    "record.json": ["replay", "--record"],
    "game.json": ["replay", "--record"],
    "understood.toml": ["advise"],
}


@dataclass(frozen=True)
class Report:
    title: str
    answers: Mapping[str, Answer]  # by a name that prefixes their files, or ""
    made: Mapping[str, str]  # how: the command, the seed, and so on
    note: str  # goes with the answers wherever they are shown
    card: Table  # the rules
    summary: Mapping[str, Any]
    overview: Table | None = None  # the answers' main figures, by table size
    pending: Sequence[str] = ()  # the answers that an unfinished report still lacks

    def figures(self) -> Iterator[tuple[str, Table | Chart]]:
        """Every table and chart, with the stem of its file names."""
        for name, answer in self.answers.items():
            for block in figures_in(answer.all_blocks):
                yield stem(name, block), block
        if self.overview:
            yield self.overview.name, self.overview

    @property
    def sizes(self) -> list[int]:
        """The table sizes that a reader can pick."""
        blocks = (block for each in self.answers.values() for block in walk(each.all_blocks))
        return sorted({block.players for block in blocks if isinstance(block, Sized)})

    @property
    def sheets(self) -> dict[str, list[tuple[str, Sized]]]:
        """What each sheet's file holds, with the name of the answer that it comes from."""
        files: dict[str, list[tuple[str, Sized]]] = {}
        for name, answer in self.answers.items():
            for block in walk([*answer.front, *answer.blocks]):
                if isinstance(block, Sized) and block.sheet:
                    file = f"{slug(block.sheet.removesuffix('.html'))}.html"
                    files.setdefault(file, []).append((name, block))
        return files

    @property
    def pages(self) -> list[str]:
        """The files that drawing writes."""
        has_brief = any(each.brief for each in self.answers.values())
        return [*self.sheets, *[BRIEF] * has_brief, PAGE]


def stem(answer_name: str, block: Table | Chart) -> str:
    own = "" if answer_name.isdigit() or answer_name == block.name else answer_name
    return slug(f"{own} {block.name}")


def save(report: Report, folder: Path) -> None:
    """Replaces the folder's last report. Files that it did not write are left alone."""
    with suppress(InputError):
        for name in (last := load(folder)).sheets:
            (folder / name).unlink(missing_ok=True)
        for name, _ in last.figures():
            (folder / "charts" / f"{name}.png").unlink(missing_ok=True)
            (folder / TABLES / f"{name}.csv").unlink(missing_ok=True)
    for name in (PAGE, BRIEF):  # perhaps of an unfinished report, which is not stored
        (folder / name).unlink(missing_ok=True)
    for answer in report.answers.values():
        if answer.files:
            write_artifacts(folder, answer.files)
    content = jsonable(
        {
            **{field.name: getattr(report, field.name) for field in fields(report)},
            "card": _dumped(report.card),
            "overview": _dumped(report.overview),
            "answers": {
                name: {
                    "title": each.title,
                    "text": each.text,
                    **{part: list(map(_dumped, getattr(each, part))) for part in _PARTS},
                }
                for name, each in report.answers.items()
            },
        }
    )
    stored = {"format": FORMATS["answers"], "checksum": _checksum(content), "report": content}
    write_text(folder / STORED, json.dumps(stored))
    write_results(report, folder)


def write_results(report: Report, folder: Path) -> None:
    write_text(folder / "summary.json", json.dumps(report.summary, indent=1) + "\n")
    for name, block in report.figures():
        write_text(folder / TABLES / f"{name}.csv", csv_text(as_table(block)))


def load(folder: Path) -> Report:
    again = "Run the command that made the folder again: it plays only what is missing."
    try:
        stored = json.loads((folder / STORED).read_bytes())
        with errors_in(folder / STORED):
            upgrade("answers", stored)
        content = stored["report"]
        if stored["checksum"] != _checksum(content):
            raise ValueError
        answers = {name: _loaded_answer(each) for name, each in content["answers"].items()}
        tables = {key: _loaded(content.get(key)) for key in ("card", "overview")}
        return Report(**{**content, "answers": answers, **tables})
    except InputError:
        raise
    except OSError:
        for name in (name for name in _DRAWN_BY if is_file(folder / name)):
            command = command_line([*_DRAWN_BY[name], str(folder / name), "--out", str(folder)])
            raise InputError(
                f"{folder} holds one game or position, and no run's report. To draw its page "
                f"again, run this with any --rules or --plugin that it needs: {command}"
            ) from None
        raise InputError(f"{folder} holds no finished run. Check the path. {again}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{folder / STORED} is damaged. {again}") from None


def _checksum(content: Any) -> int:
    return zlib.crc32(json.dumps(content).encode())


def _dumped(block: Block | Change | None) -> Any:
    if block is None or isinstance(block, str):
        return block
    inner = {"blocks": list(map(_dumped, block.blocks))} if isinstance(block, Sized | Fold) else {}
    inner |= {"items": list(map(_dumped, block.items))} if isinstance(block, Box) else {}
    return {"type": type(block).__name__, **vars(block), **inner}


def _loaded_answer(answer: Any) -> Answer:
    parts: Any = {part: list(map(_loaded, answer.get(part, ()))) for part in _PARTS}
    return Answer(answer["text"], title=answer["title"], **parts)


def _loaded(block: Any) -> Any:
    if block is None or isinstance(block, str):
        return block
    values = dict(block)
    kind: Any = {each.__name__: each for each in get_args(Block | Change)}[values.pop("type")]
    if isinstance(sheet := values.get("sheet"), bool):  # until format 3, a sheet had no file
        values["sheet"] = "sheet.html" * sheet
    if kind in (Sized, Fold):
        values["blocks"] = list(map(_loaded, values["blocks"]))
    if kind is Box:
        values["items"] = list(map(_loaded, values["items"]))
    if kind is Table:
        values["rows"] = list(map(_cells, values["rows"]))
    if kind is Chart:
        values["panels"] = {
            panel: {name: _cells(cells) for name, cells in series.items()}
            for panel, series in values["panels"].items()
        }
    return kind(**values)


def _cells(cells: list[Any]) -> list[Any]:
    return [
        Estimate(*(math.nan if end is None else end for end in each))
        if isinstance(each, list)
        else each
        for each in cells
    ]
