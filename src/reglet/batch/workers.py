"""Worker processes, each with one task at a time, so that a crash is pinned on the task that caused it.

The standard library's pool fails all tasks when one worker dies, cannot end one task, and runs the
caller's script again in each worker unless that script guards against it.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from reglet.batch.executor import CrashError, Executor, Result, Task, attempt
from reglet.errors import RegletError

_START = "import sys; sys.path[:] = sys.argv[2:]; from reglet.batch.workers import serve; serve(sys.argv[1])"
# Workers fill the cores by themselves. More threads in each would only spin.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
# Pages have many objects and next to no cycles, so garbage is better sought between tasks.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class WorkerEndedError(CrashError):
    """The process died, for a cause that may not lie in its task."""


class TimeLimitError(RegletError):
    """A task was ended because it took too long."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def serve(preload: str) -> None:
    """The worker's side: say that it is ready, then answer each task on standard input until that closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not mix with the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(
        2 if sys.stderr else os.open(os.devnull, os.O_WRONLY), 1
    )  # A program with a window may have none.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    import_module(preload)
    gc.freeze()  # Modules live to the end, so searching them for garbage is a waste.
    answer = None
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            pickle.dump(answer, answers)
            answers.flush()
            del answer
            gc.collect()
            answer = attempt(*pickle.load(sys.stdin.buffer))
    os._exit(0)  # Nothing is unsaved, and unloading the libraries takes longer than reading a page.


def in_folder(work: tuple[str, Callable[[Task], Result], Task]) -> Result:
    """Do a task from another machine, whose relative paths start at that machine's working folder."""
    folder, function, task = work
    with suppress(OSError):  # Absolute paths need no such folder.
        os.chdir(folder)
    return function(task)


class Worker:
    def __init__(self, preload: str) -> None:
        self._preload = preload
        self._process: subprocess.Popen[bytes] | None = None
        self._is_ready = self._is_overdue = False

    def started(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._is_overdue or self._process.poll() is not None:
            self.stop()
            command = [sys.executable, "-c", _START, self._preload, *sys.path]
            pipe = subprocess.PIPE
            self._is_ready = self._is_overdue = False
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | ONE_THREAD)
        return self._process

    def call(self, function: Callable[[Task], Result], limit: float, task: Task) -> Result | RegletError:
        process = self.started()
        tasks, answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        timer = threading.Timer(min(limit, threading.TIMEOUT_MAX), self._end_overdue)
        timer.daemon = True
        try:
            if not self._is_ready:  # Starting up is not the task's time.
                pickle.load(answers)
                self._is_ready = True
            if limit:
                timer.start()
            pickle.dump((function, task), tasks)
            tasks.flush()
            return cast("Result | RegletError", pickle.load(answers))
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            if self._is_overdue:
                return TimeLimitError(f"took longer than {limit:g} s", advice="Raise --page-timeout.")
            code = process.returncode
            how = f"was killed by signal {-code}" if code < 0 else f"ended with code {code}"
            return WorkerEndedError(f"its worker {how}", advice="If memory ran out, use fewer --jobs.")
        finally:
            timer.cancel()

    def _end_overdue(self) -> None:
        self._is_overdue = True
        self.kill()

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                pass  # Leaving closes its pipes and waits for it.


class Workers(Executor):
    """Up to `count` processes, each started when first needed. They import `preload` before any task."""

    def __init__(self, count: int, preload: str = "reglet") -> None:
        self._workers = [Worker(preload) for _ in range(count)]
        self._feeders: list[threading.Thread] = []
        self._waiting: SimpleQueue[Any] = SimpleQueue()
        self._results: SimpleQueue[tuple[Any, Any]] = SimpleQueue()
        self._closing = False

    @property
    def slots(self) -> int:
        return len(self._workers)

    def warm_up(self, count: int) -> None:
        """Start so many now, while the tasks are being drawn up."""
        for worker in self._workers[len(self._feeders) : count]:
            worker.started()

    def close(self) -> None:
        self._closing = True
        for _ in self._feeders:
            self._waiting.put(None)
        for worker, feeder in zip(self._workers, self._feeders, strict=False):
            while feeder.is_alive():
                if self.pending:
                    worker.kill()
                feeder.join(0.1)
        for worker in self._workers:
            if worker not in self._workers[: len(self._feeders)]:
                worker.kill()
            worker.stop()

    def _start(self, label: Any, function: Callable[[Task], Any], task: Task, limit: float) -> None:
        self._waiting.put((label, function, task, limit))
        if len(self._feeders) < min(self.pending, self.slots):
            worker = self._workers[len(self._feeders)]
            self._feeders.append(threading.Thread(target=self._feed, args=(worker,), daemon=True))
            self._feeders[-1].start()

    def _feed(self, worker: Worker) -> None:
        while (work := self._waiting.get()) and not self._closing:
            label, function, task, limit = work
            self._results.put((label, attempt(partial(worker.call, function, limit), task)))

    def _finished(self, wait: bool) -> tuple[Any, Any] | None:
        try:
            return self._results.get(wait, 0.5)  # On Windows, Ctrl-C cannot end an endless wait.
        except Empty:
            return None
