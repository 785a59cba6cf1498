"""The commands. Anything heavy is imported only once a command runs, so that --help is quick."""

import inspect
import re
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any, get_origin

import typer

from cardcassonne.options import OPTIONS, OPTIONS_OF
from simulator.warnings import warn

GROUPS = {
    "Answer design questions": ("ask", "report"),
    "Change and rebalance the rules": ("compare", "sweep", "balance"),
    "Test and improve players": ("run", "tournament", "tune", "train"),
    "Watch and play": ("replay", "advise", "play"),
    "Try it on a real table": ("kit", "playtests"),
    "See what there is": ("rules", "strategies", "questions"),
}


class _InGroups(typer.core.TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in GROUPS.items():
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names
            ]
            with formatter.section(title):
                formatter.write_dl(rows)


class _Command(typer.core.TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = [each.partition("=")[0] for each in args]
        for option in self.params:
            if not option.multiple and flags.count(option.opts[0]) > 1:
                warn(f"{option.opts[0]} is given more than once. The last one counts.")
        if self.name == "sweep":  # a space in front keeps a negative value from being an option
            args = [re.sub(r"^(?=-\.?\d)", " ", each) for each in args]
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_InGroups,
    help="Simulates the card game Cardcassonne, and answers design questions about it.\n\n"
    "\b\nExamples:\n  cardcassonne ask animals-vs-cities --effort quick\n"
    "  cardcassonne run animals cities balanced balanced\n  cardcassonne run --help",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
Command = Callable[..., None]
PLAYER = "A PLAYER is balanced, balanced:animals=1.5,recall=0, or a file from tune or train."
ONE_SIZE = "Table size, 2 to 5. Default: 4."


def _argument(metavar: str) -> Any:
    return typer.Argument(metavar=metavar, hidden=True)  # the command's help explains it


def _parameter(name: str, about: str | None) -> inspect.Parameter:
    option = OPTIONS[name]
    words = about or option.help
    if get_origin(option.kind) is list and about != ONE_SIZE:
        words += " Repeatable."
    flag = typer.Option(option.flag, metavar=option.metavar, help=words)
    kind = Annotated[option.kind | None, flag]  # type: ignore[name-defined]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)


def command(*examples: str, **helps: str) -> Callable[[Command], Command]:
    """Registers a command with its options. `helps` is for those that differ in it."""

    def register(function: Command) -> Command:
        name, signature = function.__name__, inspect.signature(function)
        own = [it for it in signature.parameters.values() if it.kind == it.POSITIONAL_OR_KEYWORD]
        keys = [it.name for it in signature.parameters.values() if it.kind == it.KEYWORD_ONLY]
        keys += [*OPTIONS_OF[name], "as_json"]
        shared = [_parameter(key, helps.get(key)) for key in keys]

        def call(**given: Any) -> None:
            given |= {key: not given[key] for key in keys if OPTIONS[key].flag.startswith("--no-")}
            function(**{key: value for key, value in given.items() if value is not None})

        call.__signature__ = signature.replace(parameters=own + shared)  # type: ignore[attr-defined]
        call.__annotations__ = {each.name: each.annotation for each in own + shared}
        lines = "".join(f"\n  cardcassonne {name} {each}".rstrip() for each in examples)
        about = inspect.getdoc(function) or ""
        if name in ("run", "tournament", "tune", "replay", "play"):
            about += f"\n\n{PLAYER}"
        app.command(name, cls=_Command, help=about, epilog=f"\b\nExamples:{lines}")(call)
        return function

    return register


def _results() -> Any:
    return import_module("cardcassonne.console.results")


def _listings() -> Any:
    return import_module("cardcassonne.console.listings")


@command("", "animals-vs-cities --effort quick", "--rules box.toml --players 4")
def ask(
    questions: Annotated[list[str] | None, _argument("QUESTION")] = None, **options: Any
) -> None:
    """Answer design questions, and write the report.

    With no QUESTION, it answers all, with the pages scores and advice.
    """
    _results().perform("ask", questions or (), **options)


@command("animals cities", "balanced balanced:recall=0 greedy --games 1M --export games.csv")
def run(lineup: Annotated[list[str], _argument("PLAYER")], **options: Any) -> None:
    """Play one line-up of 2 to 5 players: 100,000 games by default."""
    _results().perform("run", lineup, **options)


@command("", "balanced animals cities --players 2", players="Table size. Default: 4.")
def tournament(
    entrants: Annotated[list[str] | None, _argument("PLAYER")] = None, **options: Any
) -> None:
    """Rank strategies against each other.

    With no PLAYER, it ranks all that `cardcassonne strategies` lists, but the slow built-in ones
    only with --effort deep.
    """
    _results().perform("tournament", entrants or (), **options)


@command("basic full", "basic variants/*.toml --players 4")
def compare(rule_sets: Annotated[list[str], _argument("RULES")], **options: Any) -> None:
    """Measure rule sets against the first.

    Give presets or rules files, the baseline first; or one, with the change in --set.
    """
    _results().perform("compare", rule_sets, **options)


@command(
    "scoring.cities x1 x1.5 x2 x3",
    "deal.opening 2 6 10 --goal seats --players 4",
    "cards.robber.points 0 -4 -8 --rules examples/monasteries.toml",
)
def sweep(
    key: Annotated[str, _argument("KEY")],
    values: Annotated[list[str], _argument("VALUE")],
    **options: Any,
) -> None:
    """Measure along one rule, and look for a better value.

    KEY is a rule that `cardcassonne rules` lists. A VALUE like x1.5 scales it, a whole table too.
    The goal is `paths` unless you name others.
    """
    _results().perform("sweep", key, [each.strip() for each in values], **options)


@command(
    "--players 4 --effort quick",
    "--players 3 --players 4 --goal paths --goal score=160..260 --vary scoring.cities",
    "--players 4 --goal comebacks=55..65 --vary scoring.catch_up=0..30",
    "--rules examples/monasteries.toml --players 4 --goal worth:robber=-6..-4",
)
def balance(**options: Any) -> None:
    """Find rules that meet your goals, and write proposed.toml.

    By default it evens the paths and the seats, and keeps the score within a tenth of today's, by
    changing the two scoring tables and the head starts.
    """
    _results().perform("balance", **options)


@command(
    "balanced --rules box.toml",
    "mine --plugin mine.py --against balanced --against greedy",
    players=ONE_SIZE,
)
def tune(player: Annotated[str, _argument("PLAYER")], **options: Any) -> None:
    """Optimise a strategy's parameters, and write tuned.toml.

    Parameters given after the colon stay fixed.
    """
    _results().perform("tune", player, **options)


@command(
    "--rules box.toml --players 4 --effort quick",
    "--against learned --players 2",
    against="A fixed opponent. Default: self-play.",
    games="Games of training, in place of --effort's: 250k, 1e6. Rounded up to batches of 240.",
)
def train(player: Annotated[str, _argument("PLAYER")] = "learned", **options: Any) -> None:
    """Train the learned player for your rules, and write trained.toml.

    It goes on from PLAYER: `learned` by default, or an earlier trained.toml.
    """
    _results().perform("train", player, **options)


@command(
    "animals cities --game 7 --out runs/game",
    "random random --count 100 --json",
    "--record game.json --out runs/mine",
    out="Write the game page, in this run folder.",
    effort="For judging the page's moves: quick, normal (the default) or deep.",
)
def replay(lineup: Annotated[list[str] | None, _argument("PLAYER")] = None, **options: Any) -> None:
    """Show a game, move by move.

    It is one of the games that `run` plays with the same players, rules and seed, or a recorded
    one. With --out, it writes a page instead, which draws the table and judges each move.
    """
    _results().replay(lineup or [], **options)


@command("--example > position.toml", "position.toml", "position.toml --rules full --effort deep")
def advise(
    position: Annotated[str | None, _argument("POSITION.toml")] = None,
    *,
    example: bool = False,
    **options: Any,
) -> None:
    """Rank your moves in a position from your own game.

    POSITION.toml describes the table on your turn; --example shows how.
    """
    if example:
        print(import_module("simulator.game.position_file").EXAMPLE, end="")
    elif position is None:
        raise typer.BadParameter("Name a position file. --example prints one to start from.")
    else:
        _results().at_the_table("advise", position, **options)


@command(
    "easy medium --web",
    "human easy --web --host 0.0.0.0",
    "learned learned --rules box.toml --name Ann",
    game="Picks your seat, and with --seed the deal. From 0.",
    seed="Picks the deals. Default: a fresh, secret deal for every game.",
    effort="For hints and the game page: quick, normal (the default) or deep.",
)
def play(opponents: Annotated[list[str], _argument("PLAYER")], **options: Any) -> None:
    """Play against 1 to 4 opponents, in the terminal or the browser.

    With --web, an opponent may be `human`, and gets a link and a QR code. The game is saved after
    each move, and the same command carries on, or deals the next game.
    """
    _results().at_the_table("play", opponents, **options)


@command(
    "scores.csv",
    "scores.csv --column Fun=ignore --column Sum=person",
    "scores.xlsx BGStatsExport.json runs/evening --rules edition.toml",
    players="Compare only this table size. Default: all that the files have.",
    level="Compare with this level alone, which may be heuristic. Default: learned, medium, easy.",
)
def playtests(files: Annotated[list[str], _argument("FILE")], **options: Any) -> None:
    """Set real games beside simulated ones.

    A FILE is a score sheet (.csv or .xlsx), an export from BoardGameGeek (.csv or .xml), BG Stats
    or `run`, a record, or a folder that `play` saved.
    """
    _results().perform("playtests", files, **options)


@command("--rules edition.toml --out kit", "--rules examples/monasteries.toml --card-size 44x68")
def kit(**options: Any) -> None:
    """Write the rules, a scoring card, new cards and a score pad, to print."""
    _results().perform("kit", **options)


@command("runs/report")
def report(folder: Annotated[str, _argument("DIR")], **options: Any) -> None:
    """Draw a run folder's report again, without playing."""
    _results().redraw(folder, **options)


@command("--rules full", "--toml > box.toml")
def rules(*, toml: bool = False, **options: Any) -> None:
    """Show the rules and the scoring card in force."""
    _listings().show_rules(toml, **options)


@command("", "--plugin mine.py", players=ONE_SIZE)
def strategies(**options: Any) -> None:
    """List the strategies and their parameters."""
    _listings().show_strategies(**options)


@command("", "--plugin mine.py")
def questions(**options: Any) -> None:
    """List the questions."""
    _listings().show_questions(**options)
