"""Finding the scans among a command's inputs, and giving each page a name of its own."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from reglet.errors import InputError, UsageError
from reglet.formats.names import document_name
from reglet.imaging.suffixes import SCAN_SUFFIXES

OVERLAY_SUFFIX = ".overlay.jpg"


class ScanFile(NamedTuple):
    path: Path
    #: The input folder that it was found in, or its own folder if it was named.
    root: Path
    #: The folders from the root down to the file, each ending in "/".
    subfolder: str = ""


class PageSource(NamedTuple):
    file: ScanFile
    frame: int = 0
    #: Its number from 1, if the file has several pages.
    number: int | None = None


def find_scans(inputs: Iterable[str | os.PathLike[str]]) -> list[ScanFile]:
    found: dict[Path, ScanFile] = {}
    for path in map(Path, inputs):
        if path.is_dir():
            scans = list(_walk(path, path, "", {path.resolve()}))
            if not scans:
                raise UsageError("holds no scans", path, f"Scans are {', '.join(SCAN_SUFFIXES)} files.")
        elif path.exists():
            scans = [ScanFile(path, path.parent)]
        else:
            raise UsageError("does not exist", path, "Check the path.")
        for scan in scans:
            found.setdefault(scan.path.absolute(), scan)
    return list(found.values())


def _walk(folder: Path, root: Path, subfolder: str, enclosing: set[Path]) -> Iterator[ScanFile]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: natural_key(entry.name))
    except OSError as error:
        raise InputError(f"cannot be listed ({error.strerror})", folder, "Check its permissions.") from error
    for entry in entries:
        path, lowered = folder / entry.name, entry.name.lower()
        if lowered.startswith("."):
            continue
        if entry.is_dir():
            if path.resolve() not in enclosing:
                yield from _walk(path, root, f"{subfolder}{entry.name}/", enclosing | {path.resolve()})
        elif lowered.endswith(SCAN_SUFFIXES) and not lowered.endswith(OVERLAY_SUFFIX):
            yield ScanFile(path, root, subfolder)


def natural_key(name: str) -> list[str]:
    """A key that puts "p2" before "p10"."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", name)]


def name_pages(pages: Sequence[PageSource]) -> list[str]:
    """Each page's output path, without a suffix. No two are equal, even on a disk that ignores case."""
    names = [_name(page, document_name(page.file.path)) for page in pages]
    # Inputs that clash with each other, such as two volumes, each get a folder.
    roots: defaultdict[str, set[Path]] = defaultdict(set)
    for page, name in zip(pages, names, strict=True):
        roots[name_key(name)].add(page.file.root)
    folders = _folders({root for group in roots.values() if len(group) > 1 for root in group})
    prefixes = [folders.get(page.file.root, "") for page in pages]
    names = [prefix + name for prefix, name in zip(prefixes, names, strict=True)]
    counts = Counter(map(name_key, names))
    taken = {key for key, count in counts.items() if count == 1}
    for index, page in enumerate(pages):
        if counts[name_key(names[index])] > 1:
            whole = name = prefixes[index] + _name(page, page.file.path.name)
            copy = 1
            while name_key(name) in taken:
                copy += 1
                name = f"{whole}~{copy}"
            taken.add(name_key(name))
            names[index] = name
    return names


def name_key(name: str) -> str:
    return normalize("NFC", name).casefold()


def _name(page: PageSource, stem: str) -> str:
    return page.file.subfolder + stem + (f"-{page.number:04}" if page.number else "")


def _folders(roots: set[Path]) -> dict[Path, str]:
    """For each root, the fewest last parts of its path that tell all apart."""
    parts = {root: root.resolve().parts[1:] for root in roots}
    depth = 1
    while len({name_key("/".join(own[-depth:])) for own in parts.values()}) < len(set(parts.values())):
        if (depth := depth + 1) > max(map(len, parts.values())):
            break
    return {root: "".join(f"{part}/" for part in own[-depth:]) for root, own in parts.items()}
