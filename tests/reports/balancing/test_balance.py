"""`balance`, on planted truths: first where a formula stands in for the games, then in games."""

import math
import random
import tomllib
from pathlib import Path

import numpy as np
import pytest

import cardcassonne
from cardcassonne import Estimate, InputError, load_rules
from cardcassonne.console.progress import Progress
from reports.balancing import balancer, checks, forecast, goals
from reports.balancing.edition import Edition
from reports.balancing.goals import Goal, Measurement
from reports.commands import balance, sweep
from reports.commands.sweep import Axis
from reports.experiments.budgets import EFFORTS
from reports.experiments.experiment import Experiment
from tests.support import BASIC, match_of, small_budgets, study_of, typed

pytestmark = pytest.mark.usefixtures(small_budgets.__name__, "short_search")
QUICK = {"effort": "quick", "level": "heuristic", "jobs": 1}
TABLES = ["scoring.animals", "scoring.cities"]
PATHS = Goal("paths", 4, -0.02, 0.02)


@pytest.fixture
def short_search(monkeypatch, small_budgets):
    """With heuristics that are not tuned."""
    monkeypatch.setitem(
        EFFORTS, "quick", EFFORTS["quick"]._replace(balance_steps=3, balance_weight=1)
    )
    players = {name: match_of(*[name] * 4).lineup[:1] for name in ("balanced", "animals", "cities")}
    monkeypatch.setattr(Experiment, "_tuned", lambda _, name, **traits: players[name])
    for command in (balance, sweep):
        monkeypatch.setattr(command, "beaten_sizes", lambda experiments: [])


def strength(rules, key):
    """The table's factor on that of `basic`, as the mean over its entries."""
    return math.exp(np.log(np.divide(rules[key], BASIC[key]).clip(0.1)).mean())


def lead(rules, size):
    """Even under `basic`, but with two players, where the cities need doubling."""
    ratio = strength(rules, "scoring.animals") / strength(rules, "scoring.cities")
    return 0.25 * math.tanh(math.log(ratio * (2 if size == 2 else 1)))


def mean_score(rules, size):
    return 100 + 40 * sum(strength(rules, key) for key in TABLES) + rules["scoring.bonus_joker"] / 2


def stand_in(monkeypatch, name, formula, error):
    """Noisy as the games are."""

    def parts(experiment):
        rules, size = experiment.rules, experiment.size
        rng = random.Random(repr((experiment.study.seed, rules.values, experiment.deals, size)))
        sigma = error / math.sqrt(experiment.weight)
        value = rng.gauss(formula(rules, size), sigma)
        return [Estimate(value, value - 1.96 * sigma, value + 1.96 * sigma)]

    monkeypatch.setitem(goals.KINDS, name, goals.kind_of(name)._replace(parts=parts))


@pytest.fixture
def formulas(monkeypatch):
    """Rescoring cannot follow these, so the trials alone must find the way."""
    stand_in(monkeypatch, "paths", lead, 0.002)
    stand_in(monkeypatch, "score", mean_score, 0.05)
    for module in (forecast, balancer):
        monkeypatch.setattr(module, "RESCORED", ())
    monkeypatch.setattr(checks, "measure", lambda experiments: {})
    monkeypatch.setattr(balancer, "why_paths_cannot_matter", lambda figures: "")


def answer_to(changes, wanted, keys, sizes=(4,), **options):
    job = {"set": changes, "goals": wanted, "vary": keys, "players": sizes, "games": 12}
    return cardcassonne.balance(**job | QUICK | options)


def proposed(result):
    return load_rules(result.folder / "proposed.toml")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("key", "factor"), [("scoring.animals", 2), ("scoring.cities", 1.6)])
def test_a_planted_factor_is_undone_and_nothing_else_is_touched(formulas, key, factor, seed):
    keys = [*TABLES, "scoring.bonus_joker"]
    result = answer_to({key: f"x{factor}"}, ["paths", "score=175..195"], keys, seed=seed)
    assert result.summary["proposals"][0]["met"]
    assert abs(lead(proposed(result), 4)) < 0.02
    assert strength(proposed(result), key) == pytest.approx(1, abs=0.1)
    assert result.summary["needed"] == {key: True}


def test_an_edition_is_a_file_that_loads_and_keeps_its_name(formulas):
    result = answer_to({"scoring.animals": "x1.5", "name": "Traders"}, ["paths"], TABLES)
    (best,), rules = result.summary["proposals"], proposed(result)
    assert (rules.name, best["name"], best["met"]) == ("Traders, balanced", rules.name, True)
    assert best["changes"].items() <= rules.values.items()
    assert best["goals"][0]["after"] == pytest.approx(lead(rules, 4), abs=0.01)
    assert list(best["goals"][0]["levels"]) == ["heuristic", "learned"]


def test_only_the_size_that_needs_a_table_of_its_own_gets_one(formulas):
    result = answer_to({"scoring.animals": "x1.5"}, ["paths"], TABLES[1:], sizes=(2, 3, 4, 5))
    (best,), rules = result.summary["proposals"], proposed(result)
    assert list(best["changes"]) == ["scoring.cities", "players.2.scoring.cities"]
    assert best["met"]
    assert all(abs(lead(rules.for_players(size), size)) < 0.02 for size in range(2, 6))
    assert list(result.tables["edition"]["Players"]) == ["4", "2", "3, 4 or 5"]


def test_a_key_for_one_size_changes_that_size_alone(formulas):
    result = answer_to({}, ["paths"], ["players.2.scoring.cities"], sizes=(2, 4))
    assert (
        list(proposed(result).changes) == result.summary["varied"] == ["players.2.scoring.cities"]
    )
    assert result.summary["proposals"][0]["met"]


def test_an_edition_is_checked_as_printed_and_still_rests_on_its_guess(formulas):
    result = answer_to({"scoring.animals": "x2"}, ["paths"], TABLES[:1], report=True)
    (size,), edition = result.summary["sizes"], proposed(result)
    found = {each["name"]: each["goals"][0] for each in size["checks"]}
    assert {
        "weak computer players",
        "strong computer players",
        "all herds scoring",
    } < found.keys()
    high = edition.changed({"scoring.cities": [5, 12, 20, 30]})
    assert found["low animals and high cities"]["after"] == pytest.approx(lead(high, 4), abs=0.03)
    assert size["recommendation"] == "this edition gains on a goal"
    assert edition.assumed == TABLES
    assert "Scoring that favours cities" in (result.folder / "brief.html").read_text("utf-8")
    lead_twice = (result.summary["proposals"][0][key][0] for key in ("goals", "measures"))
    assert next(lead_twice)["after_ci"] == next(lead_twice)["path_balance_ci"]


def test_rules_that_meet_the_goals_are_left_alone(formulas):
    result = answer_to({}, ["paths", "score"], TABLES)
    assert result.text.startswith("Today's game needs no change.")
    assert result.summary["trials"] == 0
    assert proposed(result).values == BASIC.values


def test_a_goal_that_the_keys_cannot_move_is_named(formulas):
    result = answer_to({"scoring.animals": "x2"}, ["paths"], ["scoring.bonus_joker"])
    assert "No values of scoring.bonus_joker were found that give" in result.text
    assert result.summary["unmoved"] == [{"goal": "paths", "players": 4}]
    assert result.summary["proposals"][0]["changes"] == {}


def test_head_starts_serve_the_seats_alone(formulas, monkeypatch):
    monkeypatch.setattr(forecast, "RESCORED", ("seats",))
    result = answer_to({}, ["seats", "paths"], ["deal.head_starts"], sizes=(2,))
    assert "No values of deal.head_starts were found that give equal chances" in result.text
    assert result.summary["varied"] == ["deal.head_starts"]


def test_a_goal_beyond_the_bounds_is_out_of_reach(formulas):
    result = answer_to({"scoring.animals": "x3"}, ["paths"], ["scoring.cities=x1..x1.5"])
    assert result.summary["out_of_reach"] == [{"goal": "paths", "players": 4}]
    assert "failed to give equal chances for animals and cities with 4 players." in result.text
    assert 1.4 < sum(proposed(result)["scoring.cities"]) / sum(BASIC["scoring.cities"]) <= 1.52


def test_conflicting_goals_are_named(formulas):
    result = answer_to({}, ["paths", "score=175..190"], TABLES[1:], sizes=(2,))
    assert sorted(each["goal"] for each in result.summary["conflict"]) == ["paths", "score"]
    assert "Two goals conflict" in result.text


def test_two_rules_move_together_where_neither_can_meet_both_goals(formulas):
    result = answer_to({}, ["paths", "score=180..190"], TABLES, sizes=(2,))
    assert result.summary["proposals"][0]["met"]
    assert result.summary["needed"] == dict.fromkeys(TABLES, True)


def test_a_cards_worth_is_not_bought_with_the_paths_unnoticed(formulas, monkeypatch):
    """Only the city table may vary, and it cannot give a city that worth and stay even."""
    stand_in(monkeypatch, "worth:city", lambda rules, size: 6 * strength(rules, TABLES[1]), 0.1)
    result = answer_to({}, ["worth:city=11..13"], TABLES[1:])
    verdicts = {each["goal"]: each["verdict"] for each in result.summary["proposals"][0]["goals"]}
    assert {verdicts["worth:city"], verdicts["paths"]} == {"met", "missed"}
    assert sorted(each["goal"] for each in result.summary["conflict"]) == ["paths", "worth:city"]


def test_luck_makes_no_edition_better():
    def edition(lead, size=4):
        rules = BASIC.changed({f"players.{size}.scoring.bonus_joker": round(1000 * lead)})
        return Edition(
            rules, [Measurement(PATHS, [Estimate(lead, lead - 0.005, lead + 0.005)], None)]
        )

    assert not edition(0.146).beats(edition(0.15))
    assert not edition(0.024).beats(edition(0.026))
    assert edition(0.12).beats(edition(0.15))
    assert edition(0.014).beats(edition(0.016))  # which is shown to meet the goal
    assert not edition(0.014, size=2).beats(edition(0.016, size=2))  # the same game for four


def test_a_size_that_just_fails_its_test_gets_new_values_and_a_new_test(formulas, monkeypatch):
    improved, leads = balancer.Balancer.improved, []

    def off_at_the_first_test(self, plan, search):
        ((index, *starts),) = improved(self, plan, search).values()
        index += 8 if len(leads) == len(balancer.CORRECTIONS) else 0
        leads.append(lead(self.spec.spaces[4].rules((index, *starts)), 4))
        return {4: (index, *starts)}

    monkeypatch.setattr(balancer.Balancer, "improved", off_at_the_first_test)
    result = answer_to({"scoring.animals": "x2"}, ["paths"], TABLES[:1])
    assert 0.018 < leads[-2] < 0.04
    assert result.summary["proposals"][0]["met"]
    assert abs(lead(proposed(result), 4)) < 0.015


def test_each_level_stays_near_its_own_score(formulas, monkeypatch):
    def score(experiment):
        return [Estimate(*[{"learned": 380, "heuristic": 444, "easy": 300}[experiment.level]] * 3)]

    monkeypatch.setitem(goals.KINDS, "score", goals.KINDS["score"]._replace(parts=score))
    (goal,) = answer_to({}, ["score"], ["scoring.bonus_joker"]).summary["proposals"][0]["goals"]
    assert (goal["levels"]["learned"]["wanted"], goal["levels"]["learned"]["met"]) == (
        [342, 418],
        True,
    )


def test_the_goal_persons_allows_for_picking_the_costlier_path(monkeypatch):
    monkeypatch.setattr(Experiment, "cost", lambda *_: Estimate(0.2, 0.19, 0.21))
    (gap,) = goals.KINDS["persons"].parts(Experiment(None, 4, BASIC, "heuristic"))
    assert gap.half_width == pytest.approx(math.hypot(0.01, 0.01) * 2.241 / 1.96, rel=0.001)


def test_in_real_games_it_undoes_a_planted_bonus_and_head_start_and_foresees_its_end():
    planted = {"scoring.bonus_joker": 100, "deal.head_starts": [[], [], [0, 20], []]}
    job = {
        "goals": ["score=176..184", "seats"],
        "vary": ["scoring.bonus_joker", "deal.head_starts"],
    }
    progress, totals = Progress(), []

    def tell(planned, done):
        progress.add(planned, done)
        totals.extend([progress.planned] if done and not progress.is_open_ended else [])

    result = cardcassonne.balance(set=planted, players=4, **job, **QUICK, _progress=tell)
    changes = result.summary["proposals"][0]["changes"]
    assert 2 <= changes["scoring.bonus_joker"] <= 24
    assert max(changes["deal.head_starts"][2]) <= 6
    assert result.summary["proposals"][0]["goals"][0]["met"]
    assert result.summary["trials"] == balancer.RESCORED_STEPS + len(balancer.CORRECTIONS)
    assert totals[len(totals) // 4] == pytest.approx(result.played, rel=0.4)  # with a second test


def test_in_real_games_it_finds_a_deck_that_rescoring_cannot_follow():
    job = {"goals": ["paths", "rounds=5..8"], "vary": "deck.cities=3..14", "players": 4}
    result = cardcassonne.balance(**job, **QUICK)
    paths = result.summary["proposals"][0]["goals"][0]
    assert proposed(result)["deck.cities"] > 6
    assert abs(paths["after"]) < paths["before"] / 3


def test_a_killed_run_resumes_to_the_same_result_on_other_cores():
    line = "balance --players 4 --goal score=230..250 --vary scoring.cities --effort quick "
    line += "--games 12 --level learned --out out --no-report"
    first = typed(f"{line} --jobs 2 --json")
    blocks = Path("out/matches.log").read_bytes()
    Path("out/matches.log").write_bytes(blocks[: len(blocks) // 2])
    assert typed(f"{line} --jobs 1 --json") == first
    assert tomllib.loads(Path("out/proposed.toml").read_text())["scoring"]["cities"][-1] > 50


def test_sweep_plays_more_near_the_crossing_and_writes_its_rules(monkeypatch):
    monkeypatch.setitem(EFFORTS, "quick", EFFORTS["quick"]._replace(balance_weight=3))
    result = cardcassonne.sweep("scoring.cities", ["x8", "x1"], players=4, **QUICK, report=True)
    (crossing,), proposal = result.summary["crossings"], result.summary["proposal"]
    low, high = (BASIC.scaled("scoring.cities", round(end, 2)) for end in crossing["value_ci"])
    duels = (Experiment(study_of(), 4, it, "heuristic", weight=10).duel for it in (low, high))
    assert [each.lead([0], [1]).value > 0 for each in duels] == [True, False]
    assert crossing["value_ci"][1] - crossing["value_ci"][0] < 0.3
    assert load_rules(result.folder / "proposed.toml")["scoring.cities"] == proposal["value"]
    assert proposal["value"][3] == pytest.approx(30 * crossing["value"], abs=2)
    assert proposal["improved"]
    assert proposal["worst_imbalance"] < 0.06


def test_sweep_takes_a_goal():
    result = cardcassonne.sweep(
        "scoring.bonus_joker", [0, 200], goals="score=215..235", players=4, games=120, **QUICK
    )
    proposal = result.summary["proposal"]
    assert proposal["met"]
    assert proposal["value"] == pytest.approx(110, abs=15)  # half a joker for each player
    assert "animals and cities" not in result.text.lower().partition("proposed")[2]


def test_sweep_takes_a_key_for_one_size_and_gives_todays_value_one_figure():
    result = cardcassonne.sweep("players.3.scoring.cities", ["x1", "x3"], **QUICK)
    today, (goal,) = result.summary["values"][0], result.summary["proposal"]["goals"]
    assert (goal["players"], goal["before"]) == (3, today["measures"][0]["path_balance"])
    assert list(proposed(result).changes) == ["players.3.scoring.cities"]
    with pytest.raises(InputError, match="--players 3"):
        cardcassonne.sweep("players.3.scoring.cities", ["x2"], players=4)


def test_sweep_draws_no_line_from_no_limit_to_the_lowest_limit():
    assert not Axis(BASIC, "scoring.person_cap", ["0", "20", "40"]).places
    assert Axis(BASIC, "scoring.person_cap", ["40", "20"]).places == {"20": 20, "40": 40}
    with pytest.raises(InputError, match="needs values"):
        cardcassonne.sweep("scoring.person_cap", [])
