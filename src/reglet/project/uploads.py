"""Putting files into a project's folder `sources`, untouched. `importing` then makes pages of them."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Self

from reglet.errors import InputError, UsageError
from reglet.files import DiskFullError, partial_file, write_error
from reglet.formats.names import document_name
from reglet.imaging.suffixes import SCAN_SUFFIXES
from reglet.project.folder import SOURCES, Project
from reglet.project.names import numbered, relative_path

TEXT_SUFFIXES = (".xml", ".alto", ".hocr")
MODEL_SUFFIXES = (".reglet", ".corrector")
SUFFIXES = (*SCAN_SUFFIXES, *TEXT_SUFFIXES, *MODEL_SUFFIXES)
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
            advice = "Add JPEG, PNG, TIFF, JPEG 2000, WebP or PDF scans, PAGE, ALTO or hOCR text, or a model."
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
            with self._project.database.writing() as connection:
                target = next(
                    own
                    for own in targets
                    if not own.exists() or filecmp.cmp(own, self._partial, shallow=False)
                )
                if not target.exists():
                    self._partial.replace(target)
                # Adding a file again is asking for it again, though it failed or its page was removed.
                connection.execute("DELETE FROM taken WHERE path = ?", (within(self._project, target),))
        except OSError as error:
            raise write_error(error, str(self._path)) from error
        return target

    def _check(self, size: int, to_come: int) -> None:
        if size > self._most:
            cause = f"is over the limit of {self._most / 1e6:,.0f} MB for one file"
            raise TooLargeError(
                cause, str(self._path), "Split it, or put it into the project's folder yourself."
            )
        if shutil.disk_usage(self._folder).free < to_come + _RESERVE:
            raise DiskFullError("does not fit on the disk", str(self._path), "Free some space.")


def within(project: Project, path: Path) -> str:
    return path.relative_to(project.folder).as_posix()


def copy_in(project: Project, source: str | PathLike[str]) -> None:
    """Copy a file, or a folder with its subfolders. What lies in the project already stays where it is."""
    root = Path(source).resolve()
    if not root.exists():
        raise UsageError("does not exist", source, "Check the path.")
    if root.is_relative_to(project.folder):
        return
    files = (
        [file for file in files_below(root) if not file.is_relative_to(project.folder)]
        if root.is_dir()
        else [root]
    )
    if not files:
        raise UsageError("holds no scans, text or models", source, "Check the path.")
    for file in files:
        name = PurePosixPath(*file.relative_to(root.parent).parts)
        try:
            size = file.stat().st_size
            with file.open("rb") as content, Upload(project, str(name), size, size) as upload:
                while piece := content.read(1 << 22):
                    upload.write(piece)
                upload.finish()
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})", file, "Check its permissions.") from error


def files_below(root: Path, passed_over: tuple[str, ...] = ()) -> Iterator[Path]:
    """Those that a project can use. Of an OCR4all project: its scans, and its pages' XML and pictures."""
    for place, folders, names in os.walk(root):
        folder = Path(place)
        if is_ocr4all(folder):
            folders[:], names = ["input", "processing"], []
        elif folder.name == "processing" and is_ocr4all(folder.parent):
            folders.clear()
        hidden = (".", "__MACOSX")
        folders[:] = [
            own for own in folders if not (own.startswith(hidden) or (folder == root and own in passed_over))
        ]
        yield from (folder / name for name in names if name[0] != "." and name.lower().endswith(SUFFIXES))


def is_ocr4all(folder: Path) -> bool:
    return (folder / "input").is_dir() and (folder / "processing").is_dir()
