"""A page of advice, fitted to the players' decisions. The strategy `advised` follows it."""

import numpy as np

from reports.answer import Answer, Block, Cell, Heading, Sized, Table
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.study import Study
from reports.question import question
from reports.words import PLAYERS, clauses, counted, figure, hundred, listing, percent, points
from simulator.engine.cards import COLOURS
from simulator.engine.state import Array
from simulator.matches.decision_statistics import ROW_BINS, ROW_STEPS, TURNS, bin_start
from simulator.matches.gifts import BEST_COLOUR, KIND_NAMES
from simulator.matches.statistics import Estimate, quantile
from simulator.matches.tallies import FIRST_ROUND, LAST_ROUND
from simulator.plugins.strategy import Player, default_player
from strategies.advised import NEVER, SORT_NAMES, advised
from strategies.registry import player_toml

CARDS = ("person 1", "person 2", "person 3", "animal", "city", "joker")
ROWS = ("richest", "2nd richest", "2nd poorest", "poorest")
HARMFUL = (
    " Hold back a card that costs points until you have claimed, and then lay it in the richest "
    "row; if you must play it sooner, choose the poorest."
)
EDGES = [bin_start(index, ROW_STEPS) for index in range(ROW_BINS + 1)]


@question
def advice(study: Study) -> Answer:
    """How should I play?"""
    front: list[Block] = []
    blocks: list[Block] = []
    summary, files = [], {}
    for size, experiment in experiments_of(study).items():
        player = default_player(advised).but(**_claiming(experiment), **_hiding(experiment))
        results = _results(experiment.again, player)
        files[name := f"advised-{size}.toml"] = player_toml(player, f"Advice for {size} players.")
        sheet = [
            f"Read from the games of the {PLAYERS[study.level]}. {_verdict(experiment, results)}",
            *_when_to_claim(experiment, player),
            *_what_to_lay(experiment),
            *_what_cards_are_worth(experiment),
        ]
        blocks.append(Sized(size, sheet, sheet="strategy-card.html"))
        front.append(Sized(size, [_summary(experiment, player, results)]))
        summary.append({"players": size, "file": name, "params": player.params, "among": results})
    return Answer("", blocks=blocks, summary={"advice": summary}, files=files, front=front)


def _summary(experiment: Experiment, player: Player, results: dict[str, Estimate]) -> str:
    turn = (experiment.rules.hand(experiment.size) + 1) // 2
    enough = _enough(player, min(turn, TURNS), experiment.size - 1)
    claim = "wait" if isinstance(enough, str) else f"claim a row that counts {points(enough)}"
    hiding = "".join(
        f" Face down, prefer {_a(CARDS[sort])}." for sort in _hiding_order(experiment)[:1]
    )
    outcomes = {1: "beats", -1: "loses to", 0: "is not clearly better or worse than"}
    rivals: dict[str, list[str]] = {}
    for name in ("greedy", *experiment.study.levels):
        who = PLAYERS.get(name, "players who just grab points")
        rivals.setdefault(outcomes[results[name].plus(-experiment.fair).sign], []).append(who)
    record = clauses(f"{outcome} {listing(who)}" for outcome, who in rivals.items())
    return (
        f"On turn {turn}, if nobody has claimed yet, {claim}.{hiding} The rest is on one page to "
        f"print. Followed blindly, it {record}."
    )


def _a(card: str) -> str:
    return f"a{'n' * (card == 'animal')} {card.replace('person', 'person worth')}"


def _results(experiment: Experiment, player: Player) -> dict[str, Estimate]:
    greedy = [default_player(experiment.study.strategies["greedy"])]
    results = {each.level: each.wins([player], 1 / 4) for each in (experiment, experiment.other)}
    return results | {"greedy": experiment.wins([player], 1 / 4, among=greedy)}


def _verdict(experiment: Experiment, results: dict[str, Estimate]) -> str:
    won = {name: hundred(each.value) for name, each in results.items()}
    _, weaker = experiment.study.levels
    return (
        f"Of 100 games, a program that follows only this page wins {won['greedy']} among players "
        f"who just grab points, {won[weaker]} among the {PLAYERS[weaker]} and {won['learned']} "
        f"among the learned ones. A fair share is {hundred(experiment.fair)}."
    )


def _threshold(choices: Array) -> int:
    """The threshold that is reached as often as the players claim, from their choices by bin."""
    waits = choices[:, 0].sum()
    return quantile(choices.sum(axis=1), EDGES, waits / choices.sum()) + 1 if waits else 0


def _claiming(experiment: Experiment) -> dict[str, int]:
    """A figure for each turn plus one for the rivals yet to claim, fitted to the thresholds."""
    choices = experiment.mirror.total("claims")
    claims = choices[..., 1].sum(axis=2).astype(float)
    turns, rivals = cases = np.nonzero(claims)
    terms = np.c_[np.eye(TURNS)[turns], np.eye(claims.shape[1])[rivals, 1:]]
    weights, thresholds = np.sqrt(claims[cases]), [_threshold(each) for each in choices[cases]]
    fit = np.linalg.lstsq(terms * weights[:, None], thresholds * weights)[0]
    figures = {f"turn_{n + 1}": fit[n] if claims[n].any() else NEVER for n in range(TURNS)}
    figures |= {f"rivals_{n}": each for n, each in enumerate([0, *fit[TURNS:]], 1)}
    figures["stake"] = _threshold(experiment.mirror.total("stakes")) if claims.any() else NEVER
    return {name: int(advised.parameters[name].nearest(each)) for name, each in figures.items()}


def _hidden_when_held(experiment: Experiment) -> list[float]:
    hidden, held = (experiment.mirror.total(name) for name in ("hidden", "held"))
    return [laid.sum() / max(count, 1) for laid, count in zip(hidden, held, strict=True)]


def _hiding_order(experiment: Experiment) -> list[int]:
    """The sorts of card that are ever laid face down, the likeliest first."""
    rates = _hidden_when_held(experiment)
    return sorted(filter(rates.__getitem__, range(len(CARDS))), key=lambda sort: -rates[sort])


def _hiding(experiment: Experiment) -> dict[str, int]:
    liked = _hiding_order(experiment)
    order = [liked.index(sort) if sort in liked else len(liked) for sort in range(len(CARDS))]
    rows = experiment.mirror.total("hidden").argmax(axis=1)
    return {
        f"{name}_{sort}": int(figures[index]) + 1
        for name, figures in (("order", order), ("row", rows))
        for index, sort in enumerate(SORT_NAMES)
    }


def _enough(player: Player, turn: int, rivals: int) -> float | str:
    base = player.params[f"turn_{turn}"]
    return "wait" if base == NEVER else max(base + player.params[f"rivals_{rivals}"], 0)


def _when_to_claim(experiment: Experiment, player: Player) -> list[Block]:
    hand, waiting = experiment.rules.hand(experiment.size), range(1, experiment.size)
    stake = player.params["stake"]
    cities = experiment.rules["scoring.cities"][-1] // COLOURS
    kept = "".join(
        f"each {kind.name}, "
        for kind in experiment.rules.kinds
        if sum([*kind.sets[:1], *kind.majority[:1]]) > 0
    )
    return [
        Heading("When to claim"),
        f"Count what each row would score you this round. Add {cities} for each city, each animal "
        f"for your largest herd, each joker for either, {kept}and each face-down card that you "
        "don't know. Claim the richest row once it reaches the figure below.",
        Table(
            f"claim-{experiment.size}",
            "Points that the row must count, by how many rivals have yet to claim",
            {"Your turn": "text"} | {counted(rivals, "rival"): "count" for rivals in waiting},
            [
                [
                    f"{turn}{' or later' * (turn == TURNS < hand)}",
                    *(_enough(player, turn, n) for n in waiting),
                ]
                for turn in range(1, min(hand, TURNS) + 1)
            ],
        ),
        f"Also claim it if it counts {stake:.0f} more than the best row that would be left if each "
        "of those rivals took one first. "
        * (stake < NEVER)
        + "Once all rivals have claimed, build up the richest row, and claim on your last turn.",
    ]


def _what_to_lay(experiment: Experiment) -> list[Block]:
    hidden, rates = experiment.mirror.total("hidden"), _hidden_when_held(experiment)
    rows: list[list[Cell]] = [
        [
            CARDS[sort].capitalize(),
            percent(rates[sort]),
            f"{ROWS[hidden[sort].argmax()]} ({percent(hidden[sort].max() / hidden[sort].sum())})",
        ]
        for sort in _hiding_order(experiment)
    ]
    columns = {"Card": "text", "Chosen if held": "plain", "Usual row": "text"}
    title = "Face down, lay the first of these that you hold"
    note = "New cards come last, in the poorest row." * bool(experiment.rules.kinds)
    return [
        Heading("What to lay"),
        *([Table(f"face-down-{experiment.size}", title, columns, rows, note)] if rows else []),
        "Otherwise, while a rival may claim, play the card that leaves its row poorest. This rule "
        "of thumb was not read from the games." + HARMFUL * bool(experiment.rules.kinds),
    ]


def _what_cards_are_worth(experiment: Experiment) -> list[Block]:
    rounds = {"First round": FIRST_ROUND, "Last round": LAST_ROUND}
    cards = dict(zip(KIND_NAMES, CARDS, strict=False))
    cards |= {kind.name: kind.name for kind in experiment.rules.kinds}
    rows: list[list[Cell]] = [
        [words.capitalize(), *(experiment.worth(name, when).points for when in rounds.values())]
        for name, words in cards.items()
    ]
    columns = {"Card": "text"} | dict.fromkeys(rounds, "number")
    return [
        Heading("What cards are worth"),
        Table(
            f"cards-{experiment.size}",
            "Final points from one more card, at once and later",
            columns,
            rows,
        ),
        Heading("One herd or several"),
        _herds(experiment),
    ]


def _herds(experiment: Experiment) -> str:
    largest, anywhere = (
        experiment.worth(name).points for name in (BEST_COLOUR["animal"], "animal")
    )
    verdict = {1: "Favour your largest herd", -1: "Spread your animals over several herds"}.get(
        largest.minus(anywhere).sign, "Neither is clearly better"
    )
    sizes = experiment.mirror.total("herd_sizes") / (
        experiment.mirror.total("games") * experiment.size
    )
    return (
        f"{verdict}: an animal that joins the largest is worth {points(largest.value)}, and one of "
        f"any colour {figure(anywhere.value, 'count')}. These players end with herds of "
        f"{listing(map(figure, sizes))} animals on average."
    )
