from simulator.toolkit import (
    ANIMAL_JOKER,
    FOLLOWER,
    NONE,
    ROWS,
    Parameter,
    View,
    colour_of,
    legal_move,
    move_of,
    move_card,
    move_row,
    next_card,
    plays_face_down,
    strategy,
)
from strategies.valuation import (
    KEEP, LOSE, MINE, RISK, THEIRS, TO_ME, TO_THEM, UNIT, PERSONS, VALUES, HIDDEN,
    cash_if_worth_less,
    gain,
    plan,
    survey,
)


@strategy(
    animals=Parameter(1, 0, 3, "weight on what animals are worth; persons weigh 1"),
    cities=Parameter(1, 0, 3, "weight on what cities are worth"),
    foresight=Parameter(0.7, 0, 2, "weight on a herd's future growth"),
    hope=Parameter(0.5, 0, 3, "optimism about completing city sets"),
    hidden=Parameter(1, 0, 2, "worth of a rival's face-down card, in average cards"),
    fear=Parameter(0.5, 0, 3, "how readily it expects a rival to claim a rich row"),
    patience=Parameter(0.1, 0, 1, "what it expects each further turn of waiting to bring"),
    spite=Parameter(0.4, 0, 2, "weight on the points that a card hands to rivals"),
    caution=Parameter(0.5, 0, 3, "reluctance to make its own row look tempting"),
    thrift=Parameter(0.5, 0, 2, "reluctance to spend face down a card that would serve face up"),
    prospect=Parameter(0.5, 0, 2, "x"),
    drift=Parameter(0.1, 0, 1, "x"),
    denial=Parameter(0.1, 0, 1, "x"),
    tell=Parameter(0.1, 0, 1, "x"),
    base=Parameter(0.1, 0, 1, "x"),
    fallback=Parameter(0.8, 0, 1.5, "x"),
    cash_stray=cash_if_worth_less,
)
def balanced(view: View) -> int:
    """Plays as a strong person would."""
    claimed = view.follower_rows[view.seat] != NONE
    waiting, pressure = 0, 0.0
    for seat in range(view.players):
        rival = (view.follower_rows[seat] == NONE) & (seat != view.seat)
        waiting += rival
        pressure += rival / (view.cards_left[seat] + 1)
    if claimed and not waiting:
        return legal_move(view, 0)
    plan(view)
    survey(view)
    memory, params = view.memory, view.params
    if not view.cards_left[view.seat]:
        return move_of(FOLLOWER, _best_row(view, waiting))
    _forecast(view, claimed, waiting, pressure)
    move = _best_card(view)
    if claimed or not waiting:
        return move
    row = _best_row(view, waiting)
    now = memory[TO_ME + row] + params.denial * memory[TO_THEM + row]
    return move_of(FOLLOWER, row) if now >= _worth_of_waiting(view, move) else move


def _best_row(view: View, waiting: int) -> int:
    best, most = 0, -1e18
    for row in range(ROWS):
        worth = view.memory[TO_ME + row] + (waiting > 0) * view.params.denial * view.memory[TO_THEM + row]
        best, most = (row if worth > most else best), max(worth, most)
    return best


def _forecast(view: View, claimed: bool, waiting: int, pressure: float) -> None:
    memory, params = view.memory, view.params
    per_unit = 1 / memory[UNIT]
    for row in range(ROWS):
        memory[KEEP + row] = memory[TO_ME + row] * per_unit + params.base
    if not claimed:
        card = next_card(view, NONE)
        while card < ANIMAL_JOKER:
            row = colour_of(card)
            memory[KEEP + row] += params.prospect * per_unit * view.hand[card] * gain(view, MINE, card, row)
            card = next_card(view, card)
    lures = 1e-9
    for row in range(ROWS):
        told = 0
        for seat in range(view.players):
            told += view.face_down[seat, row] * ((view.follower_rows[seat] == NONE) & (seat != view.seat))
        lure = max(0.0, memory[TO_THEM + row] * per_unit) + params.tell * told
        memory[RISK + row] = lure
        memory[LOSE + row] = (lure + params.base) ** 2
        lures += memory[LOSE + row]
    keeps = 1e-9
    for row in range(ROWS):
        share = memory[LOSE + row] / lures
        odds = 8 * params.fear * pressure * share * memory[RISK + row] ** 2
        memory[RISK + row] = odds / (1 + odds)
        memory[LOSE + row] = min(1.0, waiting * share)
        memory[KEEP + row] = memory[KEEP + row] ** 4 * (1 - memory[RISK + row])
        keeps += memory[KEEP + row]
    for row in range(ROWS):
        memory[KEEP + row] *= (not claimed) / keeps
        memory[LOSE + row] *= 1 - memory[KEEP + row]


def _merit(view: View, card: int, row: int, shown: bool) -> float:
    memory, params = view.memory, view.params
    theirs = gain(view, THEIRS, card, row)
    exposure = params.caution * memory[RISK + row] * theirs * shown
    return float(memory[KEEP + row] * (gain(view, MINE, card, row) - exposure) - params.spite * memory[LOSE + row] * theirs)


def _best_card(view: View) -> int:
    face_down = plays_face_down(view)
    best, most, card = NONE, -1e18, next_card(view, NONE)
    while card != FOLLOWER:
        if face_down or card >= ANIMAL_JOKER:
            saved = 0.0
            if card < ANIMAL_JOKER:
                saved = view.params.thrift * _merit(view, card, colour_of(card), True)
            elif face_down:
                for row in range(ROWS):
                    saved = max(saved, view.params.thrift * _merit(view, card, row, True))
            for row in range(ROWS):
                merit = _merit(view, card, row, not face_down) - saved
                best, most = (move_of(card, row) if merit > most else best), max(merit, most)
        else:
            merit = _merit(view, card, colour_of(card), True)
            best, most = (move_of(card, colour_of(card)) if merit > most else best), max(merit, most)
        card = next_card(view, card)
    return best


def _worth_of_waiting(view: View, move: int) -> float:
    memory, params = view.memory, view.params
    memory[TO_ME + move_row(move)] += gain(view, MINE, move_card(move), move_row(move))
    first = second = risk = 0.0
    for row in range(ROWS):
        worth = memory[TO_ME + row] + params.drift * (memory[VALUES + row] + 2 * memory[PERSONS + row])
        second = max(second, min(first, worth))
        risk = memory[RISK + row] if worth > first else risk
        first = max(first, worth)
    later = params.patience * memory[UNIT] * (view.cards_left[view.seat] - 1) ** 0.5
    return float(first - risk * (first - params.fallback * second) + later)
