"""`balance`, on planted truths: first where a formula stands in for the games, then in games."""

import math
import random
import tomllib
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import cardcassonne
from cardcassonne import Estimate, InputError, load_rules
from reports.balancing import balancer, goals
from reports.balancing.checks import worst_copy
from reports.balancing.dimensions import printable
from reports.balancing.goals import Goal, Measurement
from reports.balancing.judgement import Judgement, at_other_level, changes_title
from reports.balancing.parsing import parse_goals
from reports.balancing.space import Space
from reports.balancing.specification import parse_specification
from reports.commands.sweep import Axis
from reports.experiments.editions import changes_in_words
from reports.experiments.seating import _whole_points
from simulator.matches.statistics import across
from simulator.plugins.house_rule import with_house_rules
from simulator.plugins.loading import Plugin
from tests.support import BASIC, EXAMPLES, small_budgets, study_of, typed

pytestmark = pytest.mark.usefixtures(small_budgets.__name__, "short_search")
QUICK = {"effort": "quick", "level": "heuristic"}
TABLES = ["scoring.animals", "scoring.cities"]
FAMILY = with_house_rules(
    load_rules(EXAMPLES / "family.toml"), [Plugin.read(EXAMPLES / "family.py")]
)


@pytest.fixture
def short_search(monkeypatch):
    monkeypatch.setitem(balancer.BUDGETS, "quick", balancer.Budget(3, 1))


def strength(rules, key):
    """The table's factor on that of `basic`, as the mean over its entries."""
    return math.exp(np.log(np.divide(rules[key], BASIC[key]).clip(0.1)).mean())


def lead(rules, size):
    """Even under `basic`, but with two players, where the cities need doubling."""
    ratio = strength(rules, "scoring.animals") / strength(rules, "scoring.cities")
    return 0.25 * math.tanh(math.log(ratio * (2 if size == 2 else 1)))


def mean_score(rules, size):
    return 100 + 40 * sum(strength(rules, key) for key in TABLES) + rules["scoring.bonus_joker"] / 2


@pytest.fixture
def formulas(monkeypatch):
    """Noisy as the games are. The measures that no goal asks for are left out."""

    def noisy(formula, error):
        def parts(experiment):
            rng = random.Random(
                repr(
                    (
                        experiment.study.seed,
                        experiment.rules.values,
                        experiment.deals,
                        experiment.size,
                    )
                )
            )
            sigma = error / math.sqrt(experiment.weight)
            value = rng.gauss(formula(experiment.rules, experiment.size), sigma)
            return [Estimate(value, value - 1.96 * sigma, value + 1.96 * sigma)]

        return parts

    for name, parts in {"paths": noisy(lead, 0.003), "score": noisy(mean_score, 0.15)}.items():
        monkeypatch.setitem(goals.KINDS, name, goals.KINDS[name]._replace(parts=parts))
    monkeypatch.setattr(balancer, "measure", lambda tables: {size: {} for size in tables})
    monkeypatch.setattr(balancer, "unfit_sizes", lambda tables: [])


def balancer_for(changes, wanted, keys, sizes=(4,), seed=0):
    rules = load_rules("basic", changes)
    spec = parse_specification(rules, sizes, wanted, keys)
    return balancer.Balancer(study_of(rules, sizes, seed=seed), spec)


def balanced(*spec, **options):
    return balancer_for(*spec, **options).balance()


def edition_with(lead, other_level=0):
    """Its paths are within 0.005 of these figures."""
    goal = Goal("paths", 4, -0.02, 0.02)
    levels = ([Measurement(goal, [Estimate(x, x - 0.005, x + 0.005)])] for x in (lead, other_level))
    return balancer.Edition(BASIC, "", *levels, {})


def answer_to(changes, wanted, keys, sizes=(4,), **options):
    job = {"set": changes, "goals": wanted, "vary": keys, "players": sizes, "games": 12}
    return cardcassonne.balance(**job, **QUICK, **options)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("key", "factor"), [("scoring.animals", 2), ("scoring.cities", 1.6)])
def test_a_planted_factor_is_undone_and_nothing_else_is_touched(formulas, key, factor, seed):
    keys = [*TABLES, "scoring.bonus_joker"]
    outcome = balanced({key: f"x{factor}"}, ["paths", "score=175..195"], keys, seed=seed)
    best = outcome.editions[0]
    assert goals.all_met(best.measurements)
    assert abs(lead(best.rules, 4)) < 0.02
    assert strength(best.rules, key) == pytest.approx(1, abs=0.1)
    assert list(outcome.without) == [key]


def test_editions_take_different_routes_and_are_files_that_load(formulas):
    told = []
    result = answer_to(
        {"scoring.animals": "x1.5"}, ["paths"], TABLES, _progress=lambda *n: told.append(n)
    )
    assert np.sum(told, axis=0).tolist() == [result.played] * 2
    proposals = result.summary["proposals"]
    assert {tuple(each["changes"]) for each in proposals} >= {(key,) for key in TABLES}
    assert [each["met"] for each in proposals] == [True] * len(proposals)
    assert result.summary["needed"] == dict.fromkeys(proposals[0]["changes"], True)
    for each in proposals:
        rules = load_rules(result.folder / each["file"])
        assert rules.name == each["name"]
        assert each["changes"].items() <= rules.values.items()
        assert each["goals"][0]["after"] == pytest.approx(lead(rules, 4), abs=0.01)


def test_an_edition_is_checked_as_printed_and_still_rests_on_its_guess(formulas):
    result = answer_to({"scoring.animals": "x2"}, ["paths"], TABLES[:1], report=True)
    (size,), edition = result.summary["sizes"], load_rules(result.folder / "proposed.toml")
    checks = {each["name"]: each["goals"][0] for each in size["checks"]}
    assert {"easy players", "learned players", "all herds scoring"} < checks.keys()
    high = edition.changed({"scoring.cities": [5, 12, 20, 30]})
    assert checks["low animals and high cities"]["after"] == pytest.approx(lead(high, 4), abs=0.03)
    assert size["recommendation"].endswith("once the assumed rules have been checked")
    assert edition.assumed == TABLES
    brief = (result.folder / "brief.html").read_text("utf-8")
    assert "or high animals and low cities, the edition misses even paths" in brief
    assert "Without it, animals lead cities by 15 games in 100" in brief
    assert brief.count("<img") == 1
    lead_twice = (result.summary["proposals"][0][key][0] for key in ("goals", "measures"))
    assert next(lead_twice)["after_ci"] == next(lead_twice)["path_balance_ci"]


def test_the_worst_network_is_picked_and_its_interval_allows_for_that():
    copies = [Estimate(x, x - 0.01, x + 0.01) for x in (0.03, -0.06, 0.03)]
    pooled = [Measurement(Goal("paths", 4, -0.02, 0.02), [across(copies)])]
    ((name, _, (worst,), *_),) = worst_copy("learned", pooled, pooled)
    assert (name, pooled[0].verdict, worst.verdict) == ("the worst of 3 networks", "met", "missed")
    assert worst.figure == pytest.approx(copies[1].among(3))
    assert pooled[0].measures == {"path_balance": pooled[0].figure}


def test_luck_alone_seldom_makes_the_worst_network_miss():
    def verdict(values):
        copies = [Estimate(x, x - 0.0196, x + 0.0196) for x in values]
        pooled = [Measurement(Goal("paths", 4, -0.02, 0.02), [across(copies)])]
        return worst_copy("learned", pooled, pooled)[0].edition[0].verdict

    at_the_edge = np.random.default_rng(0).normal(0.02, 0.01, (500, 6)).tolist()
    assert list(map(verdict, at_the_edge)).count("missed") < 25


@pytest.mark.parametrize(
    ("after", "title"), [(0, "What to change"), (-0.15, "What the edition changes")]
)
def test_changes_are_urged_only_where_the_edition_is(after, title):
    judged = Judgement(balancer.Outcome(edition_with(0.15), [edition_with(after)]), 4)
    assert ("no clear gain" in judged.recommendation, changes_title([judged])) == (
        bool(after),
        title,
    )


def test_rules_that_meet_the_goals_are_left_alone(formulas):
    result = answer_to({}, ["paths", "score"], TABLES)
    assert result.text.startswith("Nothing needs to change.")
    assert result.summary["trials"] == 0
    assert load_rules(result.folder / "proposed.toml").values == BASIC.values


def test_a_goal_that_the_keys_cannot_move_is_named_after_the_probes(formulas):
    result = answer_to({"scoring.animals": "x2"}, ["paths"], ["scoring.bonus_joker"])
    assert "scoring.bonus_joker made a clear difference to even paths" in result.text
    assert (result.summary["trials"], result.summary["proposals"][0]["changes"]) == (2, {})


def test_head_starts_can_vary_alone(formulas):
    result = answer_to({}, ["seats", "paths"], ["deal.head_starts"], sizes=(2,))
    assert "Head starts serve the seats alone" in result.text
    assert (result.summary["trials"], result.summary["varied"]) == (0, ["deal.head_starts"])
    assert (
        parse_specification(BASIC, [4], ["paths"], []).keys == TABLES
    )  # they serve the seats alone


def test_a_goal_beyond_the_bounds_is_out_of_reach(formulas):
    outcome = balanced({"scoring.animals": "x3"}, ["paths"], ["scoring.cities=x1..x1.5"])
    assert [each.goal.name for each in outcome.out_of_reach] == ["paths"]
    assert sum(outcome.editions[0].rules["scoring.cities"]) <= 1.52 * sum(BASIC["scoring.cities"])


def test_conflicting_goals_are_named_and_charted(formulas):
    result = answer_to({"scoring.cities": "x1.2"}, ["paths"], ["scoring.cities"], sizes=(2, 4))
    assert sorted(each["players"] for each in result.summary["conflict"]) == [2, 4]
    assert "Two goals conflict" in result.text
    most, compromise = (
        [goal["after"] for goal in each["goals"]] for each in result.summary["proposals"]
    )
    assert min(map(abs, most)) < 0.02
    assert compromise == pytest.approx([0.083, -0.083], abs=0.02)
    assert not any(each["met"] for each in result.summary["proposals"])
    assert (
        "Best for even paths with 2" in (result.folder / "tables/trade-off-paths.csv").read_text()
    )


def test_a_goal_that_gives_way_only_to_the_smallest_change_is_in_no_conflict(formulas):
    """Evening the paths with one table misses the score, but with both it need not."""
    outcome = balanced({}, ["paths", "score=175..190"], TABLES, sizes=(2, 4))
    assert {goal.name for goal in outcome.conflict.goals} == {"paths"}


def test_a_miss_that_nothing_explains_comes_with_advice(formulas, monkeypatch):
    halfway = BASIC.scaled("scoring.animals", 1.5)
    monkeypatch.setattr(balancer.Balancer, "_finished", lambda *_: halfway)
    assert "miss less may exist" in answer_to({"scoring.animals": "x2"}, ["paths"], TABLES[:1]).text


def test_a_change_that_serves_no_goal_can_be_dropped(formulas, monkeypatch):
    extra = {"scoring.catch_up": 3}
    monkeypatch.setattr(
        balancer.Balancer, "_finished", lambda _, space, pick: space.rules(pick).changed(extra)
    )
    needed = answer_to({"scoring.animals": "x2"}, ["paths"], TABLES[:1]).summary["needed"]
    assert needed == {"scoring.animals": True, "scoring.catch_up": False}


def test_luck_makes_no_edition_better():
    assert not edition_with(0.146).beats(edition_with(0.15))
    assert not edition_with(0.024).beats(edition_with(0.026))
    assert edition_with(0.12).beats(edition_with(0.15))
    assert edition_with(0.014).beats(edition_with(0.016))  # which is shown to meet the goal
    assert edition_with(0.018).rank == edition_with(0.023).rank


def test_an_edition_that_a_test_puts_first_is_tested_again(formulas):
    planted = balancer_for({"scoring.animals": "x2"}, ["paths"], TABLES)
    finalists = {"small": BASIC.scaled("scoring.animals", 1.5), "close": BASIC}
    best, other = planted._editions(
        finalists, planted._tested(planted.study.rules, "today", "today")
    )
    assert (best.route, best.rules.name, other.route) == ("close", "Second edition", "small")
    assert best.measurements != planted._tested(BASIC, "close", "test").measurements


@pytest.mark.parametrize(
    ("lead", "says"), [(0, "rules miss even"), (0.02, "rules miss even"), (0.1, "no further goal")]
)
def test_a_miss_at_the_other_level_is_told_unless_it_is_no_news(lead, says):
    assert says in at_other_level(study_of(), edition_with(lead, other_level=0.1))


def test_each_level_stays_near_its_own_score(formulas, monkeypatch):
    def score(experiment):
        return [Estimate(*[{"learned": 444, "heuristic": 380, "easy": 300}[experiment.level]] * 3)]

    monkeypatch.setitem(goals.KINDS, "score", goals.KINDS["score"]._replace(parts=score))
    (theirs,) = balanced({}, ["score"], ["scoring.bonus_joker"]).today.other_level
    assert (theirs.goal.low, theirs.goal.high, theirs.verdict) == (342, 418, "met")


def test_the_goal_persons_allows_for_picking_the_costlier_path():
    experiment = SimpleNamespace(ignoring=str, cost=lambda path, weight: Estimate(0.2, 0.19, 0.21))
    (gap,) = goals.KINDS["persons"].parts(experiment)
    assert gap.half_width == pytest.approx(math.hypot(0.01, 0.01) * 2.241 / 1.96, rel=0.001)


def test_in_real_games_it_undoes_a_planted_bonus_and_a_planted_head_start():
    planted = {"scoring.bonus_joker": 100, "deal.head_starts": [[], [], [0, 20], []]}
    job = {
        "goals": ["score=176..184", "seats"],
        "vary": ["scoring.bonus_joker", "deal.head_starts"],
    }
    result = cardcassonne.balance(set=planted, players=4, games=360, **job, **QUICK)
    changes = result.summary["proposals"][0]["changes"]
    assert 2 <= changes["scoring.bonus_joker"] <= 24
    assert max(changes["deal.head_starts"][2]) <= 6
    assert result.summary["proposals"][0]["goals"][0]["met"]


def test_a_killed_run_resumes_to_the_same_result_on_other_cores():
    line = "balance --players 4 --goal score=230..250 --vary scoring.cities --effort quick "
    line += "--games 12 --out out --no-report"
    first = typed(f"{line} --jobs 2 --json")
    blocks = Path("out/matches.log").read_bytes()
    Path("out/matches.log").write_bytes(blocks[: len(blocks) // 2])
    assert typed(f"{line} --jobs 1 --json") == first
    cardcassonne.report("out")
    card = Path("out/tables/card-colours-4.csv").read_text().splitlines()
    table = tomllib.loads(Path("out/proposed.toml").read_text())["scoring"]["cities"]
    assert card[-1].startswith(f"4,30,{table[-1]},")
    assert "The old values are assumed, except 30" in Path("out/report.html").read_text("utf-8")


def test_sweep_takes_a_goal():
    result = cardcassonne.sweep(
        "scoring.bonus_joker", [0, 200], goals="score=215..235", players=4, games=120, **QUICK
    )
    proposal = result.summary["proposal"]
    assert proposal["met"]
    assert proposal["value"] == pytest.approx(110, abs=15)  # half a joker for each player
    assert "animals and cities" not in result.text.lower().partition("proposed")[2]


def test_sweep_draws_no_line_from_no_limit_to_the_lowest_limit():
    assert not Axis(BASIC, "scoring.person_cap", ["0", "20", "40"]).places
    assert Axis(BASIC, "scoring.person_cap", ["40", "20"]).places == {"20": 20, "40": 40}
    with pytest.raises(InputError, match="needs values"):
        cardcassonne.sweep("scoring.person_cap", [])


@pytest.mark.parametrize("table", [[3, 5, 7, 10, 14, 19, 25, 32, 40], [0, 3, 10, 30], [1, 2, 3, 4]])
def test_tables_stay_rising_and_printable(table):
    rules = load_rules("basic", {"scoring.animals": table})
    (dimension,) = parse_specification(rules, [4], ["paths"], ["scoring.animals"]).dimensions
    assert dimension.values[dimension.baseline] == table
    assert all(one < other for each in dimension.values for one, other in pairwise(each))
    assert all(entry == printable(entry) for each in dimension.values for entry in each)
    assert [printable(each) for each in (29.4, 37, 44.8, 63, 212)] == [29, 36, 45, 65, 210]


@pytest.mark.parametrize(("wanted", "rounds"), [(["paths"], {6}), (["rounds=5..7"], {5, 7})])
def test_the_number_of_rounds_is_kept_unless_a_goal_frees_it(wanted, rounds):
    spec = parse_specification(BASIC, [4], wanted, ["deck.animals"])
    space = Space(BASIC, spec.dimensions, spec.lengths)
    assert {space.rules(each).rounds(4) for each in space.probes()} == rounds


def test_every_rule_and_a_plug_ins_parameter_can_vary():
    filled = [key for key in BASIC.values if not key.startswith("end.")]  # an empty table cannot
    keys = [key for key in filled if key != "scoring.house_rules"] + ["family:points=4..6"]
    spec = parse_specification(FAMILY, [4], ["rounds=1.."], keys)
    space = Space(FAMILY, spec.dimensions, spec.lengths)
    probes = [space.rules(each) for each in space.probes()]
    changed = {key for each in probes for key in each.values if each[key] != FAMILY[key]}
    assert changed == set(filled) - {"deal.head_starts"}
    assert probes[-1]["scoring.house_rules"] == ["family:points=4"]
    assert changes_in_words(FAMILY, probes[-1]) == [
        "The house rule family: points = 4, instead of 10."
    ]
    assert all(each.changed(each.changes).values == each.values for each in probes)


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        ([(0, -0.009, 0.009)], "met"),
        ([(0, -0.009, 0.009), (0.005, 0.001, 0.011)], "undecided"),
        ([(0.02, 0.009, 0.03)], "undecided"),
        ([(0, -0.009, 0.009), (-0.02, -0.025, -0.015)], "missed"),
    ],
)
def test_a_goal_is_met_only_with_every_interval_inside(parts, verdict):
    measurement = Measurement(Goal("seats", 4, -0.01, 0.01), [Estimate(*each) for each in parts])
    assert measurement.verdict == verdict


def test_three_dots_are_no_decimal_point():
    assert parse_goals(["score=...200"], [4])[0].high == 200


def test_head_starts_are_rounded_by_the_shift_that_suits_all_seats():
    assert _whole_points(np.array([2.45, 1.55, 0.4, 0])) == [2, 1, 0, 0]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("--goal path", "paths"),
        ("--goal paths=1..2", "takes no range"),
        ("--goal paths --goal paths", "twice"),
        ("--goal score=260..160", "empty range"),
        ("--goal score=200", "exactly 200"),
        ("--goal score=nan..", "needs a range"),
        ("--goal score=0..1e300", "too large an end"),
        ("--goal comebacks=0.4..", "in percent"),
        ("--goal seats --goal rounds=4 --vary deal.head_starts", "the nearest give 6 rounds"),
        ("--vary deal.opening=0..1e308", "too large an end"),
        ("--vary scoring.bonus_joker=0..20000", "not 20000"),
        ("--vary deal.hands --vary deal.opening=11..20", "changes the number of rounds"),
        ("--goal skill", "skill=40..60"),
        ("--goal comebacks=0.4..0.6", "in percent"),
        ("--goal rounds=9..12", "the nearest give 6 rounds"),
        ("--goal paths --vary deal.head_starts", "seats alone"),
        ("--vary deal.head_starts=3..5", "no head start"),
        ("--vary scoring.city", "scoring.cities"),
        ("--vary scoring.cities=1..9", "by factors"),
        ("--vary scoring.cities=x2..x1", "empty range"),
        ("--vary scoring.cities --vary scoring.cities=x1..x2", "twice"),
        ("--vary scoring.cities=x1..x1", "no value to try"),
        ("--vary deal.hands --players 3", "changes the number of rounds"),
        ("--vary deal.dealer=1..2", "no number"),
        ("--vary deal.opening=2.2..2.8", "no value to try"),
        ("--vary deal.opening=-3..5", "from 0 to"),
        ("--vary family:points", "--plugin"),
    ],
)
def test_a_bad_specification_is_refused_before_any_game(options, says):
    with pytest.raises(InputError, match=says):
        typed(f"balance --players 4 {options}")
    assert not Path("runs").exists()
