"""Names and texts from a user stay readable, distinct and harmless."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cardcassonne
from cardcassonne import Chart, Estimate, Table
from cardcassonne.job import Job
from cardcassonne.printing import printable
from reports.output.charts import png
from reports.output.notebook import cell_html
from simulator.files.writing import write_text
from strategies.builtin.player_file import player_toml
from tests.support import COMMAND, match_of, typed, write_plugin


def chart_of(*names):
    return Chart("c", "C", names, {"": {"wins": [0.5] * len(names)}}, kind="rows")


def test_charts_are_drawn_under_a_backend_that_is_not_installed():
    line = [*COMMAND, "run", "random", "random", "--games", "10", "--out", "out"]
    subprocess.run(line, env=os.environ | {"MPLBACKEND": "of_another_python"}, check=True)
    assert list(Path("out/charts").glob("*.png"))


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
    assert all(each in html for each in (">&lt;b&gt;</td>", "2.0 <small>1.0 to 3.0"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is no text")
def test_an_odd_file_name_spoils_neither_an_export_nor_a_player_file():
    name = os.fsdecode(b"caf\xe9\x1b.toml")
    write_text(Path(name), player_toml(match_of("random", "random").lineup[0], f"Like {name}."))
    cardcassonne.run([name, "random"], games=1, export="games.csv")
    assert "caf?\x1b.toml" in Path("games.csv").read_text()


def test_long_and_foreign_names_are_whole_on_the_page(recwarn):
    names = ["慎重", "Zoë", "balanced:animals=1.5,cities=0.2,recall=0.5,haste=0.4,spite=0.1"]
    answer = cardcassonne.Answer("", blocks=[chart_of(*names)])
    Job(out="out", report=True).do(["ask"], [4], lambda study: ({"": answer}, {}))
    page = Path("out/report.html").read_text("utf-8")
    assert all(f'<span class="label">{name}</span>' in page for name in names)
    assert png(chart_of(*names)).startswith(b"\x89PNG")
    assert not recwarn
