"""A house rule. Try: cardcassonne compare basic examples/family.toml --plugin examples/family.py"""

from cardcassonne import COLOURS, Parameter, card_of, house_rule


@house_rule(points=Parameter(10, 0, 50, "for a family", whole=True))
def family(view, take):
    """A take with persons worth 1, 2 and 3 scores extra."""
    for kind in range(3):
        if not persons_of(take, kind):
            return 0
    return int(view.params.points)


def persons_of(take, kind):
    count = 0
    for colour in range(COLOURS):
        count += take[card_of(colour, kind)]
    return count
