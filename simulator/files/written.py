"""Writing in a run folder without losing anything that a person has put there or edited.

The folder lists the files that we wrote, with their checksums. Any other file that is in the way
moves to `earlier/1/`, `earlier/2/` and so on.
"""

import hashlib
import io
import json
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from simulator.errors import errors_in
from simulator.files.formats import FORMATS, upgrade
from simulator.files.reading import is_file
from simulator.files.writing import write_bytes, write_text
from simulator.warnings import mention

LIST, EARLIER = ".cardcassonne.files", "earlier"


class _Set(BaseModel):
    """Files that were written together, and so are replaced together."""

    checksums: dict[str, str]  # by name
    keep: bool


def write_files(folder: Path, files: Mapping[str, str | bytes], keep: bool = False) -> None:
    """Writes a set of files, in place of every earlier set that has one of their names.

    A name may lead into a folder, as `tables/seats.csv` does. With `keep`, the set is worth
    keeping even unedited, and moves to `earlier/` when its turn comes to be replaced.
    """
    contents = {
        name: data.encode(errors="replace") if isinstance(data, str) else data
        for name, data in files.items()
    }
    checksums = {name: _checksum(io.BytesIO(data)) for name, data in contents.items()}
    others = _make_room(folder, checksums.keys(), checksums)
    for name, data in contents.items():
        write_bytes(folder / name, data)
    _write_list(folder, [*others, _Set(checksums=checksums, keep=keep)] if files else others)


def remove_files(folder: Path, *names: str) -> None:
    """Removes these files, each with the rest of its set."""
    _write_list(folder, _make_room(folder, names, {}))


def add_to_list(folder: Path, name: str) -> None:
    """For a file that was too large for `write_files`, and has just been written."""
    others = [each for each in _read_list(folder) if name not in each.checksums]
    _write_list(folder, [*others, _Set(checksums=_checksums_now(folder, [name]), keep=True)])


def is_unedited(folder: Path, name: str) -> bool:
    """Whether we wrote this file, and it is still as we wrote it."""
    found = _checksums_now(folder, [name]).items()
    return bool(found) and any(found <= each.checksums.items() for each in _read_list(folder))


def _make_room(folder: Path, names: Collection[str], coming: Mapping[str, str]) -> list[_Set]:
    """Clears away the sets with these names, and returns the others. `coming` has checksums."""
    sets = _read_list(folder)
    replaced = [each for each in sets if each.checksums.keys() & names]
    ours = {name: checksum for each in replaced for name, checksum in each.checksums.items()}
    found = _checksums_now(folder, {*names, *ours})
    changing = {name for name in found if found[name] != coming.get(name)}
    kept = {name for name in changing if found[name] != ours.get(name)}
    for each in replaced:
        if each.keep and changing & each.checksums.keys():
            kept |= found.keys() & each.checksums.keys()
    if kept:
        _set_aside(folder, sorted(kept))
    for name in found.keys() - kept - coming.keys():
        (folder / name).unlink()
    return [each for each in sets if each not in replaced]


def _set_aside(folder: Path, names: list[str]) -> None:
    place = next(each for n in count(1) if not (each := folder / EARLIER / str(n)).exists())
    for name in names:
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).replace(place / name)
    replaced = ", ".join(names) if len(names) <= 4 else f"{len(names)} files"
    mention(f"This run replaces {replaced}. What was there is kept in {place}.")


def _checksum(file: io.BytesIO | io.BufferedReader) -> str:
    with file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _checksums_now(folder: Path, names: Collection[str]) -> dict[str, str]:
    """Of those that exist. The list may come from anywhere, so it cannot name a file outside."""
    inside = (name for name in names if not Path(name).anchor and ".." not in Path(name).parts)
    return {n: _checksum((folder / n).open("rb")) for n in inside if is_file(folder / n)}


def _read_list(folder: Path) -> list[_Set]:
    """A missing or damaged one is empty, so that every file counts as someone else's."""
    try:
        text = (folder / LIST).read_text("utf-8")
        stored = json.loads(text) if text.startswith('{"format"') else {"text": text}
        with errors_in(folder / LIST):
            return TypeAdapter(list[_Set]).validate_python(upgrade("written", stored).get("sets"))
    except (FileNotFoundError, UnicodeError, json.JSONDecodeError, ValidationError):
        return []


def _write_list(folder: Path, sets: list[_Set]) -> None:
    stored = {"format": FORMATS["written"], "sets": [each.model_dump() for each in sets]}
    write_text(folder / LIST, json.dumps(stored))
