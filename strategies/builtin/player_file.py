"""The files in which `tune` and `train` save a player."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from simulator.errors import InputError, errors_in, unknown
from simulator.files.formats import FORMATS, upgrade
from simulator.files.reading import parse_settings, read_text
from simulator.plugins.strategy import Player, Strategy, default_player
from strategies.network.weights import file_of, read_weights


def read_player_file(path: Path, known: Mapping[str, Strategy]) -> Player:
    text = read_text(path)
    with errors_in(path):
        settings = upgrade("player", parse_settings(text))
        if "strategy" not in settings:
            raise InputError('A player file needs a line like strategy = "balanced" at its top.')
        name, plugin = str(settings.pop("strategy")).strip().lower(), settings.pop("plugin", "")
        if name not in known and plugin:
            raise InputError(f"Its strategy {name} comes from a plug-in. Add --plugin {plugin}.")
        if name not in known:
            raise InputError(f"{unknown('strategy', name, known)} A plug-in's needs --plugin.")
        player, values = default_player(known[name]), {}
        if player.weights and "weights" in settings:
            file = str(settings.pop("weights")).replace("\\", "/")
            player = replace(player, weights=read_weights(path.parent / file))
        for key, value in settings.items():
            if key.startswith("params."):
                values[key.removeprefix("params.")] = value
            elif (key, value) != ("params", {}):
                raise unknown(
                    "key", key, ["strategy", *(f"params.{p}" for p in known[name].parameters)]
                )
        return player.but(**known[name].as_declared(values))


def player_files(player: Player, note: str, stem: str) -> dict[str, str | bytes]:
    """By name: a player file, and beside it any weights that do not ship."""
    if not player.weights or player.weights == default_player(player.strategy).weights:
        return {f"{stem}.toml": player_toml(player, note)}
    weights = f"{stem}.weights"
    return {f"{stem}.toml": player_toml(player, note, weights), weights: file_of(player.weights)}


def player_toml(player: Player, note: str, weights: str = "") -> str:
    lines = [f"# {' '.join(note.split())}", f"format = {FORMATS['player']}"]
    lines += [f"strategy = {json.dumps(player.strategy.name, ensure_ascii=False)}"]
    if (plugin := player.strategy.plugin) and plugin.file:
        lines.append(f"plugin = {json.dumps(plugin.path, ensure_ascii=False)}  # for --plugin")
    if weights:
        lines.append(f'weights = "{weights}"  # beside this file')
    lines += ["", "[params]"]
    for name, parameter in player.strategy.open_parameters.items():
        about = f"  # {' '.join(parameter.about.split())}" if parameter.about else ""
        key = name if name.isascii() else f'"{name}"'
        lines.append(f"{key} = {player.params[name]!r}{about}")
    return "\n".join(lines) + "\n"
