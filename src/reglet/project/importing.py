"""Making pages of the files that lie in a project's folder and are new to it, and removing pages."""

import re
from collections.abc import Iterable
from functools import cache, partial
from os import PathLike
from pathlib import Path

from reglet.errors import InputError, RegletError, UsageError
from reglet.files import DiskFullError, write_atomically
from reglet.intake import is_address
from reglet.model_file import describe_models
from reglet.project.downloading import download
from reglet.project.folder import MODELS, REMOVED, Project
from reglet.project.importing_scans import ScanImporter
from reglet.project.importing_text import Authorship, TextImporter, UndecidedError
from reglet.project.learning import OWN_MODEL
from reglet.project.names import is_storable, numbered, relative_path
from reglet.project.newcomers import TEXT_SUFFIXES, is_scan, key_of, new_files
from reglet.project.progress import Progress
from reglet.project.uploads import copy_in


def add(
    project: Project,
    inputs: Iterable[str | PathLike[str]] = (),
    *,
    text: Authorship | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Take in these files, folders and IIIF manifests' addresses, and all else that is new in the folder.

    `text` says who wrote the text of files that do not tell. Returns what went wrong with single files.
    """
    progress = progress or Progress()
    for source in [inputs] if isinstance(inputs, str | PathLike) else inputs:
        if is_address(source):
            download(project, str(source), progress)
        else:
            copy_in(project, source)
    take_in(project, text, progress)
    return progress.problems


def take_in(project: Project, text: Authorship | None, progress: Progress) -> None:
    files, scans = new_files(project, with_undecided=text is not None), ScanImporter(project, progress)
    # It is made at the first text file, when all scans are pages.
    texts = cache(partial(TextImporter, project, text, progress.user))
    project.database.write("DELETE FROM taken WHERE is_undecided AND ?", text is not None)
    for done, file in enumerate(files):
        progress.advance("Importing", done, len(files))
        key, page, problem, is_undecided = key_of(project, file), None, None, False
        try:
            if not is_storable(str(file.relative_to(project.folder))):
                raise InputError("has a name that XML cannot hold", key, "Rename it.")
            if not file.resolve().is_relative_to(project.folder):
                raise InputError(
                    "is a link that leads out of the project", file, "Put the file itself there."
                )
            if is_scan(file):
                scans.take(file)
            elif file.name.lower().endswith(TEXT_SUFFIXES):
                page = texts().take(file)
            else:
                _take_model(project, file)
        except DiskFullError:
            raise
        except UndecidedError:
            is_undecided = True
        except RegletError as error:
            problem = project.describe(error)
        project.database.write("REPLACE INTO taken VALUES (?, ?, ?)", key, is_undecided, page)
        progress.finish(key, problem)
    progress.advance("Importing", len(files), len(files))


def remove_pages(project: Project, pages: Iterable[str]) -> None:
    """Their PAGE files move to the folder `removed`, and their scans stay where they are."""
    for name in pages:
        source = project.pages.path(project.pages.summary(name).name)
        targets = (project.subfolder(REMOVED) / project.pages.path(own).name for own in numbered(name))
        with project.database.writing():
            source.rename(next(target for target in targets if not target.exists()))
    project.pages.refresh()


def rename_page(project: Project, page: str, name: str) -> None:
    """Pages stand in the order of their names, so this also moves one. Its scan keeps its name."""
    if len((path := relative_path(name.strip())).parts) > 1:
        raise UsageError("a page's name cannot hold a slash")
    others = {own.name.casefold() for own in project.pages.summaries() if own.name != page}
    if path.name.casefold() in others:
        raise UsageError(f"there is a page {path.name!r} already", advice="Choose another name.")
    if path.name != page:
        project.pages.rename(project.pages.summary(page).name, path.name)


def _take_model(project: Project, file: Path) -> None:
    if (task := describe_models(file)[0]["task"]) not in ("recognition", "typography", "correction"):
        raise InputError(f"is a {task} model, which a project does not use", file)
    stem = f"imported-{file.stem}" if re.fullmatch(OWN_MODEL, file.name, re.IGNORECASE) else file.stem
    targets = (project.subfolder(MODELS) / f"{name}{file.suffix.lower()}" for name in numbered(stem))
    content = file.read_bytes()
    write_atomically(next(own for own in targets if not own.exists() or own.read_bytes() == content), content)
