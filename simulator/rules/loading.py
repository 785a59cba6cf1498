"""Reading rules from a preset, a file and `KEY=VALUE` changes, and writing a rules file."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from simulator.errors import InputError, errors_in, unknown
from simulator.files.formats import FORMATS, upgrade
from simulator.files.reading import flattened, is_file, parse_settings, quoted_key, read_text
from simulator.rules.keys import (
    KEYS,
    SECTIONS,
    TABLE_SIZES,
    by_section,
    check_card_name,
    find_key,
    key_for,
    key_of,
    split_players,
    unknown_key,
)
from simulator.rules.new_kinds import NewKind, check_kinds
from simulator.rules.rule_set import BASIC, PRESETS, Rules, written
from simulator.warnings import warn

MAX_EXTENDS = 20
MAX_NAME = 80
_TOP = ("format", "name", "extends", "confirmed", "unconfirmed", "assumed")
_CARD_EXAMPLE = """
# A new kind of card. Others may have per_colour, per, person, animals, sets or majority.
# [cards.robber]
# colourless = 4
# points = -8"""
_PLAYERS_EXAMPLE = """
# Any key may have another value for one table size.
# [players.2]
# scoring.cities = [5, 15, 40, 75]"""


def load_rules(
    source: str | Path | Rules = "basic", changes: Mapping[str, Any] | Iterable[str] = ()
) -> Rules:
    """The rules from a preset or a file, with changes: a dictionary, or `KEY=VALUE` texts."""
    rules = source if isinstance(source, Rules) else _load(str(source), Path(), ())
    changes = parse_changes(changes)
    name = changes.pop("name", None)
    for key in by_section(changes):  # those for one table size last
        rules = with_value(rules, key.name, changes[key.name])
    if changes:
        listed = ", ".join(f"{key} = {written(rules[key])}" for key in changes)
        rules = replace(rules, name=f"{rules.name} with {listed}")
    for size in (*rules.by_players, max(TABLE_SIZES, key=rules.rounds)):
        rules.check(size)
    warn(*falling_tables(rules))
    return rules if name is None else with_name(rules, name)


def falling_tables(rules: Rules) -> list[str]:
    """Warnings for scoring tables that fall: the usual cause is a comma or point in a number."""
    return [
        f"{key} was read as {written(rules[key])}, which falls from {before} to {after}. If that "
        "is not meant, write whole numbers with no comma or point inside them."
        for key in rules.values
        if key_of(key).assumed
        for before, after in [pair for pair in pairwise(rules[key]) if pair[0] > pair[1]][:1]
    ]


def with_name(rules: Rules, name: Any) -> Rules:
    """The rules as an edition, which reports call by this name."""
    words = " ".join(name.strip(" \"'").split()) if isinstance(name, str) else ""
    if not 0 < len(words) <= MAX_NAME or re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", words):
        raise InputError(
            f'name must be a text of 1 to {MAX_NAME} letters, such as name = "Second edition".'
        )
    return replace(rules, name=words, named=True)


def with_value(rules: Rules, key: str, value: Any) -> Rules:
    """Sets a rule to a value, to a value as typed, or to a multiple such as `x1.5`."""
    if isinstance(value, str):
        if (factor := factor_in(value)) is not None:
            return rules.scaled(key, factor)
        with suppress(ValueError):  # a bare word, or something that the rule's check will explain
            (value,) = parse_settings(f"value = {value}").values()
    return rules.changed({key: value})


def factor_in(text: str) -> float | None:
    found = re.fullmatch(r"[xX×*](\d{1,6}(\.\d*|,\d\d?)?|\.\d+)", text.strip())
    return float(found[1].replace(",", ".")) if found else None


def parse_changes(given: Mapping[str, Any] | Iterable[str]) -> dict[str, Any]:
    """A table, as in `cards.robber={colourless=4, points=-8}`, stands for each of its keys."""
    if isinstance(given, Mapping):
        return {_setting(key): value for key, value in flattened(given).items()}
    changes: dict[str, Any] = {}
    for text in [given] if isinstance(given, str) else given:
        key, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, such as deck.cities=6; not {text!r}.")
        table = parse_settings(f"value = {value}") if value.strip()[:1] == "{" else {"": value}
        for rest, each in table.items():
            name = _setting(key.strip() + rest.removeprefix("value"))
            if changes.setdefault(name, each) != each:
                raise InputError(f"--set gives {name} two values. Keep one.")
    return changes


def _setting(key: str) -> str:
    return "name" if key.strip().lower() == "name" else key_of(key).name


def _load(source: str, folder: Path, children: tuple[Path, ...]) -> Rules:
    if (preset := source.strip().lower()) in PRESETS:
        return replace(BASIC.changed(PRESETS[preset]), name=preset)
    path = folder / source
    if not is_file(path) and re.fullmatch(r"\w*", source):
        raise InputError(f"{unknown('preset', source, PRESETS)} Or give the path of a rules file.")
    text = read_text(path)
    if path.resolve() in children or len(children) >= MAX_EXTENDS:
        raise InputError(
            f"`extends` comes back to {path} in a loop, or runs through more than {MAX_EXTENDS} "
            "files. Let one of them extend a preset."
        )
    with errors_in(path):
        settings = parse_settings(text)
        if all(key in SECTIONS and value == {} for key, value in settings.items()):
            raise InputError(
                "It is empty, but for any headings and # comments. Write the rules to change in "
                "it, or leave out --rules for the basic ones."
            )
        settings = upgrade("rules", settings)
        parent, name = settings.pop("extends", "basic"), settings.pop("name", None)
        if not isinstance(parent, str):
            raise InputError('extends must name one preset or file, such as extends = "full".')
        confirmed, unconfirmed, assumed = (
            _keys_in(settings, each) for each in ("confirmed", "unconfirmed", "assumed")
        )
        rules = _load(parent.replace("\\", "/"), path.parent, (*children, path.resolve()))
        rules = rules.changed(_rule_settings(settings, rules))
        guesses = assumed | (unconfirmed - rules.changes.keys())
        rules = replace(rules, confirmed=(rules.confirmed - guesses) | confirmed)
        _refuse_edited_comments(text, rules)
        return replace(rules, name=source) if name is None else with_name(rules, name)


def _keys_in(settings: dict[str, Any], setting: str) -> set[str]:
    keys = settings.pop(setting, [])
    if not isinstance(keys, str | list):
        raise InputError(f'{setting} must list keys, such as {setting} = ["scoring.cities"].')
    return {key_of(str(key)).name for key in ([keys] if isinstance(keys, str) else keys)}


def _refuse_edited_comments(text: str, rules: Rules) -> None:
    """The starting file of version 0.2 has the guesses behind a #, where people type over them."""
    for key in map(key_of, _unconfirmed(rules)):
        line = re.search(rf"(?m)^#.*?=(.*)# {re.escape(key.about)}", text)
        if line and line[1].replace(" ", "") != written(key.default).replace(" ", ""):
            raise InputError(
                f"Your value for {key.name} is in a comment. Remove the # before it, or the line."
            )


def _rule_settings(settings: dict[str, Any], parent: Rules) -> dict[str, Any]:
    """The keys of a file, less its empty headings."""
    changes = {}
    for key, value in settings.items():
        if (key, value) == ("players", {}):
            continue
        players, base = split_players(key)
        inherited = parent.for_players(players)
        match base.split("."):
            case _ if find_key(key):
                changes[key] = value
            case ["cards", name] if value == {}:  # it needs a count, if the parent has none
                check_card_name(name)
                if name not in (kind.name for kind in inherited.kinds):
                    check_kinds([NewKind(name)], inherited.deck)
            case ["cards", _, "per"] if value == {}:
                words = (
                    each for each in {**inherited.values, **settings} if each.startswith(f"{base}.")
                )
                changes |= {key_for(players, each) if players else each: 0 for each in words}
            case [*_, last] if last in _TOP:
                raise InputError(f"{last} must stand at the top, before any [section]. Move it up.")
            case [section] if section in ("", *SECTIONS) and value == {}:
                pass
            case _:
                raise unknown_key(key, _TOP)
    return changes


def rules_toml(rules: Rules) -> str:
    """A commented file that gives these rules at every table size, and leaves guesses guesses."""
    rules = rules.for_players(None)
    lines = [
        "# Cardcassonne rules. Use this file with --rules FILE; a key left out keeps its default.",
        f"format = {FORMATS['rules']}",
        f"name = {written(rules.name)}"
        if rules.named
        else '# name = "Second edition"  # what reports call these rules',
        'confirmed = []  # keys checked against the box, such as "scoring.cities"',
    ]
    if keys := _unconfirmed(rules):
        lines.append(f"unconfirmed = {written(keys)}  # guesses, until changed or confirmed")
    if rules.derived:
        lines.append(f"assumed = {written(rules.derived)}  # derived from a guess, until confirmed")
    for key in by_section(rules.values):
        if (heading := f"\n[{quoted_key(key.table)}]") not in lines:
            lines.append(heading)
        about = f"{key.about} ({key.assumed})" if key.assumed and key.name in keys else key.about
        lines.append(f"{quoted_key(key.in_table)} = {written(rules[key.name])}  # {about}")
    if not rules.kinds:
        lines.append(_CARD_EXAMPLE)
    if not rules.by_players:
        lines.append(_PLAYERS_EXAMPLE)
    return "\n".join(lines) + "\n"


def _unconfirmed(rules: Rules) -> list[str]:
    """The keys at their default that reports vary, as no source and no user has settled them."""
    settled = rules.own | rules.changes.keys()
    return [
        name for name, key in KEYS.items() if (key.assumed or key.uncertain) and name not in settled
    ]
