"""The rules in plain, slow Python: the engine's oracle. It shares no code with the engine."""

import copy
import functools
import itertools

COLOURS = ["yellow", "red", "green", "blue"]
KINDS = ["1", "2", "3", "animal", "city"]
JOKERS = ["animal-joker", "city-joker", "bonus-joker"]
ORDER = [f"{colour}-{kind}" for colour in COLOURS for kind in KINDS] + JOKERS


def new_kinds(rules):
    return kinds_among(tuple(rules.values))


@functools.cache
def kinds_among(keys):
    return sorted({key.split(".")[1] for key in keys if key.startswith("cards.")})


def order(rules):
    """Every card, in the order of its moves. The follower comes between the printed and the new."""
    cards = [*ORDER, "follower"]
    for kind in new_kinds(rules):
        coloured = rules[f"cards.{kind}.per_colour"] is not None
        cards += [f"{name}-{kind}" for name in COLOURS] if coloured else [kind]
    return cards


def full_deck(rules):
    counts = [*rules["deck.persons"], rules["deck.animals"], rules["deck.cities"]] * 4
    counts += [rules[f"deck.{joker.replace('-', '_')}s"] for joker in JOKERS]
    deck = [card for card, count in zip(ORDER, counts, strict=True) for _ in range(count)]
    for card in order(rules)[len(ORDER) + 1 :]:
        deck += [card] * effect(rules, card, "per_colour" if colour(card) else "colourless")
    return deck


def colour(card):
    first = card.split("-")[0]
    return first if first in COLOURS else None


def kind_of(card):
    return None if card in ORDER else card.split("-")[-1]


def effect(rules, card, key):
    return rules[f"cards.{kind_of(card)}.{key}"] if kind_of(card) else 0


def person(rules, card):
    return int(card[-1]) if card in ORDER and card[-1].isdigit() else effect(rules, card, "person")


def words_for(rules, card):
    """Those under which `per` counts it."""
    fits = {
        "card": True,
        "person": person(rules, card),
        "animal": (card in ORDER and "animal" in card) or effect(rules, card, "animals"),
        "city": card in ORDER and "city" in card,
        kind_of(card): kind_of(card),
    }
    return [word for word in fits if fits[word]]


def score_new_cards(rules, cards):
    points = 0
    for place, card in enumerate(cards):
        if kind_of(card):
            points += effect(rules, card, "points")
            for other in cards[:place] + cards[place + 1 :]:
                points += sum(effect(rules, card, f"per.{w}") for w in words_for(rules, other))
    return points


def majority(table, counts):
    """Points by seat."""
    ranked = sorted((count for count in counts if count), reverse=True)
    prizes = [*table, *[0] * len(counts)]
    places = [[prizes[place] for place, n in enumerate(ranked) if n == count] for count in counts]
    return [sum(shared) // len(shared) if shared else 0 for shared in places]


def score_end(rules, players, end_rule):
    """Besides the chests. Empty under rules without end scoring."""
    tables = []  # each a source, and points by seat
    for kind in new_kinds(rules):
        counts = [sum(kind_of(card) == kind for card in each.kept) for each in players]
        if sets := rules[f"cards.{kind}.sets"]:
            tables.append(("new_cards", [entry(sets, count) for count in counts]))
        if prizes := rules[f"cards.{kind}.majority"]:
            tables.append(("new_cards", majority(prizes, counts)))
    for key, count in {
        "end.largest_herd": lambda player: max(player.herds.values()),
        "end.most_animals": lambda player: sum(player.herds.values()),
        "end.most_cities": lambda player: len(player.chest),
    }.items():
        if rules[key]:
            tables.append(("house", majority(rules[key], list(map(count, players)))))
    if end_rule:
        tables.append(("house", [end_rule(players, seat) for seat in range(len(players))]))
    return tables and [
        {
            source: sum(points[seat] for each, points in tables if each == source)
            for source in ("new_cards", "house")
        }
        for seat in range(len(players))
    ]


def entry(table, size):
    return table[min(size, len(table)) - 1] if size else 0


def best_split(table, cities, jokers):
    """Tries every way to split a chest into sets."""
    return _best_split(tuple(table), tuple(sorted(cities)), jokers)


@functools.lru_cache(100_000)
def _best_split(table, cities, jokers):
    scores = []
    for used in itertools.product(*[range(min(count, 1) + 1) for count in cities]):
        rest = tuple(sorted(count - one for count, one in zip(cities, used, strict=True)))
        for wild in range(not any(used), min(jokers, 4 - sum(used)) + 1):
            scores.append(entry(table, sum(used) + wild) + _best_split(table, rest, jokers - wild))
    return max(scores, default=0)


class Player:
    def __init__(self):
        self.herds, self.chest, self.score = dict.fromkeys(COLOURS, 0), [], 0
        self.kept = []

    def __deepcopy__(self, _):
        twin = copy.copy(self)
        twin.herds, twin.chest, twin.kept = dict(self.herds), self.chest[:], self.kept[:]
        return twin


def default_herd(rules, herds, scoring):
    def gain(name):
        table = rules["scoring.animals"]
        now = entry(table, herds[name]) if name in scoring else 0
        return entry(table, herds[name] + 1) - now, herds[name]

    return max((name for name in COLOURS if herds[name]), key=gain)


def score_persons(rules, values):
    times = min(len(values), rules["scoring.person_multiplier"] or len(values))
    points = sum(values) * times
    return min(points, rules["scoring.person_cap"] or points)


def score_take(rules, player, row, cards, cashed=None, jokers_to=None, house=lambda kept: 0):
    """Scores a take. Choices that are not given follow the defaults."""
    strays = [
        card for card in cards if rules["scoring.stray_card"] and colour(card) not in (row, None)
    ]
    cashed = sorted(strays, key=order(rules).index) if cashed is None else cashed
    kept = list(cards)
    for card in cashed:
        strays.remove(card)
        kept.remove(card)
    values = [person(rules, card) for card in kept if person(rules, card)]
    scoring = set(COLOURS) if rules["scoring.herds"] == "all" else set()
    for card in kept:
        if added := card.endswith("-animal") or effect(rules, card, "animals"):
            player.herds[colour(card)] += added
            scoring.add(colour(card))
    animals, joined = 0, []
    for index in range(kept.count("animal-joker")):
        if not any(player.herds.values()):
            animals += rules["scoring.lone_animal_joker"]
            continue
        herd = jokers_to[index] if jokers_to else default_herd(rules, player.herds, scoring)
        assert player.herds[herd]
        player.herds[herd] += 1
        scoring.add(herd)
        joined.append(herd)
    animals += sum(entry(rules["scoring.animals"], player.herds[herd]) for herd in scoring)
    player.chest += [card for card in kept if card in ORDER and "city" in card]
    player.kept += [c for c in kept if effect(rules, c, "sets") or effect(rules, c, "majority")]
    points = {
        "persons": score_persons(rules, values),
        "animals": animals,
        "bonus": kept.count("bonus-joker") * rules["scoring.bonus_joker"],
        "strays": len(cashed) * rules["scoring.stray_card"],
        "house": house(kept),
    }
    if new_kinds(rules):
        points["new_cards"] = score_new_cards(rules, kept)
    player.score += sum(points.values())
    return {"cards": cards, "cashed": cashed, "jokers_to": joined, "points": points}


def remembered(rules, chest, recall):
    """What a player with a perfect memory, or with none, knows of a chest."""
    return chest if recall or rules["play.open_chests"] else []


def legal_moves(rules, seat, hand, played, has_follower):
    face = "down" if played < rules["play.face_down"] else "up"
    moves = [
        {"seat": seat, "card": card, "row": row, "face": face}
        for card in set(hand)
        for row in COLOURS
        if face == "down" or colour(card) in (row, None)
    ]
    moves += [{"seat": seat, "follower": row} for row in COLOURS if has_follower]
    cards = order(rules)
    return sorted(moves, key=lambda move: cards.index(move.get("card", "follower")))


def next_dealer(rules, dealer, last_follower, scores):
    in_order = [(dealer + 1 + place) % len(scores) for place in range(len(scores))]
    return {
        "last follower": last_follower,
        "rotate": in_order[0],
        "lowest score": min(in_order, key=scores.__getitem__),
        "highest score": max(in_order, key=scores.__getitem__),
    }[rules["deal.dealer"]]


def catch_up(rules, players, takes):
    scores = [player.score for player in players]
    for player, take in zip(players, takes, strict=True):
        if player.score == min(scores) and len(set(scores)) > 1:
            player.score += rules["scoring.catch_up"]
            take["points"]["house"] += rules["scoring.catch_up"]


def play(
    rules,
    size,
    opening,
    pile,
    choose,
    scoring_choices=lambda round_, seat: {},
    house_rule=lambda players, seat, row, cards: 0,
    end_rule=None,
):
    """Plays a whole game, and returns its record. `choose` picks from a list of legal moves.

    A head start counts with the first round's take, and a catch-up with that of its round.
    """
    players, dealer, hand_size = (
        [Player() for _ in range(size)],
        size - 1,
        rules["deal.hands"][size - 2],
    )
    rows = {row: [each["card"] for each in opening if each["row"] == row] for row in COLOURS}
    pile, rounds = list(pile), []
    head_starts = [*rules["deal.head_starts"][size - 2], *[0] * size][:size]
    for player, points in zip(players, head_starts, strict=True):
        player.score = points

    def goes_on():
        return len(pile) >= size * hand_size and not 0 < rules["deal.rounds"] <= len(rounds)

    while goes_on():
        dealt = [[pile.pop(0) for _ in range(hand_size)] for _ in players]
        hands, claims, moves = [list(hand) for hand in dealt], {}, []
        for turn in range(size * (hand_size + 1)):
            seat = (dealer + 1 + turn) % size
            played = hand_size - len(hands[seat])
            moves.append(
                move := choose(legal_moves(rules, seat, hands[seat], played, seat not in claims))
            )
            if row := move.get("follower"):
                claims[seat], rows[row] = (row, rows[row]), []
            else:
                hands[seat].remove(move["card"])
                rows[move["row"]].append(move["card"])
        unscored, takes = copy.deepcopy(players), []
        for seat, player in enumerate(players):
            house = functools.partial(house_rule, unscored, seat, claims[seat][0])
            choices = scoring_choices(len(rounds), seat)
            takes.append(score_take(rules, player, *claims[seat], **choices, house=house))
            takes[seat]["points"]["house"] += 0 if rounds else head_starts[seat]
        rounds.append({"dealer": dealer, "hands": dealt, "moves": moves, "takes": takes})
        if goes_on():
            catch_up(rules, players, takes)
        dealer = next_dealer(rules, dealer, list(claims)[-1], [each.score for each in players])
        if rules["play.clear_rows"]:
            rows = {row: [] for row in COLOURS}
    cities = [
        best_split(
            rules["scoring.cities"],
            [player.chest.count(f"{name}-city") for name in COLOURS],
            player.chest.count("city-joker"),
        )
        for player in players
    ]
    totals = [player.score + points for player, points in zip(players, cities, strict=True)]
    record = {"opening": opening, "rounds": rounds, "cities": cities, "totals": totals}
    if end := score_end(rules, players, end_rule):
        totals = [total + sum(each.values()) for total, each in zip(totals, end, strict=True)]
        record |= {"end": end, "totals": totals}
    return record


def random_game(rules, size, chance):
    deck = full_deck(rules)
    chance.shuffle(deck)
    count = rules["deal.opening"]
    opening = [
        {"card": card, "row": colour(card) or chance.choice(COLOURS)} for card in deck[:count]
    ]
    return play(rules, size, opening, deck[count:], chance.choice)
