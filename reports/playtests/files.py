"""Opening the files of real games, within limits."""

import io
import os
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

import clevercsv
import openpyxl
import pandas as pd

from reports.playtests.cells import Row
from reports.playtests.logs import read_json
from reports.playtests.plays import ParsedPlays
from reports.playtests.sheets import read_sheets
from simulator.errors import InputError
from simulator.files.kinds import RECORD, SHEET, read_as
from simulator.files.reading import is_file, is_folder, read_text
from simulator.rules.rule_set import Rules

MAX_BYTES, MAX_UNPACKED = 10_000_000, 40_000_000
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 100_000, 500, 2_000_000
MAX_FILES, MAX_FOLDERS = 1000, 5000
SAMPLE = 10_000  # characters from which a CSV file's separator is found
SAVED = ("game.json", "record.json")  # by `play`, and by `replay --out`
UNREADABLE = (".xls", ".xlsb", ".ods", ".numbers", ".pdf", ".docx", ".png", ".jpg", ".zip", ".toml")
KINDS = "Give a .csv or .xlsx sheet, a BG Stats export, a record, or a folder that `play` saved."


def read_plays(paths: Sequence[Path], rules: Rules, game_name: str | None = None) -> ParsedPlays:
    """`rules` serve for records that name none, and bring the plug-ins' house rules."""
    found = (file for path in paths for file in (_saved_in(path) if is_folder(path) else [path]))
    files = {os.path.realpath(file) if is_file(file) else file: file for file in found}
    if len(files) > MAX_FILES:
        raise InputError(f"playtests reads {MAX_FILES:,} files at most, not {len(files):,}.")
    parsed, names = ParsedPlays(game_name), Counter(file.name for file in files.values())
    for file in files.values():
        plain = names[file.name] == 1 and file.name not in SAVED
        _read(file, file.name if plain else str(file), rules, parsed)
    return parsed


def _saved_in(folder: Path) -> list[Path]:
    files = []
    for count, (place, _, names) in enumerate(os.walk(folder)):
        if count == MAX_FOLDERS:
            raise InputError(f"{folder} holds over {MAX_FOLDERS:,} folders. Name a smaller one.")
        files += [Path(place, name) for name in SAVED if name in names][:1]
    if not files:
        raise InputError(f"The folder {folder} holds no saved game. {KINDS}")
    return sorted(files)


def _read(path: Path, source: str, rules: Rules, parsed: ParsedPlays) -> None:
    suffix = path.suffix.lower()
    packed = {".xlsx": _worksheets, ".xlsm": _worksheets, ".parquet": _parquet}.get(suffix)
    if suffix in UNREADABLE:
        raise InputError(f"Cannot read {path}: it is a {suffix} file. {KINDS}")
    if is_file(path) and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes. Split it up.")
    text = "" if packed and is_file(path) else read_text(path, MAX_BYTES)
    with read_as(path, text, SHEET, RECORD):
        if text.startswith("PK\x03\x04"):
            raise InputError("It is packed, as a workbook is. If it is one, name it .xlsx.")
        if suffix in (".json", ".jsonl", ".bgsplay") or text.lstrip()[:2] in ('{"', "{\n"):
            read_json(source, text, rules, parsed)
        elif packed:
            read_sheets(_as_rows(source, _unpacked(packed(path), suffix)), parsed)
        else:
            read_sheets({source: _csv_rows(source, text)}, parsed)


def _csv_rows(source: str, text: str) -> list[Row]:
    text = text.replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(text[:SAMPLE], delimiters=",;\t|")
    separator, lines = (dialect and dialect.delimiter) or ",", text.rstrip().split("\n")
    width = 1 + max(line.count(separator) for line in lines)
    _check_size(len(lines), width)
    try:
        frame = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            names=range(width),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except ValueError as error:
        cause = 'a quotation mark (") is never closed' if "EOF" in str(error) else error
        raise InputError(f"It cannot be read as a table: {cause}. Save it again as CSV.") from None
    rows, line = [], 1
    for cells in frame.to_numpy().tolist():
        rows.append(Row(f"{source}, line {line}", list(map(_text, cells))))
        line += 1 + "".join(cells).count("\n")
    return rows


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"It is larger than the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS} columns or "
            f"{MAX_CELLS:,} cells. Leave out what is no score, or give fewer games."
        )


def _text(value: Any) -> str:
    return "" if value is None else " ".join(normalize("NFKC", str(value)).split())


Grid = list[Sequence[Any]]


def _unpacked(grids: Iterable[Grid], suffix: str) -> list[Grid]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            return list(grids)
    except InputError:
        raise
    except ImportError:
        raise InputError("Parquet needs pyarrow: install cardcassonne[parquet].") from None
    except Exception:  # the libraries raise all kinds for a damaged file
        raise InputError(
            f"It is no {suffix} file, or is damaged, or has a password. Save it again."
        ) from None


def _worksheets(path: Path) -> Iterator[Grid]:
    """A formula gives its saved value, or else itself."""
    with zipfile.ZipFile(path) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"Unpacked, it is over the limit of {MAX_UNPACKED:,} bytes. Split it.")
    for values, typed in zip(_cells(path, True), _cells(path, False), strict=True):
        yield [
            [formula if value is None else value for value, formula in zip(*pair, strict=True)]
            for pair in zip(values, typed, strict=True)
        ]


def _cells(path: Path, data_only: bool) -> Iterator[Grid]:
    book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), True, data_only=data_only)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # which some programs write wrongly
        rows: Grid = []
        width = 0
        for row in islice(sheet.values, MAX_ROWS + 1):
            rows.append(row)
            _check_size(len(rows), width := max(width, len(row)))
        yield rows


def _parquet(path: Path) -> Iterator[Grid]:
    import pyarrow.parquet

    shape = pyarrow.parquet.read_metadata(path)
    _check_size(shape.num_rows, shape.num_columns)
    frame = pd.read_parquet(path)
    yield [list(frame.columns), *frame.astype(object).to_numpy().tolist()]


def _as_rows(source: str, grids: Sequence[Grid]) -> dict[str, list[Row]]:
    """A worksheet goes by its number, since its name may be a person's."""
    filled = {at: grid for at, grid in enumerate(grids, 1) if any(map(any, grid))}
    sheets = {}
    for at, grid in filled.items():
        name, width = source + f", worksheet {at}" * (len(filled) > 1), max(map(len, grid))
        sheets[name] = [
            Row(f"{name}, row {row}", [*map(_text, cells), *[""] * (width - len(cells))])
            for row, cells in enumerate(grid, 1)
        ]
    return sheets
