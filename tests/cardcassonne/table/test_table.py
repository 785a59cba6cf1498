"""`replay --out`, `advise` and `play`, as their users meet them."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import cardcassonne
from cardcassonne import Estimate, InputError, RunError, load_rules, take_points
from cardcassonne.console.commands import app
from cardcassonne.table.page.reasons import advice, cost, lead_parts, mark, ranking, verdict_on
from cardcassonne.table.page.scenes import scenes
from cardcassonne.table.page.worth import row_worth
from cardcassonne.table.review import BUDGETS, reviewed, rollout_player, sample_page
from cardcassonne.table.session import Session
from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, ROWS
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.game.position_file import parse_observation
from simulator.game.reconstruction import position_of
from simulator.game.verification import read_record, verified
from strategies.lookahead.move_values import NOTHING, Analysis, MoveValue
from strategies.lookahead.review import Budget, LeadBreakdown, _annotate, review
from tests.strategies.lookahead.test_analysis import LAST_MOVE, LEARNED
from tests.support import BASIC, EXAMPLES, ROOT, match_of, records_of, study_of, typed, write_plugin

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


@pytest.mark.parametrize("table", [[2, 6, 15, 30], [1, 9, 10, 12], [5, 0, 0, 3]])
def test_a_chest_is_shown_set_by_set(table):
    rules = load_rules("basic", {"scoring.cities": table})
    for record in records_of(match_of("greedy", "random", rules=rules), 3):
        end = scenes(verified(record, BASIC))[-1]
        for seat, lines in enumerate(end.sums):
            shown = Counter()
            for text, points in lines:
                names, count, each = re.search(r"\((.*)\): (\d+) × (\d+)$", text).groups()
                cities = names.split(", ")
                assert points == int(count) * int(each) == int(count) * table[len(cities) - 1]
                assert all(cities.count(colour) < 2 for colour in COLOUR_NAMES)
                shown.update(cities * int(count))
            chest = end.position.game["chests"][seat].tolist()
            assert [shown[name] for name in (*COLOUR_NAMES, "joker")] == chest
            assert sum(points for _, points in lines) == record["cities"][seat]


def best_score(game, seat):
    """What the round gives a seat that makes its best scoring choices, by trying them all."""
    if game.phase not in ("stray", "joker"):
        return sum(game.record()["rounds"][0]["takes"][seat]["points"].values())
    choices = game.legal_moves()[: None if game.seat == seat else 1]
    return max(best_score(Game(game.start, {}, [*game.choices, c]), seat) for c in choices)


@pytest.mark.parametrize("source", ["basic", EXAMPLES / "monasteries.toml"])
def test_a_row_is_worth_what_it_scores_with_the_best_choices_for_its_strays(source):
    changes = {"scoring.stray_card": 10, "play.face_down": 5, "deal.hands": [5] * 4}
    rules, keeping_helped = load_rules(source, changes | {"deal.opening": 30}), 0
    for number in range(6):
        game = Game(Position.shuffled(rules, 2, 0, number))
        for turn in range(10):  # each seat lays its cards in a row of its own
            game.step(
                next(
                    m for m in game.legal_moves() if m % ROWS == turn % 2 and m // ROWS != FOLLOWER
                )
            )
        worth = row_worth(game.position, 0, 0).points
        keeping_helped += worth > take_points(game.view(0), 0)
        game.step(FOLLOWER * ROWS)
        game.step(FOLLOWER * ROWS + 3)
        assert worth == best_score(game, 0)
    assert keeping_helped


def valued(move, chance, points_lost, wins_lost):
    lost = (
        Estimate(n, n - reach, n + reach) if move else NOTHING
        for n, reach in ((points_lost, 1), (wins_lost, 0.02))
    )
    return MoveValue(
        move, Estimate(chance, chance - 0.03, chance + 0.03), *lost, np.array([-0.26, 0.26]), 99, 0
    )


def test_the_order_of_moves_can_be_read_from_their_figures():
    def shown(*values):
        ranked, order = ranking([valued(move, *each) for move, each in enumerate(values)])
        figures = [
            (r.value.move, getattr(r.win_chance, "value", "same"), r.points_lost.value)
            for r in ranked
        ]
        return figures, "wins more often" in order

    safer, noisy = (0.4, -9, 0.1), (0.51, 2, -0.01)
    assert shown((0.5, 0, 0), noisy, (0.3, 5, 0.2)) == (
        [(0, 0.5, 0), (1, "same", 2), (2, 0.3, 5)],
        False,
    )
    assert shown((0.5, 0, 0), noisy, safer) == ([(0, 0.5, 9), (2, 0.4, 0), (1, "same", 11)], True)
    assert shown((0.5, 0, 0), (0.51, -1, -0.01)) == ([(1, 0.51, 0), (0, "same", 1)], False)


def test_the_parts_of_a_reason_and_of_a_lead_add_up_as_shown():
    position = position_of(parse_observation(LAST_MOVE.format(rival=111), BASIC))
    told = advice(position, [valued(0, 0.5, 0, 0), valued(1, 0.4, 3.04, 0.1)])
    assert "ends 3.0 points better" in told
    assert re.findall(r"([-+][\d.]+) from", told) == ["+0.3", "+0.3", "+2.4"]
    parts = LeadBreakdown(0, *(NOTHING.plus(each) for each in (1.4, 1.4, 1.4)), 4.2)
    assert [points for points, _ in lead_parts(parts)] == ["+1", "+1", "+2"]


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
    page = sample_page(study)
    assert data_of(page)["names"] == ["learned", "easy"]
    assert re.search(r"Seat \d \(\w+\) ended \d+ points? .* play (comes )?to [-+]\d+ ±", page)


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
    erring = [page["frames"][m["frame"]]["advice"]["seat"] for m in page["moments"] if "cost" in m]
    assert erring.count(whole["seat"]) == len(whole["mistakes"]) > 0
    assert "you" in typed("replay --record out/game.json")


def test_strays_are_asked_about_and_have_hints():
    line = f"play random --rules full --set play.face_down=6 --out out {SHORT}"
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
    told = CliRunner().invoke(app, "play random --out out", typing, catch_exceptions=False).stdout
    assert told.count("Type it again") == 5
    assert saved()["rounds"][0]["moves"][::2] == [{"seat": 0, "follower": "green"}]


def test_a_first_game_explains_itself_and_asks_only_real_choices():
    dragons = "--set deck.bonus_jokers=30"
    told = played(f"play random {dragons} --out out {SHORT}", "hint", "dragon or fairy r", "rules")
    assert all(
        words in told for words in ("Follower: It claims", "30 for 4", "you) plays dragon or")
    )
    assert re.search(r"\n  yellow +\d+ point.*\n  red +\d+ point", told)
    assert "bonus-joker" not in told
    plain = "--set deck.bonus_jokers=0 --set deck.animal_jokers=0 --set deck.city_jokers=0"
    told = played(f"play random {plain} --out plain {SHORT}", "f r", *["1"] * 5)
    assert "Round 2 of 2" in told
    assert [move["seat"] for move in saved("plain")["rounds"][0]["moves"]].count(0) == 7


def test_a_move_costs_the_same_in_every_round(monkeypatch):
    changes = {"deal.hands": [1] * 4, "deal.rounds": 12, "deal.head_starts": [[4], [], [], []]}
    match = match_of("random", "random", rules=load_rules("full", changes))
    session, steps, step = Session(match, 0, [0], Path("game.json")), Counter(), Position.step

    def counted(position, choice):
        steps[session.game.position.table.round] += 1
        step(position, choice)

    monkeypatch.setattr(Position, "step", counted)
    while not session.game.over:
        session.choose(session.game.legal_moves()[-1])
        session.history.news(0)
    assert max(steps[10], steps[9]) < 2 * steps[2]
    assert saved(".") == session.game.record()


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
        ("play human random", "Add --web"),
        ("play random --port 0", "Add --web"),
        ("play random --web --port 70000", "--port must be"),
        ("advise none.toml", "Cannot read"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing(line, named):
    with pytest.raises(InputError, match=named):
        typed(line)
    assert not list(Path().iterdir())
