import gc
import os

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as users have it, and every process starts sooner
gc.set_threshold(100_000)  # as the command does
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The first worker does these, which compile most. Later, both might compile the same code."""
    first = {"test_new_card_players.py", "test_train.py"}
    items.sort(key=lambda item: item.path.name not in first)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def compiling_shared_out():
    """While the first worker compiles the engine, the second does the players."""
    from simulator.matches.context import load_engine
    from strategies.builtin.registry import compile_built_ins

    if os.environ.get("PYTEST_XDIST_WORKER") == "gw1":
        compile_built_ins()
    load_engine()
