"""What a command hands back to Python."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reports.output.stored import Report
from reports.output.tables import as_table, flat

if TYPE_CHECKING:
    from pandas import DataFrame

    from cardcassonne.table.advice import Advice


@dataclass(frozen=True)
class Result:
    text: str  # the answer in plain words
    summary: Mapping[str, Any] = field(repr=False)  # what --json prints
    folder: Path | None = None  # None after a dry run
    played: int = 0  # games played now, rather than found in the folder
    _report: Report | None = field(default=None, repr=False)
    _advice: "Advice | None" = field(default=None, repr=False)

    @classmethod
    def of(cls, report: Report, folder: Path, played: int) -> "Result":
        text = "\n".join(answer.text for answer in report.answers.values())
        return cls(text, report.summary, folder, played, report)

    @property
    def tables(self) -> "dict[str, DataFrame]":
        """The report's tables and charted figures, by the name of their CSV files."""
        from pandas import DataFrame

        figures = [*self._report.figures()] if self._report else []
        figures += [("moves", self._advice.table())] if self._advice else []
        return {name: DataFrame(flat(as_table(block))) for name, block in figures}

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from reports.output.notebook import cell_html

        moves = self._advice.shown() if self._advice else None
        return cell_html(self.text, self.summary.get("warnings", ()), self._report, moves)
