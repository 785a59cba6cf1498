"""The table and the game page in a real browser, at a phone's size."""

import re
import shutil
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

import cardcassonne
from cardcassonne import load_rules
from cardcassonne.table import server
from tests.cardcassonne.table.support import SHORT, data_of, saved, table_of
from tests.support import EXAMPLES, match_of, records_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
UPRIGHT, SIDEWAYS = {"width": 320, "height": 568}, {"width": 667, "height": 340}
LABELS = "all => all.map((each) => each.lastChild.textContent)"


@pytest.fixture(scope="module")
def phone():
    if not CHROMIUM:
        pytest.skip("no browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield browser.new_context(viewport=UPRIGHT, has_touch=True)


@pytest.fixture
def visit(phone):
    """Opens an address on a phone. No page may fail, or load from elsewhere."""
    trouble = []
    with ExitStack() as cleanup:

        def opened(address, size=UPRIGHT):
            page = phone.new_page()
            page.set_viewport_size(size)
            cleanup.callback(page.close)
            page.set_default_timeout(120_000)
            page.on("request", lambda each: each.url.startswith(address) or trouble.append(each))
            page.on("pageerror", trouble.append)
            page.goto(address)
            return page

        yield opened
    assert trouble == []


def settled(page):
    """The prompt, once the page is up to date. The buttons are in sight, and nothing sticks out."""
    prompt, fits = page.evaluate(
        """async () => {
            while (!state || pending) await pause(5);
            receive((await ask("state"))[1]);
            const all = [document.documentElement, byId("board"), byId("players")];
            const fits = all.every((each) => each.scrollWidth <= each.clientWidth);
            const { bottom } = byId("choices").getBoundingClientRect();
            return [byId("prompt").textContent, fits && bottom <= innerHeight];
        }"""
    )
    assert fits
    return prompt


def tap(page, what):
    """As a person would, and never as the second half of a double tap."""
    page.evaluate("lastTap = null")
    page.tap(what)


def sitting_down(visit, link, size=UPRIGHT):
    page = visit(link, size)
    page.tap("dialog button")
    page.wait_for_selector(".held:focus")
    return page


def test_one_person_finishes_a_game_by_keyboard(visit):
    rules = load_rules("full", SHORT | {"play.face_down": 2, "deal.hands": [2] * 4})
    with table_of(rules) as table:
        page, prompts = visit(table.links[0]), []
        assert "sum of their values" in page.inner_text("dialog[open]")
        page.keyboard.press("Escape")
        page.wait_for_selector(".held:focus")
        for key in ("ArrowRight", "Enter", "ArrowDown", "Enter"):
            page.keyboard.press(key)
        settled(page)
        assert saved()["rounds"][0]["moves"][0]["row"] == "red"
        assert "greedy played a card face down" in page.inner_text("#news")
        page.keyboard.press("u")
        settled(page)
        assert saved()["rounds"][0]["moves"] == []
        page.keyboard.press("h")
        page.wait_for_selector(".best:focus")
        best = re.match(r"Best is .*?to the (\w+) row", page.inner_text("#about"))
        while not page.is_visible(".outcome"):
            page.keyboard.press("Enter")
            prompts.append(settled(page))
        move = saved()["rounds"][0]["moves"][0]
        assert best[1] == move.get("row", move.get("follower"))
        assert sum("You scored" in each for each in prompts) == 2
        assert any("is a stray" in each for each in prompts)
        table.review()
        page.click("text=Review the game")
        assert table.evening.reviewed.verdict in page.inner_text("#result")


def test_two_people_play_an_evening_of_an_expansion_upright_and_sideways(visit):
    changes = {"deal.rounds": 1, "deal.opening": 40, "deal.hands": [1] * 4}
    rules, name = load_rules(EXAMPLES / "monasteries.toml", changes), "<b>Věra</b>"
    with table_of(rules, people=2, names=["Ann"]) as table:
        pages = [sitting_down(visit, table.links[0]), visit(table.links[1], SIDEWAYS)]
        pages[1].fill("#name", name)
        pages[1].tap("dialog button")
        pages[1].wait_for_selector("#players .name:has-text('Věra')")
        assert settled(pages[1]) == "Waiting for Ann."
        assert pages[1].is_hidden("#undo")
        for page in pages:
            tap(page, ".rows .card.new:has-text('robber') >> nth=0")
            assert page.inner_text("#about") == "robber: Each costs its taker 8 points."
            assert "robber Each costs its taker 8 points." in page.inner_text("#new-cards")
        claims = []
        while not (game := table.evening.session.game).over:
            settled(page := pages[game.seat])
            tap(page, "#choices button >> nth=-1")
            if game.phase == "move":
                row = ".rows button >> nth=0"  # so the second follower claims nothing
                claims.append(page.inner_text(row))
                tap(page, row)
            settled(page)
        takes, totals = saved()["rounds"][0]["takes"][:2], saved()["totals"]
        assert [int(each.split()[1]) for each in claims[:2]] == [
            sum(take["points"].values()) for take in takes
        ]
        pages[0].reload()
        for page, take in zip(pages, takes, strict=True):
            settled(page)
            assert page.locator(".take >> nth=0").locator(".card").count() == len(take["cards"])
            page.dblclick("text=Open the chests")
            settled(page)
            shown = page.locator(".sources output").all_inner_texts()
            assert shown == [*map(str, sorted(totals, reverse=True))]
            assert name in page.inner_text("#standings")
        tap(pages[0], "text=Play again")
        table.review()
        assert settled(pages[0]) == f"Waiting for {name}."
        settled(pages[1])
        assert "Your costliest move" in pages[1].inner_text("#lesson")
        assert sorted(pages[1].locator("#lesson .move").evaluate_all(LABELS)) == [
            "better",
            "played",
        ]
        tap(pages[1], "text=Play again")
        assert settled(pages[1]).startswith("Your turn")
        assert saved()["earlier"] == [totals]


def test_no_tap_is_lost_or_made_twice_by_a_slow_or_restarted_server(visit, monkeypatch):
    rules = load_rules("basic", {"deal.rounds": 2, "deal.hands": [1] * 4})
    go_on, advise_on = threading.Event(), server.advise_on
    monkeypatch.setattr(server, "advise_on", lambda *given: go_on.wait(60) and advise_on(*given))

    def own_moves():
        return [move["seat"] for move in saved()["rounds"][0]["moves"]].count(0)

    with table_of(rules) as table:
        page = sitting_down(visit, table.links[0], SIDEWAYS)
        for what in ("#hint", ".held >> nth=0", ".rows button >> nth=0"):
            tap(page, what)
        assert (page.inner_text("#prompt"), own_moves()) == ("Waiting for the table…", 0)
        go_on.set()
        settled(page)
        assert own_moves() == 1
        tap(page, "#undo")
        settled(page)
        tap(page, ".held >> nth=-1")
    page.wait_for_selector("#trouble:has-text('does not answer')")
    tap(page, ".rows button >> nth=0")
    with table_of(rules):
        settled(page)
        page.wait_for_selector("#trouble", state="hidden")
        assert own_moves() == 1
        for _ in range(2):  # since an undo across a scoring shows it again
            tap(page, ".held >> nth=0")
            page.dblclick(".rows button >> nth=0")
            assert settled(page).startswith("You scored")
            tap(page, "text=Next round")
            tap(page, "#undo")
            settled(page)
        hanging = "fetch = (_, { signal }) => new Promise((_, fail) => { signal.onabort = fail; })"
        impatient = "const { timeout } = AbortSignal; AbortSignal.timeout = () => timeout(9)"
        page.evaluate(f"() => {{ {hanging}; {impatient}; }}")
        page.wait_for_selector("#trouble:has-text('does not answer')")


def test_the_game_page(visit):
    rules = load_rules("full", SHORT | {"deal.hands": [2] * 4, "deal.opening": 30})
    (record,) = records_of(match_of(*["random"] * 5, rules=rules), 1)
    record["players"][0] = "</script><b>" + "long" * 12
    cardcassonne.replay(record=record, out="out", effort="quick", jobs=1)
    address, first = Path("out/report.html").resolve().as_uri(), record["rounds"][0]
    page, data = visit(address), data_of(Path("out/report.html").read_text("utf-8"))

    def cards(where):
        labels = page.eval_on_selector_all(f"{where} .card", "all => all.map(e => e.ariaLabel)")
        return sorted(
            each.split(",")[0].replace("dragon or fairy", "bonus-joker") for each in labels
        )

    def is_spoiled():
        return bool(re.search(" won, |decided|Round 2:", page.inner_text("body")))

    assert cards(".rows") == sorted(each["card"] for each in record["opening"])
    assert set(cards(".players")) == {"hidden card"}
    assert not is_spoiled()
    page.select_option("#eyes", "all")
    assert cards(".player.seat-1") == sorted(first["hands"][1])
    assert record["players"][0] in page.inner_text(".players")
    place, hidden = next((n, m) for n, m in enumerate(first["moves"], 1) if m.get("face") == "down")
    for _ in range(place):
        page.keyboard.press("ArrowRight")
    assert hidden["card"] in page.inner_text("#says")
    assert "(played)" in page.inner_text("#options")

    page.select_option("#eyes", str(seat := (hidden["seat"] + 1) % 5))
    assert "a card face down" in page.inner_text("#says")
    assert set(cards(f".player.seat-{hidden['seat']}") + cards(".rows .down")) == {"hidden card"}
    assert (page.inner_text("#options"), is_spoiled()) == ("", False)
    assert page.get_attribute("#chart polyline", "points").count(",") == place + 1
    page.focus("#eyes")
    for key in ("ArrowUp", "ArrowUp", "PageUp", "ArrowDown"):
        page.keyboard.press(key)
    page.goto(f"{address}?elsewhere")
    page.go_back()
    assert (page.input_value("#eyes"), page.inner_text("#where")) == (str(seat), "Round 1, scoring")
    for n, take in enumerate(first["takes"]):
        assert cards(f".take.seat-{n}") == sorted(take["cards"])
        assert int(page.inner_text(f".take.seat-{n} output")) == sum(take["points"].values())

    page.keyboard.press("End")
    assert is_spoiled()
    assert page.locator(".player output").all_inner_texts() == list(map(str, record["totals"]))
    own = [step for step in data["mistakes"] if data["frames"][step]["seat"] == seat]
    assert page.locator(".moment").count() == 1 + len(own)
    page.click(".moment")
    assert page.inner_text("#says").startswith("Deciding moment")
    page.select_option("#eyes", "all")
    assert page.locator(".moment").count() == 1 + len(data["mistakes"]) > 5
    page.click(".moment >> nth=1")
    assert page.inner_text("#where") == data["frames"][data["mistakes"][0]]["where"]
    assert sorted(page.locator(".move").evaluate_all(LABELS)) == ["better", "played"]
    for size in (UPRIGHT, SIDEWAYS):
        page.set_viewport_size(size)
        widths = "frames.map((_, at) => (go(at), document.documentElement.scrollWidth))"
        assert max(page.evaluate(widths)) <= size["width"]
