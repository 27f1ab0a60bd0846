"""Worker processes, each with one task at a time, so that a crash is pinned on the task that caused it.

The standard library's pool fails all tasks when one worker dies, and runs the caller's script again
in each worker unless that script guards against it.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Any, Self, TypeVar, cast

from reglet.errors import RegletError

Task = TypeVar("Task")
Result = TypeVar("Result")

_START = "import sys; sys.path[:] = sys.argv[2:]; from reglet.batch.workers import serve; serve(sys.argv[1])"
# Workers fill the cores by themselves. More threads in each would only spin.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


class CrashError(RegletError):
    """A worker ended, or a task failed in a way that nobody foresaw."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def attempt(function: Callable[[Task], Result], task: Task) -> Result | RegletError:
    try:
        return function(task)
    except RegletError as error:
        return error
    except MemoryError:
        return CrashError("needs more memory than is free", advice="Use fewer --jobs.")
    except Exception as error:  # One page must not cost the others.
        return CrashError(
            f"met a fault in Reglet ({type(error).__name__}: {error})", advice="Please report it."
        )


def serve(preload: str) -> None:
    """The worker's side: answer each task on standard input until that closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not mix with the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    import_module(preload)
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(attempt(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()
    os._exit(0)  # Nothing is unsaved, and unloading the libraries takes longer than reading a page.


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def started(self, preload: str = "reglet") -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            command = [sys.executable, "-c", _START, preload, *sys.path]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | ONE_THREAD)
        return self._process

    def call(self, function: Callable[[Task], Result], task: Task) -> Result | RegletError:
        process = self.started()
        tasks, answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        try:
            pickle.dump((function, task), tasks)
            tasks.flush()
            return cast("Result | RegletError", pickle.load(answers))
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            code = process.returncode
            how = f"was killed by signal {-code}" if code < 0 else f"ended with code {code}"
            return CrashError(f"its worker {how}", advice="If memory ran out, use fewer --jobs.")

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                pass  # Leaving closes its pipes and waits for it.


class Workers:
    """Up to `count` processes, each started when first needed."""

    def __init__(self, count: int) -> None:
        self._workers = [_Worker() for _ in range(count)]
        self._feeders: list[threading.Thread] = []
        self._closing = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        for worker, feeder in zip(self._workers, self._feeders, strict=False):
            while feeder.is_alive():
                worker.kill()
                feeder.join(0.1)
        for worker in self._workers:
            worker.stop()

    def start(self, count: int, preload: str) -> None:
        """Have so many workers import a module now, while the tasks are being drawn up."""
        for worker in self._workers[:count]:
            worker.started(preload)

    def run(
        self, function: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> Iterator[tuple[int, Result | RegletError]]:
        """Each task's number and its result or error, as they finish."""
        waiting = enumerate(tasks)
        finished: SimpleQueue[tuple[int, Any]] = SimpleQueue()
        # Workers wait for a slow consumer, so that results do not pile up in memory.
        room = threading.Semaphore(4 * len(self._workers))

        def feed(worker: _Worker) -> None:
            for number, task in waiting:
                while not (self._closing or room.acquire(timeout=0.1)):
                    pass
                if self._closing:
                    return
                finished.put((number, attempt(lambda task: worker.call(function, task), task)))

        self._feeders = [
            threading.Thread(target=feed, args=(worker,), daemon=True)
            for worker in self._workers[: len(tasks)]
        ]
        for feeder in self._feeders:
            feeder.start()
        for _ in tasks:
            yield finished.get()
            room.release()
        for feeder in self._feeders:
            feeder.join()
