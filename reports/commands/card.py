"""The scoring card of an edition, to print: today's values beside the new ones."""

from reports.answer import Block, Cell, ForSize, Table
from reports.experiments.editions import changed_keys, expansion_table, standing, value_in_words
from reports.experiments.measures import MEANINGS
from reports.experiments.seating import starts_in
from reports.output.tables import without_column
from simulator.rules.keys import HEAD_STARTS, key_of
from simulator.rules.rule_set import Rules

PERSONS = "The persons in a take score the sum of their values times their number."


def scoring_card(old: Rules, new: Rules, size: int) -> ForSize:
    old, new = old.for_players(size), new.for_players(size)

    def table(title: str, counted: str, was: list[int], now: list[int], note: str) -> Table:
        rows: list[list[Cell]] = [
            [number, before, after, f"{after - before:+}" * (after != before)]
            for number, (before, after) in enumerate(zip(was, now, strict=True), 1)
        ]
        columns = dict.fromkeys([counted, "Old", "New"], "count") | {"Change": "text"}
        whole = Table(f"card-{counted.lower()}-{size}", title, columns, rows, note)
        return without_column(whole, "Change") if was == now else whole

    blocks: list[Block] = ["The scoring card."]
    tables = {key: words for key in new.values if (words := key_of(key).card_table)}
    for key, (title, counted, note) in tables.items():
        guessed = f" The old values are {standing(old, key)}." * (key in old.assumed)
        blocks.append(table(title, counted, old[key], new[key], note + guessed))
    was, now = starts_in(old, size), starts_in(new, size)
    if any(was + now):
        blocks.append(table("Head starts, in points", "Seat", was, now, MEANINGS["seat_1"]))
    always = [key for key in new.values if key_of(key).on_card]
    untold = [key for key in new.changes if key_of(key).section not in ("cards", "end")]
    keys = dict.fromkeys([*always, *untold, *changed_keys(old, new)])
    rows: list[list[Cell]] = [
        [key_of(key).words.capitalize(), value_in_words(old, key), value_in_words(new, key)]
        for key in keys
        if key not in (*tables, HEAD_STARTS)
    ]
    rows.append(["Rounds", str(old.rounds(size)), str(new.rounds(size))])
    columns = dict.fromkeys(["Rule", "Old", "New"], "text")
    blocks.append(Table(f"card-rest-{size}", "Other rules", columns, rows, PERSONS))
    if (expansion := expansion_table(new, f"card-new-{size}")).rows:
        blocks.append(expansion)
    return ForSize(size, blocks)
