"""A position as a player types it. Seats and rounds count from 1 here."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simulator.engine.cards import (
    BONUS_JOKER,
    COLOUR_NAMES,
    COLOURS,
    FOLLOWER,
    MAX_DECK,
    MAX_PLAYERS,
    MIN_PLAYERS,
    NONE,
)
from simulator.errors import InputError, errors_in, unknown
from simulator.files.formats import FORMATS, upgrade
from simulator.files.kinds import POSITION, read_as
from simulator.files.reading import parse_settings, quoted_key, read_text, refuse_thousands
from simulator.game.observation import Observation
from simulator.game.position import Piece
from simulator.game.reconstruction import position_of
from simulator.rules.rule_set import Rules, written

MAX_SCORE = 10**9
_NEEDED = ("players", "round", "dealer", "seat", "hand", "scores")
_OPTIONAL = ("format", "gone", "last_follower", *(f"rows.{row}" for row in COLOUR_NAMES))
_BY_SEAT = ("herds", "chests", "kept")
_SYNONYMS = {"building": "city", "fairy": "dragon", "jokers": "joker"}
_DRAGONS = {frozenset(words.split()): BONUS_JOKER for words in ("bonus", "dragon", "dragon joker")}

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

[herds]  # optional, by seat. red_jokers = 1 says that one of the red herd is a joker
1 = {{ red = 2, red_jokers = 1 }}
2 = {{ yellow = 3, blue = 1 }}
3 = {{ green = 2 }}

[chests]  # optional, by seat: what you remember. `unknown` counts cities of a forgotten colour
1 = {{ unknown = 2 }}
2 = {{ red = 1, yellow = 1, joker = 0 }}
3 = {{ blue = 1 }}

# [kept]  # optional, by seat: an expansion's cards that stay before their owner
# 1 = {{ knight = 2 }}
"""


def words_in(text: str, rules: Rules) -> list[str]:
    """Words and numbers, whatever their case and whatever stands between them."""
    words, new = list[str](), [kind.name for kind in rules.kinds]
    for whole in re.findall(r"\w+", text.lower()):
        parts = (_SYNONYMS.get(word, word) for word in re.findall(r"[^\W\d_]+|\d+", whole))
        words += [whole] if whole in new else parts
    return words


def find_card(words: Sequence[str], rules: Rules) -> int | None:
    """The card that has these words, in any order."""
    named = {frozenset(name.split("-")): card for card, name in enumerate(rules.card_names)}
    card = (_DRAGONS | named).get(frozenset(words))
    return None if len(words) > 2 or card == FOLLOWER else card


def _card_named(text: str, rules: Rules) -> int:
    words = words_in(text, rules)
    if "?" in text or len(set(words)) < len(words) or (card := find_card(words, rules)) is None:
        known = (name for name in rules.card_names if name not in ("", "follower"))
        raise unknown("card", text[:40], known)
    return card


def _columns(section: str, rules: Rules) -> Sequence[str]:
    return {
        "herds": (*COLOUR_NAMES, *(f"{colour}_jokers" for colour in COLOUR_NAMES)),
        "chests": (*COLOUR_NAMES, "joker", "unknown"),
        "kept": tuple(kind.name for kind in rules.kinds),
    }[section]


def read_observation(path: Path, rules: Rules) -> Observation:
    """The position in a file, checked."""
    text = read_text(path)
    with read_as(path, text, POSITION):
        position_of(observation := parse_observation(text, rules))
    return observation


def parse_observation(text: str, rules: Rules) -> Observation:
    settings = upgrade("position", parse_settings(text))
    _check_keys(settings)
    players = _number(settings["players"], "players", MIN_PLAYERS, MAX_PLAYERS)
    rules.check(players)
    rules = rules.for_players(players)
    seats = {
        key: _number(settings[key], key, 1, players) - 1
        for key in ("seat", "dealer", "last_follower")
        if key in settings
    }
    lowest = -MAX_SCORE if rules["scoring.house_rules"] or rules.kinds else 0
    scores = [_number(each, "A score", lowest, MAX_SCORE) for each in _list(settings, "scores")]
    if len(scores) != players:
        raise InputError(f"scores must list {players} numbers, one for each seat.")
    return Observation(
        rules,
        players,
        round=_number(settings["round"], "round", 1, rules.rounds(players)) - 1,
        hand=_cards(settings, "hand", rules),
        scores=scores,
        rows=[_row(settings, f"rows.{row}", players, seats["seat"], rules) for row in COLOUR_NAMES],
        herds=_by_seat(settings, "herds", players, rules),
        chests=_by_seat(settings, "chests", players, rules),
        kept=_by_seat(settings, "kept", players, rules),
        gone=_cards(settings, "gone", rules),
        **seats,
    )


def _check_keys(settings: Mapping[str, Any]) -> None:
    for key, value in settings.items():
        section, _, rest = key.partition(".")
        is_a_card = section == "kept" and "." in rest  # which may have any name
        if (last := key.split(".")[-1]) in (*_NEEDED, *_OPTIONAL) and rest and not is_a_card:
            raise InputError(f"{last} must stand at the top, before any [section]. Move it up.")
        empty = section in ("rows", *_BY_SEAT) and not rest and value == {}
        if key not in (*_NEEDED, *_OPTIONAL) and not (section in _BY_SEAT and rest) and not empty:
            raise unknown("key", key, [*_NEEDED, *_OPTIONAL, *(f"{each}.1" for each in _BY_SEAT)])
    if missing := [key for key in _NEEDED if key not in settings]:
        raise InputError(
            f"It lacks {', '.join(missing)}. `cardcassonne advise --example` prints a whole file."
        )


def _number(value: Any, what: str, low: int, high: int) -> int:
    refuse_thousands(str(value))
    found = re.fullmatch(r"([+-]?[0-9]{1,12})(\.00?)?", str(value).strip())
    if not found or not low <= int(found[1]) <= high:
        raise InputError(f"{what} must be a whole number from {low} to {high}, not {value!r:.40}.")
    return int(found[1])


def _seat(text: str, within: str, players: int) -> int:
    number = re.sub(r"^seat[ _-]*", "", text)
    return _number(number, f"The seat in {within!r:.40}", 1, players) - 1


def _list(settings: Mapping[str, Any], key: str) -> list[str]:
    """A list, or one text with commas."""
    value = settings.get(key, [])
    entries = value if isinstance(value, list) else re.split("[,;]", str(value))
    return [text for each in entries if (text := str(each).strip())]


def _card_texts(settings: Mapping[str, Any], key: str, rules: Rules) -> list[str]:
    """A comma parts two cards even within a list's quotes, but "city, blue" is one."""
    texts = []
    for entry in _list(settings, key):
        parts = _list({key: entry}, key)
        are_apart = any(each == "?" or _is_card(each, rules) for each in parts)
        texts += parts if are_apart else [entry]
    return texts


def _is_card(text: str, rules: Rules) -> bool:
    return find_card(words_in(text, rules), rules) is not None


def _cards(settings: Mapping[str, Any], key: str, rules: Rules) -> list[int]:
    with errors_in(key):
        return sorted(_card_named(text, rules) for text in _card_texts(settings, key, rules))


def _row(settings: Mapping[str, Any], key: str, players: int, me: int, rules: Rules) -> list[Piece]:
    with errors_in(key):
        return [_piece(text, players, me, rules) for text in _card_texts(settings, key, rules)]


def _piece(text: str, players: int, me: int, rules: Rules) -> Piece:
    words, face_down = words_in(text, rules), "?" in text
    if words[:1] == ["follower"] and not face_down:
        return Piece(FOLLOWER, _seat(" ".join(words[1:]), text, players))
    if not face_down:
        return Piece(_card_named(text, rules))
    if text.count("?") > 1:
        raise InputError(f'{text!r:.40} has more than one "?". Give each card its own.')
    if not words:
        return Piece(NONE, NONE, True)
    if len(words) > 1 or not words[0].isdigit():
        return Piece(_card_named(text.replace("?", ""), rules), me, True)
    if (seat := _seat(words[0], text, players)) == me:
        raise InputError(f'Seat {me + 1} is yours. Name your face-down card, as in "?blue-3".')
    return Piece(NONE, seat, True)


def _by_seat(
    settings: Mapping[str, Any], section: str, players: int, rules: Rules
) -> dict[int, list[int]]:
    columns, given = _columns(section, rules), dict[tuple[int, str], int]()
    allowed = [kind.name for kind in rules.kinds if kind.stays] if section == "kept" else columns
    by_words = {tuple(words_in(column, rules)): column for column in allowed}
    most = MAX_DECK * max([1, *(kind.animals for kind in rules.kinds if section == "herds")])
    for key, value in settings.items():
        if not key.startswith(f"{section}."):
            continue
        owner, _, name = key.removeprefix(f"{section}.").partition(".")
        seat = _seat(owner, key, players)
        if not allowed and value != {}:
            raise InputError(
                f"{key}: under the rules {rules.name} no card is kept. Give the expansion with "
                "--rules, or remove [kept]."
            )
        if not name and value != {}:
            raise InputError(f"Write {key} like {owner} = {{ {allowed[0]} = 2 }}.")
        if not (column := by_words.get(tuple(words_in(name, rules)), "")) and name:
            raise unknown(f"{section} key", name, allowed)
        if (seat, column) in given:
            raise InputError(f"{key} is given twice. Keep one.")
        given[seat, column] = _number(value, key, 0, most) if name else 0
    counts = {seat: [given.get((seat, each), 0) for each in columns] for seat, _ in given}
    for seat, herds in counts.items() if section == "herds" else ():
        sizes, jokers = herds[:COLOURS], herds[COLOURS:]
        if any(joker >= max(size, 1) for size, joker in zip(sizes, jokers, strict=True)):
            raise InputError(f"Each herd of seat {seat + 1} needs an animal besides its jokers.")
    return counts


def written_piece(piece: Piece, rules: Rules) -> str:
    if piece.card == FOLLOWER:
        return f"follower-{piece.seat + 1}"
    if piece.card == NONE:
        return "?" if piece.seat == NONE else f"?{piece.seat + 1}"
    return "?" * piece.face_down + rules.card_names[piece.card]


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
    for section in _BY_SEAT if rules.kinds else _BY_SEAT[:-1]:
        seats = getattr(observation, section)
        lines.append(f"\n[{section}]")
        lines += [f"{seat + 1} = {inline(section, counts)}" for seat, counts in seats.items()]
    return "\n".join(lines) + "\n"
