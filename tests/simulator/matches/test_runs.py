"""Long runs that lose nothing: real processes are killed, and real files damaged."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

import cardcassonne
from cardcassonne import InputError
from cardcassonne.console import progress, results
from simulator.matches.folder import Journal, open_folder
from simulator.matches.runner import DryRunner, Runner
from simulator.matches.workers import TASKS_PER_WORKER, Cores
from tests.support import (
    EXAMPLES,
    command,
    finish,
    match_of,
    runner,
    saved_blocks,
    start,
    typed,
    wait_until,
    write_plugin,
)

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
PAIR, GAMES = ["random", "random"], 90_000
LONG = f"run random random --games {GAMES} --out out --no-report --json"


def run(**options):
    return cardcassonne.run(PAIR, **{"games": 13_000, "out": "out", **options})


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(games=GAMES, out=tmp_path_factory.mktemp("unbroken")).summary


def all_gone(processes):
    def alive(each):
        try:
            return each.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(alive, processes))


@posix
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 130), ("SIGKILL", -9)])
def test_a_stopped_run_carries_on_to_the_same_results(name, status, unbroken):
    process = start(LONG.replace(str(GAMES), "100M"))
    wait_until(lambda: saved_blocks("out") >= 2)
    process.send_signal(getattr(signal, name))
    assert finish(process).status == status
    resumed = run(games=GAMES)
    assert resumed.summary == unbroken
    assert resumed.played < GAMES


@posix
@pytest.mark.parametrize("module", ["cardcassonne.console.process", "typer"])
@pytest.mark.parametrize("swallowed", [False, True])
def test_ctrl_c_during_an_import_gives_no_traceback(module, swallowed):
    script = f"""if 1:
        import signal, sys, time

        class Key:
            def __del__(self):  # Python prints what is raised here, and goes on
                signal.raise_signal(signal.SIGINT)

        def on_event(event, arguments):
            if event == "import" and arguments[0] == {module!r}:
                Key() if {swallowed} else signal.raise_signal(signal.SIGINT)
                signal.raise_signal(signal.SIGINT)
                time.sleep(60)

        sys.addaudithook(on_event)
        from cardcassonne.cli import main
        main()
    """
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.returncode, "Traceback" in ended.stderr) == (130, False)


@posix
def test_a_worker_starts_with_ctrl_c_blocked():
    mask = (signal.SIG_BLOCK, [])
    (blocked,) = Cores(1).map(signal.pthread_sigmask, [mask], isolated=True)
    assert signal.SIGINT in blocked - signal.pthread_sigmask(*mask)


@posix
def test_a_signal_ends_a_command_whose_streams_are_closed_or_stalled():
    script = """if 1:
        import os, signal, sys
        from cardcassonne.console import process

        def flood():
            os.set_blocking(2, False)
            os.write(2, bytes(10**7))
            os.set_blocking(2, True)
            signal.raise_signal(signal.SIGTERM)

        process.LAST_WORDS_SECONDS, sys.stdin, sys.stdout = 0, None, None
        process.run_and_exit(lambda: sys.stdin.isatty() or sys.stdout.isatty() or flood())
    """
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as stalled:
        assert stalled.wait(60) == 130


@posix
def test_a_full_disk_loses_nothing(unbroken):
    import resource

    ended = command(
        f"{LONG} --jobs 2",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)),
    )
    assert ended.status == 1
    assert "carry on" in ended.errors
    resumed = run(games=GAMES)
    assert resumed.summary == unbroken
    assert 0 < resumed.played < GAMES


@posix
def test_a_dead_worker_is_reported_and_the_run_carries_on():
    line = (
        f"run eager random --plugin {EXAMPLES / 'eager.py'} --out out --no-report --json --jobs 2"
    )
    process = start(f"{line} --games 100M")
    wait_until(lambda: saved_blocks("out") >= 2)
    family = psutil.Process(process.pid).children()
    max(family, key=lambda child: child.memory_info().rss).kill()
    ended = finish(process)
    assert (ended.status, "A worker died" in ended.errors) == (1, True)
    wait_until(lambda: all_gone(family), 20)
    resumed, fresh = (
        cardcassonne.run(["eager", "random"], plugins=EXAMPLES / "eager.py", games=30_000, out=out)
        for out in ("out", "fresh")
    )
    assert resumed.summary == fresh.summary
    assert resumed.played < fresh.played


@posix
@pytest.mark.parametrize(("jobs", "name", "status"), [(1, "SIGINT", 130), (2, "SIGKILL", -9)])
def test_an_endless_loop_can_be_ended_and_leaves_no_worker(jobs, name, status):
    write_plugin("""
        @strategy
        def stuck(view):
            print("stuck")
            while random_fraction(view) < 2:
                pass
            return 0
    """)
    process = start(
        f"run stuck random --plugin mine.py --jobs {jobs}",
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
    )
    assert any("stuck" in line for line in process.stderr)
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(getattr(signal, name))
    assert finish(process).status == status
    wait_until(lambda: all_gone(family), 20)


def test_more_games_plays_only_the_new_ones():
    assert [run(games=games, out=None).played for games in (1000, 7500, 7500, 1000)] == [
        1000,
        6500,
        0,
        0,
    ]
    assert run(games=7500, out=None).summary == run(games=7500).summary
    assert run(games=6200).summary == run(games=6200, out="fresh").summary


def test_precision_stops_at_the_same_game_whatever_the_jobs_or_the_folder_holds():
    run(games=50_000, out="2")
    one, two = (run(games=None, precision=0.8, jobs=n, out=str(n)).summary for n in (1, 2))
    assert one == two
    widths = [
        high - low for each in one["players"] + one["seats"] for low, high in [each["win_share_ci"]]
    ]
    assert 0.014 < max(widths) < 0.016


@pytest.mark.parametrize("change", [{"seed": 1}, {"set": {"scoring.bonus_joker": 11}}])
def test_changed_inputs_neither_reuse_nor_destroy_results(change):
    assert [run(games=500, **each).played for each in ({}, change, {}, change)] == [500, 500, 0, 0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-40],
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
        lambda data: data[:100] + bytes(50) + data[150:],
    ],
    ids=["cut short", "one bit", "zeros"],
)
def test_a_damaged_block_is_noticed_and_played_again(damage, caplog):
    whole, journal = run(), Path("out/matches.log")
    journal.write_bytes(damage(journal.read_bytes()))
    for name in ("cardcassonne.json", "answers.json", "summary.json"):
        Path("out", name).write_text("{")
    mended = run()
    assert mended.summary == whole.summary
    assert 0 < mended.played <= 13_000 // 2  # no block is larger
    assert run().played == 0
    assert caplog.text.count("damaged") == 1


def test_a_second_process_is_told_that_the_folder_is_in_use():
    with ExitStack() as cleanup:
        open_folder(Path("out"), cleanup)
        ended = command(LONG)
    assert (ended.status, "in use by another" in ended.errors) == (2, True)


@pytest.mark.parametrize(
    ("out", "message"), [(".", "holds other files"), ("thesis.txt/x", "is a file")]
)
def test_someone_elses_folder_is_refused(out, message):
    Path("thesis.txt").write_text("mine")
    with pytest.raises(InputError, match=message):
        run(out=out)
    assert [each.name for each in Path().iterdir()] == ["thesis.txt"]


@pytest.mark.skipif(
    not Path("/proc/self").exists(), reason="needs a folder that nobody can write in"
)
def test_an_unwritable_folder_is_refused():
    with pytest.raises(InputError, match="Cannot write in /proc/out"):
        run(out="/proc/out")


@pytest.mark.parametrize(
    ("name", "read"), [("games.csv", pd.read_csv), ("games.parquet", pd.read_parquet)]
)
def test_export_has_a_row_for_each_player_in_each_game(name, read):
    result, games = run(games=6100, export=name), read(name)
    assert games["game"].tolist() == [game for game in range(6100) for _ in PAIR]
    assert (
        games[["persons", "animals", "cities", "bonus", "strays"]]
        .sum(axis=1)
        .equals(games["score"])
    )
    table = result.tables["players"]
    assert games.groupby("player")["win_share"].mean().tolist() == pytest.approx(
        table["Win share"].tolist()
    )
    record = json.loads(typed("replay random random --game 6050 --json"))
    assert games[games["game"] == 6050].sort_values("seat")["score"].tolist() == record["totals"]


def test_report_redraws_without_playing_or_the_plugin():
    path = write_plugin("@question\ndef mine(study): return Answer('Said by a plug-in.')")
    summary = typed(f"ask mine --plugin {path} --out out --no-report --json")
    Path(path).unlink()
    assert not Path("out/report.html").exists()
    assert typed("report out --json") == summary == Path("out/summary.json").read_text()
    assert "Said by a plug-in." in Path("out/report.html").read_text()
    Path("out/answers.json").write_text(
        Path("out/answers.json").read_text().replace("Said", "Sold")
    )
    with pytest.raises(InputError, match="is damaged"):
        typed("report out")


def test_a_dry_run_estimates_and_writes_nothing():
    summary = json.loads(typed("run random random --games 2M --dry-run --json"))
    assert summary["games"] == 2_000_000
    assert summary["seconds"] > 0
    assert not list(Path().iterdir())


def test_a_rehearsal_takes_two_steps_of_a_search_and_counts_them_all():
    def search(runner):
        taken = []
        for step in runner.steps(5, own_games=7):
            runner.play([match_of("random", "random", seed=step)], 120)
            taken.append(step)
        return taken, runner.games

    assert search(runner()) == ([0, 1, 2, 3, 4], 635)
    assert search(DryRunner(Cores(1))) == ([0, 1], 635)


def test_a_huge_run_is_planned_a_few_blocks_at_a_time():
    asked = []

    def note(planned, done):
        asked.append((planned, done))
        if done:
            raise KeyboardInterrupt

    match = match_of("random", "random")
    slow = replace(match.lineup[0].strategy, slow=True)  # and so in the smallest blocks
    match = replace(match, lineup=[replace(match.lineup[0], strategy=slow)] * 2)
    runner().play([match], 1)
    tracemalloc.start()
    with pytest.raises(KeyboardInterrupt):
        Runner(Cores(1), Journal(io.BytesIO()), note).play([match], 10**9)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert asked == [(10**9, 0), (0, 120)]
    assert peak < 10_000_000


def test_blocks_shrink_so_that_the_workers_end_together():
    done, matches = [], [match_of("random", "random", seed=seed) for seed in range(3)]
    Runner(Cores(2), Journal(io.BytesIO()), lambda _, games: done.append(games)).play(matches, 3600)
    assert (sum(done), max(done), done[-4:]) == (10_800, 2640, [120] * 4)
    assert len(done) < 20


def test_workers_wait_for_a_slow_reader():
    handed_out = []
    outcomes = Cores(2).map(abs, (handed_out.append(n) or (-n,) for n in range(1000)), False)
    assert [next(outcomes), next(outcomes)] == [0, 1]
    time.sleep(0.1)
    assert len(handed_out) == 2 * TASKS_PER_WORKER


def test_one_job_runs_one_task_at_a_time_and_leaves_the_main_thread_free():
    running, seen = set(), []

    def task(number):
        running.add(number)
        time.sleep(0.002)
        seen.append((len(running), threading.current_thread() is threading.main_thread()))
        running.remove(number)

    list(Cores(1).map(task, [(number,) for number in range(6)], False))
    assert seen == [(1, False)] * 6


def test_a_long_run_tells_the_time_left(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    results.perform("run", PAIR, games=1200)
    assert re.search(r"Playing: \d+ of 1,200 games, about .* left", capsys.readouterr().err)


def test_a_job_that_plans_as_it_goes_promises_no_end(monkeypatch):
    clock = [0]
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    state, said = progress.Progress(), []
    for clock[0], *games in [(0, 300, 0), (40, 0, 100), (50, 0, 100), (50, 50, 0), (50, 2850, 0)]:
        state.add(*games)
        said.append(str(state))
    assert said[2:] == [
        "200 of 300 games, about 10 s left",  # the 40 s of compiling set no pace
        "200 games in 50 s so far",
        "200 games in 50 s so far",
    ]


@pytest.mark.parametrize("words", ["sweep scoring.bonus_joker", "compare", "tournament"])
def test_too_many_cases_are_refused_with_the_limit(words):
    with pytest.raises(InputError, match=r"takes 200 .* at most, not 3,000"):
        typed([*words.split(), *map(str, range(3000)), "--dry-run"])
