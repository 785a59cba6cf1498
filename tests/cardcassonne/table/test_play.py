"""`play` in the terminal: one game, and an evening of them."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import cardcassonne
from cardcassonne import InputError, RunError, load_rules
from cardcassonne.console.commands import app
from cardcassonne.table.page.scenes import scenes
from reports.playtests.files import read_plays
from simulator.game.verification import read_record
from tests.cardcassonne.table.support import QUICK, STORED, data_of, evening_of, played, saved
from tests.support import BASIC, typed, write_plugin

SEEDED = f"--seed 0 {QUICK}"
ONE_ROUND = "--set deal.rounds=1 --effort quick --jobs 1"
TO_THE_END = ["1"] * 20


def test_play_shows_nothing_hidden_and_takes_typed_moves():
    line = f"play greedy --out out {SEEDED}"
    played(line)
    mine, theirs = saved()["rounds"][0]["hands"]
    card = next(name for name in mine if "joker" not in name)
    told = played(
        line,
        card,
        "99",
        "dance",
        "undo",
        f"{card.replace('-', ' ').upper()} to the Blue row",
        "hint",
    )
    assert all(
        words in told
        for words in ("Which row?", "Pick a number", "is no move", "nothing to undo", "Best is")
    )
    assert saved()["rounds"][0]["moves"][0] == {
        "seat": 0,
        "card": card,
        "row": "blue",
        "face": "down",
    }
    secret = set(theirs) - set(mine) - {each["card"] for each in saved()["opening"]}
    assert secret
    assert not [name for name in secret if name in told]
    played(line, "green follower", "f red")
    assert [move.get("follower") for move in saved()["rounds"][0]["moves"][2::2]] == ["green"]


def test_play_carries_on_and_undoes_as_if_nothing_had_happened():
    line = f"play random --rules full --game 1 --json {SEEDED} --out"
    whole = json.loads(played(f"{line} whole", *["1"] * 40))
    assert not json.loads(played(f"{line} out", "1", "1", "2", "undo", "1", "quit", "1"))[
        "finished"
    ]
    played(f"{line} out", "undo", "undo", "3", "undo", *["1"] * 5)
    assert json.loads(played(f"{line} out", *["1"] * 40)) | {"page": whole["page"]} == whole
    assert saved() == saved("whole") | {"undone": 4}
    assert whole["own_play"] + whole["rivals_play"] + whole["luck"] == pytest.approx(whole["lead"])
    page = data_of(Path("out/report.html").read_text("utf-8"))
    erring = [page["frames"][step]["seat"] for step in page["mistakes"]]
    assert erring.count(whole["seat"]) == len(whole["mistakes"]) > 0
    assert "you" in typed("replay --record out/game.json")


def test_strays_are_asked_about_and_have_hints():
    line = f"play random --rules full --set play.face_down=6 --out out {SEEDED}"
    told = played(line, *["1"] * 7, "hint", "red", "keep")
    stray = re.search(r"Your (\S+) is a stray", told)[1]
    assert re.search(r"Best is (cashing|keeping) it", told)
    assert "Type cash or keep." in told
    assert re.search(r"cash it: 10 points\n +keep it: \d+ points? now", told)
    assert saved()["pending"] == [0]
    played(line, *["keep"] * 9, "1")
    take = saved()["rounds"][0]["takes"][0]
    assert (stray in take["cards"], take["cashed"]) == (True, [])


def test_a_stray_key_or_byte_is_no_move():
    typing = b"\x1b[3~\n\xff\n3~\n-3\n\x1b[Ar2 b\nf\xe9 r\n\x00\nf g\n"
    told = (
        CliRunner()
        .invoke(app, "play random --out out --seed 0", typing, catch_exceptions=False)
        .stdout
    )
    assert told.count("Type it again") == 5
    assert saved()["rounds"][0]["moves"][::2] == [{"seat": 0, "follower": "green"}]


def test_a_first_game_explains_itself_and_asks_only_real_choices():
    dragons = "--set deck.bonus_jokers=30"
    told = played(f"play random {dragons} --out out {SEEDED}", "hint", "dragon or fairy r", "rules")
    assert all(
        words in told for words in ("Follower: It claims", "30 for 4", "You played dragon or")
    )
    assert re.search(r"\n  yellow +\d+ point.*\n  red +\d+ point", told)
    assert "bonus-joker" not in told
    plain = "--set deck.bonus_jokers=0 --set deck.animal_jokers=0 --set deck.city_jokers=0"
    told = played(f"play random {plain} --out plain {SEEDED}", "f r", *["1"] * 5)
    assert "Round 2 of 2" in told
    assert [move["seat"] for move in saved("plain")["rounds"][0]["moves"]].count(0) == 7


def test_a_saved_game_is_never_overwritten():
    played("play random --out out", "1")
    for other in ("random --seed 0", "greedy", "random --rules full", "random --game 1"):
        with pytest.raises(InputError, match="other players, rules or deals"):
            played(f"play {other} --out out", "1")
    broken = Path("out/game.json").read_text().replace('"seat": 1', '"seat": 0')
    Path("out/game.json").write_text(broken)
    with pytest.raises(InputError, match=r"Round 1, move 2.*Move the file away"):
        played("play random --out out", "1")
    assert Path("out/game.json").read_text() == broken


def test_a_stored_game_carries_on():
    played("play greedy --out out")
    shutil.copy(STORED / "game.json", "out")
    assert "Round 2 of 10" in played("play greedy --out out")
    assert saved()["rounds"] == read_record(STORED / "game.json")["rounds"]


def test_a_stored_game_that_is_over_is_kept_with_its_old_page():
    stored = STORED.with_name("release-3") / "play"
    Path(shutil.copytree(stored, "out"), "report.html").write_text("An earlier page")
    assert "easy won, with 37 points to 0." in played(f"play easy {ONE_ROUND} --out out")
    assert read_record(Path("out/games/1/record.json")) == read_record(stored / "game.json")
    assert Path("out/earlier/1/report.html").read_text() == "An earlier page"


def test_without_a_seed_each_deal_is_a_secret_that_only_its_owner_can_read():
    told = [played(f"play random --out {out} --json", "1") for out in ("one", "two")]
    one, two = saved("one"), saved("two")
    (usual,) = cardcassonne.replay(["random", "random"])
    assert len({str(each["opening"]) for each in (one, two, usual)}) == 3
    assert json.loads(told[0])["seed"] is one["seed"] is None
    assert len(bytes.fromhex(one["secret"])) == 32
    if os.name != "nt":
        readable = [each for each in Path("one").iterdir() if each.stat().st_mode & 0o077]
        text = " ".join([told[0], *(each.read_text() for each in readable)])
        assert not any(it in text for it in (one["secret"], *one["rounds"][0]["hands"][1]))
    played("play random --out one")
    assert saved("one") == one
    played("play random --out seeded --seed 0")
    assert saved("seeded")["opening"] == usual["opening"]


def test_an_evening_moves_the_first_seat_on_and_keeps_every_game():
    line = f"play greedy random --name Věra {ONE_ROUND} --out out"
    answers = iter(["yes", "no"])

    def typing(_):
        return next(answers) if "totals" in saved() else "1"

    told = played(line, *TO_THE_END)
    assert all(words in told for words in ("Věra", "Persons", "Standings after 1 game"))
    first_page = Path("out/games/1/report.html").read_bytes()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("builtins.input", typing)
        summary = json.loads(played(f"{line} --json".replace("--name Věra", "")))
    games = [read_record(Path(f"out/games/{n}/record.json")) for n in (1, 2, 3)]
    assert [each["players"][each["lineup"][0]] for each in games] == ["Věra", "greedy", "random"]
    assert len({str(each["opening"]) for each in games}) == 3
    (own,) = (each for each in summary["standings"] if each["player"] == "Věra")
    assert own["points"] == sum(each["totals"][each["you"]] for each in games)
    assert sum(each["wins"] for each in summary["standings"]) == pytest.approx(3, abs=0.02)
    assert Path("out/games/1/report.html").read_bytes() == first_page
    assert Path("out/report.html").read_bytes() == Path("out/games/3/report.html").read_bytes()
    assert sorted(each.scores for each in read_plays([Path("out")], BASIC).plays) == sorted(
        each["totals"] for each in games
    )
    played("play random --out out")
    assert "earlier" not in saved()
    assert len(read_plays([Path("out")], BASIC).plays) == 3


def test_an_opponent_that_fails_is_named_and_loses_no_move():
    path = write_plugin("@strategy(interpreted=True)\ndef mine(view):\n    return 1 // view.round")
    with pytest.raises(RunError, match=r"mine failed: .*line \d.*saved"):
        played(f"play mine --plugin {path} --out out", "1")
    assert len(saved()["rounds"][0]["moves"]) == 1


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("replay", "players or --record"),
        ("replay random random --count 2 --out out", "one game"),
        ("replay --record none.json", "Cannot read"),
        (f"replay --record {(STORED / 'record.json').as_posix()} --rules full", "rules of its own"),
        ("play random random random random random", "1 to 4 opponents"),
        ("play human random", "Add --web"),
        ("play random --port 0", "Add --web"),
        ("play random --web --port 70000", "--port must be"),
        ("play random --name Ann --name Ben", "more names than people"),
        ("play random --name RANDOM", "Two players are called"),
        ("play random --name=", "A name has 1 to 20"),
        ("play random --name \x1b[31m", "printable"),
        ("advise none.toml", "Cannot read"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing(line, named):
    with pytest.raises(InputError, match=named):
        typed(line)
    assert not list(Path().iterdir())


def test_the_news_are_all_that_happened_since_the_last_answer():
    changes = {"deal.hands": [2] * 4, "deal.rounds": 4, "play.face_down": 2}
    session = evening_of(load_rules("full", changes)).session
    told = [scene.says for scene in session.news(0)]
    while not session.game.over:
        session.choose(session.game.legal_moves()[-1])
        told += [scene.says for scene in session.news(0)]
    assert told == [scene.says for scene in scenes(session.game)]
    assert saved() == session.game.record()
