import os
import signal
from functools import partial
from operator import call

from reglet.batch.workers import CrashError, Workers


def test_a_killed_worker_costs_its_task_alone():
    kill = partial(signal.raise_signal, getattr(signal, "SIGKILL", signal.SIGTERM))
    tasks = [
        partial(abs, -1),
        kill,
        partial(abs, -3),
        partial(os._exit, 5),
        partial(int, "x"),
        partial(abs, -6),
    ]
    with Workers(2) as workers:
        results = dict(workers.run(call, tasks))
    assert [results[place] for place in (0, 2, 5)] == [1, 3, 6]
    assert all(isinstance(results[place], CrashError) for place in (1, 3, 4))
    assert "its worker" in str(results[1]) and "code 5" in str(results[3]) and "ValueError" in str(results[4])


def test_what_a_task_prints_does_not_disturb_its_answer():
    with Workers(1) as workers:
        assert list(workers.run(partial(os.write, 1), [b"noise\n"])) == [(0, 6)]
