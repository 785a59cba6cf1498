"""The one door for stored data: each kind's format, and the migrations from its earlier ones.

Whoever reads a file calls `upgrade`, and from there on knows only today's format. To change a
format, raise its number, add a migration, and put a sample of the old one in tests/stored/.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from simulator.errors import InputError
from simulator.warnings import warn

Data = dict[str, Any]
Migration = Callable[[Data], Data]

FORMATS = {
    "rules": 1,
    "position": 1,
    "record": 1,  # of a game, also the one that `play` saves
    "player": 3,
    "weights": 3,
    "checkpoint": 3,  # of a training run
    "tunings": 1,  # those that ship
    "belief": 1,
    "folder": 1,  # a run folder, with its journal
    "written": 2,  # its list of the files that we wrote
    "answers": 4,
    "links": 1,  # to a table's seats
}
_UNNUMBERED = {"record": 0}  # the format of data that names none. For other kinds it is 1
_COUNTED_IN_POINTS = {"unknown_person", "unknown", "city", "animal", "kept", "enough", "per_card"}
_migrations: dict[tuple[str, int], Migration] = {}


def upgrade(kind: str, data: Mapping[str, Any]) -> Data:
    """The data in today's format, without its `format` key."""
    upgraded = {key: value for key, value in data.items() if key != "format"}
    for number in range(_format_of(kind, data), FORMATS[kind]):
        if migrate := _migrations.get((kind, number)):
            try:
                upgraded = migrate(upgraded)
            except (LookupError, TypeError, AttributeError):
                raise InputError("It is damaged, or is another kind of file.") from None
    return upgraded


def migration(kind: str, number: int) -> Callable[[Migration], Migration]:
    """Declares the step from this format to the next. A format that only adds keys needs none."""
    return lambda migrate: _migrations.setdefault((kind, number), migrate)


def _format_of(kind: str, data: Mapping[str, Any]) -> int:
    if "format" not in data:
        return _UNNUMBERED.get(kind, 1)
    found, newest = data["format"], FORMATS[kind]
    if not (whole := re.fullmatch(r"([1-9]\d{0,8})(\.0)?", str(found))):
        raise InputError(
            f"Its format is {found!r:.40}, which is no version number. This version writes format "
            f"{newest}: correct the file."
        )
    if int(whole[1]) > newest:
        raise InputError(
            f"It has format {found!r}, and this version reads up to format {newest}. "
            "Upgrade cardcassonne."
        )
    return int(whole[1])


@migration("record", 0)
def _add_house_points(record: Data) -> Data:
    def with_house(take: Data) -> Data:
        return take | {"points": {"house": 0} | take["points"]}

    rounds = [each | {"takes": list(map(with_house, each["takes"]))} for each in record["rounds"]]
    return record | {"rounds": rounds}


@migration("player", 1)
def _rename_weight_on_persons(player: Data) -> Data:
    old, new = "params.weight_on_persons", "params.persons"
    return player if new in player else {new if k == old else k: v for k, v in player.items()}


@migration("player", 2)
def _count_in_stars(player: Data) -> Data:
    """`advised` and the first `strategy_card` counted a row in points."""
    old = {k.removeprefix("params."): v for k, v in player.items() if k.startswith("params.")}
    name = str(player.get("strategy")).strip().lower()
    # Each new parameter, with the old one that it comes from, their ratio, and its highest value.
    if name == "advised":
        sources = {"claim": ("turn_1", 10, 20), "decoy_row": ("row_one", 1, 4)}
    elif name == "strategy_card" and old.keys() & _COUNTED_IN_POINTS:
        sources = {"claim": ("enough", 5, 20), "claim_per_card": ("per_card", 5, 3)}
        sources |= {"stars_city": ("city", 7, 5), "stars_animal": ("animal", 2, 5)}
        sources |= {"decoy_row": ("decoy_row", 1, 4)}
    else:
        return player
    new = {"params.recall": old["recall"]} if "recall" in old else {}
    for key, (source, ratio, highest) in sources.items():
        if source in old:
            value = min(highest, max(0, old[source] / ratio))
            new[f"params.{key}"] = value if key.startswith("claim") else max(round(value), 1)
    warn(
        "A player's file holds an earlier strategy card, and plays as the nearest strategy_card. "
        "`cardcassonne ask advice` writes a new one."
    )
    return {"strategy": "strategy_card", **new}


@migration("written", 1)
def _add_checksums(written: Data) -> Data:
    """Format 1 was a line of names for each set of files, all of which were worth keeping."""
    sets = [dict.fromkeys(line.split("\t"), "") for line in written["text"].splitlines()]
    return {"sets": [{"checksums": each, "keep": True} for each in sets]}


@migration("answers", 3)
def _plain_blocks(stored: Data) -> Data:
    """A proposed change becomes one text, and the overview a table of the first answer."""

    def plain(block: Any) -> Any:
        if isinstance(block, str):
            return block
        if block["type"] == "Change":
            return " ".join(filter(None, [block["what"], block["does"], block["command"]]))
        inner = {key: list(map(plain, block[key])) for key in ("blocks", "items") if key in block}
        return block | inner

    def renamed(answer: Data) -> Data:
        parts = {"highlights": "front", "blocks": "blocks", "brief": "brief"}
        return answer | {new: list(map(plain, answer.get(old, ()))) for new, old in parts.items()}

    report = stored["report"]
    answers = {name: renamed(each) for name, each in report["answers"].items()}
    next(iter(answers.values()))["blocks"] += filter(None, [report.get("overview")])
    return stored | {"report": report | {"answers": answers, "rules": report["card"]}}
