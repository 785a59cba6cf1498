"""A sheet's columns and their roles. Where heading and cells leave a role in doubt, it asks."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reports.playtests.cells import DATE, folded, has_digits, is_scored, number
from reports.playtests.headings import A_GAME, role_and_owner
from reports.playtests.plays import BGG_ID, NAME, Place, Plays
from reports.text.numbers import listing
from simulator.engine.cards import SOURCE_NAMES
from simulator.engine.state import Array
from simulator.errors import InputError

TITLE_ROWS = 40  # that may stand above the headings
SMALL = 20  # a number up to this is no score, and may be a heading
SURELY_SCORES = (0.67, 1.5)  # a column's numbers, as a multiple of the others in their rows
PERHAPS_SCORES = (0.4, 2.5)
ONE_TABLE = "Give each sheet one table, with one row of headings above all its scores."
Rows = Mapping[Place, Sequence[str]]  # all of one length


@dataclass(eq=False)
class Column:
    where: Place
    heading: str
    cells: Sequence[str]
    role: str = ""
    owner: str = ""  # tells apart the players of one row
    is_given: bool = False  # by --column

    @property
    def name(self) -> str:
        """As --column takes it: one without a heading goes by its letter."""
        return self.heading or self.where.within.split()[-1]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(is_scored, self.cells))

    @cached_property
    def numbers(self) -> Array:
        return np.array([number(cell) or None for cell in self.cells], float)  # 0 is for none

    @property
    def has_numbers(self) -> bool:
        return 2 * sum(number(cell) is not None for cell in self.filled) >= len(self.filled) > 0

    def question(self, doubt: str, *roles: str) -> InputError:
        options = [f"--column {shlex.quote(f'{self.name}={role}')}" for role in roles]
        return InputError(f"{self.where.within} {doubt}. Settle it with {listing(options, 'or')}.")


def lines_and_columns(rows: Rows, found: Plays) -> tuple[list[Place], list[Column]]:
    """What stands under the headings. A sheet with a column for each game is turned round."""
    places = list(rows)
    top = max(range(len(places[:TITLE_ROWS])), key=lambda at: _as_headings(rows[places[at]]))
    head = rows[places[top]]
    lines = [where for where in places[top + 1 :] if rows[where] != head]
    if top and sum(map(bool, above := rows[places[top - 1]])) > 1:  # merged with the cell above
        head = [own or upper for own, upper in zip(head, above, strict=True)]
    found.ignore([at for at in places[:top] if any(rows[at])], "It stands above the headings.")
    columns = [
        Column(Place(places[0].file, "column", at + 1), heading, [rows[it][at] for it in lines])
        for at, heading in enumerate(head)
    ]
    names, *others = columns = _with_roles(columns, found) or columns
    games = [it for it in others if A_GAME.fullmatch(it.heading) or DATE.fullmatch(it.heading)]
    if games and (names.role == "player" or not (names.heading or names.has_numbers)):
        turned = [Column(names.where, "Game", [it.heading for it in others], "game")]
        for at, where in enumerate(lines):
            turned.append(Column(where, names.cells[at], [it.cells[at] for it in others]))
        return [it.where for it in others], _with_roles(turned, found)
    for where in places[: top + 1]:
        if sum((number(cell) or 0) > SMALL for cell in rows[where]) > (where != places[top]):
            raise InputError(f"The scores in {where.within} have no headings. {ONE_TABLE}")
    return lines, columns


def _as_headings(cells: Sequence[str]) -> tuple[int, int]:
    """Headings have the most words, and no scores."""
    numbers = [number(cell) for cell in cells if is_scored(cell) and cell[0] != "="]
    scores = sum((each or 0) > SMALL for each in numbers)
    return numbers.count(None) - scores, sum(
        bool(role_and_owner(cell)[0]) for cell in cells if cell
    )


def _with_roles(columns: Sequence[Column], found: Plays) -> list[Column]:
    total, seen = Counter(each.heading for each in columns), Counter[str]()
    for column in columns:
        if role := found.given_role(column.name):
            column.role, column.is_given = role, True
        elif not column.role:
            column.role, column.owner = _by_heading_and_cells(column)
        seen[column.heading] += 1
        if total[column.heading] > 1 and column.heading:  # as in Name, Score, Name, Score
            column.owner = column.owner or str(seen[column.heading])
    return [each for each in columns if each.filled or each.role == "score"]


def _by_heading_and_cells(column: Column) -> tuple[str, str]:
    (role, owner), texts = role_and_owner(column.heading), set(column.filled)
    roles = {role_and_owner(each)[0] for each in texts} if len(texts) < TITLE_ROWS else set()
    if "score" in roles and roles & {"persons", "animals", "cities", "round"}:
        return "category", ""
    if role == "title" and BGG_ID not in texts:  # "Game" may head numbers
        is_title = 2 * sum(len(each) > 3 and not each[-1].isdigit() for each in texts) > len(texts)
        return "title" if is_title or NAME in map(folded, texts) else "game", ""
    if role in ("player", "seat") and owner:  # "Seat 2" may head scores or names
        whose = f"seat {owner}" if role == "seat" else owner
        if 4 * (column.numbers > SMALL).sum() > (column.numbers > 0).sum():
            return "", whose
        return (role, owner) if column.has_numbers else ("player", whose)
    if role:
        return "ignore" if role == "round" and has_digits(column.heading) else role, owner
    if NAME in map(folded, texts):
        return "title", ""
    is_index = not column.heading and "".join(column.cells[:1]) in ("0", "1")
    is_dates = 2 * sum(bool(DATE.fullmatch(each)) for each in column.filled) > len(column.filled)
    return "game" if is_index or is_dates else "", ""


def find_people(columns: Sequence[Column], rows: Sequence[int]) -> None:
    """Gives each person's column the role `score`, and an owner. `rows` hold final scores."""
    for column in columns:
        if column.role == "person" or (not column.role and column.has_numbers):
            column.role, column.owner = "score", column.owner or folded(column.name) or column.name
        are_notes = 2 * len(column.filled) <= len(rows) and not any(map(has_digits, column.filled))
        if not (column.role or are_notes):
            raise column.question("is unknown", "ignore", "player", "category", "person")
    people = [column for column in columns if column.role == "score" and column.owner]
    owners = {column.owner for column in people}
    certain = {it.owner for it in columns if it.role == "player" or it.owner.startswith("seat ")}
    for column in columns[::-1]:  # what is worked out from the scores mostly stands to the right
        own, others = column.numbers[rows], [it.numbers[rows] for it in people if it is not column]
        if column.is_given or column.owner in certain & owners:
            continue
        if column in people and column.filled:
            is_doubtful = not column.heading or _sums_up(own, others) or _are_minutes(own, others)
            if is_doubtful or not _is_like(own, others, SURELY_SCORES):
                raise column.question("is unlike a person's scores", "ignore", "person", "game")
        elif column.owner not in owners and not certain:
            span = SURELY_SCORES if column.role == "ignore" else PERHAPS_SCORES
            is_summary = np.isfinite(own).sum() > 1 and _sums_up(own, others)
            if not is_summary and _is_like(own, others, span):
                raise column.question("may be a person's scores", "person", "ignore")
        if column.owner not in owners and column.role in ("score", "seat", *SOURCE_NAMES):
            column.role = "ignore"


def _sums_up(own: Array, others: Sequence[Array]) -> bool:
    """Whether it is mostly the others' sum, mean, best or worst."""
    rest = np.ma.masked_invalid(others)
    ways = (rest.sum, rest.mean, rest.max, rest.min) if others[1:] else ()
    hits = [(abs(way(axis=0).filled(np.nan) - own) <= 0.5).sum() for way in ways]
    return bool(2 * max(hits, default=0) > np.isfinite(own).sum())


def _is_like(own: Array, others: Sequence[Array], span: tuple[float, float]) -> bool:
    """Whether numbers are of the others' size, and do not count the games."""
    filled = own[np.isfinite(own)]
    if not any(filled > SMALL) or (len(filled) > 2 and all(np.diff(filled) == 1)):
        return False
    ratios = [np.ma.masked_invalid(own / each).compressed() for each in others]
    alike = [span[0] <= np.median(each) <= span[1] for each in ratios if len(each)]
    return bool(2 * sum(alike) >= len(alike))


def _are_minutes(own: Array, others: Sequence[Array]) -> bool:
    """Whether they are all round, or all the lowest of their rows, beyond chance."""
    filled = np.isfinite(own)
    if filled.sum() > 2 and not any(own[filled] % 5):
        return True
    rivals = np.array([each[filled] for each in others]).reshape(len(others), filled.sum())
    chance = np.prod(1 / (1 + np.isfinite(rivals).sum(axis=0)))
    return bool(chance < 0.01 and not (rivals <= own[filled]).any())
