"""The commands `replay` and `advise`, as Python functions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardcassonne.job import Job, Players, job_for
from cardcassonne.result import Result
from cardcassonne.table.advice import advise_on
from cardcassonne.table.evening import RECORD, SAVED
from cardcassonne.table.page.page import advice_page
from cardcassonne.table.review import reviewed
from cardcassonne.values import check_whole, count_of
from reports.answer import jsonable
from reports.experiments.provenance import rules_summary
from reports.experiments.study import Study
from reports.output.stored import PAGE
from reports.text.numbers import listing
from simulator.errors import InputError, errors_in
from simulator.files.written import remove_files, write_files
from simulator.game.game import Game
from simulator.game.position_file import observation_toml, read_observation
from simulator.game.reconstruction import position_of
from simulator.game.records import Record
from simulator.game.verification import read_record, verified
from simulator.matches.match import Match
from simulator.matches.runner import MAX_GAMES, Runner
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules
from simulator.warnings import collecting_warnings, warn, warnings_so_far

POSITION, ADVICE = "understood.toml", "advice.html"


def replay(
    lineup: Players = (),
    *,
    game: int | None = None,
    count: int | str = 1,
    record: str | Path | Record | None = None,
    **options: Any,
) -> Iterator[Record]:
    """Records of games of the `run` with the same players, rules and seed, or one that is given.

    With `out`, the game's page is written there.
    """
    return replay_with_rules(lineup, game, count, record, **options)[1]


@collecting_warnings()
def replay_with_rules(
    lineup: Players, game: Any = None, count: int | str = 1, record: Any = None, **options: Any
) -> tuple[Rules, Iterator[Record]]:
    job = job_for("replay", options)
    texts, games = job.names(lineup), count_of(count, "--count")
    check_whole(0 if game is None else game, "--game", 0, MAX_GAMES)
    if bool(texts) == (record is not None):
        raise InputError("Give replay either 2 to 5 players or --record FILE.")
    if games > 1 and (record is not None or job.out is not None):
        raise InputError("--out and --record are for one game. Pick it with --game, not --count.")
    if record is not None:
        played = _read(job, record, game, has_rules="rules" in options or bool(job.set))
    else:
        match = Match(job.loaded_rules, tuned_lineup(job, texts, len(texts)), job.seed)
        records = _records(job, match, int(game or 0), games)
        if job.out is None:
            return match.rules, records
        (only,) = records
        played = verified(only, match.rules, named=True)
    if job.out is not None:
        with job.studying(["replay"], [played.players]) as (study, folder):
            copy = _copy(folder / RECORD, json.dumps(played.record()) + "\n", record)
            write_files(folder, {PAGE: reviewed(study, played).page, RECORD: copy}, keep=True)
    return played.rules, iter([played.record()])


def tuned_lineup(job: Job, texts: Sequence[str], size: int) -> list[Player]:
    """The players as `run` seats them, with the heuristics tuned for the rules."""
    job.loaded_rules.check(size)
    with ExitStack() as cleanup:
        runner = Runner(job.workers(cleanup))
        study = Study(runner, job.loaded_rules, [size], job.strategies, job.seed, effort="quick")
        return [study.player(text, size) for text in texts]


def _records(job: Job, match: Match, first: int, games: int) -> Iterator[Record]:
    with ExitStack() as cleanup:
        yield from Runner(job.workers(cleanup)).records(match, first, first + games)


def _read(job: Job, given: str | Path | Record, game: int | None, has_rules: bool) -> Game:
    record = given if isinstance(given, dict) else read_record(Path(given), game)
    with errors_in("The record" if isinstance(given, dict) else given):
        played = verified(record, job.loaded_rules)
    if has_rules and job.loaded_rules.for_players(played.players).values != played.rules.values:
        raise InputError(
            f"The record names other rules of its own ({played.rules.name}), which differ from "
            f"{job.loaded_rules.name}. Leave out --rules and --set."
        )
    job.rules = job.loaded_rules = played.rules
    return played


@collecting_warnings()
def advise(position: str | Path, **options: Any) -> Result:
    """Ranks the legal moves of the position in a file, the best first."""
    job = job_for("advise", options)
    observation = read_observation(Path(position), job.loaded_rules)
    with job.studying(["advise", Path(position).stem], [observation.players]) as (study, folder):
        for what, given in (("herds", observation.herds), ("chests", observation.chests)):
            if observation.round and (left := set(range(observation.players)) - given.keys()):
                seats = listing((f"seat {seat + 1}" for seat in sorted(left)), "or")
                warn(
                    f"The file gives no {what} for {seats}, so there are taken to be none. If that "
                    f"is right, write {min(left) + 1} = {{}} under [{what}]."
                )
        advice = advise_on(study, Game(position_of(observation)), observation.accounted)
        copy = _copy(folder / POSITION, observation_toml(observation), position)
        write_files(folder, {POSITION: copy})
        has_a_game = (folder / RECORD).exists() or (folder / SAVED).exists()
        page = folder / (ADVICE if has_a_game else PAGE)
        if job.report:
            text = advice_page(advice.position, advice.names, advice.values)
            write_files(folder, {page.name: text})
        else:
            remove_files(folder, page.name)
        summary = advice.summary | {"cards_guessed": observation.forgotten}
        result = saved_result(study, folder, advice.text, summary, page if job.report else None)
        return replace(result, _advice=advice)


def _copy(path: Path, text: str, source: object) -> str | bytes:
    """Of what was read. If it was read from this very file, that stays as it is."""
    is_source = isinstance(source, str | Path) and path.exists() and path.samefile(source)
    return path.read_bytes() if is_source else text


def saved_result(
    study: Study, folder: Path, text: str, found: Mapping[str, Any], page: Path | None
) -> Result:
    common = {"seed": study.seed, "rules": rules_summary(study.rules), "page": page and str(page)}
    summary = jsonable({"answer": text, **common, **found, "warnings": warnings_so_far()})
    write_files(folder, {"summary.json": json.dumps(summary, indent=1) + "\n"})
    return Result(text, summary, folder)
