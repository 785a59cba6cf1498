"""Drawing a report: its charts, and one HTML file that holds everything."""

import base64
import re
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from reports.answer import Chart
from reports.output.charts import png
from reports.output.sheets import as_table
from reports.output.stored import Report, stem
from reports.words import cell_text, interval, usual_size
from simulator.files import replacing, write_text
from simulator.matches.statistics import Estimate


def draw(report: Report, folder: Path) -> None:
    pictures = {}
    for name, block in report.figures():
        if isinstance(block, Chart):
            with replacing(folder / "charts" / f"{name}.png") as scratch:
                scratch.write_bytes(picture := png(block))
            pictures[name] = base64.b64encode(picture).decode()
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"prose": prose, "cell_text": cell_text, "interval": interval}
    environment.filters |= {"as_table": as_table, "kind": lambda block: type(block).__name__}
    environment.tests["estimate"] = lambda cell: isinstance(cell, Estimate)
    sizes = {"sizes": report.sizes, "usual": usual_size(report.sizes)}
    template = environment.get_template("page.html")
    for file in report.pages:
        page = template.render(report=report, file=file, pictures=pictures, stem=stem, **sizes)
        write_text(folder / file, page)


def prose(text: str) -> Markup:
    """Escaped, with `commands` set as code, and `pages.html` linked."""
    linked = re.sub(r"`(\w+\.html)`", r'<a href="\1">\1</a>', str(escape(text)))
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", linked))
