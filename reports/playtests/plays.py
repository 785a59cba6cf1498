"""Real games: as a file has them, and as they are compared, without anybody's name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from reports.playtests.cells import YES, folded, is_scored, number, seat_number
from reports.text.numbers import counted, listing
from simulator.engine.cards import SOURCE_NAMES
from simulator.errors import InputError
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.rule_set import Rules

NAME, BGG_ID = "cardcassonne", "58798"
Entry = dict[str, str]  # the cells about one player in one game, by the role of their column


class Place(NamedTuple):
    file: str
    unit: str = ""  # line, row, column, play or record
    number: int = 1

    def __str__(self) -> str:
        return f"{self.file}, {self.within}" if self.unit else self.file

    @property
    def within(self) -> str:
        letters = self.unit == "column" and get_column_letter(self.number)
        return f"{self.unit} {letters or self.number}"


class Logged(NamedTuple):
    """A game as its file has it, still as text."""

    where: Place
    players: Sequence[Entry]
    label: str = ""  # its number or date
    titles: tuple[str, ...] = ()  # of what was played: its name, and its number at BoardGameGeek
    fault: str = ""


class Play(NamedTuple):
    where: Place
    scores: Sequence[float]
    seats: Sequence[int | None] = ()  # from 1
    sources: Mapping[str, Sequence[float]] = {}  # each player's points
    lines: Sequence[int] = ()  # of each score
    rules: Rules | None = None  # of a record, whose scores the engine kept
    computers: bool = False  # whether a record has computer players

    @property
    def first(self) -> int | None:
        """The place in `scores` of the player who started."""
        return self.seats.index(1) if self.seats.count(1) == 1 else None


class Skipped(NamedTuple):
    where: Place
    why: str  # It never quotes a cell, which may hold a name.


@dataclass
class Plays:
    """All that the files held."""

    game_name: str | None = None  # as the user gave it
    roles: Mapping[str, str] = field(default_factory=dict)  # from --column, by heading
    headings: set[str] = field(default_factory=set)  # that were met
    plays: list[Play] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)  # games
    ignored: list[Skipped] = field(default_factory=list)  # lines and columns that hold no game
    records: Counter[str] = field(default_factory=Counter)  # of finished games, by cards and moves

    def given_role(self, heading: str) -> str:
        self.headings.add(heading.casefold())
        return self.roles.get(heading.casefold(), "")

    def ignore(self, places: Sequence[Place], why: str) -> None:
        self.ignored += [Skipped(where, why) for where in places]

    def add_all(self, games: Sequence[Logged]) -> None:
        """The games of one log or table."""
        ours, seen = self._our_titles({game.titles for game in games}), dict[object, Place]()
        for game in games:
            key = (game.label or game.where, *(each.get("score") for each in game.players))
            if game.titles not in ours:
                why = "It is a play of another game."
            elif (earlier := seen.setdefault(key, game.where)) != game.where:
                why = f"It repeats {earlier.within}."
            elif not (why := game.fault or _fault_in(game.players)):
                self.plays.append(_play_of(game))
                continue
            self.skipped.append(Skipped(game.where, why))

    def _our_titles(self, titles: set[tuple[str, ...]]) -> set[tuple[str, ...]]:
        wanted = {folded(self.game_name)} if self.game_name else {NAME, BGG_ID}
        named = set(filter(any, titles))
        ours = {each for each in named if wanted & set(map(folded, each))}
        if named and not ours:
            names = sorted({repr(min(filter(None, each), key=str.isdigit)[:40]) for each in named})
            raise InputError(
                f"It has no game called {self.game_name or 'Cardcassonne'}, but it has "
                f"{listing(names[:12])}. Pick yours with --game-name NAME. If these tell your "
                "games apart, give --column HEADING=game."
            )
        return ours | titles - named


def _fault_in(players: Sequence[Entry]) -> str:
    cells = [each.get("score", "") for each in players]
    faults = [cell for cell in cells if is_scored(cell) and number(cell) is None]
    seats = {seat_number(each.get("seat", "")) for each in players}
    if any(each.get("incomplete", "").lower() in YES for each in players):
        return "It is marked as incomplete."
    if any(cell.startswith("=") for cell in faults):
        return "A score is a formula without a saved value. Save the sheet from a spreadsheet."
    if faults or any((number(cell) or 0) % 1 for cell in cells):
        return "A score is not a plain whole number."
    if not any(map(number, cells)):
        return "Its final scores are not filled in."
    if not all(map(is_scored, cells)):
        return "A player has no score."
    if any(number(each["score"]) == 0 and not _adds_up(each) for each in players):
        return "A score is 0, which often stands for none. If that person did not play, delete it."
    if len(cells) not in TABLE_SIZES:
        return f"It has {counted(len(cells), 'score')}, and a game has 2 to 5 players."
    if None not in seats and max(filter(None, seats), default=0) > len(players):
        return "Its seats have a gap, so a player may be missing."
    return ""


def _adds_up(player: Entry) -> bool:
    """Whether the points by source account for the whole score."""
    points = [number(player[name]) or 0 for name in SOURCE_NAMES if player.get(name)]
    return bool(points) and sum(points) == number(player["score"])


def _play_of(game: Logged) -> Play:
    players, sources = game.players, {}
    for name in SOURCE_NAMES:
        if all(name in it and (number(it[name]) is not None or _adds_up(it)) for it in players):
            sources[name] = [number(each[name]) or 0 for each in players]
    scores = [number(each["score"]) or 0 for each in players]
    lines = [int(each.get("line", game.where.number)) for each in players]
    return Play(game.where, scores, _seats(players), sources, lines)


def _seats(players: Sequence[Entry]) -> list[int | None]:
    """Seats may count from 0 or 1. The first player may be marked, or named, instead."""
    seats = [seat_number(each.get("seat", "")) for each in players]
    if set(seats) == set(range(len(seats))):
        seats = [(seat or 0) + 1 for seat in seats]
    starters = [folded(each.get("starter", "")) or None for each in players]
    started = [folded(it.get("player") or it.get("owner", "")) in starters for it in players]
    if not any(started):
        started = [each.get("starter", "").lower() in YES for each in players]
    if sum(started) == 1 and seats[started.index(True)] != 1:
        return [1 if each else None for each in started]
    return [int(seat) if seat else None for seat in seats]
