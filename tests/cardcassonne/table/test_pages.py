"""`replay --out` and `advise`: the arithmetic, the judgements, and the pages that show them."""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import cardcassonne
from cardcassonne import Estimate, InputError, load_rules, take_points
from cardcassonne.table.page.frames import options
from cardcassonne.table.page.reasons import (
    advice,
    luck_or_play,
    mark,
    mistakes,
    ranking,
    verdict_on,
)
from cardcassonne.table.page.scenes import scenes
from cardcassonne.table.page.worth import row_worth
from cardcassonne.table.review import reviewed, rollout_player, sample_page
from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, ROWS
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.game.position_file import parse_observation
from simulator.game.reconstruction import position_of
from simulator.game.verification import verified
from strategies.lookahead.move_values import NOTHING, Analysis, MoveValue
from strategies.lookahead.review import Annotation, Budget, Review, review
from tests.cardcassonne.table.support import QUICK, data_of
from tests.strategies.lookahead.test_analysis import LAST_MOVE, LEARNED
from tests.support import BASIC, EXAMPLES, match_of, records_of, study_of, typed, write_plugin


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
def test_a_chest_is_shown_with_its_points(table):
    rules = load_rules("basic", {"scoring.cities": table})
    (record,) = records_of(match_of("greedy", "random", rules=rules), 1)
    end = scenes(verified(record, BASIC))[-1]
    for seat, ((text, points),) in enumerate(end.sums):
        shown = {name: int(count) for count, name in re.findall(r"(\d+) (\w+)", text)}
        chest = end.position.game["chests"][seat].tolist()
        assert [shown.get(name, 0) for name in (*COLOUR_NAMES, "joker")] == chest
        assert points == record["cities"][seat]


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


def valued(move, chance, points_lost, wins_lost, scores_lost=(0, 0), totals_lost=((0, 0),) * 2):
    lost = (
        Estimate(n, n - reach, n + reach) if move else NOTHING
        for n, reach in ((points_lost, 1), (wins_lost, 0.02))
    )
    chance = Estimate(chance, chance - 0.03, chance + 0.03).within(0, 1)
    return MoveValue(move, chance, *lost, np.array(scores_lost), np.array(totals_lost), 99, 3)


def last_move():
    return position_of(parse_observation(LAST_MOVE.format(rival=111), BASIC))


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


@pytest.mark.parametrize(
    ("scores_lost", "reason"),
    [
        ((1, 4), "It prepares a better take, most often in the blue row."),
        ((-4, 1), "It leaves the others less to take."),
        ((0, 1), "It pays in the scoring at the end."),
    ],
)
def test_advice_gives_the_largest_part_of_the_gain_as_its_reason(scores_lost, reason):
    """The mover is seat 2."""
    _, given = advice(last_move(), [valued(0, 0.5, 0, 0), valued(1, 0.4, 5, 0.1, scores_lost)])
    assert given == reason


def test_a_chance_near_zero_has_an_interval_from_zero():
    (line,) = options(last_move(), [valued(0, 0, 0, 0)])["options"]
    assert line["cells"][0] == ("0.0%", "0.0% to 3.0%")


@pytest.mark.parametrize(
    ("lost", "totals", "verdict"),
    [
        ((29, 31), (50, 30), "Play decided this game: the moves made gave A about 30 points on B"),
        ((3, 3.2), (50, 30), "Luck decided this game: the moves made gave A only about 3 points"),
        ((29, 31), (30, 50), "Luck decided this game: the moves made gave B no edge on A."),
        ((9, 13), (50, 30), "The review cannot tell"),
        ((29, 31), (50, 50), "The game was tied"),
    ],
)
def test_luck_or_play_is_what_clearly_explains_most_of_the_margin(lost, totals, verdict):
    """One move has cost B so many points, on two deals."""
    move = valued(1, 0.5, 9, 0, totals_lost=[(0, each) for each in lost])
    found = Review([Annotation(last_move(), move, [move])], [])
    assert luck_or_play(found, totals, "AB").startswith(verdict)


def test_a_review_ranks_bad_play_and_splits_the_lead():
    rules = load_rules("basic", {"deal.rounds": 3})
    (record,) = records_of(match_of("random", "learned", rules=rules), 1)
    found = reviewed(study_of(rules), verified(record, rules), Budget(100, 180))
    wild, sound = found.summary(0), found.summary(1)
    lost = [sum(each["points_lost"].value for each in it["mistakes"]) for it in (wild, sound)]
    assert lost[0] > 2 * lost[1]
    assert wild["own_play"].high < sound["own_play"].low
    assert wild["lead"] == record["totals"][0] - record["totals"][1]
    assert sound["rivals_play"] == pytest.approx(wild["own_play"].times(-1))
    assert wild["luck"] == pytest.approx(sound["luck"].times(-1))
    assert found.verdict.startswith("Play decided this game: the moves made gave learned")
    page = data_of(found.page)
    frames, step = page["frames"], page["deciding"]["step"]
    assert len(frames) == 3 * (14 + 2) + 1
    assert all(sum(frame["chances"]) == pytest.approx(1, abs=0.01) for frame in frames)
    assert frames[-1]["chances"] == [0, 1]
    assert np.diff([frame["chances"][1] for frame in frames]).argmax() + 1 == step
    marked = [n for n, frame in enumerate(frames) if "mark" in frame.get("advice", {})]
    assert sorted(page["mistakes"]) == marked
    assert len(marked) == len(wild["mistakes"]) + len(sound["mistakes"])
    costs = [frames[n]["advice"]["cost"] for n in page["mistakes"]]
    shown = [("win" in each, float(re.search(r"\d[\d.]*", each)[0])) for each in costs]
    assert shown == sorted(shown, reverse=True)
    assert [sum(each) for each in zip(*page["sources"].values(), strict=True)] == record["totals"]


def test_the_strong_players_own_errors_and_its_choices_for_strays_are_play_too():
    rules = load_rules("full", {"deal.rounds": 2, "play.face_down": 3})
    (record,) = records_of(match_of("learned", "learned", rules=rules), 1)
    game = verified(record, rules)
    found = game.replay(lambda start: review(start, game.choices, LEARNED, Budget(40, 40), 1))
    assert len(found.annotations) > len(found.moves) == 2 * 14
    assert found.effect_of_play(np.array([1, -1]), [0]).half_width > 0


@pytest.mark.parametrize("hidden", [0, 1])
def test_a_review_takes_time_in_proportion_to_the_game(hidden, monkeypatch):
    """In rounds of rollouts for each move, with and without forecasts."""
    rollouts, spent = Analysis._rollouts, Counter()

    def counted(analysis, moves, deals, whole, *more):
        rounds, now = analysis.view.rules.rounds, analysis.view.round
        spent[rounds] += len(moves) * len(deals) * (rounds - now if whole else 1) / rounds
        return rollouts(analysis, moves, deals, whole, *more)

    monkeypatch.setattr(Analysis, "_rollouts", counted)
    for rounds in (3, 12):
        changes = {"deal.rounds": rounds, "deal.hands": [1] * 4, "play.face_down": hidden}
        rules = load_rules("basic", changes)
        game = verified(records_of(match_of("random", "random", rules=rules), 1)[0], rules)
        reviewed(study_of(rules), game, Budget(300, 300))
    assert spent[12] < 1.4 * spent[3]


def test_throwing_a_win_away_is_a_blunder_however_few_the_points():
    """Seat 1 has 111. Yellow ties with it, and green ends two points short."""
    position, green = last_move(), FOLLOWER * ROWS + COLOUR_NAMES.index("green")
    values = Analysis(position.view(), 0, LEARNED).values(1)
    verdict = Annotation(position, next(each for each in values if each.move == green), values)
    assert (mark(verdict), verdict.played.points_lost.value) == ("Blunder", 2)
    assert verdict_on(verdict).startswith("That threw away the win in 50 games in 100. Better was")
    gamble = verdict.played._replace(points_lost=NOTHING.plus(9), wins_lost=NOTHING.plus(-0.2))
    assert mark(verdict._replace(played=gamble)) == ""
    costly = verdict._replace(played=gamble._replace(wins_lost=NOTHING))
    assert mistakes(Review([costly, verdict], [])) == [1, 0]


def test_a_record_gives_the_page_that_its_game_gave():
    line = typed(f"replay greedy random --rules full --game 3 --json --out one {QUICK}")
    Path("games.jsonl").write_text(typed("replay random random --json") + line)
    told = typed("replay --record games.jsonl --game 3 --out other --effort quick")
    one, other = (
        data_of(Path(each, "report.html").read_text("utf-8")) for each in ("one", "other")
    )
    assert one == other
    assert told.splitlines() == [f"Report: {Path('other', 'report.html')}"]
    assert typed("replay --record one/record.json").startswith("Game 3. In seat order: random, gr")
    assert json.loads(Path("one/record.json").read_text()) == json.loads(line)


def test_a_report_has_a_sample_game():
    study = study_of(load_rules("basic", {"deal.rounds": 1}), sizes=[2])
    page = sample_page(study)
    assert data_of(page)["names"] == ["learned", "easy"]
    assert re.search("(Luck|Play) decided this game|cannot tell whether luck", page)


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
    assert re.search(f"(?s)no chests for seat 3.*Best is {best['move'].get('card', 'the f')}", told)
    assert "[red-3 red-1 red-animal red-2 follower-1] ?3" in told
    assert "no chests for seat 3" in summary["warnings"][0]
    page = Path("out/report.html").read_text("utf-8")
    drawn = data_of(page, "advice")
    assert drawn["frame"]["seats"][0]["hand"] == [None] * 3
    assert COLOUR_NAMES[drawn["best"]["row"]] in best["move"].values()
    assert page.index("no chests for seat 3") < page.index("<h1>Best is")
    again = cardcassonne.advise("out/understood.toml", effort="quick", jobs=3)
    assert again.summary == summary | {"page": None}
    assert len(again.tables["moves"]) == 10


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


def test_a_games_page_outlives_advice_and_another_replay_in_its_folder():
    Path("last.toml").write_text(LAST_MOVE.format(rival=0))
    line = "replay random random --set deal.rounds=1 --effort quick --jobs 1 --out out"
    typed(line)
    kept = {name: Path("out", name).read_bytes() for name in ("report.html", "record.json")}
    assert "advice.html" in typed("advise last.toml --out out")
    typed("advise last.toml --out out --no-report")
    assert kept == {name: Path("out", name).read_bytes() for name in kept}
    typed(f"{line} --game 1")
    assert kept == {name: Path("out/earlier/1", name).read_bytes() for name in kept}
