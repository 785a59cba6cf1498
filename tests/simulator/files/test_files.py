"""A user's files are read as they were meant, and never lost."""

import os
from pathlib import Path

import numpy as np
import pytest

import cardcassonne
from cardcassonne import Answer, InputError, load_rules, question
from simulator.files.writing import replacing, write_text
from simulator.game.position_file import EXAMPLE


def run(**options):
    return cardcassonne.run(["random", "random"], **{"games": 10, "out": "out", **options})


@pytest.mark.parametrize(
    "text", ['{"cards": []}', '{"format": "A4"}', '{"format": 1, "a": 2}', "{"]
)
def test_a_file_that_merely_has_our_markers_name_makes_no_run_folder(text):
    files = {"cardcassonne.json": text, "report.html": "a", "summary.json": "b", "matches.log": "c"}
    for name, content in files.items():
        write_text(Path("out", name), content)
    with pytest.raises(InputError, match="not a run folder"):
        run()
    assert {each.name: each.read_text() for each in Path("out").iterdir()} == files


@pytest.mark.parametrize("number", ["1e999", "0", "1.5", "NaN"])
def test_a_format_that_is_no_version_is_not_called_a_later_one(number):
    write_text(Path("out/cardcassonne.json"), f'{{"format": {number}}}')
    with pytest.raises(InputError, match=r"cardcassonne\.json: .* no version number"):
        run()


@pytest.mark.parametrize("path", [r"sub\base.toml", r"sub\\base.toml", r".\sub\b\u0061se.toml"])
def test_a_format_with_a_point_and_a_windows_path_are_read(path):
    write_text(Path("sub/base.toml"), "deck.cities = 7")
    write_text(Path("box.toml"), f'format = 1.0\nextends = "{path}"')
    assert load_rules("box.toml")["deck.cities"] == 7


def test_two_writers_of_one_file_both_finish_and_a_dead_ones_scratch_goes():
    with replacing(Path("a.csv")) as first:
        first.write_text("first")
        dead = Path(first.name.replace(f".{os.getpid()}.", f".{2**31 - 1}."))
        dead.write_text("dead")
        write_text(Path("a.csv"), "second")
    assert {each.name: each.read_text() for each in Path().iterdir()} == {"a.csv": "first"}


def test_a_file_is_on_the_disk_before_it_gets_its_name(monkeypatch):
    seen = []
    monkeypatch.setattr(os, "fsync", lambda file: seen.append((os.fstat(file), Path("a").exists())))
    write_text(Path("a"), "whole")
    assert (seen[0][0].st_size, seen[0][1]) == (5, False)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("scoring.animals = [10, 100, 1]", "read as [10, 100, 1], which falls from 100 to 1"),
        ("scoring.animals = [2, 4, 7, 1,200]", "read as [2, 4, 7, 1, 200]"),
        ("scoring.animals = [2,5, 4, 7, 10]", "read as [2, 5, 4, 7, 10]"),
    ],
)
def test_a_likely_slip_is_shown_as_it_was_read(text, warning, caplog):
    Path("box.toml").write_text(text)
    assert warning in " ".join(run(rules="box.toml").summary["warnings"])
    assert caplog.text.count(warning) == 1


def test_numpys_values_serve_as_pythons():
    given = {"seed": np.int64(3), "games": np.int32(20), "jobs": np.uint8(1)}
    table = np.array([1, 2, 3, 4])
    assert (
        run(**given, set={"scoring.cities": table, "play.clear_rows": np.True_}).summary
        == run(seed=3, games=20, set=["scoring.cities=[1,2,3,4]", "play.clear_rows=true"]).summary
    )


def test_a_file_pasted_from_a_chat_is_read():
    name = "For \N{MAN}\N{ZERO WIDTH JOINER}\N{GIRL}"
    write_text(Path("box.toml"), f'```toml\nname = "{name}"\ndeck.cities = 7\n```\n')
    rules = load_rules("box.toml")
    assert (rules.name, rules["deck.cities"]) == (name, 7)


@pytest.mark.parametrize(
    "line", ["scoring.person_cap=1.000", 'scoring.person_cap="1.000"', "end.most_cities=[9, 1.000]"]
)
def test_a_number_that_means_two_things_is_refused_in_a_file_and_in_a_change(line):
    Path("box.toml").write_text(line)
    for given in (["box.toml"], ["basic", [line]]):
        with pytest.raises(InputError, match=r"1\.000 may mean 1 or 1000"):
            load_rules(*given)


def test_files_that_came_together_are_replaced_together_and_kept(caplog):
    def hand_in(**files):
        @question
        def mine(study):
            return Answer("Done.", files=files)

        cardcassonne.ask(mine, out="out")

    hand_in(proposed="old", alternative="old")
    hand_in(proposed="old", alternative="old")
    hand_in(tuned="other")
    assert not Path("out/earlier").exists()
    write_text(Path("out/proposed"), "edited")
    write_text(Path("out/mine"), "mine")
    hand_in(proposed="new")
    assert {
        each.relative_to("out").as_posix(): each.read_text()
        for each in Path("out").rglob("[!.]*")
        if each.is_file() and not each.suffix
    } == {
        **{"proposed": "new", "tuned": "other", "mine": "mine"},
        **{"earlier/1/proposed": "edited", "earlier/1/alternative": "old"},
    }
    assert f"kept in {Path('out/earlier/1')}" in caplog.text


def test_report_says_how_to_draw_a_games_page_again():
    write_text(Path("out/record.json"), "{}")
    with pytest.raises(InputError, match=r"drawn by `replay --record`"):
        cardcassonne.report("out")


def test_advice_leaves_its_own_input_alone():
    run()
    write_text(position := Path("out/understood.toml"), EXAMPLE)
    cardcassonne.advise(position, out="out", effort="quick", set=["deal.rounds=3"])
    assert position.read_text() == EXAMPLE


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "utf-8") for name in ("δ≤β", "ÄÖÜäöüßÄÖÜ", "日本語", "\N{SHEEP}", "Města")),
        *(("Règles de Noël", each) for each in ("cp1252", "utf-8-sig", "utf-16-le", "utf-32")),
        ("Señor “Müller” 5 €", "cp1252"),
        ("Søren på Città", "cp1252"),
        ("Města a zvířata", "utf-16-be"),
        ("Města a zvířata", "cp1250"),
        ("Zwierzęta i miasta, próba", "cp1250"),
        ("Города и звери", "cp1251"),
    ],
)
def test_a_name_is_read_as_it_was_saved(name, encoding):
    Path("box.toml").write_bytes(f'name = "{name}"\r\ndeck.cities = 7\r\n'.encode(encoding))
    assert load_rules("box.toml").name == name
