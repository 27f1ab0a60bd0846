"""Finding the scan that a file describes."""

import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from reglet.errors import UsageError
from reglet.formats.names import document_name
from reglet.formats.project_folder import project_of, stated_scan
from reglet.formats.scaling import described_size, fit_to_size
from reglet.imaging.suffixes import IMAGE_SUFFIXES, SCAN_SUFFIXES
from reglet.page import Page

_NUMBERED = re.compile(r"(.+)-([0-9]{4,9})")
_OF_SEVERAL_PAGES = (".pdf", ".tif", ".tiff")


class ScanFinder:
    """Looks in the given folder, or else beside the file and, as Transkribus exports need, one folder up."""

    def __init__(self, folder: Path | None = None) -> None:
        if folder is not None and not folder.is_dir():
            raise UsageError("is not a folder", folder, "Give the folder that holds the scans.")
        self.folder = folder
        self._listings: dict[Path, dict[str, list[Path]]] = {}
        self._frames: dict[Path, list[int]] = {}

    @property
    def names_seen(self) -> list[str]:
        """Those of the pictures in the folders that were searched."""
        listed = (entry for listing in self._listings.values() for entry in listing.items())
        return [name for name, paths in listed if _images(paths) and not name.endswith(".overlay")]

    def find(self, page: Page, file: Path) -> Path | None:
        if not self.folder and (project := project_of(file)):
            return stated_scan(project, page.image_name)
        stated = _stated_name(page)
        for listing in self._searched(file):
            if scans := _images(listing.get(page.name, [])) or _images(
                listing.get(document_name(stated), [])
            ):
                return next((scan for scan in scans if scan.name == stated), scans[0])
        return None

    def find_frame(self, page: Page, file: Path, *, any_pdf: bool = True) -> tuple[Path, int] | None:
        """The scan and its frame. It may also be a PDF, and the page NAME-0003 the third of NAME.

        Without `any_pdf`, only the PDF that the page names counts: another may have been made from it.
        """
        if not self.folder and project_of(file):
            return (own, 0) if (own := self.find(page, file)) else None
        stated, numbered = _stated_name(page), _NUMBERED.fullmatch(page.name)
        names = [page.name, document_name(stated), *([numbered[1]] if numbered else [])]
        found = [scan for listing in self._searched(file) for name in names for scan in listing.get(name, [])]
        found = [scan for scan in found if any_pdf or scan.name == stated or scan.suffix.lower() != ".pdf"]
        # Pictures come before a PDF of them, unless it is the PDF that was read.
        found.sort(key=lambda scan: (scan.name != stated, scan.suffix.lower() == ".pdf"))
        for scan in sorted(found, key=lambda scan: document_name(scan) != page.name):
            frames = self._frames_of(scan)
            if len(frames) == 1 and document_name(scan) in names[:2]:
                return scan, frames[0]
            if len(frames) > 1 and numbered and 0 < int(numbered[2]) <= len(frames):
                return scan, frames[int(numbered[2]) - 1]
        return None

    def _frames_of(self, scan: Path) -> list[int]:
        from reglet.imaging.decode import list_frames

        if scan.suffix.lower() in _OF_SEVERAL_PAGES and scan not in self._frames:
            self._frames[scan] = list_frames(scan)
        return self._frames.get(scan, [0])

    def _searched(self, file: Path) -> Iterator[dict[str, list[Path]]]:
        beside = file.absolute().parent
        is_export = beside.name.lower() in ("page", "alto")
        for folder in [self.folder] if self.folder else [beside, *([beside.parent] if is_export else [])]:
            if folder not in self._listings:
                listing = self._listings[folder] = {}
                for path in sorted(folder.glob("*")):
                    if path.suffix.lower() in SCAN_SUFFIXES:
                        listing.setdefault(document_name(path), []).append(path)
            yield self._listings[folder]


def fitted_to_scan(page: Page, scan: Path, frame: int) -> Page:
    """The page in the pixels of its scan, going by the header. A PDF has none, and changes nothing."""
    from reglet.imaging.decode import image_sizes, is_pdf

    return page if is_pdf(scan) else fit_to_size(page, *described_size(page, image_sizes(scan, frame)))


def _stated_name(page: Page) -> str:
    # It may be a path of any system, or a URL.
    return PureWindowsPath(page.image_name).name


def _images(paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.suffix.lower() in IMAGE_SUFFIXES]
