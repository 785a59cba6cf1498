"""What the commands print. Results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from cardcassonne import api
from cardcassonne.console.progress import showing_progress
from cardcassonne.printing import print_bars, print_table, printable, say
from cardcassonne.result import Result
from cardcassonne.table import commands as one_game
from cardcassonne.table.page.picture import print_picture
from cardcassonne.table.page.transcript import transcript
from cardcassonne.table.play import play
from reports.answer import Block, Box, Chart, Heading, Table, shown_at
from reports.commands.brief import headline
from reports.output.stored import BRIEF, PAGE, Report
from reports.text.numbers import listing, usual_size
from simulator.errors import InputError, RunError
from simulator.game.verification import verified
from simulator.matches.match import command_line


def perform(name: str, *arguments: Any, as_json: bool = False, **options: Any) -> None:
    extras = {"_command": command_line(sys.argv[1:]), "_announce": _announce}
    with showing_progress() as progress, redirect_stdout(sys.stderr):
        result = getattr(api, name)(*arguments, **options, **extras, _progress=progress)
    _show(result, as_json, with_table=name != "ask", told=name == "ask" and _is_one_screen())
    if failed := result.summary.get("failed"):
        names = listing(each["name"] for each in failed)
        raise InputError(f"{names} could not be used. The other rules were compared.")


def _announce(text: str) -> None:
    for line in text.splitlines():
        say(line.strip(), "  " if line.startswith(" ") else "")


def _is_one_screen() -> bool:
    """Whether the reader of the results has also seen what went to standard error."""
    return sys.stdout.isatty() and sys.stderr.isatty()


def redraw(folder: str, as_json: bool = False) -> None:
    _show(api.report(folder), as_json, with_table=False)


def _show(result: Result, as_json: bool, with_table: bool, told: bool = False) -> None:
    """`told` says whether the headlines are on the screen already."""
    if as_json:
        print(json.dumps(result.summary, indent=1))
    elif not result._report or not result.folder:
        say(result.text)
        _warn(result)
    else:
        _print_answers(result._report, with_table, told)
        _warn(result)
        say(result._report.note)
        for answer in result._report.answers.values():
            for name in answer.files:
                print(printable(f"Wrote {result.folder / name}"))
        page = result.folder / PAGE
        if page.exists() and BRIEF in result._report.pages:
            print(printable(f"Brief: {result.folder / BRIEF}"))
        print(printable(f"Report: {page}" if page.exists() else f"Results: {result.folder}"))


def _print_answers(report: Report, with_table: bool, told: bool) -> None:
    """For the usual table size. The later answers are left out if they have been `told`."""
    size = usual_size(report.sizes)
    if told:
        print()
    if len(report.sizes) > 1:
        say(f"With {size} players. The report has these answers for every table size.")
        print()
    for place, answer in enumerate(report.answers.values()):
        tables = [each for each in answer.blocks if isinstance(each, Table) and with_table]
        if place == 0 or not told:
            say(answer.title)
            blocks = answer.highlights or [answer.text, *tables[:1]]
            if answer.highlights and place and not with_table:
                blocks = [headline(answer, size)]
            _print_blocks(shown_at(blocks, size))
            print()


def _print_blocks(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, str | Heading):
            say(block if isinstance(block, str) else block.text, "  ")
        elif isinstance(block, Box):
            print()
            say(block.title, "  ")
            for item in block.items:
                say(f"- {item}", "  ")
        elif isinstance(block, Table | Chart):
            print()
            say(block.title, "  ")
            if isinstance(block, Table):
                print_table(block)
            if block.note:
                say(block.note, "  ")
            if isinstance(block, Chart) and block.has_rows:
                print_bars(block)


def _warn(result: Result) -> None:
    if _is_one_screen():
        return
    for sentence in result.summary.get("warnings", ()):
        say(f"Warning: {sentence}")
        print()


def replay(lineup: list[str], as_json: bool = False, **options: Any) -> None:
    rules, records = one_game.replay_with_rules(lineup, **options)
    for record in records:
        if as_json:
            print(printable(json.dumps(record)))
        elif "out" not in options:  # a page keeps the result until it is asked for
            print(printable(transcript(verified(record, rules, named=True))))
        if "out" in options:
            page = Path(options["out"], PAGE)
            print(printable(f"Report: {page}"), file=sys.stderr if as_json else None)
        if "fault" in record:
            raise RunError(record["fault"])


def at_the_table(name: str, given: Any, as_json: bool = False, **options: Any) -> None:
    """`advise` or `play`."""
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        result = (play if name == "play" else one_game.advise)(given, **options)
    if as_json:
        print(json.dumps(result.summary, indent=1))
        return
    _warn(result)
    say(result.text)
    if advice := result._advice:
        print_table(moves := advice.shown())
        say(moves.note)
        print()
        print_picture(advice.position, advice.position.mover, advice.names, chests=True)
    if page := result.summary["page"]:
        print(printable(f"Report: {page}"))
