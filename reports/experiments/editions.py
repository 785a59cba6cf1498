"""Rules in plain words: what one set changes from another, and the table of them in a report."""

from collections.abc import Sequence

from reports.answer import Cell, Table
from reports.experiments.variants import OPEN_RULES
from reports.text.cards import expansion_in_words, kind_in_words, majority_in_words
from reports.text.numbers import listing
from simulator.plugins.house_rule import InForce, in_force
from simulator.rules.keys import HEAD_STARTS, PLUGIN_RULES, TABLE_SIZES, key_of
from simulator.rules.new_kinds import NewKind
from simulator.rules.rule_set import Rules, written

SMALL_GUESSES = (
    "A joker among the opening cards goes to a random row.",
    "A follower may claim no cards at all.",
    "Every take is shown to all.",
    "The owner picks the herd that an animal joker joins.",
    "An animal joker with no herd to join is discarded.",
    "A herd that is longer than the scoring table scores its last entry.",
    "A chest is split into sets in the way that scores most, and a set may be all jokers.",
    "Players who tie share the win.",
)


def guesses(rules: Rules) -> list[str]:
    """All that is assumed about the game, and that the user has not settled."""
    tables = [
        f"{key_of(key).about.capitalize()}: {value_in_words(rules, key)} ({origin_of(rules, key)})."
        for key in rules.assumed
    ]
    open_rules = {key: each.assumed for key, each in OPEN_RULES.items()}
    open_rules["play.reveal_leftovers"] = "Unclaimed face-down cards stay face down."
    chosen = {*rules.own, *rules.changes}
    return [*tables, *(it for key, it in open_rules.items() if key not in chosen), *SMALL_GUESSES]


def changed_keys(old: Rules, new: Rules) -> list[str]:
    return [key for key in {**new.values, **old.values} if new[key] != old[key]]


def kinds_beyond(rules: Rules, other: Rules) -> list[NewKind]:
    """The kinds of card that the other rules lack."""
    return [kind for kind in rules.kinds if kind.name not in (each.name for each in other.kinds)]


def changes_in_words(old: Rules, new: Rules) -> list[str]:
    """A sentence for each rule that differs, and for each kind of card that comes or goes."""
    added, dropped = kinds_beyond(new, old), kinds_beyond(old, new)
    sentences = [f"Adds a new card, “{kind.name}”: {kind_in_words(kind)}" for kind in added]
    sentences += [f"Drops the card “{kind.name}”." for kind in dropped]
    if (added or dropped) and sum(new.deck) != sum(old.deck):
        sentences.append(f"The deck has {sum(new.deck)} cards, instead of {sum(old.deck)}.")
    told = {f"cards.{kind.name}" for kind in (*added, *dropped)}
    for key in (key for key in changed_keys(old, new) if key_of(key).table not in told):
        if key == PLUGIN_RULES:
            sentences += _house_rules(in_force(old), in_force(new))
            continue
        if key in new.majorities and not old[key]:
            sentences.append(f"Adds a bonus at the end. {majority_in_words(key, new[key])}")
            continue
        now, was = (value_in_words(rules, key) for rules in (new, old))
        words = key_of(key).words
        sentences.append(f"{words[0].upper()}{words[1:]}: {now}, instead of {was}.")
    return sentences


def _house_rules(old: Sequence[InForce], new: Sequence[InForce]) -> list[str]:
    if [each.rule for each in old] != [each.rule for each in new]:
        added = [_house_rule("Adds", each) for each in new if each not in old]
        return added + [_house_rule("Drops", each) for each in old if each not in new]
    return [
        f"The house rule {rule.name}: {name} = {value:g}, instead of {was[name]:g}."
        for (_, was), (rule, now) in zip(old, new, strict=True)
        for name, value in now.items()
        if value != was[name]
    ]


def _house_rule(verb: str, in_force: InForce) -> str:
    rule, params = in_force
    values = "".join(f", with {name} = {value:g}" for name, value in params.items())
    return f"{verb} the house rule {rule.name}{values}. {rule.about.partition(chr(10))[0]}".strip()


def value_in_words(rules: Rules, key: str) -> str:
    value = rules[key]
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, list):
        return str(value or ("none" if key_of(key).zero or value is None else 0))
    if key == HEAD_STARTS:
        sizes = zip(TABLE_SIZES, value, strict=True)
        return "; ".join(f"{listing(each)} with {n} players" for n, each in sizes if each) or "none"
    return listing(value) if value else "none"


def rules_table(rules: Rules, sizes: Sequence[int] = ()) -> Table:
    """Every rule. For games at these table sizes: the rules in force, and the rounds."""
    rows: list[list[Cell]] = [
        [key, written(value), key_of(key).about, origin_of(rules, key)]
        for key, value in rules.values.items()
        if not key_of(key).house or key in rules.changes or not sizes
    ]
    if sizes:
        rounds = listing(map(rules.rounds, sizes))
        rows.append(["rounds", rounds, f"in a game with {listing(sizes)} players", ""])
    columns = dict.fromkeys(["Rule", "Value", "Meaning", "Origin"], "text")
    return Table("rules", f"The rules: {rules.name}", columns, rows)


def expansion_table(rules: Rules, name: str) -> Table:
    columns = dict.fromkeys(["Name", "What it does"], "text")
    return Table(name, "New cards, and scoring at the end", columns, expansion_in_words(rules))


def origin_of(rules: Rules, key: str) -> str:
    if key in rules.assumed:
        return "derived from assumed values" if key in rules.changes else key_of(key).assumed
    if key_of(key).house:
        return "house rule" if key in rules.changes else ""
    is_chosen = key in rules.changes or (key in rules.own and key_of(key).assumed)
    return "chosen" if is_chosen else ""
