"""The rules in force as a table, and what a reader must know about them."""

from reports.answer import Table
from reports.words import listing
from simulator.rules import ASSUMED, KEYS, Rules, written

READINGS = (
    "Also assumed: a joker among the opening cards goes to a random row; a take may be empty; all "
    "takes are shown; unclaimed face-down cards stay down unless play.reveal_leftovers; the owner "
    "picks an animal joker's herd, and a lone one is discarded; a herd longer than the table scores "
    "its last entry; a chest is split in the way that scores most, and a set may be all jokers; "
    "tied players share the win."
)


def card(rules: Rules) -> Table:
    rows = [
        [
            key,
            written(value),
            KEYS[key].about,
            ASSUMED[key] if key in rules.assumed else "chosen" * (key in rules.own),
        ]
        for key, value in rules.values.items()
    ]
    columns = dict.fromkeys(["Rule", "Value", "Meaning", "Standing"], "text")
    return Table("rules", f"The rules: {rules.name}", columns, rows, READINGS)


def caveat(rules: Rules) -> str:
    tables = [key.split(".")[1] for key in rules.assumed]
    if not tables:
        return "Both scoring tables were set or confirmed by you."
    return f"Most of the scoring table for {listing(tables)} is assumed, not taken from the box."
