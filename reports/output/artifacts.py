"""Writes an answer's files (rules, players, pages), and keeps those that they replace."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from reports.text.numbers import listing
from simulator.files.reading import is_file, read_text
from simulator.files.writing import write_bytes, write_text
from simulator.warnings import warn

SETS = ".cardcassonne.files"  # a line for the names of each set of files that came together
EARLIER = "earlier"


def write_artifacts(folder: Path, given: Mapping[str, str | bytes]) -> None:
    """A set is replaced whole, so that no old alternative stays beside a new proposal."""
    files = {
        name: data if isinstance(data, bytes) else data.encode(errors="replace")
        for name, data in given.items()
    }
    lines = read_text(folder / SETS).splitlines() if is_file(folder / SETS) else []
    sets = [set(line.split("\t")) for line in lines]
    outdated = set(files).union(*(each for each in sets if each & files.keys()))
    old = {p.name: p.read_bytes() for p in folder.iterdir() if p.name in outdated and is_file(p)}
    if any(data != files.get(name) for name, data in old.items()):
        _set_aside(folder, old)
    for name in old.keys() - files.keys():
        (folder / name).unlink()
    sets = [each for each in sets if not each & outdated] + [set(files)]
    write_text(folder / SETS, "\n".join("\t".join(sorted(each)) for each in sets))
    for name, data in files.items():
        write_bytes(folder / name, data)


def _set_aside(folder: Path, files: Mapping[str, bytes]) -> None:
    """Keeps replaced files, which may be costly, edited since, or this command's input."""
    place = next(each for n in count(1) if not (each := folder / EARLIER / str(n)).exists())
    for name, data in files.items():
        write_bytes(place / name, data)
    warn(f"This run replaces {listing(sorted(files))}. What was there is kept in {place}.")
