"""The report, in a real browser."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import cardcassonne
from strategies.players import player_toml
from tests.support import BASIC, match_of, typed

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-pings"]


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    return cardcassonne.ask(
        games=240, players=[2, 4], effort="quick", report=True, out=tmp_path_factory.mktemp("ask")
    )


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
        assert all(
            f["effect_ci"][0] <= f["effect"] <= f["effect_ci"][1] for f in answer["findings"]
        )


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
        assert page.evaluate("document.querySelector('header').offsetHeight") <= 800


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
