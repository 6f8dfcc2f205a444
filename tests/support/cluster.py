"""A real Dask scheduler and its worker processes on loopback, each with a cache of its own."""

import json
import os
import subprocess
import sys

from support.faults import eventually, processes_in


class Cluster:
    def __init__(self, folder):
        self.folder, self._processes = folder, []
        contact = folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "scheduler", "--port", "0", "--scheduler-file", contact
        )
        eventually(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]

    def add_worker(self, name):
        return self._start(name, "worker", self.address, "--nthreads", "1", "--no-nanny")

    def _start(self, name, *arguments):
        home = self.folder / name
        (home / "tmp").mkdir(parents=True)
        private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *private],
                env={**os.environ, "GAMEFUZZ_CACHE": str(home), "TMPDIR": str(home / "tmp")},
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        return process

    def is_fuzzing(self, name):
        return bool(processes_in(self.folder / name / "tmp"))

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()
