"""What `balanced` expects of its next turn: which rows will be free, and what they promise."""

from typing import NamedTuple

from simulator.toolkit import NONE, View, four
from strategies.judgement.valuation import Rows
from strategies.judgement.worth import UNIT, Four

TINY = 1e-4


class Outlook(NamedTuple):
    danger: float  # my fear, times how soon the rivals must claim
    lure: Four  # each row's worth to a rival, in units
    other_pull: Four  # how strongly the other three rows draw the rivals away
    fallback: Four  # what I can expect from the best other row
    lead: Four  # of the row over that fallback


def look_ahead(view: View, rows: Rows) -> Outlook:
    danger, lure = view.params.fear * _pressure(view), _in_units(view, rows.theirs)
    other_pull = four.total(_pull(lure)) - _pull(lure) + TINY
    worth = rows.mine + view.params.drift * (rows.values + 2 * rows.persons)
    fallback = four.highest_other(worth * _free(danger, lure, other_pull))
    return Outlook(danger, lure, other_pull, fallback, worth - fallback)


def _pressure(view: View) -> float:
    """How many rivals would claim on their next turn, if they chose their turns at random."""
    pressure = 0.0
    for seat in range(view.players):
        rival = int(view.follower_rows[seat] == NONE) & int(seat != view.seat)
        pressure += rival / (view.cards_left[seat] + 1)
    return pressure


def rivals_get(view: View, rows: Rows, waiting: int) -> Four:
    """The chance that a rival ends up with each row. Even an empty one may fill."""
    wanted = _in_units(view, rows.theirs) + 0.25
    return four.smaller(wanted * wanted * waiting / four.total(wanted * wanted), 1)


def _in_units(view: View, worth: Four) -> Four:
    return four.larger(worth * (1 / view.memory[UNIT]), 0)


def _pull(lure: Four) -> Four:
    return lure * lure * (lure * lure)


def _free(danger: float, lure: Four, other_pull: Four) -> Four:
    """The odds of losing a row grow with its worth, and with how far it stands out."""
    calm = (_pull(lure) + other_pull) * (1 + lure)
    return calm / (calm + danger * lure * lure * _pull(lure))


def promise(view: View, outlook: Outlook, mine: Four, theirs: Four) -> tuple[Four, Four]:
    """With these gains added: what each row offers over the fallback, and the chance I get it.

    The rows will change before I choose, so even one that trails may turn out the best.
    """
    free = _free(outlook.danger, outlook.lure + _in_units(view, theirs), outlook.other_pull)
    lead, doubt = outlook.lead + mine, view.params.doubt * view.memory[UNIT]
    spread = four.root(lead * lead + doubt * doubt)
    offer = free * ((lead + spread) * 0.5)
    return offer, offer * (1 / spread)
