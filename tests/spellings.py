"""Rules that can be written in several ways, which give every game the same final scores."""

from cardcassonne import (
    ANIMAL,
    BONUS_JOKER,
    CITY,
    CITY_JOKER,
    COLOURS,
    Parameter,
    card_of,
    end_rule,
    house_rule,
)
from simulator.engine.new_cards import count_kind
from simulator.engine.points import chest_score
from simulator.rules.keys import PLUGIN_RULES
from simulator.rules.rule_set import BASIC

CITIES, ANIMALS, HERDS, DRAGONS, MARKETS, SETS, MOST_CITIES = range(7)
_PARAMETERS = {"what": Parameter(0, 0, 6, whole=True), "points": Parameter(0, -99, 99, whole=True)}


@house_rule(**_PARAMETERS)
def when_taken(view, take):
    cities, animals, herds = take[CITY_JOKER], 0, 0
    for colour in range(COLOURS):
        cities += take[card_of(colour, CITY)]
        animals += take[card_of(colour, ANIMAL)]
        herds += min(take[card_of(colour, ANIMAL)], 1)
    markets = count_kind(take, 0) * cities if view.params.what == MARKETS else 0
    counts = (cities, animals, herds, take[BONUS_JOKER], markets)
    return int(view.params.points * counts[int(view.params.what)])


@end_rule(**_PARAMETERS)
def at_the_end(view):
    cities, chest, what = view.chest_sizes[view.seat], view.chests[view.seat], view.params.what
    if what == MOST_CITIES:
        leaders = (view.chest_sizes == cities).sum()
        return int(view.params.points) // leaders if 0 < cities == view.chest_sizes.max() else 0
    if what == SETS:
        return int(view.params.points) * chest_score(view.rules.cities, chest, chest[COLOURS])
    return int(view.params.points) * (cities if what == CITIES else view.herds[view.seat].sum())


def spellings(what, points):
    """By the way it is written, the rules under which so many points are paid for something."""
    house, end = (
        {PLUGIN_RULES: f"{rule.name}:what={what},points={points}"}
        for rule in (when_taken, at_the_end)
    )
    cities, herds = BASIC["scoring.cities"], BASIC["scoring.animals"]
    beasts = {"cards.new.per_colour": 9, "cards.new.animals": 1, "cards.new.points": points}
    dragons = {"cards.new.colourless": 2, "cards.new.points": 10 + points}
    no_jokers = {"deck.animal_jokers": 0}  # a lone one is taken, but never reaches a herd
    common, ways = {
        CITIES: ({}, {
            "table": {"scoring.cities": [it + points * n for n, it in enumerate(cities, 1)]},
            "house rule": house,
            "end rule": end,
        }),
        SETS: ({}, {
            "table": {"scoring.cities": [it + points * it for it in cities]}, "end rule": end,
        }),
        MOST_CITIES: ({}, {"table": {"end.most_cities": [points]}, "end rule": end}),
        ANIMALS: (no_jokers, {
            "house rule": house, "end rule": end, "new card": {"deck.animals": 0} | beasts,
        }),
        HERDS: (no_jokers, {
            "table": {"scoring.animals": [it + points for it in herds]}, "house rule": house,
        }),
        DRAGONS: ({}, {
            "table": {"scoring.bonus_joker": 10 + points},
            "house rule": house,
            "new card": {"deck.bonus_jokers": 0} | dragons,
        }),
        MARKETS: ({"cards.new.colourless": 6}, {
            "new card": {"cards.new.per.city": points}, "house rule": house,
        }),
    }[what]  # fmt: skip
    known = BASIC.changed({PLUGIN_RULES: [when_taken, at_the_end]})
    return {way: known.changed({PLUGIN_RULES: []} | common | it) for way, it in ways.items()}
