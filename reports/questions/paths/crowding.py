"""Whether a path pays more when fewer rivals follow it."""

from reports.answer import Chart, Heading
from reports.method.study import Study
from reports.questions.paths import PATHS, Part
from reports.words import by_verdict, sentence
from simulator.statistics import Estimate, across, share
from strategies.training.roster import Role


def crowding(study: Study) -> Part:
    heading = Heading("Crowding")
    if not (sizes := [size for size in study.sizes if size > 2]):
        return Part("", [heading, "With two players no path can be crowded."], {})
    shares = {size: _shares_by_followers(study, size) for size in sizes}
    gains = {
        path: {size: shares[size][path][0].minus(shares[size][path][-1]) for size in sizes}
        for path in PATHS
    }
    sentences = [
        sentence(
            f"being the only one to go for {path}, rather than one of a crowd, "
            + by_verdict(gains[path], "gains {}", "loses {}", "makes no real difference")
        )
        for path in PATHS
    ]
    better_alone = [path for path in PATHS if all(each.sign > 0 for each in gains[path].values())]
    title = {
        0: "Neither path clearly pays more for having fewer rivals at every table size",
        1: f"Only {''.join(better_alone)} pay more with fewer rivals at every table size",
        2: "Both paths pay more when fewer rivals follow them",
    }[len(better_alone)]
    chart = Chart(
        "crowding",
        title,
        range(1, max(sizes)),
        {f"{size} players": shares[size] for size in sizes},
        x_label="Players on the path",
        y_label="Games won by each",
        kind="lines",
    )
    text = " ".join(["Here every player is a specialist, and a crowd is all but one.", *sentences])
    details = {n: {f"alone_in_{path}": gains[path][n] for path in PATHS} for n in sizes}
    return Part("", [heading, text, chart], details)


def _shares_by_followers(study: Study, size: int) -> dict[str, list[Estimate]]:
    tuned = (study.roster.players(Role(path, study.rules, size)) for path in PATHS)
    pairs = list(zip(*tuned, strict=True))
    shares: dict[str, list[Estimate]] = {path: [] for path in PATHS}
    for herders in range(1, size):
        lineups = [[animals] * herders + [cities] * (size - herders) for animals, cities in pairs]
        tallies = study.play([study.match(lineup) for lineup in lineups], 1 / 8)
        for path, seats in zip(PATHS, (range(herders), range(herders, size)), strict=True):
            shares[path].append(across([share(t, *seats) for t in tallies]).within(0, 1))
    return {"animals": shares["animals"], "cities": shares["cities"][::-1]}
