"""A rule set: one checked value for every key, and what follows from them."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError

from simulator.engine.cards import (
    ALL_CARDS,
    CARD_NAMES,
    COLOURS,
    DEALER_NAMES,
    MAX_DECK,
    MAX_PLAYERS,
    MAX_ROUNDS,
    MAX_TABLE,
    MIN_PLAYERS,
    SOURCE_NAMES,
)
from simulator.errors import InputError, blaming
from simulator.rules.keys import KEYS, PLUGIN_RULES, TABLE_SIZES, key_of
from simulator.rules.new_kinds import (
    NewKind,
    by_size,
    check_kinds,
    kinds_in,
    listed_keys,
    padded,
    write_kinds,
)

PRESETS: dict[str, dict[str, Any]] = {"basic": {}, "full": {"scoring.stray_card": 10}}


def from_numpy(value: Any) -> Any:
    """numpy's numbers and arrays as Python's."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return [from_numpy(each) for each in value] if isinstance(value, list | tuple) else value


def written(value: Any) -> str:
    """A rule's value as it is written in a file."""
    return json.dumps(value, default=str, ensure_ascii=False)


@dataclass(frozen=True)
class Rules:
    """One value for every key. Of a new card's keys, `values` lists those that are not the default.

    `own` are the keys that the user has set or confirmed.
    """

    name: str
    values: Mapping[str, Any]
    own: frozenset[str] = frozenset()
    named: bool = False  # whether `name` is an edition's own, rather than where it came from
    # The house rules from plug-ins that `scoring.house_rules` may name, by lower-case name.
    loaded: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)  # about how they were read

    def __getitem__(self, key: str) -> Any:
        declared = key_of(key)
        return self.values.get(declared.name, declared.default)

    def changed(self, changes: Mapping[str, Any]) -> "Rules":
        given = {key_of(key).name: from_numpy(value) for key, value in changes.items()}
        loaded = dict(self.loaded)
        if entries := given.get(PLUGIN_RULES):  # from Python, one may be the rule itself
            entries = entries if isinstance(entries, list) else [entries]
            objects = {each for each in entries if hasattr(each, "points")}
            loaded |= {each.name.lower(): each for each in objects}
            for each in (each for each in objects if loaded[each.name.lower()] is not each):
                raise InputError(
                    f"Two house rules are both named {each.name!r}. Give each function a name of "
                    "its own, or make one rule with a Parameter."
                )
            given[PLUGIN_RULES] = [
                each.name if hasattr(each, "points") else each for each in entries
            ]
        checked = {key: _checked(key, value) for key, value in given.items()}
        values, own = {**self.values, **checked}, self.own | set(checked)
        values = {key: values[key] for key in (*KEYS, *listed_keys(values))}
        return replace(self, values=values, own=own, named=False, loaded=loaded)

    def scaled(self, key: str, factor: float) -> "Rules":
        """A number, or a whole table, times a factor, rounding half up."""

        def scale(value: Any) -> Any:
            if isinstance(value, list):
                return [scale(entry) for entry in value]
            if value is None or isinstance(value, bool | str):
                raise InputError(f"{key} cannot be scaled: it is {key_of(key).limits.expected}.")
            return math.floor(value * Fraction(str(factor)) + Fraction(1, 2))

        scaled = self.changed({key: scale(self[key])})
        # Scaling an assumed table does not confirm it.
        return replace(scaled, own=self.own) if key_of(key).assumed else scaled

    @property
    def assumed(self) -> list[str]:
        return [key for key in self.values if key_of(key).assumed and key not in self.own]

    @property
    def derived(self) -> list[str]:
        """The keys that were changed, but from an assumed value, and so still rest on a guess."""
        return [key for key in self.assumed if key in self.changes]

    @property
    def changes(self) -> dict[str, Any]:
        """What differs from the preset `basic`."""
        return {key: value for key, value in self.values.items() if value != key_of(key).default}

    @property
    def identity(self) -> dict[str, Any]:
        """What seeds and folder names derive from, so that a new house key changes neither."""
        return {key: self.values[key] for key in KEYS if not key_of(key).house} | self.changes

    @cached_property
    def kinds(self) -> tuple[NewKind, ...]:
        """The new ones."""
        return kinds_in(self.values)

    @cached_property
    def card_names(self) -> tuple[str, ...]:
        """By card, the follower included."""
        return (*CARD_NAMES, *(name for kind in self.kinds for name in kind.card_names))

    def names_of(self, cards: Iterable[int]) -> list[str]:
        return [self.card_names[card] for card in cards]

    @property
    def sources(self) -> tuple[str, ...]:
        """Of points. That for new cards, which is the last, exists only where there are some."""
        return SOURCE_NAMES if self.kinds else SOURCE_NAMES[:-1]

    @property
    def majorities(self) -> dict[str, list[int]]:
        """Those of `[end]` that are in force, by key."""
        return {key: self[key] for key in KEYS if key.startswith("end.") and self[key]}

    @property
    def expanded(self) -> bool:
        """Whether there are new cards, or anything under `[end]`."""
        return bool(self.kinds or self.majorities)

    @property
    def deck(self) -> list[int]:
        """How many there are of each card. The follower's place, before the new cards, has 0."""
        colour = [*self["deck.persons"], self["deck.animals"], self["deck.cities"]]
        jokers = [self[f"deck.{kind}_jokers"] for kind in ("animal", "city", "bonus")]
        new = [count for kind in self.kinds for count in kind.deck]
        return colour * COLOURS + jokers + ([0, *new] if new else [])

    def hand(self, players: int) -> int:
        return int(self["deal.hands"][players - MIN_PLAYERS])

    def rounds(self, players: int) -> int:
        pile = max(0, sum(self.deck) - self["deal.opening"])
        return int(min(pile // (players * self.hand(players)), self["deal.rounds"] or MAX_ROUNDS))

    def write(self, record: Any, players: int) -> None:
        """Fills the engine's `RuleValues`. A key goes to the field of its name, unless listed."""
        starts = self["deal.head_starts"][players - MIN_PLAYERS]
        converted = {
            "hands": ("hand", self.hand(players)),
            "rounds": ("rounds", self.rounds(players)),
            "dealer": ("dealer", DEALER_NAMES.index(self["deal.dealer"])),
            "head_starts": ("head_starts", padded(starts, MAX_PLAYERS)),
            "animals": ("animals", by_size(self["scoring.animals"], MAX_TABLE)),
            "cities": ("cities", by_size(self["scoring.cities"], COLOURS)),
            "herds": ("all_herds_score", self["scoring.herds"] == "all"),
            "house_rules": ("house_rules", len(self["scoring.house_rules"])),
        }
        record["_width"], record["deck"] = len(self.deck), padded(self.deck, ALL_CARDS)
        record["_expanded"] = self.expanded
        write_kinds(record["cards"], self.kinds)
        for key in map(key_of, self.values):
            if key.section == "end":
                record[key.in_table] = padded(self[key.name], MAX_PLAYERS)
            elif key.section not in ("deck", "cards"):
                place, held = converted.get(key.in_table, (key.in_table, self[key.name]))
                record[place] = held

    def check(self, players: int) -> None:
        """Refuses a table size at which these rules make no game."""
        if players not in TABLE_SIZES:
            raise InputError(f"A game needs {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
        if (cards := sum(self.deck)) > MAX_DECK:
            counted = [f"[cards.{kind.name}]" for kind in self.kinds if any(kind.deck)]
            raise InputError(
                f"{self.name}: the deck has {cards} cards, and the limit is {MAX_DECK}. "
                f"Lower the counts under {' or '.join(['[deck]', *counted])}."
            )
        with blaming(self.name):
            check_kinds(self.kinds, self.deck)
        if not self.rounds(players):
            raise InputError(
                f"{self.name}: a deck of {cards} cards is too small for one round with {players} "
                f"players, which takes {self['deal.opening']} opening cards and hands of "
                f"{self.hand(players)}. Add cards under [deck], or lower deal.opening or "
                "deal.hands."
            )


_validator = cache(TypeAdapter)


def _checked(key: str, value: Any) -> Any:
    rule = key_of(key)
    try:
        return _validator(rule.limits.annotation).validate_python(value)
    except ValidationError:
        raise InputError(
            f"{key} must be {rule.limits.expected}, such as "
            f"{written(rule.example or rule.default)}; not {written(value)[:80]}."
        ) from None


BASIC = Rules("basic", {key: rule.default for key, rule in KEYS.items()})
