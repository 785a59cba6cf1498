"""The scoring card of an edition, to print: today's values beside the new ones."""

from reports.answer import Block, Cell, Sized, Table
from reports.experiments.editions import changed_keys, rule_in_words, standing, value_in_words
from reports.experiments.measures import MEANINGS
from reports.experiments.seating import KEY as HEAD_STARTS
from reports.experiments.seating import starts_in
from simulator.rules.rule_set import Rules

TABLES = {
    "scoring.animals": ("Points for a herd", "Animals", "A larger herd scores the last entry."),
    "scoring.cities": ("Points for a set of cities", "Colours", "A joker stands for any colour."),
}
PERSONS = "The persons in a take score the sum of their values times their number."
ALWAYS_SHOWN = ("scoring.bonus_joker", "scoring.lone_animal_joker")


def scoring_card(old: Rules, new: Rules, size: int) -> Sized:
    def table(title: str, counted: str, was: list[int], now: list[int], note: str) -> Table:
        rows: list[list[Cell]] = [
            [number, before, after, f"{after - before:+}" * (after != before)]
            for number, (before, after) in enumerate(zip(was, now, strict=True), 1)
        ]
        columns = dict.fromkeys([counted, "Old", "New"], "count") | {"Change": "text"}
        if was == now:
            del columns["Change"]
        rows = [row[: len(columns)] for row in rows]
        return Table(f"card-{counted.lower()}-{size}", title, columns, rows, note)

    blocks: list[Block] = ["The scoring card."]
    for key, (title, counted, note) in TABLES.items():
        guessed = f" The old values are {standing(old, key)}." * (key in old.assumed)
        blocks.append(table(title, counted, old[key], new[key], note + guessed))
    was, now = starts_in(old, size), starts_in(new, size)
    if any(was + now):
        blocks.append(table("Head starts, in points", "Seat", was, now, MEANINGS["seat_1"]))
    keys = dict.fromkeys([*ALWAYS_SHOWN, *new.changes, *changed_keys(old, new)])
    rows: list[list[Cell]] = [
        [rule_in_words(key).capitalize(), value_in_words(old, key), value_in_words(new, key)]
        for key in keys
        if key not in (*TABLES, HEAD_STARTS)
    ]
    rows.append(["Rounds", str(old.rounds(size)), str(new.rounds(size))])
    columns = dict.fromkeys(["Rule", "Old", "New"], "text")
    blocks.append(Table(f"card-rest-{size}", "Other rules", columns, rows, PERSONS))
    return Sized(size, blocks, sheet=True)
