"""Scoring a take, in the rulebook's order."""

from simulator.engine.cards import (
    ANIMAL_JOKER,
    COLOURS,
    FROM_ANIMALS,
    FROM_BONUS,
    FROM_HOUSE,
    FROM_NEW_CARDS,
    FROM_PERSONS,
    FROM_STRAYS,
    NONE,
)
from simulator.engine.new_cards import count_kind, new_card_points
from simulator.engine.points import (
    bonus_points,
    chest_card,
    has_a_herd,
    herds_points,
    house_points,
    is_stray,
    join_herds,
    person_points,
)
from simulator.engine.rng import fraction
from simulator.engine.state import CHEST_JOKERS, GameState, Table
from simulator.engine.turns import IllegalChoice, seats
from simulator.native.bits import bit
from simulator.native.jit import compiled, inlined


@inlined
def award(game: GameState, seat: int, source: int, points: int) -> None:
    game.table._points[seat, source] += points
    game.table.scores[seat] += points


@compiled
def note_unscored(game: GameState) -> None:
    """Rules from plug-ins see the table as it stood before the scoring began."""
    game.unscored = game.table
    for seat in seats(game.table):
        for slot in range(COLOURS + 1):
            game.unscored_chests[seat, slot] = game.chests[seat, slot]


@inlined
def find_stray(table: Table, seat: int) -> None:
    """Moves `table.stray` on to the next kind of stray in the take, or to NONE."""
    after, table.stray = table.stray, NONE
    if not table.rules.stray_card:
        return
    for card in range(after + 1, table.rules._width):
        if table.takes[seat, card] and is_stray(table.rules, card, table.follower_rows[seat]):
            table.stray, table._choices_left = card, table.takes[seat, card]
            return


@inlined
def settle_stray(game: GameState, seat: int, cashed: int) -> None:
    """The owner cashes it for points, or keeps it as an ordinary card."""
    table = game.table
    if not 0 <= cashed <= 1:
        raise IllegalChoice
    if cashed:
        table.takes[seat, table.stray] -= 1
        award(game, seat, FROM_STRAYS, table.rules.stray_card)
    table._choices_left -= 1


@inlined
def score_persons(game: GameState, seat: int) -> None:
    award(game, seat, FROM_PERSONS, person_points(game.table.rules, game.table.takes[seat]))


@inlined
def score_house_rules(game: GameState, seat: int) -> None:
    table = game.table
    if table.rules.house_rules:
        row, take = table.follower_rows[seat], table.takes[seat]
        points = house_points(game.unscored, seat, row, take, game.unscored_chests)
        award(game, seat, FROM_HOUSE, points)


@inlined
def raise_animals(game: GameState, seat: int) -> None:
    """Animals join their herds. Jokers wait to join one, or score alone if there is none."""
    table, take, herds = game.table, game.table.takes[seat], game.table.herds[seat]
    table._scoring_herds = join_herds(table.rules, take, herds)
    table._choices_left = take[ANIMAL_JOKER] if has_a_herd(herds) else 0
    lone_jokers = take[ANIMAL_JOKER] - table._choices_left
    award(game, seat, FROM_ANIMALS, lone_jokers * table.rules.lone_animal_joker)


@inlined
def place_joker(table: Table, seat: int, colour: int) -> None:
    if not 0 <= colour < COLOURS or not table.herds[seat, colour]:
        raise IllegalChoice
    table.herds[seat, colour] += 1
    table._scoring_herds |= bit(colour)
    table._choices_left -= 1


@inlined
def score_herds(game: GameState, seat: int) -> None:
    table = game.table
    points = herds_points(table.rules, table.herds[seat], table._scoring_herds)
    award(game, seat, FROM_ANIMALS, points)


@inlined
def fill_chest(game: GameState, seat: int) -> None:
    """Cities go into the chest. Each onlooker remembers each card as well as their recall lets."""
    table = game.table
    for slot in range(COLOURS + 1):
        cards = table.takes[seat, chest_card(slot)]
        game.chests[seat, slot] += cards
        table.chest_sizes[seat] += cards
    chest = game.chests[seat]
    counts = (chest[0], chest[1], chest[2], chest[3], chest[CHEST_JOKERS])  # read once, for all
    for onlooker in seats(table):
        player = game.seats[onlooker]
        if player._recall == 1 or table.rules.open_chests:
            for slot in range(COLOURS + 1):
                player.chests[seat, slot] = counts[slot]
            continue
        for slot in range(COLOURS + 1):
            for _ in range(table.takes[seat, chest_card(slot)]):
                player.chests[seat, slot] += fraction(player._stream) < player._recall


@inlined
def score_bonus(game: GameState, seat: int) -> None:
    award(game, seat, FROM_BONUS, bonus_points(game.table.rules, game.table.takes[seat]))


@inlined
def score_new_cards(game: GameState, seat: int) -> None:
    """Besides what they scored as persons and animals. Those that count at the end are kept."""
    table, rules, take = game.table, game.table.rules, game.table.takes[seat]
    if rules.cards.kinds:
        award(game, seat, FROM_NEW_CARDS, new_card_points(table, take))
    for kind in range(rules.cards.kinds):
        table.kept[seat, kind] += count_kind(take, kind) * rules.cards.stays[kind]
