"""Every rule key, declared once: its default, limits and words, and the ranges that are tried."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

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
from simulator.errors import unknown

TABLE_SIZES = tuple(range(MIN_PLAYERS, MAX_PLAYERS + 1))
SECTIONS = ("deck", "deal", "play", "scoring")
HEAD_STARTS, PLUGIN_RULES = "deal.head_starts", "scoring.house_rules"


class Limits(NamedTuple):
    """The values that a key accepts."""

    annotation: Any  # for pydantic
    expected: str  # in words, for an error
    most: int = 0  # of a number, or of a list's entries
    choices: tuple[Any, ...] = ()  # `balance` and training try them all


def _unambiguous(value: Any) -> Any:
    # "1.000" is a thousand in much of Europe.
    if isinstance(value, bool) or (isinstance(value, str) and value.strip().endswith(".000")):
        raise ValueError
    return value


def _whole(low: int, high: int) -> Limits:
    annotation = Annotated[int, Field(ge=low, le=high), BeforeValidator(_unambiguous)]
    return Limits(annotation, f"a whole number from {low} to {high}", high)


def _list(entry: Limits, fewest: int, most: int) -> Limits:
    annotation = Annotated[list[entry.annotation], Field(min_length=fewest, max_length=most)]  # type: ignore[name-defined]
    length = most if fewest == most else f"{fewest} to {most}"
    return Limits(annotation, f"a list of {length} entries, each {entry.expected}", entry.most)


def _one_of(*choices: str) -> Limits:
    def letters(text: Any) -> str:
        return re.sub(r"[\s_-]", "", str(text).lower())

    by_letters = {letters(choice): choice for choice in choices}
    annotation = Annotated[str, BeforeValidator(lambda text: by_letters.get(letters(text)))]
    return Limits(annotation, " or ".join(f'"{choice}"' for choice in choices), choices=choices)


def _no_more_than_seats(head_starts: list[list[int]]) -> list[list[int]]:
    if any(len(each) > size for each, size in zip(head_starts, TABLE_SIZES, strict=True)):
        raise ValueError
    return head_starts


COUNT, POINTS = _whole(0, MAX_DECK), _whole(0, MAX_POINTS)
YES_OR_NO = Limits(bool, "true or false", choices=(False, True))
POINTS_BY_SEAT = Limits(
    Annotated[list[list[POINTS.annotation]], AfterValidator(_no_more_than_seats)],  # type: ignore[name-defined]
    "four lists, for 2, 3, 4 and 5 players, with whole points from 0 for each seat at most, like "
    "[[3], [], [4, 2, 1], []], or none",
)
RULE_NAMES = Limits(
    Annotated[
        list[str],
        Field(max_length=MAX_HOUSE_RULES),
        BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    ],
    f'a list of up to {MAX_HOUSE_RULES} names, like ["family:points=8"], or none',
)


class Span(NamedTuple):
    """A range of values. For a list, each end may be a list too."""

    low: Any
    high: Any


class Factors(Span):
    """A range of factors on a whole table."""


class Offsets(Span):
    """A range around today's value."""


class Key(NamedTuple):
    name: str
    default: Any
    limits: Limits
    words: str  # what a sentence calls the rule
    meaning: str = ""  # for the list of rules, where `words` say too little
    zero: str = ""  # what 0 does, where it is no mere amount
    no_limit_at_0: bool = False
    house: bool = False  # no part of the boxed game, which its default plays
    assumed: str = ""  # the standing of a default that no source gives
    other_tables: Mapping[str, list[int]] = {}  # that fit the same evidence
    uncertain: bool = False  # whether the sources allow another reading
    on_card: bool = False  # whether the scoring card shows it even when it is unchanged
    card_table: tuple[str, str, str] | None = None  # its own table there: title, heading, note
    searched: Span = Span(0, 4)  # by `balance`; a plain span stretches to twice today's value
    trained: Span | None = None  # by the network; a plain span stretches to take in the centre
    trained_often: bool = False  # whether training varies it twice as often as other numbers

    @property
    def section(self) -> str:
        return self.name.partition(".")[0]

    @property
    def in_section(self) -> str:
        """The name as it stands under its [section] in a file."""
        return self.name.partition(".")[2]

    @property
    def about(self) -> str:
        return self.meaning or (f"{self.words}; 0 {self.zero}" if self.zero else self.words)


# Seeds derive from the order of the keys and from the defaults, so new keys go last in _HOUSE.
_BOXED = (
    Key(
        "deck.persons",
        [8, 5, 3],
        _list(COUNT, 3, 3),
        "persons worth 1, 2 and 3, per colour",
        searched=Factors(1 / 3, 3),
        trained=Span([5, 3, 1], [10, 7, 5]),
    ),
    Key("deck.animals", 9, COUNT, "animals per colour", trained=Span(5, 12)),
    Key("deck.cities", 5, COUNT, "cities per colour", trained=Span(3, 9)),
    Key("deck.animal_jokers", 4, COUNT, "animal jokers", trained=Span(0, 8)),
    Key("deck.city_jokers", 4, COUNT, "city jokers", trained=Span(0, 8)),
    Key("deck.bonus_jokers", 2, COUNT, "dragons and fairies", trained=Span(0, 4)),
    Key(
        "deal.opening",
        10,
        COUNT,
        "cards in the rows at the start",
        searched=Span(0, 20),
        trained=Span(0, 20),
    ),
    Key(
        "deal.hands",
        [6, 5, 5, 4],
        _list(_whole(1, MAX_HAND), 4, 4),
        "hand size with 2, 3, 4 and 5 players",
        searched=Offsets(-2, 2),
        trained=Span([4, 3, 3, 3], [7, 7, 6, 6]),
    ),
    Key(
        "play.face_down",
        1,
        COUNT,
        "how many of a player's first cards go face down each round",
        trained=Span(0, 3),
        trained_often=True,
    ),
    Key(
        "play.reveal_leftovers", False, YES_OR_NO, "whether unclaimed cards turn up after the round"
    ),
    Key(
        "scoring.animals",
        [3, 5, 7, 10, 14, 19, 25, 32, 40],
        _list(POINTS, 1, MAX_TABLE),
        "points for a herd of 1, 2, 3 and so on",
        assumed="assumed, except 14 for a herd of five",
        other_tables={
            "low": [1, 2, 5, 9, 14, 17, 20, 23, 26],
            "high": [3, 6, 8, 11, 14, 21, 30, 42, 56],
        },
        card_table=("Points for a herd", "Animals", "A larger herd scores the last entry."),
        searched=Factors(1 / 3, 3),
        trained=Factors(0.5, 3),
    ),
    Key(
        "scoring.cities",
        [2, 6, 15, 30],
        _list(POINTS, 1, COLOURS),
        "points for a set of 1 to 4 cities",
        assumed="assumed, except 30 for a set of four",
        other_tables={"low": [0, 3, 10, 30], "high": [5, 12, 20, 30]},
        card_table=("Points for a set of cities", "Colours", "A joker stands for any colour."),
        searched=Factors(1 / 3, 3),
        trained=Factors(0.5, 3),
    ),
    Key(
        "scoring.herds",
        "grown",
        _one_of("grown", "all"),
        "herds that score each round",
        meaning='herds that score each round: "grown" or "all"',
        uncertain=True,
    ),
    Key(
        "scoring.bonus_joker",
        10,
        POINTS,
        "points for a dragon or fairy",
        on_card=True,
        searched=Span(0, 20),
        trained=Span(0, 30),
    ),
    Key(
        "scoring.lone_animal_joker",
        3,
        POINTS,
        "points for an animal joker without a herd",
        on_card=True,
        searched=Span(0, 10),
        trained=Span(0, 10),
    ),
    Key(
        "scoring.stray_card",
        0,
        POINTS,
        "points for cashing a stray",
        zero="turns the rule off",
        uncertain=True,
        searched=Span(0, 20),
        trained=Span(0, 20),
    ),
)
_HOUSE = (
    Key(
        "deal.rounds",
        0,
        _whole(0, MAX_ROUNDS),
        "the most rounds to play",
        zero="plays the pile out",
        no_limit_at_0=True,
        searched=Span(1, 10),
        trained=Span(0, 12),
    ),
    Key("deal.dealer", "last follower", _one_of(*DEALER_NAMES), "who deals next"),
    Key(
        HEAD_STARTS,
        [[], [], [], []],
        POINTS_BY_SEAT,
        "head starts by seat",
        meaning="points by seat at the start, with 2, 3, 4 and 5 players",
        trained=Span(0, 30),
    ),
    Key("play.clear_rows", False, YES_OR_NO, "whether unclaimed cards go after the round"),
    Key("play.open_chests", False, YES_OR_NO, "whether everyone may look into every chest"),
    Key(
        "scoring.person_multiplier",
        0,
        COUNT,
        "the most times that a take's persons count",
        zero="is no limit",
        no_limit_at_0=True,
        searched=Span(1, 6),
        trained=Span(0, 6),
    ),
    Key(
        "scoring.person_cap",
        0,
        POINTS,
        "the most that a take's persons score",
        zero="is no limit",
        no_limit_at_0=True,
        searched=Span(10, 80),
        trained=Span(0, 60),
    ),
    Key(
        "scoring.catch_up",
        0,
        POINTS,
        "points for trailing, after each round but the last",
        searched=Span(0, 20),
        trained=Span(0, 25),
    ),
    Key(PLUGIN_RULES, [], RULE_NAMES, "scoring rules from plug-ins"),
)
KEYS = {key.name: key for key in _BOXED} | {key.name: key._replace(house=True) for key in _HOUSE}


def find_key(name: str) -> Key | None:
    """The declaration of exactly this name. Every look-up goes through here."""
    return KEYS.get(name)


def key_of(text: str) -> Key:
    """The declaration of a key as a user types it."""
    if key := find_key(text.strip().lower()):
        return key
    raise unknown("rule", text, KEYS)


def by_section(names: Iterable[str]) -> list[Key]:
    """These keys' declarations, in the order of a rules file."""
    return sorted(map(key_of, names), key=lambda key: SECTIONS.index(key.section))
