"""A game record, told move by move."""

from collections.abc import Iterator

from simulator.game.records import Record, seated_in


def account(record: Record) -> str:
    return "\n".join(_lines(record, seated_in(record)))


def _lines(record: Record, seated: list[str]) -> Iterator[str]:
    names = [name.ljust(max(map(len, seated))) for name in seated]
    yield f"Game {record['game']}. In seat order: {', '.join(seated)}."
    yield "Opening rows"
    for row in dict.fromkeys(each["row"] for each in record["opening"]):
        cards = [each["card"] for each in record["opening"] if each["row"] == row]
        yield f"  {row}: {_cards(cards)}"
    totals = [0] * len(names)
    for number, played in enumerate(record["rounds"], 1):
        yield f"\nRound {number}: {seated[played['dealer']]} deals"
        for name, hand in zip(names, played["hands"], strict=True):
            yield f"  {name}  holds {_cards(hand)}"
        yield ""
        for move in played["moves"]:
            yield f"  {names[move['seat']]}  {_move(move)}"
        yield ""
        for seat, take in enumerate(played["takes"]):
            totals[seat] += sum(take["points"].values())
            yield f"  {names[seat]}  takes {_cards(take['cards'])}"
            yield f"  {' ' * len(names[seat])}  {_scoring(take)}; now on {totals[seat]}"
    if "totals" in record:
        yield "\nThe chests are opened"
        for name, cities, total in zip(names, record["cities"], record["totals"], strict=True):
            wins = ", and wins" * (total == max(record["totals"]))
            yield f"  {name}  adds {cities} from cities, ends on {total}{wins}"
    yield ""


def _cards(cards: list[str]) -> str:
    return ", ".join(cards) or "nothing"


def _move(move: Record) -> str:
    if "follower" in move:
        return f"places the follower in the {move['follower']} row"
    return f"plays {move['card']}{' face down' * (move['face'] == 'down')} in the {move['row']} row"


def _scoring(take: Record) -> str:
    points = [f"{value} from {source}" for source, value in take["points"].items() if value]
    steps = [f"cashes {card}" for card in take["cashed"]]
    steps += [f"adds a joker to the {colour} herd" for colour in take["jokers_to"]]
    return "; ".join([*steps, f"scores {_cards(points)}"])
