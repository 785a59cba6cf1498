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
from simulator.errors import InputError, errors_in
from simulator.files.reading import refuse_thousands
from simulator.rules.declaration import Key
from simulator.rules.keys import (
    HANDS,
    HEAD_STARTS,
    KEYS,
    PLUGIN_RULES,
    TABLE_SIZES,
    by_section,
    key_for,
    key_of,
)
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


@dataclass(frozen=True, eq=False)
class Rules:
    """One value for every key, and other values for some table sizes.

    Whatever is about one size reads `for_players(size)`. Matches and positions do so themselves.
    """

    name: str
    # Every key for all sizes, a new card's only if not the default, and then the `players.N` ones.
    settings: Mapping[str, Any]
    confirmed: frozenset[str] = frozenset()  # the settings that the user has given or checked
    named: bool = False  # whether `name` is an edition's own, rather than where it came from
    players: int | None = None  # the table size that they are read for
    # The house rules from plug-ins that `scoring.house_rules` may name, by lower-case name.
    loaded: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        return (self.name, self.values, self.own) == (other.name, other.values, other.own)

    def for_players(self, players: int | None) -> "Rules":
        """The same rules, read for one table size. With None, they are the whole box's again."""
        return self if players == self.players else replace(self, players=players)

    @cached_property
    def by_players(self) -> dict[int, dict[str, Any]]:
        """What stands under each `[players.N]`."""
        tables: dict[int, dict[str, Any]] = {}
        for key in map(key_of, self.settings):
            if key.players:
                tables.setdefault(key.players, {})[key.base] = self.settings[key.name]
        return tables

    @cached_property
    def values(self) -> Mapping[str, Any]:
        """The settings. Read for one size, its own take the place of those for all."""
        if self.players is None or not self.by_players:
            return self.settings
        return _for_all_sizes({**self.settings, **self.by_players.get(self.players, {})})

    def __getitem__(self, name: str) -> Any:
        if name in self.values:
            return self.values[name]
        key = key_of(name)
        return self.settings.get(self._setting_of(key), key.default)

    def _setting_of(self, key: Key) -> str:
        """The name of the setting that gives a key its value."""
        players = key.players or self.players
        return (
            name if players and (name := key_for(players, key.base)) in self.settings else key.base
        )

    def changed(self, changes: Mapping[str, Any]) -> "Rules":
        """A key that is given for all sizes replaces it for all sizes."""
        given, loaded = dict[str, Any](), dict(self.loaded)
        for name, typed in changes.items():
            key, value = key_of(name), from_numpy(typed)
            if key.base == PLUGIN_RULES:
                value = _names_of_house_rules(value, loaded)
            given[key.name] = _checked(key, self._with_other_sizes(key, value))
        staying = {name: it for name, it in self.settings.items() if key_of(name).base not in given}
        general = _for_all_sizes(merged := staying | given)
        by_size = {
            key.name: merged[key.name]
            for key in by_section(sorted(merged))
            if key.players and merged[key.name] != general.get(key.base, key.default)
        }
        settings, confirmed = general | by_size, self.confirmed | set(given)
        return replace(self, settings=settings, confirmed=confirmed, named=False, loaded=loaded)

    def _with_other_sizes(self, key: Key, value: Any) -> Any:
        """Under `[players.N]`, a key that lists all four sizes may give just this one's entry."""
        is_list = isinstance(value, list)
        is_one_hand = key.base == HANDS and not is_list
        is_one_row = key.base == HEAD_STARTS and is_list and list not in map(type, value)
        if not key.players or not (is_one_hand or is_one_row):
            return value
        entries = zip(TABLE_SIZES, self.settings[key.base], strict=True)
        return [value if size == key.players else entry for size, entry in entries]

    def scaled(self, name: str, factor: float) -> "Rules":
        """A number or a table times a factor, rounding half up, at each size that it is for."""
        key, box = key_of(name), self.for_players(None)

        def scale(value: Any) -> Any:
            if isinstance(value, list):
                return [scale(entry) for entry in value]
            if value is None or isinstance(value, bool | str):
                raise InputError(f"{name} cannot be scaled: it is {key.limits.expected}.")
            return math.floor(value * Fraction(str(factor)) + Fraction(1, 2))

        keys = [key, *(each for each in map(key_of, self.settings) if each.base == key.name)]
        scaled = self.changed({each.name: scale(box[each.name]) for each in keys})
        # Scaling an assumed table does not confirm it.
        guesses = {
            it.name for it in keys if it.assumed and box._setting_of(it) not in box.confirmed
        }
        return replace(scaled, confirmed=scaled.confirmed - guesses)

    @property
    def own(self) -> set[str]:
        """The keys that the user has set or confirmed."""
        return {key for key in self.values if self._setting_of(key_of(key)) in self.confirmed}

    @property
    def assumed(self) -> list[str]:
        """The tables that rest on a guess, at any size."""
        return list(dict.fromkeys(key.base for key in self._guesses))

    @property
    def derived(self) -> list[str]:
        """The keys that were changed, but from an assumed value, and so still rest on a guess."""
        return [key.name for key in self._guesses if key.name in self.changes]

    @property
    def _guesses(self) -> list[Key]:
        own = self.own
        return [key for key in map(key_of, self.values) if key.assumed and key.name not in own]

    @property
    def changes(self) -> dict[str, Any]:
        """What differs from the preset `basic`."""
        return {
            name: value
            for name, value in self.values.items()
            if key_of(name).players or value != key_of(name).default
        }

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

    @cached_property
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
        return int(self.for_players(players)[HANDS][players - MIN_PLAYERS])

    def rounds(self, players: int) -> int:
        rules = self.for_players(players)
        pile = max(0, sum(rules.deck) - rules["deal.opening"])
        return int(min(pile // (players * rules.hand(players)), rules["deal.rounds"] or MAX_ROUNDS))

    def write(self, record: Any, players: int) -> None:
        """Fills the engine's `RuleValues`. A key goes to the field of its name, unless listed."""
        rules = self.for_players(players)
        starts = rules[HEAD_STARTS][players - MIN_PLAYERS]
        converted = {
            "hands": ("hand", rules.hand(players)),
            "rounds": ("rounds", rules.rounds(players)),
            "dealer": ("dealer", DEALER_NAMES.index(rules["deal.dealer"])),
            "head_starts": ("head_starts", padded(starts, MAX_PLAYERS)),
            "animals": ("animals", by_size(rules["scoring.animals"], MAX_TABLE)),
            "cities": ("cities", by_size(rules["scoring.cities"], COLOURS)),
            "herds": ("all_herds_score", rules["scoring.herds"] == "all"),
            "house_rules": ("house_rules", len(rules["scoring.house_rules"])),
        }
        deck = rules.deck
        record["_width"], record["deck"] = len(deck), padded(deck, ALL_CARDS)
        record["_expanded"] = rules.expanded
        write_kinds(record["cards"], rules.kinds)
        for key, value in rules.values.items():
            section, _, name = key.partition(".")
            if section == "end":
                record[name] = padded(value, MAX_PLAYERS)
            elif section not in ("deck", "cards"):
                place, held = converted.get(name, (name, value))
                record[place] = held

    def check(self, players: int) -> None:
        """Refuses a table size at which these rules make no game."""
        if players not in TABLE_SIZES:
            raise InputError(f"A game needs {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
        with errors_in(
            f"{self.name}, [players.{players}]" if players in self.by_players else self.name
        ):
            _check_deck(self.for_players(players), players)


def _check_deck(rules: Rules, players: int) -> None:
    if (cards := sum(rules.deck)) > MAX_DECK:
        counted = [f"[cards.{kind.name}]" for kind in rules.kinds if any(kind.deck)]
        raise InputError(
            f"the deck has {cards} cards, and the limit is {MAX_DECK}. "
            f"Lower the counts under {' or '.join(['[deck]', *counted])}."
        )
    check_kinds(rules.kinds, rules.deck)
    if not rules.rounds(players):
        raise InputError(
            f"a deck of {cards} cards is too small for one round with {players} players, which "
            f"takes {rules['deal.opening']} opening cards and hands of {rules.hand(players)}. Add "
            "cards under [deck], or lower deal.opening or deal.hands."
        )


def _for_all_sizes(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: settings[key] for key in (*KEYS, *listed_keys(settings))}


def _names_of_house_rules(value: Any, loaded: dict[str, Any]) -> list[Any]:
    """From Python, an entry may be the rule itself. It is then added to those `loaded`."""
    entries = value if isinstance(value, list) else [value]
    objects = {each for each in entries if hasattr(each, "points")}
    loaded |= {each.name.lower(): each for each in objects}
    for each in objects:
        if loaded[each.name.lower()] is not each:
            raise InputError(
                f"Two house rules are both named {each.name!r}. Give each function a name of its "
                "own, or make one rule with a Parameter."
            )
    return [each.name if hasattr(each, "points") else each for each in entries]


_validator = cache(TypeAdapter)


def _checked(key: Key, value: Any) -> Any:
    with errors_in(key.name):
        refuse_thousands(written(value))
    try:
        return _validator(key.limits.annotation).validate_python(value)
    except ValidationError:
        raise InputError(
            f"{key.name} must be {key.limits.expected}, such as "
            f"{written(key.example or key.default)}; not {written(value)[:80]}."
        ) from None


BASIC = Rules("basic", {key: rule.default for key, rule in KEYS.items()})
