"""One row for each player in each game, or for each take, written a block at a time."""

import importlib.util
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from reports.output.stored import TABLES
from reports.output.tables import as_text, for_excel
from simulator.engine.cards import COLOUR_NAMES
from simulator.engine.state import Array
from simulator.errors import InputError, RunError, unknown
from simulator.files.reading import is_file, is_folder
from simulator.files.writing import replacing
from simulator.files.written import add_to_list, is_unedited
from simulator.matches.folder import MARKER, check_writable
from simulator.matches.match import Match
from simulator.matches.runner import Runner
from simulator.matches.takes import CARD_COLUMNS
from simulator.matches.tallies import WIN
from simulator.rules.rule_set import Rules


def check_export(path: Path, rows: str, folder: Path) -> None:
    """`folder` is the run folder."""
    if rows not in _COLUMNS:
        raise unknown("kind of --rows", rows, _COLUMNS)
    if path.suffix.lower() not in (".csv", ".parquet") or is_folder(path):
        raise InputError(f"--export takes a file name that ends in .csv or .parquet, not {path}.")
    if path.suffix.lower() == ".parquet" and not importlib.util.find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow: install cardcassonne[parquet], or export a .csv.")
    check_writable(path.parent, "--export")
    place, ours = path.parent.resolve(), folder.resolve()
    in_a_run = place.parent == ours or is_file(place.parent / MARKER)
    if ours.is_relative_to(place / path.name) or (in_a_run and place.name.lower() == TABLES):
        raise InputError(
            f"A run folder needs the place of {path}, and would overwrite it. Choose another "
            f"--export, such as {folder / 'games'}{path.suffix}."
        )
    _check_replaceable(path)


def _check_replaceable(path: Path) -> None:
    if not is_file(path):
        return
    with path.open("rb") as file:
        is_export = file.read(8).removeprefix(BOM_UTF8).startswith((b"game,", b"PAR1"))
    if not (is_export and is_unedited(path.parent, path.name)):
        raise InputError(
            f"{path} is no export of ours, or has been edited since. Choose another --export, or "
            "delete that file."
        )


def export_games(runner: Runner, match: Match, games: int, path: Path, rows: str) -> None:
    try:
        with replacing(path) as scratch, scratch.open("wb") as file:
            if path.suffix.lower() == ".csv":
                labels = [as_text(label) for label in match.labels]
                _write_csv(_frames(runner, match, games, rows, labels), file)
            else:
                _write_parquet(_frames(runner, match, games, rows, match.labels), file)
            _check_replaceable(path)  # someone may have saved it while the games were played
        add_to_list(path.parent, path.name)
    except OSError as error:
        raise RunError(
            f"Cannot write {path}: {error.strerror or error}. Make room, or export elsewhere."
        ) from None


def _write_csv(frames: Iterator[Any], file: BinaryIO) -> None:
    for frame in frames:  # the first has every name
        text = frame.to_csv(header=not file.tell(), index=False, lineterminator="\n")
        file.write((text if file.tell() else for_excel(text)).encode())


def _write_parquet(frames: Iterator[Any], file: BinaryIO) -> None:
    import pyarrow.parquet

    tables = (pyarrow.Table.from_pandas(frame, preserve_index=False) for frame in frames)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _frames(
    runner: Runner, match: Match, games: int, rows: str, labels: list[str]
) -> Iterator[Any]:
    import pandas as pd

    # A player's name may be a file's, and so hold bytes that are no text.
    names = np.array([label.encode(errors="replace").decode() for label in labels], object)
    for first, results in runner.results(match, games, rows):
        yield pd.DataFrame(_COLUMNS[rows](first, results, names, match.rules))


def _by_kind(prefix: str, rules: Rules, counts: Any) -> dict[str, Array]:
    """No other column starts with such a prefix, so that no card's name can clash."""
    return {prefix + kind.name: each for kind, each in zip(rules.kinds, counts, strict=False)}


def _game_columns(first: int, results: Array, labels: Array, rules: Rules) -> dict[str, Array]:
    rows, (game, position) = results.ravel(), np.indices(results.shape).reshape(2, -1)
    return {
        **{"game": first + game, "player": labels[position], "seat": rows["seat"]},
        **{"win_share": rows["win"] / WIN, "score": rows["score"]},
        **dict(zip(rules.sources, rows["points"].T, strict=False)),
        **_by_kind("cards_new_", rules, rows["new_cards"].T),
    }


def _take_columns(first: int, results: Array, labels: Array, rules: Rules) -> dict[str, Array]:
    def spread(prefix: str, names: Sequence[str], counts: Array) -> dict[str, Array]:
        return {prefix + name: counts[..., index].ravel() for index, name in enumerate(names)}

    takes, (game, played, seat) = results.ravel(), np.indices(results.shape).reshape(3, -1)
    points = spread("", rules.sources, np.diff(results["points"], axis=1, prepend=0))
    del points["cities"]  # which score only once the game is over
    kept = zip(_by_kind("kept_", rules, takes["kept"].T).items(), rules.kinds, strict=True)
    return {
        **{"game": first + game, "round": played, "player": labels[takes["player"]], "seat": seat},
        **{"turn": takes["turn"], "row": np.array(COLOUR_NAMES, object)[takes["row"]]},
        **spread("cards_", CARD_COLUMNS, takes["cards"]),
        **_by_kind("cards_new_", rules, takes["new_cards"].T),
        **points,
        **spread("herd_", COLOUR_NAMES, takes["herds"]),
        **spread("chest_", (*COLOUR_NAMES, "joker"), takes["chest"]),
        **{name: counts for (name, counts), kind in kept if kind.stays},
        **{"final_score": takes["final_score"], "win_share": takes["win"] / WIN},
    }


_COLUMNS = {"games": _game_columns, "takes": _take_columns}
