"""What the commands share: checked options, workers, the run folder, and saving a report."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from cardcassonne.options import OPTIONS_OF
from cardcassonne.result import Result
from cardcassonne.values import check_whole, count_of, listed
from reports.answer import Answer, Answers
from reports.experiments.budgets import EFFORTS
from reports.experiments.experiment import LEVELS, WEAKER
from reports.experiments.provenance import report_on
from reports.experiments.study import Study
from reports.output.stored import PAGE, Report, save
from reports.question import Question
from reports.text.numbers import counted, duration
from simulator.errors import InputError, RunError, unknown
from simulator.files.written import remove_files, write_files
from simulator.matches.folder import check_folder, open_folder, unfinished_journal
from simulator.matches.runner import DryRunner, Runner
from simulator.matches.workers import Cores, Workers, compiling_ahead
from simulator.plugins.house_rule import with_house_rules
from simulator.plugins.loading import Plugin
from simulator.plugins.parameters import NamedFunction
from simulator.plugins.strategy import Player, Strategy
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.loading import load_rules
from simulator.rules.rule_set import Rules, from_numpy
from simulator.warnings import warnings_so_far
from strategies.builtin.registry import compile_built_ins, read_player, strategies_with

AnyPlayer = str | Path | Strategy
Players = AnyPlayer | Sequence[AnyPlayer]
DEFAULT_SIZE = 4
MAX_JOBS = 256
FINEST_PRECISION = 0.005  # games in 100; finer would take over MAX_GAMES


@dataclass
class Job:
    """A command's options. They have the meaning of the command line's."""

    rules: str | Path | Rules = "basic"
    set: Mapping[str, Any] | Sequence[str] = ()
    players: int | Sequence[int] = ()
    games: int | str | None = None
    precision: float | None = None
    effort: str = "normal"
    level: str | None = None
    learned: str | Path | None = None
    dry_run: bool = False
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None
    plugins: Any = ()  # files, or strategies, questions and house rules themselves
    out: str | Path | None = None
    report: bool = False
    _command: str = ""
    _progress: Callable[[int, int], None] = field(default=lambda asked, done: None)
    _announce: Callable[[str], None] = field(default=lambda text: None)

    def __post_init__(self) -> None:
        vars(self).update({name: from_numpy(value) for name, value in vars(self).items()})
        # Draws the answers so far, and names those to come. It is there once pages are being made.
        self.preview: Callable[[Answers, Sequence[str]], None] | None = None
        self._has_previewed = False
        self.game_count = None if self.games is None else count_of(self.games, "--games")
        check_whole(self.seed, "--seed", 0, 2**63 - 1)
        if self.jobs is not None:
            check_whole(self.jobs, "--jobs", 1, MAX_JOBS)
        if self.precision is not None and not FINEST_PRECISION <= self.precision <= 50:
            raise InputError(
                f"--precision is in games in 100, from {FINEST_PRECISION} to 50; "
                f"not {self.precision}."
            )
        if self.precision and self.games:
            raise InputError("Give --games or --precision, not both.")
        if self.jobs and self.scheduler:
            raise InputError("Give --jobs or --scheduler, not both: a cluster has its own workers.")
        if (effort := self.effort.lower()) not in EFFORTS:
            raise unknown("effort", self.effort, EFFORTS)
        if self.level is not None and self.level.lower() not in LEVELS:
            raise unknown("level", self.level, LEVELS)
        self.effort, self.level = effort, self.level and self.level.lower()
        self.loaded_plugins: list[Plugin] = []
        self._given: set[Any] = set()
        for each in listed(self.plugins):
            self._load(each)
        self.loaded_rules = self.load_rules(self.rules)

    def _load(self, plugin: Any) -> None:
        is_file = isinstance(plugin, str | os.PathLike)
        if not is_file and not isinstance(plugin, NamedFunction | Question):
            raise InputError(
                f"{plugin!r:.60} is neither a name or a path, nor a function under @strategy, "
                "@question or @house_rule."
            )
        if (key := Path(plugin).resolve() if is_file else plugin) not in self._given:
            self._given.add(key)
            self.loaded_plugins.append(Plugin.read(plugin) if is_file else Plugin.holding(plugin))

    def names(self, values: Any) -> list[str]:
        """Players or questions as they would be typed. One that is given as an object is loaded."""
        for each in (values := listed(values)):
            if not isinstance(each, str | os.PathLike):
                self._load(each)
        return [
            each.name if isinstance(each, NamedFunction | Question) else str(each)
            for each in values
        ]

    def load_rules(self, source: str | Path | Rules) -> Rules:
        """With the changes of --set, and able to name the plug-ins' house rules."""
        return with_house_rules(load_rules(source, self.set), self.loaded_plugins)

    @property
    def strategies(self) -> dict[str, Strategy]:
        return strategies_with(self.loaded_plugins)

    def sizes(self, default: Iterable[int] = TABLE_SIZES) -> list[int]:
        sizes = sorted(dict.fromkeys(listed(self.players) or default))
        for size in sizes:
            self.loaded_rules.check(size)
        return sizes

    def one_size(self, command: str) -> int:
        if len(sizes := self.sizes([DEFAULT_SIZE])) > 1:
            raise InputError(f"{command} works for one table size at a time. Give --players once.")
        return sizes[0]

    def lineup(self, texts: Sequence[str], size: int) -> list[Player]:
        self.loaded_rules.check(size)
        return [read_player(text, self.strategies, self.loaded_rules, size) for text in texts]

    def workers(self, cleanup: ExitStack) -> Workers:
        if self.scheduler is None:
            if (cores := Cores(self.jobs)).count > 1:
                ahead = partial(compile_built_ins, is_expanded=self.loaded_rules.expanded)
                cleanup.enter_context(compiling_ahead(ahead))
            return cores
        from simulator.matches.cluster import Cluster

        return cleanup.enter_context(closing(Cluster(self.scheduler)))

    def do(
        self, words: Sequence[str], sizes: Sequence[int], work: Callable[[Study], Answer | Answers]
    ) -> Result:
        """Does the work in the run folder, which `words` name unless --out does, and reports it."""
        if self.dry_run:
            check_folder(self.folder_for(words))
            with ExitStack() as cleanup:
                runner = DryRunner(self.workers(cleanup))
                work(self._study(runner, sizes))
                return _estimate(runner, warnings_so_far())
        with self.studying(words, sizes) as (study, folder):
            command = self._command or f"cardcassonne.{words[0]}(...), from Python"
            report_of = partial(report_on, study, command)
            if self.report:
                self.preview = partial(self._preview, report_of, folder)
            if isinstance(found := work(study), Answer):
                found = {"": found}, {"answer": found.text, **found.summary}
            self._save(report := report_of(*found), folder)
        return Result.of(report, folder, study.runner.played)

    def _preview(
        self, report_of: Callable[..., Report], folder: Path, found: Answers, pending: Sequence[str]
    ) -> None:
        from reports.output.page import draw

        draw(replace(report_of(*found), pending=pending), folder)
        if not self._has_previewed:
            self._announce(f"The report fills in as the games go on: {folder / PAGE}")
        self._has_previewed = True

    def _save(self, report: Report, folder: Path) -> None:
        files = {name: it for each in report.answers.values() for name, it in each.files.items()}
        write_files(folder, files, keep=True)
        save(report, folder)
        if self.report:
            from reports.output.page import draw

            draw(report, folder)
        else:
            remove_files(folder, PAGE)  # and the other pages and charts of an earlier run

    @contextmanager
    def studying(self, words: Sequence[str], sizes: Sequence[int]) -> Iterator[tuple[Study, Path]]:
        """A study in the run folder, which is this process's until the study ends."""
        check_folder(folder := self.folder_for(words))
        _ = self.strategies, self._learned(sizes[0])  # bad input must leave no folder behind
        try:
            with ExitStack() as cleanup:
                workers, journal = self.workers(cleanup), open_folder(folder, cleanup)
                unfinished = cleanup.enter_context(unfinished_journal(folder))
                runner = Runner(workers, journal, self._progress, unfinished)
                yield self._study(runner, sizes), folder
        except BrokenPipeError:  # of standard output, which is no fault of the folder's
            raise
        except OSError as error:
            raise RunError(
                f"Cannot write {error.filename or folder}: {error.strerror or error}. Make room "
                "or fix that, and run the same command to carry on: finished games are saved."
            ) from None

    def _study(self, runner: Runner, sizes: Sequence[int]) -> Study:
        return Study(
            runner=runner,
            rules=self.loaded_rules,
            sizes=sizes,
            strategies=self.strategies,
            seed=self.seed,
            effort=self.effort,
            games=self.game_count,
            precision=self.precision,
            given_level=self.level,
            learned=self._learned(sizes[0]),
            announce=(lambda text: None) if self.dry_run else self._announce,
        )

    def _learned(self, size: int) -> Player | None:
        if self.learned is None:
            return None
        (player,) = self.lineup([str(self.learned)], size)
        if not player.weights or player.strategy.name in WEAKER:
            raise InputError(
                f"--learned takes the trained.toml that `cardcassonne train` writes, but "
                f"{self.learned} is the strategy {player.strategy.name}."
            )
        return player

    def folder_for(self, words: Sequence[str]) -> Path:
        """The budget is no part of the name, so that a longer run extends a shorter one."""
        if self.out is not None:
            return Path(self.out)
        given = {"--level": self.level, "--learned": self.learned}
        options = [(flag, str(value)) for flag, value in given.items() if value]
        inputs = (list(words), self.loaded_rules.identity, listed(self.players), self.seed)
        digest = hashlib.sha256(ascii((*inputs, *options)).encode()).hexdigest()[:6]
        name = re.sub("[^a-z0-9]+", "-", " ".join(words).lower())[:48].strip("-")
        return Path("runs", f"{name}-{digest}")


def job_for(command: str, options: dict[str, Any], **fixed: Any) -> Job:
    for name in options:
        if name not in OPTIONS_OF[command] and not name.startswith("_"):
            raise unknown(f"{command} option", name, OPTIONS_OF[command])
    return Job(**options, **fixed)


def _estimate(runner: DryRunner, warnings: Sequence[str]) -> Result:
    games, seconds = runner.games, runner.seconds
    text = (
        f"The inputs are fine. The job is about {games:,} games, which take about "
        f"{duration(seconds)} on {counted(runner.workers.count, 'core')} if none is saved yet."
    )
    summary = {"dry_run": True, "games": games, "seconds": round(seconds, 1), "warnings": warnings}
    return Result(text, summary)
