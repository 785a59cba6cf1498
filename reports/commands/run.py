"""`run`: how one line-up fares."""

from reports.answer import Answer, Block, Chart, Fold, Table
from reports.experiments.study import Study
from reports.output.standard_charts import wins_chart
from reports.text.numbers import counted, hundred, listing
from simulator.matches.match import Match
from simulator.matches.statistics import lead, score, share
from simulator.matches.tallies import Tally


def lineup_answer(study: Study, match: Match) -> Answer:
    (tally,), labels, size = study.play([match]), match.labels, len(match.lineup)
    shares = [share(tally, position) for position in range(size)]
    scores = [score(tally, position) for position in range(size)]
    seats = [share(tally, seat, field="seat_wins") for seat in range(size)]
    points = (tally["points"][:size] / tally.games).astype(float)
    sides = dict(sorted(_sides(match).items(), key=lambda side: -share(tally, *side[1]).value))
    finding, (best, seated) = _finding(tally, sides), next(iter(sides.items()))
    who = f"each {best}" if len(seated) > 1 else best
    won = hundred(share(tally, *seated).value)
    evidence = f"In {counted(tally.games, 'game')}, {who} won {won}%."
    sources = {
        name.replace("_", " "): points[:, i].tolist()
        for i, name in enumerate(match.rules.sources)
        if points[:, i].any()
    }
    highlights: list[Block] = [
        wins_chart("wins", finding, dict(zip(labels, shares, strict=True)), size, evidence),
        Table(
            "players",
            "Wins and points",
            {"Player": "text", "Win share": "share", "Mean score": "number"}
            | {name.capitalize(): "number" for name in sources},
            list(zip(labels, shares, scores, *sources.values(), strict=True)),
        ),
    ]
    details: list[Block] = [
        Table(
            "seats",
            "Seats",
            {"Seat": "count", "Win share": "share"},
            list(enumerate(seats, 1)),
            "Seat 1 starts, and the last seat deals first. Every player takes every seat in turn.",
        )
    ]
    if sources:
        title = f"The largest source of points is {max(sources, key=lambda it: sum(sources[it]))}"
        label = "Points per game"
        details.append(Chart("points", title, labels, {"": sources}, "number", "", label, "stack"))
    players = [
        {
            "name": labels[position],
            "win_share": shares[position],
            "mean_score": scores[position],
            "points": dict(zip(match.rules.sources, points[position], strict=False)),
        }
        for position in range(size)
    ]
    summary = {"games": tally.games, "players": players, "seats": [{"win_share": s} for s in seats]}
    return Answer(
        f"{finding}. {evidence}",
        blocks=[Fold("Details", details)],
        title=" v ".join(labels),
        summary=summary,
        highlights=highlights,
    )


def _sides(match: Match) -> dict[str, list[int]]:
    """Positions in the line-up, by name. Players of one name are one side, unless all are alike."""
    sides: dict[str, list[int]] = {}
    for position, player in enumerate(match.lineup):
        sides.setdefault(player.name, []).append(position)
    if len(sides) == 1:
        return {label: [position] for position, label in enumerate(match.labels)}
    return sides


def _finding(tally: Tally, sides: dict[str, list[int]]) -> str:
    """`sides` come best first."""
    best, *others = sides
    pairs = len(sides) * len(others) // 2
    gaps = {name: lead(tally, sides[best], sides[name]).among(pairs) for name in others}
    verdicts = {name: gap.verdict("behind", "undecided") for name, gap in gaps.items()}
    if "undecided" in verdicts.values():
        return "No clear winner"
    if level := [name for name in others if verdicts[name] == "even"]:
        return f"{listing([best, *level])} share first place"
    if len(others) == 1 and len(sides[others[0]]) == 1 < len(sides[best]):
        return f"{others[0]} loses to a table of {best}"
    return f"{best} wins most"
