"""The one Jinja environment. It escapes every value, so users' text stays text."""

from pathlib import Path
from typing import Any

import jinja2

from reports.text.numbers import cell_text, interval, listing
from simulator.matches.statistics import Estimate

_HERE = jinja2.FileSystemLoader(Path(__file__).parent)
_ENVIRONMENT = jinja2.Environment(
    loader=_HERE,
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
_ENVIRONMENT.filters |= {each.__name__: each for each in (cell_text, interval, listing)}
_ENVIRONMENT.filters["kind"] = lambda block: type(block).__name__
_ENVIRONMENT.tests["estimate"] = lambda cell: isinstance(cell, Estimate)


def render(template: str | Path, **values: Any) -> str:
    """A template of this folder by name, or a path to one that may include those beside it."""
    if isinstance(template, str):
        return _ENVIRONMENT.get_template(template).render(values)
    loader = jinja2.ChoiceLoader([jinja2.FileSystemLoader(template.parent), _HERE])
    return _ENVIRONMENT.overlay(loader=loader).get_template(template.name).render(values)
