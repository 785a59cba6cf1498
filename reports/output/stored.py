"""A report as data, and its files in the run folder. Drawing starts from what is stored here."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from reports.answer import Answer, Chart, ForSize, Table, figures_in, jsonable, slug, walk
from reports.output.tables import as_table, csv_text
from simulator.errors import InputError, errors_in
from simulator.files.formats import FORMATS, upgrade
from simulator.files.written import write_files

STORED, PAGE, BRIEF = "answers.json", "report.html", "brief.html"
TABLES = "tables"  # the folder of the CSV files
_STORED_PARTS = ("title", "text", "highlights", "blocks", "brief")  # of an answer


@dataclass(frozen=True)
class Report:
    title: str
    answers: Mapping[str, Answer]  # by a name that prefixes their files, or ""
    made: Mapping[str, str]  # how: the command, the seed, and so on
    note: str  # goes with the answers wherever they are shown
    rules: Table
    summary: Mapping[str, Any]
    guesses: Sequence[str] = ()  # all that is assumed about the game
    links: Sequence[str] = ()  # the other pages in the folder
    pending: Sequence[str] = ()  # the answers that an unfinished report still lacks

    def figures(self) -> Iterator[tuple[str, Table | Chart]]:
        """Every table and chart, with the stem of its file names."""
        answers = self.answers.items()
        own = {name: figures_in([*each.highlights, *each.blocks]) for name, each in answers}
        shown = {repr(block) for blocks in own.values() for block in blocks}
        for name, answer in answers:
            in_brief_alone = [it for it in figures_in(answer.brief) if repr(it) not in shown]
            for block in (*own[name], *in_brief_alone):
                prefix = "" if name.isdigit() or name == block.name else name
                yield slug(f"{prefix} {block.name}"), block

    @property
    def sizes(self) -> list[int]:
        """The table sizes that a reader can pick."""
        blocks = (block for each in self.answers.values() for block in walk(each.all_blocks))
        return sorted({block.players for block in blocks if isinstance(block, ForSize)})

    @property
    def pages(self) -> list[str]:
        """The files that drawing writes."""
        return [BRIEF, PAGE] if any(each.brief for each in self.answers.values()) else [PAGE]


def save(report: Report, folder: Path) -> None:
    """Replaces the folder's last answers, summary and tables."""
    answers = {
        name: {part: getattr(answer, part) for part in _STORED_PARTS}
        for name, answer in report.answers.items()
    }
    content = jsonable(vars(report) | {"answers": answers})
    stored = {"format": FORMATS["answers"], "checksum": _checksum(content), "report": content}
    files = {
        STORED: json.dumps(stored),
        "summary.json": json.dumps(report.summary, indent=1) + "\n",
    }
    tables = {f"{TABLES}/{name}.csv": csv_text(as_table(each)) for name, each in report.figures()}
    write_files(folder, files | tables)


def load(folder: Path) -> Report:
    again = "Run the command that made the folder again: it plays only what is missing."
    try:
        stored = json.loads((folder / STORED).read_bytes())
        with errors_in(folder / STORED):
            content = upgrade("answers", stored)["report"]
        if stored["checksum"] != _checksum(stored["report"]):
            raise ValueError
        return TypeAdapter(Report).validate_python(content)
    except InputError:
        raise
    except OSError:
        raise InputError(
            f"{folder} holds no finished run. Check the path. {again} The page of one game is "
            "drawn by `replay --record`, and that of a position by `advise`."
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{folder / STORED} is damaged. {again}") from None


def _checksum(content: Any) -> int:
    return zlib.crc32(json.dumps(content).encode())
