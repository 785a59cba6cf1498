"""The run folder, and its journal of every block of games that was ever played in it.

A line of the journal is `checksum key start stop counts...`. Lines are only ever added, and one
that fails its checksum counts as not played, so no crash or damage can corrupt a result.
"""

import json
import os
import uuid
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import filelock

from simulator.errors import InputError, PluginError, errors_in
from simulator.files.formats import FORMATS, upgrade
from simulator.files.reading import read_text
from simulator.files.writing import write_text
from simulator.warnings import mention

MARKER, JOURNAL, LOCK = "cardcassonne.json", "matches.log", ".cardcassonne.lock"
UNFINISHED = "unfinished.log"  # the journal of interpreted plug-ins
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"}


class Journal:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: dict[str, dict[tuple[int, int], int]] = defaultdict(dict)
        self.damaged = offset = 0
        file.seek(0)
        for line in file:
            checksum, _, body = line.strip().partition(b" ")
            if checksum == _checksum(body):
                key, start, stop = body.split(maxsplit=3)[:3]
                self._offsets[key.decode()][int(start), int(stop)] = offset
            elif line.strip():
                self.damaged = 0 if line.strip() == _NOTED else self.damaged + 1
            offset += len(line)
        if self.damaged:
            self._append(b"\n" + _NOTED)

    @property
    def keys(self) -> set[str]:
        return set(self._offsets)

    def blocks(self, key: str) -> list[tuple[int, int]]:
        return sorted(self._offsets.get(key, ()))

    def read(self, key: str, block: tuple[int, int]) -> list[int]:
        self._file.seek(self._offsets[key][block])
        return [int(count) for count in self._file.readline().split()[4:]]

    def write(self, key: str, block: tuple[int, int], counts: list[int]) -> None:
        body = " ".join(map(str, [key, *block, *counts])).encode()
        self._offsets[key][block] = self._append(b"\n" + _checksum(body) + b" " + body) + 1

    def _append(self, line: bytes) -> int:
        # A line brings its own break with it, so it never runs on from a torn one.
        offset = self._file.seek(0, os.SEEK_END)
        self._file.write(line)
        self._file.flush()
        return offset


_NOTED = b"# the damaged lines above have been reported"


def _checksum(body: bytes) -> bytes:
    return b"%08x" % zlib.crc32(body)


def check_writable(path: Path, option: str = "--out") -> None:
    """Refuses a folder that can be neither written in nor made, without touching it."""
    try:
        existing = next(each for each in (path, *path.absolute().parents) if each.exists())
        if not existing.is_dir():
            raise InputError(f"{existing} is a file, not a folder. Choose another {option}.")
        # Not tempfile, which on Windows tries an unwritable folder without end.
        (probe := existing / f".{uuid.uuid4().hex}.part").touch()
        probe.unlink()
    except OSError as error:
        raise _unwritable(path, error, option) from None


def check_folder(path: Path) -> None:
    """Refuses a folder that is not ours to write in."""
    check_writable(path)
    names = {each.name for each in path.glob("*")} - _LITTER
    marker = _marker(path)
    is_marker = marker.keys() == {"format"} and isinstance(marker["format"], int | float)
    if names and not (is_marker or LOCK in names or _has_journal(path)):
        raise InputError(
            f"{path} holds other files, such as {min(names)}, and is not a run folder. "
            "Choose a new or empty folder for --out."
        )
    with errors_in(path / MARKER):
        upgrade("folder", marker)


def _marker(path: Path) -> dict[str, Any]:
    """Empty for a damaged one, which is written again."""
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(read_text(path / MARKER)), dict):
            return found
    return {}


def _has_journal(path: Path) -> bool:
    with suppress(OSError), (path / JOURNAL).open("rb") as file:
        lines = (line.strip().partition(b" ") for line in file.read(1_000_000).splitlines())
        return any(body and checksum == _checksum(body) for checksum, _, body in lines)
    return False


def _unwritable(path: Path, error: OSError, option: str = "--out") -> InputError:
    return InputError(f"Cannot write in {path}: {error.strerror}. Choose another {option}.")


def open_folder(path: Path, cleanup: ExitStack) -> Journal:
    """Takes the folder for this process, until `cleanup` closes."""
    check_folder(path)
    try:
        path.mkdir(parents=True, exist_ok=True)
        cleanup.enter_context(filelock.FileLock(path / LOCK, timeout=0))
        if not _marker(path).get("format"):
            write_text(path / MARKER, json.dumps({"format": FORMATS["folder"]}) + "\n")
        file = (path / JOURNAL).open("a+b")
        cleanup.callback(_close, file)
        journal = Journal(file)
    except filelock.Timeout:
        raise InputError(
            f"{path} is in use by another cardcassonne process. Wait for it to end, or choose "
            "another --out."
        ) from None
    except OSError as error:
        raise _unwritable(path, error) from None
    if journal.damaged:
        mention(
            f"{path / JOURNAL} has {journal.damaged} damaged line(s). Those games are played "
            "again where needed."
        )
    return journal


@contextmanager
def unfinished_journal(folder: Path) -> Iterator[Journal]:
    """It is deleted when the run finishes, or when a plug-in fails and will be mended."""
    path, is_over = folder / UNFINISHED, False
    file = path.open("a+b")
    try:
        yield Journal(file)
        is_over = True
    except PluginError:
        is_over = True
        raise
    finally:
        _close(file)
        if is_over or not path.stat().st_size:
            path.unlink()


def _close(file: BinaryIO) -> None:
    with suppress(OSError):  # a full disk has been reported by the write that failed
        file.close()
