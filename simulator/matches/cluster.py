"""Running tasks on a Dask cluster, through its client: joblib's backend cannot fail cleanly."""

import logging
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice

from simulator.errors import InputError, OtherVersion, RunError
from simulator.matches.workers import CARRY_ON, Outcome, Task, attempt, raise_if_error
from simulator.version import VERSION

CONNECT_SECONDS = 5
TASKS_PER_WORKER = 8  # under way, or done and not yet taken
PATIENCE_SECONDS = 15  # for a worker to join, when there is none
_SAME_VERSION = "Install the same versions, and the same Python, on the scheduler and every worker."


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

    @property
    def count(self) -> int:
        """Of the workers' threads. It waits for a worker, if there is none."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        with self._explaining():
            while not (threads := sum(self._client.nthreads().values())):
                if time.monotonic() > deadline:
                    raise RunError(
                        f"The scheduler at {self.address} has no workers: none was started, or all "
                        f"have died. Start one with `dask worker {self.address}`. {CARRY_ON}"
                    )
                time.sleep(0.2)
        return int(threads)

    def map(
        self, function: Callable[..., Outcome], tasks: Iterable[Task], isolated: bool
    ) -> Generator[Outcome, None, None]:
        """A task is submitted whenever an outcome is taken. Each checks its worker's version."""
        futures = (
            self._client.submit(attempt, VERSION, function, *task, pure=False) for task in tasks
        )
        with self._explaining():
            under_way = deque(islice(futures, TASKS_PER_WORKER * self.count))
            while under_way:
                try:
                    outcome = under_way[0].result(timeout=1)
                except TimeoutError:
                    _ = self.count  # which fails if all the workers have gone
                    continue
                under_way.popleft()
                under_way.extend(islice(futures, 1))
                yield raise_if_error(outcome)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OtherVersion as error:
            raise RunError(f"A worker has another version of {error}. {_SAME_VERSION}") from None
        except (RunError, InputError):
            raise
        except self._killed:
            raise RunError(
                "A task killed every worker that tried it. Check the plug-ins for a crash, and the "
                f"workers' memory limit. {CARRY_ON}"
            ) from None
        except (ImportError, AttributeError, OSError, CancelledError, RuntimeError) as error:
            if self._client.status != "running" or isinstance(error, OSError | CancelledError):
                raise RunError(
                    f"Lost the Dask scheduler at {self.address}. Restart it. {CARRY_ON}"
                ) from None
            cause = str(error).partition("\n")[0]
            raise RunError(f"The cluster cannot run this job ({cause}). {_SAME_VERSION}") from None

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)
