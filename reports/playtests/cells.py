"""From a sheet's cells to games: whose scores they are, and which belong together."""

import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reports.playtests.plays import BLANK, Play, Skipped, first_by, folded, number, scores_in
from simulator.engine.cards import SOURCE_NAMES
from simulator.engine.state import Array

LIKE_A_SCORE = (0.45, 2.2)  # a person's usual score, as a multiple of the table's
YES = ("1", "1.0", "x", "y", "yes", "true", "ja", "*", "✓")
Entry = dict[str, str]  # the cells about one player or one game, by the role of their column


class Row(NamedTuple):
    where: str
    cells: list[str]
    block: int = 0  # how many empty rows and rows of totals are above it

    def entry(self, columns: Mapping[str, int], whose: str = "") -> Entry:
        """`whose` is what the headings call the player, which may be a seat."""
        seat = {"seat": whose[5:]} if whose.startswith("seat ") else {}
        return {"whose": whose, **seat, **{role: self.cells[at] for role, at in columns.items()}}


def score_of(entry: Entry) -> str:
    return entry.get("final", entry.get("score", ""))


class GameCells(NamedTuple):
    """A game's cells, still as text."""

    where: str
    own: Entry
    players: list[Entry]
    fault: str = ""

    def play(self) -> Play | Skipped:
        scores = self.fault or scores_in(list(map(score_of, self.players)))
        if self.own.get("incomplete", "").lower() in YES:
            return Skipped(self.where, "It is marked as incomplete.")
        if isinstance(scores, str):
            return Skipped(self.where, scores)
        seats = self._numbers("seat")
        taken = {seat for seat in seats if seat is not None}
        if len(taken) == len(seats) > 1 and max(taken) > len(seats):
            return Skipped(self.where, "Its seats have a gap, so a player may be missing.")
        sources = {
            name: fmean(each for each in points if each is not None)
            for name in SOURCE_NAMES
            if self.players
            and name in self.players[0]
            and None not in (points := self._numbers(name))
        }
        return Play(self.where, scores, first_by(seats, self._started()), sources)

    def _numbers(self, role: str) -> list[float | None]:
        return [number(re.sub("(st|nd|rd|th)$", "", each.get(role, ""))) for each in self.players]

    def _started(self) -> list[bool]:
        """A column for the first player holds a mark in that player's row, or a name."""
        named = folded(self.own.get("starter", "")) or None
        return [
            each.get("starter", "").lower() in YES
            or named in (folded(each.get("name", "")), each["whose"])
            for each in self.players
        ]


def is_filled(entry: Entry) -> bool:
    return not BLANK.fullmatch(score_of(entry)) or bool(entry.get("name", "").strip("-"))


def last_round(group: Sequence[tuple[Row, Entry]]) -> list[tuple[Row, Entry]]:
    """An export of takes repeats the final score. Its other points are one round's."""
    last = {entry.get("seat") or entry.get("name"): (row, entry) for row, entry in group}
    return [(row, entry | dict.fromkeys(SOURCE_NAMES, "")) for row, entry in last.values()]


def of_players(
    rows: Sequence[tuple[Row, Entry]], naming: Collection[str]
) -> Iterator[tuple[Row, Entry]]:
    """Without the notes, and the sums that stand in a player's place without a name."""
    scorers = {entry.get("name") for _, entry in rows if score_of(entry)}
    sums, block = [0.0], 0  # before each row
    for row, entry in rows:
        name, score = entry.get("name"), number(score_of(entry))
        bare = not any(entry.get(role) for role in (*naming, "seat"))
        is_prose = row.block != block or re.search(r"[:!]| .* ", name or "")
        is_note = not score_of(entry) and name not in scorers and is_prose
        is_sum = name == "" and score in {sums[-1] - each for each in (0, *sums[-6:-2])}
        if is_filled(entry) and not (bare and (is_note or is_sum)):
            sums.append(sums[-1] + (score or 0))
            block = row.block
            yield row, entry


def games_of(group: Sequence[tuple[Row, Entry]]) -> list[GameCells]:
    """Rows of one date or number are one game, unless the seats or the same people come again."""
    role = "seat" if all(entry.get("seat", "") for _, entry in group) else "name"
    if role == "seat" and len({entry["seat"] for _, entry in group}) == 1:  # apps save 0 for none
        role = "name"
    games: list[GameCells] = []
    seen: list[set[str]] = []
    for row, entry in group:
        who = entry.get(role, "").casefold()
        if not games or (who and who in seen[-1]):
            games.append(GameCells(row.where, entry, []))
            seen.append(set())
        games[-1].players.append(entry)
        seen[-1].add(who)
    is_plain = role == "seat" and min(map(len, seen)) > 1 and len(set(map(min, seen))) == 1
    if is_plain or all(each == seen[0] for each in seen):
        return games
    why = "A player or a seat comes twice. Give each game a number of its own, in a column Game."
    return [games[0]._replace(fault=why)]


def people_among(
    numbers: Mapping[int, Sequence[float | None]], doubtful: Collection[int]
) -> tuple[list[int], list[int]]:
    """The columns that hold people's scores, and those with numbers that nothing explains.

    The others hold no numbers, count the rows, or are worked out from the scores. So may the
    `doubtful` ones, by their headings.
    """
    columns = {at: np.array(each, float) for at, each in numbers.items()}
    columns = {at: each for at, each in columns.items() if np.isfinite(each).any()}
    columns = {at: each for at, each in columns.items() if not _counts_rows(each)}
    if not (sure := [at for at in columns if at not in doubtful]):
        return [], []
    with warnings.catch_warnings(action="ignore"):  # about rows without numbers
        # The upper one of the middle two, since most other numbers are smaller than scores.
        usual = np.nanquantile([columns[at] for at in sure], 0.5, axis=0, method="higher")
        ratios = {at: np.nanmedian(each / usual) for at, each in columns.items()}
        people = [at for at in columns if LIKE_A_SCORE[0] <= ratios[at] <= LIKE_A_SCORE[1]]
        others = [at for at in sure if at not in people]
        for at in sorted(people, key=lambda at: (at in doubtful, at), reverse=True):
            rest = [columns[each] for each in people if each != at and each not in doubtful]
            if len(rest) > 1 and _is_derived(columns[at], np.array(rest), at in doubtful):
                people.remove(at)
            elif at not in doubtful:  # what is worked out stands to the right
                break
    return people, others


def _counts_rows(column: Array) -> bool:
    return len(column) > 2 and column[0] < 20 and bool((np.diff(column) == 1).all())


def _is_derived(column: Array, rest: Array, doubtful: bool) -> bool:
    """Whether it is mostly the others' sum, mean, best or worst. Max may also be a person."""
    filled = np.isfinite(column).sum()
    ways = (way(rest, axis=0) for way in (np.nansum, np.nanmean, np.nanmax, np.nanmin))
    hits = max((abs(each - column) <= 0.5).sum() for each in ways)
    return bool(hits > filled / 2 and (doubtful or hits > 2))
