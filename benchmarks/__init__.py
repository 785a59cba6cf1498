"""Speed and memory, as ratios of things measured side by side. Run with `make bench`."""

import statistics
from collections.abc import Callable, Mapping


def medians(measures: Mapping[str, Callable[[], float]], repeats: int) -> dict[str, float]:
    """Interleaves the repeats, so that a change in the machine's load touches all alike."""
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(repeats)]
    return {name: statistics.median(each[name] for each in rounds) for name in measures}


def show(what: str, value: float, unit: str = "") -> None:
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
    print(f"{what:58}{figure:>11} {unit}", flush=True)
