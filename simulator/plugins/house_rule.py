"""A designer's own scoring rule: a function that gives extra points for a take, or at the end."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, overload

from simulator.engine.state import MAX_RULE_PARAMETERS, Array
from simulator.engine.view import RuleView
from simulator.errors import InputError, errors_in, unknown
from simulator.plugins.loading import Plugin, plugin_of, register, with_plugins
from simulator.plugins.parameters import (
    NamedFunction,
    Parameter,
    accepts_arguments,
    check_declared,
    typed_values,
)
from simulator.rules.keys import PLUGIN_RULES
from simulator.rules.rule_set import Rules

Scoring = Callable[[RuleView, Array], int]
EndScoring = Callable[[RuleView], int]


@dataclass(frozen=True, eq=False)
class HouseRule(NamedFunction):
    points: Callable[..., int]
    at_end: bool = False

    def __call__(self, *arguments: Any, **keywords: Any) -> int:
        return self.points(*arguments, **keywords)

    @property
    def function(self) -> Callable[..., int]:
        return self.points


@overload
def house_rule(function: Scoring, /) -> HouseRule: ...
@overload
def house_rule(**parameters: Parameter) -> Callable[[Scoring], HouseRule]: ...
def house_rule(function: Scoring | None = None, /, **parameters: Parameter) -> Any:
    """Makes a function `(view, take) -> points` a scoring rule, named after the function.

    `scoring.house_rules` puts it in force. Keywords declare parameters, which the function reads
    as `view.params.NAME`.
    """
    make = partial(_made, parameters=parameters, at_end=False)
    return make if function is None else make(function)


@overload
def end_rule(function: EndScoring, /) -> HouseRule: ...
@overload
def end_rule(**parameters: Parameter) -> Callable[[EndScoring], HouseRule]: ...
def end_rule(function: EndScoring | None = None, /, **parameters: Parameter) -> Any:
    """Makes a function `(view) -> points` a rule that scores `view.seat` at the end of the game.

    It has parameters, and is put in force, as a `house_rule` is.
    """
    make = partial(_made, parameters=parameters, at_end=True)
    return make if function is None else make(function)


def _made(points: Any, parameters: Mapping[str, Parameter], at_end: bool) -> HouseRule:
    if not accepts_arguments(points, 1 if at_end else 2):
        raise InputError(
            "@end_rule goes on a function with one argument: def name(view): ..."
            if at_end
            else "@house_rule goes on a function with two arguments: def name(view, take): ..."
        )
    check_declared(parameters, MAX_RULE_PARAMETERS, "house rule")
    plugin = plugin_of(points.__globals__, points.__code__.co_filename)
    about = inspect.getdoc(points) or ""
    return register(HouseRule(points.__name__, about, parameters, plugin, points, at_end))


class InForce(NamedTuple):
    rule: HouseRule
    params: Mapping[str, float]


def with_house_rules(rules: Rules, plugins: Iterable[Plugin]) -> Rules:
    """The same rules, able to name those of these plug-ins, and any that they were given."""
    # One from a file is read afresh. One from a script or a notebook is the very one that is meant.
    given = [Plugin.holding(r) for r in rules.loaded.values() if r.plugin and not r.plugin.file]
    loaded = {**rules.loaded, **with_plugins({}, [*given, *plugins], HouseRule)}
    rules = replace(rules, loaded=loaded)
    for players in (None, *rules.by_players):
        in_force(rules.for_players(players))
    return rules


def in_force(rules: Rules) -> list[InForce]:
    """What `scoring.house_rules` names: entries like `family` or `family:points=8`."""
    return [_read(text, rules) for text in rules[PLUGIN_RULES]]


def _read(text: str, rules: Rules) -> InForce:
    name, _, values = text.partition(":")
    if (rule := rules.loaded.get(name.strip().lower())) is None:
        others = f" {unknown('house rule', name, rules.loaded)}" if rules.loaded else ""
        raise InputError(
            f"{rules.name}: the plug-in for the house rule {name.strip()!r} is not loaded. Add "
            f"--plugin with the Python file that defines it.{others}"
        )
    with errors_in(text):
        defaults = {key: each.default for key, each in rule.parameters.items()}
        return InForce(rule, rule.checked(defaults | typed_values(rule, values)))


def scores_the_end(rules: Rules) -> bool:
    """Whether anything but the chests scores once the rounds are over."""
    has_end_rules = any(each.rule.at_end for each in in_force(rules))
    return has_end_rules or bool(rules.majorities) or any(kind.stays for kind in rules.kinds)
