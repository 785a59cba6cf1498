"""Pages that are made for paper: the strategy card, the scoring card and the kit."""

from pathlib import Path
from typing import Any

from reports.output.templates import render


def printout(template: str, **values: Any) -> str:
    return render(Path(__file__).with_name(template), **values)
