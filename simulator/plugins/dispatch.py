"""The engine calls strategies and house rules by address. This gives each one an address.

It is that of its machine code, or else of a callback into the interpreter.
"""

import ctypes
import re
import sys
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar

import numpy as np

from simulator.engine.cards import COLOUR_NAMES, MAX_POINTS, NONE, ROWS
from simulator.engine.state import Choices, dtype_of
from simulator.engine.view import RuleView, View, layout_for
from simulator.errors import PluginError, describe
from simulator.native.checks import REFUSAL, Divergence
from simulator.native.intrinsics import record_from
from simulator.native.record_view import Parameters, RecordView, ViewLayout
from simulator.native.user_code import MachineCode, NotWhole, machine_code
from simulator.plugins.fingerprint import fingerprint
from simulator.plugins.house_rule import HouseRule, in_force
from simulator.plugins.importing import importing_afresh
from simulator.plugins.parameters import NamedFunction
from simulator.plugins.serialization import dumps, loads
from simulator.plugins.strategy import Player
from simulator.plugins.weights import Weights
from simulator.rules.rule_set import Rules
from simulator.version import is_ours

Outcome = TypeVar("Outcome")
# numba's calling convention for `(view) -> int`: status = f(&result, &exception, table, seat)
_Callback = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 3)
_REFUSED = -MAX_POINTS - 1  # neither a choice nor points, so the engine stops
_CHOICES = dtype_of(Choices)
_compiled: dict[Any, MachineCode | str] = {}  # or what stopped the compiler


class Fault(PluginError):
    """An interpreted strategy or house rule has raised an error."""

    def __init__(self, owner: NamedFunction, error: BaseException) -> None:
        self.owner = owner
        self.cause = owner.plugin.explain(error) if owner.plugin else describe(error)
        kind = "house rule" if isinstance(owner, HouseRule) else "strategy"
        super().__init__(f"The {kind} {owner.name} failed: {self.cause}.")


def illegal_choice(rules: Rules, table: Any, choice: int) -> str:
    if table["stray"] != NONE:
        return f"its cash_stray gave the illegal answer {choice}; return True or False"
    if not table["_turns_left"]:
        return f"its place_joker gave the illegal colour {choice}; return that of one of its herds"
    card, row = divmod(choice, ROWS)
    name = rules.card_names[card] if 0 <= card < len(rules.card_names) else ""
    meaning = f"{name} to the {COLOUR_NAMES[row]} row" if name else "no move"
    return f"it made the illegal move {choice} ({meaning}); return one of legal_moves(view)"


class Dispatch:
    """The addresses of some players, and of the house rules in force. They last as long as it does.

    With `interpreted`, none of the user's code is compiled.
    """

    def __init__(self, rules: Rules, players: Sequence[Player] = (), interpreted: bool = False):
        self.rules, self.players, self._interpret_all = rules, players, interpreted
        self.notices: list[str] = []
        self.interpreted: list[NamedFunction] = []  # of the user's
        self.uses_random = False  # whether any code may use Python's or numpy's `random`
        self._has_compiled_plugin, self._callbacks = False, list[Any]()
        self._fault: Fault | None = None
        self.choices = np.zeros(len(players), _CHOICES)  # by player
        for choices, player in zip(self.choices, players, strict=True):
            for role in _CHOICES.names or ():
                if getattr(player.strategy, role):
                    choices[role] = self._address(
                        player.strategy, role, player.params, player.weights
                    )
        house = sorted(in_force(rules), key=lambda each: each.rule.at_end)
        self._end_rules = sum(each.rule.at_end for each in house)
        self._house_rules = [
            (self._address(rule, "points", params), list(params.values())) for rule, params in house
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        """Addresses hold only in this process, so a copy finds its own."""
        return _unpickled, (dumps((self.rules, self.players, self._interpret_all)),)

    def __deepcopy__(self, _: Any) -> "Dispatch":
        return self

    def write_house_rules(self, record: Any) -> None:
        """Fills what `Rules.write` leaves out of a record of `RuleValues`."""
        record["end_rules"] = self._end_rules
        record["house_rules"] = len(self._house_rules) - self._end_rules
        for place, (address, params) in enumerate(self._house_rules):
            record["_house_addresses"][place] = address
            record["_house_params"][place, : len(params)] = params

    def connect(self, weights: Weights | None, table: Any, seat: Any) -> None:
        """Writes the addresses that a view needs into its records."""
        self.write_house_rules(table["rules"])
        if weights:
            seat["_weights"] = weights.address

    def run(self, work: Callable[["Dispatch"], Outcome]) -> Outcome:
        """Does work that calls these addresses. If it fails, it is done again, interpreted.

        Python then gives its own answer where numba would differ, or a `Fault` with the line.
        """
        self._fault = None
        try:
            if not self.interpreted:
                return work(self)
            folders = [f for each in self.interpreted if each.plugin for f in each.plugin.folders]
            with importing_afresh(folders), redirect_stdout(sys.stderr):
                return work(self)
        except Exception as error:
            if not self._has_compiled_plugin:
                raise self._fault or error from None
            if isinstance(error, Divergence):
                self._tell(f"Some games run interpreted, so slower: a plug-in {error}.")
        return self._fallback.run(work)

    @cached_property
    def _fallback(self) -> "Dispatch":
        return Dispatch(self.rules, self.players, interpreted=True)

    def _tell(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _address(
        self,
        owner: NamedFunction,
        role: str,
        params: Mapping[str, float],
        weights: Weights | None = None,
    ) -> int:
        function, kind = getattr(owner, role), RuleView if role == "points" else View
        if isinstance(owner, HouseRule) and not owner.at_end:
            function = _with_its_take(function)
        if not (getattr(owner, "interpreted", False) or (self._interpret_all and owner.plugin)):
            layout = layout_for(kind, self.rules.expanded)
            code = _compile(owner, role, function, layout, tuple(params))
            if isinstance(code, MachineCode):
                self._has_compiled_plugin |= bool(owner.plugin)
                self.uses_random |= code.uses_random
                return code.address
            self._tell(f"{owner.name} runs interpreted, so slower: {code}.")
        if owner.plugin:
            self.interpreted.append(owner)
            self.uses_random = True

        @lru_cache(64)
        def view_at(*addresses: int) -> RecordView:
            table, seat = map(record_from, addresses, kind.layout.records)
            return kind(table, seat, Parameters(params), partial(self.connect, weights))

        def callback(result: Any, _exception: int, table: int, seat: int) -> int:
            try:
                result[0] = _whole_number(function(view_at(table, seat)), role)
            except BaseException as error:
                self._fault, result[0] = self._fault or Fault(owner, error), _REFUSED
            return 0

        self._callbacks.append(_Callback(callback))
        return ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value or 0


def _unpickled(data: bytes) -> Dispatch:
    return Dispatch(*loads(data)[0])


def _with_its_take(points: Any) -> Callable[[RuleView], Any]:
    return lambda view: points(view, view._take)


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
    owner: NamedFunction, role: str, function: Any, layout: ViewLayout, parameters: tuple[str, ...]
) -> MachineCode | str:
    digest = fingerprint(function)
    if (key := (digest or function, role, layout, parameters)) not in _compiled:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                code: MachineCode | str = machine_code(
                    function, layout, parameters, role == "cash_stray", digest
                )
            except Exception as error:
                if is_ours(getattr(getattr(owner, role), "__module__", None)):
                    raise
                code = _obstacle(getattr(owner, role), error)
        _compiled[key] = code
    return _compiled[key]


def _obstacle(function: Any, error: Exception) -> str:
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
    return f"{code.co_filename}, line {line} stopped the compiler ({complaint})"
