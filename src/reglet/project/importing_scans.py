"""Making a page of each scan, and of each page of a PDF or TIFF."""

import io
from pathlib import Path

from reglet.errors import InputError, UsageError
from reglet.files import write_atomically
from reglet.formats.project_folder import PAGES_FOLDER
from reglet.imaging.colour import colour_scan
from reglet.imaging.decode import is_pdf, list_frames, stated_dpi
from reglet.page import Page
from reglet.project.folder import Project
from reglet.project.names import free_name, page_name
from reglet.project.newcomers import is_in_ocr4all, key_of
from reglet.project.pictures import save_thumbnail
from reglet.project.progress import Progress

MOST_PAGES = 20_000


class ScanImporter:
    def __init__(self, project: Project, progress: Progress) -> None:
        self._project, self._progress = project, progress
        self._names = {page.name.casefold() for page in project.pages.summaries()}
        self._scans = {row[0] for row in project.database.rows("SELECT scan FROM pages")}

    def take(self, file: Path) -> None:
        path = file.relative_to(self._project.folder)
        frames, name = list_frames(file), page_name(path)
        if len(self._names) + len(frames) > MOST_PAGES:
            raise UsageError(f"would bring the project to over {MOST_PAGES:,} pages", file, "Start another.")
        if frames == [0] and not is_pdf(file):
            # An OCR4all page may lie on the cleaned picture instead.
            if not (is_in_ocr4all(file, "input") and name.casefold() in self._names):
                self._add(name, file)
            return
        # Other tools that read PAGE need one picture for each page.
        folder = self._project.subfolder(PAGES_FOLDER, "pictures", *path.parts)
        unpacked = {picture.stem: picture for picture in folder.iterdir()}
        for number, frame in enumerate(frames, 1):
            self._progress.advance(f"Unpacking {file.name}", number - 1, len(frames))
            own = f"{name}-{number:04}" if len(frames) > 1 else name
            try:
                self._add(own, unpacked.get(own) or _unpack(file, frame, folder, own))
            except InputError as error:
                self._progress.finish(own, f"Page {number} of {self._project.describe(error)}")

    def _add(self, name: str, scan: Path) -> None:
        if (stated := f"../{key_of(self._project, scan)}") in self._scans:
            return
        picture = colour_scan(scan)
        page = Page(
            free_name(name, self._names), picture.width, picture.height, stated, dpi=stated_dpi(picture)
        )
        save_thumbnail(self._project, scan, picture)
        self._project.pages.add(page, self._progress.user)
        self._names.add(page.name.casefold())
        self._scans.add(stated)


def _unpack(file: Path, frame: int, folder: Path, stem: str) -> Path:
    picture, content = colour_scan(file, frame), io.BytesIO()
    dpi = {"dpi": (stated, stated)} if (stated := stated_dpi(picture)) else {}
    picture = picture.convert("RGB") if picture.mode == "CMYK" else picture
    # A PDF's grey and colour scans are compressed with loss already, and would grow manifold as PNG.
    if is_pdf(file) and picture.convert("L").getcolors(16) is None:
        picture.save(content, "JPEG", quality=93, **dpi)
        target = folder / f"{stem}.jpg"
    else:
        picture.save(content, "PNG", compress_level=2, **dpi)
        target = folder / f"{stem}.png"
    write_atomically(target, content.getvalue())
    return target
