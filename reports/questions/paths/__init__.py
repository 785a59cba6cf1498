"""The parts of "animals or cities?"."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reports.answer import Block

PATHS = ("animals", "cities")


class Part(NamedTuple):
    """What it adds to the answer. The mappings are by table size."""

    sentences: Mapping[int, str]
    method: Sequence[Block]
    details: Mapping[int, Mapping[str, Any]] = {}
