"""A position as a player types it. Seats and rounds count from 1 here."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ValidationError

from simulator.engine.cards import COLOUR_NAMES, COLOURS, MAX_DECK, MAX_PLAYERS, MIN_PLAYERS, NONE
from simulator.errors import InputError, errors_in, unknown
from simulator.files.formats import FORMATS, upgrade
from simulator.files.reading import parse_toml, quoted_key, read_text, refuse_thousands
from simulator.game.card_names import card_named, piece_named, seat_named, words_in, written_piece
from simulator.game.observation import Observation
from simulator.game.reconstruction import position_of
from simulator.rules.declaration import whole_number
from simulator.rules.rule_set import Rules, written

MAX_SCORE = 10**9
EXAMPLE = f"""\
# A position for `cardcassonne advise`, on your turn. Seats and rounds count from 1.
# Cards: red-1, red-2, red-3 (persons), red-animal, red-city, and so on for yellow, green and blue;
# animal-joker, city-joker, dragon, fairy.
format = {FORMATS["position"]}
players = 3
round = 3
dealer = 3
seat = 2  # yours
hand = ["green-2", "blue-city", "animal-joker"]  # the others' hand sizes follow from it
scores = [61, 48, 55]  # on the track, by seat
gone = ["red-3", "dragon"]  # optional: discards that you remember
# last_follower = 1  # optional: the seat that placed its follower last so far

# In the order in which the cards lie. "follower-1" is the follower of seat 1. Face down:
# "?1" was laid by seat 1, "?blue-3" by you, and a bare "?" is left from an earlier round.
[rows]
yellow = ["?", "yellow-2", "yellow-animal", "?1"]
red = ["red-3", "red-1", "red-animal", "red-2", "follower-1", "?3"]
green = ["green-city", "green-1", "?blue-3", "green-2"]
blue = ["blue-animal"]

[herds]  # by seat. red_jokers = 1 says that one of the red herd is a joker
1 = {{ red = 2, red_jokers = 1 }}
2 = {{ yellow = 3, blue = 1 }}
3 = {{ green = 2 }}

[chests]  # optional, by seat: what you remember. `unknown` counts cities of a forgotten colour
1 = {{ unknown = 2 }}
2 = {{ red = 1, yellow = 1, joker = 0 }}
3 = {{ blue = 1 }}

# [kept]  # by seat: an expansion's cards that stay before their owner
# 1 = {{ knight = 2 }}
"""


def _listed(value: Any) -> list[str]:
    """A list, or one text. A comma parts two entries even within quotes."""
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return [part.strip() for part in re.split("[,;]", text) if part.strip()]


_Whole: Any = whole_number(-MAX_SCORE, MAX_SCORE).annotation
_Texts = Annotated[list[str], BeforeValidator(_listed)]
_BySeat = dict[str, dict[str, _Whole]]
_Colour: Any = Literal[COLOUR_NAMES]


class _File(BaseModel, extra="forbid"):
    players: _Whole
    round: _Whole
    dealer: _Whole
    seat: _Whole
    hand: _Texts
    scores: Annotated[list[_Whole], BeforeValidator(_listed)]
    gone: _Texts = []
    last_follower: _Whole | None = None
    rows: dict[_Colour, _Texts] = {}
    herds: _BySeat | None = None
    chests: _BySeat = {}
    kept: _BySeat | None = None


def read_observation(path: Path, rules: Rules) -> Observation:
    """The position in a file, checked."""
    text = read_text(path)
    with errors_in(path):
        position_of(observation := parse_observation(text, rules))
    return observation


def parse_observation(text: str, rules: Rules) -> Observation:
    file = _validated(upgrade("position", parse_toml(text)))
    players = _within(file.players, "players", MIN_PLAYERS, MAX_PLAYERS)
    rules.check(players)
    rules = rules.for_players(players)
    seat = _within(file.seat, "seat", 1, players) - 1
    played = _within(file.round, "round", 1, rules.rounds(players)) - 1
    if played:
        _check_face_up_sections(file, rules)
    if len(file.scores) != players:
        raise InputError(f"scores must list {players} numbers, one for each seat.")
    lowest = -MAX_SCORE if rules["scoring.house_rules"] or rules.kinds else 0
    last_follower = NONE
    if file.last_follower is not None:
        last_follower = _within(file.last_follower, "last_follower", 1, players) - 1
    rows = []
    for colour in COLOUR_NAMES:
        with errors_in(f"rows.{colour}"):
            rows.append(
                [piece_named(each, rules, players, seat) for each in file.rows.get(colour, [])]
            )
    return Observation(
        rules,
        players,
        round=played,
        dealer=_within(file.dealer, "dealer", 1, players) - 1,
        seat=seat,
        hand=_cards(file.hand, "hand", rules),
        scores=[_within(each, "A score", lowest, MAX_SCORE) for each in file.scores],
        rows=rows,
        herds=_herds(file.herds or {}, rules, players),
        chests=_by_seat(file.chests, "chests", rules, players),
        kept=_by_seat(file.kept or {}, "kept", rules, players),
        gone=_cards(file.gone, "gone", rules),
        last_follower=last_follower,
    )


def _validated(settings: Mapping[str, Any]) -> _File:
    try:
        return _File.model_validate(settings)
    except ValidationError as error:
        # A key that is misspelt or misplaced is the cause of one that is missing.
        fault = min(error.errors(), key=lambda each: each["type"] == "missing")
    place, found = [each for each in fault["loc"] if isinstance(each, str)], fault["input"]
    example = "`cardcassonne advise --example` prints a whole file."
    match fault["type"], place:
        case "missing", [key]:
            raise InputError(f"It lacks {key}. {example}")
        case "extra_forbidden", [key]:
            raise unknown("key", key, _File.model_fields)
        case _, [_, key, *_] if key in _File.model_fields:
            raise InputError(f"{key} must stand at the top, before any [section]. Move it up.")
        case "literal_error", _:
            raise unknown("row", found, COLOUR_NAMES)
    refuse_thousands(str(found))
    raise InputError(f"{'.'.join(place)} cannot be {found!r:.40}. {example}")


def _within(number: int, what: str, low: int, high: int) -> int:
    if not low <= number <= high:
        raise InputError(f"{what} must be a whole number from {low} to {high}, not {number}.")
    return number


def _check_face_up_sections(file: _File, rules: Rules) -> None:
    """What lies before the players decides the best move, so it is never taken to be nothing."""
    if file.herds is None and rules["deck.animals"]:
        raise InputError(
            "It lacks [herds]. List each seat's animals under it, as in 1 = { red = 2 }, or 1 = {} "
            "for none."
        )
    if file.kept is None and (staying := [kind.name for kind in rules.kinds if kind.stays]):
        raise InputError(
            f"It lacks [kept]. List each seat's new cards under it, as in 1 = {{ {staying[0]} = 2 "
            "}, or 1 = {} for none."
        )


def _cards(texts: Sequence[str], key: str, rules: Rules) -> list[int]:
    with errors_in(key):
        return sorted(card_named(text, rules) for text in texts)


def _columns(section: str, rules: Rules) -> Sequence[str]:
    return {
        "herds": (*COLOUR_NAMES, *(f"{colour}_jokers" for colour in COLOUR_NAMES)),
        "chests": (*COLOUR_NAMES, "joker", "unknown"),
        "kept": tuple(kind.name for kind in rules.kinds),
    }[section]


def _herds(given: _BySeat, rules: Rules, players: int) -> dict[int, list[int]]:
    most = MAX_DECK * max([1, *(kind.animals for kind in rules.kinds)])
    herds = _by_seat(given, "herds", rules, players, most)
    for seat, counts in herds.items():
        sizes, jokers = counts[:COLOURS], counts[COLOURS:]
        if any(joker >= max(size, 1) for size, joker in zip(sizes, jokers, strict=True)):
            raise InputError(f"Each herd of seat {seat + 1} needs an animal besides its jokers.")
    return herds


def _by_seat(
    given: _BySeat, section: str, rules: Rules, players: int, most: int = MAX_DECK
) -> dict[int, list[int]]:
    """Each seat's counts, in the order of the section's columns."""
    columns, counts = _columns(section, rules), dict[int, dict[str, int]]()
    allowed = [kind.name for kind in rules.kinds if kind.stays] if section == "kept" else columns
    by_words = {tuple(words_in(column, rules)): column for column in allowed}
    for owner, typed in given.items():
        with errors_in(f"{section}.{owner}"):
            own = counts.setdefault(seat_named(owner, players), {})
            if typed and not allowed:
                raise InputError(
                    f"under the rules {rules.name} no card is kept. Give the expansion with "
                    "--rules, or remove [kept]."
                )
            for name, count in typed.items():
                if not (column := by_words.get(tuple(words_in(name, rules)))):
                    raise unknown(f"{section} key", name, allowed)
                if column in own:
                    raise InputError(f"{name} is given twice. Keep one.")
                own[column] = _within(count, name, 0, most)
    return {seat: [own.get(column, 0) for column in columns] for seat, own in counts.items()}


def observation_toml(observation: Observation) -> str:
    rules = observation.rules

    def inline(section: str, counts: Sequence[int]) -> str:
        pairs = zip(map(quoted_key, _columns(section, rules)), counts, strict=True)
        return "{" + ",".join(f" {name} = {count}" for name, count in pairs if count) + " }"

    top: dict[str, Any] = {
        "format": FORMATS["position"],
        "players": observation.players,
        "round": observation.round + 1,
        "dealer": observation.dealer + 1,
        "seat": observation.seat + 1,
        "hand": rules.names_of(observation.hand),
        "scores": observation.scores,
        "gone": rules.names_of(observation.gone),
    }
    if observation.last_follower != NONE:
        top["last_follower"] = observation.last_follower + 1
    lines = [*(f"{key} = {written(value)}" for key, value in top.items()), "\n[rows]"]
    for name, row in zip(COLOUR_NAMES, observation.rows, strict=True):
        lines.append(f"{name} = {written([written_piece(piece, rules) for piece in row])}")
    for section in ("herds", "chests", "kept") if rules.kinds else ("herds", "chests"):
        seats = getattr(observation, section)
        lines.append(f"\n[{section}]")
        lines += [f"{seat + 1} = {inline(section, counts)}" for seat, counts in seats.items()]
    return "\n".join(lines) + "\n"
