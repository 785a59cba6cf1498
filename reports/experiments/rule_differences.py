"""What a change of rules does to the measures, in figures, words and tables."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from reports.answer import Cell, Table
from reports.experiments.measures import MEANINGS, NEGLIGIBLE, Measured, measure_of, paths_part
from reports.experiments.winners import Winners
from reports.text.numbers import SCALES, counted, figure, games, hundred, points
from simulator.engine.cards import SOURCE_NAMES
from simulator.matches.match import distinct
from simulator.matches.statistics import MARGIN, Estimate

UNIT_WORDS = {"count": "", "number": " (points)"} | dict.fromkeys(SCALES, " (games in 100)")
IN_WORDS = 3  # measures; more are left to the table
DECISIVE = 0.9  # a seat that wins this share of the games drowns out every other measure
CSV_HEADINGS = {  # programs read these, so they stay as they are when a title is reworded
    "path_balance": "Path balance",
    "seat_fairness": "Seat fairness",
    "skill": "Reward for skill",
    "comebacks": "Comebacks",
    "close_games": "Chance of a close finish",
    **{name: f"Points from {name.replace('_', ' ')}" for name in SOURCE_NAMES},
}


class Differences(NamedTuple):
    """The measures under two rule sets."""

    old: Measured
    new: Measured
    winners: Winners = MappingProxyType({})

    def differences_at(self, size: int) -> dict[str, Estimate]:
        """New less old. Equal rules play the same games, so their difference is exactly 0."""
        old, new = self.old[size], self.new[size]
        if new == old:
            return dict.fromkeys(new, Estimate(0, 0, 0))
        return {name: each.minus(old[name]) for name, each in new.items() if name in old}

    def moved(self, size: int) -> dict[str, Estimate]:
        """The differences that matter and that luck cannot explain, the largest first."""
        differences = self.differences_at(size)
        moved = [
            name
            for name, each in differences.items()
            if each.adjusted_for(len(differences) * len(self.new)).sign
            and abs(each.value) > _notable(name, self.old[size][name].value)
        ]
        moved.sort(key=lambda name: -abs(differences[name].value) / self._whole(name, size))
        return {name: differences[name] for name in moved}

    def _whole(self, name: str, size: int) -> float:
        """What a measure is a part of: all games, the final score or the rounds."""
        whole = {"number": "score", "count": "rounds"}.get(measure_of(name).unit, "")
        rows = (self.old[size], self.new[size])
        return max([1, *(abs(row[whole].value) for row in rows if whole in row)])

    @property
    def all_differences(self) -> Measured:
        return {size: self.differences_at(size) for size in self.new}

    @property
    def summary(self) -> dict[str, Any]:
        """The JSON keys of the new rules."""
        differences = by_size(self.all_differences)
        for row in differences:
            row["winner_changes"] = self.winners[row["players"]].winner_changes
        return {"measures": by_size(self.new, self.winners), "differences": differences}

    def largest(self, size: int) -> list[str]:
        """The measures that moved most, each kind of them once, and a source of points last."""
        largest: dict[str, str] = {}  # of the seats, of the sources of points, and so on
        for name in sorted(self.moved(size), key=lambda name: name in SOURCE_NAMES):
            largest.setdefault("source" if name in SOURCE_NAMES else name.partition("_")[0], name)
        if "seat" in largest and (_decisive_seat(self.old[size]) or _decisive_seat(self.new[size])):
            return [largest["seat"]]
        return list(largest.values())[:IN_WORDS]

    def in_words(self, size: int) -> str:
        """The largest effect, such as "raises the final score from 176 to 215 points"."""
        moves = (_move(it, self.old[size][it], self.new[size][it]) for it in self.largest(size))
        return next(moves, "makes no clear difference to anything measured")


def _decisive_seat(row: Mapping[str, Estimate]) -> str:
    seats = (name for name in row if name.removeprefix("seat_").isdigit())
    return next((name for name in seats if row[name].value > DECISIVE), "")


def why_paths_cannot_matter(row: Mapping[str, Estimate]) -> str:
    """Why animals and cities would look even under these rules, whatever they are worth."""
    if seat := _decisive_seat(row):
        return f"{seat.replace('_', ' ')} wins {games(row[seat].value)}, so little else matters"
    idle = "animals" in row and paths_part(row) < NEGLIGIBLE
    return "animals and cities hardly score, so neither matters" if idle else ""


def _notable(name: str, old: float) -> float:
    """A smaller change goes unmentioned: one game in 100, or a point and 2% of the old figure."""
    unit = measure_of(name).unit
    return {"count": 0, "number": max(1, 0.02 * abs(old))}.get(unit, MARGIN / 2)


def _move(name: str, before: Estimate, after: Estimate) -> str:
    (title, unit), old, new = measure_of(name)[:2], before.value, after.value
    if name == "rounds":
        way = "lengthens" if new > old else "shortens"
        return f"{way} the game from {old:.0f} to {counted(int(new), 'round')}"
    if name == "path_balance" and before.sign != after.sign:
        return f"turns {_lead(before)} into {_lead(after)}"
    if name == "path_balance" and before.sign < 0:
        title, old, new = "Builder's lead over the herder", -old, -new
    start = f"{'raises' if new > old else 'lowers'} the {title.lower()}"
    if unit in SCALES:
        return f"{start} from {hundred(old)} to {games(new)}"
    return f"{start} from {figure(old, 'count')} to {points(new)}"


def _lead(lead: Estimate) -> str:
    if not lead.sign:
        return "a close contest"
    return f"a lead of {games(abs(lead.value))} for the {'herder' if lead.sign > 0 else 'builder'}"


def by_size(measured: Measured, winners: Winners | None = None) -> list[dict[str, Any]]:
    return [
        {"players": size, **each, **(winners[size]._asdict() if winners else {})}
        for size, each in measured.items()
    ]


def label(name: str) -> str:
    return measure_of(name).title + UNIT_WORDS[measure_of(name).unit]


def scaled(name: str, estimate: Estimate) -> Estimate:
    return estimate.times(SCALES.get(measure_of(name).unit, 1))


def moved_table(change: Differences, title: str) -> Table:
    """The measures that clearly moved, before and after."""
    sides = {
        name: {size: {key: row[key] for key in change.moved(size)} for size, row in side.items()}
        for name, side in (("Before", change.old), ("After", change.new))
    }
    table = measures_table(sides, "moved", title)
    return replace(table, on_page=bool(table.rows))


def _meanings(names: list[str]) -> str:
    seats = any(name[-1].isdigit() for name in names)
    return " ".join(text for n, text in MEANINGS.items() if n in names or (seats and n == "seat_1"))


def measures_table(
    measured: Mapping[str, Measured],
    name: str = "every-measure",
    title: str = "Every measure",
    unit: str = "number",
) -> Table:
    """A row for each measure that is not zero throughout, and a column for each rule set."""
    sets = list(measured.values())
    shown = dict.fromkeys(
        (size, key)
        for size in sets[0]
        for key in (key for each in sets for key in each[size])
        if any(each[size][key].value for each in sets if key in each[size])
    )
    rows: list[list[Cell]] = [
        [size, label(key), *(scaled(key, s[size][key]) if key in s[size] else None for s in sets)]
        for size, key in shown
    ]
    headings = distinct(["Players", "Measure", *measured])  # an edition may have any name
    columns = dict(zip(headings, ["count", "text", *[unit] * len(sets)], strict=True))
    return Table(name, title, columns, rows, _meanings([key for _, key in shown]))


def measures_csv(measured: Mapping[str, Measured], name: str = "measures") -> Table:
    """For spreadsheets and programs: a row for each rule set and size, with shares as fractions."""
    rows = [(rules, size, row) for rules, each in measured.items() for size, row in each.items()]
    keys = dict.fromkeys(key for *_, row in sorted(rows, key=lambda r: -r[1]) for key in row)
    columns = {CSV_HEADINGS.get(key, measure_of(key).title): measure_of(key).unit for key in keys}
    cells: list[list[Cell]] = [[rules, size, *map(row.get, keys)] for rules, size, row in rows]
    return Table(name, name, {"Rules": "text", "Players": "count"} | columns, cells, on_page=False)
