"""`play --web` and the game page: the server's responses, and whole games in a browser."""

import http.client
import json
import os
import re
import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

import cardcassonne
from cardcassonne import InputError, RunError, load_rules
from cardcassonne.table import links, server
from cardcassonne.table.review import BUDGETS, reviewed
from cardcassonne.table.session import Session
from reports.experiments.budgets import EFFORTS
from reports.playtests.files import read_plays
from simulator.game.position import Position
from strategies.lookahead.review import Budget
from tests.support import EXAMPLES, match_of, records_of, study_of, typed, wait_until, write_plugin

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
SHORT = {"deal.rounds": 2, "deal.hands": [3] * 4}
SEED = 987654321


@pytest.fixture(autouse=True)
def brief_analyses(monkeypatch):
    monkeypatch.setitem(BUDGETS, "quick", Budget(30, 20))
    monkeypatch.setitem(EFFORTS, "quick", EFFORTS["quick"]._replace(advice_rounds=300))


@contextmanager
def table_of(rules, humans=1, folder=".", seed=SEED):
    """Served on loopback, with one `greedy` rival."""
    match = match_of(*["random"] * humans, "greedy", rules=rules, seed=seed)
    session, study = Session(match, 0, range(humans), Path(folder, "game.json")), study_of(rules)
    with (
        links.listening("127.0.0.1", 0) as listener,
        server.serving(session, study, listener) as table,
    ):
        base = f"http://127.0.0.1:{listener.getsockname()[1]}"
        yield SimpleNamespace(
            session=session,
            links=[f"{base}/{token}" for token in table.tokens.values()],
            tokens=table.tokens,
            review=lambda: setattr(table, "reviewed", reviewed(study, session.game)),
        )


def fetch(link, body=None, **headers):
    """The status and the text. With a body, it is a POST."""
    parts = urlsplit(link)
    connection = http.client.HTTPConnection(parts.hostname, parts.port, timeout=240)
    sent = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", parts.path, sent, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def state_of(link):
    return json.loads(fetch(f"{link}/state")[1])


def first_answer(state):
    now = state["now"]
    moves = [move for card in now.get("cards", {}).values() for move in card["moves"].values()]
    return {"number": state["number"], "choice": (moves or now["answers"])[0][0]}


def saved():
    return json.loads(Path("game.json").read_text())


def test_games_that_differ_in_hidden_cards_give_a_seat_the_same_responses(monkeypatch):
    """Seat 2 hides another card in each, which nobody claims, and the seeds and piles differ."""
    rules = load_rules("full", SHORT | {"deal.opening": 1})
    card = rules.card_names.index
    mine, shuffled, heard = ["red-1", "red-2", "blue-city"], Position.shuffled, []
    for hidden, seed in (("green-3", 111111), ("city-joker", 222222)):
        first = [*mine, hidden, "blue-1", "blue-1", "red-animal", "red-animal", "red-3"]
        later = [f"yellow-{n}" for n in (1, 2, 3)] + [hidden] * 2 + ["blue-2"] * 4

        def stacked(*arguments, cards=("red-city", *first, *later)):
            (position := shuffled(*arguments)).stack([*map(card, cards)], [1])
            return position

        monkeypatch.setattr(Position, "shuffled", stacked)
        script = {
            0: iter([("red-1", 1), ("follower", 1), ("red-2", 1), ("blue-city", 3)]),
            1: iter([(hidden, 2), ("follower", 3), ("blue-1", 3), ("blue-1", 3)]),
        }
        heard.append(told := [])
        with table_of(rules, 2, str(seed), seed) as table:
            game, link = lambda: table.session.game, table.links[0]
            while True:
                number = {"number": table.session.number}
                told += [fetch(link + part) for part in ("", "/state", "/review")]
                told += [fetch(f"{link}/{action}", number) for action in ("hint", "undo")]
                for name in ("green-3", "city-joker", "yellow-city"):
                    told.append(fetch(f"{link}/move", number | {"choice": card(name) * 4 + 2}))
                if game().position.table.round:
                    break
                seat, move = game().seat, game().legal_moves()[0]
                if game().phase == "move":
                    name, row = next(script[seat])
                    move = card(name) * 4 + row
                answer = fetch(f"{table.links[seat]}/move", number | {"choice": move})
                assert answer[0] == 200
                told += [answer] * (seat == 0)
            everything = " ".join(text for _, text in told)
            assert not any(each in everything for each in (str(seed), *table.tokens.values()))
    assert heard[0] == heard[1]
    assert all(words in everything for words in ("Best is", "The takes score", "not your turn"))
    assert '"chest":' not in everything


def test_strangers_and_bad_requests_are_refused(monkeypatch):
    def interface(address, family=socket.AF_INET):
        return [SimpleNamespace(family=family, address=address)]

    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "10.1.2.3", "eth0": "169.254.1.1"}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {k: interface(v) for k, v in found.items()})
    monkeypatch.setattr(psutil, "net_if_stats", dict)
    assert links.addresses("0.0.0.0") == ["10.1.2.3", "172.17.0.1"]
    monkeypatch.setattr(server, "addresses", lambda _: links.addresses("0.0.0.0"))
    with table_of(load_rules()) as table:
        (link,), before = table.links, saved()
        answer, wrong = first_answer(state_of(link)), link[:-1] + "x"
        assert fetch(link, Host="10.1.2.3:8130")[0] == fetch(f"{link}/", Host="localhost")[0] == 200
        assert fetch(f"{link}/move", answer, Host="rebound.example")[0] == 400
        strangers = [wrong, f"{wrong}/state", f"{wrong}/review", link[:-32], link[:-32] + "%ff"]
        assert (
            {fetch(each)[0] for each in strangers} == {fetch(f"{wrong}/move", answer)[0]} == {403}
        )
        bodies = ["", "[", b"\xff", answer | {"choice": "1"}, answer | {"choice": 10**30}]
        assert {fetch(f"{link}/move", each)[0] for each in bodies} == {400}
        assert fetch(f"{link}/move", answer | {"padding": "x" * 2000})[0] == 413
        assert fetch(f"{link}/move", iter([b" " * 600] * 3))[0] == 413  # in chunks, with no length
        assert saved() == before
        with pytest.raises(InputError, match=r"^Port \d+ is in use: choose another with --port.$"):
            typed(f"play random --web --no-browser --port {urlsplit(link).port} --out out")
    assert not Path("out").exists()


def test_nothing_is_lost_or_repeated_by_twin_requests_or_a_restart():
    rules = load_rules("full", SHORT | {"play.face_down": 3})
    with table_of(rules) as table, ThreadPoolExecutor(4) as pool:
        (link,) = table.links
        answer = first_answer(state_of(link))
        twins = pool.map(lambda _: fetch(f"{link}/move", answer)[0], range(4))
        assert sorted(twins) == [200, 409, 409, 409]
        assert len(saved()["rounds"][0]["moves"]) == 2
        undo = {"number": state_of(link)["number"]}
        assert [fetch(f"{link}/undo", undo)[0] for _ in range(2)] == [200, 409]
        assert fetch(f"{link}/move", answer)[0] == 409
        while not table.session.history.record().get("pending") or not saved()["pending"][1:]:
            acknowledged = json.loads(fetch(f"{link}/move", first_answer(state_of(link)))[1])
        shutil.copytree(".", "killed")  # as the folder is while the server runs
    with table_of(rules, folder="killed") as again:
        assert again.tokens == table.tokens
        assert state_of(again.links[0]) | {"number": 0} == acknowledged | {"number": 0}
    assert table.tokens[0] not in Path("game.json").read_text()
    assert os.name == "nt" or Path(links.TOKENS).stat().st_mode & 0o077 == 0
    Path("game.json").unlink()
    with table_of(rules) as other:
        assert other.tokens != table.tokens


def run_with_a_visitor(monkeypatch, line, visit):
    """The real command, whose browser is a function of the link. Ctrl-C follows it."""
    ended = threading.Event()

    def browser(link):
        try:
            visit(link)
        finally:
            wait_until(lambda: ended.is_set() or signal.getsignal(signal.SIGTERM) != before)
            ended.is_set() or signal.raise_signal(signal.SIGINT)

    before = signal.getsignal(signal.SIGTERM)
    monkeypatch.setattr(server.webbrowser, "open", browser)
    try:
        return typed(f"{line} --web --port 0 --out out --effort quick --jobs 1")
    finally:
        ended.set()


def test_the_command_serves_a_game_and_its_review_until_ctrl_c(monkeypatch):
    told = run_with_a_visitor(monkeypatch, "play random HUMAN --game 1", state_of)
    assert len({*re.findall(r"Seat \d \(\w+\): http://127.0.0.1:\d+/(\w{32})\n", told)}) == 2
    assert "Run the same command to carry on" in told
    record, pages = json.loads(Path("out/game.json").read_text()), []
    assert [record["lineup"][seat] for seat in record["humans"]] == [2, 0]
    shutil.rmtree("out")

    def finish(link):
        while not (state := state_of(link))["over"]:
            fetch(f"{link}/move", first_answer(state))
        wait_until(lambda: state_of(link)["review"])
        pages.append(fetch(f"{link}/review")[1])

    line = f"play random --set deal.rounds=1 --seed {SEED} --json"
    assert json.loads(run_with_a_visitor(monkeypatch, line, finish))["finished"]
    assert pages == [Path("out/report.html").read_text("utf-8")]
    assert str(SEED) not in pages[0]


def test_a_rival_that_fails_is_explained_in_the_terminal_alone(monkeypatch):
    path = write_plugin(
        "@strategy(interpreted=True)\ndef mine(view):\n    raise Exception('my cards')"
    )
    answers = []

    def visit(link):
        answers.append(fetch(f"{link}/move", first_answer(state_of(link))))
        wait_until(lambda: not Path("out", "unfinished.log").exists())

    with pytest.raises(RunError, match="my cards"):
        run_with_a_visitor(monkeypatch, f"play mine --plugin {path}", visit)
    wait_until(lambda: answers)
    assert answers == [(503, server.STOPPED)]
    assert len(json.loads(Path("out/game.json").read_text())["rounds"][0]["moves"]) == 1


@pytest.fixture(scope="module")
def phone():
    if not CHROMIUM:
        pytest.skip("no browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield browser.new_context(viewport={"width": 320, "height": 568}, has_touch=True)


@pytest.fixture
def visit(phone):
    """Opens an address on a phone of 320 pixels. No page may fail, or load from elsewhere."""
    trouble = []
    with ExitStack() as cleanup:

        def opened(address):
            page = phone.new_page()
            cleanup.callback(page.close)
            page.set_default_timeout(120_000)
            page.on("request", lambda each: each.url.startswith(address) or trouble.append(each))
            page.on("pageerror", trouble.append)
            page.goto(address)
            return page

        yield opened
    assert trouble == []


def settled(page):
    """The prompt, once the server has answered. Nothing may stick out sideways."""
    prompt, width = page.evaluate(
        """async () => {
            while (!state || sending) await new Promise((done) => setTimeout(done, 5));
            const all = [document.documentElement, document.querySelector("main")];
            return [byId("prompt").textContent, Math.max(...all.map((each) => each.scrollWidth))];
        }"""
    )
    assert width <= 320
    return prompt


def test_one_human_finishes_a_game_by_keyboard(visit):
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
        assert "Seat 2 (greedy) plays a card face down" in page.inner_text("#news")
        page.keyboard.press("u")
        settled(page)
        assert saved()["rounds"][0]["moves"] == []
        page.keyboard.press("h")
        settled(page)
        best = re.match(r"Best is (\S+) .*?to the (\w+) row", page.inner_text("#advice"))
        while not table.session.game.over or "chests opened" not in prompts[-1]:
            page.keyboard.press("Enter")
            prompts.append(settled(page))
        move = saved()["rounds"][0]["moves"][0]
        assert best[2] == move.get("row", move.get("follower"))
        assert sum("The round is over" in each for each in prompts) == 2
        assert any("is a stray" in each for each in prompts)
        table.review()
        page.wait_for_selector("#choices a:focus")
        assert "You ended" in page.inner_text("#sums")
        page.keyboard.press("Enter")
        assert "Seat 1 (random) ended" in page.inner_text("#breakdown")


def test_two_humans_finish_an_expansion_by_tapping(visit):
    rules = load_rules(
        EXAMPLES / "monasteries.toml",
        SHORT | {"deal.rounds": 1, "deal.opening": 40, "deal.hands": [1] * 4},
    )
    with table_of(rules, humans=2) as table:
        pages, claims = [visit(link) for link in table.links], []
        for page in pages:
            assert "Each costs 8 points" in page.inner_text("dialog[open]")
            page.tap("dialog button")
        assert settled(pages[1]) == "Waiting for Seat 1 (random#1)."
        assert pages[1].is_hidden("#undo")
        while not (game := table.session.game).over:
            page = pages[game.seat]
            page.evaluate("ask('state').then(receive)")  # rather than wait for the next poll
            page.tap("#choices button >> nth=-1")
            if game.phase == "move":
                if not game.choices[1:]:
                    claims.append(page.inner_text(f"#rows button >> nth={game.seat}"))
                page.dblclick(f"#rows button >> nth={0 if game.choices[1:] else game.seat}")
            settled(page)
        takes = saved()["rounds"][0]["takes"][:2]
        assert [int(each.split()[1]) for each in claims] == [
            sum(t["points"].values()) for t in takes
        ]
        pages[0].reload()
        for page in pages:
            page.tap("text=Open the chests")
            assert page.locator(".player output").all_inner_texts() == [
                *map(str, saved()["totals"])
            ]
        assert saved()["humans"] == [0, 1]
    (play,) = read_plays([Path()], rules).plays
    assert list(play.scores) == saved()["totals"]


def test_the_game_page(visit):
    rules = load_rules("full", SHORT | {"deal.hands": [2] * 4, "deal.opening": 30})
    (record,) = records_of(match_of(*["random"] * 5, rules=rules), 1)
    record["players"][0] = "</script><b>" + "long" * 12
    cardcassonne.replay(record=record, out="out", effort="quick", jobs=1)
    address, first = Path("out/report.html").resolve().as_uri(), record["rounds"][0]
    page = visit(address)

    def cards(where):
        labels = page.eval_on_selector_all(f"{where} .card", "all => all.map(e => e.ariaLabel)")
        return sorted(
            each.split(",")[0].replace("dragon or fairy", "bonus-joker") for each in labels
        )

    assert cards("#rows") == sorted(each["card"] for each in record["opening"])
    assert cards(".player.seat-1") == sorted(first["hands"][1])
    assert record["players"][0] in page.inner_text("#seats")
    mistakes = page.locator("#breakdown td:nth-child(2)").all_inner_texts()
    assert page.locator("#more li").count() == sum(map(int, mistakes)) > 5
    place, hidden = next((n, m) for n, m in enumerate(first["moves"], 1) if m.get("face") == "down")
    for _ in range(place):
        page.keyboard.press("ArrowRight")
    assert hidden["card"] in page.inner_text("#says")
    assert "(played)" in page.inner_text("#detail")

    page.select_option("#eyes", seat := str((hidden["seat"] + 1) % 5))
    assert "a card face down" in page.inner_text("#says")
    assert set(cards(f".player.seat-{hidden['seat']}") + cards("#rows .down")) == {"hidden card"}
    assert cards("#detail") == []
    assert not re.search("and wins|Luck and skill|go from|Round 2:", page.inner_text("body"))
    assert page.get_attribute("#chart polyline", "points").count(",") == place + 1
    page.focus("#eyes")
    for key in ("ArrowUp", "ArrowUp", "PageUp", "ArrowDown"):
        page.keyboard.press(key)
    page.goto(f"{address}?elsewhere")
    page.go_back()
    assert (page.input_value("#eyes"), page.inner_text("#where")) == (seat, "Round 1, scoring")
    scored = [int(each) for each in page.locator(".sum th:last-child").all_inner_texts()]
    assert scored == [sum(take["points"].values()) for take in first["takes"]]
    assert "Points for a herd" in page.inner_text("#tables")

    page.keyboard.press("End")
    assert page.locator(".player output").all_inner_texts() == list(map(str, record["totals"]))
    page.select_option("#eyes", "")
    page.click("#chart .moment")
    assert page.inner_text("#says") in page.inner_text("#moments li")
    page.evaluate("scrollTo(0, 0)")
    assert page.evaluate("byId('verdict').getBoundingClientRect().bottom") < 568
    widths = "frames.map((_, at) => (go(at), document.documentElement.scrollWidth))"
    assert max(page.evaluate(widths)) <= 320
