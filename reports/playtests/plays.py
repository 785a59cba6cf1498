"""A real game as it is compared, whatever file it came from. It holds nobody's name."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reports.text.numbers import counted, listing
from simulator.errors import InputError
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.rule_set import Rules

NAME, BGG_ID, TILE_GAME = "cardcassonne", 58798, "carcassonne"
NO_SCORES, OTHER_GAME = "It has no scores.", "It is a play of another game."
BLANK = re.compile(r"[-–—/.?]*|x|n/?a|n\.a\.|nan|none|null|absent|away|dnp", re.IGNORECASE)
# No leading zeros, which keeps dates out, and not 1.234, which means two things.
_TERM = r"(?:0|[1-9]\d{0,6})(?:[.,](?!\d{3}(?![\de]))\d+)?(?:e\+?0?\d(?!\d))?"
_SUM = re.compile(
    rf"['=]? *(?!\d{{4}}-)([+-]? *{_TERM}(?: *[+-] *{_TERM})*) *(?:p[a-z]*|vp)?[.*!]*"
)


class Play(NamedTuple):
    where: str
    scores: Sequence[float]
    first: int | None = None  # the place in `scores` of the player who started
    sources: Mapping[str, float] = {}  # the mean points of a player, by source
    rules: Rules | None = None  # of a record, whose scores the engine kept
    computers: bool = False  # whether a record has computer players


class Skipped(NamedTuple):
    where: str
    why: str


@dataclass
class ParsedPlays:
    """What the files held."""

    game_name: str | None = None  # as the user gave it
    plays: list[Play] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, play: Play | Skipped) -> None:
        if isinstance(play, Skipped):
            self.skipped.append(play)
        elif not any(play.scores):  # apps save 0 where nothing was entered
            self.add(Skipped(play.where, NO_SCORES))
        elif len(play.scores) not in TABLE_SIZES:
            why = f"It has {counted(len(play.scores), 'score')}, and a game has 2 to 5 players."
            self.add(Skipped(play.where, why))
        else:
            self.plays.append(play)

    def our_titles(self, titles: Collection[tuple[str, str]], source: str) -> set[str]:
        """Which of a log's games, each a title and its number at BoardGameGeek, are this one."""
        names = {title for title, _ in titles}
        choices = listing([repr(each[:40]) for each in sorted(names)[:12]] or ["none"])
        choices += " and more" * (len(names) > 12)
        if self.game_name is not None:
            if found := {each for each in names if folded(each) == folded(self.game_name)}:
                return found
            raise InputError(f"It has no game {self.game_name!r}. Its games are {choices}.")
        exact = {each for each, key in titles if number(key) == BGG_ID or folded(each) == NAME}
        alike = {each for each in names if NAME in folded(each)} or names
        if exact or not names:
            return exact
        if len(kinds := set(map(folded, alike))) > 1 or kinds == {TILE_GAME}:
            raise InputError(
                f"None of its games is clearly Cardcassonne: it has {choices}. Pick one with "
                "--game-name NAME."
            )
        self.warnings.append(f"In {source}, {min(alike)[:40]!r} was taken to be Cardcassonne.")
        return alike


def folded(text: str) -> str:
    """Its words and numbers, without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", plain))


def number(text: str) -> float | None:
    """238, 238,0, "238 pts", or a sum like 208+30."""
    if text.isdecimal() and len(text) < 8:
        return float(text)
    plain = unicodedata.normalize("NFKC", text[:200]).lower().replace("−", "-")
    if not (found := _SUM.fullmatch(plain)):
        return None
    terms = found[1].replace(" ", "").replace(",", ".")
    return sum(map(float, re.findall(r"[+-]?[\d.]+(?:e\+?\d+)?", terms)))


def scores_in(cells: Sequence[str]) -> list[float] | str:
    """The scores, or why there are none. No reason quotes a cell, which may hold a name."""
    scores = list(map(number, cells))
    faults = [cell for cell, score in zip(cells, scores, strict=True) if score is None]
    if not faults:
        return [each for each in scores if each is not None]
    if any(cell.startswith("=") for cell in faults):
        return "A score is a formula without a saved value. Save the sheet from a spreadsheet."
    if any(re.fullmatch(r"\d+[.,]\d{3}", cell) for cell in faults):
        return "A score has three digits after a point or comma, which can be read in two ways."
    if not all(map(BLANK.fullmatch, faults)):
        return "A score is not a number."
    return NO_SCORES if len(faults) == len(cells) else "A player has no score."


def first_by(seats: Sequence[float | None], marks: Sequence[bool]) -> int | None:
    """Who started: the one who is marked, or else in the first seat, be that 0 or 1."""
    lowest = 0 if set(seats) >= {0, 1} and seats.count(0) == 1 else 1
    for found in (marks, [seat == lowest for seat in seats]):
        if sum(found) == 1:
            return list(found).index(True)
    return None
