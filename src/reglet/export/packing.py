"""The files that go with a METS: each page as ALTO, and a copy of its scan."""

from dataclasses import replace
from pathlib import Path
from shutil import copyfileobj

from reglet.errors import InputError
from reglet.export.book import Book, Leaf
from reglet.files import read_error
from reglet.formats.copies import FileResult, OutputFolder
from reglet.formats.outlines import repair_outlines
from reglet.formats.output import OUTPUT_FORMATS
from reglet.formats.scans import fitted_to_scan
from reglet.page import Notice, Page


def fitted(leaf: Leaf, notices: list[Notice]) -> Page:
    """The page in the pixels of its scan."""
    page = leaf.load()
    if leaf.scan is None:
        return page
    try:
        page = fitted_to_scan(page, leaf.scan, leaf.frame)
    except InputError as error:
        notices.append(Notice("scan-size", f"Not fitted to {leaf.scan.name}: {error}"))
    return replace(page, image_name=leaf.scan.name)


def pack_pages(
    book: Book, place: str, folder: OutputFolder, result: FileResult, notices: list[Notice]
) -> Book:
    """The book as it lies in `place` below the folder."""
    _check_against_mets(book, notices)
    parts, alto = FileResult(result.file), OUTPUT_FORMATS["alto"]
    copies: dict[Path, Path] = {}
    taken: set[str] = set()

    def free(name: str, number: int) -> str:
        while name.casefold() in taken:
            name = f"{number:04}-{name}"
        taken.add(name.casefold())
        return f"{place}/{name}"

    leaves = []
    for number, leaf in enumerate(book.leaves, 1):
        page = leaf.load()
        if leaf.scan and leaf.scan not in copies:
            try:
                source = leaf.scan.open("rb")
            except OSError as error:
                raise read_error(error, leaf.scan) from error
            with source, folder.opened(free(leaf.scan.name, number), parts) as file:
                copyfileobj(source, file)
            copies[leaf.scan] = parts.written[-1]
        scan = leaf.scan and copies[leaf.scan]
        page.image_name = scan.name if scan else page.image_name
        repair_outlines(page)
        with folder.opened(free(page.name + alto.suffix, number), parts) as file:
            file.write(alto.write(page))
        leaves.append(leaf._replace(scan=scan, alto=parts.written[-1]))
    return replace(book, leaves=leaves)


def _check_against_mets(book: Book, notices: list[Notice]) -> None:
    """New checksums must not hide that a file no longer had its old one."""
    for page in book.mets.pages if book.mets else ():
        for file in (page.image, page.text):
            if file and file.is_at_hand and (mismatch := file.mismatch()):
                notices.append(Notice("mets-mismatch", f"{file.file_name} {mismatch}."))
