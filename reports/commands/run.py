"""`run`: how one line-up fares."""

from reports.answer import Answer, Block, Chart, Table
from reports.words import counted, figure, shown
from simulator.engine.cards import SOURCE_NAMES
from simulator.matches.match import Match, Tally
from simulator.statistics import lead, score, share


def lineup_answer(match: Match, tally: Tally) -> Answer:
    labels, size = match.labels, len(match.lineup)
    shares = [share(tally, position) for position in range(size)]
    scores = [score(tally, position) for position in range(size)]
    seats = [share(tally, seat, field="seat_wins") for seat in range(size)]
    points = (tally["points"][:size] / tally.games).astype(float)
    best, second = sorted(range(size), key=lambda position: -shares[position].value)[:2]
    gap = lead(tally, [best], [second]).among(size * (size - 1) // 2).within(-1, 1)
    finding = {
        "ahead": f"{labels[best]} wins most",
        "even": f"{labels[best]} and {labels[second]} share first place",
    }.get(gap.verdict("ahead", "undecided"), "No clear winner")
    text = (
        f"{finding}. In {counted(tally.games, 'game')}, {labels[best]} won "
        f"{shown(shares[best], 'share')} and {labels[second]} {shown(shares[second], 'share')}. "
        f"A fair share is {figure(1 / size, 'share')}."
    )
    sources = {
        name: points[:, i].tolist() for i, name in enumerate(SOURCE_NAMES) if points[:, i].any()
    }
    blocks: list[Block] = [
        Table(
            "players",
            "Players",
            {"Player": "text", "Win share": "share", "Mean score": "number"}
            | {name.capitalize(): "number" for name in sources},
            list(zip(labels, shares, scores, *sources.values(), strict=True)),
        ),
        Chart(
            "wins",
            finding,
            labels,
            {"": {"win share": shares}},
            y_label="Games won",
            kind="rows",
            reference=1 / size,
        ),
        Table(
            "seats",
            "Seats",
            {"Seat": "count", "Win share": "share"},
            list(enumerate(seats, 1)),
            "Seat 1 starts, and the last seat deals first. Every player takes every seat in turn.",
        ),
    ]
    if sources:
        top = max(sources, key=lambda name: sum(sources[name]))
        title = f"The largest source of points is {top}"
        blocks.append(
            Chart(
                "points",
                title,
                labels,
                {"": sources},
                "number",
                y_label="Points per game",
                kind="stack",
            )
        )
    players = [
        {
            "name": labels[position],
            "win_share": shares[position],
            "mean_score": scores[position],
            "points": dict(zip(SOURCE_NAMES, points[position], strict=True)),
        }
        for position in range(size)
    ]
    summary = {"games": tally.games, "players": players, "seats": [{"win_share": s} for s in seats]}
    return Answer(text, blocks=blocks, title=" v ".join(labels), summary=summary)
