"""Game after game between the same players, in one run folder.

`game.json` is the latest game. Each finished one is kept in `games/1/`, `games/2/` and so on.
"""

import json
import secrets
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from cardcassonne.table.review import Reviewed, reviewed
from cardcassonne.table.session import ONLY_SAVED, Session, Setup
from cardcassonne.values import listed
from reports.answer import Table
from reports.experiments.study import Study
from reports.output.stored import PAGE
from reports.text.numbers import counted
from simulator.errors import InputError
from simulator.files.reading import is_file
from simulator.files.writing import write_bytes
from simulator.files.written import write_files
from simulator.game.records import Record
from simulator.game.verification import read_record, verified
from simulator.matches.game_loop import SEATINGS
from simulator.matches.match import distinct, seatings
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules
from strategies.lookahead.move_values import shares

SAVED, RECORD, GAMES = "game.json", "record.json", "games"
LONGEST_NAME = 20
ELSEWHERE = "Move the file away to start again, or choose another --out."


@dataclass
class Party:
    """Who plays what, as the command says. Place 0 is that of whoever typed it."""

    rules: Rules
    people: list[int]  # places
    rivals: Mapping[int, Player]  # by place
    names: Sequence[str] = ()  # of the first people
    seed: int | None = None
    game: int = 0

    @property
    def rival_names(self) -> dict[int, str]:
        labels = distinct([each.name for each in self.rivals.values()])
        return dict(zip(self.rivals, labels, strict=True))

    def players(self, so_far: Sequence[str] = ()) -> list[str]:
        """The names by place. Those that are given go before those `so_far`."""
        if len(self.names) > len(self.people):
            raise InputError("There are more names than people. Add a `human` for each friend.")
        usual = ["Host", "Guest", "Guest 2", "Guest 3", "Guest 4"] if self.people[1:] else ["you"]
        names = dict(enumerate(so_far) if so_far else zip(self.people, usual, strict=False))
        names |= self.rival_names | dict(zip(self.people, map(_name, self.names), strict=False))
        return _all_different([names[place] for place in sorted(names)])

    def is_that_of(self, setup: Setup, record: Record) -> bool:
        if self.seed not in (None, setup.seed) or self.game > setup.game:
            return False
        rivals = {n: name for n, name in enumerate(setup.players) if n not in self.people}
        people = sorted(setup.lineup[seat] for seat in setup.humans)
        theirs = (people, rivals, record.get("rules"))
        return theirs == (self.people, self.rival_names, self.rules.changes)


def _name(typed: str) -> str:
    name = " ".join(str(typed).split())
    has_controls = any(unicodedata.category(each) in ("Cc", "Cs") for each in name)
    if has_controls or not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A name has 1 to {LONGEST_NAME} printable characters, not {name!r:.40}.")
    return name


def _all_different(names: list[str]) -> list[str]:
    for place, name in enumerate(names):
        if name.casefold() in map(str.casefold, names[:place]):
            raise InputError(f"Two players are called {name}. Choose another name.")
    return names


class Evening:
    """It carries on with the saved game, or follows a finished one with the next."""

    def __init__(self, party: Party, folder: Path) -> None:
        self.party, self.folder, self.file = party, folder, folder / SAVED
        self.latest: Reviewed | None = None  # the game that ended last
        self.page: Path | None = None  # of that game
        self.is_new = True  # whether these players have not played here before
        if not self.file.exists():
            self._deal(party.players())
            return
        setup, record = self._saved()
        is_ours, is_over = party.is_that_of(setup, record), "totals" in record
        if is_ours and not (is_over and self._folder_of(record).exists()):
            self.is_new, setup.players = False, party.players(setup.players)
            self._carry_on(setup, record)
            return
        if not is_over:
            raise InputError(f"{self.file} is of other players, rules or deals. {ELSEWHERE}")
        self._keep(record)
        if is_ours and party.players(setup.players) == setup.players:
            self.is_new = False
            self._deal(setup.players, setup, record["totals"])
        else:
            self._deal(party.players())

    @property
    def first_seats(self) -> list[int]:
        """The people's seats in the evening's first game, in the order of their places."""
        setup = self.session.setup
        seats = map(setup.lineup.index, self.party.people)
        return [(seat + len(setup.earlier)) % len(setup.lineup) for seat in seats]

    def seat_of(self, first_seat: int) -> int:
        return (first_seat - len(self.session.setup.earlier)) % self.session.game.players

    @property
    def reviewed(self) -> Reviewed | None:
        """The present game, once it is over and has been looked back on."""
        return self.latest if self.latest and self.latest.game is self.session.game else None

    def look_back(self, study: Study, with_page: bool) -> Reviewed:
        """Reviews the game that has ended, and keeps it."""
        found = reviewed(study, self.session.game)
        folder = self._keep(found.game.record())
        if with_page:
            write_files(self.folder, {f"{GAMES}/{folder.name}/{PAGE}": found.page}, keep=True)
            write_files(self.folder, {PAGE: found.page})
        self.latest, self.page = found, folder / PAGE if with_page else None
        return found

    def play_again(self) -> None:
        self._deal(self.session.setup.players, self.session.setup, self.session.game.scores)

    def rename(self, seat: int, name: str) -> None:
        if self.session.game.over:
            raise InputError("The game is over. Change your name in the next one.")
        players = list(self.session.setup.players)
        players[self.session.setup.lineup[seat]] = _name(name)
        setup = self.session.setup.model_copy(update={"players": _all_different(players)})
        self._start(setup, self.session.game.choices)

    def standings(self) -> Table:
        """Over the evening's finished games, the best first. A tie shares its win."""
        setup, game = self.session.setup, self.session.game
        games = [*setup.earlier, _by_place(setup, game.scores)] if game.over else setup.earlier
        totals = np.array(games, int).reshape(-1, game.players)
        wins, points = shares(totals).sum(axis=0).round(2).tolist(), totals.sum(axis=0).tolist()
        rows = [*zip(setup.players, wins, points, strict=True)]
        rows.sort(key=lambda row: row[1:], reverse=True)
        columns = {"Player": "text", "Wins": "plain", "Points": "count"}
        return Table("standings", f"Standings after {counted(len(games), 'game')}", columns, rows)

    def _deal(
        self, players: list[str], last: Setup | None = None, totals: Sequence[int] = ()
    ) -> None:
        """After a `last` game with these totals, whoever sat second sits first."""
        number, earlier = self.party.game, []
        lineup = list(seatings(len(players))[number % SEATINGS])
        if last:
            number, lineup = last.game + 1, [*last.lineup[1:], last.lineup[0]]
            earlier = [*last.earlier, _by_place(last, totals)]
        setup = Setup(
            game=number,
            players=players,
            lineup=lineup,
            you=lineup.index(0),
            humans=sorted(map(lineup.index, self.party.people)),
            seed=self.party.seed,
            secret=secrets.token_hex(32) if self.party.seed is None else "",
            earlier=earlier,
        )
        self._start(setup)

    def _start(self, setup: Setup, made: Sequence[int] = ()) -> None:
        self.session = Session(self.party.rules, self.party.rivals, setup, self.file, made)

    def _saved(self) -> tuple[Setup, Record]:
        try:
            return Setup.model_validate(record := read_record(self.file)), record
        except (InputError, ValidationError):
            raise InputError(
                f"The saved game {self.file} is cut short or damaged, and cannot be carried on. "
                + ELSEWHERE
            ) from None

    def _carry_on(self, setup: Setup, record: Record) -> None:
        try:
            saved = verified(record, self.party.rules, named=True)
            if saved.start.opening != setup.dealt(self.party.rules).opening:
                raise InputError("Its cards are not those of its deal.")
            self._start(setup, [*saved.choices, *listed(record.get("pending", []))])
        except InputError as error:
            raise InputError(f"{self.file}: {error} {ELSEWHERE}") from None

    def _folder_of(self, record: Record) -> Path:
        """Where a finished game is kept, or will be."""
        names = (each.name for each in (self.folder / GAMES).glob("*"))
        last = max((int(name) for name in names if name.isdecimal()), default=0)
        file = self.folder / GAMES / str(last) / RECORD
        is_kept = is_file(file) and file.read_bytes() == _kept(record)
        return file.parent if is_kept else file.parent.with_name(str(last + 1))

    def _keep(self, record: Record) -> Path:
        write_bytes((folder := self._folder_of(record)) / RECORD, _kept(record))
        return folder


def _kept(record: Record) -> bytes:
    kept = {key: it for key, it in record.items() if key not in ONLY_SAVED}
    return (json.dumps(kept) + "\n").encode()


def _by_place(setup: Setup, totals: Sequence[int]) -> list[int]:
    return [totals[setup.lineup.index(place)] for place in range(len(totals))]
