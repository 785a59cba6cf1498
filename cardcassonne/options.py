"""The options that commands share, each declared once."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Option(NamedTuple):
    flag: str
    metavar: str | None
    kind: Any
    help: str


OPTIONS = {
    "rules": Option(
        "--rules", "PRESET_OR_FILE", str, "basic (the default), full, or a rules file."
    ),
    "set": Option("--set", "KEY=VALUE", list[str], "Change a rule. Repeatable."),
    "players": Option("--players", "N", list[int], "Table size, 2 to 5. Repeatable. Default: all."),
    "games": Option("--games", "N", str, "Exactly N games per match: 5000, 250k, 1e6."),
    "precision": Option(
        "--precision", "P", float, "Or play until win shares are known to P in 100."
    ),
    "effort": Option("--effort", "BUDGET", str, "quick, normal (the default) or deep."),
    "level": Option(
        "--level",
        "LEVEL",
        str,
        "Level of play: learned, medium, easy or heuristic. Default: the strongest.",
    ),
    "learned": Option("--learned", "FILE", str, "A trained.toml for levels, hints and reviews."),
    "dry_run": Option("--dry-run", None, bool, "Check the inputs, and estimate games and time."),
    "seed": Option("--seed", "S", int, "Picks the deals. Default: 0."),
    "jobs": Option("--jobs", "N", int, "Cores to use. Default: all."),
    "scheduler": Option("--scheduler", "ADDRESS", str, "Play on a Dask cluster."),
    "plugins": Option(
        "--plugin", "FILE.py", list[str], "Load strategies, questions or house rules. Repeatable."
    ),
    "out": Option("--out", "DIR", str, "The run folder. Default: one under runs/."),
    "report": Option("--no-report", None, bool, "Skip the HTML and the pictures."),
}
JSON = Option("--json", None, bool, "Print JSON, and nothing else.")


def _all_but(*names: str) -> list[str]:
    return [name for name in OPTIONS if name not in names]


_AT_THE_TABLE = ["rules", "set", "effort", "learned", "seed", "jobs", "plugins", "out"]
OPTIONS_OF: dict[str, Sequence[str]] = {
    **dict.fromkeys(["ask", "sweep", "balance"], _all_but()),
    **dict.fromkeys(["tournament", "tune"], _all_but("level", "learned")),
    "train": _all_but("level", "learned", "precision"),
    "run": _all_but("players", "effort", "level", "learned"),
    "compare": _all_but("rules"),
    "playtests": _all_but("precision"),
    "replay": [*_AT_THE_TABLE, "scheduler"],
    **dict.fromkeys(["advise", "play"], (*_AT_THE_TABLE, "report")),
    "Game": ["rules", "set", "seed", "plugins"],
    "kit": ["rules", "set", "players", "plugins", "out"],
    "rules": ["rules", "set", "plugins"],
    "strategies": ["rules", "set", "players", "plugins"],
    "questions": ["plugins"],
    "report": [],
}
