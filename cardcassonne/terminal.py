"""What the commands print. Results go to standard output, and everything else to standard error."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from cardcassonne import api
from cardcassonne.result import Result
from reports.answer import Table
from reports.output.account import account
from reports.output.stored import PAGE
from reports.words import cell_text, shown
from simulator.errors import InputError, RunError
from simulator.matches.match import command_line, distinct
from simulator.statistics import Estimate


def perform(name: str, *arguments: Any, as_json: bool = False, **options: Any) -> None:
    options["report"] = not options.get("report")  # the flag is --no-report
    with _progress_bar() as progress, redirect_stdout(sys.stderr):
        extras = {"_command": command_line(sys.argv[1:]), "_progress": progress}
        result = getattr(api, name)(*arguments, **options, **extras)
    _show(result, as_json, with_table=name != "ask")
    if failed := result.summary.get("failed"):
        raise InputError(f"{len(failed)} rule set(s) could not be used; the others were compared.")


def redraw(folder: str, as_json: bool = False) -> None:
    _show(api.report(folder), as_json, with_table=False)


def _show(result: Result, as_json: bool, with_table: bool) -> None:
    if as_json:
        print(json.dumps(result.summary, indent=1))
    elif not result._report or not result.folder:
        say(result.text)
        _warn(result)
    else:
        for answer in result._report.answers.values():
            say(answer.title)
            say(answer.text, "  ")
            if with_table:
                print_table(next(each for each in answer.blocks if isinstance(each, Table)))
            print()
        _warn(result)
        say(result._report.note)
        if 0 <= result.played < result.summary["games"] and with_table:
            say(f"{result.played:,} were played now; the run folder had the rest.")
        for answer in result._report.answers.values():
            for name in answer.files:
                print(f"Wrote {result.folder / name}")
        page = result.folder / PAGE
        print(f"Report: {page}" if page.exists() else f"Results: {result.folder}")


def _warn(result: Result) -> None:
    for sentence in result.summary.get("warnings", ()):
        say(f"Warning: {sentence}")
        print()


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda asked, done: None
        return
    from rich import progress
    from rich.console import Console

    columns: list[Any] = [
        "Playing",
        progress.BarColumn(),
        "{task.completed:,} of {task.total:,} games so far planned",
        progress.TimeElapsedColumn(),
    ]
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=0)
        yield lambda asked, done: bar.update(
            task, total=(bar.tasks[0].total or 0) + asked, advance=done
        )


def say(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 10_000
    lines = textwrap.wrap(text, max(width - len(indent), 20), break_on_hyphens=False)
    print(textwrap.indent("\n".join(lines), indent))


def print_table(table: Table) -> None:
    from rich import box
    from rich import table as rich
    from rich.console import Console
    from rich.text import Text

    grid = rich.Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading, unit in table.columns.items():
        grid.add_column(
            Text(heading), justify="left" if unit == "text" else "right", overflow="fold"
        )
    for row in table.rows:
        cells = zip(row, table.columns.values(), strict=True)
        grid.add_row(
            *(Text(shown(c, u) if isinstance(c, Estimate) else cell_text(c, u)) for c, u in cells)
        )
    print()
    Console(width=None if sys.stdout.isatty() else 200).print(grid)


def replay(lineup: list[str], as_json: bool = False, **options: Any) -> None:
    for record in api.replay(lineup, **options):
        print(json.dumps(record) if as_json else account(record, distinct(lineup)))
        if "fault" in record:
            raise RunError(record["fault"])
