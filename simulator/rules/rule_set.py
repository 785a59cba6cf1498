"""The rules as validated data: every key with its default, its limits and its meaning."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from simulator.engine.cards import (
    COLOURS,
    DEALER_NAMES,
    MAX_DECK,
    MAX_HAND,
    MAX_HOUSE_RULES,
    MAX_PLAYERS,
    MAX_POINTS,
    MAX_ROUNDS,
    MAX_TABLE,
    MIN_PLAYERS,
)
from simulator.errors import InputError, unknown

TABLE_SIZES = tuple(range(MIN_PLAYERS, MAX_PLAYERS + 1))


class Kind(NamedTuple):
    annotation: Any
    expected: str


def _unambiguous(value: Any) -> Any:
    # "1.000" is a thousand in much of Europe.
    if isinstance(value, bool) or (isinstance(value, str) and value.strip().endswith(".000")):
        raise ValueError
    return value


def _whole(low: int, high: int) -> Kind:
    annotation = Annotated[int, Field(ge=low, le=high), BeforeValidator(_unambiguous)]
    return Kind(annotation, f"a whole number from {low} to {high}")


def _list(entry: Kind, fewest: int, most: int) -> Kind:
    annotation = Annotated[list[entry.annotation], Field(min_length=fewest, max_length=most)]  # type: ignore[name-defined]
    length = most if fewest == most else f"{fewest} to {most}"
    return Kind(annotation, f"a list of {length} entries, each {entry.expected}")


def _one_of(*choices: str) -> Kind:
    def letters(text: Any) -> str:
        return re.sub(r"[\s_-]", "", str(text).lower())

    by_letters = {letters(choice): choice for choice in choices}
    annotation = Annotated[str, BeforeValidator(lambda text: by_letters.get(letters(text)))]
    return Kind(annotation, " or ".join(f'"{choice}"' for choice in choices))


def _no_more_than_seats(head_starts: list[list[int]]) -> list[list[int]]:
    if any(len(each) > size for each, size in zip(head_starts, TABLE_SIZES, strict=True)):
        raise ValueError
    return head_starts


_COUNT, _POINTS = _whole(0, MAX_DECK), _whole(0, MAX_POINTS)
_YES_OR_NO = Kind(bool, "true or false")
_HEAD_STARTS = Kind(
    Annotated[list[list[_POINTS.annotation]], AfterValidator(_no_more_than_seats)],  # type: ignore[name-defined]
    "four lists, for 2, 3, 4 and 5 players, with whole points from 0 for each seat at most, like "
    "[[3], [], [4, 2, 1], []], or none",
)
_RULE_NAMES = Kind(
    Annotated[
        list[str],
        Field(max_length=MAX_HOUSE_RULES),
        BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    ],
    f'a list of up to {MAX_HOUSE_RULES} names, like ["family:points=8"], or none',
)


class Rule(NamedTuple):
    default: Any
    kind: Kind
    about: str


GAME_KEYS = {
    "deck.persons": Rule([8, 5, 3], _list(_COUNT, 3, 3), "persons worth 1, 2 and 3, per colour"),
    "deck.animals": Rule(9, _COUNT, "animals per colour"),
    "deck.cities": Rule(5, _COUNT, "cities per colour"),
    "deck.animal_jokers": Rule(4, _COUNT, "animal jokers"),
    "deck.city_jokers": Rule(4, _COUNT, "city jokers"),
    "deck.bonus_jokers": Rule(2, _COUNT, "dragons and fairies"),
    "deal.opening": Rule(10, _COUNT, "cards in the rows at the start"),
    "deal.hands": Rule(
        [6, 5, 5, 4], _list(_whole(1, MAX_HAND), 4, 4), "hand size with 2, 3, 4 and 5 players"
    ),
    "play.face_down": Rule(1, _COUNT, "how many of a player's first cards go face down each round"),
    "play.reveal_leftovers": Rule(
        False, _YES_OR_NO, "whether unclaimed cards turn up after the round"
    ),
    "scoring.animals": Rule(
        [3, 5, 7, 10, 14, 19, 25, 32, 40],
        _list(_POINTS, 1, MAX_TABLE),
        "points for a herd of 1, 2, 3 and so on",
    ),
    "scoring.cities": Rule(
        [2, 6, 15, 30], _list(_POINTS, 1, COLOURS), "points for a set of 1 to 4 cities"
    ),
    "scoring.herds": Rule(
        "grown", _one_of("grown", "all"), 'herds that score each round: "grown" or "all"'
    ),
    "scoring.bonus_joker": Rule(10, _POINTS, "points for a dragon or fairy"),
    "scoring.lone_animal_joker": Rule(3, _POINTS, "points for an animal joker without a herd"),
    "scoring.stray_card": Rule(0, _POINTS, "points for cashing a stray; 0 turns the rule off"),
}
HOUSE_KEYS = {  # no part of the boxed game, which their defaults play
    "deal.rounds": Rule(0, _whole(0, MAX_ROUNDS), "the most rounds to play; 0 plays the pile out"),
    "deal.dealer": Rule("last follower", _one_of(*DEALER_NAMES), "who deals next"),
    "deal.head_starts": Rule(
        [[], [], [], []], _HEAD_STARTS, "points by seat at the start, with 2, 3, 4 and 5 players"
    ),
    "play.clear_rows": Rule(False, _YES_OR_NO, "whether unclaimed cards go after the round"),
    "play.open_chests": Rule(False, _YES_OR_NO, "whether everyone may look into every chest"),
    "scoring.person_multiplier": Rule(
        0, _COUNT, "the most times that a take's persons count; 0 is no limit"
    ),
    "scoring.person_cap": Rule(0, _POINTS, "the most that a take's persons score; 0 is no limit"),
    "scoring.catch_up": Rule(0, _POINTS, "points for trailing, after each round but the last"),
    "scoring.house_rules": Rule([], _RULE_NAMES, "scoring rules from plug-ins"),
}
KEYS = GAME_KEYS | HOUSE_KEYS
PLUGIN_RULES = "scoring.house_rules"
PRESETS: dict[str, dict[str, Any]] = {"basic": {}, "full": {"scoring.stray_card": 10}}
ASSUMED = {
    "scoring.animals": "assumed, except 14 for a herd of five",
    "scoring.cities": "assumed, except 30 for a set of four",
}
# Other tables that fit the same evidence.
OTHER_TABLES = {
    "scoring.animals": {
        "low": [1, 2, 5, 9, 14, 17, 20, 23, 26],
        "high": [3, 6, 8, 11, 14, 21, 30, 42, 56],
    },
    "scoring.cities": {"low": [0, 3, 10, 30], "high": [5, 12, 20, 30]},
}


def known_key(key: str) -> str:
    if (plain := key.strip().lower()) not in KEYS:
        raise unknown("rule", key, KEYS)
    return plain


def plain(value: Any) -> Any:
    """numpy's numbers and arrays as Python's."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def written(value: Any) -> str:
    """A rule's value as it is written in a file."""
    return json.dumps(value, default=str, ensure_ascii=False)


@dataclass(frozen=True)
class Rules:
    """One value for every key. `own` are the keys that the user has set or confirmed."""

    name: str
    values: Mapping[str, Any]
    own: frozenset[str] = frozenset()
    named: bool = False  # whether `name` is an edition's own, rather than where it came from
    # The house rules from plug-ins that `scoring.house_rules` may name, by lower-case name.
    loaded: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    slips: tuple[str, ...] = field(default=(), compare=False)  # warnings about how they were read

    def __getitem__(self, key: str) -> Any:
        return self.values[known_key(key)]

    def changed(self, changes: Mapping[str, Any]) -> "Rules":
        given = {known_key(key): plain(value) for key, value in changes.items()}
        loaded = dict(self.loaded)
        if entries := given.get(PLUGIN_RULES):  # from Python, one may be the rule itself
            entries = entries if isinstance(entries, list) else [entries]
            loaded |= {each.name.lower(): each for each in entries if hasattr(each, "points")}
            given[PLUGIN_RULES] = [
                each.name if hasattr(each, "points") else each for each in entries
            ]
        checked = {key: _checked(key, value) for key, value in given.items()}
        values, own = {**self.values, **checked}, self.own | set(checked)
        return replace(self, values=values, own=own, named=False, loaded=loaded)

    def scaled(self, key: str, factor: float) -> "Rules":
        """A number, or a whole table, times a factor, rounding half up."""

        def scale(value: Any) -> Any:
            if isinstance(value, list):
                return [scale(entry) for entry in value]
            if isinstance(value, bool | str):
                raise InputError(f"{key} cannot be scaled: it is {KEYS[key].kind.expected}.")
            return math.floor(value * Fraction(str(factor)) + Fraction(1, 2))

        scaled = self.changed({key: scale(self[key])})
        return replace(scaled, own=self.own) if key in ASSUMED else scaled  # a guess stays one

    @property
    def assumed(self) -> list[str]:
        return [key for key in ASSUMED if key not in self.own]

    @property
    def changes(self) -> dict[str, Any]:
        """What differs from the preset `basic`."""
        return {key: value for key, value in self.values.items() if value != KEYS[key].default}

    @property
    def identity(self) -> dict[str, Any]:
        """What seeds and folder names derive from, so that a new house key changes neither."""
        return {key: self.values[key] for key in GAME_KEYS} | self.changes

    @property
    def deck(self) -> list[int]:
        """How many there are of each card."""
        colour = [*self["deck.persons"], self["deck.animals"], self["deck.cities"]]
        jokers = [self[f"deck.{kind}_jokers"] for kind in ("animal", "city", "bonus")]
        return colour * COLOURS + jokers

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
            "head_starts": ("head_starts", starts + [0] * (MAX_PLAYERS - len(starts))),
            "animals": ("animals", _by_size(self["scoring.animals"], MAX_TABLE)),
            "cities": ("cities", _by_size(self["scoring.cities"], COLOURS)),
            "herds": ("all_herds_score", self["scoring.herds"] == "all"),
            "house_rules": ("house_rules", len(self["scoring.house_rules"])),
        }
        record["deck"] = self.deck
        for key, value in self.values.items():
            section, name = key.split(".")
            if section != "deck":
                place, held = converted.get(name, (name, value))
                record[place] = held

    def check(self, players: int) -> None:
        """Refuses a table size at which these rules make no game."""
        if players not in TABLE_SIZES:
            raise InputError(f"A game needs {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
        if (cards := sum(self.deck)) > MAX_DECK:
            raise InputError(
                f"{self.name}: the deck has {cards} cards, and the limit is {MAX_DECK}. "
                "Lower the counts under [deck]."
            )
        if not self.rounds(players):
            raise InputError(
                f"{self.name}: a deck of {cards} cards is too small for one round with {players} "
                f"players, which takes {self['deal.opening']} opening cards and hands of "
                f"{self.hand(players)}. Add cards under [deck], or lower deal.opening or "
                "deal.hands."
            )


def _by_size(table: list[int], largest: int) -> list[int]:
    """From size 0. The last entry serves for all larger sizes."""
    return [0, *table, *table[-1:] * (largest - len(table))]


def _checked(key: str, value: Any) -> Any:
    rule = KEYS[key]
    try:
        return TypeAdapter(rule.kind.annotation).validate_python(value)
    except ValidationError:
        raise InputError(
            f"{key} must be {rule.kind.expected}, such as {written(rule.default)}; "
            f"not {written(value)[:80]}."
        ) from None


BASIC = Rules("basic", {key: rule.default for key, rule in KEYS.items()})
