"""Real games in JSON and XML: BG Stats' exports, BoardGameGeek's plays, and our own records."""

import json
from collections.abc import Iterator
from typing import Any

from defusedxml import DefusedXmlException, ElementTree
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from reports.playtests.plays import Logged, Place, Play, Plays, Skipped
from simulator.errors import InputError, PluginError
from simulator.files.reading import json_values
from simulator.game.records import Record
from simulator.game.verification import verified
from simulator.rules.rule_set import Rules


class _Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Game(_Shape):
    id: str | None = None
    name: str | None = None
    bgg_id: str | None = None


class _Score(_Shape):
    score: str | None = None
    start_player: bool | None = None
    seat_order: str | None = None  # 0 is for none
    start_position: str | None = None


class _Play(_Shape):
    game_ref_id: str | None = None
    uuid: str | None = None
    ignored: bool | None = None
    uses_teams: bool | None = None
    player_scores: list[_Score] | None = None


class _Export(_Shape):
    games: list[_Game]
    plays: list[_Play]


def read_xml(file: str, text: str, found: Plays) -> None:
    try:
        root = ElementTree.fromstring(text.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise InputError("It declares a DTD or entities. BoardGameGeek's plays do not.") from None
    except ElementTree.ParseError as error:
        raise InputError(f"It is not valid XML: {error}. Download it again.") from None
    if root.tag != "plays":
        raise InputError("It is XML, but not BoardGameGeek's list of plays.")
    games = []
    for count, play in enumerate(root.iter("play"), 1):
        item: dict[str, str] = next((each.attrib for each in play.iter("item")), {})
        players = [
            {"score": each.get("score", "").strip(), "seat": each.get("startposition", "")}
            | {"incomplete": play.get("incomplete", "")}
            for each in play.iter("player")
        ]
        titles = (item.get("name", ""), item.get("objectid", ""))
        games.append(Logged(Place(file, "play", count), players, play.get("id", ""), titles))
    found.add_all(games)


def read_json(file: str, text: str, rules: Rules, found: Plays) -> None:
    values, damaged = json_values(text)
    found.skipped += [
        Skipped(Place(file, "line", n), "It is cut short or damaged.") for n in damaged
    ]
    keys = [set(each) if isinstance(each, dict) else set() for each in values]
    if len(values) == 1 and keys[0] >= {"games", "plays"}:
        found.add_all(list(_from_bg_stats(file, values[0])))
    elif values and all("rounds" in each for each in keys):
        for count, record in enumerate(values, 1):
            _add_record(Place(file, "record" if values[1:] else "", count), record, rules, found)
    elif damaged:
        raise InputError(
            f"It is not valid JSON: from line {damaged[0]} on, it is cut short or damaged. Export "
            "it again."
        )
    else:
        raise InputError("It is neither a BG Stats export, with games and plays, nor records.")


def _from_bg_stats(file: str, data: Any) -> Iterator[Logged]:
    try:
        export = _Export.model_validate(data)
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"Its {key} is not as BG Stats writes it. Export it again.") from None
    titles = {game.id: (game.name or "?", game.bgg_id or "") for game in export.games}
    for count, play in enumerate(export.plays, 1):
        players = [
            {
                "score": (each.score or "").strip(),
                "seat": each.start_position or each.seat_order or "",
                "starter": "yes" if each.start_player else "",
            }
            for each in play.player_scores or []
        ]
        fault = "It was played in teams." if play.uses_teams else ""
        fault = "It is marked to be ignored." if play.ignored else fault
        title = titles.get(play.game_ref_id, ("?",))
        yield Logged(Place(file, "play", count), players, play.uuid or "", title, fault)


def _add_record(where: Place, record: Record, rules: Rules, found: Plays) -> None:
    if "totals" not in record:
        found.skipped.append(Skipped(where, "It is unfinished."))
        return
    found.records[key := json.dumps(record["rounds"])] += 1
    if found.records[key] > 1:  # as an evening's latest game is, which lies in its folder twice
        return
    try:
        game = verified(record, rules)
    except (InputError, PluginError) as error:
        found.skipped.append(Skipped(where, f"It cannot be played again. {error}"))
        return
    points = game.position.game["table"]["_points"][: game.players].T.tolist()
    humans = record.get("humans")  # where there is only `you`, the others are computers
    computers = not isinstance(humans, list) or len(humans) < game.players
    seats, sources = range(1, game.players + 1), dict(zip(game.rules.sources, points, strict=False))
    lines = [where.number] * game.players
    found.plays.append(Play(where, game.scores, seats, sources, lines, game.rules, computers))
