"""Playing matches in blocks, and reusing the blocks that the run folder has saved.

A block is reused if its key is the same: our version, the rules, the players, the seed, and the
fingerprint of any plug-in. An interpreted plug-in can depend on anything, so its blocks go to a
journal of their own, which lasts only until the run has finished.
"""

import hashlib
import io
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain, pairwise, tee
from typing import Any

from simulator.engine.state import Array
from simulator.game.records import Record
from simulator.matches.blocks import Block, play_block, record_games
from simulator.matches.folder import Journal
from simulator.matches.match import Match
from simulator.matches.tallies import Tally
from simulator.matches.workers import Workers
from simulator.version import LIBRARIES, VERSION, source_is_unchanged
from simulator.warnings import warn

Span = tuple[int, int]
SMALLEST_BLOCK = 120  # games, and the largest block of a slow strategy
INTERPRETED_BLOCK, PLUGIN_BLOCK, BLOCK = 600, 6000, 30_000  # the largest of the others
EXPORT_BLOCKS = {"games": 2400, "takes": 240}  # the largest whose rows are kept in memory
RECORDS_BLOCK = 30
MAX_GAMES = 10**9
RESUMING = (
    "Finishing an interrupted run with an interpreted plug-in. If a file or anything else that it "
    "reads in mid-game has changed since, run the command once more."
)


class Runner:
    """`progress` is called with the games asked for and done. Journals default to memory."""

    def __init__(
        self,
        workers: Workers,
        journal: Journal | None = None,
        progress: Callable[[int, int], None] = lambda asked, done: None,
        unfinished: Journal | None = None,
    ) -> None:
        self.workers, self.progress = workers, progress
        self.journal = journal or Journal(io.BytesIO())
        self._unfinished = unfinished or Journal(io.BytesIO())
        self._interrupted = self._unfinished.keys
        self._version = VERSION + LIBRARIES if source_is_unchanged() else uuid.uuid4().hex
        self._in_users_question = False
        self._epoch = 0  # part of an interpreted match's key: raising it stops reuse within a run
        self.played = 0  # by this process, rather than found in a journal
        self._asked: dict[str, int] = {}
        self._outside_matches = 0  # games that the steps of a search play themselves
        self._foreseen = 0  # games that `expect` has announced, and that are still to come
        self._largest: dict[Any, int] = {}

    @property
    def games(self) -> int:
        """All the games that have been asked for."""
        return sum(self._asked.values()) + self._outside_matches

    def expect(self, games: int) -> None:
        """Says about how many more games the job will ask for, so that its end can be foreseen."""
        self.progress(games - self._foreseen, 0)
        self._foreseen = games

    def steps(self, count: int, own_games: int = 0) -> Iterator[int]:
        """`range(count)`, for a search whose steps cost alike. A dry run takes only two.

        `own_games` are those that each step plays by itself, and not through `play`.
        """
        self.progress(count * own_games, 0)
        for step in range(count):
            yield step
            self._outside_matches += own_games
            self.played += own_games
            self.progress(0, own_games)

    def play(self, matches: Sequence[Match], games: int) -> list[Tally]:
        """Tallies of each match's first `games` games."""
        self._epoch += self._in_users_question
        matches = [replace(match) if match.plugins else match for match in matches]  # fresh keys
        distinct = {self.key(match): match for match in matches}
        tallies = {key: Tally(len(match.lineup)) for key, match in distinct.items()}
        missing = [
            (distinct[key], gap)
            for key, tally in tallies.items()
            for gap in self._add_saved(distinct[key], games, tally)
        ]
        for match, (start, _), block in self._play_spans(missing) if missing else ():
            tallies[self.key(match)].add(block.counts, start)
        new = sum(max(games - self._asked.get(key, 0), 0) for key in distinct)
        saved = new - sum(stop - start for _, (start, stop) in missing)
        if self._foreseen and saved > 0:
            self.expect(max(self._foreseen - saved, 0))
        for key in distinct:
            self._asked[key] = max(games, self._asked.get(key, 0))
        return [tallies[self.key(match)] for match in matches]

    def key(self, match: Match) -> str:
        """A hash of the match and of the code that plays it."""
        return _digest(self._version, match.key)

    @contextmanager
    def in_users_question(self) -> Iterator[None]:
        """A user's question may change what an interpreted plug-in reads, between any two calls."""
        self._in_users_question = True
        try:
            yield
        finally:
            self._epoch, self._in_users_question = self._epoch + 1, False

    def journal_and_key(self, match: Match, interpreted: bool) -> tuple[Journal, str]:
        """The journal and the key under which a match's blocks are saved."""
        if not interpreted:
            return self.journal, self.key(match)
        sources = [plugin.sources for plugin in match.plugins]
        return self._unfinished, _digest(self.key(match), self._epoch, sources)

    def results(self, match: Match, games: int, rows: str) -> Iterator[tuple[int, Array]]:
        """Rows for "games" or "takes", a block at a time with the number of its first game."""
        for _, span, block in self._play_spans([(match, (0, games))], rows):
            yield span[0], block.results

    def records(self, match: Match, start: int, stop: int) -> Iterator[Record]:
        cuts = chain(range(start, stop, RECORDS_BLOCK), [stop])
        tasks = ((match.pickled, *span) for span in pairwise(cuts))
        with closing(self.workers.map(record_games, tasks, bool(match.plugins))) as outcomes:
            for records, notices in outcomes:
                warn(*notices)
                yield from records
                if "fault" in records[-1]:
                    return

    def _add_saved(self, match: Match, games: int, tally: Tally) -> list[Span]:
        """Adds the saved blocks that fit to the tally, and returns the gaps between them."""
        journal, key = self.journal_and_key(
            match, bool(match.plugins) and not self.journal.blocks(self.key(match))
        )
        if key in self._interrupted:
            warn(RESUMING)
        gaps, reached = [], 0
        for start, stop in sorted(journal.blocks(key), key=lambda span: (span[0], -span[1])):
            if start >= reached and stop <= games:
                tally.add(journal.read(key, (start, stop)), start)
                gaps.append((reached, start))
                reached = stop
        return [(start, stop) for start, stop in [*gaps, (reached, games)] if start < stop]

    def _play_spans(
        self, spans: Sequence[tuple[Match, Span]], rows: str = ""
    ) -> Iterator[tuple[Match, Span, Block]]:
        """A crash loses only small blocks, and they shrink so that the workers end together."""
        # Found first, since its empty block must not queue behind the real ones.
        limits = [min(self._largest_block(m), EXPORT_BLOCKS.get(rows, BLOCK)) for m, _ in spans]
        games, workers = sum(stop - start for _, (start, stop) in spans), self.workers.count
        self.progress(max(games - self._foreseen, 0), 0)
        self._foreseen = max(self._foreseen - games, 0)

        def shrinking(left: int) -> Iterator[tuple[Match, Span]]:
            for (match, (start, stop)), limit in zip(spans, limits, strict=True):
                while start < stop:
                    half_share = max(left // (2 * workers * SMALLEST_BLOCK), 1) * SMALLEST_BLOCK
                    size = min(half_share, limit, stop - start)
                    yield match, (start, start + size)
                    start, left = start + size, left - size

        return self._blocks(shrinking(games), any(match.plugins for match, _ in spans), rows)

    def _largest_block(self, match: Match) -> int:
        """With a plug-in, a worker first plays an empty block, to learn whether it compiles."""
        if any(player.strategy.slow for player in match.lineup):
            return SMALLEST_BLOCK
        functions = frozenset(match.functions)
        if match.plugins and functions not in self._largest:
            ((_, _, trial),) = self._blocks([(match, (0, 0))], isolated=True)
            self._largest[functions] = INTERPRETED_BLOCK if trial.interpreted else PLUGIN_BLOCK
        return self._largest.get(functions, BLOCK)

    def _blocks(
        self, jobs: Iterable[tuple[Match, Span]], isolated: bool, rows: str = ""
    ) -> Iterator[tuple[Match, Span, Block]]:
        sent, jobs = tee(jobs)
        tasks = ((match.pickled, *span, rows) for match, span in sent)
        with closing(self.workers.map(play_block, tasks, isolated)) as blocks:
            for (match, span), block in zip(jobs, blocks, strict=True):
                warn(*block.notices)
                if games := span[1] - span[0]:
                    journal, key = self.journal_and_key(match, block.interpreted)
                    journal.write(key, span, block.counts)
                self.played += games
                self.progress(0, games)
                yield match, span, block


def _digest(*parts: Any) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


class DryRunner(Runner):
    """Estimates a job: it times one small sample of each kind of match, and counts the rest.

    It serves any work that loops over `steps` and plays through `play`.
    """

    def __init__(self, workers: Workers) -> None:
        super().__init__(workers)
        self.seconds = 0.0
        self._samples: dict[Any, tuple[Tally, float]] = {}
        self._sampling = 0.0  # seconds that the job itself would not spend

    def steps(self, count: int, own_games: int = 0) -> Iterator[int]:
        """The first step warms up, and the second stands for all the others."""
        for step, times in zip(range(count), (1, count - 1), strict=False):
            games, seconds, began = self.games, self.seconds, self._clock()
            yield step
            self._outside_matches += times * own_games + (times - 1) * (self.games - games)
            self.seconds = seconds + times * (self.seconds - seconds + self._clock() - began)

    def _clock(self) -> float:
        return time.perf_counter() - self._sampling

    def play(self, matches: Sequence[Match], games: int) -> list[Tally]:
        tallies = []
        for match in matches:
            sample, seconds_per_game = self._sample(match)
            new = max(0, games - self._asked.get(match.key, 0))
            self._asked[match.key] = self._asked.get(match.key, 0) + new
            self.seconds += new * seconds_per_game / self.workers.count
            tallies.append(sample)
        return tallies

    def _sample(self, match: Match) -> tuple[Tally, float]:
        kind = (
            *(player.strategy for player in match.lineup),
            repr(match.rules.values),
            all(player.params == match.lineup[0].params for player in match.lineup),
            match.listed,
        )
        if kind not in self._samples:
            began = time.perf_counter()
            games = min(self._largest_block(match), PLUGIN_BLOCK) // 25
            job = (replace(match, detailed=True), (0, games))
            ((_, _, block),) = self._blocks([job], bool(match.plugins))
            self._samples[kind] = (Tally(len(match.lineup)), block.seconds / games)
            self._samples[kind][0].add(block.counts)
            self._sampling += time.perf_counter() - began
        return self._samples[kind]
