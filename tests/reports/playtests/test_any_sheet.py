"""Known games, written in many shapes and languages, come back whole or are refused."""

import csv
import re
from collections import Counter
from pathlib import Path
from random import Random

from reports.playtests.files import read_plays
from reports.playtests.selection import select
from simulator.errors import InputError
from simulator.rules.keys import TABLE_SIZES
from tests.support import BASIC

ROLES = ("game", "player", "score", "seat", "persons", "cities", "category", "minutes", "notes")
LANGUAGES = [
    ("Game", "Player", "Total", "Seat", "Persons", "Cities", "Category", "Minutes", "Notes"),
    ("Nr", "Wer", "Ergebnis", "Sitz", "Personen", "Städte", "Kategorie", "Spielzeit", "Notizen"),
    ("Hra", "Hráč", "Celkem", "Pořadí", "Osoby", "Města", "Druh", "Doba", "Poznámka"),
]
PEOPLE = ["Ann", "Bo", "Zoë", "Max", "李", "P7", "Sum", "No", "Day", "Mean Joe", "Bonus", "Min"]


class Sheet:
    """Some games, and one way of writing them down."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.words = dict(zip(ROLES, random.choice(LANGUAGES), strict=True))
        self.people = random.sample(PEOPLE[: random.choice([6, 12])], random.randint(2, 6))
        self.games = []
        for _ in range(random.choice([1, 2, 4, 9])):
            table = random.sample(self.people, random.randint(2, min(len(self.people), 5)))
            self.games.append({name: round(random.gauss(700, 100) / len(table)) for name in table})
        labels = random.choice(["{}", "{}.4.2026", "2026-04-0{}"])
        self.labels = [labels.format(number + 1) for number in range(len(self.games))]
        self.absent, self.is_ditto = random.choice(["", "-", "n/a"]), self.chance()
        self.form = random.choice(["{}", "{}", "{}.0", "{},0", "0+{}"])
        self.shape = random.choice([self.wide, self.long, self.pad, self.turned])
        self.roles = {word: role for role, word in self.words.items()}
        self.roles |= {self.words[role]: "ignore" for role in ("minutes", "notes")}
        self.roles |= dict.fromkeys(self.people, "person")

    def chance(self):
        return self.random.random() < 0.4

    def cells(self, points):
        return [self.form.format(points[it]) if it in points else self.absent for it in self.people]

    def wide(self):
        words, games = self.words, self.games
        columns = [[words["game"], *self.labels]]
        columns += map(list, zip(self.people, *map(self.cells, games), strict=True))
        if self.chance():
            columns.append([words["minutes"], *(self.random.randrange(40, 110, 5) for _ in games)])
        if self.chance():
            columns.append([words["notes"], *(self.random.choice(["", "close!"]) for _ in games)])
        if self.chance():
            self.roles[words["score"]] = "ignore"
            columns.append([words["score"], *(sum(game.values()) for game in games)])
        rows = list(zip(*columns, strict=True))
        if self.chance() and games[1:]:
            rows.append([words["score"], *self.cells(sum(map(Counter, games), Counter()))])
        return rows

    def turned(self):
        head = [self.words["player"], *(f"Game {n + 1}" for n in range(len(self.games)))]
        return [head, *zip(self.people, *map(self.cells, self.games), strict=True)]

    def long(self):
        roles = ["game", "player", "score"]
        roles += [role for role in ("seat", "persons", "cities", "minutes") if self.chance()]
        self.random.shuffle(roles)
        rows, has_totals = [self.words], self.chance()
        for label, game in zip(self.labels, self.games, strict=True):
            for seat, (name, score) in enumerate(game.items(), 1):
                row = {"player": name, "seat": seat, "persons": score - 30, "cities": 30}
                row |= {"score": self.form.format(score), "minutes": 90}
                rows.append(row | {"game": "" if self.is_ditto and seat > 1 else label})
            if has_totals:
                rows.append({"player": self.words["score"], "score": sum(game.values())})
        return [[row.get(role, "") for role in roles] for row in rows]

    def pad(self):
        rows = [[self.words["game"], self.words["category"], *self.people]]
        for label, game in zip(self.labels, self.games, strict=True):
            persons, again = (
                {name: game[name] - 30 for name in game},
                "" if self.is_ditto else label,
            )
            rows.append([label, self.words["persons"], *self.cells(persons)])
            rows.append([again, self.words["cities"], *self.cells(dict.fromkeys(game, 30))])
            rows.append([again, self.words["score"], *self.cells(game)])
        return rows

    def write(self, path):
        rows = self.shape()
        if self.chance():
            rows = [["Our evenings"], [], *rows, [], ["kept by the host"]]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=self.random.choice(",;\t")).writerows(rows)


def outcome(seed):
    """Reads a sheet as its keeper would, who answers each question truly."""
    sheet, answers = Sheet(seed), []
    sheet.write(path := Path("s.csv"))
    while True:
        try:
            found = read_plays([path], BASIC, columns=answers)
            select(found, BASIC, TABLE_SIZES)
        except InputError as error:
            if not (asked := re.search("--column '?(.+?)=", str(error))):
                return "refused"
            answer = f"{asked[1]}={sheet.roles[asked[1]]}"
            assert answer not in answers, seed
            answers.append(answer)
        else:
            games = [sorted(game.values()) for game in sheet.games]
            assert [sorted(play.scores) for play in found.plays] == games, seed
            return "asked" if answers else "read"


def test_known_games_come_back_whole_or_are_refused():
    outcomes = Counter(map(outcome, range(200)))
    assert outcomes["read"] > 80
    assert outcomes["refused"] < 5
