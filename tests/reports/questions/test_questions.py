"""The questions, on small budgets: each finds a planted truth, and nothing in a placebo."""

import json
import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import cardcassonne
from cardcassonne import Estimate, load_rules
from reports.experiments.challengers import beaten_sizes
from reports.experiments.experiment import Experiment, PooledTallies, experiments_of
from reports.experiments.findings import NO_SIDE, Effect
from reports.experiments.measures import path_balance
from reports.experiments.seating import seats_verdict, starts_in
from reports.experiments.variants import variants
from reports.question import BUILT_IN
from reports.questions import (
    animals_vs_cities,
    bluffing,
    comebacks,
    jokers,
    luck,
    memory,
    persons,
    seats,
    timing,
)
from reports.questions.paths import PATHS
from reports.questions.paths.crowding import gains_alone
from reports.questions.paths.why import Why
from reports.text.numbers import listing
from strategies.network.weights import NETWORKS
from tests.simulator.matches.test_statistics import tally_with
from tests.support import EXAMPLES, match_of, small_budgets, study_of

pytestmark = pytest.mark.usefixtures(small_budgets.__name__)
SMALL = {"effort": "quick", "players": 4}
NO_JOKERS = {f"deck.{kind}_jokers": 0 for kind in ("animal", "city", "bonus")}
NO_PATHS = {"scoring.animals": [0], "scoring.cities": [0]}
NO_POINTS = NO_JOKERS | NO_PATHS | {"deck.persons": [0, 0, 0], "deal.rounds": 2}
ONLY_FULL_SETS = NO_JOKERS | NO_PATHS | {"scoring.cities": [0, 0, 0, 30], "scoring.person_cap": 1}
ONE_JOKER = NO_JOKERS | {"deck.bonus_jokers": 1}
EFFECTS = {"animals-vs-cities": animals_vs_cities.LEAD, "persons": persons.COST}
EFFECTS |= {"seats": seats.LEAD, "timing": timing.COST, "luck": luck.EDGE, "memory": memory.WORTH}
EFFECTS |= {"bluffing": bluffing.WORTH, "comebacks": comebacks.EDGE, "jokers": jokers.DECIDED}


def answer(question, **options):
    summary = cardcassonne.ask(question, **SMALL | options).summary
    return summary["answers"][0]["answer"], summary["answers"][0]["findings"][0], summary


def experiment_of(changes=None, size=4, level="heuristic", **options):
    return experiments_of(
        study_of(load_rules("basic", changes or {}), [size], level=level, **options)
    )[size]


def head_starts(*points):
    return {"deal.head_starts": [list(points) if len(points) == n else [] for n in range(2, 6)]}


@pytest.mark.parametrize(
    ("effect", "size", "planted", "verdict", "placebo"),
    [
        (animals_vs_cities.LEAD, 4, {"scoring.cities": "x5"}, "cities", NO_POINTS),
        (persons.COST, 4, NO_PATHS, "pays", {"deck.persons": [0, 0, 0]}),
        (seats.LEAD, 4, head_starts(0, 0, 0, 30), "dealer", NO_POINTS),
        (timing.COST, 2, {}, "judgement", NO_POINTS),
        (luck.EDGE, 4, {}, "skill", NO_POINTS),
        (bluffing.WORTH, 2, {"play.face_down": 6}, "pays", {"play.face_down": 0}),
        (memory.WORTH, 2, {}, "pays", {"play.open_chests": True}),
        (comebacks.EDGE, 4, {}, "leader", NO_POINTS | {"scoring.cities": [2, 6, 15, 30]}),
        (
            jokers.DECIDED,
            4,
            {"scoring.bonus_joker": 999},
            "decisive",
            ONE_JOKER | {"scoring.bonus_joker": 0},
        ),
    ],
    ids=lambda each: each.title if isinstance(each, Effect) else "",
)
def test_a_planted_truth_is_found_and_a_placebo_is_not(effect, size, planted, verdict, placebo):
    """One tuning of `balanced` plays every part, so that only the rules differ."""
    options = {"level": "learned", "learned": match_of(*["balanced"] * size).lineup[0]}
    found = effect.of(experiment_of(planted, size, games=2400, **options))
    assert found.verdict(*effect.verdicts) == verdict
    nothing = effect.of(experiment_of(placebo, size, games=2400, **options))
    assert nothing.verdict(*effect.verdicts) in ("even", "undecided")
    assert abs(nothing.value) < 0.03


@pytest.mark.parametrize(
    ("effect", "player", "planted", "verdict", "least"),
    [
        (timing.COST, "balanced:haste=0.6", {}, "fixed turn", 0.1),  # who claim far too soon
        (luck.EDGE, "balanced:slips=1", {}, "carelessness", 0.2),  # who slip more than the careless
        (memory.WORTH, "balanced", ONLY_FULL_SETS, "pays", 0.05),
        (comebacks.EDGE, "balanced", head_starts(0, 0, 0, 999), "leader", 0.749),
    ],
    ids=lambda each: each.title if isinstance(each, Effect) else "",
)
def test_a_truth_that_the_usual_game_lacks_is_found(effect, player, planted, verdict, least):
    learned = match_of(*[player] * 4).lineup[0]
    found = effect.of(experiment_of(planted, games=1200, level="learned", learned=learned))
    assert found.verdict(*effect.verdicts) == verdict
    assert abs(found.value) > least


@pytest.mark.parametrize(("path", "factor"), [("animals", "x2"), ("cities", "x3")])
def test_a_richer_table_wins_at_both_levels(path, factor):
    text, finding, summary = answer(
        "animals-vs-cities", set={f"scoring.{path}": factor}, learned="learned", level="heuristic"
    )
    assert f"{path.capitalize()} pay more than" in text
    assert (finding["verdict"], summary["level"], summary["retuned"]) == (path, "heuristic", True)
    assert finding["effect_ci"] == finding["levels"]["heuristic"]["effect_ci"]
    assert list(finding["levels"]) == ["learned", "heuristic", "easy"]
    for level in (finding["levels"][name] for name in ("learned", "heuristic")):
        assert level["verdict"] == path
        assert (level["break_even_factor"] > 1) == (path == "animals")
    assert (finding["animal_card_points"] > finding["city_card_points"]) == (path == "animals")
    why = finding["why"]
    assert why["cards"] == {"animal": 40, "city": 24}
    assert why["worth"]["city_ci"] == finding["city_card_points_ci"]
    assert why["lead_with_equal_counts"] < finding["effect"]
    (suggestion,), (file,) = finding["suggestions"], Path("runs").glob("*/proposed.toml")
    cities = load_rules(file)["scoring.cities"]
    assert (listing(cities) in suggestion, summary["proposal"]["file"]) == (True, file.name)
    assert (cities[3] > summary["rules"]["values"]["scoring.cities"][3]) == (path == "animals")


@pytest.mark.parametrize(
    ("today", "equal", "worths", "says"),
    [
        (0.15, 0.0, (8, 8), "Why: the deck has more animals"),
        (0.15, 0.08, (9, 5), "Why: the deck has more animals, and each is worth more"),
        (0.15, 0.08, (8, 8), "Why, in part: the deck has more animals"),
        (0.15, 0.15, (9, 5), "Why: each animal is worth more"),
        (-0.15, -0.3, (5, 9), "Why: each city is worth more"),
        (-0.15, -0.3, (8, 8), "The number and the worth of the cards give no clear reason"),
        (0.0, -0.1, (8, 8), "The deck has more animals than cities"),
    ],
)
def test_the_reason_given_follows_the_figures(today, equal, worths, says):
    def duel(lead):
        found = Estimate(lead, lead - 0.01, lead + 0.01)
        return SimpleNamespace(duel=SimpleNamespace(lead=lambda *_: found))

    worth = {path: Estimate(x, x - 1, x + 1) for path, x in zip(PATHS, worths, strict=True)}
    assert Why(duel(today), {"animals": 40, "cities": 24}, worth, duel(equal)).title == says


def test_with_both_tables_at_zero_neither_matters():
    assert "neither matters" in answer("animals-vs-cities", set=NO_PATHS, games=12)[0]


def test_weaker_rivals_are_not_taken_for_an_empty_path():
    experiment = experiment_of(games=1800)
    assert experiment.cost(careless := experiment.but(slips=0.07)).value > 0.04
    assert all(
        abs(gain.value) < 0.03 for gain in gains_alone(experiment, experiment.usual, careless)
    )


def test_seeds_never_give_opposite_verdicts_under_retuned_rules():
    leads = [
        path_balance(experiment_of({"scoring.cities": "x1.7"}, seed=seed)) for seed in range(4)
    ]
    assert not {1, -1} <= {each.sign for each in leads}


def test_a_fresh_test_has_fresh_tunings():
    experiment = experiment_of({"deck.cities": 7})
    assert experiment.usual == experiment.again.usual != replace(experiment, tunings="again").usual


def test_a_figure_is_spread_over_every_network_or_is_the_users_own():
    assert [each.params["network"] for each in experiment_of(level="learned").usual] == [
        *range(NETWORKS)
    ]
    _, finding, summary = answer("memory", learned="learned:slips=1", level="learned", games=120)
    assert (summary["level"], finding["provisional"]) == ("learned", True)
    assert "one of the rule-of-thumb computer players wins" in summary["warnings"][0]
    with pytest.raises(cardcassonne.InputError, match="is the strategy balanced"):
        answer("memory", learned="balanced")


@pytest.mark.parametrize(
    ("easy", "says"),
    [
        (0.09, ""),
        (0.03, ""),
        (0.01, " The answer differs among weak computer players: level."),
        (-0.04, " The answer differs among weak computer players: down."),
    ],
)
def test_a_headline_says_when_another_level_differs(easy, says):
    def of(experiment):
        value = easy if experiment.level == "easy" else 0.09
        return Estimate(value, value - 0.005, value + 0.005)

    effect = Effect("", of, ("up", "down"), {"up": "Up", "down": "Down", "even": "Level"})
    experiment = experiment_of(level="learned")
    finding = effect.finding(experiment, ["So."], checks=[experiment.check, experiment.easy])
    assert finding.headline == f"Up. So.{says}"
    assert list(finding.levels) == ["learned", "heuristic", "easy"]


class PlantedSeats(Experiment):
    """Each seat's wins follow its points: the planted ones, and its head start."""

    planted = ()

    def play_equals(self, weight, head_starts=(), **_):
        points = np.add(self.planted, starts_in(self.rules, self.size), dtype=float)
        points[: len(head_starts)] += head_starts
        odds, games = np.exp((points - points.max()) / 20), int(self.study.games * weight)
        tally = tally_with(np.round(games * odds / odds.sum()).astype(int).tolist())
        tally["seat_wins"][:], tally["scores"][0, 0] = tally["wins"], 180 * self.size * tally.games
        return PooledTallies([tally])


@pytest.mark.parametrize(
    ("points", "games", "verdict", "opening", "change"),
    [
        ([0, 0, 0, 0], 50_000, "even", "No seat", None),
        ([0, 0, 0, 1.5], 5000, "dealer", "The first player wins less", None),
        ([0, 0, 0, 3], 300, "undecided", "No clear answer", None),
        ([0, 0, 0, 9], 5000, "dealer", "The first player wins less", "9, 9, 9 and 0"),
        ([9, 0, 9, 9], 5000, "uneven", "Some seats", "0, 9, 0 and 0"),
        ([6, 0], 5000, "first player", "The first player wins more", "0 and 6"),
        ([999, 0], 5000, "first player", "The first player wins more", "one game from each seat"),
    ],
)
def test_the_seats_headline_verdict_and_change_agree(
    points, games, verdict, opening, change, monkeypatch
):
    monkeypatch.setattr(PlantedSeats, "planted", points)
    levelling = [round(max(points) - each) if max(points) < 999 else 0 for each in points]
    monkeypatch.setattr(seats, "head_starts", lambda _: levelling)  # tested with the rescoring
    study = study_of(sizes=[len(points)], games=games)
    experiment = PlantedSeats(study, len(points), study.rules, "learned")
    finding = seats._finding(experiment, seats._remedy(experiment))
    assert (finding.verdict, finding.headline[: len(opening)]) == (verdict, opening)
    assert finding.details["seats_verdict"] == (verdict if verdict in NO_SIDE else "uneven")
    assert [change in each for each in finding.suggestions] == [True] * bool(change)
    assert ("too small" in finding.headline) == (verdict not in NO_SIDE and not change)


def test_beaten_players_are_found_out_and_sound_ones_are_not():
    fit = experiment_of(level="learned", games=240, learned=match_of(*["balanced"] * 4).lineup[0])
    assert beaten_sizes({4: fit}) == []
    long_hands = {"deal.hands": [12] * 4}
    text, _, summary = answer("timing", set=long_hands, players=3, level="heuristic", games=120)
    assert text.startswith("Provisional")
    untrained, doubt = summary["warnings"]
    assert "badly with 3 players" in doubt
    assert re.search(r"deal.hands = \[12, 12, 12, 12].*`cardcassonne train`", untrained)


def test_what_the_user_has_settled_is_not_varied():
    assert len(variants(load_rules())) == 5
    rules = load_rules("full", {"scoring.cities": [1], "scoring.herds": "grown"})
    names = ["low animals", "high animals", "no memory of the chests"]
    assert [each.name for each in variants(rules)] == names
    assert all(each.rules["scoring.cities"] == [1] for each in variants(rules))


def test_a_scaled_guess_is_still_a_guess():
    rules = load_rules("basic", {"scoring.cities": "x2"})
    assert rules.assumed == ["scoring.animals", "scoring.cities"]
    assert variants(rules)[0].rules["scoring.cities"] == [10, 24, 40, 60]
    assert load_rules(EXAMPLES / "box.toml", {"scoring.cities": "x2"}).assumed == []


def test_the_other_tables_of_an_edition_keep_its_tilt():
    doubled = [6, 10, 14, 10, 14, 19, 25, 32, 40]  # for small herds alone
    Path("tilted.toml").write_text(f'assumed = ["scoring.animals"]\nscoring.animals = {doubled}')
    low = variants(load_rules("tilted.toml"))[0].rules["scoring.animals"]
    assert low == [2, 4, 10, 10, 14, 17, 20, 23, 26]  # from 1, 2, 5, 9, and never falling


@pytest.mark.parametrize(
    ("level", "games", "tuned"),
    [("learned", 24, False), ("learned", 1000, True), ("heuristic", 24, True)],
)
def test_few_games_spare_the_tuning_of_a_second_opinion(level, games, tuned):
    experiment = experiment_of({"deck.cities": 7}, level=level, games=games)
    assert len(replace(experiment, level="heuristic").usual) == 4
    assert experiment.study.retuned == tuned


def test_a_plug_ins_question_claims_no_level():
    result = cardcassonne.ask("spite", plugins=EXAMPLES / "spite.py", games=12, **SMALL)
    assert "level" not in result.summary
    assert "Players" not in result._report.made


def test_a_head_start_that_decides_every_game_is_dropped_and_the_words_stay_sensible():
    options = {"players": 2, "games": 600, "learned": "learned"}
    changes = head_starts(10_000, 0) | {"deal.rounds": 1}
    names = ["seats", "animals-vs-cities", "scores"]
    result = cardcassonne.ask(names, set=changes, **SMALL | options)
    by_seat, by_path = (each["findings"][0] for each in result.summary["answers"])
    assert (by_seat["verdict"], len(by_seat["suggestions"])) == ("first player", 1)
    assert max(by_seat["head_starts"]) < 10
    assert "little else matters" in by_path["headline"]
    assert "suggestions" not in by_path
    assert "winner has about 10,000" in result.text


def test_questions_say_when_their_subject_is_missing():
    assert "no jokers" in answer("jokers", set=NO_JOKERS, games=1)[0]
    assert "no face-down card" in answer("bluffing", set={"play.face_down": 0}, games=1)[0]
    assert "no persons" in answer("persons", set={"deck.persons": [0, 0, 0]}, games=1)[0]


def test_a_planted_joker_decides_games():
    planted = ONE_JOKER | {"scoring.bonus_joker": 1000}  # far beyond what any network has met
    _, finding, _ = answer("jokers", set=planted, level="heuristic", games=120)
    assert 200 < finding["kinds"][0]["points"] <= 250
    assert finding["effect"] > 0.6


def test_a_person_who_scores_its_value_is_worth_that():
    plain_sums = NO_JOKERS | NO_PATHS | {"scoring.person_multiplier": 1, "deal.rounds": 1}
    _, finding, _ = answer("persons", set=plain_sums, level="heuristic", games=1200)
    assert [each["points"] for each in finding["cards"]] == pytest.approx([1, 2, 3], abs=0.3)


def test_without_cities_chests_overturn_nothing():
    changes = {"deck.cities": 0, "deck.city_jokers": 0}
    assert answer("comebacks", set=changes, games=24)[1]["chests_overturn"] == 0


def test_a_margin_beyond_what_is_counted_has_an_open_end():
    _, finding, _ = answer("comebacks", set={"scoring.animals": [10000]}, players=3, games=48)
    assert finding["median_margin_ci"] == [500, None]


def test_the_worst_seat_is_named_and_head_starts_mend_every_seat():
    planted = head_starts(15, 0, 15, 15) | {"deal.rounds": 3}
    text, finding, summary = answer("seats", set=planted, level="heuristic", games=600)
    assert "the second player least" in text
    assert (finding["worst_seat"], finding["seats_verdict"]) == (2, "uneven")
    assert max(finding["head_starts"]) < 8
    assert finding["suggestions"][0].startswith(("Give head starts", "Drop the head starts"))
    assert finding["head_starts_verdict"] != "uneven"
    value = summary["answers"][0]["deal.head_starts"]
    assert (
        load_rules("basic", {"deal.head_starts": value})["deal.head_starts"][2]
        == finding["head_starts"]
    )


def test_seats_are_not_called_level_on_thin_evidence():
    def seats_at(edge, reach):
        first = Estimate(edge, edge - reach, edge + reach)
        return seats_verdict([first, first.times(-1)])

    found = [seats_at(0.025, 0.028), seats_at(0.002, 0.01), seats_at(0.03, 0.01)]
    assert found == ["undecided", "even", "uneven"]


@pytest.mark.parametrize(
    "options",
    [
        {"games": 1},
        {"set": {"deal.opening": 126, "deal.hands": [1] * 4}, "games": 24},
        {"set": NO_POINTS, "games": 12, "level": "heuristic"},
    ],
)
def test_every_question_survives_the_smallest_job(options):
    summary = cardcassonne.ask(**SMALL | options).summary
    assert [len(each["findings"]) for each in summary["answers"]] == [1] * len(BUILT_IN)
    found = {each["question"]: each["findings"][0] for each in summary["answers"]}
    for name, effect in EFFECTS.items():
        if (verdict := found[name]["verdict"]) != "none":
            assert re.search(f"{effect.words(verdict)}|Under these rules", found[name]["headline"])
        assert verdict not in NO_SIDE or "suggestions" not in found[name]
    json.dumps(summary, allow_nan=False)


@pytest.mark.parametrize("level", ["learned", "heuristic"])
def test_a_plug_ins_experiment_measures_as_a_built_in_question_does(level):
    @cardcassonne.question
    def forgetting(study):
        experiment = study.experiment(4)
        cost = experiment.cost(experiment.but(recall=0))
        return cardcassonne.Answer("", [cardcassonne.Finding(4, "", cost)])

    _, ours, summary = answer(forgetting, games=24, level=level)
    _, built_in, _ = answer("memory", games=24, level=level)
    assert (ours["effect"], ours["effect_ci"]) == (built_in["effect"], built_in["effect_ci"])
    assert summary["level"] == level


def test_the_example_experiment_finds_that_random_moves_cost():
    found = answer("careless", plugins=EXAMPLES / "careless.py", games=240, level="heuristic")[1]
    assert found["verdict"] == "costs"


def test_an_experiment_takes_typed_players_and_refuses_bad_input():
    study = study_of(games=24, level="heuristic")
    experiment = study.experiment(2)
    assert experiment.wins(experiment.usual, among="random").value > 0.9
    assert experiment.play(["random", experiment.usual]).lead([0], [1]).value < -0.8
    with pytest.raises(cardcassonne.InputError, match="cities"):
        experiment.ignoring("city")
    with pytest.raises(cardcassonne.InputError, match="2 to 5 players"):
        study.experiment(6)
