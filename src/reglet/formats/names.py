"""Which files are documents, and the name by which they pair with scans and with each other."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path, PurePath

from reglet.errors import InputError, UsageError
from reglet.formats.project_folder import PAGE_SUFFIX, PAGES_FOLDER, is_project
from reglet.imaging.suffixes import SCAN_SUFFIXES

_DOCUMENT = r"\.(?:xml|alto|hocr|html?|xhtml|json|txt)"
_IMAGE = f"(?:{'|'.join(map(re.escape, SCAN_SUFFIXES))})"
_QUALIFIER = r"\.(?:gt|ocr|pred|page|alto|abbyy|hocr|gcv)"
# OCRopus and OCR4all pair NAME.bin.png and NAME.nrm.png with NAME.gt.txt.
_SUFFIXES = re.compile(rf"(?<=.)(?:(?:{_QUALIFIER})*{_DOCUMENT}|(?:\.bin|\.nrm)?{_IMAGE})\Z", re.IGNORECASE)
_DOCUMENT_SUFFIX = re.compile(rf"{_DOCUMENT}\Z", re.IGNORECASE)
# Export tools put these beside the pages.
_COMPANION = re.compile(r"(?:(?:.*[-_.])?mets|.*\.tei|metadata|doc)\.xml|.*\.prose\.txt", re.IGNORECASE)
RICHEST_FIRST = (".page.xml", ".alto.xml", ".hocr", ".txt")


def document_name(path: str | PathLike[str]) -> str:
    """The file's name without its known suffixes: "vol.1.gt.txt" and "vol.1.page.xml" give "vol.1"."""
    return _SUFFIXES.sub("", PurePath(path).name)


def is_marked_truth(path: Path) -> bool:
    """As NAME.gt.txt and NAME.gt.xml are."""
    return ".gt." in path.name.lower()


def natural_key(name: str) -> list[str]:
    """A key that puts "p2" before "p10"."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", name)]


def richness(path: Path) -> int:
    """A key that puts the file first that holds the most, of those that hold one page."""
    name = path.name.lower()
    return next((rank for rank, suffix in enumerate(RICHEST_FIRST) if name.endswith(suffix)), 0)


def list_documents(folder: Path, *, recursive: bool = False) -> list[Path]:
    """A folder's OCR and ground-truth files, judged by suffix and sorted. Several may share a name.

    Hidden files, METS, TEI and prose files and Transkribus's metadata.xml and doc.xml are left out.
    A workbench's project gives its pages alone.
    """
    if is_project(folder):
        return sorted((folder / PAGES_FOLDER).glob(f"[!.]*{PAGE_SUFFIX}"))
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    except OSError as error:
        raise InputError(f"cannot be listed ({error.strerror})", folder, "Check the path.") from error
    documents = []
    for entry in entries:
        if entry.is_dir():
            if recursive and not entry.is_symlink():
                documents += list_documents(entry, recursive=True)
        elif _DOCUMENT_SUFFIX.search(entry.name) and not _COMPANION.fullmatch(entry.name):
            documents.append(entry)
    return documents


def gather_documents(inputs: Iterable[str | PathLike[str]]) -> dict[Path, bool]:
    """The files that a command was given, each once, and whether it was named or found in a folder."""
    found: dict[Path, tuple[Path, bool]] = {}
    for path in map(Path, inputs):
        if not path.exists():
            raise UsageError("does not exist", path, "Check the path.")
        if not path.is_dir():
            found[path.resolve()] = (path, True)
            continue
        documents = list_documents(path)
        if not documents:
            raise UsageError(
                "holds no OCR or text files", path, "Subfolders are not searched: name them too."
            )
        for document in documents:
            found.setdefault(document.resolve(), (document, False))
    return dict(found.values())
