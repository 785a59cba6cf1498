"""An end rule: scoring at the end of the game that no key can say."""

from cardcassonne import Parameter, end_rule


@end_rule(points=Parameter(10, 0, 50, whole=True))
def shepherd(view):
    """Each full set of animals, one of every colour, scores at the end."""
    return int(view.params.points) * view.herds[view.seat].min()
