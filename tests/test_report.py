"""The report, in a real browser."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from markupsafe import escape

import cardcassonne
from cardcassonne.console.results import _show
from reports.experiments.context import EFFORTS
from strategies.registry import player_toml
from strategies.training.tuning import Budget
from tests.support import BASIC, ROOT, lost_names, match_of, typed

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-pings"]


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(EFFORTS, "quick", EFFORTS["quick"]._replace(retuning=Budget(1, 2)))
        out = tmp_path_factory.mktemp("ask")
        return cardcassonne.ask(games=24, players=[2, 4], effort="quick", report=True, out=out)


def test_the_folder_holds_what_it_promises(asked):
    page = (asked.folder / "report.html").read_text("utf-8")
    charts = list((asked.folder / "charts").glob("*.png"))
    assert page.count("<img") == len(charts) > 10
    assert {each.stem for each in (asked.folder / "tables").glob("*.csv")} == set(asked.tables)
    assert (
        page.index("pay more to raise animals")
        < page.index("Contents")
        < page.index("assumed, except")
    )
    for answer in asked.summary["answers"]:
        assert [each["players"] for each in answer["findings"]] == [2, 4]
        for finding in answer["findings"]:
            assert finding["effect_ci"][0] <= finding["effect"] <= finding["effect_ci"][1]
            assert list(finding["levels"]) == ["learned", "heuristic"]
            assert str(escape(finding["headline"])) in page
    assert "<script" not in page
    assert '<a href="game.html">' in page
    assert (asked.folder / "game.html").exists()
    assert not re.search("win share|percentage point", page)


def test_ask_keeps_its_released_keys_and_tables(asked):
    assert lost_names("ask", asked.summary, asked.tables) == []


def test_the_terminal_gives_one_size_in_words_and_every_size_in_a_table(asked, capsys):
    _show(asked, as_json=False, with_table=False)
    printed = capsys.readouterr().out
    assert "where 25 is a fair share" in printed
    assert "where 50 is a fair share" not in printed
    assert re.search(r"A fair share +50 +25", printed)
    assert "cardcassonne balance --players 4" in printed


def test_the_text_has_the_figures_of_the_pages_for_players(asked):
    assert re.search(r"With 2 players: (Provisional.*?: )?A typical player ends on \d+", asked.text)
    assert "if nobody has claimed yet" in asked.text


def test_the_advice_comes_as_a_player(asked):
    advice = asked.summary["advice"][1]
    player = match_of(str(asked.folder / advice["file"]), "random").lineup[0]
    assert player.params == advice["params"]
    assert asked.tables["advice-claim-4"]["1 rival"][4] == player.params["turn_5"]


@pytest.mark.skipif(not CHROMIUM, reason="no browser")
def test_the_page_works_offline_on_a_phone_and_sums_up_in_one_screen(asked):
    from playwright.sync_api import sync_playwright

    address = Path(shutil.copy(asked.folder / "report.html", "alone.html")).resolve().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page, requests = browser.new_page(viewport={"width": 390, "height": 800}, offline=True), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert [url for url in requests if not url.startswith("data:")] == [address]
        assert page.evaluate("[...document.images].every(each => each.naturalWidth && each.alt)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.set_viewport_size({"width": 1280, "height": 800})
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = false)")
        assert (
            page.evaluate("document.querySelector('.front').getBoundingClientRect().height") < 680
        )

        def fair_shares():
            return set(re.findall(r"(\d+) is a fair share", page.inner_text(".front")))

        assert fair_shares() == {"25"}
        page.check("#size-2")
        assert fair_shares() == {"50"}
        page.emulate_media(media="print")
        assert fair_shares() == {"25", "50"}
        page.set_viewport_size({"width": 700, "height": 1000})  # the inside of an A4 or Letter page
        sheets = [each.bounding_box()["height"] for each in page.locator(".sheet").all()]
        assert len(sheets) == 2
        assert max(sheets) < 940


def test_a_format_2_report_opens_whole():
    stored = ROOT / "tests" / "stored" / "report-2"
    printed = typed(["report", str(shutil.copytree(stored, "run"))])
    assert all(each in printed for each in ("With 4 players", "What to change", "A fair share"))
    assert Path("run/summary.json").read_text() == (stored / "summary.json").read_text()
    assert Path("run/report.html").read_text("utf-8").count('size-3 sheet"') == 1


def test_names_stay_text_in_html_charts_and_csv():
    name = "=1+$x^{$ & _q.toml"
    Path(name).write_text(player_toml(match_of("random", "random").lineup[0], ""))
    Path("rules & more.toml").write_text("")
    result = cardcassonne.run(
        [name, "random"], rules="rules & more.toml", games=1, report=True, export="all.csv"
    )
    page = (result.folder / "report.html").read_text("utf-8")
    assert name.replace("&", "&amp;") in page
    assert name not in page
    assert pd.read_csv(result.folder / "tables/players.csv")["Player"][0] == f"'{name}"
    assert pd.read_csv("all.csv")["player"][0] == f"'{name}"


def test_a_new_report_replaces_the_old_one_and_spares_other_files():
    cardcassonne.run(["random", "random"], games=10, report=True, out="out")
    Path("out/charts/mine.png").write_text("")
    cardcassonne.ask("jokers", games=10, players=4, out="out")
    assert [each.name for each in Path("out/charts").iterdir()] == ["mine.png"]
    assert not Path("out/report.html").exists()


def test_replay_tells_the_game():
    told = typed("replay balanced random --rules full --count 2")
    assert told.count("places the follower") == 2 * 2 * BASIC.rounds(2)
    assert all(words in told for words in ("Game 1.", "face down", "cashes", "and wins"))
