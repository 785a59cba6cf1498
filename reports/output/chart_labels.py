"""Makes a chart's labels short and distinct, and finds fonts for their letters."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from reports.answer import Chart
from simulator.warnings import warn

LONGEST = 44  # letters in a label
FONT = "DejaVu Sans"  # comes with matplotlib


def with_drawable_labels(chart: Chart) -> tuple[Chart, list[str]]:
    """The chart as it can be drawn, and the font families that this takes."""
    names = [x for x in chart.x if isinstance(x, str)]
    names += [name for series in chart.panels.values() for name in series]
    letters = "".join([chart.title, chart.x_label, chart.y_label, *chart.panels, *names])
    fonts = {letter: _font_with(letter) for letter in letters if letter != "\n"}
    lacking = {ord(letter): ascii(letter)[1:-1] for letter, font in fonts.items() if not font}
    if lacking:
        _warn_of("".join(map(chr, lacking)))
    spelled = {name: name.translate(lacking) for name in names}
    label = dict(zip(spelled, short_labels(spelled.values()), strict=True))
    places: Any = [label[x] if isinstance(x, str) else x for x in chart.x]
    drawn = replace(
        chart,
        x=places,
        panels={
            title.translate(lacking): {label[name]: cells for name, cells in series.items()}
            for title, series in chart.panels.items()
        },
        **{key: getattr(chart, key).translate(lacking) for key in ("title", "x_label", "y_label")},
    )
    return drawn, list(dict.fromkeys([FONT, *filter(None, fonts.values())]))


def short_labels(names: Iterable[str]) -> list[str]:
    """A long name loses its middle, or else what it shares with those that would look the same."""
    names, labels = list(names), []
    for name in names:
        if len(alike := [each for each in names if _cut(each) == _cut(name)]) > 1:
            shared = set.intersection(*({p.rstrip(",") for p in _parts(each)} for each in alike))
            first, *others = _parts(name)
            kept = ["…" if part.rstrip(",") in shared else part for part in others]
            name = re.sub(",?…+", "…", first + "".join(kept))
        labels.append(_cut(name))
    counts = Counter(labels)
    return [
        f"{label} ({labels[: place + 1].count(label)})" if counts[label] > 1 else label
        for place, label in enumerate(labels)
    ]


def _parts(name: str) -> list[str]:
    return re.findall(r"[^,:/\\ -]+[,:/\\ -]*|[,:/\\ -]+", name)


def _cut(name: str) -> str:
    return name if len(name) <= LONGEST else f"{name[:18]}…{name[-25:]}"


@cache
def _font_with(letter: str) -> str | None:
    from matplotlib import font_manager

    if letter.isascii():
        return FONT if letter.isprintable() else None
    if font_manager.get_font(font_manager.findfont(FONT)).get_char_index(ord(letter)):
        return FONT
    for file in _installed_fonts():
        with suppress(OSError, RuntimeError, NotImplementedError):
            font = font_manager.get_font(file)
            if (
                font.scalable
                and font.get_char_index(ord(letter))
                and "Resort" not in font.family_name
            ):
                font_manager.fontManager.addfont(file)  # its own list may be older than the font
                return str(font.family_name)
    return None


@cache
def _installed_fonts() -> list[str]:
    from matplotlib import font_manager

    return sorted(font_manager.findSystemFonts())


@cache
def _warn_of(letters: str) -> None:
    warn(f"No installed font has {letters[:20]}, so charts show codes.")
