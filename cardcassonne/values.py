"""Checking the values of options, as typed or as given from Python."""

import math
import re
from collections.abc import Iterable, Sized
from decimal import Decimal
from numbers import Integral
from typing import Any

from simulator.errors import InputError
from simulator.matches.runner import MAX_GAMES
from simulator.rules.rule_set import from_numpy

MOST_CASES = 200  # that one command sets side by side


def listed(value: Any) -> list[Any]:
    """One value, or several, as a list."""
    value = from_numpy(value)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def check_whole(value: Any, option: str, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{option} must be a whole number from {low} to {high:,}, not {value}.")


def count_of(value: int | str, option: str) -> int:
    """1000, 1_000, 1e3, 1k or 0.001M. Not 1.000, which means two things."""
    text = str(value).strip().lower().replace("_", "")
    found = re.fullmatch(r"(\d{1,20}(?:\.\d{1,9})?(?:e\+?\d{1,2})?)([km]?)", text)
    plain_enough = found and not re.fullmatch(r"\d+\.000", text)
    number = Decimal(found[1]) * {"": 1, "k": 1000, "m": 10**6}[found[2]] if found else math.nan
    if not plain_enough or not 1 <= number <= MAX_GAMES or number % 1:
        raise InputError(
            f"{option} must be a whole number from 1 to {MAX_GAMES:,}, such as 5000, 1_000_000, "
            f"1e6, 250k or 2M; not {value!r}."
        )
    return int(number)


def check_few(values: Sized, command: str, what: str) -> None:
    if len(values) > MOST_CASES:
        raise InputError(
            f"{command} takes {MOST_CASES} {what} at most, not {len(values):,}. Start with a few "
            "that lie far apart, and then narrow down."
        )
