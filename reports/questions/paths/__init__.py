"""The parts of "animals or cities?". Each returns its figures, a clause for the headline, and blocks."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reports.answer import Block

PATHS = ("animals", "cities")


class Part(NamedTuple):
    headline: str
    blocks: Sequence[Block]
    details: Mapping[int, Mapping[str, Any]]  # for the findings, by table size
