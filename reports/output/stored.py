"""A report as data, and its files in the run folder. Drawing starts from what is stored here."""

import json
import math
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from reports.answer import Answer, Block, Chart, Heading, Table, plain, slug
from reports.output.sheets import as_table, csv_text
from simulator.errors import InputError, blaming
from simulator.files import check_format, write_text
from simulator.statistics import Estimate

FORMAT = 1
STORED, PAGE = "answers.json", "report.html"


@dataclass(frozen=True)
class Report:
    title: str
    answers: Mapping[str, Answer]  # by a name that prefixes their files, or ""
    made: Mapping[str, str]  # how: the command, the seed, and so on
    note: str  # goes with the answers wherever they are shown
    card: Table  # the rules
    summary: Mapping[str, Any]

    def figures(self) -> Iterator[tuple[str, Table | Chart]]:
        """Every table and chart, with the stem of its file names."""
        for name, answer in self.answers.items():
            for block in answer.blocks:
                if isinstance(block, Table | Chart):
                    yield stem(name, block), block


def stem(answer_name: str, block: Table | Chart) -> str:
    own = "" if answer_name.isdigit() or answer_name == block.name else answer_name
    return slug(f"{own} {block.name}")


def save(report: Report, folder: Path) -> None:
    """Replaces the folder's last report. Files that it did not write are left alone."""
    with suppress(InputError):
        for name, _ in load(folder).figures():
            (folder / "charts" / f"{name}.png").unlink(missing_ok=True)
            (folder / "tables" / f"{name}.csv").unlink(missing_ok=True)
    (folder / PAGE).unlink(missing_ok=True)
    for answer in report.answers.values():
        for name, text in answer.files.items():
            write_text(folder / name, text)
    content = plain(
        {
            **{field.name: getattr(report, field.name) for field in fields(report)},
            "card": _dumped(report.card),
            "answers": {
                name: {
                    "title": each.title,
                    "text": each.text,
                    "blocks": list(map(_dumped, each.blocks)),
                }
                for name, each in report.answers.items()
            },
        }
    )
    stored = {"format": FORMAT, "checksum": _checksum(content), "report": content}
    write_text(folder / STORED, json.dumps(stored))
    write_results(report, folder)


def write_results(report: Report, folder: Path) -> None:
    write_text(folder / "summary.json", json.dumps(report.summary, indent=1) + "\n")
    for name, block in report.figures():
        write_text(folder / "tables" / f"{name}.csv", csv_text(as_table(block)))


def load(folder: Path) -> Report:
    again = "Run the command that made the folder again: it plays only what is missing."
    try:
        stored = json.loads((folder / STORED).read_bytes())
        with blaming(folder / STORED):
            check_format(stored["format"], FORMAT)
        content = stored["report"]
        if stored["checksum"] != _checksum(content):
            raise ValueError
        answers = {
            name: Answer(each["text"], (), list(map(_loaded, each["blocks"])), each["title"])
            for name, each in content["answers"].items()
        }
        return Report(**{**content, "answers": answers, "card": _loaded(content["card"])})
    except InputError:
        raise
    except OSError:
        raise InputError(f"{folder} holds no finished run. Check the path. {again}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{folder / STORED} is damaged. {again}") from None


def _checksum(content: Any) -> int:
    return zlib.crc32(json.dumps(content).encode())


def _dumped(block: Block) -> Any:
    if isinstance(block, str):
        return block
    return {"type": type(block).__name__, **vars(block)}


def _loaded(block: Any) -> Any:
    if isinstance(block, str):
        return block
    values = dict(block)
    kind = {"Heading": Heading, "Table": Table, "Chart": Chart}[values.pop("type")]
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
