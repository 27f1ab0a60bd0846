"""Starting a project's jobs, one after the other, each in a process of its own."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Self

from reglet.batch.workers import usable_cores
from reglet.errors import RegletError
from reglet.project import jobs
from reglet.project.folder import Project

# In seconds. Another process may queue a job too.
_LOOK_INTERVAL = 2
_NEXT = f"SELECT min(id) FROM jobs WHERE {jobs.UNFINISHED}"
# -P keeps files of the working folder, which may be the project, from being imported.
_COMMAND = sys.executable, "-P", "-m", "reglet.project.job_process"


class Runner:
    """While it is open, jobs run. One that is unfinished when it closes goes on under the next."""

    def __init__(self, project: Project) -> None:
        self._project, self._wake, self._is_closing = project, threading.Event(), False
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closing = True
        while self._thread.is_alive():
            self.wake()
            if self._process:
                self._process.kill()
            self._thread.join(0.1)

    def wake(self) -> None:
        self._wake.set()

    def _run(self) -> None:
        while not self._is_closing:
            self._wake.clear()
            # A full disk must not end the runner: jobs go on once there is room.
            with suppress(RegletError, OSError):
                ((number,),) = self._project.database.rows(_NEXT)
                if number and self._do(number):
                    continue
            self._wake.wait(_LOOK_INTERVAL)

    def _do(self, number: int) -> bool:
        command = [*_COMMAND, str(self._project.folder), str(number)]
        environment = {"OMP_NUM_THREADS": str(max(1, usable_cores() - 1))} | dict(os.environ)
        flags = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, env=environment, creationflags=flags
        ) as process:
            self._process = process
            code = process.wait()
        # Ctrl-C in the terminal reaches a process that is still starting, too.
        if code and not self._wake.wait(0.5) and not self._is_closing:
            jobs.close(self._project, number, f"Its process ended with code {code}. Perhaps memory ran out.")
        return not code
