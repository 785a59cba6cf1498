"""Reading files as people save them."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import chardet

from simulator.errors import InputError

MAX_SETTINGS_BYTES = 100_000
MAX_NESTING, MAX_DOTS = 8, 200  # brackets in a row, and dots in a line
MAX_DAMAGED = 100  # lines of JSON
# With every code page to choose from, short Western texts are taken for others.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp932"),
]
_THOUSANDS = re.compile(r"\b([1-9]\d{0,2})\.000\b")
_KEY = re.compile(r"(?m)^[ \t]*(\[[\w. ]+\]|[\w. ]+=)|[{,][\w. ]+=")
# In "sub\base.toml" TOML would read a backspace.
_PATH_LINE = re.compile(r'(?mi)^[ \t]*(extends|weights)[ \t]*=[ \t]*["\u201c\u201e].*')
_LONE_BACKSLASH = re.compile(r'\\\\|\\(?!u[0-9a-fA-F]{4}|")')
_CONTROLS = re.compile(r"[\x01-\x08\x0b-\x1f\x7f]")  # TOML refuses them even in a comment
_JSON_START = re.compile(r"(?:\s+|(?:```|//|#).*)*+(?=.)")  # past comments, and a chat's fences
_WORD_PROCESSOR = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0\u202f", '"""\'\'  ')


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (Path.is_file raises on an overlong name)


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def read_text(path: Path, limit: int = MAX_SETTINGS_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        if is_folder(path):
            raise InputError(f"Cannot read {path}: it is a folder. Name a file in it.") from None
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {cause}. Check the path.") from None
    if len(data) > limit:
        raise InputError(
            f"{path} is larger than the limit of {limit:,} bytes. Is it the right file?"
        )
    found = chardet.detect(data, max_bytes=limit, include_encodings=_ENCODINGS)
    text = data.decode(found["encoding"] or "utf-8", errors="replace")
    return re.sub("\r+\n?", "\n", text).rstrip("\x1a")


def json_values(text: str) -> tuple[list[Any], list[int]]:
    """The values in a row, or in one list, and the lines on which a damaged one starts."""
    values, damaged, end = [], [], 0
    while following := _JSON_START.match(text, end):
        try:
            value, end = json.JSONDecoder().raw_decode(text, start := following.end())
            values += value if isinstance(value, list) else [value]
        except (ValueError, RecursionError):
            damaged.append(text.count("\n", 0, start) + 1)
            end = text.find("\n{", start) + 1 or len(text)
        if len(damaged) > MAX_DAMAGED:
            raise InputError(f"It has over {MAX_DAMAGED} lines that are not valid JSON.")
    return values, damaged


def refuse_thousands(text: str) -> None:
    """ "1.000" is a thousand in much of Europe, and one elsewhere."""
    if number := _THOUSANDS.search(text):
        raise InputError(
            f"{number[0]} may mean {number[1]} or {number[1]}000. Write the whole number without a "
            "point."
        )


def parse_settings(text: str) -> dict[str, Any]:
    """TOML as a flat dictionary with dotted, lower-case keys."""
    return flattened(parse_toml(text))


def parse_toml(text: str) -> dict[str, Any]:
    """With lower-case keys."""
    # Checked before parsing, since tomllib takes quadratic time over a long dotted key.
    too_deep = rf"(?m)^([^#\n.]*\.){{{MAX_DOTS}}}|^[^#\n]*?(\[\s*){{{MAX_NESTING}}}"
    try:
        if re.search(too_deep, text):
            raise RecursionError
        text = _PATH_LINE.sub(lambda line: _LONE_BACKSLASH.sub(r"\\\\", line[0]), text)
        try:
            return _lowered(tomllib.loads(text, parse_float=_decimal))
        except tomllib.TOMLDecodeError:
            return _lowered(tomllib.loads(_retyped(text), parse_float=_decimal))
    except RecursionError:
        raise InputError("It is nested too deeply. Write plain `key = value` lines.") from None
    except InputError:
        raise
    except ValueError as error:
        line = re.search(r"line (\d+)", str(error))
        shown = text.split("\n")[int(line[1]) - 1] if line else text.rstrip().split("\n")[-1]
        raise InputError(
            f"{error}: {shown.strip()[:80]!r}. Is it the right file? Write each key once, as "
            '`key = value`, with words in "quotes" and lists like [2, 6, 15, 30].'
        ) from None


def _decimal(text: str) -> float | str:
    """One like 1.000 stays text, so that whoever wants a whole number can refuse it."""
    return text if _THOUSANDS.search(text) else float(text)


def _retyped(text: str) -> str:
    """Undoes a word processor's marks, a chat's fences, True for true, and accents in bare keys."""
    plain = re.sub(r"(?m)^```\w*[ \t]*$", "", text.translate(_WORD_PROCESSOR))
    plain = _CONTROLS.sub("\ufffd", plain)
    plain = re.sub(r"([=\[,]\s*)[\u2010-\u2015\u2212] ?(?=\d)", r"\1-", plain)
    plain = _KEY.sub(lambda found: quoted_key(found[0]), plain)
    return re.sub(r"(?i)=[ \t]*(true|false)\b", lambda found: found[0].lower(), plain)


def _lowered(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for name, value in table.items():
        key = name.strip().lower()
        is_table, earlier = isinstance(value, dict), lowered.get(key, {})
        entries = _lowered(value, f"{prefix}{key}.") if is_table else value
        # A table may come in two parts, as [Deck] and [deck]. Two cards are not meant to be one.
        is_part = is_table and isinstance(earlier, dict) and not prefix.endswith("cards.")
        if key in lowered and not (is_part and earlier.keys().isdisjoint(entries)):
            raise InputError(f"{prefix}{key} is given twice, whatever its capitals. Keep one.")
        lowered[key] = earlier | entries if is_table else entries
    return lowered


def flattened(table: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """With dotted keys. An empty table stays one."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        key = f"{prefix}{name}"
        entries = flattened(value, f"{key}.") if isinstance(value, dict) and value else {key: value}
        if twice := entries.keys() & flat.keys():
            raise InputError(f"{min(twice)} is given twice. Keep one.")
        flat |= entries
    return flat


def quoted_key(key: str) -> str:
    """For TOML, which wants quotes round a word with other letters than a to z."""
    return re.sub(r"\w+", lambda word: word[0] if word[0].isascii() else f'"{word[0]}"', key)
