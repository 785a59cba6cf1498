"""A result as a notebook shows it: the answers in words, with their charts."""

from collections.abc import Iterable

from reports.answer import Chart, Table, shown_at
from reports.output.page import picture
from reports.output.stored import Report
from reports.output.templates import render
from reports.text.numbers import usual_size


def cell_html(
    text: str, warnings: Iterable[str], report: Report | None, table: Table | None = None
) -> str:
    answers = [
        (each, [it for it in shown_at([*each.highlights, *each.blocks], size) if type(it) is Chart])
        for each in (report.answers.values() if report else ())
        for size in [usual_size(report.sizes if report else ())]
    ]
    shown = {"text": text, "answers": answers, "table": table, "warnings": warnings}
    return render("notebook.html", report=report, sizes=[], picture=picture, **shown)
