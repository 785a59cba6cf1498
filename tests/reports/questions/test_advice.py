"""The pages for players: the card's player does what its words say, and scores are the games'."""

import re
from dataclasses import replace

import numpy as np
import pytest

import cardcassonne
from cardcassonne import FOLLOWER, NONE, load_rules, move_of, plays_face_down, take_points
from reports.answer import Heading
from reports.questions.advice import card_in_words, tuned_card
from simulator.game.position import claims
from simulator.matches.statistics import share
from strategies.training.tuning import Budget
from tests.support import BASIC, EXAMPLES, match_of, records_of, runner, tally_of, turns_of

COLOURS = ("yellow", "red", "green", "blue")
PLACES = ("richest", "second richest", "second poorest", "poorest")
EXPANSION = {
    "cards.flock.per_colour": 2,
    "cards.flock.animals": 2,
    "cards.curse.per_colour": 2,
    "cards.curse.sets": [-3, -9],
    "play.face_down": 2,
}


def words_of(rules, player, size):
    blocks = card_in_words(rules, player, size)
    return "\n".join(each.text if isinstance(each, Heading) else each for each in blocks)


class Reader:
    """Someone at a table, who takes every number from the card's words."""

    def __init__(self, words, position):
        self.words, self.position, self.view = words, position, position.view()
        self.rules, self.seat = position.rules, position.mover

    def number(self, pattern):
        found = re.search(pattern.replace("#", r"(\d+)"), self.words)
        return int(found[1]) if found else 0

    def persons(self, values):
        return sum(values) * min(len(values), self.rules["scoring.person_multiplier"] or 99)

    def count(self, row, extra=NONE):
        *_, (_, pieces) = claims(self.position.rows[row])
        known = [each.card for each in pieces if not each.face_down or each.seat == self.seat]
        unknown, total = len(pieces) - len(known), take_points(self.view, row, extra)
        later = self.rules.rounds(self.position.players) - self.view.round - 1
        animal, values = self.number("add # for each round after this one") * later, []
        new_persons = {kind.name: kind.person for kind in self.rules.kinds if kind.person}
        for card in known + [extra] * (extra != NONE):
            parts = self.rules.card_names[card].split("-")
            if "cashing every stray" in self.words and parts[0] in set(COLOURS) - {COLOURS[row]}:
                continue
            values += [int(parts[-1])] if parts[-1].isdigit() else []
            values += [new_persons[parts[-1]]] if parts[-1] in new_persons else []
            total += ("city" in parts) * self.number("city joker: add #")
            total += ("animal" in parts) * animal
            if line := re.search(rf"Each .*\b{parts[-1]}\b.*: (.*)", self.words):
                total += ("as for one animal" in line[1]) * animal
                for way, number in re.findall(r"(add|subtract) (\d+)", line[1]):
                    total += int(number) if way == "add" else -int(number)
        if worth := self.number("among the persons, as one worth #"):
            total += self.persons(values + [worth] * unknown) - self.persons(values)
        return total + unknown * self.number("face-down card: .*add #")

    def place_in_ties(self, move):
        parts = self.rules.card_names[move // 4].split("-")
        colour = COLOURS.index(parts[0]) if parts[0] in COLOURS else 4
        new = [kind.name for kind in self.rules.kinds]
        if parts[-1] in new:
            return 1 + new.index(parts[-1]), colour, 0, move % 4
        kinds = ["1", "2", "3", "animal", "city", "bonus"]
        return 0, colour, kinds.index(parts[colour < 4]), move % 4

    def move(self):
        counts = [self.count(row) for row in range(4)]
        rows = sorted(range(4), key=lambda row: -counts[row])
        unclaimed = [seat for seat, row in enumerate(self.view.follower_rows) if row == NONE]
        waiting, hand = len(set(unclaimed) - {self.seat}), self.view.hand.sum()
        may_claim, fallback = self.seat in unclaimed, counts[rows[min(waiting, 3)]]
        enough = self.number("at least #") + self.number("# for each card you hold") * hand
        if may_claim and (not hand or (waiting and counts[rows[0]] >= enough + fallback / 2)):
            return move_of(FOLLOWER, rows[0])
        moves = [each for each in self.position.choices() if each // 4 != FOLLOWER]
        moves.sort(key=self.place_in_ties)
        after = {move: self.count(move % 4, move // 4) for move in moves}
        builds = may_claim and not waiting
        if plays_face_down(self.view) and not builds:
            row = rows[PLACES.index(re.search("decoy in the (.*?) row", self.words)[1])]
            return min((move for move in moves if move % 4 == row), key=after.get)
        harmful = [m for m in moves if "hold back" in self.words and after[m] < counts[m % 4]]
        if harmful and (not may_claim or harmful == moves):
            return (min if may_claim else max)(harmful, key=lambda move: counts[move % 4])
        return (max if builds else min)((m for m in moves if m not in harmful), key=after.get)


@pytest.mark.parametrize(
    ("size", "rules", "numbers"),
    [
        (4, BASIC, ""),
        (2, load_rules("full", {"scoring.person_multiplier": 3}), ":unknown=4,enough=20"),
        (5, load_rules("basic", {"play.face_down": 0}), ":city=0,animal=3,per_card=0"),
        (3, load_rules(EXAMPLES / "monasteries.toml", EXPANSION), ":decoy_row=3,kept=6"),
    ],
)
def test_a_reader_of_the_card_moves_as_its_player_does(size, rules, numbers):
    match = match_of(*[f"strategy_card{numbers}"] * size, rules=rules)
    words, moves = words_of(rules, match.lineup[0], size), []
    for position in turns_of(match, rounds=4):
        moves.append(position.copy().decided())
        assert Reader(words, position).move() == moves[-1]
    assert len(set(moves)) > 15
    assert len(re.findall(r"\d+", words)) <= 10
    assert all(kind.name in words.partition("Claim, or wait?")[0] for kind in rules.kinds)


def test_the_shipped_card_wins_18_games_in_100_among_balanced():
    assert share(tally_of("strategy_card", *["balanced"] * 3, games=4800), 0).low > 0.18


def test_tuning_adapts_the_card_to_the_rules():
    rules = load_rules("basic", {"scoring.cities": "x4"})
    start, rival = match_of("strategy_card", "greedy", rules=rules).lineup
    card = tuned_card(runner(), rules, start, [rival], 2, Budget(6, 60, 0.08), 0)
    assert card.params["city"] > start.params["city"] + 3
    assert (card.params["unknown"], card.params["kept"]) == (0, start.params["kept"])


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
