"""A strategy is a function from a view to a move. A player is one with its parameters set."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, overload

from simulator.engine.state import MAX_PARAMETERS
from simulator.engine.view import View
from simulator.errors import InputError, unknown
from simulator.players.plugins import Plugin, announce, plugin_of
from simulator.players.weights import Weights

Choice = Callable[[View], int]


@dataclass(frozen=True)
class Parameter:
    """A number that the command line can set and, if `tuned`, that `tune` adjusts."""

    default: float
    low: float
    high: float
    about: str = ""
    tuned: bool = True
    whole: bool = False

    def __post_init__(self) -> None:
        if not -math.inf < self.low <= self.default <= self.high < math.inf:
            raise InputError("Parameter(default, low, high) needs finite low <= default <= high.")

    def nearest(self, value: float) -> float:
        """The allowed value that is closest to this one."""
        return min(max(round(value) if self.whole else value, self.low), self.high)

    def checked(self, name: str, value: Any) -> float:
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            raise InputError(
                f"{name} must be {kind} from {self.low:g} to {self.high:g}, not {value!r:.40}."
            )
        return number


RECALL = Parameter(1, 0, 1, "chance of remembering a card that enters a chest", tuned=False)


@dataclass(frozen=True, eq=False)
class Strategy:
    name: str
    about: str
    move: Choice
    cash_stray: Choice | None
    place_joker: Choice | None
    parameters: Mapping[str, Parameter]
    like: "Strategy | None"
    slow: bool
    plugin: Plugin | None  # None for a built-in
    fixed: Mapping[str, float] = field(default_factory=dict)
    weights: Callable[[], Weights] | None = None  # loads those that its players start with

    def __call__(self, view: View) -> int:
        return self.move(view)

    def fixing(self, name: str, about: str, **fixed: float) -> "Strategy":
        """The same code under another name, with some parameters fixed for good."""
        for key, value in fixed.items():
            self.parameter(key).checked(key, value)
        caller = inspect.stack(0)[1].frame.f_globals
        changes = {"fixed": {**self.fixed, **fixed}, "plugin": plugin_of(caller)}
        return announce(replace(self, name=name, about=about, like=self, **changes))  # type: ignore[arg-type]

    def parameter(self, name: str) -> Parameter:
        if name in self.fixed:
            raise InputError(f"{self.name} always has {name}={self.fixed[name]:g}. Leave it out.")
        if name not in self.parameters:
            raise unknown(f"{self.name} parameter", name, self.open_parameters)
        return self.parameters[name]

    @property
    def open_parameters(self) -> dict[str, Parameter]:
        return {name: each for name, each in self.parameters.items() if name not in self.fixed}

    def __reduce__(self) -> Any:
        return _find, (self.plugin, self.name)


def _find(plugin: Plugin | None, name: str) -> Any:
    if plugin is None:
        return getattr(import_module(f"strategies.{name}"), name)
    return next(each for each in plugin.load() if isinstance(each, Strategy) and each.name == name)


@overload
def strategy(move: Choice, /) -> Strategy: ...
@overload
def strategy(
    *,
    like: Strategy | None = None,
    cash_stray: Choice | None = None,
    place_joker: Choice | None = None,
    slow: bool = False,
    **parameters: Parameter,
) -> Callable[[Choice], Strategy]: ...
def strategy(
    move: Choice | None = None,
    /,
    *,
    like: Strategy | None = None,
    cash_stray: Choice | None = None,
    place_joker: Choice | None = None,
    slow: bool = False,
    **parameters: Parameter,
) -> Any:
    """Makes a function `(view) -> move` a strategy, named after the function.

    Keywords declare parameters, which the function reads as `view.params.NAME`. `like` inherits
    another strategy's parameters and scoring choices, so that the function may call it. `slow`
    marks a strategy that thinks for long: its games are saved in smaller blocks.
    """

    def make(move: Choice) -> Strategy:
        if not inspect.isfunction(move) or not _takes_a_view(move):
            raise InputError("@strategy goes on a function with one argument: def name(view): ...")
        for name, each in parameters.items():
            if not isinstance(each, Parameter) or name == "recall" or name.startswith("_"):
                raise InputError(
                    f"Declare {name} as name=Parameter(default, low, high). The name cannot start "
                    "with _ or be recall, which every strategy has."
                )
        declared = {**(like.parameters if like else {"recall": RECALL}), **parameters}
        if len(declared) > MAX_PARAMETERS:
            raise InputError(f"A strategy can have {MAX_PARAMETERS} parameters at most.")
        made = Strategy(
            name=move.__name__,
            about=inspect.getdoc(move) or "",
            move=move,
            cash_stray=cash_stray or (like.cash_stray if like else None),
            place_joker=place_joker or (like.place_joker if like else None),
            parameters=declared,
            like=like,
            slow=slow or bool(like and like.slow),
            plugin=plugin_of(move.__globals__),
            fixed=like.fixed if like else {},
            weights=like.weights if like else None,
        )
        return announce(made)

    return make if move is None else make(move)


def _takes_a_view(function: Choice) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    return True


@dataclass(frozen=True)
class Player:
    strategy: Strategy
    params: Mapping[str, float]
    label: str = ""
    typed: str = ""  # the PLAYER argument that gave exactly this player, if there was one
    given: frozenset[str] = frozenset()  # parameters that the user has fixed
    weights: Weights | None = None

    @property
    def name(self) -> str:
        return self.label or self.strategy.name

    @property
    def argument(self) -> str:
        """How to type this player."""
        values = (f"{name}={self.params[name]!r}" for name in self.strategy.open_parameters)
        return self.typed or f"{self.strategy.name}:{','.join(values)}"

    @property
    def tunable(self) -> dict[str, Parameter]:
        return {
            name: each
            for name, each in self.strategy.open_parameters.items()
            if each.tuned and each.low < each.high and name not in self.given
        }

    def but(self, **values: Any) -> "Player":
        """The same player with other values for some parameters."""
        checked = {key: self.strategy.parameter(key).checked(key, values[key]) for key in values}
        return replace(self, params={**self.params, **checked}, typed="")

    def nudged(self, name: str, step: float) -> "Player":
        return self.but(**{name: self.strategy.parameter(name).nearest(self.params[name] + step)})


def default_player(strategy: Strategy) -> Player:
    defaults = {name: each.default for name, each in strategy.parameters.items()}
    params = {key: float(value) for key, value in (defaults | {**strategy.fixed}).items()}
    return Player(strategy, params, weights=strategy.weights() if strategy.weights else None)
