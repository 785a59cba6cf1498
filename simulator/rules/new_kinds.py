"""The kinds of card that a rule set adds: checked as a whole, and written for the engine."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from simulator.engine.cards import (
    COLOUR_NAMES,
    COLOURS,
    MAX_NEW_KINDS,
    MAX_PLAYERS,
    MAX_TABLE,
    PER_WORDS,
)
from simulator.engine.new_cards import name_hash
from simulator.errors import InputError, unknown
from simulator.rules.keys import key_of

MAX_GAME_POINTS = 5_000_000  # from new cards, so that tallies of squared scores fit 64 bits


class NewKind(NamedTuple):
    """The keys of one `[cards.NAME]`."""

    name: str
    per_colour: int | None = None
    colourless: int | None = None
    points: int = 0
    per: Mapping[str, int] = {}
    person: int = 0
    animals: int = 0
    sets: Sequence[int] = ()
    majority: Sequence[int] = ()

    @property
    def has_count(self) -> bool:
        return (self.per_colour, self.colourless) != (None, None)

    @property
    def stays(self) -> bool:
        """Whether its owner keeps it, face up, to the end."""
        return bool(self.sets or self.majority)

    @property
    def deck(self) -> list[int]:
        """How many there are in each of its slots."""
        return [self.per_colour or 0] * COLOURS + [self.colourless or 0]

    @property
    def card_names(self) -> list[str]:
        """By slot. One that this kind does not use has no name."""
        if self.per_colour is None:
            return [""] * COLOURS + [self.name]
        return [*(f"{colour}-{self.name}" for colour in COLOUR_NAMES), ""]


def kinds_in(values: Mapping[str, Any]) -> tuple[NewKind, ...]:
    """In alphabetical order, so that a kind's number does not depend on how it was written."""
    keys = defaultdict[str, dict[str, Any]](lambda: {"per": {}})
    for key, value in values.items():
        match key.split("."):
            case ["cards", name, "per", word]:
                keys[name]["per"][word] = value
            case ["cards", name, effect]:
                keys[name][effect] = value
    return tuple(NewKind(name, **keys[name]) for name in sorted(keys))


def listed_keys(values: Mapping[str, Any]) -> list[str]:
    """The cards' keys that are not at their default, and all of a card without a count."""
    uncounted = {f"cards.{kind.name}" for kind in kinds_in(values) if not kind.has_count}
    keys = (key_of(name) for name in sorted(values) if name.startswith("cards."))
    return [key.name for key in keys if values[key.name] != key.default or key.table in uncounted]


def check_kinds(kinds: Sequence[NewKind], deck: Sequence[int]) -> None:
    names = [kind.name for kind in kinds]
    for kind in kinds:
        key = f"cards.{kind.name}"
        if not kind.has_count:
            add = f"{key} has no count. Add per_colour = 1 or colourless = 4 to it"
            if others := ", ".join(name for name in names if name != kind.name):
                raise InputError(f"{add}, or name one of the other cards: {others}.")
            raise InputError(f"{add}.")
        if kind.per_colour is not None and kind.colourless is not None:
            raise InputError(f"{key} has both per_colour and colourless. Keep one.")
        if kind.animals and kind.per_colour is None:
            raise InputError(
                f"{key}.animals needs a card with a colour, which decides its herd. Give it "
                "per_colour in place of colourless, or remove animals."
            )
        for word in (word for word in kind.per if word not in (*PER_WORDS, *names)):
            raise InputError(f"{key}.per: {unknown('word', word[:40], [*PER_WORDS, *names])}")
    if len(kinds) > MAX_NEW_KINDS:
        raise InputError(
            f"[cards] has {len(kinds)} new kinds, and the limit is {MAX_NEW_KINDS}. Remove "
            f"{len(kinds) - MAX_NEW_KINDS} of: {', '.join(f'cards.{name}' for name in names):.300}."
        )
    reach = {kind.name: _most_points(kind, sum(deck)) for kind in kinds}
    if sum(reach.values()) > MAX_GAME_POINTS:
        raise InputError(
            f"The new cards could score {sum(reach.values()):,} points in a game, and the limit is "
            f"{MAX_GAME_POINTS:,}. Lower the count, points, per or person of "
            f"cards.{max(reach, key=reach.__getitem__)}."
        )


def _most_points(kind: NewKind, deck_size: int) -> int:
    """Won or lost, if the whole deck were one take."""
    each = abs(kind.points) + (kind.person + sum(map(abs, kind.per.values()))) * deck_size
    return sum(kind.deck) * each


def write_kinds(record: Any, kinds: Sequence[NewKind]) -> None:
    """Fills the engine's `NewCards`. A key goes to the field of its name, unless listed."""
    words, record["kinds"] = [*PER_WORDS, *(kind.name for kind in kinds)], len(kinds)
    record["_with_per"] = sum(bool(kind.per) << number for number, kind in enumerate(kinds))
    record["_with_sets"] = sum(bool(kind.sets) << number for number, kind in enumerate(kinds))
    for number, kind in enumerate(kinds):
        converted = {
            "per": padded([kind.per.get(word, 0) for word in words], record["per"].shape[1]),
            "sets": by_size(kind.sets or [0], MAX_TABLE),
            "majority": padded(kind.majority, MAX_PLAYERS),
            "stays": kind.stays,
            "_names": name_hash(kind.name),
        }
        for field, value in (kind._asdict() | converted).items():
            if field not in ("name", "per_colour", "colourless"):
                record[field][number] = value


def padded(table: Sequence[int], length: int) -> list[int]:
    return [*table, *[0] * (length - len(table))]


def by_size(table: Sequence[int], largest: int) -> list[int]:
    """From size 0. The last entry serves for all larger sizes."""
    return [0, *table, *[table[-1]] * (largest - len(table))]
