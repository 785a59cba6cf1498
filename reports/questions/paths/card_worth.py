"""What one more card is worth, measured by giving it to a player."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.answer import Block, Chart, Heading, Table
from reports.method.study import Study
from reports.questions.paths import PATHS, Part
from reports.words import figure, listing, plural, span, with_players
from simulator.engine.cards import ANIMAL, CITY, COLOURS, NONE
from simulator.matches.match import Gift
from simulator.statistics import Estimate, per_player_score, score, share, weighted

KINDS = {"animal": ANIMAL, "city": CITY}
MAX_ROUNDS_SHOWN = 10


class Worth(NamedTuple):
    points: Estimate
    share: Estimate


class Worths(NamedTuple):
    """Of one kind of card, at one table size."""

    by_round: list[Worth]
    any_colour: Worth
    best_colour: Worth


Measured = dict[int, dict[str, Worths]]  # by table size, then by kind of card


def card_worth(study: Study) -> Part:
    longest = max(study.rules.rounds(size) for size in study.sizes)
    rounds = range(0, longest, -(-longest // MAX_ROUNDS_SHOWN))
    worths = {
        size: {name: _measure(study, size, kind, rounds) for name, kind in KINDS.items()}
        for size in study.sizes
    }
    animal, city = (
        _adds([each[name].any_colour.points for each in worths.values()]) for name in KINDS
    )
    headline = (
        f"Card for card, one more animal {animal} to a final score, and one more city {city}."
    )
    animals, cities = (COLOURS * study.rules[f"deck.{path}"] for path in PATHS)
    blocks: list[Block] = [
        Heading("What one more card is worth"),
        f"The duel weighs whole paths, of {animals} animals and {cities} cities, so it does not "
        "say which card to prefer. Here one all-round player gets an extra card in a take, from "
        "outside the deck.",
        _chart(worths, rounds, "points", "number", "Final points gained"),
        _chart(worths, rounds, "share", "difference", "Win share gained (points)"),
        _table(worths),
        Heading("Advice for the table"),
        *(_advice(size, **each) for size, each in worths.items()),
        " ".join(_trend(name, [each[name].by_round for each in worths.values()]) for name in KINDS),
    ]
    details = {
        size: {
            f"{name}_card_{field}": value
            for name in KINDS
            for field, value in each[name].any_colour._asdict().items()
        }
        for size, each in worths.items()
    }
    return Part(headline, blocks, details)


def _adds(points: Sequence[Estimate]) -> str:
    if not any(each.sign > 0 for each in points):
        return "adds nothing clear"
    return f"adds {plural(span((max(each.value, 0) for each in points), digits=0), 'point')}"


def _measure(study: Study, size: int, kind: int, rounds: range) -> Worths:
    by_round = [Gift(kind, each) for each in rounds if each < study.rules.rounds(size)]
    by_colour = [Gift(kind, NONE, fits) for fits in (False, True)]
    return Worths(_worth(study, size, by_round, 1 / 5), *_worth(study, size, by_colour, 1 / 2))


def _worth(study: Study, size: int, gifts: Sequence[Gift], weight: float) -> list[Worth]:
    usual = per_player_score(study.mirror(size))
    lineup = [study.player("balanced", size)] * size
    tallies = study.play([study.match(lineup, gift=gift) for gift in gifts], weight)
    return [Worth(score(each, 0).minus(usual), share(each, 0).plus(-1 / size)) for each in tallies]


def _chart(worths: Measured, rounds: range, field: str, unit: str, y_label: str) -> Chart:
    panels = {
        f"{size} players": {k: [getattr(w, field) for w in each[k].by_round] for k in KINDS}
        for size, each in worths.items()
    }
    title, numbers = _comparison(worths, field), [each + 1 for each in rounds]
    return Chart(f"card-{field}", title, numbers, panels, unit, "Round", y_label, "lines", 0)


def _comparison(worths: Measured, field: str) -> str:
    what, signs = "points" if field == "points" else "wins", {}
    for size, each in worths.items():
        animal, city = (getattr(each[name].any_colour, field) for name in KINDS)
        signs[size] = animal.minus(city).sign
    claims = [
        f"{better} brings more {what} than {worse}"
        + f" {with_players(sizes)}" * (len(sizes) < len(signs))
        for sign, better, worse in ((1, "an animal", "a city"), (-1, "a city", "an animal"))
        if (sizes := [size for size in signs if signs[size] == sign])
    ]
    return f"Card for card, {listing(claims) if claims else f'neither clearly brings more {what}'}"


def _table(worths: Measured) -> Table:
    return Table(
        "card-worth",
        "The worth of one more card, given in a random round",
        {"Players": "count", "Card": "text"}
        | {"Any colour: final points": "number", "Any colour: win share": "difference"}
        | {"Best colour: final points": "number", "Best colour: win share": "difference"},
        [
            [size, name, *each.any_colour, *each.best_colour]
            for size, kinds in worths.items()
            for name, each in kinds.items()
        ],
        "The best colour is that of the largest herd, or the one that the chest has least of.",
    )


def _advice(size: int, animal: Worths, city: Worths) -> str:
    def points(worth: Worth) -> str:
        return figure(worth.points.value, "count")

    estimates = (animal.any_colour.points, city.any_colour.points)
    if any(each.half_width > max(each.value / 2, 2) for each in estimates):
        return f"With {size} players, more games are needed to say what a card is worth."
    return (
        f"With {size} players, count an animal as {points(animal.any_colour)} points, or "
        f"{points(animal.best_colour)} if it joins your largest herd. Count a city as "
        f"{points(city.any_colour)}, or {points(city.best_colour)} if you are short of its colour."
    )


def _trend(name: str, by_size: Sequence[Sequence[Worth]]) -> str:
    falls = [worths[0].points.minus(worths[-1].points) for worths in by_size]
    fall = weighted(falls, [1 / len(falls)] * len(falls))
    card = "An animal" if name == "animal" else "A city"
    if not fall.sign:
        return f"{card} is not clearly worth more in the first round than in the last."
    return (
        f"{card} is worth on average {figure(abs(fall.value))} points "
        f"{'more' if fall.sign > 0 else 'less'} in the first round than in the last."
    )
