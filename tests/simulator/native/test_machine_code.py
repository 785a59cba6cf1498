"""The cache of machine code, and the processes that share it."""

import subprocess
import sys
from pathlib import Path

import filelock
import psutil
import pytest

from simulator.matches.workers import compiling_ahead
from simulator.native import jit
from tests.support import wait_until


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch):
    monkeypatch.setenv("CARDCASSONNE_CACHE", "cache")


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: data[:-99] + bytes(99)])
def test_a_damaged_compiler_cache_is_rebuilt(damage):
    def double(number):
        return 2 * number

    assert jit.compiled(double)(2) == 4
    (file,) = Path("cache").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    rebuilt, loaded = jit.compiled(double), jit.compiled(double)
    assert (rebuilt(3), loaded(4)) == (6, 8)
    assert (len(rebuilt.stats.cache_hits), len(loaded.stats.cache_hits)) == (0, 1)


def test_saved_machine_code_brings_the_functions_that_it_calls():
    Path("nested.py").write_text(
        "from simulator.native.jit import compiled\n"
        "@compiled\ndef inner(number): return 2 * number\n"
        "@compiled\ndef outer(number): return inner(number) + 1\n"
        "print(outer(3), len(inner.overloads))"
    )
    printed = [subprocess.check_output([sys.executable, "nested.py"]).split() for _ in range(2)]
    assert printed == [[b"7", b"1"], [b"7", b"0"]]


def test_another_process_starts_compiling_when_this_one_first_has_to():
    jit._begin_compiling.cache_clear()
    before = set(psutil.Process().children())
    with compiling_ahead(Path("started").touch):
        assert set(psutil.Process().children()) <= before
        assert jit.compiled(lambda: 7)() == 7
        wait_until(Path("started").exists)


@pytest.mark.parametrize("cache", ["cache", "file/cache"], ids=["held", "unwritable"])
def test_compiling_goes_on_without_its_lock(cache, monkeypatch):
    monkeypatch.setenv("CARDCASSONNE_CACHE", cache)
    monkeypatch.setattr(jit, "PATIENCE_SECONDS", 0)
    Path("file").touch()
    with filelock.FileLock("cache/seven.lock"), jit.one_process_at_a_time("seven"):
        assert jit.compiled(lambda: 7)() == 7


def test_a_process_that_compiles_holds_the_lock_until_it_fails():
    other = filelock.FileLock("cache/seven.lock", timeout=0)
    with pytest.raises(filelock.Timeout), jit.one_process_at_a_time("seven"):
        other.acquire()
    with other:
        assert other.is_locked
