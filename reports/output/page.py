"""Drawing a report: its charts, and HTML files that each need no other file."""

import base64
from pathlib import Path

from reports.answer import Chart
from reports.output.bars import panels_of
from reports.output.charts import png
from reports.output.stored import BRIEF, PAGE, Report
from reports.output.tables import as_table
from reports.output.templates import render
from reports.text.numbers import usual_size
from simulator.files.written import write_files

LINK_WORDS = {
    BRIEF: "The two-page brief",
    PAGE: "The full report",
    "strategy-card.html": "Strategy card",
    "scoring-card.html": "Scoring card",
    "game.html": "Watch a game",
}


def draw(report: Report, folder: Path) -> None:
    """An unfinished report gets only its pages, which say so: no file that a program reads."""
    files: dict[str, str | bytes] = {file: _page(report, file) for file in report.pages}
    for name, block in () if report.pending else report.figures():
        if isinstance(block, Chart):
            files[f"charts/{name}.png"] = png(block)
    write_files(folder, files)


def _page(report: Report, file: str) -> str:
    others = [each for each in (*report.pages, *report.links) if each != file]
    return render(
        file,
        report=report,
        sizes=report.sizes,
        usual=usual_size(report.sizes),
        warnings=report.summary.get("warnings", []),
        links={each: LINK_WORDS.get(each, each) for each in others},
        as_table=as_table,
        panels_of=panels_of,
        picture=picture,
    )


def picture(chart: Chart) -> str:
    return f"data:image/png;base64,{base64.b64encode(png(chart, titled=False)).decode()}"
