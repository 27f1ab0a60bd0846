"""A project as one file in any format. A line's text is a person's where there is one."""

import shutil
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from reglet.errors import InputError, UsageError
from reglet.export import BOOK_FORMATS, Description
from reglet.export.exporting import export_books
from reglet.export.options import ExportOptions
from reglet.files import open_atomically
from reglet.formats.outlines import repair_outlines
from reglet.formats.output import OUTPUT_FORMATS
from reglet.formats.project_folder import PAGES_FOLDER
from reglet.project.draft import Draft
from reglet.project.folder import CACHE, EXPORTS, Project
from reglet.project.names import file_name, numbered
from reglet.project.progress import Progress
from reglet.text.wording import some_of

#: Those after the books' come as a ZIP. "lines" is the corrected lines, as pairs of picture and text.
FORMATS = (*BOOK_FORMATS, "page", "alto", "hocr", "lines")


def export(project: Project, format: str, *, modern: bool = False, progress: Progress | None = None) -> Path:
    """Write a new file to the project's folder `exports`. `modern` gives books today's letter forms."""
    if format not in FORMATS:
        raise UsageError(f"there is no format {format!r}", advice=f"Choose from {', '.join(FORMATS)}.")
    progress, pages = progress or Progress(), project.pages.summaries()
    if not any(page.lines for page in pages):
        raise InputError("there is nothing to export yet", advice="Read the pages first.")
    if damaged := next((page.problem for page in pages if page.problem), None):
        raise InputError(damaged, advice="Repair or remove that page.")
    if format != "lines" and (unread := [page.name for page in pages if page.state in ("new", "segmented")]):
        progress.finish("unread", f"Not read yet, and so without text: {some_of(unread)}.")
    if format in ("pdf", "mets"):
        for page in pages:
            project.pages.scan(page.name)  # It names a missing one, with what to do in a project.
    with TemporaryDirectory(dir=project.subfolder(CACHE)) as scratch:
        folder = Path(scratch)
        if format in BOOK_FORMATS:
            _write_book(project, format, modern, folder, progress)
        elif format == "lines":
            _write_lines(project, [page.name for page in pages if page.corrected], folder, progress)
        else:
            _write_pages(project, [page.name for page in pages], format, folder, progress)
        files = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
        is_single = format in BOOK_FORMATS and format != "mets"
        suffix = BOOK_FORMATS[format].suffix if is_single else f".{format}.zip"
        targets = (
            project.subfolder(EXPORTS) / f"{name}{suffix}" for name in numbered(file_name(project.title))
        )
        # An earlier export may have been worked on.
        target = next(target for target in targets if not target.exists())
        if is_single:
            return files[0].rename(target)
        _zip(files, folder, target)
    return target


def _write_book(project: Project, format: str, modern: bool, folder: Path, progress: Progress) -> None:
    settings = project.settings
    description = Description(project.title, settings.author, settings.date, settings.language)
    options = ExportOptions(description=description, modern=modern)
    (result,) = export_books(
        project.folder / PAGES_FOLDER,
        folder,
        [format],
        options,
        lambda *done: progress.advance("Exporting", *done),
    )
    if result.error:
        raise result.error
    for number, notice in enumerate(result.notices):
        progress.finish(f"notice {number}", project.describe(notice.message))


def _write_pages(project: Project, names: list[str], format: str, folder: Path, progress: Progress) -> None:
    suffix, write = OUTPUT_FORMATS[format]
    for done, name in enumerate(names):
        progress.advance("Exporting", done, len(names))
        page = Draft(project.pages.load(name)).page
        for line in page.lines:
            line.words = [replace(word) for word in line.words]
        repair_outlines(page)
        if page.image_name.startswith(f"../{PAGES_FOLDER}/"):
            # A page of a PDF has its picture nowhere else.
            shutil.copy(project.pages.scan(name), folder)
        page.image_name = PurePosixPath(page.image_name).name
        (folder / f"{name}{suffix}").write_bytes(write(page))


def _write_lines(project: Project, names: list[str], folder: Path, progress: Progress) -> None:
    from reglet.groundtruth.exporting import export_lines

    if not names:
        raise InputError("no line is corrected yet", advice="Correct some first.")
    files = map(project.pages.path, names)
    for result in export_lines(files, folder, progress=lambda *done: progress.advance("Exporting", *done)):
        progress.finish(result.file.name, project.describe(result.error) if result.error else None)


def _zip(files: Iterable[Path], root: Path, target: Path) -> None:
    with open_atomically(target) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for path in files:
            method = zipfile.ZIP_DEFLATED if path.suffix in (".xml", ".hocr", ".txt") else zipfile.ZIP_STORED
            archive.write(path, path.relative_to(root), method)
