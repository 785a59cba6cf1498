"""From a PLAYER argument to a player: a strategy, its shipped tuning, and the values typed."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from simulator.engine.view import View, layout_for
from simulator.errors import InputError, errors_in, unknown
from simulator.files.reading import is_file
from simulator.native.user_code import machine_code
from simulator.plugins.loading import Plugin, with_plugins
from simulator.plugins.parameters import typed_values
from simulator.plugins.strategy import Player, Strategy, default_player
from simulator.rules.rule_set import BASIC, PRESETS, Rules
from strategies.builtin.player_file import read_player_file

BUILT_IN = (
    *("random", "greedy", "balanced", "animals", "cities", "persons", "search"),
    *("learned", "medium", "easy", "analyst", "strategy_card"),
)
# What `ask` needs: the slowest first, then the others in the reverse of the order of need.
COMPILED_AHEAD = ("learned", "strategy_card", "random", "greedy", "balanced")
SHIPPED = Path(__file__).parents[1] / "shipped" / "tuned.json"
CLEARED = {"play.clear_rows": True}  # changes the timing of a round, and so the best tuning

Tunings = dict[str, list[dict[str, float]]]  # independent tunings, by strategy


def strategies_with(plugins: Iterable[Plugin] = ()) -> dict[str, Strategy]:
    """The built-ins and the plug-ins' strategies, by lower-case name."""
    known = {name: getattr(import_module(f"strategies.builtin.{name}"), name) for name in BUILT_IN}
    return with_plugins(known, plugins, Strategy)


def compile_built_ins(names: Iterable[str] = COMPILED_AHEAD, is_expanded: bool = False) -> None:
    """Leaves their machine code in the cache, for another process to find."""
    for each in (strategies_with()[name] for name in names):
        for function in filter(None, (each.move, each.cash_stray, each.place_joker)):
            machine_code(function, layout_for(View, is_expanded), (*each.parameters,))


def setting(rules: Rules, players: int) -> str:
    """The key under which tunings for these rules and this table size are shipped."""
    changes = rules.for_players(players).changes
    return "; ".join([f"{players} players", *(f"{k}={json.dumps(v)}" for k, v in changes.items())])


@cache
def shipped() -> dict[str, Tunings]:
    tunings: dict[str, Tunings] = json.loads(SHIPPED.read_bytes())["tunings"]
    return tunings


def nearest_tunings(name: str, rules: Rules, players: int) -> list[dict[str, float]]:
    """The shipped tunings for these very rules, for cleared rows, or else for the nearer preset."""
    rules = rules.for_players(players)
    cleared = [BASIC.changed(CLEARED)] if rules["play.clear_rows"] else []
    preset = BASIC.changed(PRESETS["full" if rules["scoring.stray_card"] else "basic"])
    near = (rules, *cleared, preset)
    found = (shipped().get(setting(each, players), {}).get(name) for each in near)
    return next(filter(None, found), [])


def shipped_player(strategy: Strategy, rules: Rules, players: int, tuning: int = 0) -> Player:
    """A strategy without tunings of its own starts from those of the one that it is like."""

    def own(each: Strategy) -> list[dict[str, float]]:  # a plug-in may have a built-in's name
        return [] if each.plugin else nearest_tunings(each.name, rules, players)

    origin = strategy
    while not (tunings := own(origin)) and origin.like:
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
        player = read_player_file(Path(head), known)
    else:
        raise unknown("strategy", head, known)
    with errors_in(text):
        values = typed_values(player.strategy, tail)
        return replace(player.but(**values), label=text, typed=text, given=frozenset(values))
