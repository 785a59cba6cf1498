"""A strategy is a function from a view to a move. A player is one with its parameters set."""

import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, overload

from simulator.engine.state import MAX_PARAMETERS
from simulator.engine.view import View
from simulator.errors import InputError
from simulator.plugins.loading import plugin_of, register
from simulator.plugins.parameters import NamedFunction, Parameter, accepts_arguments, check_declared
from simulator.plugins.weights import Weights

Choice = Callable[[View], int]


RECALL = Parameter(1, 0, 1, "chance of remembering a card that enters a chest", tuned=False)
CLAIM_ON = Parameter(0, 0, 13, "always claim on this turn; 0 judges", tuned=False, whole=True)
BLUFF = Parameter(1, 0, 1, "0 lays the face-down card as if face up", tuned=False, whole=True)
SLIPS = Parameter(0, 0, 1, "chance of making a move at random", tuned=False)
TEMPERATURE = Parameter(0, 0, 100, "how loosely it picks its moves; 0 takes the best", tuned=False)


@dataclass(frozen=True, eq=False)
class Strategy(NamedFunction):
    move: Choice
    cash_stray: Choice | None
    place_joker: Choice | None
    like: "Strategy | None"
    slow: bool
    fixed: Mapping[str, float] = field(default_factory=dict)
    weights: Callable[[], Weights] | None = None  # loads those that its players start with
    interpreted: bool = False

    def __call__(self, view: View) -> int:
        return self.move(view)

    @property
    def function(self) -> Choice:
        return self.move

    def fixing(self, name: str, about: str, **fixed: float) -> "Strategy":
        """The same code under another name, with some parameters fixed for good."""
        self.checked(fixed)
        caller = sys._getframe(1)
        plugin = plugin_of(caller.f_globals, caller.f_code.co_filename)
        changes = {"fixed": {**self.fixed, **fixed}, "plugin": plugin}
        return register(replace(self, name=name, about=about, like=self, **changes))  # type: ignore[arg-type]

    def parameter(self, name: str) -> Parameter:
        if name in self.fixed:
            raise InputError(f"{self.name} always has {name}={self.fixed[name]:g}. Leave it out.")
        return super().parameter(name)

    @property
    def open_parameters(self) -> dict[str, Parameter]:
        return {name: each for name, each in self.parameters.items() if name not in self.fixed}


@overload
def strategy(move: Choice, /) -> Strategy: ...
@overload
def strategy(
    *,
    like: Strategy | None = None,
    cash_stray: Choice | None = None,
    place_joker: Choice | None = None,
    slow: bool = False,
    interpreted: bool = False,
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
    interpreted: bool = False,
    **parameters: Parameter,
) -> Any:
    """Makes a function `(view) -> move` a strategy, named after the function.

    Keywords declare parameters, which the function reads as `view.params.NAME`. `like` inherits
    another strategy's parameters and scoring choices, so that the function may call it. `slow`
    marks a strategy that thinks for long: its games are saved in smaller blocks. `interpreted`
    marks one that is not meant to be compiled.
    """

    def make(move: Choice) -> Strategy:
        if not accepts_arguments(move, 1):
            raise InputError("@strategy goes on a function with one argument: def name(view): ...")
        if "recall" in parameters:
            raise InputError("A parameter cannot be named recall: every strategy has that.")
        inherited, fixed = (like.parameters, like.fixed) if like else ({"recall": RECALL}, {})
        declared = {**inherited, **parameters}
        check_declared(declared, MAX_PARAMETERS, "strategy")
        made = Strategy(
            name=move.__name__,
            about=inspect.getdoc(move) or "",
            move=move,
            cash_stray=cash_stray or (like.cash_stray if like else None),
            place_joker=place_joker or (like.place_joker if like else None),
            parameters=declared,
            like=like,
            slow=slow or bool(like and like.slow),
            plugin=plugin_of(move.__globals__, move.__code__.co_filename),
            fixed=fixed,
            weights=like.weights if like else None,
            interpreted=interpreted,
        )
        return register(made)

    return make if move is None else make(move)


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
        return replace(self, params={**self.params, **self.strategy.checked(values)}, typed="")

    def nudged(self, name: str, step: float) -> "Player":
        return self.but(**{name: self.strategy.parameter(name).nearest(self.params[name] + step)})


def default_player(strategy: Strategy) -> Player:
    defaults = {name: each.default for name, each in strategy.parameters.items()}
    params = {key: float(value) for key, value in (defaults | {**strategy.fixed}).items()}
    return Player(strategy, params, weights=strategy.weights() if strategy.weights else None)
