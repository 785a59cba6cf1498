"""What ignoring a path costs, whether leaning towards one pays, and where points come from."""

from reports.answer import Block, Chart, Heading, Table
from reports.method.measures import points_by_source
from reports.method.study import Study
from reports.questions.paths import PATHS, Part
from reports.words import costs, listing, percent, size_labels, with_players
from simulator.engine.cards import SOURCE_NAMES
from simulator.statistics import Estimate, across, share
from strategies.training.roster import RIVALS, Role

LEAN = 1.5
RETIMINGS = (-0.15, -0.1, -0.05, 0, 0.05)


def ignoring(study: Study) -> Part:
    losses = {path: [_cost(study, path, size) for size in study.sizes] for path in PATHS}
    leans = {path: [_lean(study, path, size) for size in study.sizes] for path in PATHS}
    headline = (
        f"Against all-round players, ignoring animals {costs(losses['animals'])}, and ignoring "
        f"cities {costs(losses['cities'], '')}."
    )
    blocks: list[Block] = [
        Heading("What ignoring a path costs"),
        f"{headline} {_leaning(study, leans)}",
        Chart(
            "ignoring",
            _dearer(losses),
            size_labels(study.sizes),
            {"": {f"ignoring {path}": losses[path] for path in PATHS}},
            "difference",
            y_label="Win share lost (points)",
        ),
        Table(
            "leaning",
            f"Win share gained by valuing a path {LEAN:g} times as much, in points",
            {"Players": "count", **{f"Leaning to {path}": "difference" for path in PATHS}},
            list(zip(study.sizes, *leans.values(), strict=True)),
            "The leaning player has its timing adjusted. The intervals hold all together.",
        ),
        _sources(study),
    ]
    details = {
        size: {f"cost_of_ignoring_{path}": losses[path][index] for path in PATHS}
        for index, size in enumerate(study.sizes)
    }
    return Part(headline, blocks, details)


def _cost(study: Study, path: str, size: int) -> Estimate:
    blind = study.roster.players(Role(RIVALS[path], study.rules, size))
    return across([study.cost_of(each, size, 1 / 4) for each in blind]).within(-1, 1)


def _lean(study: Study, path: str, size: int) -> Estimate:
    """A new weight upsets a player's timing, so the best timing is picked first, on other deals."""
    usual = study.player("balanced", size)
    leaning = usual.nudged(path, usual.params[path] * (LEAN - 1))
    timed = [study.among(leaning.nudged("haste", each), usual, size) for each in RETIMINGS]
    shares = [share(tally, 0) for tally in study.play(timed, 1 / 12)]
    best = timed[shares.index(max(shares))].lineup[0]
    gain = study.cost_of(best, size, 1 / 4, "again").times(-1)
    return gain.among(len(PATHS) * len(study.sizes))


def _dearer(losses: dict[str, list[Estimate]]) -> str:
    signs = {a.minus(c).sign for a, c in zip(losses["animals"], losses["cities"], strict=True)}
    if signs == {1} or signs == {-1}:
        dearer = "animals" if signs == {1} else "cities"
        return f"Ignoring {dearer} costs more than ignoring {RIVALS[dearer]}"
    return "Neither path is the dearer one to ignore at every table size"


def _leaning(study: Study, leans: dict[str, list[Estimate]]) -> str:
    gains = [
        f"towards {path} {with_players(sizes)}"
        for path in PATHS
        if (sizes := [n for n, gain in zip(study.sizes, leans[path], strict=True) if gain.sign > 0])
    ]
    if gains:
        return f"Leaning {listing(gains)} beats them."
    return "Leaning towards either path was not seen to beat them."


def _sources(study: Study) -> Block:
    tables = [points_by_source(study.mirror(size)) for size in study.sizes]
    totals = {name: sum(points[name].value for points in tables) for name in SOURCE_NAMES}
    if not any(totals.values()):
        return "Under these rules nothing scores."
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)[:3]
    parts = (f"{percent(totals[name] / sum(totals.values()))} from {name}" for name in ranked)
    series = {name: [points[name] for points in tables] for name in totals if totals[name]}
    return Chart(
        "sources",
        f"All-round players get {listing(parts)}",
        size_labels(study.sizes),
        {"": series},
        "number",
        y_label="Points per player",
        kind="stack",
    )
