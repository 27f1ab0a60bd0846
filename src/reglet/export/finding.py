"""Which books a command's inputs hold, and what each is called."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from reglet.errors import UsageError
from reglet.formats.mets import mets_name
from reglet.formats.mets_reader import is_mets
from reglet.formats.names import document_name, list_documents, natural_key
from reglet.formats.project_folder import PAGES_FOLDER, is_project

# Tools keep a book's pages in such a folder, whose name says nothing.
_PAGE_FOLDERS = ("page", "alto")


class BookSource(NamedTuple):
    #: A METS, a folder or a single file.
    path: Path
    #: The output's path without a suffix.
    name: str
    #: Empty for a METS.
    files: list[Path]
    #: Where it lies below the folder that was given.
    subfolder: Path = Path()
    #: Whether its files were asked for by name.
    is_named: bool = False


def find_books(inputs: list[Path], output: Path) -> list[BookSource]:
    """A METS is a book, and so is each folder of pages. Files that are named form one book a folder."""
    books: list[BookSource] = []
    loose: defaultdict[Path, list[Path]] = defaultdict(list)
    for path in dict.fromkeys(inputs):
        if not path.exists():
            raise UsageError("does not exist", path, "Check the path.")
        if path.is_dir():
            if not (found := list(_walk(path, Path(), output.resolve()))):
                advice = "Give PAGE, ALTO, hOCR or METS files. To read scans, use `reglet ocr`."
                raise UsageError("holds no recognised text", path, advice)
            books += found
        elif is_mets(path):
            books.append(BookSource(path, mets_name(path), []))
        else:
            loose[path.parent].append(path)
    for folder, files in loose.items():
        path, name = (
            (files[0], document_name(files[0])) if len(files) == 1 else (folder, _folder_name(folder))
        )
        books.append(BookSource(path, name, files, is_named=True))
    return books


def _walk(root: Path, subfolder: Path, output: Path, is_below_mets: bool = False) -> Iterator[BookSource]:
    """Pages beside or below a METS are that METS's."""
    folder = root / subfolder
    documents = list_documents(folder)
    if is_project(folder):
        if documents:
            yield BookSource(
                folder, subfolder.as_posix() if subfolder.name else _folder_name(root), documents, subfolder
            )
        return
    entries = sorted(folder.iterdir(), key=lambda entry: natural_key(entry.name))
    entries = [entry for entry in entries if not entry.name.startswith(".")]
    listed = [entry for entry in entries if entry.is_file() and is_mets(entry)]
    for mets in listed:
        name = subfolder if len(listed) == 1 and subfolder.name else subfolder / mets_name(mets)
        yield BookSource(mets, name.as_posix(), [], subfolder)
    is_below_mets |= bool(listed)
    if documents and not is_below_mets:
        name = subfolder.parent if subfolder.name.lower() in _PAGE_FOLDERS else subfolder
        yield BookSource(folder, name.as_posix() if name.name else _folder_name(root), documents, subfolder)
    for entry in entries:
        if entry.is_dir() and not entry.is_symlink() and entry.resolve() != output:
            yield from _walk(root, subfolder / entry.name, output, is_below_mets)


def _folder_name(folder: Path) -> str:
    folder = folder.resolve()
    is_for_pages = folder.name.lower() in _PAGE_FOLDERS or (
        folder.name == PAGES_FOLDER and is_project(folder.parent)
    )
    return (folder.parent.name if is_for_pages else folder.name) or "book"
