"""The strategy card in words. strategies/builtin/strategy_card.py follows them exactly."""

from reports.answer import Block, Heading
from reports.text.numbers import listing
from simulator.engine.cards import COLOUR_NAMES
from simulator.plugins.strategy import Player
from simulator.rules.new_kinds import NewKind
from simulator.rules.rule_set import Rules

ROWS = ("richest", "second richest", "second poorest", "poorest")
FALLBACKS = {  # by table size
    2: "",
    3: " if one rival has yet to claim, and of the third richest if both have",
    4: " if one rival has yet to claim, of the third richest if two have, and else of the poorest",
}


def card_in_words(rules: Rules, card: Player, size: int) -> list[Block]:
    p = {name: int(value) for name, value in card.params.items()}
    enough = str(p["enough"]) + f", plus {p['per_card']} for each card you hold" * bool(
        p["per_card"]
    )
    decoy = (
        f"Face down: lay a decoy in the {ROWS[p['decoy_row'] - 1]} row. Use the card that adds "
        "least to its count."
    )
    harmful = (
        "Except as a decoy, hold back a card that lowers its row's count. Once you have claimed, "
        "play it first, in the richest row you can; if you must play it sooner, in the poorest."
    )
    return [
        Heading("Count each row"),
        "Start with what claiming it now would add to your score this round, from the cards you "
        "know" + ", cashing every stray" * bool(rules["scoring.stray_card"]) + ".",
        *_extras(rules, p),
        Heading("Claim, or wait?"),
        f"Your fallback is the count of the second richest row{FALLBACKS[min(size, 4)]}.",
        f"Claim the richest row if it counts at least {enough}, plus half your fallback.",
        "If only you have yet to claim, wait, and play the card that leaves its row richest.",
        "With no card left, claim the richest row.",
        Heading("Otherwise, play a card"),
        *[decoy] * bool(rules["play.face_down"]),
        "Face up: play the card that leaves its row poorest.",
        *[harmful] * bool(rules.kinds),
        Heading("Small print"),
        "Put an animal joker in the herd where it adds most now; on a tie, the larger. Other "
        f"ties go by colour ({', '.join(COLOUR_NAMES)}, jokers), and then to the lowest person, "
        "an animal, a city, the dragon or fairy." + _new_cards_last(rules),
    ]


def _extras(rules: Rules, p: dict[str, int]) -> list[str]:
    unknown = [f"count it among the persons, as one worth {p['unknown_person']}"] * bool(
        p["unknown_person"]
    )
    unknown += [f"add {p['unknown']}"] * bool(p["unknown"])
    lines = [f"A rival's face-down card: {listing(unknown or ['ignore it'])}."]
    lines *= bool(rules["play.face_down"])
    lines += [f"A city or city joker: add {p['city']}."] * bool(p["city"])
    animal = f"An animal or animal joker: add {p['animal']} for each round after this one."
    lines += [animal] * bool(p["animal"])
    return lines + _new_cards(rules, p)


def _new_cards(rules: Rules, p: dict[str, int]) -> list[str]:
    """Kinds that count alike share a line, which keeps the numbers few."""
    names: dict[str, list[str]] = {}
    for kind in rules.kinds:
        parts = ["add as for one animal"] * bool(kind.animals and p["animal"])
        way = "add" if at_the_end(kind) > 0 else "subtract"
        parts += [f"{way} {p['kept']}"] * bool(at_the_end(kind) and p["kept"])
        names.setdefault(listing(parts or ["only what it scores now"]), []).append(kind.name)
    return [f"Each {listing(kinds, 'or')}: {words}." for words, kinds in names.items()]


def at_the_end(kind: NewKind) -> int:
    """Above 0 if keeping such cards pays, and below if it costs."""
    return sum([*kind.sets[-1:], *kind.majority[:1]])


def _new_cards_last(rules: Rules) -> str:
    names = ", ".join(kind.name for kind in rules.kinds)
    return f" New cards come last: {names}." * bool(names)
