from reports.answer import Answer, Block, Chart, Finding, Table
from reports.method.measures import first_seat_lead
from reports.method.study import Study
from reports.question import question
from reports.words import by_verdict, counted, sentence, span
from simulator.matches.match import Tally
from simulator.statistics import MARGIN, Estimate, lead, per_player_score, share

PROBE = 0.03  # of a mean score: the head start from which the worth of a point is measured
ADJUSTMENTS = 3


@question
def seats(study: Study) -> Answer:
    """Is the first player or the dealer favoured?"""
    mirrors = {size: study.mirror(size) for size in study.sizes}
    leads = {size: first_seat_lead(mirror) for size, mirror in mirrors.items()}
    starts = {size: _head_starts(study, size, mirror) for size, mirror in mirrors.items()}
    levelled = {size: first_seat_lead(_with(study, starts[size], "again")) for size in study.sizes}
    outcome = by_verdict(
        leads,
        "the first player leads the dealer by {}",
        "the dealer leads the first player by {}",
        "neither is favoured",
        "it is too close to call",
    )
    text = sentence(outcome)
    if largest := max(max(each) for each in starts.values()):
        left = [each.among(len(levelled)) for each in levelled.values()]
        level = not any(each.sign and abs(each.value) > MARGIN for each in left)
        effect = "level the seats" if level else "were tried, but leave a gap"
        text += f" Head starts of up to {counted(largest, 'point')} {effect}."
    shares = {
        f"{size} players": {
            "win share": [
                share(mirror, seat, field="seat_wins").plus(-1 / size) for seat in range(size)
            ]
        }
        for size, mirror in mirrors.items()
    }
    widest = span(
        [max(abs(each.value) for panel in shares.values() for each in panel["win share"])], 100
    )
    blocks: list[Block] = [
        "All the players are alike, so any difference comes from the seat. Seat 1 starts the game, "
        "and the last seat deals first.",
        Chart(
            "seats",
            f"Seats differ from a fair share by up to {widest} points",
            [str(seat + 1) for seat in range(max(study.sizes))],
            shares,
            "difference",
            "Seat",
            "Wins above a fair share (points)",
            reference=0,
        ),
        Table(
            "head-starts",
            "Head starts, and the first player's lead over the dealer in points of win share",
            {
                "Players": "count",
                "Lead": "difference",
                "Head starts by seat": "text",
                "Lead with them": "difference",
            },
            [[n, leads[n], ", ".join(map(str, starts[n])), levelled[n]] for n in study.sizes],
            "The head starts were tried on fresh deals.",
        ),
    ]
    findings = [
        Finding(n, leads[n].verdict("first player", "dealer"), leads[n], {"head_starts": starts[n]})
        for n in study.sizes
    ]
    return Answer(text, findings, blocks)


def _with(study: Study, head_starts: list[int], deals: str = "") -> Tally:
    lineup = [study.player("balanced", len(head_starts))] * len(head_starts)
    return study.play([study.match(lineup, deals=deals, head_starts=tuple(head_starts))], 1 / 2)[0]


def _head_starts(study: Study, size: int, mirror: Tally) -> list[int]:
    """Gives each seat the whole points that it is behind by, until none is clearly behind."""

    def first_over_rest(tally: Tally) -> Estimate:
        return lead(tally, [0], range(1, size), "seat_wins")

    probe = max(1, round(PROBE * per_player_score(mirror).value))
    gain = first_over_rest(_with(study, [probe] + [0] * (size - 1))).minus(first_over_rest(mirror))
    starts = [0] * size
    for _ in range(ADJUSTMENTS if gain.sign > 0 else 0):
        gaps = _gaps(_with(study, starts) if any(starts) else mirror, size)
        if not any(gap.sign for gap in gaps):
            break
        points = [
            old + gap.value * probe / gain.value for old, gap in zip(starts, gaps, strict=True)
        ]
        starts = [round(each - min(points)) for each in points]
    return starts


def _gaps(tally: Tally, size: int) -> list[Estimate]:
    """How far each seat is behind the best one."""
    best = max(range(size), key=lambda seat: share(tally, seat, field="seat_wins").value)
    pairs = size * (size - 1) // 2
    return [lead(tally, [best], [seat], "seat_wins").among(pairs) for seat in range(size)]
