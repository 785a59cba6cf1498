"""Whether the advice deserves trust."""

import time

import numpy as np

from reports.experiments.budgets import EFFORTS
from simulator.engine.phases import OVER, TURN, decide, step
from simulator.matches.context import MatchContext
from simulator.matches.match import Match
from simulator.matches.runner import Runner
from simulator.matches.statistics import Z, sample_mean
from simulator.matches.tallies import WIN
from simulator.matches.workers import Cores
from simulator.native.jit import compiled
from simulator.plugins.strategy import default_player
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.rule_set import BASIC
from simulator.toolkit.determinization import cards_dealt
from simulator.toolkit.rollout import FORECAST
from strategies.builtin.analyst import analyst
from strategies.builtin.learned import learned
from strategies.lookahead.move_values import Analysis, leads, shares

LEARNED = default_player(learned)
ENDINGS = 30  # of each real position
BINS, SEED = 10, 0


def mean(values, scale=1):
    found = sample_mean(np.array(values)).times(scale)
    return f"{found.value:+.1f} ± {found.half_width:.1f}"


def real_positions(count, seed):
    """One turn from each of so many games of `learned`, at every table size alike."""
    contexts = [MatchContext(Match(BASIC, [LEARNED] * size, seed)) for size in TABLE_SIZES]
    rng = np.random.default_rng(seed)
    for number in range(count):
        (position := contexts[number % len(contexts)].position(number)).play()
        rules = position.table.rules
        for _ in range(rng.integers(rules.rounds * position.players * (rules.hand + 1))):
            position.play(position.decided())
            while position.phase != TURN:
                position.play(position.decided())
        yield position


@compiled
def finish(games):
    for game in games:
        while game.table._phase != OVER:
            step(game, decide(game))


def true_chance(position, rng):
    """The mover's wins from the real hands and face-down cards, with the pile shuffled anew."""
    table, games = position.table, np.repeat(position.game[None], ENDINGS)
    piles = games["pile"][:, cards_dealt(table) : table.rules.deck.sum()]
    rng.permuted(piles, axis=1, out=piles)
    finish(games)
    return shares(games["table"]["scores"][:, : table.players])[:, position.mover].mean()


def calibration(count, seed):
    """The mover's chance as `advise` and as the game page work it out, against how it fares.

    Poor prospects are common, so a pilot drops most of them: it sees only what the mover sees.
    """
    rng, rows = np.random.default_rng(seed), []
    for number, position in enumerate(real_positions(10 * count, seed)):
        analysis, seat = Analysis(position.view(), number, LEARNED), position.mover
        if analysis.win_chances(10)[seat] < 0.4 and rng.random() < 0.7:
            continue
        whole, short = analysis.win_chances(150), analysis.win_chances(60, analysis.residuals(100))
        rows.append((whole[seat], short[seat], true_chance(position, rng)))
        if len(rows) == count:
            break
    *estimates, won = np.array(rows).T
    for way, given in zip(("whole games", "forecasts"), estimates, strict=True):
        print(f"By {way}:\nchance given   positions   mean given   won   won less given")
        bins, gaps = np.minimum((given * BINS).astype(int), BINS - 1), []
        for index in range(BINS):
            gaps.append((won - given)[inside := bins == index])
            print(
                f"{index / BINS:4.0%} to {(index + 1) / BINS:4.0%}{inside.sum():12}"
                f"{given[inside].mean():13.1%}{won[inside].mean():7.1%}   {mean(gaps[-1], 100)}"
            )
        usual, largest = sum(abs(g.sum()) for g in gaps) / count, max(abs(g.mean()) for g in gaps)
        print(f"Mean gap {usual * 100:.1f}, largest {largest * 100:.1f} games in 100")


def strength(deals, seed, size, budget):
    """Every deal is played with `analyst` in each seat."""
    runner, wins, lead = Runner(Cores(1)), [], []
    for place in range(size):
        lineup = [LEARNED] * size
        lineup[place] = default_player(analyst).but(budget=budget)
        blocks = runner.results(Match(BASIC, lineup, seed), deals, "games")
        results = np.concatenate([block for _, block in blocks])
        wins.append(results["win"][:, place] / WIN)
        lead.append(leads(results["score"])[:, place])
    print(
        f"analyst:budget={budget} among learned, {size} players, {deals * size} games: wins "
        f"{mean(np.mean(wins, axis=0), 100)[1:]}%, lead {mean(np.mean(lead, axis=0))} points"
    )


def forecasts(count, seed):
    """How far the gap between two moves, as forecast, lies from that in games played out."""
    errors = []
    for number, position in enumerate(real_positions(count, seed)):
        analysis = Analysis(position.view(), number, LEARNED)
        moves = [each.move for each in analysis.values(500, np.zeros((1, position.players)))[:2]]
        if moves[1:] and not analysis.last_round:
            deals = analysis._deals(400)
            early, final = (
                analysis._rollouts(moves, deals, whole, 0)[:, :, FORECAST] for whole in (0, 1)
            )
            missed = np.subtract(*leads(final - early)[:, :, position.mover])
            errors.append(missed.mean() ** 2 - missed.var(ddof=1) / len(missed))  # less its noise
    size, half = np.mean(errors), Z * np.std(errors) / np.sqrt(len(errors))
    typical, low, high = np.sqrt(np.maximum([size, size - half, size + half], 0))
    print(
        f"In {len(errors)} positions, the forecast gap between the two best moves is off by "
        f"{typical:.1f} points ({low:.1f} to {high:.1f}), as a root mean square"
    )


def pace(count, seed):
    seconds, widths = [], []
    for number, position in enumerate(real_positions(count, seed)):
        began = time.process_time()
        values = Analysis(position.view(), number, LEARNED).values(EFFORTS["normal"].advice_rounds)
        seconds.append(time.process_time() - began)
        widths += [each.points_lost.half_width for each in values[1:2]]
    print(
        f"advise takes {np.median(seconds):.1f} CPU seconds ({max(seconds):.1f} at most), "
        f"and gives the runner-up's loss to ± {np.median(widths):.1f} points; medians"
    )


def measure(_repeats):
    calibration(4000, SEED)
    forecasts(200, SEED)
    pace(5, SEED)
    strength(50, SEED, 2, analyst.parameters["budget"].default)
