"""What one more card is worth, measured by giving it to a player."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.answer import Block, Chart, Heading, Table
from reports.method.statistics import Estimate, per_player_score, score, share
from reports.method.study import Study
from reports.questions.paths import Part
from reports.words import listing, span, with_players
from simulator.engine.cards import ANIMAL, CITY, NONE
from simulator.matches.match import Gift

KINDS = {"animal": ANIMAL, "city": CITY}
MAX_ROUNDS_SHOWN = 10


class Worth(NamedTuple):
    points: Estimate
    share: Estimate


def card_worth(study: Study) -> Part:
    longest = max(study.rules.rounds(size) for size in study.sizes)
    step = -(-longest // MAX_ROUNDS_SHOWN)
    by_round, any_colour, fitting = {}, {}, {}
    for size in study.sizes:
        rounds = range(0, study.rules.rounds(size), step)
        for name, kind in KINDS.items():
            by_round[size, name] = _worth(study, size, [Gift(kind, each) for each in rounds], 1 / 5)
            gifts = [Gift(kind, NONE, fits) for fits in (False, True)]
            any_colour[size, name], fitting[size, name] = _worth(study, size, gifts, 1 / 2)

    def points(worths: dict[tuple[int, str], Worth], name: str) -> str:
        return span((worths[size, name].points.value for size in study.sizes), digits=0)

    def chart(field: str, unit: str, y_label: str) -> Chart:
        panels = {
            f"{size} players": {
                name: [getattr(w, field) for w in by_round[size, name]] for name in KINDS
            }
            for size in study.sizes
        }
        title = _comparison(
            {n: [getattr(any_colour[n, k], field) for k in KINDS] for n in study.sizes}, field
        )
        rounds = range(1, longest + 1, step)
        return Chart(
            f"card-{field}", title, rounds, panels, unit, "Round of the gift", y_label, "lines"
        )

    headline = (
        f"One more animal card adds {points(any_colour, 'animal')} points to a final score, and one "
        f"more city card {points(any_colour, 'city')}."
    )
    table = Table(
        "card-worth",
        "The worth of one more card, given in a random round",
        {
            **{"Players": "count", "Card": "text"},
            **{"Any colour: final points": "number", "Any colour: win share": "difference"},
            **{"Best colour: final points": "number", "Best colour: win share": "difference"},
        },
        [[*key, *any_colour[key], *fitting[key]] for key in any_colour],
        "The best colour is that of the largest herd, or the one that the chest has least of.",
    )
    advice = (
        f"At the table: count an animal as {points(any_colour, 'animal')} points, or "
        f"{points(fitting, 'animal')} if it joins your largest herd, and a city as "
        f"{points(any_colour, 'city')}, or {points(fitting, 'city')} if you are short of its colour. "
        + " ".join(_trend(name, [by_round[size, name] for size in study.sizes]) for name in KINDS)
    )
    blocks: list[Block] = [
        Heading("What one more card is worth"),
        "The deck need not hold as many cities as animals, so the duel does not say which card to "
        "prefer. Here one all-round player gets an extra card in a take, from outside the deck.",
        chart("points", "number", "Final points gained"),
        chart("share", "difference", "Win share gained (points)"),
        table,
        advice,
    ]
    details = {
        size: {
            f"{name}_card_{field}": getattr(any_colour[size, name], field)
            for name in KINDS
            for field in Worth._fields
        }
        for size in study.sizes
    }
    return Part(headline, blocks, details)


def _worth(study: Study, size: int, gifts: Sequence[Gift], weight: float) -> list[Worth]:
    usual = per_player_score(study.mirror(size), size)
    lineup = [study.player("balanced", size)] * size
    tallies = study.play([study.match(lineup, gift=gift) for gift in gifts], weight)
    return [Worth(score(each, 0).minus(usual), share(each, 0).plus(-1 / size)) for each in tallies]


def _comparison(pairs: dict[int, list[Estimate]], field: str) -> str:
    what = "points" if field == "points" else "wins"
    signs = {size: animal.minus(city).sign for size, (animal, city) in pairs.items()}
    claims = [
        f"{better} brings more {what} than {worse}"
        + f" {with_players(sizes)}" * (len(sizes) < len(signs))
        for sign, better, worse in ((1, "an animal", "a city"), (-1, "a city", "an animal"))
        if (sizes := [size for size in signs if signs[size] == sign])
    ]
    return f"Card for card, {listing(claims) if claims else f'neither clearly brings more {what}'}"


def _trend(name: str, by_size: Sequence[Sequence[Worth]]) -> str:
    falls = [worths[0].points.minus(worths[-1].points) for worths in by_size]
    card, signs = "An animal" if name == "animal" else "A city", {each.sign for each in falls}
    if signs == {1} or signs == {-1}:
        way = "more" if signs == {1} else "less"
        gap = span((abs(each.value) for each in falls), digits=0)
        return f"{card} is worth {gap} points {way} at the start of the game than at its end."
    return f"{card} shows no steady difference between the start of the game and its end."
