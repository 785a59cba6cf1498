"""An export loses no file, and our CSV files stay text in any spreadsheet."""

import csv
import errno
from pathlib import Path

import pytest

import cardcassonne
from reports.answer import Table
from reports.output.tables import csv_text
from simulator.errors import InputError, RunError
from strategies.builtin.player_file import player_toml
from tests.support import match_of


def export(name="games.csv", first="random", games=2):
    return cardcassonne.run([first, "random"], games=games, jobs=1, export=name)


@pytest.mark.parametrize("name", ["games.csv", "games.parquet"])
def test_an_export_replaces_only_an_unedited_one(name):
    export(name)
    before = Path(name).read_bytes()
    export(name, games=4)
    ours = Path(name).read_bytes()
    assert ours != before
    for theirs in (ours + b"my note\n", b"Game,Ann,Bo\n1,400,410\n"):
        Path(name).write_bytes(theirs)
        with pytest.raises(InputError, match=f"{name} is no export of ours, or has been edited"):
            export(name)
        assert Path(name).read_bytes() == theirs


def test_a_file_that_is_saved_while_the_games_are_played_is_kept(monkeypatch):
    monkeypatch.setattr(
        "reports.commands.export._write_csv", lambda *_: Path("games.csv").write_text("mine")
    )
    with pytest.raises(InputError, match="no export of ours"):
        export()
    assert Path("games.csv").read_text() == "mine"


def test_an_export_that_cannot_be_written_is_named(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("reports.commands.export._write_csv", full)
    with pytest.raises(RunError, match=r"Cannot write games\.csv: No space"):
        export()


def test_a_name_stays_as_written_and_is_no_formula_wherever_a_line_is_split():
    name = "Věže;=2+2;.toml"
    Path(name).write_text(player_toml(match_of("random", "random").lineup[0], ""))
    for path in (export(first=name).folder / "tables/players.csv", Path("games.csv")):
        text = path.read_text("utf-8")
        assert text.startswith("\ufeff")
        assert (text.count("\ufeff"), "Věže;'=2+2;" in text) == (1, True)
    text = csv_text(Table("t", "T", {"A": "text"}, [["a\t@b"], ['a; "=1"'], ["a\n-b"], ["\t=1"]]))
    for separator in ",;\t":
        cells = [cell for row in csv.reader(text.splitlines(), delimiter=separator) for cell in row]
        assert not any(cell.lstrip(' "').startswith(tuple("=@-")) for cell in cells)
