import math

from simulator.toolkit import (
    ANIMAL_JOKER,
    FOLLOWER,
    NONE,
    Parameter,
    View,
    colour_of,
    four,
    legal_move,
    legal_move_count,
    move_of,
    next_card,
    plays_face_down,
    random_below,
    random_fraction,
    strategy,
)
from strategies.judgement.outlook import Outlook, look_ahead, promise, rivals_get
from strategies.judgement.valuation import Rows, cash_unless_worth_more, gains, survey
from strategies.judgement.worth import HIDDEN, MINE, THEIRS, UNIT, Four

NEVER = -1e18


@strategy(
    animals=Parameter(1.1, 0, 3, "weight on what animals are worth; persons weigh 1"),
    cities=Parameter(0.75, 0, 3, "weight on what cities are worth"),
    foresight=Parameter(1, 0, 3, "weight on a herd's future growth"),
    hope=Parameter(1.2, 0, 4, "optimism about completing city sets"),
    hidden=Parameter(1.2, 0, 3, "worth of a face-down card, in average cards"),
    drift=Parameter(0.3, 0, 2.5, "how many persons it expects others to add to a row"),
    doubt=Parameter(0.25, 0.02, 1.5, "how much it expects the rows to change, in average takes"),
    fear=Parameter(5.5, 0, 20, "how readily it expects to be beaten to a rich row"),
    haste=Parameter(-0.1, -0.6, 0.6, "what claiming now is worth in itself, in average takes"),
    patience=Parameter(0.1, -0.2, 0.7, "what it expects from the turns left after the next"),
    denial=Parameter(0.1, -0.5, 2, "weight on claiming the row that rivals want most"),
    spite=Parameter(1.5, 0, 4, "weight on the points that a card hands to rivals"),
    thrift=Parameter(1, 0, 2, "reluctance to lay face down a card that would serve face up"),
    claim_on=Parameter(0, 0, 13, "always claim on this turn; 0 judges", tuned=False, whole=True),
    bluff=Parameter(1, 0, 1, "0 lays the face-down card as if face up", tuned=False, whole=True),
    slips=Parameter(0, 0, 1, "chance of making a move at random", tuned=False),
    cash_stray=cash_unless_worth_more,
)
def balanced(view: View) -> int:
    """Plays as a strong person would.

    It values herds with their future growth, and cities by the sets they may complete. It builds
    rows that it can still claim, starves its rivals, and claims when waiting promises less.
    """
    if view.params.slips and random_fraction(view) < view.params.slips:
        return legal_move(view, random_below(view, legal_move_count(view)))
    waiting, left = _rivals_waiting(view), view.cards_left[view.seat]
    claimed = view.follower_rows[view.seat] != NONE
    if claimed & ((waiting == 0) | (legal_move_count(view) == 1)):
        return legal_move(view, 0)
    rows = survey(view)
    if claimed:
        return _least_harmful(view, rows, rivals_get(view, rows, waiting))
    # Taking the row that the rivals want most leaves them only their second choice.
    denied = four.larger(rows.theirs - four.highest_other(rows.theirs), 0)
    prizes = rows.mine + denied * (view.params.denial * min(waiting, 1))
    claim = move_of(FOLLOWER, four.best(prizes))
    if not left or view.params.claim_on == view.rules.hand - left + 1:
        return claim
    harm = view.params.spite * rivals_get(view, rows, waiting)
    move, hoped = _best_card(view, rows, look_ahead(view, rows), harm)
    later = view.params.patience * math.sqrt(left - 1) - view.params.haste
    is_time = four.highest(prizes) >= hoped + later * view.memory[UNIT]
    return claim if is_time and waiting and not view.params.claim_on else move


def _rivals_waiting(view: View) -> int:
    """How many have yet to claim."""
    waiting = -int(view.follower_rows[view.seat] == NONE)
    for seat in range(view.players):
        waiting += int(view.follower_rows[seat] == NONE)
    return waiting


def _least_harmful(view: View, rows: Rows, rivals_get: Four) -> int:
    most, cards = four.same(NEVER), four.same(0)  # the best so far for each row
    card = next_card(view, NONE)
    while card != FOLLOWER:
        anywhere = 0 - rivals_get * gains(view, rows, THEIRS, card)
        merit = _merit(view, card, anywhere, anywhere)
        most, cards = four.larger(merit, most), four.where(merit - most, card, cards)
        card = next_card(view, card)
    return move_of(int(cards[four.best(most)]), four.best(most))


def _best_card(view: View, rows: Rows, outlook: Outlook, harm: Four) -> tuple[int, float]:
    """The card that does most for my prospects and least for the rivals', and those prospects."""
    before, _ = promise(view, outlook, four.same(0), four.same(0))
    most, cards, offers = four.same(NEVER), four.same(0), before
    card = next_card(view, NONE)
    while card != FOLLOWER:
        mine, theirs = gains(view, rows, MINE, card), gains(view, rows, THEIRS, card)
        offer, i_get = promise(view, outlook, mine, theirs)
        face_up = face_down = offer - before - harm * theirs * (1 - i_get)
        if _hides(view):
            offer, i_get = promise(view, outlook, mine, four.same(view.memory[THEIRS + HIDDEN]))
            face_down = offer - before - harm * theirs * (1 - i_get)
        merit = _merit(view, card, face_up, face_down)
        better, most = merit - most, four.larger(merit, most)
        cards, offers = four.where(better, card, cards), four.where(better, offer, offers)
        card = next_card(view, card)
    hoped = four.larger(outlook.fallback + offers, four.highest_other(outlook.fallback + before))
    row = four.best(most)
    return move_of(int(cards[row]), row), hoped[row]


def _merit(view: View, card: int, face_up: Four, face_down: Four) -> Four:
    """A card's merit in each row that it may go to. Face down, it gives up its use face up."""
    allowed = four.where(four.only(colour_of(card)) + (card >= ANIMAL_JOKER), face_up, NEVER)
    return face_down - view.params.thrift * four.highest(allowed) if _hides(view) else allowed


def _hides(view: View) -> bool:
    return plays_face_down(view) & bool(view.params.bluff)
