"""A real Dask scheduler and workers, on loopback."""

import json
import os
import subprocess
import sys

from tests.support import wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder):
        self.folder, self.workers = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _start(self, *words, **environment):
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *LOOPBACK],
            cwd=self.folder,  # which holds none of the client's files
            env=os.environ | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1", **environment},
            stderr=subprocess.DEVNULL,
        )

    def add_worker(self, **environment):
        self.workers.append(
            self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **environment)
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()
