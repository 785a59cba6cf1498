"""The kinds of file that commands take, so that one given in the wrong place can be named."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from simulator.errors import InputError


class FileKind(NamedTuple):
    name: str
    sign: str  # a pattern for the start of a line, with the file's name as the first line
    use: str


RULES = FileKind(
    "a rules file",
    r"extends *=|\[?(deck|deal|play|scoring|end|cards)[.\]]",
    "Give it to --rules.",
)
PLAYER = FileKind("a player's file", "strategy *=", "Give it as a PLAYER.")
POSITION = FileKind("a position", "hand *=", "Give it to `advise`.")
RECORD = FileKind("a game's record", '.*"opening":', "Give it to `replay --record`.")
SHEET = FileKind("a sheet", r"\A.*\.(csv|xlsx|parquet)$", "Give scores to `playtests`.")
_KINDS = (
    FileKind("a network's weights", r"\A.*\.weights$", "Give the trained.toml beside it."),
    FileKind("a plug-in", r"\A.*\.py$", "Load it with --plugin."),
    *(RULES, PLAYER, POSITION, RECORD, SHEET),
)


@contextmanager
def read_as(path: Path, text: str, *expected: FileKind) -> Iterator[None]:
    """Puts the file's name before a complaint about it, or says what else it seems to be."""
    try:
        yield
    except InputError as error:
        start = f"{path.name}\n{text[:10_000]}"
        kinds = [each for each in _KINDS if re.search(f"(?im)^(?:{each.sign})", start)]
        if not kinds or set(kinds) & set(expected):
            raise InputError(f"{path}: {error}") from None
        raise InputError(
            f"{path} seems to be {kinds[0].name}, not {expected[0].name}. {kinds[0].use}"
        ) from None
