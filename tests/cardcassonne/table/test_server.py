"""`play --web`: the server's responses."""

import io
import json
import os
import re
import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
import segno

from cardcassonne import InputError, RunError, load_rules
from cardcassonne.table import links, server
from simulator.engine.cards import FOLLOWER, ROWS
from simulator.game.position import Position
from tests.cardcassonne.table.support import (
    SHORT,
    fetch,
    finish,
    first_answer,
    saved,
    state_of,
    table_of,
)
from tests.support import typed, wait_until, write_plugin

SEED = 987654321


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
        with table_of(rules, 2, str(seed), seed=seed) as table:
            game, link = lambda: table.evening.session.game, table.links[0]
            while True:
                turn = {"turn": table.evening.session.turn}
                told += [fetch(link + part) for part in ("", "/state", "/review")]
                told += [fetch(f"{link}/{action}", turn) for action in ("hint", "undo")]
                for name in ("green-3", "city-joker", "yellow-city"):
                    told.append(fetch(f"{link}/move", turn | {"choice": card(name) * 4 + 2}))
                if game().position.table.round:
                    break
                seat, move = game().seat, game().legal_moves()[0]
                if game().phase == "move":
                    name, row = next(script[seat])
                    move = card(name) * 4 + row
                answer = fetch(f"{table.links[seat]}/move", turn | {"choice": move})
                assert answer[0] == 200
                told += [answer] * (seat == 0)
            everything = " ".join(text for _, text in told)
            assert not any(each in everything for each in (str(seed), *table.tokens.values()))
    assert heard[0] == heard[1]
    assert all(
        words in everything for words in ("Best is", "The takes were scored", "not your turn")
    )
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
            typed(f"play random --web --no-browser --port {urlsplit(link).port} --out new")
    assert not Path("new").exists()


def test_nothing_is_lost_or_repeated_by_twin_requests_or_a_restart():
    rules = load_rules("full", SHORT | {"play.face_down": 3})
    with table_of(rules) as table, ThreadPoolExecutor(4) as pool:
        (link,) = table.links
        answer = first_answer(state_of(link))
        twins = pool.map(lambda _: fetch(f"{link}/move", answer)[0], range(4))
        assert sorted(twins) == [200, 409, 409, 409]
        assert len(saved()["rounds"][0]["moves"]) == 2
        undo = {"turn": state_of(link)["turn"]}
        assert [fetch(f"{link}/undo", undo)[0] for _ in range(2)] == [200, 409]
        assert fetch(f"{link}/move", answer)[0] == 409
        while not saved().get("pending", [])[1:]:
            acknowledged = json.loads(fetch(f"{link}/move", first_answer(state_of(link)))[1])
        shutil.copytree("out", "killed")  # as the folder is while the server runs
    with table_of(rules, folder="killed") as again:
        assert again.links == table.links
        assert state_of(link) == acknowledged
        assert fetch(f"{link}/move", answer)[0] == 409
    assert table.tokens[0] not in Path("out/game.json").read_text()
    assert os.name == "nt" or Path("out", links.TOKENS).stat().st_mode & 0o077 == 0
    Path("out/game.json").unlink()
    with table_of(rules) as other:
        assert other.tokens != table.tokens


def test_the_next_game_keeps_the_links_and_takes_no_move_meant_for_the_last():
    rules = load_rules("basic", {"deal.rounds": 1, "deal.hands": [2] * 4})

    def who(link):
        now = state_of(link)["screens"][-1]
        return now["seat"], now["names"][now["seat"]]

    with table_of(rules, people=2, seed=None, names=["Ann"]) as table:
        ann, ben = table.links
        assert fetch(f"{ben}/name", {"turn": "", "name": "ann"})[0] == 400
        assert fetch(f"{ben}/name", {"turn": "", "name": " Ben "})[0] == 200
        assert fetch(f"{ann}/again", {"turn": state_of(ann)["turn"]})[0] == 404
        opening = {"turn": state_of(ann)["turn"], "choice": FOLLOWER * ROWS}
        finish(ann, ben)
        again = {"turn": state_of(ann)["turn"]}
        assert fetch(f"{ann}/again", again)[0] == 425
        table.review()
        assert [fetch(f"{each}/again", again)[0] for each in (ann, ben)] == [200, 409]
        assert (who(ann), who(ben)) == ((2, "Ann"), (0, "Ben"))
        assert "verdict" in state_of(ben)["screens"][-2]["end"]["review"]
        assert fetch(f"{ben}/move", opening)[0] == 409
    with table_of(rules, people=2, seed=None):
        assert (who(ann), who(ben)) == ((2, "Ann"), (0, "Ben"))
        assert fetch(f"{ben}/move", opening)[0] == 409
        assert saved()["rounds"][0]["moves"] == []


def run_with_a_visitor(monkeypatch, line, visit):
    """The real command, whose browser is a function of the link. Ctrl-C follows it."""
    ended = threading.Event()

    def browser(address):
        try:
            opener = Path(url2pathname(urlsplit(address).path))
            assert os.name == "nt" or opener.stat().st_mode & 0o077 == 0
            visit(re.search('url=(.*)"', opener.read_text())[1])
        finally:
            wait_until(lambda: ended.is_set() or signal.getsignal(signal.SIGTERM) != before)
            ended.is_set() or signal.raise_signal(signal.SIGINT)

    before = signal.getsignal(signal.SIGTERM)
    monkeypatch.setattr(links.webbrowser, "open", browser)
    try:
        return typed(f"{line} --web --port 0 --out out --effort quick --jobs 1")
    finally:
        ended.set()


def test_the_command_serves_a_game_and_its_review_until_ctrl_c(monkeypatch):
    told = run_with_a_visitor(monkeypatch, "play random HUMAN --game 1 --name Ann", state_of)
    found = dict(re.findall(r"Seat \d \((\w+)\): (http://127.0.0.1:\d+/\w{32})\n", told))
    assert (list(found), len({*found.values()})) == (["Ann", "Guest"], 2)
    segno.make(found["Guest"]).terminal(code := io.StringIO(), border=2, compact=True)
    assert code.getvalue() in told
    assert "Run the same command to carry on" in told
    record, pages = json.loads(Path("out/game.json").read_text()), []
    assert [record["lineup"][seat] for seat in record["humans"]] == [2, 0]
    shutil.rmtree("out")

    def visit(link):
        finish(link)
        wait_until(lambda: state_of(link)["screens"][-1]["end"]["review"])
        pages.append(fetch(f"{link}/review")[1])

    line = f"play random --set deal.rounds=1 --seed {SEED} --json"
    assert json.loads(run_with_a_visitor(monkeypatch, line, visit))["finished"]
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
