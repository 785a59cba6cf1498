"""The commands that are about one game, as Python functions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardcassonne.job import Job, Players, job_for
from cardcassonne.printing import say
from cardcassonne.result import Result
from cardcassonne.table.advice import advise_on, gaps_in
from cardcassonne.table.links import listening
from cardcassonne.table.review import Reviewed, reviewed
from cardcassonne.table.session import SAVED, Session
from cardcassonne.table.terminal import play_in_terminal
from cardcassonne.values import check_whole, count_of
from reports.answer import jsonable
from reports.experiments.provenance import rules_summary
from reports.experiments.study import Study
from reports.output.stored import PAGE
from simulator.engine.cards import MAX_PLAYERS
from simulator.errors import InputError, errors_in
from simulator.files.writing import write_text
from simulator.game.game import Game
from simulator.game.position_file import observation_toml, read_observation
from simulator.game.reconstruction import position_of
from simulator.game.records import Record
from simulator.game.verification import read_record, verified
from simulator.matches.match import Match
from simulator.matches.runner import MAX_GAMES, Runner
from simulator.plugins.strategy import Player, default_player
from simulator.rules.rule_set import Rules
from simulator.warnings import collecting_warnings, warn, warnings_so_far
from strategies.builtin.random import random

RECORD, POSITION = "record.json", "understood.toml"
HUMAN, HOST, PORT = "human", "127.0.0.1", 8130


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
    return replay_with_rules(lineup, game=game, count=count, record=record, **options)[1]


@collecting_warnings()
def replay_with_rules(
    lineup: Players, *, game: int | None, count: int | str, record: Any, **options: Any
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
            write_text(folder / PAGE, reviewed(study, played).page)
            _write_copy(folder / RECORD, json.dumps(played.record()) + "\n", record)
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
        runner = Runner(job.workers(cleanup))
        yield from runner.records(match, first, first + games)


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
        for warning in gaps_in(observation):
            warn(warning)
        advice = advise_on(study, Game(position_of(observation)), observation.accounted)
        _write_copy(folder / POSITION, observation_toml(observation), position)
        (folder / PAGE).unlink(missing_ok=True)
        if job.report:
            write_text(folder / PAGE, advice.page(warnings_so_far()))
        summary = advice.summary | {"cards_guessed": observation.forgotten}
        return replace(_result(study, folder, advice.text, summary), _advice=advice)


@collecting_warnings()
def play(
    opponents: Players,
    *,
    game: int = 0,
    web: bool = False,
    host: str | None = None,
    port: int | None = None,
    browser: bool = True,
    **options: Any,
) -> Result:
    """You against 1 to 4 players, by standard input and output. A saved game is carried on.

    With `web`, it serves the table to browsers until Ctrl-C, and an opponent may be "human".
    """
    job = job_for("play", options)
    if not 0 < len(texts := job.names(opponents)) < MAX_PLAYERS:
        raise InputError(f"Name 1 to {MAX_PLAYERS - 1} opponents, as in `play easy medium`.")
    check_whole(game, "--game", 0, MAX_GAMES)
    check_whole(port or 0, "--port", 0, 65535)
    match, humans = _seated(job, texts)
    if not web and humans[1:]:
        raise InputError("Each human needs a screen of their own. Add --web.")
    if not web and (host is not None or port is not None or not browser):
        raise InputError(
            "--host, --port and --no-browser are for the table in a browser. Add --web."
        )
    address = host or HOST, PORT if port is None else port
    with ExitStack() as cleanup:
        listener = web and cleanup.enter_context(listening(*address))
        words, size = ["play", *texts, str(game)], len(match.lineup)
        study, folder = cleanup.enter_context(job.studying(words, [size]))
        session = Session(match, int(game), humans, folder / SAVED)
        (folder / PAGE).unlink(missing_ok=True)  # of an earlier game, perhaps with these cards
        for note in session.notes:
            say(note)
        if not listener:
            return _ending(job, study, session, play_in_terminal(session, study))[0]
        from cardcassonne.table.server import invite, serving, wait_for_ctrl_c

        with serving(session, study, listener) as table:
            invite(table, session.you, listener, browser)
            result, table.reviewed = _ending(job, study, session, table.wait_for_the_end())
            if table.reviewed:
                print("The review is in the browser. Ctrl-C closes the table.", flush=True)
                wait_for_ctrl_c()
        return result


def _seated(job: Job, texts: Sequence[str]) -> tuple[Match, list[int]]:
    """The match, with you first, and the humans' places in its line-up."""
    is_free = HUMAN not in job.strategies  # a plug-in may have taken the name
    humans = [0, *(n for n, text in enumerate(texts, 1) if is_free and text.lower() == HUMAN)]
    human = replace(default_player(random), label=HUMAN if humans[1:] else "you")
    job.loaded_rules.check(size := len(texts) + 1)
    lineup = [human if n in humans else job.lineup([texts[n - 1]], size)[0] for n in range(size)]
    return Match(job.loaded_rules, lineup, job.seed), humans


def _ending(job: Job, study: Study, session: Session, over: bool) -> tuple[Result, Reviewed | None]:
    folder, game = session.file.parent, session.game
    if not over:
        text = f"The game is saved in {session.file}. Run the same command to carry on."
        return _result(study, folder, text, {"finished": False}), None
    print("Looking back on the game, move by move...", flush=True)
    found = reviewed(study, game)
    if job.report:
        write_text(folder / PAGE, found.page)
    text = f"{found.text(session.you)} For a new deal, add `--game {game.heading['game'] + 1}`."
    summary = {"finished": True, "humans": session.humans, **found.summary(session.you)}
    return _result(study, folder, text, summary), found


def _write_copy(path: Path, text: str, source: object) -> None:
    """Of what was read, but never over the file that it was read from."""
    if not (isinstance(source, str | Path) and path.exists() and path.samefile(source)):
        write_text(path, text)


def _result(study: Study, folder: Path, text: str, found: Mapping[str, Any]) -> Result:
    common = {
        "seed": study.seed,
        "rules": rules_summary(study.rules),
        "warnings": warnings_so_far(),
    }
    summary = jsonable({"answer": text, **found, **common})
    write_text(folder / "summary.json", json.dumps(summary, indent=1) + "\n")
    return Result(text, summary, folder)
