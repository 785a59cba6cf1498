"""The kinds of file that commands take, so that one given in the wrong place can be named."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from simulator.errors import InputError
from simulator.files.reading import MAX_SETTINGS_BYTES, parse_toml


class FileKind(NamedTuple):
    name: str
    use: str


RULES = FileKind("a rules file", "Give it to --rules.")
PLAYER = FileKind("a player's file", "Give it as a PLAYER.")
POSITION = FileKind("a position", "Give it to `advise`.")
RECORD = FileKind("a game's record", "Give it to `replay --record`.")
SHEET = FileKind("a sheet", "Give scores to `playtests`.")
_BY_SUFFIX = {
    ".weights": FileKind("a network's weights", "Give the trained.toml beside it."),
    ".py": FileKind("a plug-in", "Load it with --plugin."),
    **dict.fromkeys([".csv", ".xlsx", ".parquet"], SHEET),
}
_BY_KEY = {
    **dict.fromkeys(["extends", "deck", "deal", "play", "scoring", "end", "cards"], RULES),
    "strategy": PLAYER,
    "hand": POSITION,
}


@contextmanager
def read_as(path: Path, text: str, *expected: FileKind) -> Iterator[None]:
    """Puts the file's name before a complaint about it, or says what else it seems to be."""
    try:
        yield
    except InputError as error:
        kinds = _likely_kinds(path, text[:MAX_SETTINGS_BYTES])
        if not kinds or set(kinds) & set(expected):
            raise InputError(f"{path}: {error}") from None
        raise InputError(
            f"{path} seems to be {kinds[0].name}, not {expected[0].name}. {kinds[0].use}"
        ) from None


def _likely_kinds(path: Path, text: str) -> list[FileKind]:
    with suppress(InputError):
        if kinds := [_BY_KEY[key] for key in parse_toml(text) if key in _BY_KEY]:
            return kinds
    if '"opening":' in text:
        return [RECORD]
    return [kind for suffix, kind in _BY_SUFFIX.items() if path.suffix.lower() == suffix]
