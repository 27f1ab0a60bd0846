"""Putting files into a project's folder `sources`, untouched. `importing` then makes pages of them."""

import filecmp
import os
import shutil
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Self

from reglet.errors import InputError, UsageError
from reglet.files import DiskFullError, partial_file, write_error
from reglet.formats.names import document_name
from reglet.project.folder import SOURCES, Project
from reglet.project.names import numbered, relative_path
from reglet.project.newcomers import SUFFIXES, ask_again, files_below

MOST_BYTES = 4_000_000_000
#: So much of the disk stays free, so that corrections can still be saved.
_RESERVE = 200_000_000


class TooLargeError(InputError):
    """A file is past the limit."""


class Upload:
    """A file that arrives in pieces. It is in the project once `finish` returns, and never in part."""

    def __init__(self, project: Project, path: str, size: int = 0, most_bytes: int = MOST_BYTES) -> None:
        self._project, self._path, self._most = project, relative_path(path), most_bytes
        if not path.lower().endswith(SUFFIXES):
            advice = "Add scans, PDFs, PAGE, ALTO or hOCR files, or models. Unpack a ZIP first."
            raise UsageError("is of a kind that a project does not take", path, advice)
        self._folder, self._size = project.subfolder(SOURCES), 0
        self._check(size, size)
        self._partial = Path(partial_file(self._folder / "upload", os.urandom(6).hex()))
        try:
            self._file = self._partial.open("wb")
        except OSError as error:
            raise write_error(error, self._folder) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._file.close()
        self._partial.unlink(missing_ok=True)

    def write(self, piece: bytes) -> None:
        self._size += len(piece)
        self._check(self._size, len(piece))
        try:
            self._file.write(piece)
        except OSError as error:
            raise write_error(error, str(self._path)) from error

    def finish(self) -> Path:
        """Another file of the same name stays, and the same file is not stored twice."""
        folder = self._project.subfolder(SOURCES, *self._path.parent.parts)
        stem = document_name(self._path)
        targets = (folder / f"{name}{self._path.name[len(stem) :]}" for name in numbered(stem))
        try:
            self._file.close()
            with self._project.database.writing():
                target = next(
                    own
                    for own in targets
                    if not own.exists() or filecmp.cmp(own, self._partial, shallow=False)
                )
                if not target.exists():
                    self._partial.replace(target)
        except OSError as error:
            raise write_error(error, str(self._path)) from error
        ask_again(self._project, target)
        return target

    def _check(self, size: int, to_come: int) -> None:
        if size > self._most:
            cause = f"is over the limit of {self._most / 1e6:,.0f} MB for one file"
            raise TooLargeError(
                cause, str(self._path), "Split it, or put it into the project's folder yourself."
            )
        if shutil.disk_usage(self._folder).free < to_come + _RESERVE:
            raise DiskFullError("does not fit on the disk", str(self._path), "Free some space.")


def copy_in(project: Project, source: str | PathLike[str]) -> None:
    """Copy a file, or a folder with its subfolders. What lies in the project already stays where it is."""
    root = Path(source).resolve()
    if not root.exists():
        raise UsageError("does not exist", source, "Check the path.")
    if not (files := list(files_below(root)) if root.is_dir() else [root]):
        raise UsageError("holds no scans, text or models", source, "Check the path.")
    for file in files:
        if not file.is_relative_to(project.folder):
            _copy(project, file, file.relative_to(root.parent).as_posix())
        elif root.is_relative_to(project.folder):
            ask_again(project, file)


def _copy(project: Project, file: Path, name: str) -> None:
    try:
        size = file.stat().st_size
        with file.open("rb") as content, Upload(project, name, size, size) as upload:
            while piece := content.read(1 << 22):
                upload.write(piece)
            upload.finish()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", file, "Check its permissions.") from error
