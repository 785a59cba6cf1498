"""Where numba would silently do other than Python, a user's compiled code raises `Divergence`.

The caller then runs that code interpreted, and so gets Python's own error or answer.
Code that would differ every time is not compiled at all.
"""

import dis
import math
import operator
from collections.abc import Iterator
from types import CodeType
from typing import Any

import numpy as np
from numba.core import analysis, compiler_machinery, errors, ir, ir_utils, types
from numba.core.typeconv import Conversion
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import InlineClosureLikes
from numba.extending import overload, register_jitable

from simulator.native.pipeline import FunctionCompiler

REFUSAL = "numba would "  # begins the reason for which code is not compiled
_ROUNDING = {"int", "round", "floor", "ceil", "trunc"}
_IGNORE_READ_ONLY = {  # numba lets these write to a read-only array, or unlock it
    *("fill_diagonal", "ascontiguousarray", "asfortranarray", "nditer", "as_strided", "frombuffer"),
}


class Divergence(Exception):
    """Its message says what the code does."""


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


@register_jitable
def _check_assigned(assigned: bool) -> None:
    if not assigned:
        raise Divergence("reads a variable before it has a value")


def _check_divisor(left: Any, right: Any) -> None: ...
def _check_exponent(left: Any, right: Any) -> None: ...
def _check_finite(number: Any) -> None: ...
def _check_inverted(value: Any) -> None: ...
def _check_writable(target: Any) -> None: ...


def _is_whole(kind: Any) -> bool:
    return isinstance(getattr(kind, "dtype", kind), types.Integer | types.Boolean)


@overload(_check_divisor)
def _(left: Any, right: Any) -> Any:
    def check(left: Any, right: Any) -> None:
        if not np.all(np.asarray(right)):
            raise Divergence("divides an array of whole numbers by zero")

    arrays = isinstance(left, types.Array) or isinstance(right, types.Array)
    return check if arrays and _is_whole(left) and _is_whole(right) else _check_divisor


@overload(_check_exponent)
def _(left: Any, right: Any) -> Any:
    def check(left: Any, right: Any) -> None:
        if np.any(np.asarray(right) < 0):
            raise Divergence("raises a whole number to a negative power")

    def check_numbers(left: Any, right: Any) -> None:
        if (right < 0 and (whole or left == 0)) or (left < 0 and right % 1 != 0):
            raise Divergence("takes a power that changes the kind of number")

    whole, real = _is_whole(left) and _is_whole(right), types.Integer | types.Float
    if isinstance(left, real) and isinstance(right, real):
        return check_numbers
    return check if whole else _check_exponent


@overload(_check_finite)
def _(number: Any) -> Any:
    def check(number: Any) -> None:
        if not math.isfinite(number):
            raise Divergence("meets a number that is not finite")

    return check if isinstance(number, types.Float) else _check_finite


@overload(_check_inverted)
def _(value: Any) -> Any:
    def refuse(value: Any) -> None:
        raise Divergence("applies ~ to True or False; write `not`")

    return refuse if isinstance(value, types.Boolean) else _check_inverted


@overload(_check_writable)
def _(target: Any) -> Any:
    def refuse(target: Any) -> None:
        raise Divergence("may write to a read-only array")

    array = getattr(target, "array_type", target)  # that of `array.flat`
    return refuse if isinstance(array, types.Array) and not array.mutable else _check_writable


_OPERATORS = {
    operator.floordiv: _check_divisor,
    operator.mod: _check_divisor,
    operator.pow: _check_exponent,
}


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _InsertChecks(compiler_machinery.FunctionPass):
    _name = "cardcassonne_checks"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code, blocks = state.func_ir, state.func_ir.blocks
        code._definitions = ir_utils.build_definitions(blocks)
        _refuse_what_differs(code)
        first, unsure = blocks[min(blocks)], _read_before_assigned(blocks)
        flags = {name: first.scope.redefine("$assigned", first.loc) for name in sorted(unsure)}
        for block in blocks.values():
            block.body = [
                new for each in block.body for new in _checked(each, code, flags, block.scope)
            ]
        first.body[:0] = [_set(flag, False) for flag in flags.values()]
        code._definitions = ir_utils.build_definitions(blocks)
        return True


def _read_before_assigned(blocks: dict[int, Any]) -> set[str]:
    """The variables that some path from the function's start reads before it assigns them."""
    read, assigned = analysis.compute_use_defs(blocks)
    while True:
        before = sum(map(len, read.values()))
        for label, block in blocks.items():
            for following in block.terminator.get_targets():
                read[label] |= read[following] - assigned[label]
        if sum(map(len, read.values())) == before:
            return set(read[min(blocks)])


def _checked(statement: Any, code: Any, flags: dict[str, Any], scope: Any) -> Iterator[Any]:
    """A statement, between the checks that it needs. A flag says that a variable has a value."""
    place = statement.loc

    def check(function: Any, *arguments: Any) -> Iterator[Any]:
        held = scope.redefine("$check", place)
        yield ir.Assign(ir.Global(function.__name__, function, place), held, place)
        call = ir.Expr.call(held, list(arguments), (), place)
        yield ir.Assign(call, scope.redefine("$checked", place), place)

    target = statement.target if isinstance(statement, ir.Assign) else None
    value = statement.value if target and isinstance(statement.value, ir.Expr) else None
    read = statement.list_vars()
    if target:
        read.remove(target)
    for each in read:
        if each.name in flags and not _is_set_aside(each, statement, code.func_id.code):
            yield from check(_check_assigned, flags[each.name])
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        yield from check(_check_writable, statement.target)
    name = module = None
    if value and value.op in ("binop", "inplace_binop"):
        if function := _OPERATORS.get(value.fn if value.op == "binop" else value.immutable_fn):
            yield from check(function, value.lhs, value.rhs)
    elif value and value.op == "unary" and value.fn is operator.invert:
        yield from check(_check_inverted, value.value)
    elif value and value.op == "call" and value.args:
        name, module = ir_utils.guard(ir_utils.find_callname, code, value) or (None, None)
        if name in _ROUNDING and module in ("builtins", "math"):
            yield from check(_check_finite, value.args[0])
        elif (name, module, len(value.args)) == ("pow", "builtins", 2):
            yield from check(_check_exponent, *value.args)
        elif name in _IGNORE_READ_ONLY:
            yield from check(_check_writable, value.args[0])
    yield statement
    if module == "math":
        yield from check(_check_finite, target)
    if target and target.name in flags:
        yield _set(flags[target.name], True)


def _is_set_aside(variable: Any, statement: Any, source: CodeType) -> bool:
    """From Python 3.12, a comprehension copies its variable, whether that has a value or not."""
    is_copy = isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Var)
    return (is_copy and statement.target.is_temp) and any(
        (step.opname, step.argval) == ("LOAD_FAST_AND_CLEAR", variable.unversioned_name)
        for each in codes_in(source)
        for step in dis.get_instructions(each)
    )


def _set(flag: Any, value: bool) -> Any:
    return ir.Assign(ir.Const(value, flag.loc, use_literal_type=False), flag, flag.loc)


def _refuse_what_differs(code: Any) -> None:
    """This much shows before the types are known, which can take seconds."""
    source = code.func_id.code
    if code.func_id.is_generator:  # LLVM never finishes one that holds a view
        raise _refusal("hang on some generators", code.loc)
    for step in (step for each in codes_in(source) for step in dis.get_instructions(each)):
        if step.opname == "STORE_DEREF" and step.argval in source.co_freevars:
            raise _refusal(f"forget {step.argval} between calls", code.loc)
        if step.opname == "PUSH_EXC_INFO":  # it could catch a Divergence
            raise _refusal("catch other errors than Python", code.loc)
    for call in (call for block in code.blocks.values() for call in block.find_exprs("call")):
        name, _ = ir_utils.guard(ir_utils.find_callname, code, call) or (None, None)
        if name in ("sorted", "sort") and "key" in dict(call.kws):
            raise _refusal("not keep equal items in their order", call.loc)


def _refusal(difference: str, place: Any) -> Any:
    return errors.TypingError(REFUSAL + difference, place)


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseRounding(compiler_machinery.AnalysisPass):
    _name = "cardcassonne_rounding"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for given, held, place in _stores(block, state.typemap):
                if state.typingctx.can_convert(given, held) == Conversion.unsafe:
                    raise _refusal("round what is stored here; start with 0.0, not 0", place)
        return False


def _stores(block: Any, kinds: Any) -> Iterator[tuple[Any, Any, Any]]:
    """What goes into a list or a dictionary: its type, the type of the items there, and where."""
    for store in block.find_insts((ir.SetItem, ir.StaticSetItem)):
        given, target = kinds[store.value.name], kinds[store.target.name]
        if isinstance(target, types.List):
            yield given, target.dtype, store.loc
        elif isinstance(target, types.DictType):
            yield given, target.value_type, store.loc
    for addition in block.find_exprs("inplace_binop"):
        given, target = kinds[addition.rhs.name], kinds[addition.lhs.name]
        if isinstance(target, types.List) and isinstance(given, types.List):
            yield given.dtype, target.dtype, addition.loc


class CheckingCompiler(FunctionCompiler):
    def define_pipelines(self) -> list[Any]:
        (passes,) = super().define_pipelines()
        passes.add_pass_after(_InsertChecks, InlineClosureLikes)
        passes.add_pass_after(_RefuseRounding, NopythonTypeInference)
        passes.finalize()
        return [passes]
