"""The report, in a real browser."""

import json
import math
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from markupsafe import escape

import cardcassonne
from cardcassonne.console.results import _show
from cardcassonne.job import Job
from cardcassonne.printing import print_table
from reports.answer import Answer, Chart, Finding, Table
from reports.commands.brief import with_brief
from reports.experiments.budgets import EFFORTS
from reports.output.bars import panels_of
from reports.output.standard_charts import lead_chart
from reports.output.tables import csv_text
from simulator.matches.statistics import Estimate
from strategies.builtin.player_file import player_toml
from strategies.training.tuning import Budget
from tests.support import BASIC, ROOT, lost_names, match_of, typed, write_plugin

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
    assert page.count("<figure") + 2 == len(charts) > 20  # each size has one in the brief alone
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
            assert list(finding["levels"])[:2] == ["learned", "heuristic"]
            first = finding["headline"].removeprefix("Provisional: ").split(". ")[0]
            assert str(escape(first.removesuffix("."))) in page
    assert all(f'href="{each}.html"' in page for each in ("game", "brief"))
    assert (asked.folder / "game.html").exists()
    assert not re.search("win share|percentage point|network|simpler players|specialist", page)


def test_ask_keeps_its_released_keys_and_tables(asked):
    assert lost_names("ask", asked.summary, asked.tables) == []
    assert list(asked.tables["bluffing-differences"])[14] == "Reward for skill"
    assert "Chance of a close finish" in asked.tables["bluffing-differences"]


def test_the_terminal_gives_one_size_in_words_and_bars(asked, capsys):
    _show(asked, as_json=False, with_table=False)
    printed = capsys.readouterr().out
    assert "Four strong computer players" in printed
    assert "Two strong computer players" not in printed
    assert re.search(r"The herder \(ignores cities\) +\d+(\.\d)? +#+", printed)
    assert "The report has these answers for every table size." in printed


def test_the_text_has_the_figures_of_the_pages_for_players(asked):
    assert re.search(r"With 2 players: Most final scores lie between \d+", asked.text)
    assert "following our tips wins" in asked.text


def test_the_advice_comes_as_a_player(asked):
    advice = asked.summary["advice"][1]
    player = match_of(str(asked.folder / advice["file"]), "random").lineup[0]
    assert player.params == advice["params"]
    assert list(advice["among"])[::2] == ["heuristic", "easy", "learned", "greedy"]
    card = (asked.folder / "strategy-card.html").read_text("utf-8")
    first_row = asked.tables["advice-claim-4"].to_numpy()[0, 1:]
    assert "".join(f"<td>{each}</td>" for each in first_row) in card.replace(' class="marked"', "")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


def opened(browser, file, query="", **options):
    """The file as it is when mailed alone."""
    page = browser.new_page(offline=True, **options)
    page.goto(Path(shutil.copy(file, "alone.html")).resolve().as_uri() + query)
    return page


def printed_pages(page):
    """On A4 or on Letter, whichever takes more."""
    return max(len(re.findall(rb"/Type /Page\b", page.pdf(format=f))) for f in ("A4", "Letter"))


def test_the_page_works_alone_on_a_phone_in_the_dark(asked, browser):
    phone = {"viewport": {"width": 320, "height": 600}, "color_scheme": "dark"}
    page = opened(browser, asked.folder / "report.html", **phone)
    assert page.locator("details[open]").count() == 0
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("[...document.images].every(each => each.naturalWidth && each.alt)")
    assert (
        page.locator("[href]:not([href^='#'], [href^='data:'], .pages a), [src]:not(img)").count()
        == 0
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 20, 20)"
    assert page.locator(".fill:visible").count() > 50


def test_the_picker_is_in_the_address_keeps_the_place_and_shows_in_forced_colours(asked, browser):
    page = opened(browser, asked.folder / "report.html", "?players=2", forced_colors="active")

    def sizes_shown():
        return set(re.findall(r"(\w+) strong computer players sit", page.inner_text("main")))

    assert sizes_shown() == {"Two"}
    assert page.locator("figure:not(.sized figure)").count() == 0  # all follow the picker
    fills = "all => new Set(all.map(each => getComputedStyle(each).backgroundColor)).size"
    assert page.locator(".picker label").evaluate_all(fills) == 2
    page.click("[href='#answer-5']")
    page.focus("#size-2")
    place = (heading := page.locator("#answer-5 h2")).bounding_box()["y"]
    page.keyboard.press("ArrowRight")
    assert heading.bounding_box()["y"] == pytest.approx(place, abs=2)
    assert page.evaluate("location.search") == "?players=4"
    assert page.get_attribute(".pages a", "href").endswith("brief.html?players=4")
    page.emulate_media(media="print")
    assert sizes_shown() == {"Four"}
    assert not page.locator("summary:visible").count()


def test_the_brief_prints_on_two_pages_and_the_card_on_one(asked, browser):
    page = opened(browser, asked.folder / "brief.html")
    page.emulate_media(media="print")
    assert page.locator("figure:visible").count() == 5
    words = " ".join(page.locator("main :is(h3, p):visible").all_inner_texts()).split()
    assert len(words) <= 350
    sizes = "all => all.map(each => parseFloat(getComputedStyle(each).fontSize))"
    assert min(page.locator("body :visible").evaluate_all(sizes)) * 0.75 >= 9.99  # in points
    assert printed_pages(page) <= 2
    assert printed_pages(opened(browser, asked.folder / "strategy-card.html")) == 1


def test_an_editions_brief_and_scoring_card_fit_their_pages(browser):
    options = {"players": 4, "games": 60, "effort": "quick", "learned": "learned", "report": True}
    result = cardcassonne.balance(
        goals="score=205..235", vary="scoring.bonus_joker=0..99", **options
    )
    page = opened(browser, result.folder / "brief.html")
    assert page.locator("h3").all_inner_texts()[:2] == [
        "The new rules pass our main test",
        "What to change",
    ]
    assert printed_pages(page) <= 2
    page = opened(
        browser, result.folder / "scoring-card.html", viewport={"width": 680, "height": 900}
    )
    page.emulate_media(media="print")
    assert page.locator(".wide").evaluate_all(
        "all => all.every(it => it.scrollWidth <= it.clientWidth)"
    )
    assert printed_pages(page) == 1


def test_a_brief_of_many_long_answers_stays_on_two_pages(browser):
    source = "".join(
        f"@question\ndef long_{number}(study):\n"
        f"    warn('{number} is odd. ' * 12)\n"
        "    found = Finding(4, 'yes', Estimate(0, 0, 0), suggestions=['Change much. ' * 20])\n"
        "    chart = Chart('c', 'C', list('abcdefghijklmnopqrstuvwxyz'), {'': {'s': [0.1] * 26}},\n"
        "        kind='rows')\n"
        f"    return Answer('Many words, ' * 300, [found], [chart] * {number == 0})\n"
        for number in range(15)
    )
    source = f"from simulator.warnings import warn\n{source}"
    names = [f"long_{number}" for number in range(15)]
    cardcassonne.ask(
        names,
        plugins=write_plugin(source),
        players=4,
        report=True,
        out="out",
    )
    page = opened(browser, "out/brief.html")
    assert re.search(r"The report has \d+ more answers", page.inner_text("main"))
    assert printed_pages(page) <= 2


def test_answers_show_as_they_come_and_an_interrupted_page_says_so():
    plugin = write_plugin(
        """
        @question
        def first(study):
            study.announce("Early word.")
            study.announce(f"On the page: {'Early word.' in open('out/report.html').read()}.")
            return Answer("Early word. Late word.")

        @question
        def second(study):
            raise KeyboardInterrupt
        """
    )
    told, options = [], {"plugins": plugin, "players": 4, "report": True, "out": "out"}
    with pytest.raises(KeyboardInterrupt):
        cardcassonne.ask(["first", "second"], _announce=told.append, **options)
    assert told[0] == "first\n  Early word."
    assert told[2:] == ["  On the page: True.", "  Late word."]
    for file in ("report.html", "brief.html"):
        page = Path("out", file).read_text("utf-8")
        assert all(each in page for each in ("Late word.", "Unfinished", "Still to come: second."))
    assert not list(Path("out").glob("[as]*.json"))
    assert json.loads(typed(f"ask first --plugin {plugin} --players 4 --out out --json"))["answers"]
    assert "Unfinished" not in Path("out/brief.html").read_text("utf-8")


@pytest.mark.parametrize("width", [80, 60, 40, 24])
def test_a_narrow_terminal_keeps_names_and_numbers_whole(width, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", str(width))
    columns = {"Player": "text", "Win share": "share"} | dict.fromkeys("ABCDEF", "number")
    names = ["balanced:animals=1.5", "Second edition"]
    rows = [[name, Estimate(0.25, 0.241, 0.259), *[1234.5] * 6] for name in names]
    print_table(Table("t", "T", columns, rows))
    printed = re.sub(r"\x1b\[\d+m", "", capsys.readouterr().out)
    assert max(map(len, printed.splitlines())) <= width
    assert all(name in printed for name in names)
    assert [printed.count(each) for each in ("25.0%", "25.9%)", "1,234.5")] == [2, 2, 12]


def test_backticks_in_a_name_stay_text_and_a_signed_number_stays_a_number():
    name = "The `game.html` & `co"
    result = cardcassonne.run(["random"] * 2, set={"name": name}, games=1, report=True)
    assert "The `game.html` &amp; `co" in (result.folder / "report.html").read_text("utf-8")
    assert csv_text(Table("t", "T", {"A": "text"}, [["+13"], ["+1+1"]])) == "A\n+13\n'+1+1\n"


def test_names_stay_text_in_html_charts_and_csv():
    name = "=1+$x^{$ & _q.toml"
    Path(name).write_text(player_toml(match_of("random", "random").lineup[0], ""))
    Path("rules & more.toml").write_text("format = 1")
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
    assert told.count(" claimed ") == 2 * 2 * BASIC.rounds(2)
    assert all(words in told for words in ("Game 1.", "face down", "Cashed", " won, with"))


def test_the_brief_has_a_questions_first_three_suggestions_and_is_drawn_again():
    found = Finding(4, "yes", Estimate(0, 0, 0), suggestions=[f"Do {n}." for n in range(4)])
    answers = {"mine": Answer("Yes.", [found], title="Is it?")}
    Job(players=4, out="out").do(["ask"], [4], lambda it: (with_brief(it, answers, ["mine"]), {}))
    cardcassonne.report("out")
    assert re.findall(r"Do (\d)", Path("out/brief.html").read_text("utf-8")) == ["0", "1", "2"]


def test_bars_have_their_figures_and_one_far_lead_does_not_squeeze_the_rest():
    values = [Estimate(0.4, 0.3, 0.5), Estimate(0.05, -0.1, 0.2), None, -0.3]
    (panel,) = panels_of(Chart("c", "C", list("abcd"), {"": {"s": values}}, kind="rows"))
    assert [(bar.label, bar.figure) for bar in panel.bars] == [
        ("a", "40"),
        ("b", "5"),
        ("d", "-30"),
    ]
    assert [panel.place(each) for each in (-30, 0, 50)] == [0, 37.5, 100]
    leads = {"a": 0.1, "b": 0.1, "c": 0.98}
    (panel,) = panels_of(lead_chart("c", "C", {n: Estimate(x, x, x) for n, x in leads.items()}))
    assert (panel.high, panel.ticks) == (50, [-20, 0, 20, 40])


@pytest.mark.parametrize("kind", ["bars", "rows", "intervals", "lines", "stack"])
def test_every_kind_of_chart_is_drawn_whatever_its_figures(kind):
    series = {"s": [Estimate(1, 0, math.inf), None, 0], "t": [math.nan]}
    answer = Answer("", blocks=[Chart("c", "C", [1, 2, 3], {"p": series, "q": series}, kind=kind)])
    Job(out="out", report=True).do(["ask"], [4], lambda study: ({"": answer}, {}))
    cardcassonne.report("out")
    assert Path("out/charts/c.png").read_bytes().startswith(b"\x89PNG")
    assert "nan%" not in Path("out/report.html").read_text("utf-8")


def test_a_format_2_report_opens_whole():
    stored = ROOT / "tests" / "stored" / "report-2"
    printed = typed(["report", str(shutil.copytree(stored, "run"))])
    assert all(each in printed for each in ("With 4 players", "What to change"))
    assert Path("run/summary.json").read_text() == (stored / "summary.json").read_text()
    page = Path("run/report.html").read_text("utf-8")
    texts = re.findall(r'"blocks": \["([^"`\\]+)"', (stored / "answers.json").read_text())
    assert texts
    assert "A fair share is what each of equal players would win." in page  # its overview table
    assert [each for each in texts if str(escape(each)) not in page] == []
