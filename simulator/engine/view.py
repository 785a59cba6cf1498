"""What a player sees, and what a house rule sees. Neither can reach the pile or another seat."""

from typing import Any

from simulator.engine.cards import CARDS, MAX_PLAYERS, MIN_PLAYERS
from simulator.engine.state import RULE_CONTEXT, SEAT, TABLE, RuleContext, Seat, Table
from simulator.native.record_view import RecordView, ViewLayout

_WRITABLE = frozenset(
    {"memory", "_stream", "_moves", "_take", "_herds", "_extras"}
    | {"_option_count", "_network_inputs", "_network_outputs", "_effects", "_ratings"}
)
_BY_SEAT = frozenset(  # cut to the table size, so that `min(view.scores)` sees no empty seats
    {"takes", "face_down", "face_down_taken", "follower_rows", "cards_left"}
    | {"herds", "chests", "chest_sizes", "kept", "scores"}
)
_BY_CARD = frozenset(  # cut to the cards of the rules, so that the boxed game shows its own alone
    {"deck", "rows", "takes", "hand", "_unshown", "_cleared", "_take"}
)
_BOXED = (("_expanded", 0), ("_width", CARDS), ("kinds", 0))
_SIZES = range(MIN_PLAYERS, MAX_PLAYERS + 1)


class View(Table, Seat, RecordView):
    """What one player may know: the fields of `Table` and `Seat`, and the strategy's `params`."""

    layout = ViewLayout("View", (TABLE, SEAT), _WRITABLE, _BY_SEAT, _BY_CARD, _SIZES)
    _table: Any  # the records themselves
    _seat: Any


class RuleView(Table, RuleContext, RecordView):
    """What a house rule may know: the fields of `Table` and `RuleContext`, and its `params`."""

    layout = ViewLayout("RuleView", (TABLE, RULE_CONTEXT), frozenset(), _BY_SEAT, _BY_CARD, _SIZES)


def layout_for(kind: type[RecordView], is_expanded: bool) -> ViewLayout:
    """Without new cards and `[end]`, the code that deals with them is not even compiled."""
    boxed = kind.layout._replace(name=f"Boxed{kind.layout.name}", known=_BOXED)
    return kind.layout if is_expanded else boxed
