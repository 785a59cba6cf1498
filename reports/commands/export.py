"""One row for each player in each game, written a block at a time."""

import importlib.util
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from reports.output.sheets import as_text
from simulator.engine.cards import SOURCE_NAMES
from simulator.errors import InputError
from simulator.files import replacing
from simulator.matches.folder import check_writable
from simulator.matches.match import Match
from simulator.matches.runner import Runner
from simulator.matches.tallies import WIN


def check_export(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet") or path.is_dir():
        raise InputError(f"--export takes a file name that ends in .csv or .parquet, not {path}.")
    if path.suffix.lower() == ".parquet" and not importlib.util.find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow: install cardcassonne[parquet], or export a .csv.")
    check_writable(path.parent, "--export")


def export_games(runner: Runner, match: Match, games: int, path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        if path.suffix.lower() == ".csv":
            labels = [as_text(label) for label in match.labels]
            for frame in _frames(runner, match, games, labels):
                frame.to_csv(file, header=not file.tell(), index=False, lineterminator="\n")
            return
        import pyarrow.parquet

        frames = _frames(runner, match, games, match.labels)
        tables = (pyarrow.Table.from_pandas(frame, preserve_index=False) for frame in frames)
        first = next(tables)
        with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
            writer.write_table(first)
            for table in tables:
                writer.write_table(table)


def _frames(runner: Runner, match: Match, games: int, labels: list[str]) -> Iterator[Any]:
    import pandas as pd

    for first, results in runner.results(match, games):
        seat, win, score, *points = results.reshape(-1, results.shape[-1]).T
        game, position = np.divmod(np.arange(len(seat)), len(labels))
        yield pd.DataFrame(
            {"game": first + game, "player": np.array(labels, object)[position], "seat": seat}
            | {"win_share": win / WIN, "score": score}
            | dict(zip(SOURCE_NAMES, points, strict=True))
        )
