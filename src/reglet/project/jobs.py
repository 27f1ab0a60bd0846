"""The queue of a project's jobs. It lies in the database, and so outlasts the server."""

import json
import time
from dataclasses import asdict, dataclass
from sqlite3 import Row
from typing import Literal

from reglet.errors import UsageError
from reglet.project.errors import NotFoundError
from reglet.project.folder import Project
from reglet.project.job_requests import Request
from reglet.project.learning import Training
from reglet.project.progress import Progress

State = Literal["waiting", "running", "done", "failed", "cancelled"]

MOST_WAITING = 50
UNFINISHED = "state IN ('waiting', 'running')"

_SHOWN_PROBLEMS = 50
# In seconds.
_TICK = 0.2


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    #: The step, task or format, if its kind has one.
    variant: str
    user: str
    time: float
    state: State
    stage: str
    done: int
    total: int
    error: str | None
    #: How many pages or files had one, and the first of them.
    problem_count: int
    problems: list[str]
    #: A training's share of the work done, and its error then.
    curve: list[list[float]]
    training: Training | None
    #: An export's file, and how many post-corrections are open.
    file: str | None
    proposals: int | None


def submit(project: Project, request: Request, user: str = "") -> Job:
    """A request that is waiting already is not queued twice."""
    stated = json.dumps(asdict(request))
    with project.database.writing() as connection:
        waiting = dict(connection.execute("SELECT request, id FROM jobs WHERE state = 'waiting'").fetchall())
        if len(waiting) >= MOST_WAITING:
            raise UsageError(f"{MOST_WAITING} jobs are waiting already", advice="Wait, or cancel some.")
        statement = "INSERT INTO jobs (request, user, time) VALUES (?, ?, ?)"
        number = waiting.get(stated) or connection.execute(statement, (stated, user, time.time())).lastrowid
    return job(project, number or 0)


def cancel(project: Project, number: int) -> Job:
    """Pages that the job has finished stay so."""
    project.database.write(f"UPDATE jobs SET state = 'cancelled' WHERE id = ? AND {UNFINISHED}", number)
    return job(project, number)


def job(project: Project, number: int) -> Job:
    if not (rows := project.database.rows(f"{_SELECT} WHERE id = ?", number)):
        raise NotFoundError(f"there is no job {number}")
    return _job(project, rows[0])


def recent_jobs(project: Project, limit: int = 12) -> list[Job]:
    """The latest first, with all that are unfinished and the last of each kind."""
    query = (
        f"{_SELECT} WHERE {UNFINISHED} OR id > (SELECT max(id) FROM jobs) - ?"
        " OR id IN (SELECT max(id) FROM jobs GROUP BY json_extract(request, '$.kind')) ORDER BY id DESC"
    )
    return [_job(project, row) for row in project.database.rows(query, limit)]


def close(project: Project, number: int, error: str | None = None) -> None:
    statement = f"UPDATE jobs SET state = ?, error = ? WHERE id = ? AND {UNFINISHED}"
    project.database.write(statement, "done" if error is None else "failed", error, number)
    project.database.write("DELETE FROM job_items WHERE job = ? AND problem IS NULL", number)


class JobProgress(Progress):
    def __init__(self, project: Project, row: Row) -> None:
        super().__init__(user=row["user"])
        self._database, self._id, self.notes = project.database, row["id"], json.loads(row["result"])
        self.finished = {
            own[0] for own in self._database.rows("SELECT item FROM job_items WHERE job = ?", self._id)
        }
        self._last = "", 0.0

    def advance(self, stage: str, done: int, total: int) -> None:
        if stage != self._last[0] or done == total or time.monotonic() > self._last[1] + _TICK:
            self._last = stage, time.monotonic()
            self._database.write(
                "UPDATE jobs SET stage = ?, done = ?, total = ? WHERE id = ?", stage, done, total, self._id
            )

    def finish(self, item: str, problem: str | None = None) -> None:
        self._database.write("REPLACE INTO job_items VALUES (?, ?, ?)", self._id, item, problem)

    def note(self, **notes: object) -> None:
        super().note(**notes)
        self._database.write("UPDATE jobs SET result = ? WHERE id = ?", json.dumps(self.notes), self._id)


_SELECT = (
    "SELECT id, json_extract(request, '$.kind'), coalesce(json_extract(request, '$.step'),"
    " json_extract(request, '$.task'), json_extract(request, '$.format'), ''),"
    " user, time, state, stage, done, total, error, result FROM jobs"
)


def _job(project: Project, row: Row) -> Job:
    query = "SELECT problem, count(*) OVER () FROM job_items WHERE job = ? AND problem IS NOT NULL LIMIT ?"
    problems, notes = project.database.rows(query, row["id"], _SHOWN_PROBLEMS), json.loads(row["result"])
    return Job(
        *row[:10],
        problem_count=problems[0][1] if problems else 0,
        problems=[problem for problem, _ in problems],
        curve=notes.get("curve", []),
        training=Training(**notes["training"]) if "training" in notes else None,
        file=notes.get("file"),
        proposals=notes.get("proposals"),
    )  # type: ignore[misc]
