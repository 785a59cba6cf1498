"""Scoring a take at the end of a round, and a chest at the end of the game."""

from simulator.engine.cards import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CITY,
    CITY_JOKER,
    COLOUR_OF,
    COLOURS,
    FROM_ANIMALS,
    FROM_BONUS,
    FROM_CITIES,
    FROM_PERSONS,
    FROM_STRAYS,
    KINDS,
    MAX_TABLE,
    NONE,
)
from simulator.engine.chance import fraction
from simulator.engine.state import CHEST_JOKERS, Array, Game, RuleValues
from simulator.engine.turns import IllegalChoice, seats
from simulator.engine.view import view_of
from simulator.native.jit import call, compiled, inlined


@inlined
def decide(game: Game, seat: int, address: int, default: int) -> int:
    """Asks the seat's strategy, where it has a function for this choice, and logs the answer."""
    game.table._mover = seat
    choice: int = call(address, view_of(game.table, game.seats[seat])) if address else default
    game.log[game.logged] = choice
    game.logged += 1
    return choice


@inlined
def score_take(game: Game, seat: int) -> None:
    """Scores what `cash_strays` has left."""
    rules, take = game.table.rules, game.table.takes[seat]
    _award(game, seat, FROM_PERSONS, person_points(take))
    _raise_animals(game, seat)
    _fill_chest(game, seat)
    _award(game, seat, FROM_BONUS, take[BONUS_JOKER] * rules.bonus_joker)


@inlined
def _award(game: Game, seat: int, source: int, points: int) -> None:
    game.points[seat, source] += points
    game.table.scores[seat] += points


@inlined
def cash_strays(game: Game, seat: int) -> None:
    table = game.table
    if not table.rules.stray_card:
        return
    for card in range(ANIMAL_JOKER):
        for _ in range(table.takes[seat, card] * (COLOUR_OF[card] != table.follower_rows[seat])):
            table.stray = card
            cashed = decide(game, seat, game.choices[seat].cash_stray, 1)
            if not 0 <= cashed <= 1:
                raise IllegalChoice
            table.takes[seat, card] -= cashed
            _award(game, seat, FROM_STRAYS, cashed * table.rules.stray_card)
    table.stray = NONE


@inlined
def person_points(cards: Array) -> int:
    number = total = 0
    for colour in range(COLOURS):
        for kind in range(ANIMAL):
            number += cards[colour * KINDS + kind]
            total += cards[colour * KINDS + kind] * (kind + 1)
    return number * total


@inlined
def _raise_animals(game: Game, seat: int) -> None:
    rules, take, herds = game.table.rules, game.table.takes[seat], game.table.herds[seat]
    scoring = animals = 0  # `scoring` has a bit for each herd that scores this round
    for colour in range(COLOURS):
        herds[colour] += take[colour * KINDS + ANIMAL]
        animals += herds[colour]
        scoring |= ((take[colour * KINDS + ANIMAL] > 0) | rules.all_herds_score) << colour
    for _ in range(take[ANIMAL_JOKER]):
        if not animals:
            _award(game, seat, FROM_ANIMALS, rules.lone_animal_joker)
            continue
        best = best_herd(rules, herds, scoring)
        colour = decide(game, seat, game.choices[seat].place_joker, best)
        if not 0 <= colour < COLOURS or not herds[colour]:
            raise IllegalChoice
        herds[colour] += 1
        scoring |= 1 << colour
    points = 0
    for colour in range(COLOURS):
        points += herd_score(rules, herds[colour]) * (scoring >> colour & 1)
    _award(game, seat, FROM_ANIMALS, points)


@inlined
def herd_score(rules: RuleValues, size: int) -> int:
    return int(rules.animals[min(size, MAX_TABLE)])


@inlined
def best_herd(rules: RuleValues, herds: Array, scoring: int) -> int:
    """Where an animal joker adds most points now. Ties go to the larger herd, then by colour."""
    best, best_gain = NONE, 0
    for colour in range(COLOURS):
        size = herds[colour]
        gain = herd_score(rules, size + 1) - herd_score(rules, size) * (scoring >> colour & 1)
        if size and (best == NONE or (gain, size) > (best_gain, herds[best])):
            best, best_gain = colour, gain
    return best


@inlined
def _fill_chest(game: Game, seat: int) -> None:
    table = game.table
    for slot in range(COLOURS + 1):
        cards = table.takes[seat, CITY_JOKER if slot == CHEST_JOKERS else slot * KINDS + CITY]
        game.chests[seat, slot] += cards
        table.chest_sizes[seat] += cards
    for onlooker in seats(table):
        player = game.seats[onlooker]
        for slot in range(COLOURS + 1):
            if player._recall == 1:
                player.chests[seat, slot] = game.chests[seat, slot]
                continue
            card = CITY_JOKER if slot == CHEST_JOKERS else slot * KINDS + CITY
            for _ in range(table.takes[seat, card]):
                player.chests[seat, slot] += fraction(player._stream) < player._recall


@inlined
def open_chest(game: Game, seat: int) -> None:
    chest = game.chests[seat]
    _award(
        game, seat, FROM_CITIES, chest_score(game.table.rules.cities, chest, chest[CHEST_JOKERS])
    )


@compiled
def chest_score(points: Array, cities: Array, jokers: int) -> int:
    """The best split into sets, exactly, for any table of points by set size.

    Picture the sets stacked as columns. A split is then four layers, each no longer than the one
    below, and it is possible just when the lowest j layers have room for the j commonest colours
    (the Gale-Ryser theorem). Jokers fill what room is left.
    """
    a, b, c, d = cities[0], cities[1], cities[2], cities[3]
    total = a + b + c + d + jokers
    commonest = max(a, b, c, d)
    two_commonest = max(a + b, a + c, a + d, b + c, b + d, c + d)
    three_commonest = a + b + c + d - min(a, b, c, d)
    best = 0
    for fourth in range(min(total // 4, total - three_commonest) + 1):
        for third in range(fourth, min((total - fourth) // 3, total - fourth - two_commonest) + 1):
            rest = total - fourth - third
            longest_second = min(rest // 2, rest - commonest)
            if longest_second < third:
                continue
            # The score is linear in the second layer's length, so one of its ends is best.
            for second in (third, longest_second):
                score = (rest - 2 * second) * points[1] + (second - third) * points[2]
                best = max(best, score + (third - fourth) * points[3] + fourth * points[4])
    return best
