"""Which of the files in a project's folder are still to be taken in."""

import os
from collections.abc import Iterator
from pathlib import Path

from reglet.formats.names import natural_key, richness
from reglet.imaging.suffixes import SCAN_SUFFIXES
from reglet.project.folder import OWN_FOLDERS, Project

TEXT_SUFFIXES = (".xml", ".alto", ".hocr")
MODEL_SUFFIXES = (".reglet", ".corrector")
SUFFIXES = (*SCAN_SUFFIXES, *TEXT_SUFFIXES, *MODEL_SUFFIXES)


def is_scan(file: Path) -> bool:
    return file.name.lower().endswith(SCAN_SUFFIXES)


def is_in_ocr4all(file: Path, part: str) -> bool:
    """Whether it lies in this part of an OCR4all project: "input" or "processing"."""
    book = file.parent.parent
    return file.parent.name == part and (book / "input").is_dir() and (book / "processing").is_dir()


def files_below(root: Path, passed_over: tuple[str, ...] = ()) -> Iterator[Path]:
    """Those of a kind that a project can use, but for overlays and OCR4all's cuttings and copies."""
    for place, folders, names in os.walk(root):
        folder, unwanted = Path(place), {"__MACOSX", *(passed_over if place == str(root) else ())}
        if {"input", "processing"} <= set(folders):
            unwanted |= {"results", "Backup"}
        elif is_in_ocr4all(folder / "any", "processing"):
            folders.clear()
        folders[:] = [own for own in folders if own[0] != "." and own not in unwanted]
        usable = (name for name in names if name.lower().endswith(SUFFIXES) and ".overlay." not in name)
        yield from (folder / name for name in usable if name[0] != ".")


def key_of(project: Project, file: Path) -> str:
    return file.relative_to(project.folder).as_posix().encode(errors="backslashreplace").decode()


def new_files(project: Project, *, with_undecided: bool = False) -> list[Path]:
    """Scans first, so that text finds its pages. Of a page's text files, the one that holds most is first."""
    files = {key_of(project, file): file for file in files_below(project.folder, OWN_FOLDERS)}
    if project.database.rows("SELECT 1 FROM taken WHERE path = ''"):
        # The database was lost. Taking everything again would undo removals and edits.
        with project.database.writing() as connection:
            connection.executemany("INSERT OR IGNORE INTO taken (path) VALUES (?)", zip(files))
            connection.execute("DELETE FROM taken WHERE path = ''")
    taken = project.database.rows("SELECT path FROM taken WHERE is_undecided <= ?", not with_undecided)
    new = [files[key] for key in files.keys() - {row[0] for row in taken}]
    # OCR4all's cleaned pictures serve only the pages whose XML was drawn on them.
    new = [file for file in new if not (is_scan(file) and is_in_ocr4all(file, "processing"))]
    return sorted(new, key=_rank)


def undecided_files(project: Project) -> list[str]:
    """Those that wait for somebody to say who wrote their text."""
    return [
        row[0] for row in project.database.rows("SELECT path FROM taken WHERE is_undecided ORDER BY path")
    ]


def ask_again(project: Project, file: Path) -> None:
    """Have a file taken once more, unless the page that got its text is still there."""
    statement = "DELETE FROM taken WHERE path = ? AND NOT EXISTS (SELECT 1 FROM pages WHERE id = taken.page)"
    project.database.write(statement, key_of(project, file))


def _rank(file: Path) -> tuple[bool, int, bool, list[str]]:
    return not is_scan(file), richness(file), file.parent.name.lower() == "alto", natural_key(str(file))
