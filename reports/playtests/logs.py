"""Real games in JSON: BG Stats' exports, and our own records."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from reports.playtests.plays import OTHER_GAME, ParsedPlays, Play, Skipped, first_by, scores_in
from simulator.errors import InputError, PluginError
from simulator.files.reading import json_values
from simulator.game.records import Record
from simulator.game.verification import verified
from simulator.rules.rule_set import Rules


class _Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Game(_Shape):
    id: str | None = None
    name: Annotated[str, BeforeValidator(lambda name: name or "")] = ""
    bgg_id: str | None = None


class _Score(_Shape):
    score: str | None = None
    start_player: bool | None = None
    seat_order: float | None = None


class _Play(_Shape):
    game_ref_id: str
    ignored: bool | None = None
    player_scores: list[_Score] | None = None


def read_json(source: str, text: str, rules: Rules, parsed: ParsedPlays) -> None:
    values, damaged = json_values(text)
    for line in damaged:
        parsed.add(Skipped(f"{source}, line {line}", "It is cut short or damaged."))
    keys = [set(each) if isinstance(each, dict) else set() for each in values]
    if len(values) == 1 and keys[0] >= {"games", "plays"}:
        _read_bg_stats(source, values[0], parsed)
    elif values and all("rounds" in each for each in keys):
        for count, record in enumerate(values, 1):
            parsed.add(_recorded(source + f", record {count}" * (len(values) > 1), record, rules))
    elif damaged:
        raise InputError(
            f"It is not valid JSON: from line {damaged[0]} on, it is cut short or damaged. Export "
            "it again."
        )
    else:
        raise InputError("It is neither a BG Stats export, with games and plays, nor records.")


def _read_bg_stats(source: str, export: dict[str, Any], parsed: ParsedPlays) -> None:
    try:
        games = {game.id: game for game in map(_Game.model_validate, export["games"])}
        plays = [_checked(each) for each in export["plays"]]
    except (ValidationError, TypeError):
        raise InputError("Its games or plays are not as BG Stats writes them.") from None
    played = [
        games[p.game_ref_id] for p in plays if isinstance(p, _Play) and p.game_ref_id in games
    ]
    ours = parsed.our_titles({(game.name, game.bgg_id or "") for game in played}, source)
    for count, play in enumerate(plays, 1):
        where = f"{source}, play {count}"
        if isinstance(play, str):
            parsed.add(Skipped(where, play))
        elif play.game_ref_id not in games or games[play.game_ref_id].name not in ours:
            parsed.add(Skipped(where, OTHER_GAME))
        else:
            parsed.add(_logged(where, play))


def _checked(play: Any) -> _Play | str:
    try:
        return _Play.model_validate(play)
    except ValidationError as error:
        keys = [each for each in error.errors()[0]["loc"] if isinstance(each, str)]
        return f"Its {keys[-1] if keys else 'form'} is not as BG Stats writes it."


def _logged(where: str, play: _Play) -> Play | Skipped:
    players = play.player_scores or []
    scores = scores_in([(each.score or "").strip() for each in players])
    if play.ignored:
        return Skipped(where, "It is marked to be ignored.")
    if isinstance(scores, str):
        return Skipped(where, scores)
    seats = [each.seat_order or None for each in players]  # 0 is for none
    return Play(where, scores, first_by(seats, [bool(each.start_player) for each in players]))


def _recorded(where: str, record: Record, rules: Rules) -> Play | Skipped:
    if "totals" not in record:
        return Skipped(where, "It is unfinished.")
    try:
        game = verified(record, rules)
    except (InputError, PluginError) as error:
        return Skipped(where, f"It cannot be played again. {error}")
    points = game.position.game["table"]["_points"][: game.players].mean(axis=0).tolist()
    humans = record.get("humans")  # where there is only `you`, the others are computers
    computers = not isinstance(humans, list) or len(humans) < game.players
    sources = dict(zip(game.rules.sources, points, strict=False))
    return Play(where, game.scores, 0, sources, game.rules, computers)
