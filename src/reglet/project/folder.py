"""A project: a plain folder of scans and PAGE files, with a database beside them."""

import os
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Self

from reglet.errors import RegletError, UsageError
from reglet.files import write_error
from reglet.formats.project_folder import PAGES_FOLDER, SETTINGS_FILE, is_project
from reglet.project.database import Database
from reglet.project.errors import NotFoundError
from reglet.project.pages import Pages
from reglet.project.settings import ProjectSettings, read_settings, write_settings

#: Files that are added go here, untouched.
SOURCES = "sources"
MODELS, PREPARED, EXPORTS, REMOVED = "models", "prepared", "exports", "removed"
#: What Reglet writes, and never takes for new scans.
OWN_FOLDERS = (PAGES_FOLDER, MODELS, PREPARED, EXPORTS, REMOVED)
CACHE = ".cache"

_DATABASE = "workbench.sqlite"
_DAMAGED = "Move it away. The pages keep their text, and only the history is lost."


class Project:
    """Opens the project in `folder`. With `create`, any folder becomes one, and its files stay as they are.

    Threads and processes may work on one project at the same time.
    """

    def __init__(self, folder: str | PathLike[str], *, create: bool = False) -> None:
        self.folder = Path(folder).resolve()
        if not is_project(self.folder):
            if not create:
                raise UsageError(
                    "is no project", folder, "Make one with `reglet serve` or `reglet project add`."
                )
            self._create()
        read_settings(self.folder / SETTINGS_FILE)
        schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
        is_lost = not (self.folder / _DATABASE).exists()
        self.database = Database(self.folder / _DATABASE, schema, _DAMAGED)
        if is_lost and self.listing(PAGES_FOLDER):
            self.database.write("INSERT OR IGNORE INTO taken (path) VALUES ('')")
        self.pages = Pages(self.folder, self.database)
        self.subfolder(PAGES_FOLDER)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    @property
    def settings(self) -> ProjectSettings:
        return read_settings(self.folder / SETTINGS_FILE)

    @property
    def title(self) -> str:
        return self.settings.title or self.folder.name

    def change_settings(self, **changes: object) -> ProjectSettings:
        with self.database.writing():
            changed: Callable[..., ProjectSettings] = replace
            settings = changed(self.settings, **changes)
            for name in changes.keys() & {"model", "typography", "corrector"}:
                self.model_file(getattr(settings, name))
            write_settings(self.folder / SETTINGS_FILE, settings)
        return settings

    def model_file(self, name: str) -> Path | None:
        return self.file(MODELS, name) if name else None

    def file(self, subfolder: str, name: str) -> Path:
        """A file that lies directly in a folder of the project."""
        path = self.folder / subfolder / name
        if name not in self.listing(subfolder) or not path.resolve().is_relative_to(self.folder):
            raise NotFoundError("does not exist", Path(subfolder, name))
        return path

    def listing(self, subfolder: str) -> list[str]:
        names = next(os.walk(self.folder / subfolder), ("", [], []))[2]
        return [name for name in names if not name.startswith(".")]

    def subfolder(self, *parts: str) -> Path:
        path = self.folder.joinpath(*parts)
        if not path.resolve().is_relative_to(self.folder):
            raise UsageError("leads out of the project", path, "Replace the link by a folder.")
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise write_error(error, path) from error
        return path

    def describe(self, error: RegletError | str) -> str:
        """A message without the folders above the project, which are no business of a remote user's."""
        return str(error).replace(f"{self.folder}{os.sep}", "").replace(str(self.folder), self.folder.name)

    def _create(self) -> None:
        if self.folder.is_file():
            raise UsageError("is a file", self.folder, "Give a folder, and add the file to that project.")
        if self.folder in (Path.home(), self.folder.parent):
            raise UsageError(
                "holds much else than a book", self.folder, "Give a new folder, or that of the scans."
            )
        if outer := next(filter(is_project, self.folder.parents), None):
            raise UsageError("lies inside a project", self.folder, f"Give {outer}, or a folder outside it.")
        if used := next((name for name in OWN_FOLDERS if any((self.folder / name).glob("[!.]*"))), None):
            cause = f"has a folder {used!r}, a name that a project needs for itself"
            raise UsageError(
                cause, self.folder, "Rename that folder, or give a new one and add the files to it."
            )
        write_settings(self.subfolder() / SETTINGS_FILE, ProjectSettings())
