"""What strategies and house rules share: a function with a name and parameters."""

import inspect
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from simulator.errors import InputError, unknown
from simulator.native.user_code import Wrapper
from simulator.plugins.loading import Plugin
from simulator.rules.rule_set import from_numpy


@dataclass(frozen=True)
class Parameter:
    """A number that the command line can set and, if `tuned`, that `tune` adjusts."""

    default: float
    low: float
    high: float
    about: str = field(default="", compare=False)
    tuned: bool = True
    whole: bool = False

    def __post_init__(self) -> None:
        vars(self).update({name: from_numpy(value) for name, value in vars(self).items()})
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


@dataclass(frozen=True, eq=False)
class NamedFunction(Wrapper):
    name: str
    about: str = field(compare=False)
    parameters: Mapping[str, Parameter]
    plugin: Plugin | None = field(compare=False)  # None for a built-in

    @property
    def open_parameters(self) -> dict[str, Parameter]:
        return dict(self.parameters)

    def parameter(self, name: str) -> Parameter:
        if name not in self.parameters:
            raise unknown(f"{self.name} parameter", name, self.open_parameters)
        return self.parameters[name]

    def checked(self, values: Mapping[str, Any]) -> dict[str, float]:
        return {name: self.parameter(name).checked(name, value) for name, value in values.items()}

    def as_declared(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """From lower-case names to those that the parameters were given."""
        declared = {name.lower(): name for name in self.parameters}
        return {declared.get(name, name): value for name, value in values.items()}


def typed_values(owner: NamedFunction, text: str) -> dict[str, Any]:
    """From a text like `animals=1.5,recall=0`."""
    pairs: dict[str, str] = {}
    for pair in text.split(",") if text else ():
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(f"{pair!r} is not NAME=VALUE. Write decimals with a point: fear=1.5.")
        if name.lower() in pairs:
            raise InputError(f"{name} is given twice. Keep one.")
        pairs[name.lower()] = value
    return owner.as_declared(pairs)


def accepts_arguments(function: Any, arguments: int) -> bool:
    """Whether this is a plain function that can be called with so many arguments."""
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return inspect.isfunction(function)


def check_declared(parameters: Mapping[str, Any], most: int, kind: str) -> None:
    for name, each in parameters.items():
        if not isinstance(each, Parameter) or name.startswith("_"):
            raise InputError(
                f"Declare {name} as name=Parameter(default, low, high). The name cannot start "
                "with _."
            )
    if len(parameters) > most:
        raise InputError(f"A {kind} can have {most} parameters at most.")
