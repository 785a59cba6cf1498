"""What cards and rows are worth to `balanced`, and to its rivals, in final points.

Herds and chests change only between rounds, so the worth of each card is planned once a round and
kept in `view.memory`. Slots below 32 are left to plug-ins that build on `balanced`.
"""

from simulator.toolkit import (
    ANIMAL,
    ANIMAL_JOKER,
    BONUS_JOKER,
    CARDS,
    CITY,
    CITY_JOKER,
    COLOURS,
    NONE,
    ROWS,
    View,
    card_of,
    colour_of,
    herd_points,
    laid_card,
    laid_count,
    person_value,
    unseen,
)

PLANNED, UNIT, HIDDEN_PERSONS, HIDDEN_VALUE = range(32, 36)
# For each side, by card: the worth of the first such card in a take, then of a further one.
HIDDEN, FURTHER = CARDS, CARDS + 1
MINE, THEIRS = 36, 36 + 2 * FURTHER
# By row: its persons and their summed values, and its worth to me and to a rival.
PERSONS, VALUES, TO_ME, TO_THEM, KEEP, LOSE, RISK = range(132, 160, ROWS)


def plan(view: View) -> None:
    memory = view.memory
    if memory[PLANNED] == view.round + 1:
        return
    memory[PLANNED] = view.round + 1
    for card in range(2 * FURTHER):
        memory[MINE + card] = memory[THEIRS + card] = 0
    to_come = (view.rules.rounds - view.round - 1) / view.rules.rounds
    for seat in range(view.players):
        side, weight = (MINE, 1.0) if seat == view.seat else (THEIRS, 1 / (view.players - 1))
        _plan_animals(view, seat, side, weight * view.params.animals, to_come)
        _plan_cities(view, seat, side, weight * view.params.cities, to_come)
        memory[side + BONUS_JOKER] = memory[side + FURTHER + BONUS_JOKER] = view.rules.bonus_joker
    _plan_hidden(view)


def _plan_animals(view: View, seat: int, side: int, weight: float, to_come: float) -> None:
    """An animal scores its herd now, and makes it one longer every time that it scores again."""
    memory, rules, joker = view.memory, view.rules, 0.0
    again = view.params.foresight * to_come * rules.deck[ANIMAL] / view.players
    if rules.all_herds_score:
        again += view.params.foresight * to_come * rules.rounds
    for colour in range(COLOURS):
        size, card = view.herds[seat, colour], card_of(colour, ANIMAL)
        now, one_more = herd_points(view, size), herd_points(view, size + 1)
        two_more = herd_points(view, size + 2)
        later = again * (herd_points(view, size + 3) - now) / 3
        first = one_more - now * rules.all_herds_score + later
        memory[side + card] += weight * first
        memory[side + FURTHER + card] += weight * (two_more - one_more + later)
        joker = max(joker, first if size else rules.lone_animal_joker)
    memory[side + ANIMAL_JOKER] += weight * joker
    memory[side + FURTHER + ANIMAL_JOKER] += weight * joker


def _plan_cities(view: View, seat: int, side: int, weight: float, to_come: float) -> None:
    """A city is worth the step in the table that it will probably make in its set."""
    memory, chest = view.memory, view.chests[seat]
    counts, jokers = (chest[0], chest[1], chest[2], chest[3]), chest[COLOURS]
    forgotten = view.chest_sizes[seat] - jokers - sum(counts)
    unknown = (to_come * (COLOURS * view.rules.deck[CITY] + view.rules.deck[CITY_JOKER])) / view.players
    chance = view.params.hope * (unknown + forgotten + 1)
    chance /= chance + COLOURS
    joker = 0.0
    for colour in range(COLOURS):
        card = card_of(colour, CITY)
        first = _set_step(view, counts, jokers, counts[colour], chance, chance)
        memory[side + card] += weight * first
        memory[side + FURTHER + card] += weight * _set_step(view, counts, jokers, counts[colour] + 1, chance, 0.0)
        joker = max(joker, first)
    memory[side + CITY_JOKER] += weight * joker
    memory[side + FURTHER + CITY_JOKER] += weight * joker


def _set_step(view: View, counts: tuple[int, ...], jokers: int, layer: int, chance: float, own: float) -> float:
    """The worth of a city that joins set number `layer`, counting from 0."""
    have = level = gaps = 0
    for count in counts:
        have += count > layer
        level += count == layer
        gaps += max(0, layer - count)
    partners = min(have + level * chance - own + max(0, jokers - gaps), COLOURS - 1.001)
    whole, table = int(partners), view.rules.cities
    step, next_step = table[whole + 1] - table[whole], table[whole + 2] - table[whole + 1]
    return float(step + (partners - whole) * (next_step - step))


def _plan_hidden(view: View) -> None:
    """A card that lies face down counts as an average one. A take of average cards is the unit."""
    memory, deck, stray = view.memory, view.rules.deck, view.rules.stray_card
    cards = persons = values = mine = theirs = 0.0
    for card in range(CARDS):
        cards += deck[card]
        persons += deck[card] * (person_value(card) > 0)
        values += deck[card] * person_value(card)
        mine += deck[card] * memory[MINE + card]
        theirs += deck[card] * memory[THEIRS + card]
    hand, share = view.rules.hand / cards, view.params.hidden / cards
    memory[UNIT] = 1 + hand * hand * persons * values + hand * (mine + theirs) / 2
    memory[HIDDEN_PERSONS], memory[HIDDEN_VALUE] = persons * share, values * share
    memory[MINE + HIDDEN] = max(mine * share, stray * view.params.hidden / 2)
    memory[THEIRS + HIDDEN] = max(theirs * share, stray * view.params.hidden / 2)


def survey(view: View) -> None:
    """Values every row as it lies."""
    memory = view.memory
    for row in range(ROWS):
        cards, lowest = view.rows[row], card_of(row, 0)
        hidden = 0
        for seat in range(view.players):
            hidden += view.face_down[seat, row]
        persons = cards[lowest] + cards[lowest + 1] + cards[lowest + 2] + hidden * memory[HIDDEN_PERSONS]
        values = cards[lowest] + 2 * cards[lowest + 1] + 3 * cards[lowest + 2] + hidden * memory[HIDDEN_VALUE]
        memory[TO_THEM + row] = persons * values + _others(view, THEIRS, row) + hidden * memory[THEIRS + HIDDEN]
        own = view.face_down[view.seat, row]
        persons -= own * memory[HIDDEN_PERSONS]
        values -= own * memory[HIDDEN_VALUE]
        memory[PERSONS + row], memory[VALUES + row] = persons, values
        memory[TO_ME + row] = persons * values + _others(view, MINE, row) + (hidden - own) * memory[MINE + HIDDEN]
    for index in range(laid_count(view)):
        card, row, claimant = laid_card(view, index)
        if claimant == NONE:
            _add(view, card, row)
    if view.rules.reveal_leftovers:
        for row in range(ROWS):
            for card in range(ANIMAL_JOKER):
                for _ in range(view.rows[row, card] * (colour_of(card) != row)):
                    memory[TO_THEM + row] += gain(view, THEIRS, card, row)
                    _add(view, card, row)


def _others(view: View, side: int, row: int) -> float:
    """The face-up cards of a row, apart from its persons."""
    memory, cards, worth = view.memory, view.rows[row], 0.0
    for card in (card_of(row, ANIMAL), card_of(row, CITY)):
        worth += worth_of(view, side, card, cards[card])
    for joker in range(ANIMAL_JOKER, CARDS):
        worth += cards[joker] * memory[side + joker]
    return worth


def worth_of(view: View, side: int, card: int, count: int) -> float:
    first = min(count, 1)
    return float(first * view.memory[side + card] + (count - first) * view.memory[side + FURTHER + card])


def _add(view: View, card: int, row: int) -> None:
    view.memory[TO_ME + row] += gain(view, MINE, card, row)
    view.memory[PERSONS + row] += person_value(card) > 0
    view.memory[VALUES + row] += person_value(card)


def gain(view: View, side: int, card: int, row: int) -> float:
    """What a card would add to a surveyed row."""
    memory, value = view.memory, person_value(card)
    worth = memory[side + card + FURTHER * (view.rows[row, card] > 0)]
    worth += (value > 0) * memory[VALUES + row] + value * (memory[PERSONS + row] + 1)
    stray = (card < ANIMAL_JOKER) & (colour_of(card) != row)
    return float(max(worth, stray * view.rules.stray_card))


def take_worth(view: View) -> float:
    """What your take is worth, once the takes are shown."""
    plan(view)
    take, row = view.takes[view.seat], view.follower_rows[view.seat]
    persons = values = 0
    worth = 0.0
    for card in range(CARDS):
        kept = take[card]
        if kept and card < ANIMAL_JOKER and colour_of(card) != row and view.rules.stray_card and _cashes(view, card):
            worth += kept * view.rules.stray_card
            continue
        persons += kept * (person_value(card) > 0)
        values += kept * person_value(card)
        worth += worth_of(view, MINE, card, kept)
    return worth + persons * values


def cash_if_worth_less(view: View) -> int:
    """Cashes a stray unless it is worth more as an ordinary card."""
    plan(view)
    return int(_cashes(view, view.stray))


def _cashes(view: View, stray: int) -> bool:
    take = view.takes[view.seat]
    kept = view.memory[MINE + stray + FURTHER * (take[stray] > 1)]
    if person_value(stray):
        persons = values = 0
        for card in range(ANIMAL_JOKER):
            persons += take[card] * (person_value(card) > 0)
            values += take[card] * person_value(card)
        kept = values + person_value(stray) * (persons - 1)
    return bool(kept <= view.rules.stray_card)
