"""Opening the files of real games, within limits."""

import csv
import io
import os
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

import clevercsv
import openpyxl

from reports.playtests.columns import Rows
from reports.playtests.headings import ROLES
from reports.playtests.logs import read_json, read_xml
from reports.playtests.plays import Place, Plays
from reports.playtests.sheets import read_sheet
from simulator.errors import InputError, errors_in
from simulator.files.reading import is_file, is_folder, read_text
from simulator.rules.rule_set import Rules

MAX_BYTES, MAX_UNPACKED = 10_000_000, 40_000_000
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 100_000, 500, 2_000_000
LAST_ROW = 1_048_576  # of a worksheet
MAX_FILES, MAX_FOLDERS = 1000, 5000
SAMPLE = 10_000  # characters from which a CSV file's separator is found
SAVED = ("game.json", "record.json")  # by `play`, and by `replay --out`
UNREADABLE = (".xls", ".xlsb", ".ods", ".numbers", ".pdf", ".docx", ".png", ".jpg", ".zip", ".toml")
KINDS = (
    "Give a .csv or .xlsx sheet, an export of BG Stats or BoardGameGeek, a record, or a folder "
    "that `play` saved."
)
Grid = Iterable[tuple[int, Sequence[Any]]]  # rows, each with its number


def read_plays(
    paths: Sequence[Path], rules: Rules, game_name: str | None = None, columns: Sequence[str] = ()
) -> Plays:
    """`rules` serve for records that name none, and bring the plug-ins' house rules."""
    found = (file for path in paths for file in (_saved_in(path) if is_folder(path) else [path]))
    files = {os.path.realpath(file) if is_file(file) else file: file for file in found}
    if len(files) > MAX_FILES:
        raise InputError(f"playtests reads {MAX_FILES:,} files at most, not {len(files):,}.")
    plays = Plays(game_name, dict(map(_heading_and_role, columns)))
    names = Counter(file.name for file in files.values())
    for file in files.values():
        is_plain = names[file.name] == 1 and file.name not in SAVED
        _read(file, file.name if is_plain else str(file), rules, plays)
    for heading in plays.roles.keys() - plays.headings:
        raise InputError(f"--column names {heading!r}, but no sheet has that heading.")
    return plays


def _heading_and_role(text: str) -> tuple[str, str]:
    heading, _, role = (part.strip().casefold() for part in text.rpartition("="))
    if not heading or role not in ROLES:
        raise InputError(f"--column takes HEADING=ROLE, not {text!r}. Roles: {', '.join(ROLES)}.")
    return heading, role


def _saved_in(folder: Path) -> list[Path]:
    files = []
    for count, (place, _, names) in enumerate(os.walk(folder)):
        if count == MAX_FOLDERS:
            raise InputError(f"{folder} holds over {MAX_FOLDERS:,} folders. Name a smaller one.")
        files += [Path(place, name) for name in SAVED if name in names][:1]
    if not files:
        raise InputError(f"The folder {folder} holds no saved game. {KINDS}")
    return sorted(files)


def _read(path: Path, file: str, rules: Rules, found: Plays) -> None:
    suffix = path.suffix.lower()
    unpack = {".xlsx": _worksheets, ".xlsm": _worksheets, ".parquet": _parquet}.get(suffix)
    if suffix in UNREADABLE:
        raise InputError(f"Cannot read {path}: it is a {suffix} file. {KINDS}")
    if is_file(path) and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes. Split it up.")
    text = "" if unpack and is_file(path) else read_text(path, MAX_BYTES)
    games = len(found.plays) + len(found.skipped) + found.records.total()
    with errors_in(path):
        if suffix in (".json", ".jsonl", ".bgsplay") or text.lstrip()[:2] in ('{"', "{\n"):
            read_json(file, text, rules, found)
        elif suffix == ".xml" or text.lstrip().startswith("<?xml"):
            read_xml(file, text, found)
        elif not unpack:
            read_sheet(_rows(file, "line", _csv_lines(text)), found)
        else:
            for sheet, rows in enumerate(_unpacked(file, unpack(path)), 1):
                with errors_in(f"worksheet {sheet}"):
                    read_sheet(rows, found)
        if len(found.plays) + len(found.skipped) + found.records.total() == games:
            raise InputError("It holds no games." if text.strip() or unpack else "It is empty.")


def _rows(file: str, unit: str, grid: Grid) -> Rows:
    """As text, and without the empty rows."""
    rows, width = {}, 0
    for line, values in grid:
        cells = [
            "" if it is None else " ".join(normalize("NFKC", str(it)).split()) for it in values
        ]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows[Place(file, unit, line)], width = cells, max(width, len(cells))
        if len(rows) > MAX_ROWS or width > MAX_COLUMNS or len(rows) * width > MAX_CELLS:
            raise InputError(
                f"It is larger than the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS} columns or "
                f"{MAX_CELLS:,} cells. Leave out what is no score, or give fewer games."
            )
    return {where: cells + [""] * (width - len(cells)) for where, cells in rows.items()}


def _csv_lines(text: str) -> Grid:
    text, line = text.replace("\0", ""), 1
    dialect = clevercsv.Sniffer().sniff(text[:SAMPLE], delimiters=",;\t|")
    separator = (dialect and dialect.delimiter) or ","
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'Line {line} has a stray quotation mark ("), or a cell that is far too long. Correct '
            "it, or save the sheet again as CSV."
        ) from None


def _unpacked(file: str, grids: Iterable[Grid]) -> list[Rows]:
    """A worksheet goes by its number, since its name may be a person's."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            return [_rows(f"{file}, worksheet {n}", "row", it) for n, it in enumerate(grids, 1)]
    except InputError:
        raise
    except ImportError:
        raise InputError("Parquet needs pyarrow: install cardcassonne[parquet].") from None
    except Exception:  # the libraries raise all kinds for a damaged file
        raise InputError("It is damaged, misnamed or has a password. Save it again.") from None


def _worksheets(path: Path) -> Iterator[Grid]:
    def value(saved: Any, typed: Any) -> Any:
        """A formula gives its saved value, which may be empty text, or else itself."""
        return typed.value if saved.value is None and saved.data_type != "str" else saved.value

    with zipfile.ZipFile(path) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"Unpacked, it is over the limit of {MAX_UNPACKED:,} bytes. Split it.")
    data = path.read_bytes()
    books = (openpyxl.load_workbook(io.BytesIO(data), True, data_only=it) for it in (True, False))
    for sheets in zip(*(book.worksheets for book in books), strict=True):
        for sheet in sheets:
            sheet.reset_dimensions()  # which some programs write wrongly
        rows = islice(zip(*(sheet.iter_rows() for sheet in sheets), strict=True), LAST_ROW)
        yield enumerate((list(map(value, *pair)) for pair in rows), 1)


def _parquet(path: Path) -> Iterator[Grid]:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(path)
    rows = ([*row.values()] for batch in file.iter_batches(1000) for row in batch.to_pylist())
    yield enumerate(chain([file.schema_arrow.names], rows), 1)
