import os
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import cardcassonne
from cardcassonne import RunError
from simulator.matches import cluster
from tests.loopback import Dask
from tests.support import EXAMPLES, ROOT, saved_blocks, wait_until, write_plugin


@pytest.fixture
def dask(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("cluster")) as dask:
        yield dask


def test_results_equal_a_local_runs_though_a_worker_is_lost_and_a_crash_is_an_error(
    dask, monkeypatch
):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 120)
    for _ in range(3):
        dask.add_worker()
    shutil.copy(EXAMPLES / "eager.py", "eager.py")
    job = {"lineup": ["eager", "random"], "plugins": "eager.py", "games": 90_000}
    with ThreadPoolExecutor() as pool:
        running = pool.submit(cardcassonne.run, **job, scheduler=dask.address, out="there")
        wait_until(lambda: saved_blocks("there") or running.done())
        dask.workers[0].kill()
        assert running.result().summary == cardcassonne.run(**job, out="here").summary

    Path("helper.py").write_text("PICK = int(open('pick.txt').read())")
    path = write_plugin("""
        from helper import PICK
        @strategy
        def mine(view): return legal_moves(view)[PICK]
        @house_rule
        def toll(view, take): return PICK
    """)
    job = {"plugins": path, "set": {"scoring.house_rules": ["toll"]}, "scheduler": dask.address}
    for pick, tolls in ((0, 0), (-1, -10)):
        Path("pick.txt").write_text(str(pick))
        (record,) = cardcassonne.replay(["mine", "random"], **job)
        assert sum(each["takes"][0]["points"]["house"] for each in record["rounds"]) == tolls

    with closing(cluster.Cluster(dask.address)) as workers, pytest.raises(RunError) as caught:
        list(workers.map(os.stat, [("nothing",)], isolated=True))
    assert "A worker failed with FileNotFoundError" in str(caught.value)

    path = write_plugin("import os\n@strategy\ndef crash(view): os._exit(1)")
    with pytest.raises(RunError, match="killed every worker"):
        cardcassonne.run(["crash", "random"], plugins=path, games=10, scheduler=dask.address)


def test_no_worker_or_one_of_another_version_is_an_error(dask, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0)
    with pytest.raises(RunError, match="has no workers"):
        cardcassonne.run(["random", "random"], scheduler=dask.address)

    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 120)
    for package in ("simulator", "strategies"):
        shutil.copytree(ROOT / package, Path("other", package))
    Path("other/strategies/builtin/random.py").write_text("")
    dask.add_worker(PYTHONPATH=str(Path("other").resolve()))
    with pytest.raises(RunError, match="another version"):
        cardcassonne.run(["random", "random"], scheduler=dask.address)


def test_an_unreachable_scheduler_is_an_error(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(RunError, match="Cannot reach a Dask scheduler"):
            cardcassonne.run(
                ["random", "random"], scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
            )
