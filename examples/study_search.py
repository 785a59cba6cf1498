"""Shows where `search` gains on `balanced`, by letting it make only one kind of decision.

cardcassonne run partly:kind=3 balanced --plugin examples/study_search.py --games 240
"""

from cardcassonne import (
    FOLLOWER,
    NONE,
    Parameter,
    View,
    balanced,
    move_card,
    plays_face_down,
    search,
    strategy,
)

FACE_DOWN, BEFORE_CLAIMING, AFTER_CLAIMING, TIMING = range(4)


@strategy(like=search, kind=Parameter(0, 0, 3, "the kind of decision", tuned=False, whole=True))
def partly(view: View) -> int:
    """`search` for one kind of decision, and `balanced` for the rest."""
    usual = balanced(view)
    claims = move_card(usual) == FOLLOWER
    if view.params.kind == TIMING:
        if view.follower_rows[view.seat] != NONE:
            return usual
        searched = search(view)
        return searched if claims or move_card(searched) == FOLLOWER else usual
    kind = BEFORE_CLAIMING if view.follower_rows[view.seat] == NONE else AFTER_CLAIMING
    if claims or view.params.kind != (FACE_DOWN if plays_face_down(view) else kind):
        return usual
    searched = search(view)
    return usual if move_card(searched) == FOLLOWER else searched
