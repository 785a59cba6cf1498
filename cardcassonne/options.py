"""Every option, declared once under its keyword in Python, and the commands that take it."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Option(NamedTuple):
    flag: str
    metavar: str | None
    kind: Any
    help: str


_SHARED = {
    "rules": Option("--rules", "PRESET_OR_FILE", str, "basic (the default), full, or a file."),
    "set": Option("--set", "KEY=VALUE", list[str], "Change a rule."),
    "players": Option("--players", "N", list[int], "Table size, 2 to 5. Default: all."),
    "games": Option("--games", "N", str, "Exactly N games per match: 5000, 250k, 1e6."),
    "precision": Option("--precision", "P", float, "Or play until wins are known to P in 100."),
    "effort": Option("--effort", "BUDGET", str, "quick, normal (the default) or deep."),
    "level": Option(
        "--level", "LEVEL", str, "learned, medium, easy or heuristic. Default: the strongest."
    ),
    "learned": Option("--learned", "FILE", str, "A trained.toml for levels, hints and reviews."),
    "dry_run": Option("--dry-run", None, bool, "Check the inputs, and estimate games and time."),
    "seed": Option("--seed", "S", int, "Picks the deals. Default: 0."),
    "jobs": Option("--jobs", "N", int, "Cores to use. Default: all."),
    "scheduler": Option("--scheduler", "ADDRESS", str, "Play on a Dask cluster."),
    "plugins": Option("--plugin", "FILE.py", list[str], "Load strategies, questions or rules."),
    "out": Option("--out", "DIR", str, "The run folder. Default: one under runs/."),
    "report": Option("--no-report", None, bool, "Skip the HTML and the pictures."),
}
OPTIONS = _SHARED | {
    "as_json": Option("--json", None, bool, "Print JSON, and nothing else."),
    "export": Option("--export", "FILE", str, "Write every game or take: .csv or .parquet."),
    "rows": Option("--rows", "KIND", str, "The export's rows: games (the default) or takes."),
    "goals": Option(
        "--goal",
        "GOAL",
        list[str],
        "paths, persons, cards or seats; or a range like score=160..260 for score, rounds, "
        "comebacks, skill or worth:CARD.",
    ),
    "vary": Option(
        "--vary", "KEY", list[str], "A rule that may change, within KEY=0..9 or KEY=x0.5..x2."
    ),
    "against": Option("--against", "PLAYER", list[str], "An opponent. Default: balanced."),
    "game": Option("--game", "K", int, "The game's number, from 0. Default: the first."),
    "count": Option("--count", "N", str, "How many games to show. Default: 1."),
    "record": Option("--record", "FILE", str, "What replay --json printed, or play saved."),
    "example": Option("--example", None, bool, "Print a position file to start from."),
    "names": Option("--name", "NAME", list[str], "Yours, and then each human's."),
    "web": Option("--web", None, bool, "Play in the browser."),
    "host": Option("--host", "ADDRESS", str, "0.0.0.0 lets your network in. Default: 127.0.0.1."),
    "port": Option("--port", "N", int, "0 takes the last one used, or any. Default: 8130."),
    "browser": Option("--no-browser", None, bool, "Only print the links."),
    "game_name": Option("--game-name", "NAME", str, "Which game it is, in a log of several."),
    "columns": Option(
        "--column",
        "HEADING=ROLE",
        list[str],
        "What a column holds: game, player, score, seat, a source of points such as cities, "
        "person (one person's scores), category (of a score pad's rows) or ignore.",
    ),
    "card_size": Option("--card-size", "WxH", str, "In millimetres. Default: 56x87, a guess."),
    "toml": Option("--toml", None, bool, "Print a rules file to start from."),
}


def _all_but(*names: str) -> list[str]:
    return [name for name in _SHARED if name not in names]


_AT_THE_TABLE = ["rules", "set", "effort", "learned", "seed", "jobs", "plugins", "out"]
OPTIONS_OF: dict[str, Sequence[str]] = {
    "ask": _all_but(),
    "run": ["export", "rows", *_all_but("players", "effort", "level", "learned")],
    "tournament": _all_but("level", "learned"),
    "compare": _all_but("rules"),
    "sweep": ["goals", *_all_but()],
    "balance": ["goals", "vary", *_all_but()],
    "tune": ["against", *_all_but("level", "learned")],
    "train": ["against", *_all_but("level", "learned", "precision")],
    "replay": ["game", "count", "record", *_AT_THE_TABLE, "scheduler"],
    "advise": [*_AT_THE_TABLE, "report"],
    "play": ["names", "game", "web", "host", "port", "browser", *_AT_THE_TABLE, "report"],
    "playtests": ["game_name", "columns", *_all_but("precision")],
    "kit": ["card_size", "rules", "set", "players", "plugins", "out"],
    "Game": ["rules", "set", "seed", "plugins"],
    "rules": ["rules", "set", "plugins"],
    "strategies": ["rules", "set", "players", "plugins"],
    "questions": ["plugins"],
    "report": [],
}
