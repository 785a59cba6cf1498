"""What the commands print. Results go to standard output, and everything else to standard error."""

import json
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from cardcassonne import api
from cardcassonne.console.progress import showing_progress
from cardcassonne.printing import print_picture, print_table, printable, say
from cardcassonne.result import Result
from cardcassonne.table import commands as one_game
from cardcassonne.table.page.transcript import transcript
from reports.answer import Block, Box, Sized, Table, shown_at
from reports.output.stored import BRIEF, PAGE, Report
from reports.text.numbers import listing, usual_size
from simulator.errors import InputError, RunError
from simulator.game.verification import verified
from simulator.matches.match import command_line


def perform(name: str, *arguments: Any, as_json: bool = False, **options: Any) -> None:
    options["report"] = not options.get("report")  # the flag is --no-report
    told: list[str] = []

    def announce(text: str) -> None:
        for line in text.splitlines():
            say(line.strip(), "  " if line.startswith(" ") else "")
            told.append(line.strip())

    with showing_progress() as progress, redirect_stdout(sys.stderr):
        extras = {
            "_command": command_line(sys.argv[1:]),
            "_progress": progress,
            "_announce": announce,
        }
        result = getattr(api, name)(*arguments, **options, **extras)
    if told and not as_json:
        print(file=sys.stderr)
    _show(
        result, as_json, with_table=name != "ask", told=" ".join(told) if _is_one_screen() else ""
    )
    if failed := result.summary.get("failed"):
        raise InputError(f"{listing(failed)} could not be used. The other rules were compared.")


def _is_one_screen() -> bool:
    """Whether the reader of the results has also seen what went to standard error."""
    return sys.stdout.isatty() and sys.stderr.isatty()


def redraw(folder: str, as_json: bool = False) -> None:
    _show(api.report(folder), as_json, with_table=False)


def _show(result: Result, as_json: bool, with_table: bool, told: str = "") -> None:
    """`told` is on the screen already."""
    if as_json:
        print(json.dumps(result.summary, indent=1))
    elif not result._report or not result.folder:
        say(result.text)
        _warn(result)
    else:
        _print_answers(result._report, with_table, told)
        _warn(result)
        say(result._report.note)
        if 0 <= result.played < result.summary["games"] and with_table:
            say(f"This run played {result.played:,} of the games. The run folder had the rest.")
        for answer in result._report.answers.values():
            for name in answer.files:
                print(printable(f"Wrote {result.folder / name}"))
        page = result.folder / PAGE
        for name in result._report.pages[:-1] if page.exists() else ():
            print(printable(f"{'Brief:' if name == BRIEF else 'Wrote'} {result.folder / name}"))
        print(printable(f"Report: {page}" if page.exists() else f"Results: {result.folder}"))


def _print_answers(report: Report, with_table: bool, told: str) -> None:
    """Where a table gives every size, the words are for the usual size alone."""
    sizes = [usual_size(report.sizes)] if report.overview else report.sizes
    if len(sizes) < len(report.sizes):
        say(f"With {sizes[0]} players. The report has these answers for every table size.")
        print()
    for answer in report.answers.values():
        tables = [each for each in answer.blocks if isinstance(each, Table) and with_table]
        blocks = answer.front or [answer.text, *tables[:1]]
        seen = (each for size in sizes or [0] for each in shown_at(blocks, size))
        if told and all(isinstance(each, str) and each in told for each in seen):
            continue
        say(answer.title)
        _print_blocks(blocks, sizes)
        print()
    if report.overview and len(report.sizes) > 1:
        say(report.overview.title)
        print_table(report.overview)
        print()


def _print_blocks(blocks: Sequence[Block], sizes: Sequence[int], label: str = "") -> None:
    for block in blocks:
        if isinstance(block, str):
            say(block, "  ")
        elif isinstance(block, Sized) and block.players in sizes and not block.sheet:
            _print_blocks(
                block.blocks, sizes, f", with {block.players} players" if sizes[1:] else ""
            )
        elif isinstance(block, Box):
            print()
            say(block.title + label, "  ")
            for item in block.items:
                words, *command = re.split(" `(cardcassonne .*)`$", str(item), maxsplit=1)
                say(f"- {words}", "  ")
                if command:
                    print(f"      {printable(command[0])}")  # unwrapped, so that it can be copied
        elif isinstance(block, Table):
            print()
            say(block.title + label, "  ")
            print_table(block)


def _warn(result: Result) -> None:
    if _is_one_screen():
        return
    for sentence in result.summary.get("warnings", ()):
        say(f"Warning: {sentence}")
        print()


def replay(lineup: list[str], as_json: bool = False, **options: Any) -> None:
    rules, records = one_game.replay_with_rules(lineup, **options)
    for record in records:
        text = json.dumps(record) if as_json else transcript(verified(record, rules, named=True))
        print(printable(text))
        if "out" in options:
            print(
                printable(f"Report: {Path(options['out'], PAGE)}"),
                file=sys.stderr if as_json else None,
            )
        if "fault" in record:
            raise RunError(record["fault"])


def at_the_table(name: str, given: Any, as_json: bool = False, **options: Any) -> None:
    """`advise` or `play`."""
    options["report"] = not options.get("report")  # the flag is --no-report
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        result = getattr(one_game, name)(given, **options)
    if as_json:
        print(json.dumps(result.summary, indent=1))
        return
    say(result.text)
    if advice := result._advice:
        print_table(moves := advice.shown())
        say(moves.note)
        print()
        print_picture(advice.position, advice.position.mover, advice.names, chests=True)
    print()
    _warn(result)
    if options["report"] and result.summary.get("finished", True):
        print(printable(f"Report: {result.folder / PAGE}"))
