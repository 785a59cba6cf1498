"""The engine calls strategies and house rules by address. Here each gets one.

It is that of its machine code, or else of a bridge to the interpreter.
"""

import ctypes
import re
import textwrap
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from simulator.engine.cards import MAX_POINTS
from simulator.engine.view import RuleView, View
from simulator.native.checks import REFUSAL
from simulator.native.record_view import Parameters, RecordView
from simulator.native.user_code import MachineCode, NotWhole, machine_code, one_at_a_time
from simulator.origins import is_ours
from simulator.plugins.house_rule import HouseRule, in_force
from simulator.plugins.importing import with_files_beside
from simulator.plugins.loading import describe
from simulator.plugins.routine import Routine
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules

# numba's calling convention for `(view) -> int`: status = f(&result, &exception, table, seat)
_Bridge = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 3)
_REFUSED = -MAX_POINTS - 1  # neither a choice nor points, so the engine stops
_compiled: dict[tuple[str, str], MachineCode | str] = {}  # or what stopped the compiler


class Fault(NamedTuple):
    routine: Routine
    error: BaseException

    @property
    def cause(self) -> str:
        plugin = self.routine.plugin
        return plugin.explain(self.error) if plugin else describe(self.error)


class Dispatch:
    """Its bridges last as long as it does. `interpreted` bridges all of the user's code."""

    def __init__(self, interpreted: bool = False) -> None:
        self.interpreted = interpreted
        self.notices: list[str] = []
        self.bridged: list[Routine] = []  # the user's code that is interpreted
        self.draws = False  # whether that, or other code, may use Python's or numpy's `random`
        self.fault: Fault | None = None  # the first that a bridge has met
        self._bridges: list[Any] = []

    def connect_player(self, choices: Any, player: Player) -> None:
        """Fills a record of `Choices`."""
        strategy = player.strategy.sealed
        for role in choices.dtype.names:
            if function := getattr(strategy, role):
                choices[role] = self._address(strategy, role, function, View, player.params)

    def connect_rules(self, record: Any, rules: Rules) -> None:
        """Fills what `Rules.write` leaves out of a record of `RuleValues`."""
        for place, (rule, params) in enumerate(in_force(rules)):
            function = _with_its_take(rule.sealed.points)
            address = self._address(rule.sealed, "points", function, RuleView, params)
            record["_house_addresses"][place] = address
            record["_house_params"][place, : len(params)] = list(params.values())

    def _address(
        self,
        routine: Routine,
        role: str,
        function: Any,
        window: type[RecordView],
        params: Mapping[str, float],
    ) -> int:
        if doubt := routine.parcel.doubt:
            self.notices.append(f"Games with {routine.name} are not saved, as {doubt}.")
        if not (getattr(routine, "interpreted", False) or (self.interpreted and routine.plugin)):
            code = _compile(routine, role, function, window, tuple(params))
            if isinstance(code, MachineCode):
                self.draws |= code.draws
                return code.address
            self.notices.append(f"{routine.name} runs interpreted, so slower: {code}.")
        if routine.plugin:
            self.bridged.append(routine)
            self.draws = True
            if routine.parcel.imports_late:
                function = with_files_beside(function, routine.plugin.folders)
        self._bridges.append(_Bridge(self._bridge(routine, role, function, window, params)))
        return ctypes.cast(self._bridges[-1], ctypes.c_void_p).value or 0

    def _bridge(
        self,
        routine: Routine,
        role: str,
        function: Any,
        window: type[RecordView],
        params: Mapping[str, float],
    ) -> Callable[..., int]:
        @lru_cache(64)
        def view_at(*addresses: int) -> RecordView:
            table, seat = map(_record_at, addresses, window.layout.records)
            return window(table, seat, Parameters(params))

        def bridge(result: Any, _exception: int, table: int, seat: int) -> int:
            try:
                result[0] = _whole_number(function(view_at(table, seat)), role)
            except BaseException as error:
                self.fault, result[0] = self.fault or Fault(routine, error), _REFUSED
            return 0

        return bridge


def _with_its_take(points: Any) -> Callable[[RuleView], Any]:
    return lambda view: points(view, view._take)


def _record_at(address: int, layout: np.dtype[Any]) -> Any:
    memory: Any = (ctypes.c_char * layout.itemsize).from_address(address)
    return np.frombuffer(memory, layout)[0]


def _whole_number(answer: Any, role: str) -> int:
    value = answer[()] if isinstance(answer, np.ndarray) and not answer.ndim else answer
    limit = MAX_POINTS if role == "points" else 2**63 - 1
    if isinstance(value, bool | np.bool_):
        if role == "cash_stray":
            return int(value)
    elif isinstance(value, int | np.integer) and abs(int(value)) <= limit:
        return int(value)
    wanted = "a choice is a whole number"
    if role == "points":
        wanted = f"points are a whole number, such as int() gives, within ±{MAX_POINTS}"
    raise TypeError(f"it returned {answer!r:.40}, which is illegal: {wanted}")


def _compile(
    routine: Routine,
    role: str,
    function: Any,
    window: type[RecordView],
    parameters: tuple[str, ...],
) -> MachineCode | str:
    """Strategies that are `like` a built-in share its code, where they have its parameters."""
    ours = is_ours(getattr(function, "__module__", None)) and not isinstance(routine, HouseRule)
    key = (f"{id(function)} {parameters}" if ours else routine.parcel.digest, role)
    if key not in _compiled:
        with one_at_a_time, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                users = "" if ours or not routine.plugin else routine.parcel.key
                _compiled[key] = _compiled.get(key) or machine_code(
                    function, window.layout, parameters, role == "cash_stray", users
                )
            except Exception as error:
                if ours:
                    raise
                _compiled[key] = _obstacle(routine, getattr(routine, role), error)
    return _compiled[key]


def _obstacle(routine: Routine, function: Any, error: Exception) -> str:
    """The first of the user's lines that numba's long message names, and its first complaint."""
    if not (code := getattr(function, "__code__", None)):
        return f"{function!r:.60} is not a plain function"
    if isinstance(error, NotWhole):
        return f"{code.co_filename}, line {code.co_firstlineno} {error}"
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    text = text[max(0, text.find(REFUSAL)) :]  # which numba wraps, if it is about a helper
    file = re.escape(code.co_filename.replace("\\", "/").split("/")[-1])
    found = re.search(rf'{file}(?:", line | \(|:)(\d+)', text)
    line = int(found[1]) if found else code.co_firstlineno
    complaints = [each for each in text.splitlines() if each.strip() and "Failed in" not in each]
    gist = re.split(r": | of type | Function\(|, defined at", (complaints or ["?"])[0].strip())[0]
    complaint = textwrap.shorten(gist, 80, placeholder=" ...")
    plugin = routine.plugin
    lines = plugin.source.splitlines() if plugin and plugin.path == code.co_filename else []
    source = "".join(f" `{each.strip()[:60]}`" for each in lines[line - 1 : line])
    return f"{code.co_filename}, line {line}{source} stopped the compiler ({complaint})"
