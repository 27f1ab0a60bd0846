"""The process that does one job: `python -m reglet.project.job_process FOLDER JOB`.

It ends at once when its job is cancelled or its server is gone. Every write is atomic, so that is safe.
"""

import json
import os
import signal
import sys
import threading
import time
from functools import partial

from filelock import FileLock

from reglet.batch.executor import attempt
from reglet.errors import RegletError
from reglet.project import auditing, downloading, exporting, importing, jobs, learning, proposals, reading
from reglet.project import job_requests as requests
from reglet.project.folder import CACHE, Project
from reglet.project.progress import Progress

_NICENESS = 10
# In seconds.
_WATCH_INTERVAL = 0.3


def main(folder: str, number: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    project = Project(folder)
    threading.Thread(target=_end_with_server, daemon=True).start()
    threading.Thread(target=_end_when_cancelled, args=(project, number), daemon=True).start()
    # Another server, or one that was killed a moment ago, may have a process at work.
    with FileLock(project.subfolder(CACHE) / "job.lock"):
        statement = f"UPDATE jobs SET state = 'running' WHERE id = ? AND {jobs.UNFINISHED}"
        if project.database.write(statement, number).rowcount:
            (row,) = project.database.rows("SELECT * FROM jobs WHERE id = ?", number)
            request = requests.request_from(json.loads(row["request"]))
            error = attempt(partial(_do, project, request), jobs.JobProgress(project, row))
            jobs.close(project, number, project.describe(error) if isinstance(error, RegletError) else None)
    os._exit(0)


def _do(project: Project, request: requests.Request, progress: Progress) -> None:
    match request:
        case requests.ImportFiles(text):
            importing.take_in(project, text, progress)
        case requests.ImportManifest(address, public_only):
            downloading.download(project, address, progress, public_only=public_only)
            importing.take_in(project, None, progress)
        case requests.Read(step, pages):
            present = {page.name for page in project.pages.summaries()}
            reading.read_pages(project, pages and [name for name in pages if name in present], step, progress)
        case requests.Propose(pages):
            progress.note(proposals=proposals.propose(project, pages, progress))
        case requests.Train(task, base, voting, reread):
            learning.train(project, task, base=base, voting=voting, reread=reread, progress=progress)
        case requests.Audit(target, use, words):
            auditing.audit(project, target=target, use=use, words=words, progress=progress)
        case requests.Judge():
            auditing.judge_by_answers(project, progress)
        case requests.Export(format, modern):
            progress.note(file=exporting.export(project, format, modern=modern, progress=progress).name)


def _end_with_server() -> None:
    os.read(0, 1)  # The server never writes, and the pipe closes when it dies.
    os._exit(0)


def _end_when_cancelled(project: Project, number: int) -> None:
    while not project.database.rows("SELECT 1 FROM jobs WHERE id = ? AND state = 'cancelled'", number):
        time.sleep(_WATCH_INTERVAL)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
