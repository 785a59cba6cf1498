"""Names and texts from a user stay readable, distinct and harmless."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cardcassonne
from cardcassonne import Chart, Estimate, Table
from cardcassonne.printing import printable
from reports.output import chart_labels
from reports.output.charts import png
from reports.output.notebook import cell_html
from simulator.files.writing import write_text
from strategies.builtin.player_file import player_toml
from tests.support import match_of, typed, write_plugin


def chart_of(*names):
    return Chart("c", "C", names, {"": {"wins": [0.5] * len(names)}}, kind="rows")


def test_long_labels_show_where_they_differ():
    name = "balanced:animals=1.5,cities={},recall=0.5,haste=0.4,spite=0.1"
    chart, _ = chart_labels.with_drawable_labels(
        chart_of(name.format(0.2), name.format(1.9), "balanced:fear=1")
    )
    assert chart.x == ["balanced:…cities=0.2…", "balanced:…cities=1.9…", "balanced:fear=1"]
    file = "variants/second-edition-{}-cities-and-two-more-rounds.toml"
    assert chart_labels.short_labels(map(file.format, ["rich", "poor"]))[1] == "variants/…poor-…"
    alike = chart_labels.short_labels(f"{'a' * 30}{middle}{'b' * 30}" for middle in "xy")
    assert len(set(alike)) == 2


def test_letters_that_no_font_has_are_spelled_out_with_a_warning(monkeypatch, caplog):
    monkeypatch.setattr(chart_labels, "_installed_fonts", list)
    assert chart_labels.with_drawable_labels(chart_of("慎重", "冒険", "Zoë"))[0].x == [
        r"\u614e\u91cd",
        r"\u5192\u967a",
        "Zoë",
    ]
    assert "No installed font has" in caplog.text


def test_an_installed_font_that_has_a_letter_is_used(monkeypatch):
    from matplotlib.font_manager import findfont

    monkeypatch.setattr(chart_labels, "_installed_fonts", lambda: [findfont("STIXGeneral")])
    chart, fonts = chart_labels.with_drawable_labels(chart_of("\N{CIRCLED LATIN CAPITAL LETTER A}"))
    assert (chart.x, fonts) == (
        ["\N{CIRCLED LATIN CAPITAL LETTER A}"],
        ["DejaVu Sans", "STIXGeneral"],
    )
    assert png(chart).startswith(b"\x89PNG")


def test_charts_load_under_a_backend_that_is_not_installed():
    line = [
        sys.executable,
        "-c",
        "import reports.output.charts",
    ]
    subprocess.run(line, env=os.environ | {"MPLBACKEND": "of_another_python"}, check=True)


def test_control_characters_never_reach_the_terminal():
    path = write_plugin(r"""
        ESC = "\x1b[2J\x9b\r"
        other = balanced.fixing(ESC + "a", ESC)

        @question
        def mine(study):
            "Why \x1b[2J?"
            return Answer(ESC, [], [Table("t", ESC, {ESC: "text"}, [[ESC]])])
    """)
    for line in ("ask mine --no-report", "questions", "strategies"):
        shown = typed(f"{line} --plugin {path}")
        assert r"\x1b[2J" in shown
        assert shown == printable(shown)


def test_a_notebook_shows_a_table_as_text():
    table = Table("t", "T", {"<i>": "text", "Wins": "number"}, [["<b>", Estimate(2, 1, 3)]])
    html = cell_html("<u>", ["<s>"], None, table)
    assert not re.search("<[ius]>|<td><b>", html)
    assert "<td>&lt;b&gt;</td><td>2.0 (1.0 to 3.0)</td>" in html


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is no text")
def test_an_odd_file_name_spoils_neither_an_export_nor_a_player_file():
    name = os.fsdecode(b"caf\xe9\x1b.toml")
    write_text(Path(name), player_toml(match_of("random", "random").lineup[0], f"Like {name}."))
    cardcassonne.run([name, "random"], games=1, export="games.csv")
    assert "caf?\x1b.toml" in Path("games.csv").read_text()
