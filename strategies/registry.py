"""From a PLAYER argument to a player: a strategy, its shipped tuning, and the values typed."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from simulator.engine.view import View, layout_for
from simulator.errors import InputError, blaming, unknown
from simulator.file_kinds import PLAYER, read_as
from simulator.files import check_format, is_file, parse_settings, read_text
from simulator.native.user_code import machine_code
from simulator.plugins.loading import Plugin, with_plugins
from simulator.plugins.routine import typed_values
from simulator.plugins.strategy import Player, Strategy, default_player
from simulator.rules.rule_set import BASIC, PRESETS, Rules
from strategies.network.scope import at_a_corner, outside
from strategies.network.weights import file_of, read_weights

BUILT_IN = (
    *("random", "greedy", "balanced", "animals", "cities", "persons", "search"),
    *("learned", "medium", "easy", "analyst", "strategy_card", "advised"),
)
COMPILED_AHEAD = ("learned", "balanced", "greedy", "random", "strategy_card")  # for `ask`
SHIPPED = Path(__file__).parent / "shipped" / "tuned.json"
CLEARED = {"play.clear_rows": True}  # changes the timing of a round, and so the best tuning
FORMAT = 1  # of a tuned-player file

Tunings = dict[str, list[dict[str, float]]]  # independent tunings, by strategy


def strategies_with(plugins: Iterable[Plugin] = ()) -> dict[str, Strategy]:
    """The built-ins and the plug-ins' strategies, by lower-case name."""
    known = {name: getattr(import_module(f"strategies.{name}"), name) for name in BUILT_IN}
    return with_plugins(known, plugins, Strategy)


def compile_built_ins(names: Iterable[str] = COMPILED_AHEAD, is_expanded: bool = False) -> None:
    """Leaves their machine code in the cache, for another process to find."""
    for each in (strategies_with()[name] for name in names):
        for function in filter(None, (each.move, each.cash_stray, each.place_joker)):
            machine_code(function, layout_for(View, is_expanded), (*each.parameters,))


def setting(rules: Rules, players: int) -> str:
    """The key under which tunings for these rules and this table size are shipped."""
    changes = (f"{key}={json.dumps(value)}" for key, value in rules.changes.items())
    return "; ".join([f"{players} players", *changes])


@cache
def shipped() -> dict[str, Tunings]:
    tunings: dict[str, Tunings] = json.loads(SHIPPED.read_bytes())["tunings"]
    return tunings


def nearest_tunings(name: str, rules: Rules, players: int) -> list[dict[str, float]]:
    """The shipped tunings for these very rules, for cleared rows, or else for the nearer preset."""
    cleared = [BASIC.changed(CLEARED)] if rules["play.clear_rows"] else []
    preset = BASIC.changed(PRESETS["full" if rules["scoring.stray_card"] else "basic"])
    near = (rules, *cleared, preset)
    found = (shipped().get(setting(each, players), {}).get(name) for each in near)
    return next(filter(None, found), [])


def shipped_player(strategy: Strategy, rules: Rules, players: int, tuning: int = 0) -> Player:
    """A strategy without tunings of its own starts from those of the one that it is like."""
    origin = strategy
    while not (tunings := nearest_tunings(origin.name, rules, players)) and origin.like:
        origin = origin.like
    inherited = {
        name: value
        for name, value in (tunings[tuning % len(tunings)] if tunings else {}).items()
        if strategy.open_parameters.get(name) is origin.parameters[name]
    }
    return default_player(strategy).but(**inherited)


def read_player(text: str, known: Mapping[str, Strategy], rules: Rules, players: int) -> Player:
    """`balanced`, `balanced:animals=1.5,recall=0`, or a file that `tune` or `train` wrote."""
    head, _, tail = (
        text.rpartition(":") if "=" in text and not is_file(Path(text)) else ("", "", "")
    )
    head, tail = (head, tail) if head else (text, "")
    if (name := head.strip().lower()) in known:
        player = shipped_player(known[name], rules, players)
    elif name.endswith(".py"):
        raise InputError(f"{head} is a plug-in. Load it with --plugin, and name its strategy here.")
    elif name.partition(":")[0] in known:
        raise InputError(f"{text}: write parameters as in balanced:animals=1.5,recall=0.")
    elif is_file(Path(head)) or name.endswith(".toml") or len(Path(head).parts) > 1:
        player = _read_file(Path(head), known)
    else:
        raise unknown("strategy", head, known)
    with blaming(text):
        values = typed_values(player.strategy, tail)
        return replace(player.but(**values), label=text, typed=text, given=frozenset(values))


def _read_file(path: Path, known: Mapping[str, Strategy]) -> Player:
    text = read_text(path)
    with read_as(path, text, PLAYER):
        settings = parse_settings(text)
        check_format(settings.pop("format", FORMAT), FORMAT)
        if "strategy" not in settings:
            raise InputError('A player file needs a line like strategy = "balanced" at its top.')
        if (name := str(settings.pop("strategy")).strip().lower()) not in known:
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


def untrained(player: Player, rules: Rules, size: int) -> list[str]:
    """The keys whose values lie outside the training of the player's network, if it has one."""
    return outside(player.weights, rules, size) if player.weights else []


def hardly_trained(player: Player, rules: Rules, size: int) -> list[str]:
    """The keys whose values its training seldom met together."""
    return at_a_corner(player.weights, rules, size) if player.weights else []


def player_files(player: Player, note: str, stem: str) -> dict[str, str | bytes]:
    """By name: a player file, and beside it any weights that do not ship."""
    if not player.weights or player.weights == default_player(player.strategy).weights:
        return {f"{stem}.toml": player_toml(player, note)}
    weights = f"{stem}.weights"
    return {f"{stem}.toml": player_toml(player, note, weights), weights: file_of(player.weights)}


def player_toml(player: Player, note: str, weights: str = "") -> str:
    lines = [f"# {' '.join(note.split())}", f"format = {FORMAT}"]
    lines += [f"strategy = {json.dumps(player.strategy.name, ensure_ascii=False)}"]
    lines += [f'weights = "{weights}"  # beside this file'] * bool(weights) + ["", "[params]"]
    for name, parameter in player.strategy.open_parameters.items():
        about = f"  # {' '.join(parameter.about.split())}" if parameter.about else ""
        key = name if name.isascii() else f'"{name}"'
        lines.append(f"{key} = {player.params[name]!r}{about}")
    return "\n".join(lines) + "\n"
