"""Names for a project's files and pages."""

import os
import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import count
from pathlib import PurePath, PurePosixPath
from unicodedata import normalize

from reglet.errors import UsageError
from reglet.formats.names import document_name, natural_key

# These say nothing of which book or volume a file belongs to.
_PLAIN_FOLDERS = frozenset(("sources", "input", "processing", "page", "alto", "images", "scans", "xml"))
# In bytes, with room for suffixes below the 255 of most disks.
_LONGEST_NAME, _DEEPEST = 200, 12
_UNSTORABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))', re.IGNORECASE)


def is_storable(text: str) -> bool:
    """Whether a line of XML and SQLite can both hold it."""
    return not _UNSTORABLE.search(text)


def relative_path(given: str) -> PurePosixPath:
    """A path from outside, fit to stand below a folder of the project."""
    parts = normalize("NFC", given).replace("\\", "/").split("/")
    if not is_storable(given) or len(parts) > _DEEPEST or any(not part or part[0] == "." for part in parts):
        raise UsageError(f"{given!r} is no name for a file of the project", advice="Rename it.")
    if any(len(part.encode()) > _LONGEST_NAME for part in parts):
        raise UsageError(f"has a name of over {_LONGEST_NAME} bytes", given, "Shorten it.")
    return PurePosixPath(*(_NOT_ON_WINDOWS.sub("_", part) if os.name == "nt" else part for part in parts))


def file_name(title: str) -> str:
    """A name for any system, made of a title."""
    return re.sub(r"[^\w\-]+", " ", title)[:45].strip() or "book"


def page_name(path: PurePath) -> str:
    """For a file's path within the project: "sources/vol 2/007.jpg" gives "vol 2-007"."""
    folders = [part for part in path.parent.parts if part.lower() not in _PLAIN_FOLDERS]
    name = normalize("NFC", "-".join([*folders, document_name(path)]))
    return name.encode()[-_LONGEST_NAME:].decode(errors="ignore").lstrip(". ") or "page"


@lru_cache(maxsize=1 << 15)
def order_of(name: str) -> tuple[str, ...]:
    """The key by which pages are sorted."""
    return tuple(natural_key(name))


def numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def free_name(name: str, taken: Container[str]) -> str:
    """`taken` holds names in folded case, as macOS and Windows do not tell cases apart."""
    return next(own for own in numbered(name) if own.casefold() not in taken)
