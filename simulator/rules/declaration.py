"""What is declared about a rule key: the values that it accepts, its words and its ranges."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from simulator.engine.cards import MAX_DECK, MAX_HOUSE_RULES, MAX_PLAYERS, MAX_POINTS, MIN_PLAYERS
from simulator.files.reading import refuse_thousands


class Limits(NamedTuple):
    """The values that a key accepts."""

    annotation: Any  # for pydantic
    expected: str  # in words, for an error
    most: int = 0  # of a number, or of a list's entries
    choices: tuple[Any, ...] = ()  # `balance` and training try them all


def _unambiguous(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError
    refuse_thousands(str(value))
    return value


def whole_number(low: int, high: int) -> Limits:
    annotation = Annotated[int, Field(ge=low, le=high), BeforeValidator(_unambiguous)]
    return Limits(annotation, f"a whole number from {low} to {high}", high)


def list_of(entry: Limits, fewest: int, most: int) -> Limits:
    annotation = Annotated[list[entry.annotation], Field(min_length=fewest, max_length=most)]  # type: ignore[name-defined]
    length = most if fewest == most else f"{fewest} to {most}"
    return Limits(annotation, f"a list of {length} entries, each {entry.expected}", entry.most)


def one_of(*choices: str) -> Limits:
    def letters(text: Any) -> str:
        return re.sub(r"[\s_-]", "", str(text).lower())

    by_letters = {letters(choice): choice for choice in choices}
    annotation = Annotated[str, BeforeValidator(lambda text: by_letters.get(letters(text)))]
    return Limits(annotation, " or ".join(f'"{choice}"' for choice in choices), choices=choices)


def _no_more_than_seats(head_starts: list[list[int]]) -> list[list[int]]:
    sizes = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    if any(len(each) > size for each, size in zip(head_starts, sizes, strict=True)):
        raise ValueError
    return head_starts


COUNT, POINTS = whole_number(0, MAX_DECK), whole_number(0, MAX_POINTS)
SIGNED_POINTS = whole_number(-MAX_POINTS, MAX_POINTS)
BY_PLACE = list_of(SIGNED_POINTS, 0, MAX_PLAYERS)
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
    example: Any = None  # for an error, where the default shows too little
    zero: str = ""  # what 0 does, where it is no mere amount
    no_limit_at_0: bool = False
    house: bool = False  # no part of the boxed game, which its default plays
    assumed: str = ""  # the standing of a default that no source gives
    other_tables: Mapping[str, list[int]] = {}  # that fit the same evidence
    uncertain: bool = False  # whether the sources allow another reading
    card_table: tuple[str, str, str] | None = None  # its own table there: title, heading, note
    searched: Span = Span(0, 4)  # by `balance`; a plain span stretches to twice today's value
    trained: Span | None = None  # by the network; a plain span stretches to take in the centre
    trained_often: bool = False  # whether training varies it twice as often as other numbers
    players: int | None = None  # the table size of a key under [players.N]

    @property
    def base(self) -> str:
        """Its name without `players.N.`"""
        return self.name.removeprefix(f"players.{self.players}.")

    @property
    def section(self) -> str:
        return self.base.partition(".")[0]

    @property
    def table(self) -> str:
        """The [heading] that it stands under in a file. Each new card has its own."""
        has_two_words = self.players or self.section == "cards"
        return ".".join(self.name.split(".")[: 2 if has_two_words else 1])

    @property
    def in_table(self) -> str:
        return self.name.removeprefix(f"{self.table}.")

    @property
    def about(self) -> str:
        return self.meaning or (f"{self.words}; 0 {self.zero}" if self.zero else self.words)
