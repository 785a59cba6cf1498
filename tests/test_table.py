"""`replay --out`, `advise` and `play`, as their users meet them."""

import json
import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import cardcassonne
from cardcassonne import InputError, RunError, load_rules
from cardcassonne.cli import app
from reports.commands.replay import BUDGETS, reviewed, rollout_player, sample_page
from reports.output.game.reasons import cost, mark, verdict_on
from reports.output.game.scenes import scenes
from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, ROWS
from simulator.game.position_file import parse_observation
from simulator.game.reconstruction import position_of
from simulator.game.verification import read_record, verified
from strategies.lookahead.move_values import NOTHING, Analysis
from strategies.lookahead.review import Budget, _annotate, review
from tests.support import BASIC, EXAMPLES, ROOT, match_of, records_of, study_of, typed, write_plugin
from tests.test_analysis import LAST_MOVE, LEARNED

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
SHORT = "--set deal.rounds=2 --effort quick --jobs 1"
STORED = ROOT / "tests" / "stored" / "table-1"


@pytest.fixture(autouse=True)
def brief_reviews(monkeypatch):
    monkeypatch.setitem(BUDGETS, "quick", Budget(100, 60))


def played(line, *typing):
    result = CliRunner().invoke(
        app, line, "".join(f"{each}\n" for each in typing), catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def data_of(page):
    return json.loads(re.search(r"const game = (.*);\n", page)[1])


def saved(folder="out"):
    return json.loads(Path(folder, "game.json").read_text())


@pytest.mark.parametrize(
    "changes",
    [
        {"scoring.person_multiplier": 2, "scoring.person_cap": 11, "scoring.catch_up": 4},
        {"scoring.herds": "all", "deal.head_starts": [[], [5], [], []], "play.clear_rows": True},
    ],
)
def test_the_arithmetic_of_each_take_is_true_and_adds_up(changes):
    for record in records_of(
        match_of("balanced", "random", "greedy", rules=load_rules("full", changes)), 5
    ):
        game = verified(record, BASIC)
        totals = game.start.table.scores.tolist()
        for scene in scenes(game):
            for seat, lines in enumerate(scene.sums):
                for text, points in lines:
                    totals[seat] += points
                    if sum_ := re.search(r": ([\d (+)]+ × \d+)(, capped)?$", text):
                        due = eval(sum_[1].replace("×", "*"))
                        assert points == 11 < due if sum_[2] else points == due
                    assert not text.startswith("Catch-up") or points == 4
            assert totals == scene.position.table.scores.tolist()
        assert totals == record["totals"]


def test_a_review_marks_bad_play_and_splits_the_lead():
    rules = load_rules("basic", {"deal.rounds": 3})
    (record,) = records_of(match_of("random", "learned", rules=rules), 1)
    found = reviewed(study_of(rules), verified(record, rules))
    wild, sound = (found.review.breakdown(seat, record["totals"]) for seat in range(2))
    assert wild.mistakes > sound.mistakes
    assert wild.own_play.high < 0
    assert sound.own_play == wild.rivals_play == (0, 0, 0)
    assert wild.lead == record["totals"][0] - record["totals"][1]
    assert sound.rivals_play == pytest.approx(wild.own_play.times(-1))
    assert wild.luck == pytest.approx(sound.luck.times(-1))
    frames = data_of(found.page)["frames"]
    assert len(frames) == 3 * (14 + 2) + 1
    assert all(sum(frame["chances"]) == pytest.approx(1, abs=0.01) for frame in frames)
    assert frames[-1]["chances"] == [0, 1]
    assert (
        sum(bool(frame.get("advice", {}).get("mark")) for frame in frames)
        == wild.mistakes + sound.mistakes
    )


def test_between_learned_players_the_lead_is_all_luck():
    rules = load_rules("full", {"deal.rounds": 2, "play.face_down": 3})
    (record,) = records_of(match_of("learned", "learned", rules=rules), 1)
    game = verified(record, rules)
    found = review(game.start, game.choices, LEARNED, Budget(1, 1), 1)
    assert any(take["cashed"] for each in record["rounds"] for take in each["takes"])
    _, own, rivals, luck, lead = found.breakdown(0, record["totals"])
    assert (own, rivals, luck) == ((0, 0, 0), (0, 0, 0), (lead, lead, lead))


def test_throwing_a_win_away_is_a_blunder_however_few_the_points():
    """Seat 1 has 111. Yellow ties with it, and green ends two points short."""
    position = position_of(parse_observation(LAST_MOVE.format(rival=111), BASIC))
    green = FOLLOWER * ROWS + COLOUR_NAMES.index("green")
    verdict = _annotate(Analysis(position.view(), 0, LEARNED), green, Budget(1, 1), None)
    assert (mark(verdict), cost(verdict)) == ("Blunder", "That cost 2.0 points and 50 wins in 100.")
    assert verdict_on(position, verdict).endswith("and won 50 more games in 100.")
    gamble = verdict.played._replace(points_lost=NOTHING.plus(9), wins_lost=NOTHING.plus(-0.2))
    assert mark(verdict._replace(played=gamble)) == ""


def test_a_record_gives_the_page_that_its_game_gave():
    line = typed(f"replay greedy random --rules full --game 3 --json --out one {SHORT}")
    Path("games.jsonl").write_text(typed("replay random random --json") + line)
    told = typed("replay --record games.jsonl --game 3 --out other --effort quick")
    one, other = (
        data_of(Path(each, "report.html").read_text("utf-8")) for each in ("one", "other")
    )
    assert one == other
    assert told.startswith("Game 3. In seat order: random, greedy.")
    assert json.loads(Path("one/record.json").read_text()) == json.loads(line)


def test_a_report_has_a_sample_game():
    study = study_of(load_rules("basic", {"deal.rounds": 1}), sizes=[2])
    assert data_of(sample_page(study))["names"] == ["learned#1", "learned#2"]


@pytest.mark.skipif(not CHROMIUM, reason="no browser")
def test_the_page_in_a_browser():
    from playwright.sync_api import sync_playwright

    (record,) = records_of(
        match_of(*["random"] * 5, rules=load_rules("full", {"deal.rounds": 2})), 1
    )
    record["players"][0] = "</script><b>" + "long" * 12
    cardcassonne.replay(record=record, out="out", effort="quick", jobs=1)
    address, first = Path("out/report.html").resolve().as_uri(), record["rounds"][0]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page, trouble = browser.new_page(viewport={"width": 360, "height": 740}, offline=True), []
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.on("pageerror", trouble.append)
        page.goto(address)

        def cards(where):
            labels = page.eval_on_selector_all(f"{where} .card", "all => all.map(e => e.ariaLabel)")
            return sorted(label.split(",")[0] for label in labels)

        assert cards("#rows") == sorted(each["card"] for each in record["opening"])
        assert cards(".player.seat-1") == sorted(first["hands"][1])
        assert record["players"][0] in page.inner_text("#seats")
        place, hidden = next(
            (n, m) for n, m in enumerate(first["moves"], 1) if m.get("face") == "down"
        )
        for _ in range(place):
            page.keyboard.press("ArrowRight")
        assert hidden["card"] in page.inner_text("#says")
        assert "(played)" in page.inner_text("#detail")
        page.select_option("#eyes", str((hidden["seat"] + 1) % 5))
        assert "a card face down" in page.inner_text("#says")
        assert set(cards(f".player.seat-{hidden['seat']}") + cards("#rows .down")) == {
            "hidden card"
        }
        assert cards("#detail") == []
        page.click("#round-on")
        page.click("#back")
        scored = [int(each) for each in page.locator(".sum th:last-child").all_inner_texts()]
        assert scored == [sum(take["points"].values()) for take in first["takes"]]
        page.keyboard.press("End")
        assert page.locator(".player output").all_inner_texts() == list(map(str, record["totals"]))
        page.select_option("#eyes", "")
        page.click("#chart .moment")
        assert page.inner_text("#says") in page.inner_text("#moments li")
        widths = "frames.map((_, at) => (go(at), document.documentElement.scrollWidth))"
        assert max(page.evaluate(widths)) <= 360
        assert trouble == []


def test_a_house_rule_that_slows_the_analysis_is_named(caplog):
    path = write_plugin("@house_rule\ndef slow(view, take): return len(repr(object()))")
    rules = load_rules("basic", {"scoring.house_rules": ["slow"]})
    rollout_player(study_of(), match_of("random", "random", rules=rules, plugins=[path]).rules, 2)
    assert "slow runs interpreted" in caplog.text


def test_advise_says_ranks_and_draws():
    Path("mine.toml").write_text(
        typed("advise --example").replace("round = 3", "round = 8").replace("3 = { blue = 1 }", "")
    )
    told = typed("advise mine.toml --effort quick --out out")
    summary = json.loads(Path("out/summary.json").read_text())
    best = summary["moves"][0]
    assert len(summary["moves"]) == 1 + 1 + 4 + 4
    assert (best["points_lost"], best["points_lost_ci"]) == (0, [0, 0])
    assert re.match(
        f"Best is {best['move'].get('card', 'follower')} to the .* row.*: it wins", told
    )
    assert "[red-3 red-1 red-animal red-2 follower-1] ?3" in told
    assert "no chests for seat 3" in summary["warnings"][0]
    (frame,) = data_of(Path("out/report.html").read_text("utf-8"))["frames"]
    assert frame["seats"][0]["hand"] == [None] * 3
    again = cardcassonne.advise("out/understood.toml", effort="quick", jobs=3)
    assert again.summary == summary
    assert len(again.tables["moves"]) == 10


def test_play_shows_nothing_hidden_and_takes_typed_moves():
    line = f"play greedy --out out {SHORT}"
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
    line = f"play random --rules full --game 1 --json {SHORT} --out"
    whole = json.loads(played(f"{line} whole", *["1"] * 40))
    assert not json.loads(played(f"{line} out", "1", "1", "2", "undo", "1", "quit", "1"))[
        "finished"
    ]
    played(f"{line} out", "undo", "undo", "3", "undo", *["1"] * 5)
    assert json.loads(played(f"{line} out", *["1"] * 40)) == whole
    assert saved() == saved("whole")
    assert whole["own_play"] + whole["rivals_play"] + whole["luck"] == pytest.approx(whole["lead"])
    page = data_of(Path("out/report.html").read_text("utf-8"))
    assert sum("cost" in each for each in page["moments"]) == len(whole["mistakes"]) > 0
    assert "you" in typed("replay --record out/game.json")


def test_strays_are_asked_about_and_have_hints():
    line = f"play random --rules full --set play.face_down=6 --out out {SHORT}"
    told = played(line, *["1"] * 7, "hint", "red", "keep")
    stray = re.search(r"Your (\S+) is a stray", told)[1]
    assert re.search(r"Best is (cashing|keeping) it", told)
    assert "Type cash or keep." in told
    played(line, *["keep"] * 9, "1")
    take = saved()["rounds"][0]["takes"][0]
    assert (stray in take["cards"], take["cashed"]) == (True, [])


def test_a_saved_game_is_never_overwritten():
    played("play random --out out", "1")
    with pytest.raises(InputError, match="other players, rules or deals"):
        played("play random --out out --seed 1", "1")
    broken = Path("out/game.json").read_text().replace('"seat": 1', '"seat": 0')
    Path("out/game.json").write_text(broken)
    with pytest.raises(InputError, match=r"Round 1, move 2.*Move the file away"):
        played("play random --out out", "1")
    assert Path("out/game.json").read_text() == broken


def test_a_stored_game_carries_on():
    played("play greedy --out out")
    Path("out/report.html").write_text("An earlier game")
    shutil.copy(STORED / "game.json", "out")
    assert "Round 2 of 10" in played("play greedy --out out")
    assert not Path("out/report.html").exists()
    assert saved()["rounds"] == read_record(STORED / "game.json")["rounds"]


def test_a_house_rule_reaches_the_table():
    family = f"--plugin {EXAMPLES / 'family.py'}".replace("\\", "/")
    Path("last.toml").write_text(
        LAST_MOVE.format(rival=0).replace('"yellow-1", ', '"yellow-3", ', 1)
    )
    plain, ruled = (
        {
            each["move"]["follower"]: each["points_lost"]
            for each in json.loads(typed(f"advise last.toml --json {more}"))["moves"]
        }
        for more in ("", f"{family} --set scoring.house_rules=family:points=9")
    )
    assert ruled["blue"] - plain["blue"] == pytest.approx(9)
    (record,) = records_of(match_of("random", "random"), 1)
    with pytest.raises(InputError, match="'family' is not loaded"):
        cardcassonne.replay(record=record | {"rules": {"scoring.house_rules": ["family"]}})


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
        ("advise none.toml", "Cannot read"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing(line, named):
    with pytest.raises(InputError, match=named):
        typed(line)
    assert not list(Path().iterdir())
