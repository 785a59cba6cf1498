"""What the commands share: checked options, workers, the run folder, and handing in a report."""

import hashlib
import io
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from cardcassonne.result import Result
from reports.answer import Answer, plain
from reports.method.study import EFFORTS, Study
from reports.output.card import card, caveat
from reports.output.stored import Report, save
from reports.words import duration
from simulator.errors import InputError, RunError, unknown
from simulator.matches.folder import Journal, check_folder, open_folder
from simulator.matches.runner import MAX_GAMES, Rehearsal, Runner
from simulator.matches.workers import Cores, Workers
from simulator.players.plugins import Plugin
from simulator.players.strategy import Player, Strategy
from simulator.rules import TABLE_SIZES, Rules
from simulator.rules_file import load_rules
from strategies.players import read_player, setting, shipped, strategies_with

MAX_JOBS = 256
FINEST_PRECISION = 0.005  # points; finer would take over MAX_GAMES
Outcome = tuple[Mapping[str, Answer], Mapping[str, Any]]  # answers by name, and the JSON summary


@dataclass
class Job:
    """A command's options. They have the meaning of the command line's."""

    rules: str | Path | Rules = "basic"
    set: Mapping[str, Any] | Sequence[str] = ()
    players: int | Sequence[int] = ()
    games: int | str | None = None
    precision: float | None = None
    effort: str = "normal"
    dry_run: bool = False
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None
    plugins: str | Path | Sequence[str | Path] = ()
    out: str | Path | None = None
    report: bool = False
    _command: str = ""
    _progress: Callable[[int, int], None] = field(default=lambda asked, done: None)

    def __post_init__(self) -> None:
        self.game_count = None if self.games is None else count_of(self.games, "--games")
        check_whole(self.seed, "--seed", 0, 2**63 - 1)
        if self.jobs is not None:
            check_whole(self.jobs, "--jobs", 1, MAX_JOBS)
        if self.precision is not None and not FINEST_PRECISION <= self.precision <= 50:
            raise InputError(
                f"--precision is in points, from {FINEST_PRECISION} to 50; not {self.precision}."
            )
        if self.precision and self.games:
            raise InputError("Give --games or --precision, not both.")
        if self.jobs and self.scheduler:
            raise InputError("Give --jobs or --scheduler, not both: a cluster has its own workers.")
        if self.effort.lower() not in EFFORTS:
            raise unknown("effort", self.effort, EFFORTS)
        paths = {Path(each).resolve(): each for each in listed(self.plugins)}
        self.loaded_plugins = [Plugin.read(path) for path in paths.values()]
        self.loaded_rules = load_rules(self.rules, self.set)

    @cached_property
    def strategies(self) -> dict[str, Strategy]:
        return strategies_with(self.loaded_plugins)

    def sizes(self, default: Iterable[int] = TABLE_SIZES) -> list[int]:
        sizes = sorted(dict.fromkeys(listed(self.players) or default))
        for size in sizes:
            self.loaded_rules.check(size)
        return sizes

    def lineup(self, texts: Sequence[str], size: int) -> list[Player]:
        self.loaded_rules.check(size)
        return [read_player(text, self.strategies, self.loaded_rules, size) for text in texts]

    def workers(self, cleanup: ExitStack) -> Workers:
        if self.scheduler is None:
            return Cores(self.jobs)
        from simulator.matches.cluster import Cluster

        return cleanup.enter_context(closing(Cluster(self.scheduler)))

    def do(
        self, words: Sequence[str], sizes: Sequence[int], work: Callable[[Study], Outcome]
    ) -> Result:
        """Does the work in the run folder, which `words` name unless --out does, and reports it."""
        folder, strategies = self._folder(words), self.strategies
        check_folder(folder)
        try:
            with ExitStack() as cleanup:
                workers = self.workers(cleanup)
                runner: Runner = Rehearsal(workers, Journal(io.BytesIO()))
                if not self.dry_run:
                    runner = Runner(workers, open_folder(folder, cleanup), self._progress)
                budget = (self.effort.lower(), self.game_count, self.precision)
                study = Study(runner, self.loaded_rules, sizes, strategies, self.seed, *budget)
                answers, summary = work(study)
                if isinstance(runner, Rehearsal):
                    return _estimate(runner)
                report = self._report(words, study, answers, summary)
                save(report, folder)
                if self.report:
                    from reports.output.page import draw

                    draw(report, folder)
        except OSError as error:
            raise RunError(
                f"Cannot write {error.filename or folder}: {error.strerror or error}. Make room or fix "
                "that, and run the same command to carry on: finished games are saved."
            ) from None
        return Result.of(report, folder, runner.played)

    def _folder(self, words: Sequence[str]) -> Path:
        """The budget is no part of the name, so that a longer run extends a shorter one."""
        if self.out is not None:
            return Path(self.out)
        inputs = (list(words), self.loaded_rules.values, listed(self.players), self.seed)
        digest = hashlib.sha256(ascii(inputs).encode()).hexdigest()[:6]
        name = re.sub("[^a-z0-9]+", "-", " ".join(words).lower())[:48].strip("-")
        return Path("runs", f"{name}-{digest}")

    def _report(
        self,
        words: Sequence[str],
        study: Study,
        answers: Mapping[str, Answer],
        summary: Mapping[str, Any],
    ) -> Report:
        rules, games = study.rules, study.runner.games
        made = {
            "Command": f"`{self._command}`" if self._command else f"{' '.join(words)}, from Python",
            "Seed": str(self.seed),
            "Games": f"{games:,}",
            "Rules": rules.name,
        }
        notes = [f"From {games:,} games between computer players. {caveat(rules)}"]
        if study.roster.retuned:
            notes.append(
                "The players were tuned again for these rules, starting from the shipped values."
            )
        elif all(setting(rules, size) in shipped() for size in study.sizes):
            notes.append("The built-in players start from the tunings shipped for these rules.")
        else:
            notes.append(
                "The built-in players were not tuned for these rules, but for the nearer preset."
            )
        head = {"games": games, "seed": self.seed}
        tail = {
            "rules": {"name": rules.name, "values": rules.values, "assumed": rules.assumed},
            "retuned": bool(study.roster.retuned),
        }
        title = f"Cardcassonne: {TITLES.get(words[0], words[0])}"
        return Report(title, answers, made, notes, card(rules), plain({**head, **summary, **tail}))


TITLES = {
    "ask": "what the games say",
    "run": "one line-up",
    "tournament": "a tournament",
    "compare": "rules side by side",
    "sweep": "along one rule",
    "tune": "tuning a player",
}


def _estimate(rehearsal: Rehearsal) -> Result:
    games, seconds = rehearsal.games, rehearsal.seconds
    text = (
        f"The inputs are fine. The job is about {games:,} games, which take about "
        f"{duration(seconds)} on {rehearsal.workers.count} core(s) if none is saved yet."
    )
    return Result(text, {"dry_run": True, "games": games, "seconds": round(seconds, 1)})


def listed(value: Any) -> list[Any]:
    """One value, or several, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def check_whole(value: Any, option: str, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise InputError(f"{option} must be a whole number from {low} to {high:,}, not {value}.")


def count_of(value: int | str, option: str) -> int:
    """1000, 1_000, 1e3, 1k or 0.001M. Not 1.000, which means two things."""
    text = str(value).strip().lower().replace("_", "")
    found = re.fullmatch(r"(\d{1,20}(?:\.\d{1,9})?(?:e\+?\d{1,2})?)([km]?)", text)
    plain_enough = found and not re.fullmatch(r"\d+\.000", text)
    number = Decimal(found[1]) * {"": 1, "k": 1000, "m": 10**6}[found[2]] if found else math.nan
    if not plain_enough or not 1 <= number <= MAX_GAMES or number % 1:
        raise InputError(
            f"{option} must be a whole number from 1 to {MAX_GAMES:,}, such as 5000, 1_000_000, "
            f"1e6, 250k or 2M; not {value!r}."
        )
    return int(number)
