"""The parts of "animals or cities?". Each gives figures, blocks and words for the headline."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reports.answer import Block

PATHS = ("animals", "cities")


class Part(NamedTuple):
    headline: str
    blocks: Sequence[Block]
    details: Mapping[int, Mapping[str, Any]]  # for the findings, by table size
