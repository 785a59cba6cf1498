"""Playing matches in blocks, and never playing a block twice."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from typing import Any

from simulator.engine.state import Array
from simulator.matches.blocks import Block, play_block
from simulator.matches.folder import Journal
from simulator.matches.match import Match, Tally
from simulator.matches.records import record_games
from simulator.matches.workers import Workers
from simulator.records import Record

Span = tuple[int, int]
BLOCKS = (120, 600, 1200, 6000, 30_000)  # games; each divides the next
SLOW_BLOCK, INTERPRETED_BLOCK, PLUGIN_BLOCK, BLOCK = 120, 600, 6000, 30_000  # the largest
BLOCKS_PER_WORKER = 3  # at least, where the games allow
MAX_GAMES = 10**9
WAVE = 8  # blocks per worker whose rows may be in memory at once


class Runner:
    """Work that asks only for `play` and `steps` can be rehearsed without knowing it.

    `progress` is told of games asked for, and of games done.
    """

    def __init__(
        self,
        workers: Workers,
        journal: Journal,
        progress: Callable[[int, int], None] = lambda asked, done: None,
    ) -> None:
        self.workers, self.journal, self.progress = workers, journal, progress
        self.played = 0  # by this process, rather than remembered
        self._asked: dict[str, int] = {}
        self._beside = 0  # games asked for outside any match
        self._told: set[str] = set()
        self._largest: dict[Any, int] = {}

    @property
    def games(self) -> int:
        """All the games that have been asked for."""
        return sum(self._asked.values()) + self._beside

    def steps(self, count: int, own_games: int = 0) -> Iterator[int]:
        """`range(count)`, for a search whose steps cost alike. A rehearsal takes only two.

        `own_games` are those that each step plays by itself, and not through `play`.
        """
        self.progress(count * own_games, 0)
        for step in range(count):
            yield step
            self._beside += own_games
            self.played += own_games
            self.progress(0, own_games)

    def play(self, matches: Sequence[Match], games: int) -> list[Tally]:
        """Tallies of each match's first `games` games."""
        distinct = {match.key: match for match in matches}
        plans = {
            key: self._plan(key, games, self._block_size(match, games * len(distinct)))
            for key, match in distinct.items()
        }
        missing = [
            (distinct[key], span)
            for key, plan in plans.items()
            for span in sorted(set(plan) - set(self.journal.blocks(key)))
        ]
        self.progress(sum(stop - start for _, (start, stop) in missing), 0)
        for _ in self._blocks(missing, listed=False):
            pass
        tallies = {key: Tally(len(match.lineup)) for key, match in distinct.items()}
        for key, plan in plans.items():
            self._asked[key] = max(games, self._asked.get(key, 0))
            for span in plan:
                tallies[key].add(self.journal.read(key, span))
        return [tallies[match.key] for match in matches]

    def results(self, match: Match, games: int) -> Iterator[tuple[int, Array]]:
        """Each game's result, a block at a time with the number of its first game."""
        spans = _gaps(0, games, min(self._block_size(match, games), PLUGIN_BLOCK))
        wave = WAVE * self.workers.count
        self.progress(games, 0)
        for first in range(0, len(spans), wave):
            jobs = [(match, span) for span in spans[first : first + wave]]
            for span, block in self._blocks(jobs, listed=True):
                yield span[0], block.results

    def records(self, match: Match, start: int, stop: int) -> Iterator[Record]:
        tasks = ((pickle.dumps(match), *span) for span in _gaps(start, stop, SLOW_BLOCK))
        with closing(self.workers.map(record_games, tasks, bool(match.plugins))) as outcomes:
            for records, notices in outcomes:
                self._tell(notices)
                yield from records
                if "fault" in records[-1]:
                    return

    def _plan(self, key: str, games: int, size: int) -> list[Span]:
        """Spans that cover the games exactly: remembered ones wherever they fit."""
        plan: list[Span] = []
        reached = 0
        for start, stop in sorted(self.journal.blocks(key), key=lambda span: (span[0], -span[1])):
            if start >= reached and stop <= games:
                plan += [*_gaps(reached, start, size), (start, stop)]
                reached = stop
        return plan + _gaps(reached, games, size)

    def _block_size(self, match: Match, games: int) -> int:
        """Small enough to share these games out evenly, and to lose."""
        share = games // (BLOCKS_PER_WORKER * self.workers.count)
        limit = max(BLOCKS[0], min(share, self._largest_block(match)))
        return max(size for size in BLOCKS if size <= limit)

    def _largest_block(self, match: Match) -> int:
        """A plug-in shows whether it compiles in a trial of no games."""
        strategies = frozenset(player.strategy for player in match.lineup)
        if any(each.slow for each in strategies):
            return SLOW_BLOCK
        if match.plugins and strategies not in self._largest:
            ((_, trial),) = self._blocks([(match, (0, 0))], listed=False)
            self._largest[strategies] = INTERPRETED_BLOCK if trial.notices else PLUGIN_BLOCK
        return self._largest.get(strategies, BLOCK)

    def _blocks(self, jobs: list[tuple[Match, Span]], listed: bool) -> Iterator[tuple[Span, Block]]:
        if not jobs:
            return
        tasks = ((pickle.dumps(match), *span, listed) for match, span in jobs)
        isolated = any(match.plugins for match, _ in jobs)
        with closing(self.workers.map(play_block, tasks, isolated)) as blocks:
            for (match, span), block in zip(jobs, blocks, strict=True):
                self._tell(block.notices)
                if games := span[1] - span[0]:
                    self.journal.write(match.key, span, block.counts)
                self.played += games
                self.progress(0, games)
                yield span, block

    def _tell(self, notices: list[str]) -> None:
        for notice in sorted(set(notices) - self._told):
            logging.getLogger("cardcassonne").warning(notice)
        self._told.update(notices)


class Rehearsal(Runner):
    """Estimates a job: it times one small sample of each kind of match, and counts the rest."""

    def __init__(self, workers: Workers, journal: Journal) -> None:
        super().__init__(workers, journal)
        self.seconds = 0.0
        self._samples: dict[Any, tuple[Tally, float]] = {}
        self._sampling = 0.0  # seconds that the job itself would not spend

    def steps(self, count: int, own_games: int = 0) -> Iterator[int]:
        """The first step warms up, and the second stands for all the others."""
        for step, times in zip(range(count), (1, count - 1), strict=False):
            games, seconds, began = self.games, self.seconds, self._clock()
            yield step
            self._beside += times * own_games + (times - 1) * (self.games - games)
            self.seconds = seconds + times * (self.seconds - seconds + self._clock() - began)

    def _clock(self) -> float:
        return time.perf_counter() - self._sampling

    def play(self, matches: Sequence[Match], games: int) -> list[Tally]:
        tallies = []
        for match in matches:
            sample, pace = self._sample(match)
            new = max(0, games - self._asked.get(match.key, 0))
            self._asked[match.key] = self._asked.get(match.key, 0) + new
            self.seconds += new * pace / self.workers.count
            tallies.append(sample)
        return tallies

    def _sample(self, match: Match) -> tuple[Tally, float]:
        kind = (*(player.strategy for player in match.lineup), repr(match.rules.values))
        if kind not in self._samples:
            began = time.perf_counter()
            games = min(self._largest_block(match), PLUGIN_BLOCK) // 25
            ((_, block),) = self._blocks([(replace(match, watched=True), (0, games))], False)
            self._samples[kind] = (Tally(len(match.lineup)), block.seconds / games)
            self._samples[kind][0].add(block.counts)
            self._sampling += time.perf_counter() - began
        return self._samples[kind]


def _gaps(start: int, stop: int, size: int) -> list[Span]:
    """Cuts a span at the multiples of `size`."""
    cuts = [start, *range(start // size * size + size, stop, size), stop]
    return list(pairwise(cuts)) if start < stop else []
