"""What the commands print. Results go to standard output, and everything else to standard error."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from cardcassonne import api
from cardcassonne.account import account
from cardcassonne.job import Job
from cardcassonne.result import Result
from reports.answer import Table
from reports.method.statistics import Estimate
from reports.output.card import card, caveat
from reports.output.stored import PAGE
from reports.question import questions_with
from reports.words import cell_text, shown
from simulator.errors import InputError, RunError
from simulator.matches.match import command_line, distinct
from simulator.rules import TABLE_SIZES
from simulator.rules_file import rules_toml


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
        _say(result.text)
    else:
        for answer in result._report.answers.values():
            _say(answer.title)
            _say(answer.text, "  ")
            if with_table:
                _print_table(next(each for each in answer.blocks if isinstance(each, Table)))
            print()
        _say(result._report.notes[0])
        if 0 <= result.played < result.summary["games"] and with_table:
            _say(f"{result.played:,} were played now; the run folder had the rest.")
        for answer in result._report.answers.values():
            for name in answer.files:
                print(f"Wrote {result.folder / name}")
        page = result.folder / PAGE
        print(f"Report: {page}" if page.exists() else f"Results: {result.folder}")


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


def _say(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 10_000
    print(
        textwrap.fill(
            text, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
        )
    )


def _print_table(table: Table) -> None:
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


def show_rules(toml: bool, as_json: bool = False, **options: Any) -> None:
    rules = Job(**options).loaded_rules
    if toml and as_json:
        raise InputError("Give --toml or --json, not both.")
    if toml:
        print(rules_toml(rules), end="")
    elif as_json:
        print(json.dumps({"name": rules.name, "values": rules.values, "assumed": rules.assumed}))
    else:
        table = card(rules)
        _say(table.title)
        _print_table(table)
        rounds = ", ".join(str(rules.rounds(size)) for size in TABLE_SIZES)
        _say(f"{sum(rules.deck)} cards, which make {rounds} rounds with 2, 3, 4, 5 players.")
        _say(f"{caveat(rules)} {table.note}")


def show_strategies(as_json: bool = False, **options: Any) -> None:
    job = Job(**options)
    if len(sizes := job.sizes([api.DEFAULT_SIZE])) > 1:
        raise InputError("strategies shows the values for one table size. Give --players once.")
    entries = []
    described: dict[str, object] = {}
    for player in job.lineup(list(job.strategies), sizes[0]):
        strategy = player.strategy
        parameters = {
            name: {**vars(each), "default": player.params[name]}
            for name, each in strategy.open_parameters.items()
        }
        entries.append({"name": strategy.name, "about": strategy.about, "parameters": parameters})
        if as_json:
            continue
        print(strategy.name)
        _say(" ".join(strategy.about.split()), "  ")
        for name, each in strategy.open_parameters.items():
            if each is not described.get(name):  # an inherited one is described once
                described[name] = each
                _say(
                    f"{name} = {player.params[name]:g} ({each.low:g} to {each.high:g}): {each.about}",
                    "    ",
                )
    if as_json:
        print(json.dumps({"strategies": entries}, indent=1))
    else:
        _say(
            f"Values are for {sizes[0]} players. Every strategy has recall; those built on balanced have its parameters."
        )


def show_questions(as_json: bool = False, **options: Any) -> None:
    known = questions_with(Job(**options).loaded_plugins)
    if as_json:
        print(
            json.dumps({"questions": [{"name": q.name, "title": q.title} for q in known.values()]})
        )
    for each in known.values() if not as_json else ():
        print(f"{each.name:{max(map(len, known))}}  {each.title}")
