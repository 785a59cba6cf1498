"""A result as a notebook shows it: the answers in words, with their charts."""

import base64
from collections.abc import Iterable, Iterator

from markupsafe import Markup

from reports.answer import Chart, figures_in
from reports.output.charts import png
from reports.output.page import prose
from reports.output.stored import Report

_PICTURE = Markup(
    '<img src="data:image/png;base64,{}" alt="{}" width="560" style="max-width:100%">'
)


def cell_html(text: str, warnings: Iterable[str], report: Report | None) -> str:
    parts = list(_answers(report)) if report else [Markup("<pre>{}</pre>").format(text)]
    parts += [Markup("<p><b>Warning:</b> {}</p>").format(prose(each)) for each in warnings]
    if report:
        parts.append(Markup("<p><small>{}</small></p>").format(prose(report.note)))
    return "\n".join(parts)


def _answers(report: Report) -> Iterator[Markup]:
    for answer in report.answers.values():
        yield Markup("<h4>{}</h4><p>{}</p>").format(answer.title, prose(answer.text))
        for block in figures_in([*answer.front, *answer.blocks]):
            if isinstance(block, Chart):
                yield _PICTURE.format(base64.b64encode(png(block)).decode(), block.title)
