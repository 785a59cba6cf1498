"""The declarations of the rule keys."""

import pytest

from simulator.rules.declaration import Factors, Span
from simulator.rules.keys import HEAD_STARTS, KEYS, PLUGIN_RULES
from simulator.rules.rule_set import BASIC


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_a_key_accepts_its_own_default_choices_and_ranges(key):
    values = [key.default, *key.limits.choices, *key.other_tables.values()]
    if type(key.default) is int:
        values += key.searched
    if type(key.trained) is Span and key.name != HEAD_STARTS:
        values += key.trained
    if key.section == "end":  # their range is that of each entry
        values = [key.default, list(key.trained)]
    assert [BASIC.changed({key.name: each})[key.name] for each in values] == values
    assert key.trained or key.limits.choices or key.name == PLUGIN_RULES
    assert isinstance(key.trained, Factors) == bool(key.other_tables)
