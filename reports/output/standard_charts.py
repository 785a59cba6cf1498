"""The charts that many answers share."""

from collections.abc import Iterable, Mapping, Sequence

from reports.answer import Chart
from reports.text.numbers import size_labels
from simulator.matches.statistics import Estimate

Series = Mapping[str, Sequence[Estimate]]


def wins_chart(
    name: str, title: str, players: Sequence[str], series: Series, size: int, label: str
) -> Chart:
    """A bar for each player's win share, and a line at the fair share."""
    return Chart(name, title, players, {"": series}, y_label=label, kind="rows", reference=1 / size)


def losses_chart(
    name: str, title: str, sizes: Iterable[int], series: Series, reference: float | None = None
) -> Chart:
    """The wins that some ways of playing lose, by table size."""
    x, label = size_labels(sizes), "Wins lost (games in 100)"
    return Chart(name, title, x, {"": series}, "difference", y_label=label, reference=reference)


def lead_chart(name: str, title: str, cases: Iterable[str], series: Series) -> Chart:
    """The duel's outcome in each case."""
    x, label = list(cases), "Animals' lead over cities (games in 100)"
    return Chart(
        name, title, x, {"": series}, "difference", y_label=label, kind="rows", reference=0
    )
