from collections.abc import Mapping

from reports.answer import Answer, Block, Chart, Fold, Sized, Table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import NO_SIDE, Effect
from reports.experiments.measures import loss_by_ignoring, measure, path_balance
from reports.experiments.rule_differences import distortion
from reports.experiments.study import Study
from reports.output.standard_charts import wins_chart
from reports.question import question
from reports.questions.paths import PATHS
from reports.questions.paths.break_even import break_even, break_even_blocks
from reports.questions.paths.card_worth import card_worth
from reports.questions.paths.crowding import crowding
from reports.questions.paths.ignoring import ignoring
from reports.questions.paths.trust import readings, trust_blocks, trust_chart, upset
from reports.text.numbers import hundred, hundreds, listing, plural, size_labels
from simulator.engine.cards import SOURCE_NAMES

DUEL, CHECKING_DUEL = 4.5, 1.5  # times the usual games: this is the headline
LEAD = Effect(
    "The animals' lead",
    path_balance,
    PATHS,
    {
        "animals": "Animals pay more",
        "cities": "Cities pay more",
        "even": "Animals and cities pay about the same",
    },
    ("the animals' lead", "the cities' lead"),
)
STRAYS = (
    "Under the boxed game's stray-card rule, `--rules full`, a card claimed from another colour's "
    "row may be cashed for points."
)


@question
def animals_vs_cities(study: Study) -> Answer:
    """Does it pay more to raise animals or to build cities?"""
    experiments = study.experiments
    duels = {size: each.longer(DUEL) for size, each in experiments.items()}
    main = study.main_size
    study.announce(LEAD.opening(duels[main], _evidence(experiments[main], duels[main])))
    parts = {
        "Ignoring a path": ignoring(experiments),
        "Crowding": crowding(experiments),
        "One more card": card_worth(experiments),
    }
    findings, front, brief, evens, leads = [], [], [], {}, {}
    for size, experiment in experiments.items():
        duel = duels[size]
        others = [experiment.other.longer(CHECKING_DUEL), experiment.easy]
        levels = {each.level: each for each in (duel, *others) if each.level != duel.level}
        details = {k: v for part in parts.values() for k, v in part.details.get(size, {}).items()}
        more, trust, changes, by_level = [], [], [], {}
        if not _idle(experiment, duel):
            leads[size] = readings(experiment)
            even = evens[size] = break_even(experiment, [duel, *levels.values()])
            trust = trust_blocks(duel, list(levels.values()), leads[size])
            more.append(upset(LEAD.verdict(duel), leads[size]))
            by_level = {level: {"break_even_factor": it} for level, it in even.factors.items()}
            details |= by_level[duel.level]
            details["variants"] = [
                {"name": name, "verdict": lead.verdict(*PATHS), "effect": lead}
                for name, lead in leads[size].items()
            ]
            changes = [] if LEAD.verdict(duel) in NO_SIDE else [even.change()]
        if absent := [path for path in PATHS if not study.rules[f"deck.{path}"]]:
            printed = "printed " * bool(study.rules.kinds)
            more.append(f"The deck has no {printed}{listing(absent, 'or')}.")
        shares = {
            "Animal specialist, in the duel": duel.duel.share(0),
            "City specialist, in the duel": duel.duel.share(1),
        }
        finding = LEAD.finding(
            duel,
            _evidence(experiment, duel),
            more,
            list(levels.values()),
            by_level,
            details=details,
            shares=shares,
            changes=changes,
        )
        findings.append(finding)
        front.append(Sized(size, [_picture(duel), *trust]))
        brief.append(Sized(size, [finding.headline, _picture(duel), *trust]))
    blocks: list[Block] = [
        *(
            Sized(size, [" ".join(part.sentences.get(size, "") for part in parts.values())])
            for size in experiments
        ),
        *break_even_blocks(evens),
        *([trust_chart(duels, leads)] if leads else []),
        *(Fold(title, part.method) for title, part in parts.items() if part.method),
    ]
    return LEAD.answer(findings, blocks, [*_duel_blocks(duels), STRAYS], front=front, brief=brief)


def _idle(experiment: Experiment, duel: Experiment) -> str:
    """Why neither path can lead under these rules, if that is so."""
    if LEAD.verdict(duel) not in NO_SIDE:
        return ""
    names = [*SOURCE_NAMES, *(f"seat_{seat + 1}" for seat in range(duel.size))]
    reason = distortion(measure({duel.size: experiment}, names)[duel.size])
    return reason and f"Under these rules, {reason}"


def _shares(duel: Experiment) -> list[str]:
    """The two specialists', and the all-rounders' together. As shown, they give the lead."""
    animals, cities = (duel.duel.share(position).value for position in (0, 1))
    whole = round(100 * animals) - round(100 * cities) == round(100 * (animals - cities))
    return hundreds([animals, cities, *[1 - animals - cities] * (duel.size > 2)], whole)


def _evidence(experiment: Experiment, duel: Experiment) -> str:
    animals, cities, *_ = _shares(duel)
    return (
        f"at a table of {duel.size}, a player who ignores cities wins {plural(animals, 'game')} in "
        f"100 and one who ignores animals {cities}, where {hundred(duel.fair)} is a fair share. "
        + (_idle(experiment, duel) or _all_rounders(experiment, duel))
    )


def _all_rounders(experiment: Experiment, duel: Experiment) -> str:
    """Which specialists they clearly beat: in the duel, if it has room for any."""
    if duel.size == 2:
        losses = [loss_by_ignoring(experiment, path) for path in reversed(PATHS)]
        who = "an all-rounder, who ignores nothing"
    else:
        losses = [duel.duel.lead(range(2, duel.size), [position]) for position in (0, 1)]
        who = f"the {duel.size - 2} all-rounders, who ignore nothing and share"
        who = "the all-rounder, who ignores nothing and wins" if duel.size == 3 else who
        who += f" the other {_shares(duel)[2]}"
    losers = [kind for kind, loss in zip(("animal", "city"), losses, strict=True) if loss.sign > 0]
    if len(losers) == 1:
        return f"Only the {losers[0]} specialist clearly loses to {who}"
    return f"{'Both lose' if losers else 'Neither clearly loses'} to {who}"


def _picture(duel: Experiment) -> Chart:
    bars = {"animal specialist": duel.duel.share(0), "city specialist": duel.duel.share(1)}
    if duel.size > 2:
        bars["all-rounder"] = duel.duel.share(*range(2, duel.size))
    name, title = f"duel-{duel.size}", f"What each player wins at a table of {duel.size}"
    label = "Games won (whiskers show the margin of error)"
    return wins_chart(name, title, list(bars), {"games won": list(bars.values())}, duel.size, label)


def _duel_blocks(duels: Mapping[int, Experiment]) -> list[Block]:
    shares = {path: [each.duel.share(n) for each in duels.values()] for n, path in enumerate(PATHS)}
    leads, verdicts = ([of(each) for each in duels.values()] for of in (LEAD.of, LEAD.verdict))
    columns = {"Players": "count", "Animals win": "share", "Cities win": "share"}
    return [
        "In the duel, one specialist sees no worth in cities and the other none in animals. Both "
        "take persons, and score whatever they get. All-rounders fill the other seats.",
        Chart("duel", "The duel", size_labels(duels), {"": shares}, y_label="Games won"),
        Table(
            "duel-verdicts",
            "The verdicts",
            {**columns, "Animals' lead, games in 100": "difference", "Verdict": "text"},
            list(zip(duels, *shares.values(), leads, verdicts, strict=True)),
            on_page=False,
        ),
    ]
