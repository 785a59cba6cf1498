"""A result as a notebook shows it: the answers in words, with their charts."""

import base64
from collections.abc import Iterable, Iterator

from markupsafe import Markup

from reports.answer import Chart, Table, figures_in
from reports.output.charts import png
from reports.output.page import names_in, prose
from reports.output.stored import Report
from reports.text.numbers import cell_with_interval

_PICTURE = Markup(
    '<img src="data:image/png;base64,{}" alt="{}" width="560" style="max-width:100%">'
)


def cell_html(
    text: str, warnings: Iterable[str], report: Report | None, table: Table | None = None
) -> str:
    parts = list(_answers(report)) if report else [Markup("<p>{}</p>").format(prose(text))]
    parts += [_grid(table), Markup("<p>{}</p>").format(prose(table.note))] if table else []
    parts += [Markup("<p><b>Warning:</b> {}</p>").format(prose(each)) for each in warnings]
    if report:
        parts.append(Markup("<p><small>{}</small></p>").format(prose(report.note)))
    return "\n".join(parts)


def _answers(report: Report) -> Iterator[Markup]:
    names = names_in(report.summary)
    for answer in report.answers.values():
        yield Markup("<h4>{}</h4><p>{}</p>").format(answer.title, prose(answer.text, names))
        for block in figures_in([*answer.front, *answer.blocks]):
            if isinstance(block, Chart):
                yield _PICTURE.format(base64.b64encode(png(block)).decode(), block.title)


def _grid(table: Table) -> Markup:
    units = table.columns.values()
    rows = [list(table.columns), *(map(cell_with_interval, row, units) for row in table.rows)]
    cells = (Markup().join(Markup("<td>{}</td>").format(each) for each in row) for row in rows)
    return Markup("<table><tr>{}</tr></table>").format(Markup("</tr><tr>").join(cells))
