"""Reading a record back: it is played again, and must come out as it is written."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from simulator.engine.cards import COLOUR_NAMES, FOLLOWER, MAX_PLAYERS, MIN_PLAYERS, NONE, ROWS
from simulator.engine.phases import CASH, KEEP
from simulator.engine.turns import is_astray
from simulator.errors import InputError, errors_in
from simulator.files.formats import upgrade
from simulator.files.reading import json_values, read_text
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.game.records import PLAYED, Record
from simulator.rules.loading import load_rules
from simulator.rules.rule_set import Rules
from simulator.warnings import warn

MAX_BYTES = 5_000_000
_PARTS = {"rounds": "round", "moves": "move", "takes": "take of seat", "hands": "hand of seat"}


_Colour: Any = Literal[COLOUR_NAMES]


class _Opening(BaseModel):
    card: str
    row: _Colour


class _Move(BaseModel):
    seat: int
    card: str = "follower"
    row: _Colour = Field(validation_alias=AliasChoices("row", "follower"))


class _Take(BaseModel):
    cashed: list[str]
    jokers_to: list[_Colour]


class _Round(BaseModel):
    hands: list[list[str]]
    moves: list[_Move]
    takes: list[_Take]


class _Record(BaseModel, strict=True):
    """What it takes to play a record again. That checks the rest."""

    game: int = Field(ge=0)
    lineup: list[int] = Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)
    players: list[Annotated[str, Field(min_length=1)]] | None = None
    you: int | None = None
    rules: dict[str, Any] | None = None
    edition: str | None = None
    assumed: list[str] = []
    opening: list[_Opening]
    rounds: list[_Round] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_one_of_each_seat(self) -> Self:
        seats = list(range(len(self.lineup)))
        has_names = self.players is None or len(self.players) == len(seats)
        if sorted(self.lineup) != seats or not has_names or self.you not in (None, *seats):
            raise ValueError
        return self


def read_record(path: Path, game: int | None = None) -> Record:
    """The first whole record in a file, or that of a game. It is still to be verified."""
    text = read_text(path, MAX_BYTES)
    with errors_in(path):
        values, damaged = json_values(text)
        records = (each for each in values if isinstance(each, dict))
        found = next((each for each in records if game in (None, each.get("game"))), None)
        lines = ", ".join(f"line {number}" for number in damaged)
        wanted = "record" if game is None else f"record of game {game}"
        fix = "Give a file of what `replay --json` prints, or the game.json that `play` saves."
        if found is None and damaged:
            raise InputError(
                f"It is cut short or damaged at {lines}, and holds no {wanted} that is whole. {fix}"
            )
        if found is None:
            raise InputError(f"It holds no {wanted}. {fix}")
    if damaged:
        warn(f"{path} is cut short or damaged at {lines}. The rest is read.")
    return found


def verified(record: Record, rules: Rules, named: bool = False) -> Game:
    """Plays a record again.

    It names its own rules, but for the plug-ins that `rules` has loaded. Those serve whole for a
    record that names none, or if they are `named` as the ones that it was played under.
    """
    shape = _validated(record := upgrade("record", record))
    if named:
        return _replayed(record, shape, rules)
    if shape.rules is not None:
        name = {} if shape.edition is None else {"name": shape.edition}
        own = load_rules("basic", shape.rules | name)
        own = replace(own, confirmed=own.confirmed - set(shape.assumed), loaded=rules.loaded)
        return _replayed(record, shape, own)
    try:
        return _replayed(record, shape, rules)
    except InputError as error:
        hint = f"It names no rules. If they were not {rules.name}, give them with --rules."
        raise InputError(f"{error} {hint}") from None


def _validated(record: Record) -> _Record:
    try:
        return _Record.model_validate(record)
    except ValidationError as error:
        fault = error.errors()[0]
    if not fault["loc"]:
        problem = "Its lineup, players and you do not fit together."
    elif fault["type"] == "missing":
        problem = f"{_place(fault['loc'])} is missing."
    else:
        problem = f"{_place(fault['loc'])} cannot be {fault['input']!r:.40}."
    raise InputError(f"{problem} Is it a game's record?")


def _replayed(record: Record, shape: _Record, rules: Rules) -> Game:
    heading = {key: value for key, value in record.items() if key not in (*PLAYED, "opening")}
    game = Game(_with_its_deal(shape, rules.for_players(len(shape.lineup))), heading)
    for number, played in enumerate(shape.rounds):
        if game.position.table.round < number:
            raise InputError(f"Round {number + 1} begins before round {number} is over.")
        for count, move in enumerate(played.moves, 1):
            with errors_in(f"Round {number + 1}, move {count} ({move.card:.40}, {move.row} row)"):
                game.step(_move(game, number, move))
        with errors_in(f"Round {number + 1}"):
            _score(game, played.takes)
    _check_the_same(record, game.record())
    return game


def _with_its_deal(record: _Record, rules: Rules) -> Position:
    players = len(record.lineup)
    position, size = Position.shuffled(rules, players), rules.hand(players)
    with errors_in("The opening"):
        cards = [_card(rules, each.card) for each in record.opening]
    rows = [COLOUR_NAMES.index(each.row) for each in record.opening]
    if len(cards) != rules["deal.opening"] or any(map(is_astray, cards, rows)):
        raise InputError(f"The opening must be {rules['deal.opening']} cards, each in its own row.")
    if len(record.rounds) > rules.rounds(players):
        raise InputError(f"It has more rounds than the {rules.rounds(players)} of a game.")
    for number, played in enumerate(record.rounds, 1):
        if [len(hand) for hand in played.hands] != [size] * players:
            raise InputError(f"Round {number} must deal {players} hands of {size} cards.")
        with errors_in(f"Round {number}"):
            cards += [_card(rules, name) for hand in played.hands for name in hand]
    position.stack(cards, rows)
    return position


def _card(rules: Rules, name: str) -> int:
    if name in ("", "follower") or name not in rules.card_names:
        raise InputError(f"a card cannot be {name!r:.40} under these rules.")
    return rules.card_names.index(name)


def _move(game: Game, round_number: int, move: _Move) -> int:
    if game.phase != "move" or game.position.table.round != round_number:
        raise InputError("The round is over by then.")
    if move.seat != game.seat:
        raise InputError(f"It is the turn of seat {game.seat + 1} ({game.seat} here).")
    card = FOLLOWER if move.card == "follower" else _card(game.rules, move.card)
    return card * ROWS + COLOUR_NAMES.index(move.row)


def _score(game: Game, takes: list[_Take]) -> None:
    """Makes the choices that the takes tell of. Any that they lack or have over shows later."""
    for seat, take in enumerate(takes):
        cashed, colours = list(take.cashed), list(take.jokers_to)
        while game.phase == "stray" and game.seat == seat:
            if cash := (stray := game.rules.card_names[game.position.table.stray]) in cashed:
                cashed.remove(stray)
            game.step(CASH if cash else KEEP)
        while game.phase == "joker" and game.seat == seat:
            game.step(COLOUR_NAMES.index(colours.pop(0)) if colours else NONE)


def _check_the_same(given: Record, again: Record) -> None:
    again = {key: again.get(key) for key in PLAYED}
    if "fault" in given:  # which may cut the last round short anywhere
        whole = len(given["rounds"]) - 1
        given, again = ({"rounds": each["rounds"][:whole]} for each in (given, again))
    if difference := next(_differences(given, again, ()), None):
        place, found, due = difference
        raise InputError(f"{_place(place)}: it has {found}, where the rules give {due}.")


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
