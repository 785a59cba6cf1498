"""The rules in force in a few lines, for someone who has never played."""

from typing import NamedTuple

from reports.text.cards import expansion_in_words
from reports.text.numbers import counted, listing
from simulator.engine.cards import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CITY,
    CITY_JOKER,
    FIRST_NEW,
    FOLLOWER,
    KINDS,
    MIN_PLAYERS,
)
from simulator.engine.new_cards import new_kind
from simulator.plugins.house_rule import in_force
from simulator.rules.keys import HEAD_STARTS, key_of
from simulator.rules.rule_set import Rules

_TOPICS = {FOLLOWER: "Follower", BONUS_JOKER: "Dragon or fairy", ANIMAL_JOKER: "Animal joker"}
_TOPICS |= {CITY_JOKER: "Cities", CITY: "Cities", ANIMAL: "Animals"}


class ScoringTable(NamedTuple):
    title: str
    counted: str
    points: list[int]
    note: str


def how_to_play(rules: Rules, players: int) -> list[tuple[str, str]]:
    """Topics, each with its words."""
    told = {
        "Aim": f"Have the most points after {counted(rules.rounds(players), 'round')}. In each, "
        f"you get {counted(rules.hand(players), 'card')} and a follower.",
        "A round": "On each turn, put a card or your follower at the end of a row. When all are "
        "played, the takes score. " + _leftovers(rules),
        "Cards": _where_cards_go(rules, players),
        "Follower": "It claims the cards before it in its row, back to the last follower. They "
        "are your take for this round. Rows grow if you wait, but a rival may come first.",
        "Persons": _persons(rules),
        "Animals": _animals(rules),
        "Animal joker": "It joins a herd of your choice. If you have none, it scores "
        f"{rules['scoring.lone_animal_joker']}.",
        "Cities": _cities(rules),
        "Dragon or fairy": f"It scores {rules['scoring.bonus_joker']}.",
    }
    if cash := rules["scoring.stray_card"]:
        told["Strays"] = (
            "A card that you take from a row of another colour is a stray. Cash it for "
            f"{counted(cash, 'point')}, or keep it as an ordinary card."
        )
    if catch_up := rules["scoring.catch_up"]:
        told["Catch-up"] = f"After each round but the last, the lowest score gains {catch_up}."
    if any(starts := rules[HEAD_STARTS][players - MIN_PLAYERS]):
        told["Head starts"] = f"From seat 1 on, the scores start at {listing(starts)}."
    house = [
        (f"House rule {rule.name}", " ".join([rule.about.partition("\n")[0], *settings]))
        for rule, params in in_force(rules)
        for settings in [[f"{name} = {value:g}." for name, value in params.items()]]
    ]
    return [*told.items(), *house, *expansion_in_words(rules)]


def _leftovers(rules: Rules) -> str:
    if rules["play.clear_rows"]:
        return "Unclaimed cards are discarded."
    if rules["play.reveal_leftovers"]:
        return "Unclaimed cards stay, and are turned face up."
    return "Unclaimed cards stay."


def _where_cards_go(rules: Rules, players: int) -> str:
    hidden = rules["play.face_down"]
    if not hidden:
        return "A card goes face up in the row of its colour; a joker, anywhere."
    if hidden >= rules.hand(players):
        return "Every card goes face down, in any row."
    later = "After that, a card goes face up in the row of its colour; a joker, anywhere."
    if hidden == 1:
        return f"Your first card of a round goes face down, in any row. {later}"
    return f"Your first {hidden} cards of a round go face down, in any row. {later}"


def _persons(rules: Rules) -> str:
    most, cap = rules["scoring.person_multiplier"], rules["scoring.person_cap"]
    sentences = ["Those in a take score the sum of their values times their number."]
    if most:
        sentences.append(f"Their number counts only up to {most}.")
    times = min(3, most or 3)
    sentences.append(f"So 1, 1 and 2 make 4 × {times} = {4 * times}.")
    if cap:
        sentences.append(f"They score {cap} at most.")
    return " ".join(sentences)


def _animals(rules: Rules) -> str:
    herds = "You keep them in a herd for each colour."
    if rules["scoring.herds"] == "all":
        return f"{herds} Every herd scores for its whole size, round after round."
    return f"{herds} A herd that grows scores for its whole size, round after round."


def _cities(rules: Rules) -> str:
    sets = "They score at the end, in sets of different colours. A city joker is any colour."
    if rules["play.open_chests"]:
        return f"They go into your chest. {sets}"
    return f"They go into your chest, which is closed to all. {sets}"


def topic_of(rules: Rules, card: int) -> str:
    """Under which `how_to_play` tells what a card does."""
    if card >= FIRST_NEW:
        return rules.kinds[new_kind(card)].name
    return _TOPICS.get(card if card >= ANIMAL_JOKER else card % KINDS, "Persons")


def scoring_tables(rules: Rules) -> list[ScoringTable]:
    tables = []
    for key in rules.values:
        if words := key_of(key).card_table:
            title, what, note = words
            if key in rules.assumed:
                note += " Most of these values are assumed, not official."
            tables.append(ScoringTable(title, what, rules[key], note))
    return tables
