"""What a server holds: its projects with their job runners, and its accounts."""

import shutil
import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

from reglet.formats.project_folder import is_project
from reglet.project import jobs
from reglet.project.folder import CACHE, SOURCES, Project
from reglet.project.job_requests import ImportFiles, Request
from reglet.project.names import file_name, numbered
from reglet.project.newcomers import new_files
from reglet.project.pictures import Scans
from reglet.project.runner import Runner
from reglet.project.uploads import MOST_BYTES
from reglet.web.accounts import Accounts

# In seconds. Until then, another server may still be at work on it.
_LEFTOVER_AGE = 24 * 3600


@dataclass(frozen=True)
class Served:
    #: Its part of addresses.
    key: str
    project: Project
    runner: Runner

    def start(self, request: Request, user: str = "") -> jobs.Job:
        job = jobs.submit(self.project, request, user)
        self.runner.wake()
        return job


class Workbench:
    """Each folder is a project, holds projects, or becomes one. Jobs run while it is open."""

    def __init__(
        self,
        folders: Iterable[str | PathLike[str]],
        accounts: Accounts | None = None,
        most_upload_bytes: int = MOST_BYTES,
    ) -> None:
        self.accounts, self.most_upload_bytes, self.scans = accounts, most_upload_bytes, Scans()
        self.served: dict[str, Served] = {}
        self._open = ExitStack()
        for folder in dict.fromkeys(own.resolve() for given in folders for own in _projects_in(Path(given))):
            project = self._open.enter_context(Project(folder, create=True))
            keys = ("-".join(file_name(name).lower().split()) for name in numbered(folder.name[:35]))
            key = next(key for key in keys if key not in self.served)
            self.served[key] = Served(key, project, Runner(project))

    def __enter__(self) -> Self:
        for served in self.served.values():
            _remove_leftovers(served.project)
            if new_files(served.project):
                served.start(ImportFiles())
            self._open.enter_context(served.runner)
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def open_to(self, user: str) -> dict[str, Served]:
        if self.accounts is None:
            return self.served
        granted = self.accounts.projects_of(user)
        return {key: served for key, served in self.served.items() if served.project.folder in granted}


def _projects_in(folder: Path) -> list[Path]:
    inner = [] if is_project(folder) else sorted(filter(is_project, folder.glob("*/")))
    return inner or [folder]


def _remove_leftovers(project: Project) -> None:
    """Those of an upload or an export that a killed process has left."""
    for path in (*project.folder.glob(f"{SOURCES}/.reglet-*.part"), *project.folder.glob(f"{CACHE}/tmp*")):
        if path.stat().st_mtime < time.time() - _LEFTOVER_AGE:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
