"""Every rule key, declared once: its default, limits and words, and the ranges that are tried."""

import re
from collections.abc import Iterable
from functools import cache

from simulator.engine.cards import (
    COLOUR_NAMES,
    COLOURS,
    DEALER_NAMES,
    MAX_HAND,
    MAX_PLAYERS,
    MAX_ROUNDS,
    MAX_TABLE,
    MIN_PLAYERS,
    PER_WORDS,
)
from simulator.errors import InputError, did_you_mean
from simulator.rules.declaration import (
    BY_PLACE,
    COUNT,
    POINTS,
    POINTS_BY_SEAT,
    RULE_NAMES,
    SIGNED_POINTS,
    YES_OR_NO,
    Factors,
    Key,
    Offsets,
    Span,
    list_of,
    one_of,
    whole_number,
)

TABLE_SIZES = tuple(range(MIN_PLAYERS, MAX_PLAYERS + 1))
SECTIONS = ("deck", "deal", "play", "scoring", "end", "cards")
EXPANSION_SECTIONS = ("end", "cards")
HANDS, HEAD_STARTS, PLUGIN_RULES = "deal.hands", "deal.head_starts", "scoring.house_rules"
MAX_CARD_NAME = 24
RESERVED_NAMES = (*COLOUR_NAMES, *PER_WORDS, "joker", "dragon", "fairy", "follower")

# Seeds derive from the order of the keys, so new ones go last in _HOUSE. Records and weights store
# only what differs from the defaults, so a changed default needs a migration (files/formats.py).
_BOXED = (
    Key(
        "deck.persons",
        [8, 5, 3],
        list_of(COUNT, 3, 3),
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
        HANDS,
        [6, 5, 5, 4],
        list_of(whole_number(1, MAX_HAND), 4, 4),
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
        "play.reveal_leftovers",
        False,
        YES_OR_NO,
        "whether unclaimed cards turn up after the round",
        uncertain=True,
    ),
    Key(
        "scoring.animals",
        [3, 5, 7, 10, 14, 19, 25, 32, 40],
        list_of(POINTS, 1, MAX_TABLE),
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
        list_of(POINTS, 1, COLOURS),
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
        one_of("grown", "all"),
        "herds that score each round",
        meaning='herds that score each round: "grown" or "all"',
        uncertain=True,
    ),
    Key(
        "scoring.bonus_joker",
        10,
        POINTS,
        "points for a dragon or fairy",
        searched=Span(0, 20),
        trained=Span(0, 30),
    ),
    Key(
        "scoring.lone_animal_joker",
        3,
        POINTS,
        "points for an animal joker without a herd",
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
        whole_number(0, MAX_ROUNDS),
        "the most rounds to play",
        zero="plays the pile out",
        no_limit_at_0=True,
        searched=Span(1, 10),
        trained=Span(0, 12),
    ),
    Key("deal.dealer", "last follower", one_of(*DEALER_NAMES), "who deals next"),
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
    *(
        Key(
            f"end.{name}",
            [],
            BY_PLACE,
            f"points at the end for the {name.replace('_', ' ')} (first place, second and so on)",
            example=[15, 5],
            searched=Factors(1 / 3, 3),
            trained=Span(-30, 60),
        )
        for name in ("largest_herd", "most_animals", "most_cities")
    ),
)
# Under [cards.NAME]. In their words, {card} is that name, and {word} what `per` counts.
_OF_A_CARD = (
    Key("per_colour", None, COUNT, "{card} cards per colour", example=1, trained=Span(0, 3)),
    Key(
        "colourless",
        None,
        COUNT,
        "{card} cards, which have no colour",
        example=4,
        trained=Span(0, 12),
    ),
    Key(
        "points",
        0,
        SIGNED_POINTS,
        "points for each {card}",
        example=-8,
        searched=Offsets(-10, 10),
        trained=Span(-25, 25),
    ),
    Key(
        "per",
        0,
        SIGNED_POINTS,
        "points for each {card}, for every other {word} in its take",
        example=1,
        searched=Offsets(-3, 3),
        trained=Span(-5, 8),
    ),
    Key(
        "person",
        0,
        whole_number(0, 100),
        "the value of each {card} as a person",
        example=2,
        trained=Span(0, 6),
    ),
    Key(
        "animals",
        0,
        whole_number(0, MAX_TABLE),
        "animals that each {card} adds to its herd",
        example=2,
        trained=Span(0, 3),
    ),
    Key(
        "sets",
        [],
        list_of(SIGNED_POINTS, 0, MAX_TABLE),
        "points at the end for 1, 2, 3 and so on {card} cards",
        example=[2, 6, 12],
        searched=Factors(1 / 3, 3),
        trained=Span(-50, 100),
    ),
    Key(
        "majority",
        [],
        BY_PLACE,
        "points at the end for the most {card} cards (first place, second and so on)",
        example=[20, 8],
        searched=Factors(1 / 3, 3),
        trained=Span(-30, 60),
    ),
)
CARD_KEYS = {key.name: key for key in _OF_A_CARD}
KEYS = {key.name: key for key in _BOXED} | {key.name: key._replace(house=True) for key in _HOUSE}


def key_for(players: int, name: str) -> str:
    """The name under which a key is set for one table size."""
    return f"players.{players}.{name}"


def split_players(name: str) -> tuple[int | None, str]:
    """The table size that a name begins with, if any, and the rest of the name."""
    match name.split("."):
        case ["players", _, "players", *_]:
            raise InputError(
                f"{name!r:.60}: one table size cannot stand inside another. Give each its own "
                "heading, as in [players.2] and [players.3]."
            )
        case ["players", size, *rest] if size in map(str, TABLE_SIZES):
            return int(size), ".".join(rest)
        case ["players", *_]:
            raise InputError(
                f"{name!r:.60} names no table size from {MIN_PLAYERS} to {MAX_PLAYERS}. Rules for "
                "one size stand under a heading like [players.2], and --players picks the sizes "
                "to play."
            )
    return None, name


def find_key(name: str) -> Key | None:
    """The declaration of exactly this name. Every look-up goes through here."""
    players, base = split_players(name)
    if not (key := _find_base(base)) or not players:
        return key
    return key._replace(name=name, players=players, words=f"{key.words}, with {players} players")


def _find_base(name: str) -> Key | None:
    match name.split("."):
        case ["cards", card, "per", word]:
            key = CARD_KEYS["per"]
        case ["cards", card, effect] if effect in CARD_KEYS and effect != "per":
            key, word = CARD_KEYS[effect], ""
        case _:
            return KEYS.get(name)
    check_card_name(card)
    return key._replace(name=name, words=key.words.format(card=card, word=word), house=True)


def check_card_name(name: str) -> None:
    if name in RESERVED_NAMES:
        raise InputError(
            f"cards.{name}: the game already uses the word {name!r}. Give the card another name."
        )
    if not (re.fullmatch(r"\w+", name) and name[0].isalpha() and len(name) <= MAX_CARD_NAME):
        raise InputError(
            f"cards.{repr(name[:40])[1:-1]}: a card's name starts with a letter, and has up to "
            f"{MAX_CARD_NAME} letters, digits and _. Rename it, as in [cards.robber_baron]."
        )


@cache
def key_of(text: str) -> Key:
    """The declaration of a key as a user types it."""
    if key := find_key(name := text.strip().lower()):
        return key
    raise unknown_key(name)


def unknown_key(name: str, others: Iterable[str] = ()) -> InputError:
    """`others` are the words besides the rules that may stand where it does."""
    _, base = split_players(name)
    match base.split("."):
        case ["cards", card, "per"]:
            check_card_name(card)
            return InputError(f"{name} needs a word to count, as in {name}.card = 1.")
        case ["cards", card, _, *_]:
            check_card_name(card)
            known = [f"{name.removesuffix(base)}cards.{card}.{each}" for each in CARD_KEYS]
            limits = (
                "A new card only scores: it cannot steal, move or close anything. Its keys are "
                f"{', '.join(CARD_KEYS)}."
            )
        case ["cards", *_]:
            return InputError(
                f"{name!r:.60} is no whole key. A new card has a heading like [cards.robber], with "
                "keys like colourless = 4 and points = -8 under it."
            )
        case [section, *rest] if section in SECTIONS and ".".join(rest) in (*KEYS, *CARD_KEYS):
            return InputError(
                f"{'.'.join(rest)} cannot stand under [{section}]. Put its own heading above it, "
                "with no # before that."
            )
        case [""] if name:
            return InputError(f"{name} needs a key after it, as in {name}.deck.cities = 6.")
        case _:
            known = [*(name.removesuffix(base) + each for each in KEYS), *others]
            limits = (
                "Rules set the deck, the deal, what is hidden and the scoring. They cannot make "
                "teams, a sixth player or a new kind of move. `cardcassonne rules` lists the keys."
            )
    return InputError(f"Unknown key {name!r:.80}. {did_you_mean(name, known) or limits}")


def by_section(names: Iterable[str]) -> list[Key]:
    """These keys' declarations, in the order of a rules file."""
    keys = map(key_of, names)
    return sorted(keys, key=lambda key: (key.players or 0, SECTIONS.index(key.section)))
