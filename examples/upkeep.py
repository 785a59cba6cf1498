"""A house rule that turns the game round: a long row is a burden, and one to pass to a rival."""

from cardcassonne import Parameter, house_rule


@house_rule(
    free=Parameter(4, 0, 20, "cards that cost nothing", whole=True),
    cost=Parameter(12, 0, 100, "points for each further card", whole=True),
)
def upkeep(view, take):
    """Each card of a take after the first few costs points."""
    return -int(view.params.cost * max(0, take.sum() - view.params.free))
