"""Reading a record back: it is played again, and must come out as it is written."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from simulator.engine.cards import (
    COLOUR_NAMES,
    FOLLOWER,
    MAX_PLAYERS,
    MIN_PLAYERS,
    NONE,
    ROWS,
)
from simulator.engine.phases import CASH, KEEP
from simulator.engine.turns import is_astray
from simulator.errors import InputError, errors_in
from simulator.files.formats import upgrade
from simulator.files.kinds import RECORD, read_as
from simulator.files.reading import json_values, read_text
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.game.records import PLAYED, Record
from simulator.rules.loading import load_rules
from simulator.rules.rule_set import Rules
from simulator.rules.stored import from_stored
from simulator.warnings import warn

MAX_BYTES = 5_000_000
_PARTS = {"rounds": "round", "moves": "move", "takes": "take of seat", "hands": "hand of seat"}


class _Shape(BaseModel):
    model_config = ConfigDict(strict=True)


_Colour: Any = Literal[COLOUR_NAMES]


class _Opening(_Shape):
    card: str
    row: _Colour


class _Take(_Shape):
    cashed: list[str]
    jokers_to: list[_Colour]
    points: dict[str, int]


class _Round(_Shape):
    dealer: int
    hands: list[list[str]]
    moves: list[dict[str, Any]]
    takes: list[_Take]


class _Record(_Shape):
    """What must be in order before a record can be played. Playing it checks the rest."""

    game: int = Field(ge=0)
    lineup: list[int] = Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)
    players: list[Annotated[str, Field(min_length=1)]] | None = None
    you: int | None = None
    rules: dict[str, Any] = {}
    assumed: list[str] = []
    opening: list[_Opening]
    rounds: list[_Round] = Field(min_length=1)


def read_record(path: Path, game: int | None = None) -> Record:
    """The first whole record in a file, or that of a game. It is still to be verified."""
    text = read_text(path, MAX_BYTES)
    with read_as(path, text, RECORD):
        values, damaged = json_values(text)
        lines = f"line{'s' * (len(damaged) > 1)} {', '.join(map(str, damaged))}"
        fault = f"is cut short or damaged at {lines}" * bool(damaged)
        for each in values:
            if isinstance(each, dict) and game in (None, each.get("game")):
                if fault:
                    warn(f"{path} {fault}. The rest is read.")
                return each
        raise InputError(
            f"It {f'{fault}, and ' * bool(fault)}holds no record"
            f"{'' if game is None else f' of game {game}'}{' that is whole' * bool(fault)}. Give a "
            "file of what `replay --json` prints, or the game.json that `play` saves."
        )


def verified(record: Record, rules: Rules, named: bool = False) -> Game:
    """Plays a record again.

    It names its own rules, but for the plug-ins that `rules` has loaded. Those serve whole for a
    record without a `format`, or if they are `named` as the ones that it was played under.
    """
    record = upgrade("record", record)
    _check_shape(record)
    if named:
        return _replayed(record, rules)
    if "rules" in record:
        edition = {"name": record["edition"]} if "edition" in record else {}
        own = load_rules("basic", from_stored(record["rules"]) | edition)
        confirmed = own.confirmed - set(record.get("assumed", ()))
        return _replayed(record, replace(own, confirmed=confirmed, loaded=rules.loaded))
    try:
        return _replayed(record, rules)
    except InputError as error:
        hint = f"It names no rules. If they were not {rules.name}, give them with --rules."
        raise InputError(f"{error} {hint}") from None


def _check_shape(record: Record) -> None:
    try:
        shape = _Record.model_validate(record)
    except ValidationError as error:
        fault = error.errors()[0]
        found = "is missing" if fault["type"] == "missing" else f"cannot be {fault['input']!r:.40}"
        raise InputError(f"{_place(fault['loc'])} {found}. Is it a game's record?") from None
    seats = list(range(len(shape.lineup)))
    named = shape.players is None or len(shape.players) == len(seats)
    if sorted(shape.lineup) != seats or not named or shape.you not in (None, *seats):
        raise InputError("Its lineup, players and you do not fit together. Is it a game's record?")


def _replayed(record: Record, rules: Rules) -> Game:
    heading = {key: value for key, value in record.items() if key not in (*PLAYED, "opening")}
    game = Game(_stacked(record, rules), heading)
    for number, played in enumerate(record["rounds"]):
        if game.position.table.round < number:
            raise InputError(f"Round {number + 1} begins before round {number} is over.")
        for count, move in enumerate(played["moves"], 1):
            with errors_in(f"Round {number + 1}, move {count} ({_quoted(move)})"):
                if game.phase != "move" or game.position.table.round != number:
                    raise InputError("The round is over by then.")
                game.step(_move(game.position, move))
        with errors_in(f"Round {number + 1}"):
            _score(game, played["takes"])
    given, again = record, game.record()
    again = {key: again.get(key) for key in PLAYED}
    if "fault" in record:  # which may cut the last round short anywhere
        whole = len(record["rounds"]) - 1
        given, again = ({"rounds": each["rounds"][:whole]} for each in (record, again))
    for place, found, due in _differences(given, again, ()):
        raise InputError(f"{_place(place)}: it has {found}, where the rules give {due}.")
    return game


def _stacked(record: Record, rules: Rules) -> Position:
    players, opening = len(record["lineup"]), record["opening"]
    rules = rules.for_players(players)
    position, size = Position.shuffled(rules, players), rules.hand(players)
    cards = [_card(rules, each["card"], "The opening") for each in opening]
    rows = [COLOUR_NAMES.index(each["row"]) for each in opening]
    if len(cards) != rules["deal.opening"] or any(map(is_astray, cards, rows)):
        raise InputError(f"The opening must be {rules['deal.opening']} cards, each in its own row.")
    if len(record["rounds"]) > rules.rounds(players):
        raise InputError(f"It has more rounds than the {rules.rounds(players)} of a game.")
    for number, played in enumerate(record["rounds"], 1):
        if [len(hand) for hand in played["hands"]] != [size] * players:
            raise InputError(f"Round {number} must deal {players} hands of {size} cards.")
        cards += [
            _card(rules, card, f"Round {number}") for hand in played["hands"] for card in hand
        ]
    position.stack(cards, rows)
    return position


def _card(rules: Rules, name: str, place: str) -> int:
    if not name or name not in rules.card_names or rules.card_names.index(name) == FOLLOWER:
        raise InputError(f"{place}: a card cannot be {name!r:.40} under these rules.")
    return rules.card_names.index(name)


def _move(position: Position, move: Mapping[str, Any]) -> int:
    card, row = move.get("card", "follower"), move.get("row", move.get("follower"))
    if move.get("seat") != position.mover:
        raise InputError(f"It is the turn of seat {position.mover + 1} ({position.mover} here).")
    if not card or card not in position.rules.card_names or row not in COLOUR_NAMES:
        raise InputError("It names no card and row, nor a follower's row.")
    return position.rules.card_names.index(card) * ROWS + COLOUR_NAMES.index(row)


def _score(game: Game, takes: list[Record]) -> None:
    """Makes the choices that the takes tell of. Any that they lack or have over shows later."""
    for seat, take in enumerate(takes):
        cashed, colours = list(take["cashed"]), list(take["jokers_to"])
        while game.phase == "stray" and game.seat == seat:
            if cash := (stray := game.rules.card_names[game.position.table.stray]) in cashed:
                cashed.remove(stray)
            game.step(CASH if cash else KEEP)
        while game.phase == "joker" and game.seat == seat:
            game.step(COLOUR_NAMES.index(colours.pop(0)) if colours else NONE)


def _differences(found: Any, due: Any, place: tuple[Any, ...]) -> Iterator[tuple[Any, str, str]]:
    if isinstance(found, dict) and isinstance(due, dict):
        for key in due:
            yield from _differences(found.get(key), due[key], (*place, key))
    elif isinstance(found, list) and isinstance(due, list) and place[-1] in _PARTS:
        for index, pair in enumerate(zip_longest(found, due)):
            yield from _differences(*pair, (*place, index))
    elif found != due:
        yield place, _quoted(found), _quoted(due)


def _quoted(value: Any) -> str:
    return "nothing" if value is None else f"{json.dumps(value):.90}"


def _place(path: Iterable[Any]) -> str:
    """("rounds", 2, "takes", 0, "points") as "Round 3, take of seat 1, points"."""
    words: list[str] = []
    for key in path:
        if isinstance(key, int):
            words[-1] = f"{_PARTS.get(words[-1], words[-1])} {key + 1}"
        else:
            words.append(key)
    return ", ".join(words).capitalize()
