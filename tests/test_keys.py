"""The declarations of the rule keys."""

import pytest

from simulator.rules.keys import HEAD_STARTS, KEYS, PLUGIN_RULES, Factors, Key, Span
from simulator.rules.loading import load_rules, rules_toml
from simulator.rules.rule_set import BASIC


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_a_key_accepts_its_own_default_choices_and_ranges(key):
    values = [key.default, *key.limits.choices, *key.other_tables.values()]
    if type(key.default) is int:
        values += key.searched
    if type(key.trained) is Span and key.name != HEAD_STARTS:
        values += key.trained
    assert [BASIC.changed({key.name: each})[key.name] for each in values] == values
    assert key.trained or key.limits.choices or key.name == PLUGIN_RULES
    assert isinstance(key.trained, Factors) == bool(key.other_tables)


def test_a_key_with_two_dots_is_set_written_and_read_back(monkeypatch, tmp_path):
    name = "scoring.per.card"
    monkeypatch.setitem(KEYS, name, Key(name, 0, KEYS["deck.cities"].limits, "a test", house=True))
    (path := tmp_path / "rules.toml").write_text(rules_toml(load_rules("basic", [f"{name}=7"])))
    assert "per.card = 7" in path.read_text()
    assert load_rules(path)[name] == 7
