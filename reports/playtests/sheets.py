"""Finding the games in a grid of cells. A sheet's kind follows from what its columns are."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
from openpyxl.utils import get_column_letter

from reports.playtests.cells import (
    Entry,
    GameCells,
    Row,
    games_of,
    is_filled,
    last_round,
    of_players,
    people_among,
    score_of,
)
from reports.playtests.headings import A_GAME, NAMING_A_GAME, TOTALS, headings
from reports.playtests.plays import (
    BGG_ID,
    BLANK,
    NAME,
    OTHER_GAME,
    ParsedPlays,
    Skipped,
    folded,
    number,
)
from reports.text.numbers import listing
from simulator.errors import InputError

TITLE_ROWS = 40  # that may stand above the headings


class NoGames(InputError):
    """Of one table among several, this need not stop the others."""


def read_sheets(sheets: Mapping[str, Sequence[Row]], parsed: ParsedPlays) -> None:
    """The sheets of one file, by name. A sheet's rows are of one length."""
    tables = [(source, table) for source, rows in sheets.items() for table in _tables(rows)]
    faults = []
    for source, table in tables:
        try:
            _read_table(source, table, parsed)
        except NoGames as error:
            faults.append(Skipped(table[0].where, str(error)))
    if len(faults) == len(tables):
        raise InputError(faults[0].why if faults else "It is empty.")
    parsed.skipped += faults


def _tables(rows: Sequence[Row]) -> list[list[Row]]:
    """Other headings, under two rows with numbers or one with scores, begin another table."""
    tables: list[list[Row]] = [[]]
    numbers = 0
    for row in rows:
        found = sum(number(cell) is not None for cell in row.cells if cell)
        if numbers > 1 and not found and sum(map(bool, row.cells)) > 1:
            known = {role for role, owner in headings(row.cells) if not owner}
            is_new = all(row.cells != above.cells for above in tables[-1][:TITLE_ROWS])
            if is_new and known & {*NAMING_A_GAME, "name"}:
                tables, numbers = [*tables, []], 0
        numbers += found
        tables[-1].append(row)
    return [each for each in tables if any(any(row.cells) for row in each)]


def _read_table(source: str, rows: Sequence[Row], parsed: ParsedPlays) -> None:
    sheet = _Sheet(source, rows, parsed)
    games = list(sheet.games())
    logged = any(number(game.own.get("game_id", "")) == BGG_ID for game in games)
    keys = [game.own.get("game_id", "") for game in games]
    titles = [g.own.get("title") or key * logged for g, key in zip(games, keys, strict=True)]
    named = {pair for pair in zip(titles, keys, strict=True) if pair[0]}
    ours = {"", *(parsed.our_titles(named, source) if named else ())}
    for game, title in zip(games, titles, strict=True):
        parsed.add(game.play() if title in ours else Skipped(game.where, OTHER_GAME))
    if not games:
        raise NoGames("It has headings, but no games under them.")


class _Sheet:
    def __init__(self, source: str, rows: Sequence[Row], parsed: ParsedPlays) -> None:
        self.source, self.parsed = source, parsed
        filled = [at for at, row in enumerate(rows) if any(row.cells)]
        last = next((at for at in reversed(filled) if any(map(number, rows[at].cells))), 0)
        above = [at for at in filled[:TITLE_ROWS] if at < last] or filled[:TITLE_ROWS]
        top = max(above, key=lambda at: _likeness_to_headings(rows[at].cells))
        self.head, self.headings = rows[top].cells, headings(rows[top].cells)
        for at, heading in enumerate(self.headings):  # standings may be kept beside the games
            if heading == ("name", "") and at > 3 and not any(row.cells[at - 1] for row in rows):
                del self.headings[at:]
        self.columns: dict[str, dict[str, int]] = {"": {}}  # by owner and role
        for column, (role, owner) in enumerate(self.headings):
            self.columns.setdefault(owner, {}).setdefault(role, column)
        self.own = self.columns[""]
        self.rows = list(self._without_totals(rows[top + 1 :]))

    def games(self) -> Iterable[GameCells]:
        """Picks the kind of sheet."""
        own = self.own
        by_game = [at for at, cell in enumerate(self.head) if A_GAME.fullmatch(cell)]
        if self._has_words(0) and len(by_game) < 2:
            by_game += [at for at, cell in enumerate(self.head) if cell.isdecimal()]
        if by_game and self._has_words(own.get("name", 0)):
            return self._by_column(by_game)
        if "game" in own and "title" not in own and self._has_titles(own["game"]):
            own["title"] = own.pop("game")
        is_takes = (
            "final" in own and own.keys() & {"play", "game"} and own.keys() & {"name", "seat"}
        )
        if "round" in own and not is_takes:
            raise NoGames(
                "It seems to have a row for each round. Give final scores or, if a round is a "
                "whole game, change the heading Round to Game."
            )
        scored = {who: at for who, at in self.columns.items() if at.keys() & {"score", "final"}}
        players = {who: at for who, at in scored.items() if who}
        if len(players) > 1 and ("name" not in own or all("name" in at for at in players.values())):
            return self._by_row(lambda row: [row.entry(at, who) for who, at in players.items()])
        lone = list(players.values()) if len(players) == 1 else [{}]  # such as "Score (total)"
        only = lone[0] | own if "" in scored or lone[0] else {}
        if only and own.keys() & {"name", "seat"}:
            return self._by_player(only)
        if "name" in own:
            raise NoGames("It has a column of players, but none of final scores. Head one Score.")
        return self._by_person(only)

    def _without_totals(self, rows: Sequence[Row]) -> Iterator[Row]:
        labels = {0, *(self.own[role] for role in (*NAMING_A_GAME, "name") if role in self.own)}
        block = 0
        for row in rows:
            totals = any(TOTALS.fullmatch(folded(row.cells[at])) for at in labels)
            between = A_GAME.fullmatch("".join(row.cells)) and not self.own.keys() & NAMING_A_GAME
            if totals or between or row.cells == self.head or all(map(BLANK.fullmatch, row.cells)):
                block += 1
            else:
                yield row._replace(block=block)

    def _has_words(self, column: int) -> bool:
        """Mostly, rather than numbers or dates."""
        cells = [row.cells[column] for row in self.rows if row.cells[column]]
        dated = sum(bool(re.search(r"^\d|\d{4}", it) or A_GAME.fullmatch(it)) for it in cells)
        return 2 * dated < len(cells)

    def _has_titles(self, column: int) -> bool:
        """A column Game holds the numbers of games, or else what was played."""
        cells = {folded(row.cells[column]) for row in self.rows} - {""}
        named = self.parsed.game_name and folded(self.parsed.game_name) in cells
        titles = [cell for cell in cells if re.fullmatch(r"\D{4,}", cell)]
        return bool(named) or NAME in cells or 2 * len(titles) > len(cells)

    def _by_row(self, entries_of: Callable[[Row], list[Entry]]) -> Iterator[GameCells]:
        """A row for each game, with columns for each player, as BoardGameGeek exports it."""
        naming = [self.own[role] for role in NAMING_A_GAME if role in self.own]
        labels = ["".join(row.cells[at] for at in naming) for row in self.rows]
        numbered = [at for at, label in enumerate(labels) if re.search(r"\d", label)]
        last = numbered[-1] if len(numbered) > len(labels) / 2 else len(labels)
        sums = counts = np.zeros(1)
        for at, (row, label) in enumerate(zip(self.rows, labels, strict=True)):
            entries = entries_of(row)
            present = [each for each in entries if is_filled(each)]
            scores = np.array([number(score_of(each)) or 0 for each in entries])
            is_sum = (scores == sums).all()
            is_last = not label and at >= len(labels) - 2 and row.cells != self.rows[at - 1].cells
            is_mean = is_last and (abs(scores * counts - sums) <= counts / 2).all()
            if at > 1 and scores.any() and (is_sum or is_mean):
                continue
            if not (present or label[:1].isdigit() or A_GAME.fullmatch(label)):  # a note
                continue
            sums, counts = sums + scores, counts + (scores != 0)
            fault = ""
            if scores.any() and label and at > last:
                fault = "It stands under the games without a date or number, as totals do."
            elif scores.any() and any(
                "name" not in e and number(score_of(e)) == 0 for e in present
            ):
                fault = "A score is 0. If that person did not play, leave the cell empty."
            yield GameCells(row.where, row.entry(self.own), present, fault)

    def _by_person(self, scored: dict[str, int]) -> Iterator[GameCells]:
        """A row for each game, and a column for each person or seat."""
        roles = {
            at: "" if owner else role
            for at, (role, owner) in enumerate(self.headings)
            if owner or role not in ("duration", "score", "final", "play", "game", "game_id")
        }
        numbers = {at: [number(row.cells[at]) for row in self.rows] for at in roles}
        people, others = people_among(numbers, doubtful=[at for at in roles if roles[at]])
        if len(people) < 2 and scored and self.own.keys() & {*NAMING_A_GAME}:
            return self._by_player(scored)
        headless = sum((number(self.head[at]) or 0) > 9 for at in people) > 1
        if self.rows and (len(people) < max(len(others), 2) or headless):
            raise NoGames(
                "It has no scores under headings that say whose they are. Give it a column for "
                "each person, or the columns Game, Player and Score."
            )
        if not self.head[0] and self._has_words(0):
            raise NoGames(
                "Its first column has no heading. Head it Game if each row is a game, or else "
                "Player, with Game 1, Game 2 and so on beside it."
            )
        if others:
            letters = listing(get_column_letter(at + 1) for at in others)
            self.parsed.warnings.append(
                f"In {self.source}, the numbers in column {letters} are unlike a person's scores, "
                "and were left out."
            )
        whose = {at: folded(self.head[at]) for at in people}
        return self._by_row(lambda row: [row.entry({"score": at}, whose[at]) for at in people])

    def _by_column(self, columns: Sequence[int]) -> Iterator[GameCells]:
        """A row for each person, and a column for each game."""
        names = self.own.get("name", 0)
        rows = [row for row in self.rows if headings([row.cells[names]])[0].role in ("", "name")]
        for at in columns:
            players = [each for row in rows if is_filled(each := row.entry({"score": at}))]
            yield GameCells(f"{self.source}, column {get_column_letter(at + 1)}", {}, players)

    def _by_player(self, columns: dict[str, int]) -> Iterator[GameCells]:
        """A row for each player in each game. What names the game may stand on its first only."""
        naming = [
            role for role in NAMING_A_GAME if role in columns and self._repeats(columns[role])
        ]
        groups: dict[object, list[tuple[Row, Entry]]] = {}
        above: Entry = {}
        for row, entry in of_players([(row, row.entry(columns)) for row in self.rows], naming):
            above |= {role: entry[role] for role in (*naming, "title") if entry.get(role)}
            key = (*(text.casefold() for text in above.values()), 0 if naming else row.block)
            groups.setdefault(key, []).append((row, entry | above))
        if "round" in columns:
            groups = {key: last_round(group) for key, group in groups.items()}
        games = [game for group in groups.values() for game in games_of(group)]
        if len(games) == 1 and not naming:  # perhaps a table of totals by person
            raise NoGames("No column says which game a row belongs to. Add one, headed Game.")
        return iter(games)

    def _repeats(self, column: int) -> bool:
        """Or else it numbers the rows, and not the games."""
        cells = [row.cells[column] for row in self.rows]
        return len(set(cells)) < len(cells) or not all(cells)


def _likeness_to_headings(cells: Sequence[str]) -> int:
    """Words count for, known headings more so, and numbers and formulas against."""
    return sum(
        -1 if cell[0] == "=" or number(cell) is not None else 1 + 2 * bool(heading.role)
        for cell, heading in zip(cells, headings(cells), strict=True)
        if not BLANK.fullmatch(cell)
    )
