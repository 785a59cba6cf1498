"""The pages for players: the card's player does what its words say, and scores are the games'."""

import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest

import cardcassonne
from cardcassonne import FOLLOWER, NONE, load_rules, move_of, plays_face_down
from reports.output.printouts.strategy_card import card_of_player, strategy_card_page
from reports.questions.advice import tuned_card
from simulator.game.position import claims
from simulator.matches.statistics import share
from strategies.training.tuning import Budget
from tests.support import (
    BASIC,
    EXAMPLES,
    match_of,
    records_of,
    runner,
    tally_of,
    turns_of,
    write_plugin,
)

COLOURS = ("yellow", "red", "green", "blue")
PLACES = ("best", "second best", "second worst", "worst")
EXPANSION = {
    "cards.flock.per_colour": 2,
    "cards.flock.animals": 2,
    "cards.curse.per_colour": 2,
    "cards.curse.sets": [-9, -19],
    "play.face_down": 2,
}


def kind_of(name):
    return name.split("-")[1] if name.split("-")[0] in COLOURS else name


class Reader:
    """Someone at a table, who takes every number from the printed card."""

    def __init__(self, page):
        self.words = unescape(" ".join(re.sub("<[^>]+>", " ", page).split()))
        self.stars = {}
        for line in re.findall('class="cards kinds">(.*?)</div>', page, re.DOTALL):
            stars, *names = re.findall('aria-label="(.*?)"', line)
            self.stars |= dict.fromkeys(map(kind_of, names), int(stars.split()[0]))
        self.stars["bonus-joker"] = self.stars["dragon or fairy"]
        rows = re.findall(r"<tr><th>(\d+)</th>(.*?)</tr>", page)
        self.table = {int(held): re.findall(r">(\d+)<", cells) for held, cells in rows}

    def number(self, pattern):
        return int(re.search(pattern.replace("#", r"(\d+)"), self.words)[1])

    def row(self, position, row):
        """Its stars, and the herd that it has an animal for."""
        *_, (_, pieces) = claims(position.rows[row])
        shown = [position.rules.card_names[each.card] for each in pieces if not each.face_down]
        hidden = [each.seat for each in pieces if each.face_down]
        stars = sum(self.stars[kind_of(it)] for it in [*shown, *["face-down"] * len(hidden)])
        persons = sum(seat != position.mover for seat in hidden)
        persons += sum(
            k.isdigit() or f"Each {k} is a person" in self.words for k in map(kind_of, shown)
        )
        herd = (
            position.view().herds[position.mover, row] if f"{COLOURS[row]}-animal" in shown else 0
        )
        stars += max(persons - self.number("after the first #"), 0)
        stars += int(herd >= self.number("already have #")) + int(
            herd >= self.number("two if you have #")
        )
        return stars, herd

    def move(self, position):
        view, names = position.view(), position.rules.card_names
        rows = [self.row(position, row) for row in range(4)]
        stars, order = [it[0] for it in rows], sorted(range(4), key=rows.__getitem__, reverse=True)
        unclaimed = {seat for seat, row in enumerate(view.follower_rows) if row == NONE}
        rivals, may_claim = len(unclaimed - {view.seat}), view.seat in unclaimed
        held, column = view.hand.sum(), min(max(stars[order[min(rivals, 3)]], 0) // 2, 5)
        if may_claim and (not held or (rivals and max(stars) >= int(self.table[held][column]))):
            return move_of(FOLLOWER, order[0])

        def worth(move):
            return self.stars[kind_of(names[move // 4])]

        def preferring(kinds, moves):
            groups = ([it for it in moves if kind_of(names[it // 4]) == kind] for kind in kinds)
            return next(filter(None, groups), moves)

        moves = [each for each in position.choices() if each // 4 != FOLLOWER]
        minus = [move for move in moves if worth(move) < 0]
        if minus and (not may_claim or minus == moves):
            return (min if may_claim else max)(minus, key=lambda move: stars[move % 4])
        moves = [move for move in moves if move not in minus]
        if may_claim and not rivals:
            return max(moves, key=lambda move: (stars[move % 4], worth(move)))
        if plays_face_down(view):
            row = order[PLACES.index(re.search("lay a city in the (.*?) row", self.words)[1])]
            moves = [move for move in moves if move % 4 == row]
            return min(preferring(["city", "animal"], moves), key=worth)
        moves = preferring(["animal"] if "face up: play an animal" in self.words else [], moves)
        return min(moves, key=lambda move: (stars[move % 4], worth(move)))


@pytest.mark.parametrize(
    ("size", "rules", "numbers"),
    [
        (4, BASIC, ""),
        (2, load_rules("full"), ":stars_hidden=3,herd=4,big_herd=1,animals_first=0"),
        (5, load_rules("basic", {"play.face_down": 0}), ":stars_city=0,crowd=1,claim_per_card=0"),
        (3, load_rules(EXAMPLES / "monasteries.toml", EXPANSION), ":decoy_row=3,points_per_star=4"),
    ],
)
def test_a_reader_of_the_card_moves_as_its_player_does(size, rules, numbers):
    match = match_of(*[f"strategy_card{numbers}"] * size, rules=rules)
    card = card_of_player(rules, match.lineup[0], size)
    reader, moves = Reader(strategy_card_page({size: card}, {size: ""})), []
    for position in turns_of(match, rounds=4):
        moves.append(position.copy().decided())
        assert reader.move(position) == moves[-1]
    assert len(set(moves)) > 15
    assert f"The game has {rules.rounds(size)} rounds." in reader.words
    for row in card.example.rows:
        assert sum(stars for _, stars in row.cards) + sum(row.extras.values()) == row.stars
    assert card.example.best.stars >= card.example.needed


def test_house_rules_and_end_rules_add_stars():
    plugin = write_plugin("""
        @house_rule
        def gift(view, take): return 13

        @end_rule
        def tax(view): return -6 * view.chest_sizes[view.seat]
    """)
    rules = BASIC.changed({"scoring.house_rules": ["gift", "tax"], "play.face_down": 0})
    match = match_of(*["strategy_card"] * 3, rules=rules, plugins=[plugin])
    for row in card_of_player(match.rules, match.lineup[0], 3).example.rows:
        cities = sum("city" in name for name, _ in row.cards)
        assert row.extras.get("house rules", 0) == int((13 - 6 * cities) / 6)


def test_the_shipped_card_wins_18_games_in_100_among_balanced_and_beats_easy():
    assert share(tally_of("strategy_card", *["balanced"] * 3, games=36_000), 0).low > 0.18
    assert share(tally_of("strategy_card", *["easy"] * 3, games=240), 0).low > 0.25


def test_tuning_adapts_the_card_to_the_rules():
    rules = load_rules("basic", {"scoring.cities": "x4"})
    start, rival = match_of("strategy_card", "greedy", rules=rules).lineup
    card = tuned_card(runner(), rules, start, [rival], 2, Budget(6, 60, 0.08), 0)
    assert card.params["stars_city"] > start.params["stars_city"]
    assert card.params["points_per_star"] == start.params["points_per_star"]


def test_watching_changes_no_game():
    match = match_of("balanced", "greedy", "random")
    plain, watched = runner().play([match, replace(match, detailed=True)], 60)
    assert (plain["scores"] == watched["scores"]).all()


def test_the_range_of_scores_is_that_of_the_games():
    (ranges,) = cardcassonne.ask("scores", players=3, level="heuristic", games=120).summary[
        "scores"
    ]
    totals = np.array([each["totals"] for each in records_of(match_of(*["balanced"] * 3), 240)])
    for name, scores in (("final_score", totals), ("winner_score", totals.max(axis=1))):
        expected = np.quantile(scores, [0.05, 0.5, 0.95])
        assert list(ranges[name].values()) == pytest.approx(expected, rel=0.05)
