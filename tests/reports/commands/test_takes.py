"""`--rows takes`."""

import re
from collections import Counter

import pandas as pd
import pytest

import cardcassonne
from tests.support import typed

HOUSE = {"scoring.catch_up": 5, "deal.head_starts": [[], [4, 2], [], []]}


def test_each_row_tells_what_the_record_tells():
    lineup, rules = ["balanced", "random", "greedy"], {"rules": "full", "set": HOUSE}
    cardcassonne.run(lineup, games=610, export="takes.parquet", rows="takes", **rules)
    takes = pd.read_parquet("takes.parquet").set_index(["game", "round", "seat"])
    assert len(takes) == len(set(takes.index)) == 610 * 8 * 3
    for record in cardcassonne.replay(lineup, game=598, count=4, **rules):
        for seat, position in enumerate(record["lineup"]):
            kept = Counter()
            for number, played in enumerate(record["rounds"]):
                take, row = played["takes"][seat], takes.loc[record["game"], number, seat]
                claims = [move.get("follower") for move in played["moves"] if move["seat"] == seat]
                assert (claims[row["turn"]], row["player"]) == (row["row"], lineup[position])
                assert row[list(take["points"])].to_dict() == take["points"]
                kinds = Counter(re.sub("^(yellow|red|green|blue)-", "", c) for c in take["cards"])
                listed = row.filter(like="cards_").items()
                assert {name[6:].replace("_", "-"): n for name, n in listed if n} == kinds
                kept += Counter(take["cards"]) - Counter(take["cashed"])
                kept += Counter(f"{colour}-animal" for colour in take["jokers_to"])
                wanted = [kept[card] for card in ("red-animal", "blue-city", "city-joker")]
                assert row[["herd_red", "chest_blue", "chest_joker"]].tolist() == wanted
                assert row["final_score"] == record["totals"][seat]
                assert (row["win_share"] > 0) == (row["final_score"] == max(record["totals"]))


def test_the_command_writes_a_row_for_each_take():
    typed("run random random random --games 5 --export takes.csv --rows Takes --no-report")
    assert len(pd.read_csv("takes.csv")) == 5 * 3 * 8


@pytest.mark.parametrize(
    ("options", "named"),
    [("--rows takes", "Add --export"), ("--export a.csv --rows take", "takes")],
)
def test_rows_are_checked(options, named):
    with pytest.raises(cardcassonne.InputError, match=named):
        typed(f"run random random {options}")
