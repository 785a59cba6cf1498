"""The parts of "animals or cities?"."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reports.answer import Block

PATHS = ("animals", "cities")


class Part(NamedTuple):
    """Its blocks, and what it adds to the findings, by table size."""

    blocks: Sequence[Block]
    details: Mapping[int, Mapping[str, Any]] = {}
    levels: Mapping[int, Mapping[str, Mapping[str, Any]]] = {}  # details for each level of play
    cautions: Mapping[int, str] = {}  # for the headline
    suggestions: Mapping[int, str] = {}
