"""Nothing that a person has put in a run folder, or edited there, is lost."""

from pathlib import Path

import pytest

from simulator.files.writing import write_text
from simulator.files.written import LIST, is_unedited, remove_files, write_files

OUT = Path("out")


def contents():
    files = (each for each in OUT.rglob("[!.]*") if each.is_file())
    return {each.relative_to(OUT).as_posix(): each.read_text() for each in files}


def test_our_own_files_are_replaced_as_a_set_without_a_word(caplog):
    write_files(OUT, {"a": "1", "tables/b": b"1"})
    write_files(OUT, {"other": "1"})
    write_files(OUT, {"a": "2", "tables/c": "2"})
    assert contents() == {"a": "2", "tables/c": "2", "other": "1"}
    remove_files(OUT, "a")
    assert (contents(), caplog.text) == ({"other": "1"}, "")


def test_an_edited_file_and_a_strangers_are_kept(caplog):
    write_files(OUT, {"a": "1", "tables/b": "1"})
    write_text(OUT / "tables/b", "edited")
    write_text(OUT / "brief", "mine")
    assert [is_unedited(OUT, name) for name in ("a", "tables/b", "brief", "none")] == [1, 0, 0, 0]
    write_files(OUT, {"a": "2", "brief": "2"})
    kept = {"earlier/1/tables/b": "edited", "earlier/1/brief": "mine"}
    assert contents() == {"a": "2", "brief": "2", **kept}
    assert "This run replaces brief, tables/b" in caplog.text


def test_a_set_that_is_worth_keeping_is_kept_whole_once_any_of_it_changes():
    for text in ("1", "1", "2"):
        write_files(OUT, {"player": "same", "weights": text}, keep=True)
    kept = {"earlier/1/player": "same", "earlier/1/weights": "1"}
    assert contents() == {"player": "same", "weights": "2", **kept}


@pytest.mark.parametrize("listed", ["a\tb", "a\tb\t../outside"])
def test_a_list_of_format_1_keeps_its_sets_and_reaches_nothing_outside(listed):
    for name, text in {LIST: listed, "a": "1", "b": "1", "../outside": "1"}.items():
        write_text(OUT / name, text)
    write_files(OUT, {"a": "2"})
    assert contents() == {"a": "2", "earlier/1/a": "1", "earlier/1/b": "1"}
    assert Path("outside").exists()


@pytest.mark.parametrize("damage", ["{", "{}", '{"format": 2, "sets": [1]}', ""])
def test_a_damaged_list_loses_nothing(damage):
    write_files(OUT, {"a": "1"})
    write_text(OUT / LIST, damage)
    write_files(OUT, {"a": "2"})
    assert contents() == {"a": "2", "earlier/1/a": "1"}
