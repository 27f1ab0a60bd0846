"""How every command recognises a workbench's project, its pages and their scans."""

from pathlib import Path

from reglet.page import Notice

SETTINGS_FILE = "reglet-project.json"
PAGES_FOLDER, PAGE_SUFFIX = "pages", ".page.xml"
#: Marks a page whose layout a person has edited or imported. The whole flow then keeps it.
OWN_LAYOUT = Notice("own-layout", "The layout was edited or imported, so reading keeps it.")


def is_project(folder: Path) -> bool:
    return (folder / SETTINGS_FILE).is_file()


def project_of(page_file: Path) -> Path | None:
    folder = page_file.absolute().parent
    return folder.parent if folder.name == PAGES_FOLDER and is_project(folder.parent) else None


def stated_scan(project: Path, image_name: str) -> Path | None:
    """The scan that a page names by a relative path. None if there is none, or it is outside the project."""
    scan = (project / PAGES_FOLDER / image_name).resolve()
    return scan if scan.is_relative_to(project.resolve()) and scan.is_file() else None
