"""Reading files as people save them, and writing files whole or not at all."""

import glob
import math
import os
import re
import socket
import tomllib
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from charset_normalizer import CharsetMatch, from_bytes

from simulator.errors import InputError

MAX_SETTINGS_BYTES = 100_000
MAX_NESTING = 8
# In order of preference, since the library's own ranking takes some UTF-8, and French, for Czech.
# cp850, of Windows' console, fits any bytes.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1250", "cp850"]
_UNMARKED = ["utf_16_le", "utf_16_be"]  # read byte by byte, these are full of NULs
# In "sub\base.toml" TOML would read a backspace.
_PATH_LINE = re.compile(r'(?mi)^[ \t]*(extends|weights)[ \t]*=[ \t]*["\u201c\u201e].*')
_LONE_BACKSLASH = re.compile(r'\\\\|\\(?!u[0-9a-fA-F]{4}|")')
_CONTROLS = re.compile(r"[\x01-\x08\x0b-\x1f\x7f]")  # TOML refuses them even in a comment
_WORD_PROCESSOR = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0\u202f", '"""\'\'  ')


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (Path.is_file raises on an overlong name)


def read_text(path: Path, limit: int = MAX_SETTINGS_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = "it is a folder" if path.is_dir() else getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {cause}. Check the path.") from None
    if len(data) > limit:
        raise InputError(
            f"{path} is larger than the limit of {limit:,} bytes. Is it the right file?"
        )
    matches = from_bytes(
        data, threshold=math.inf, cp_isolation=_ENCODINGS + _UNMARKED, preemptive_behaviour=False
    )
    return re.sub("\r+\n?", "\n", str(max(matches, key=_preference))).rstrip("\x1a")


def _preference(match: CharsetMatch) -> list[bool]:
    return ["\0" not in str(match), *(name in match.could_be_from_charset for name in _ENCODINGS)]


def check_format(found: Any, newest: int) -> None:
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


def parse_settings(text: str) -> dict[str, Any]:
    """TOML as a flat dictionary with dotted, lower-case keys."""
    # Checked before parsing, since tomllib takes quadratic time over a long dotted key.
    too_deep = rf"(?m)^[^#=\n.]*(\.[^#=\n.]*){{{MAX_NESTING}}}|^[^#\n]*?(\[\s*){{{MAX_NESTING}}}"
    try:
        if re.search(too_deep, text):
            raise RecursionError
        text = _PATH_LINE.sub(lambda line: _LONE_BACKSLASH.sub(r"\\\\", line[0]), text)
        try:
            return flattened(tomllib.loads(text))
        except tomllib.TOMLDecodeError:
            return flattened(tomllib.loads(_retyped(text)))
    except RecursionError:
        raise InputError("It is nested too deeply. Write plain `key = value` lines.") from None
    except InputError:
        raise
    except ValueError as error:
        line = re.search(r"line (\d+)", str(error))
        shown = text.split("\n")[int(line[1]) - 1] if line else text.rstrip().split("\n")[-1]
        raise InputError(
            f"{error}: {shown.strip()[:80]!r}. Write each key once, as `key = value`, with words "
            'in "quotes" and lists like [2, 6, 15, 30].'
        ) from None


def _retyped(text: str) -> str:
    """Undoes a word processor's quotes and spaces, a chat's fences, and True for true."""
    plain = re.sub(r"(?m)^```\w*[ \t]*$", "", text.translate(_WORD_PROCESSOR))
    plain = _CONTROLS.sub("\ufffd", plain)
    return re.sub(r"(?i)=[ \t]*(true|false)\b", lambda found: found[0].lower(), plain)


def flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    names: set[str] = set()
    for name, value in table.items():
        key = prefix + name.strip().lower()
        if prefix == "cards." and key in names:  # other tables may come in two parts
            raise InputError(f"{key} is given twice, whatever its capitals. Rename one.")
        names.add(key)
        entries = flattened(value, f"{key}.") if isinstance(value, dict) else {key: value}
        if twice := entries.keys() & flat.keys():
            raise InputError(f"{min(twice)} is given twice. Keep one.")
        flat |= entries or {key: {}}
    return flat


def quoted_key(key: str) -> str:
    """For TOML, which wants quotes round a word with other letters than a to z."""
    return ".".join(part if part.isascii() else f'"{part}"' for part in key.split("."))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path to write to, which becomes `path` only once it is complete and on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    stem = f".{path.name[:100]}.{zlib.crc32(socket.gethostname().encode()):08x}"
    for other in path.parent.glob(f"{glob.escape(stem)}.*.*.part"):
        with suppress(OSError, ValueError):
            if not psutil.pid_exists(int(other.name.split(".")[-3])):  # its writer was killed
                other.unlink()
    scratch = path.with_name(f"{stem}.{os.getpid()}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield scratch
        _flush(scratch, os.O_RDWR)
        scratch.replace(path)
        with suppress(OSError):  # not every system can do this for a folder
            _flush(path.parent, os.O_RDONLY)
    finally:
        scratch.unlink(missing_ok=True)


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
