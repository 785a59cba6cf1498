"""Drawing a report: its charts, and HTML files that each need no other file."""

import base64
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from reports.answer import Block, Box, Chart, Heading, Table, shown_at
from reports.output.charts import png
from reports.output.stored import BRIEF, PAGE, Report
from reports.output.tables import as_table
from reports.text.numbers import cell_text, games, interval, listing, usual_size
from simulator.files.writing import write_bytes, write_text
from simulator.matches.statistics import MARGIN, Estimate

MEANINGS = {  # of verdicts, by how they stand in a cell or a sentence
    r"^even$|\b(is|are|as) even\b(?! at| if)": (
        f"“Even”: the difference is surely under {games(MARGIN)}."
    ),
    r"\b[uU]ndecided\b": "“Undecided”: these games are too few to tell.",
}
# The brief's type, in printer's points, and the room on two pages in the largest, in letters.
LARGEST_TYPE, SMALLEST_TYPE, ROOM = 10.5, 7, 6_600
BRIEF_WARNINGS = 2
LINE, CHART = 90, 1_400  # the room that a line and a chart take

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass
class Pages:
    """Draws a folder's pages as often as the report grows, and each chart only once."""

    folder: Path
    written: bool = False
    _pictures: dict[str, bytes] = field(default_factory=dict)

    def draw(self, report: Report) -> None:
        for name, block in report.figures():
            if isinstance(block, Chart):
                write_bytes(self.folder / "charts" / f"{name}.png", self._picture(block))
        for file in report.pages:
            self._write(report, file)

    def draw_unfinished(self, report: Report) -> None:
        """Only the pages, which say that they are unfinished: no file that a program reads."""
        for file in (BRIEF, PAGE):
            self._write(report, file)

    def _picture(self, chart: Chart) -> bytes:
        if repr(chart) not in self._pictures:
            self._pictures[repr(chart)] = png(chart)
        return self._pictures[repr(chart)]

    def _write(self, report: Report, file: str) -> None:
        warnings = list(report.summary.get("warnings", ()))
        if file == BRIEF and (more := len(warnings) - BRIEF_WARNINGS) > 1:
            warnings[BRIEF_WARNINGS:] = [f"The report has {more} more warnings."]
        page = _ENVIRONMENT.get_template("page.html").render(
            report=report,
            file=file,
            names=names_in(report.summary),
            sizes=report.sizes,
            usual=usual_size(report.sizes),
            warnings=warnings,
            type_size=_type_size(report, warnings),
            picture=lambda chart: base64.b64encode(self._picture(chart)).decode(),
            legend=partial(_legend, set()),
        )
        write_text(self.folder / file, page)
        self.written = True


def prose(text: str, names: Iterable[str] = ()) -> Markup:
    """Escaped, with `commands` set as code. A backtick in one of the user's names stays one."""
    html = str(escape(text))
    for name in (str(escape(each)) for each in names):
        html = html.replace(name, name.replace("`", "&#96;"))
    html = re.sub("`(cardcassonne [^`]+)`$", r'<code class="command">\1</code>', html)
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", html))


def names_in(summary: Any) -> list[str]:
    """The names of rules and players that have a backtick, the longest first."""
    inner = summary.values() if isinstance(summary, dict) else summary
    found = [n for each in inner if isinstance(each, dict | list) for n in names_in(each)]
    own = summary.get("name") if isinstance(summary, dict) else None
    return sorted([*found, *[str(own)] * ("`" in str(own))], key=len, reverse=True)


def _texts(block: Block) -> Iterator[str]:
    """What a block says: a text for each paragraph, item or cell."""
    if isinstance(block, str | Heading):
        yield block if isinstance(block, str) else block.text
    elif isinstance(block, Box):
        yield from map(str, [block.title, *block.items])
    elif isinstance(block, Table) and block.on_page:
        yield from (cell for row in block.rows for cell in row if isinstance(cell, str))


def _legend(told: set[tuple[str, int | None]], block: Block, size: int | None, folded: bool) -> str:
    """Explains the block's verdicts, unless its reader has met them above."""
    new = [
        meaning
        for pattern, meaning in MEANINGS.items()
        if not told & {(meaning, size), (meaning, None)}
        and any(re.search(pattern, text) for text in _texts(block))
    ]
    told.update((meaning, size) for meaning in new if not folded)
    return " ".join(new)


def _type_size(report: Report, warnings: list[str]) -> float:
    """A long brief is printed smaller, to stay on two pages."""

    def room(block: Block) -> int:
        if isinstance(block, Table):
            return 2 * LINE * (len(block.rows) + 2) + len(block.note)
        return CHART if isinstance(block, Chart) else sum(len(t) + LINE for t in _texts(block))

    blocks = [block for each in report.answers.values() for block in each.brief]
    blocks += [report.note, *warnings]
    needed = max(sum(map(room, shown_at(blocks, size))) for size in report.sizes or [0])
    scale: float = min(ROOM / needed, 1) ** 0.7  # prose shrinks both ways, and a table only in one
    return round(max(LARGEST_TYPE * scale, SMALLEST_TYPE), 1)


def _split_question(text: str) -> tuple[str, str]:
    question = re.match(r"[^.?`]+\?(?= )", text)
    return (question[0], text[question.end() :]) if question else ("", text)


_ENVIRONMENT.filters |= {
    "prose": jinja2.pass_context(lambda context, text: prose(text, context["names"])),
    "kind": lambda block: type(block).__name__,
    "split_question": _split_question,
    **{each.__name__: each for each in (cell_text, interval, as_table, listing)},
}
_ENVIRONMENT.tests["estimate"] = lambda cell: isinstance(cell, Estimate)
