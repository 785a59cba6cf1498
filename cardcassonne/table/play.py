"""The command `play`, as a Python function."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from cardcassonne.job import Players, job_for
from cardcassonne.printing import say
from cardcassonne.result import Result
from cardcassonne.table.commands import saved_result, tuned_lineup
from cardcassonne.table.evening import Evening, Party
from cardcassonne.table.links import invite, listening
from cardcassonne.table.terminal import play_in_terminal
from cardcassonne.values import check_whole, listed
from reports.experiments.study import Study
from simulator.engine.cards import MAX_PLAYERS
from simulator.errors import InputError
from simulator.matches.runner import MAX_GAMES
from simulator.warnings import collecting_warnings

HUMAN, HOST, PORT = "human", "127.0.0.1", 8130


@collecting_warnings()
def play(
    opponents: Players,
    *,
    names: str | Sequence[str] = (),
    seed: int | None = None,
    game: int = 0,
    web: bool = False,
    host: str | None = None,
    port: int | None = None,
    browser: bool = True,
    **options: Any,
) -> Result:
    """You against 1 to 4 players, by standard input and output. A saved game is carried on.

    With `web`, it serves the table to browsers until Ctrl-C, and an opponent may be "human".
    Without a `seed`, every deal is a secret.
    """
    job = job_for("play", options, seed=seed or 0)
    if not 0 < len(texts := job.names(opponents)) < MAX_PLAYERS:
        raise InputError(f"Name 1 to {MAX_PLAYERS - 1} opponents, as in `play easy medium`.")
    check_whole(game, "--game", 0, MAX_GAMES)
    check_whole(port or 0, "--port", 0, 65535)
    is_free = HUMAN not in job.strategies  # a plug-in may have taken the name
    people = [0, *(n for n, text in enumerate(texts, 1) if is_free and text.lower() == HUMAN)]
    if not web and people[1:]:
        raise InputError("Each human needs a screen of their own. Add --web.")
    if not web and (host is not None or port is not None or not browser):
        raise InputError("--host, --port and --no-browser are for the browser. Add --web.")
    size, words = len(texts) + 1, ["play", *texts, str(game)]
    typed = {place: text for place, text in enumerate(texts, 1) if place not in people}
    rivals = dict(zip(typed, tuned_lineup(job, [*typed.values()], size), strict=True))
    rules, seed = job.loaded_rules.for_players(size), None if seed is None else job.seed
    party = Party(rules, people, rivals, listed(names), seed, int(game))
    party.players()  # bad names must leave no folder behind
    with ExitStack() as cleanup:
        address = host or HOST, PORT if port is None else port
        listener = web and cleanup.enter_context(listening(*address, job.folder_for(words)))
        study, folder = cleanup.enter_context(job.studying(words, [size]))
        evening = Evening(party, folder)
        if not evening.is_new:
            say(f"Carrying on in {folder}, with game {len(evening.session.setup.earlier) + 1}.")
        if not listener:
            play_in_terminal(evening, study, job.report)
            return _result(evening, study)
        from cardcassonne.table.server import serving, until_ctrl_c

        with serving(evening, study, listener) as table, until_ctrl_c():
            invite(evening, table.tokens, listener, browser)
            while True:
                with table.at_the_next_end():
                    evening.look_back(study, job.report)
                    say(_result(evening, study).text)
        return _result(evening, study)


def _result(evening: Evening, study: Study) -> Result:
    setup = evening.session.setup
    standings = [
        {"player": name, "wins": wins, "points": points}
        for name, wins, points in evening.standings().rows
    ]
    summary: dict[str, Any] = {"finished": False, "seed": setup.seed, "standings": standings}
    text = f"The game is saved in {evening.file}. Run the same command to carry on."
    if found := evening.reviewed:
        text = f"{found.scenes[-1].says} {found.verdict}"
        summary |= {"finished": True, "humans": setup.humans, **found.summary(setup.you)}
    return saved_result(study, evening.folder, text, summary, evening.page)
