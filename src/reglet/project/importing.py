"""Making pages of the files that lie in a project's folder and are new to it."""

import io
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from reglet.errors import InputError, RegletError, UsageError
from reglet.files import DiskFullError, write_atomically
from reglet.formats.names import natural_key
from reglet.formats.project_folder import PAGES_FOLDER
from reglet.imaging.colour import colour_scan
from reglet.imaging.decode import is_pdf, list_frames, stated_dpi
from reglet.imaging.suffixes import SCAN_SUFFIXES
from reglet.intake import is_address
from reglet.model_file import describe_models
from reglet.page import Page
from reglet.project.folder import MODELS, OWN_FOLDERS, REMOVED, Project
from reglet.project.importing_text import Authorship, TextImporter, UndecidedError
from reglet.project.indexing import Change
from reglet.project.names import free_name, is_storable, numbered, page_name
from reglet.project.pictures import save_thumbnail
from reglet.project.progress import Progress
from reglet.project.uploads import MODEL_SUFFIXES, TEXT_SUFFIXES, copy_in, files_below, is_ocr4all, within

MOST_PAGES = 20_000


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
            from reglet.project.downloading import download

            download(project, str(source), progress)
        else:
            copy_in(project, source)
    take_in(project, text, progress)
    return progress.problems


def new_files(project: Project, *, with_undecided: bool = False) -> list[Path]:
    """Scans first, so that text finds its pages."""
    taken = {
        row[0]
        for row in project.database.rows("SELECT path FROM taken WHERE is_undecided <= ?", not with_undecided)
    }
    files = [file for file in files_below(project.folder, OWN_FOLDERS) if _key(project, file) not in taken]
    # OCR4all's cleaned pictures serve only the pages whose XML was drawn on them.
    files = [
        file
        for file in files
        if not (_is_scan(file) and file.parent.name == "processing" and is_ocr4all(file.parent.parent))
    ]
    return sorted(files, key=lambda file: (not _is_scan(file), natural_key(str(file))))


def undecided_files(project: Project) -> int:
    """How many files wait for somebody to say who wrote their text."""
    return int(project.database.rows("SELECT count(*) FROM taken WHERE is_undecided")[0][0])


def take_in(project: Project, text: Authorship | None, progress: Progress) -> None:
    files, scans, texts = (
        new_files(project, with_undecided=text is not None),
        _ScanImporter(project, progress),
        None,
    )
    project.database.write("DELETE FROM taken WHERE is_undecided AND ?", text is not None)
    for done, file in enumerate(files):
        progress.advance("Importing", done, len(files))
        key, problem, is_undecided = _key(project, file), None, False
        try:
            if not is_storable(within(project, file)):
                raise InputError("has a name that XML cannot hold", key, "Rename it.")
            if not file.resolve().is_relative_to(project.folder):
                raise InputError(
                    "is a link that leads out of the project", file, "Put the file itself there."
                )
            if _is_scan(file):
                scans.take(file)
            elif file.name.lower().endswith(TEXT_SUFFIXES):
                texts = texts or TextImporter(project, text, progress.user)
                texts.take(file)
            elif file.name.lower().endswith(MODEL_SUFFIXES):
                _take_model(project, file)
        except DiskFullError:
            raise
        except UndecidedError:
            is_undecided = True
        except RegletError as error:
            problem = project.describe(error)
        project.database.write("REPLACE INTO taken VALUES (?, ?)", key, is_undecided)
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


class _ScanImporter:
    def __init__(self, project: Project, progress: Progress) -> None:
        self._project, self._progress = project, progress
        self._names = {page.name.casefold() for page in project.pages.summaries()}
        self._scans = {row[0] for row in project.database.rows("SELECT scan FROM pages")}

    def take(self, file: Path) -> None:
        frames, name = list_frames(file), page_name(file.relative_to(self._project.folder))
        if len(self._names) + len(frames) > MOST_PAGES:
            raise UsageError(
                f"would bring the project to over {MOST_PAGES:,} pages", file, "Start another project."
            )
        if frames == [0] and not is_pdf(file):
            # An OCR4all page lies on the cleaned picture instead.
            if not (
                file.parent.name == "input"
                and is_ocr4all(file.parent.parent)
                and name.casefold() in self._names
            ):
                self._add(name, file)
            return
        # Other tools that read PAGE need one picture for each page.
        folder = self._project.subfolder(
            PAGES_FOLDER, "pictures", *file.relative_to(self._project.folder).parts
        )
        for number, frame in enumerate(frames, 1):
            self._progress.advance(f"Unpacking {file.name}", number - 1, len(frames))
            own = f"{name}-{number:04}" if len(frames) > 1 else name
            try:
                picture = next(folder.glob(f"{number:04}.*"), None) or _unpack(
                    file, frame, folder / f"{number:04}"
                )
                self._add(own, picture)
            except InputError as error:
                self._progress.finish(own, f"Page {number} of {self._project.describe(error)}")

    def _add(self, name: str, scan: Path) -> None:
        if (stated := f"../{within(self._project, scan)}") in self._scans:
            return
        picture = colour_scan(scan)
        page = Page(
            free_name(name, self._names), picture.width, picture.height, stated, dpi=stated_dpi(picture)
        )
        save_thumbnail(self._project, scan, picture)
        with self._project.database.writing() as connection:
            if not self._project.pages.path(page.name).exists():
                self._project.pages.write(connection, page, Change(self._progress.user, "import"))
        self._names.add(page.name.casefold())
        self._scans.add(stated)


def _unpack(file: Path, frame: int, stem: Path) -> Path:
    picture, content = colour_scan(file, frame), io.BytesIO()
    dpi = {"dpi": (stated, stated)} if (stated := stated_dpi(picture)) else {}
    picture = picture.convert("RGB") if picture.mode == "CMYK" else picture
    # A PDF's colour scans are compressed with loss already, and would grow twentyfold as PNG.
    if is_pdf(file) and picture.convert("L").getcolors(16) is None:
        picture.save(content, "JPEG", quality=93, **dpi)
        target = stem.with_suffix(".jpg")
    else:
        picture.save(content, "PNG", compress_level=2, **dpi)
        target = stem.with_suffix(".png")
    write_atomically(target, content.getvalue())
    return target


def _take_model(project: Project, file: Path) -> None:
    if (task := describe_models(file)[0]["task"]) not in ("recognition", "typography", "correction"):
        raise InputError(f"is a {task} model, which a project does not use", file)
    content = file.read_bytes()
    targets = (project.subfolder(MODELS) / f"{name}{file.suffix.lower()}" for name in numbered(file.stem))
    write_atomically(next(own for own in targets if not own.exists() or own.read_bytes() == content), content)


def _is_scan(file: Path) -> bool:
    return file.name.lower().endswith(SCAN_SUFFIXES)


def _key(project: Project, file: Path) -> str:
    return within(project, file).encode(errors="backslashreplace").decode()
