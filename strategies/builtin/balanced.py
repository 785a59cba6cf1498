import math

from simulator.plugins.strategy import BLUFF, CLAIM_ON, SLIPS
from simulator.toolkit import (
    FOLLOWER,
    NONE,
    Parameter,
    View,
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
from strategies.common.counts import rivals_waiting
from strategies.heuristic import notes
from strategies.heuristic.notes import FIRST, HIDDEN, THEIRS, Four
from strategies.heuristic.outlook import look_ahead, promise, rivals_get
from strategies.heuristic.takes import cash_unless_worth_more
from strategies.heuristic.valuation import Rows, gains, homes, survey

NEVER = -1e18  # the merit of a move that the rules forbid


@strategy(
    animals=Parameter(1.1, 0, 3, "weight on what animals are worth"),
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
    claim_on=CLAIM_ON,
    bluff=BLUFF,
    slips=SLIPS,
    persons=Parameter(1, 0, 3, "weight on what persons are worth", tuned=False),
    new_cards=Parameter(
        1, 0, 1, "0 is blind to new cards and end scoring", tuned=False, whole=True
    ),
    cash_stray=cash_unless_worth_more,
)
def balanced(view: View) -> int:
    """Weighs persons, animals, cities and new cards by what they should score in the end.

    It values herds with their future growth, and cities by the sets they may complete. It builds
    rows that it can still claim, starves its rivals, and claims when waiting promises less.
    """
    if view.params.slips and random_fraction(view) < view.params.slips:
        return legal_move(view, random_below(view, legal_move_count(view)))
    waiting, left = rivals_waiting(view), view.cards_left[view.seat]
    claimed = view.follower_rows[view.seat] != NONE
    if claimed and (not waiting or legal_move_count(view) == 1):
        return legal_move(view, 0)
    rows = survey(view)
    if claimed:
        return _least_harmful(view, rows, waiting)
    prizes = _prizes(view, rows, waiting)
    claim = move_of(FOLLOWER, four.best(prizes))
    if not left or view.params.claim_on == view.rules.hand - left + 1:
        return claim
    move, hoped, does_harm = _best_card(view, rows, waiting)
    if view.params.claim_on:
        return move
    if not waiting:  # nobody can take a row from me, but my own cards may spoil it
        return claim if does_harm else move
    # Beyond the next turn's promise, each further turn is worth less than the one before it.
    later = view.params.patience * math.sqrt(left - 1) - view.params.haste
    is_time = four.highest(prizes) >= hoped + later * notes.unit(view)
    return claim if is_time else move


def _prizes(view: View, rows: Rows, waiting: int) -> Four:
    """What a claim brings in each row. Taking the rivals' favourite leaves them the second best."""
    denied = four.larger(rows.theirs - four.highest_other(rows.theirs), 0)
    return rows.mine + denied * float(view.params.denial * min(waiting, 1))


def _least_harmful(view: View, rows: Rows, waiting: int) -> int:
    """Once I have claimed: the card that hands the rivals least."""
    they_get = rivals_get(view, rows, waiting)
    best, most = NONE, four.same(NEVER)  # the best card so far, and the most merit in each row
    card = next_card(view, NONE)
    while card != FOLLOWER:
        merit = 0 - they_get * gains(view, rows, card)[1]
        merits = _merits(view, card, merit, merit)
        best = card if _takes_the_lead(merits, most) else best
        most = four.larger(merits, most)
        card = next_card(view, card)
    return move_of(best, four.best(most))


def _best_card(view: View, rows: Rows, waiting: int) -> tuple[int, float, bool]:
    """The card that does most for me and least for the rivals, and what I then hope to claim.

    The last answer is whether even that card does more harm than good.
    """
    outlook, harm = look_ahead(view, rows), view.params.spite * rivals_get(view, rows, waiting)
    before = promise(view, outlook, four.same(0), four.same(0)).offer
    best, most, offers = NONE, four.same(NEVER), before
    card = next_card(view, NONE)
    while card != FOLLOWER:
        mine, theirs = gains(view, rows, card)
        # A card's merit: how much more the row offers me, less its harm if I do not get the row.
        offer, i_get = promise(view, outlook, mine, theirs)
        face_up = face_down = offer - before - harm * theirs * (1 - i_get)
        if _hides(view):  # then the rivals take it for an average card
            seeming = four.same(notes.worth(view, THEIRS, HIDDEN, FIRST))
            offer, i_get = promise(view, outlook, mine, seeming)
            face_down = offer - before - harm * theirs * (1 - i_get)
            face_up = four.where(0 - theirs, 0, face_up)  # shown, it would only warn them off
        merits = _merits(view, card, face_up, face_down)
        best = card if _takes_the_lead(merits, most) else best
        most, offers = four.larger(merits, most), four.where(merits - most, offer, offers)
        card = next_card(view, card)
    # I hope for the row that I add to, or else for the best of the others as it stands.
    hoped = four.larger(outlook.fallback + offers, four.highest_other(outlook.fallback + before))
    row = four.best(most)
    return move_of(best, row), hoped[row], most[row] < 0 and not _hides(view)


def _merits(view: View, card: int, face_up: Four, face_down: Four) -> Four:
    """A card's merit in each row. Laid face down, it gives up the use that it had face up."""
    shown = four.where(homes(card), face_up, NEVER)
    return face_down - view.params.thrift * four.highest(shown) if _hides(view) else shown


def _takes_the_lead(merits: Four, most: Four) -> bool:
    """Whether a card makes the best move so far. Ties go to the earlier row, then card."""
    return (merits - most)[four.best(four.larger(merits, most))] > 0


def _hides(view: View) -> bool:
    return plays_face_down(view) & bool(view.params.bluff)
