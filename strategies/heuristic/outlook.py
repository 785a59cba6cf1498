"""What `balanced` expects of its next turn: which rows will be free, and what they promise."""

from typing import NamedTuple

from simulator.toolkit import View, four
from strategies.common.counts import is_waiting_rival
from strategies.heuristic import notes
from strategies.heuristic.notes import Four
from strategies.heuristic.persons import one_more
from strategies.heuristic.valuation import Rows

TINY = 1e-4  # keeps empty rows from dividing by zero
EMPTY_ROW = 0.25  # the lure of a row for what may yet be laid there
USUAL_PERSON = 2  # the value of one that others may add


class Outlook(NamedTuple):
    danger: float  # my fear, times how soon the rivals must claim
    lure: Four  # each row's worth to a rival, in units
    other_pull: Four  # how strongly the other three rows draw the rivals away
    fallback: Four  # what I can expect from the best other row
    lead: Four  # of the row over that fallback


class Promise(NamedTuple):
    offer: Four  # what each row adds to my fallback
    i_get: Four  # the probability that I end up with it


def look_ahead(view: View, rows: Rows) -> Outlook:
    danger, lure = view.params.fear * _pressure(view), _in_units(view, rows.theirs)
    other_pull = four.total(_pull(lure)) - _pull(lure) + TINY
    # The persons that others will add are worth more in a row that has some already.
    worth = rows.mine + view.params.drift * one_more(view, rows.persons, four.same(USUAL_PERSON), 0)
    fallback = four.highest_other(worth * _stays_free(danger, lure, other_pull))
    return Outlook(danger, lure, other_pull, fallback, worth - fallback)


def promise(view: View, outlook: Outlook, mine: Four, theirs: Four) -> Promise:
    """What each row would promise, if it gained so much for me and in the rivals' eyes."""
    free = _stays_free(outlook.danger, outlook.lure + _in_units(view, theirs), outlook.other_pull)
    lead, width = outlook.lead + mine, view.params.doubt * notes.unit(view)
    # A free row offers its lead if that is positive, and else nothing. But the rows will change
    # before I choose, and even one that trails may turn out best: max(lead, 0) is smoothed.
    spread = four.root(lead * lead + width * width)
    offer = free * ((lead + spread) * 0.5)
    # The slope of that curve is the probability that I choose the row.
    return Promise(offer, offer * (1 / spread))


def rivals_get(view: View, rows: Rows, waiting: int) -> Four:
    """The probability that a rival ends up with each row, in proportion to its lure squared."""
    wanted = _in_units(view, rows.theirs) + EMPTY_ROW
    return four.smaller(wanted * wanted * waiting / four.total(wanted * wanted), 1)


def _pressure(view: View) -> float:
    """How many rivals would claim on their next turn, if they chose their turns at random."""
    pressure = 0.0
    for seat in range(view.players):
        pressure += is_waiting_rival(view, seat) / (view.cards_left[seat] + 1)
    return pressure


def _in_units(view: View, worth: Four) -> Four:
    return four.larger(worth * (1 / notes.unit(view)), 0)


def _pull(lure: Four) -> Four:
    """A rival who claims all but always goes for the best row: lure to the fourth power."""
    return lure * lure * (lure * lure)


def _stays_free(danger: float, lure: Four, other_pull: Four) -> Four:
    """The probability that no rival claims a row before my next turn.

    The odds against are danger * the row's part of all pull * lure² / (1 + lure): they grow with
    how far the row stands out, and with its worth. Odds of `lost` to `kept` need one division.
    """
    lost, kept = danger * lure * lure * _pull(lure), (_pull(lure) + other_pull) * (1 + lure)
    return kept / (kept + lost)
