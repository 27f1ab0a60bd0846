"""Finding the scan that a file describes."""

from pathlib import Path, PureWindowsPath

from reglet.errors import UsageError
from reglet.formats.names import document_name
from reglet.imaging.suffixes import IMAGE_SUFFIXES
from reglet.page import Page


class ScanFinder:
    """Looks in the given folder, or else beside the file and, as Transkribus exports need, one folder up."""

    def __init__(self, folder: Path | None = None) -> None:
        if folder is not None and not folder.is_dir():
            raise UsageError("is not a folder", folder, "Give the folder that holds the scans.")
        self.folder = folder
        self._listings: dict[Path, dict[str, list[Path]]] = {}

    def find(self, page: Page, file: Path) -> Path | None:
        # The stated name may be a path of any system, or a URL.
        stated = PureWindowsPath(page.image_name).name
        beside = file.absolute().parent
        is_export = beside.name.lower() in ("page", "alto")
        for folder in [self.folder] if self.folder else [beside, *([beside.parent] if is_export else [])]:
            listing = self._listing(folder)
            if scans := listing.get(page.name) or listing.get(document_name(stated)):
                return next((scan for scan in scans if scan.name == stated), scans[0])
        return None

    def _listing(self, folder: Path) -> dict[str, list[Path]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            for path in sorted(folder.glob("*")):
                if path.suffix.lower() in IMAGE_SUFFIXES:
                    listing.setdefault(document_name(path), []).append(path)
        return self._listings[folder]
