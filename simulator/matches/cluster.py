"""Running tasks on a Dask cluster, through its client: joblib's backend cannot fail cleanly."""

import logging
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from simulator.errors import InputError, RunError
from simulator.matches.workers import Outcome, Task
from simulator.native.jit import source_hash

CONNECT_SECONDS = 5
PATIENCE_SECONDS = 15  # for a worker to join, when there is none
TASKS_PER_THREAD = 8  # in flight at once
_CARRY_ON = "Finished games are saved; run the same command to carry on."
_SAME_VERSION = "Install the same version of cardcassonne on the scheduler and on every worker."


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask: install cardcassonne[cluster].") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we word the errors
        self.address, self._killed = address, distributed.KilledWorker
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except OSError:
            raise RunError(
                f"Cannot reach a Dask scheduler at {address}. Check the address, and that "
                "`dask scheduler` is running there."
            ) from None
        except (ValueError, TypeError) as error:
            raise InputError(
                f"--scheduler {address} is not an address like tcp://HOST:8786 ({error})."
            ) from None
        try:
            with self._explaining():
                self._await_workers()
                self._client.run(_checked, source_hash(), int)
        except BaseException:
            self.close()
            raise

    @property
    def count(self) -> int:
        return sum(self._client.nthreads().values())

    def map(
        self, function: Callable[..., Outcome], tasks: Iterable[Task], isolated: bool
    ) -> Generator[Outcome, None, None]:
        submitted = (
            self._client.submit(_checked, source_hash(), function, *task, pure=False)
            for task in tasks
        )
        with self._explaining():
            in_flight = deque(islice(submitted, TASKS_PER_THREAD * self._await_workers()))
            while in_flight:
                yield self._outcome(in_flight.popleft())
                in_flight.extend(islice(submitted, 1))

    def _outcome(self, future: Any) -> Any:
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=1)
            self._await_workers()

    def _await_workers(self) -> int:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (threads := self.count):
            if time.monotonic() > deadline:
                raise RunError(
                    f"The scheduler at {self.address} has no workers: none was started, or all "
                    f"have died. Start one with `dask worker {self.address}`. {_CARRY_ON}"
                )
            time.sleep(0.2)
        return threads

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (RunError, InputError):
            raise
        except self._killed:
            raise RunError(
                "A task killed every worker that tried it. Check the plug-ins for a crash, and the "
                f"workers' memory limit. {_CARRY_ON}"
            ) from None
        except (ImportError, AttributeError) as error:
            if self._client.status == "running":
                raise RunError(
                    f"The cluster cannot run this job ({error}). {_SAME_VERSION}"
                ) from None
            raise self._lost() from None
        except (OSError, CancelledError, RuntimeError):
            raise self._lost() from None

    def _lost(self) -> RunError:
        return RunError(f"Lost the Dask scheduler at {self.address}. Restart it. {_CARRY_ON}")

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)


def _checked(version: str, function: Callable[..., Outcome], *task: Any) -> Outcome:
    if source_hash() != version:
        raise RunError(f"A worker has another version of cardcassonne. {_SAME_VERSION}")
    return function(*task)
