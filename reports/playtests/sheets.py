"""The games in a sheet. Every filled cell is a score, in a known column, or listed as left out."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import median

import numpy as np

from reports.playtests.cells import folded, has_digits, is_scored, number
from reports.playtests.columns import ONE_TABLE, Column, Rows, find_people, lines_and_columns
from reports.playtests.headings import A_GAME, OF_A_PLAYER, TOTALS, role_and_owner
from reports.playtests.plays import Entry, Logged, Plays
from simulator.engine.cards import SOURCE_NAMES
from simulator.errors import InputError

NO_SCORES = "It holds no final scores."


def read_sheet(rows: Rows, found: Plays) -> None:
    if not any(number(cell) for cells in rows.values() for cell in cells):
        found.ignore([where for where, cells in rows.items() if any(cells)], NO_SCORES)
        return
    sheet = _Sheet(rows, found)
    found.add_all(list(sheet.games()))
    found.ignore([column.where for column in sheet.with_role("", "ignore")], NO_SCORES)


class _Sheet:
    def __init__(self, rows: Rows, found: Plays) -> None:
        self.found = found
        self.lines, self.columns = lines_and_columns(rows, found)
        self.rows = [
            at for at in range(len(self.lines)) if any(it.cells[at] for it in self.columns)
        ]
        for column in self.with_role("title"):
            column.cells = _filled_down(column.cells)

    def with_role(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def cells(self, at: int, *roles: str) -> list[str]:
        return [column.cells[at] for column in self.columns if column.role in roles]

    def text(self, at: int, role: str = "game") -> str:
        return " ".join(self.cells(at, role)).strip()

    def games(self) -> Iterator[Logged]:
        """Picks the sheet's shape."""
        shared = {column.role for column in self.columns if not column.owner}
        unknown = [column for column in self.with_role("", "person") if column.has_numbers]
        for column in self.with_role("round"):  # an export of takes repeats the final score
            if "final_score" not in (each.heading for each in self.columns):
                raise column.question("counts rounds, but only final scores will do", "game")
        if "category" in shared:
            return self._pad()
        if "player" in shared or ("score" in shared and "person" not in shared and not unknown[1:]):
            return self._row_for_each_score(unknown)
        return self._row_for_each_game()

    def _row_for_each_game(self) -> Iterator[Logged]:
        scored = [at for at in self.rows if any(it.numbers[at] > 0 for it in self.columns)]
        find_people(self.columns, scored)
        labels = {at: self.text(at) for at in self._without_notes_and_totals()}
        numbered = [at for at, label in labels.items() if has_digits(label)]
        best = {at: max(number(it) or 0 for it in ["", *self.cells(at, "score")]) for at in labels}
        usual = median(best.values()) if best else 0
        for label, below in pairwise(labels.values()):
            if label == below and 0 < (number(label) or 0) < 1000 and not self.with_role("player"):
                doubt = "repeats a number, so several rows may be parts of one game"
                raise self.with_role("game")[0].question(doubt, "ignore")
        for at, label in labels.items():
            players = [it for it in self._players(at) if is_scored(it["score"] or it["player"])]
            is_odd = not has_digits(label) and 2 * len(numbered) > len(labels)
            game = self._logged(at, players, label)
            if is_odd and (label or at > numbered[-1]):  # as means and records are
                game = game._replace(fault="It has no number or date, unlike the games above it.")
            elif 0 < 10 * best[at] < usual:
                game = game._replace(fault="Its numbers are far smaller than the other games'.")
            yield game

    def _pad(self) -> Iterator[Logged]:
        """A column for each person, and for each game a row for each source of points."""
        roles = {}
        for at in self.rows:
            name, cells = self.text(at, "category"), self.cells(at, "", "person")
            if (role := self.found.given_role(name) or role_and_owner(name)[0]) in OF_A_PLAYER:
                roles[at] = role
            elif role or not any(map(number, cells)):
                self.found.ignore([self.lines[at]], NO_SCORES)
            else:
                row = Column(self.lines[at], name, cells)
                raise row.question("is no known source of points", "ignore", "score", "house")
        find_people(self.columns, [at for at, role in roles.items() if role == "score"])
        for label, rows in self._by_label(list(roles)):
            for game in _split_at_repeats({at: roles[at] for at in rows}):
                players = []
                for entries in zip(*map(self._players, game), strict=True):
                    own = {roles[at]: it["score"] for at, it in zip(game, entries, strict=True)}
                    if any(map(is_scored, own.values())):
                        players.append(entries[-1] | {"score": ""} | own)
                if players:  # or else that part of the pad is still empty
                    yield self._logged(game[0], players, label)

    def _row_for_each_score(self, unknown: Sequence[Column]) -> Iterator[Logged]:
        for column in unknown[-1:]:
            raise column.question("is unknown", "ignore", "score", "game", "seat", "person")
        if not self.with_role("score"):
            raise InputError("It has no final scores. Name their column: --column HEADING=score.")
        for column in self.columns:
            column.owner = ""
        entries = {at: self._players(at)[0] for at in self._without_notes_and_totals()}
        labelled = self._by_label(list(entries))
        for label, rows in labelled:
            seats = {entries[at]["seat"] for at in rows}
            role = "seat" if "" not in seats and len(seats) > 1 else "player"
            keys = {at: entries[at][role].casefold() or str(at) for at in rows}
            games = _split_at_repeats(keys)
            if self.with_role("round"):
                games = games[-1:]
                entries |= {at: entries[at] | dict.fromkeys(SOURCE_NAMES, "") for at in games[0]}
            tables = {frozenset(keys[at] for at in game) for game in games}
            is_mixed = len(set(map(min, tables)) if role == "seat" else tables) > 1
            is_alone = not rows[1:] and labelled[1:]  # it may have strayed from the next game
            is_standings = not (label or games[1:] or role == "seat")
            if is_mixed or ((is_alone or is_standings) and not self.with_role("title")):
                raise InputError(
                    f"From {self.lines[rows[0]].within} on, it is unclear which rows make a game. "
                    "Give each game a number of its own, in a column headed Game."
                )
            for game in games:
                yield self._logged(game[0], [entries[at] for at in game], label)

    def _without_notes_and_totals(self) -> Iterator[int]:
        """Totals are known by their words or, in any language, by their arithmetic."""
        total = part = last = played = np.zeros(len(self.with_role("score")))
        game = ""
        for at in self.rows:
            cells, label, name = self.cells(at, "score"), self.text(at), self.text(at, "player")
            row = np.array([number(cell) or 0 for cell in cells])
            if len(row) == 1 and has_digits(label) and label != game:
                game, part = label, 0 * row
            is_sum = (all(row == total) or all(row == part)) and any(row != last) and any(row)
            is_mean = at == self.rows[-1] and not label and len(row) > 1 and played.max() > 2
            is_sum |= is_mean and all(abs(row * played - total) <= played / 2)
            is_named_so = TOTALS.fullmatch(folded(label)) or TOTALS.fullmatch(folded(name))
            is_person = name and name.count(" ") < 2 and not A_GAME.fullmatch(name)
            if not any(map(has_digits, cells)) and sum(map(is_scored, cells)) > 1:
                raise InputError(f"In {self.lines[at].within}, words stand for scores. {ONE_TABLE}")
            if is_named_so or (is_sum and not self.text(at, "seat")):
                self.found.ignore([self.lines[at]], "It looks like a total or an average.")
                part = 0 * row
            elif is_person or any(map(has_digits, [label, *cells])):
                total, part, last, played = total + row, part + row, row, played + (row != 0)
                yield at
            else:
                self.found.ignore([self.lines[at]], NO_SCORES)

    def _by_label(self, rows: Sequence[int]) -> list[tuple[str, list[int]]]:
        """Rows by the number or date of their game, which may stand on its first row only."""
        naming = []
        for column in self.with_role("game"):
            cells = [
                str(number(it) or it).casefold() if is_scored(it) else "" for it in column.cells
            ]
            scored = [cells[at] for at in rows]
            if "" in scored and any(a and a == b for a, b in pairwise(scored)):
                line = self.lines[rows[scored.index("")]].within
                raise column.question(f"is empty in {line}. Fill it in, or leave it out", "ignore")
            naming.append(_filled_down(cells))
        groups: dict[tuple[str, ...], list[int]] = {}
        for at in rows:
            label = " ".join(cells[at] for cells in naming)
            groups.setdefault((label, *self.cells(at, "title")), []).append(at)
        return [(key[0], group) for key, group in groups.items()]

    def _players(self, at: int) -> list[Entry]:
        """A row's cells, by whose they are."""
        by_owner: dict[str, Entry] = {"": {}}
        for column in self.with_role(*OF_A_PLAYER):
            if column.role in (own := by_owner.setdefault(column.owner, {})):
                raise column.question(f"is a second column for the {column.role}", "ignore")
            own[column.role] = column.cells[at]
        players = []
        for column in self.with_role("score"):
            place = column.where if self.lines[at].unit == "column" else self.lines[at]
            seat = column.owner if column.owner.startswith("seat ") else ""
            known = {"line": str(place.number), "player": "", "owner": column.owner, "seat": seat}
            players.append(known | by_owner[""] | by_owner[column.owner])
        return players

    def _logged(self, at: int, players: Sequence[Entry], label: str) -> Logged:
        return Logged(self.lines[at], players, label, tuple(self.cells(at, "title")))


def _filled_down(cells: Sequence[str]) -> list[str]:
    return list(accumulate(cells, lambda above, cell: cell or above, initial=""))[1:]


def _split_at_repeats(keys: Mapping[int, str]) -> list[list[int]]:
    games: list[dict[str, int]] = []
    for at, key in keys.items():
        if not games or key in games[-1]:
            games.append({})
        games[-1][key] = at
    return [list(game.values()) for game in games]
