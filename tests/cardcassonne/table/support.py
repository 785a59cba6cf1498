"""Playing at the table, by typing and over HTTP on loopback."""

import http.client
import json
import re
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from typer.testing import CliRunner

from cardcassonne.console.commands import app
from cardcassonne.table import links, server
from cardcassonne.table.evening import Evening, Party
from tests.support import ROOT, match_of, study_of

QUICK = "--set deal.rounds=2 --effort quick --jobs 1"
SHORT = {"deal.rounds": 2, "deal.hands": [3] * 4}
STORED = ROOT / "tests" / "stored" / "table-1"


def played(line, *typing):
    result = CliRunner().invoke(
        app, line, "".join(f"{each}\n" for each in typing), catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def data_of(page, name="game"):
    return json.loads(re.search(rf"const {name} = (.*);\n", page)[1])


def saved(folder="out"):
    return json.loads(Path(folder, "game.json").read_text())


def evening_of(rules, people=1, folder="out", seed=987654321, names=()):
    """With one `greedy` rival."""
    rival = match_of("greedy", "random", rules=rules).lineup[0]
    party = Party(rules.for_players(people + 1), [*range(people)], {people: rival}, names, seed)
    return Evening(party, Path(folder))


@contextmanager
def table_of(rules, people=1, folder="out", **options):
    evening = evening_of(rules, people, folder, **options)
    with (
        links.listening("127.0.0.1", 0, Path(folder)) as listener,
        server.serving(evening, study_of(rules), listener) as table,
    ):

        def review():
            with table.at_the_next_end():
                evening.look_back(study_of(rules), True)

        base = f"http://127.0.0.1:{listener.getsockname()[1]}"
        yield SimpleNamespace(
            evening=evening,
            links=[f"{base}/{token}" for token in table.tokens.values()],
            tokens=table.tokens,
            review=review,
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
    """None if the seat is not asked."""
    now = state["screens"][-1]
    moves = [move for card in now.get("cards", {}).values() for move in card["moves"].values()]
    answers = moves or now.get("answers")
    return answers and {"turn": state["turn"], "choice": answers[0][0]}


def finish(*links):
    while "end" not in state_of(links[0])["screens"][-1]:
        for link in links:
            if answer := first_answer(state_of(link)):
                assert fetch(f"{link}/move", answer)[0] == 200
