"""The files that a METS lists: where they are, what they hold, and which of a page's files serve."""

import hashlib
import os
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import unquote, urlsplit

from reglet.errors import InputError
from reglet.files import read_error
from reglet.imaging.suffixes import IMAGE_SUFFIXES

Place = Literal["inside", "outside", "remote"]
Kind = Literal["image", "pdf", "text", "other"]

_HASHES = ("md5", "sha1", "sha256", "sha384", "sha512")
_SUMS = {"crc32": zlib.crc32, "adler32": zlib.adler32}
_TEXT_SUFFIXES = (".xml", ".alto", ".hocr", ".html", ".xhtml", ".txt")
_REMOTE = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+:|//|file://(?!\.|/|localhost/)[^/]+\.[^/]+/", re.I)
_MASTER = re.compile(r"master|preserv|original|archiv|^max$|^ocr-d-img$", re.I)
_REDUCED = re.compile(r"view|service|default|^min$|access|present|black|bw|download", re.I)
_THUMBNAIL = re.compile(r"thumb|teaser|preview", re.I)
_RECOGNISED = re.compile(r"ocr(?!-d)|fulltext", re.I)


@dataclass(frozen=True, slots=True)
class MetsFile:
    id: str
    #: The reference as the METS spells it.
    href: str
    #: The USE of the file or of its group, or else the group's ID.
    group: str
    kind: Kind
    #: "inside" the METS's folder, "outside" it (also by way of a link), or "remote".
    place: Place
    #: None if remote. The file need not exist.
    path: Path | None
    mime_type: str = ""
    size: int | None = None
    checksum: str = ""
    checksum_type: str = ""

    @property
    def file_name(self) -> str:
        return self.path.name if self.path else PurePosixPath(unquote(self.href.partition("?")[0])).name

    @property
    def is_at_hand(self) -> bool:
        return self.place == "inside" and self.path is not None and os.path.isfile(self.path)  # noqa: PTH113

    @property
    def has_known_checksum(self) -> bool:
        return bool(self.checksum) and self._algorithm in (*_HASHES, *_SUMS)

    @property
    def _algorithm(self) -> str:
        return self.checksum_type.lower().replace("-", "")

    def local(self) -> Path:
        """The file, if it is inside the METS's folder. A METS from elsewhere gets to name no other."""
        if self.place != "inside" or self.path is None:
            where = "is not on this computer" if self.place == "remote" else "lies outside the METS's folder"
            raise InputError(where, self.href, "Put a copy in that folder, and refer to it in the METS.")
        if not self.is_at_hand:
            raise InputError("is listed in the METS, but missing", self.path, "Get the file.")
        return self.path

    def mismatch(self) -> str | None:
        """How the file differs from its stated size or checksum. Raises as `local` does."""
        path = self.local()
        try:
            if self.size is not None and (size := path.stat().st_size) != self.size:
                return f"has {size:,} bytes where the METS states {self.size:,}"
            if self.has_known_checksum:
                found = checksum_of(path, self._algorithm)
                if found.lstrip("0") != self.checksum.lower().lstrip("0"):
                    return f"has the {self.checksum_type} {found} where the METS states {self.checksum}"
        except OSError as error:
            raise read_error(error, path) from error
        return None


def checksum_of(path: Path, algorithm: str) -> str:
    with path.open("rb") as file:
        if algorithm in _HASHES:
            return hashlib.file_digest(file, algorithm).hexdigest()
        total = _SUMS[algorithm](b"")
        while block := file.read(1 << 20):
            total = _SUMS[algorithm](block, total)
        return f"{total:08x}"


def locate(href: str, folder: Path, boundary: Path) -> tuple[Place, Path | None]:
    """Where a reference leads from `folder`. `boundary` is resolved."""
    href = href.replace("\\", "/")
    if _REMOTE.match(href):
        return "remote", None
    # Producers write relative paths as file://./a, file:///./a and file://a, with or without escapes.
    stated = re.sub(r"^file:(?://localhost(?=/)|///?(?=\.)|///(?=[a-z]:)|//)?", "", href, flags=re.I)
    path = folder / stated
    if "%" in stated and not os.path.lexists(path):
        path = folder / unquote(stated).replace("\0", "")
    is_on_a_drive = re.match("[a-zA-Z]:/", stated) and not Path(stated).is_absolute()
    is_inside = not is_on_a_drive and Path(os.path.realpath(path)).is_relative_to(boundary)
    return "inside" if is_inside else "outside", path


def kind_of(href: str, mime_type: str) -> Kind:
    try:
        suffix = PurePosixPath(urlsplit(href).path).suffix.lower()
    except ValueError:
        suffix = ""
    if mime_type.startswith("image/") or suffix in IMAGE_SUFFIXES:
        return "image"
    if mime_type == "application/pdf" or suffix == ".pdf":
        return "pdf"
    is_text = "xml" in mime_type or mime_type.startswith("text/") or suffix in _TEXT_SUFFIXES
    return "text" if is_text and "tei" not in mime_type else "other"


def best_image(files: Sequence[MetsFile]) -> MetsFile | None:
    """The fullest scan that is at hand, or else the fullest that is listed."""
    scans = [file for file in files if file.kind in ("image", "pdf") and not _THUMBNAIL.search(file.group)]
    # OCR-D's steps add cropped and straightened pictures, which the coordinates do not describe.
    originals = [f for f in scans if not f.group.upper().startswith("OCR-D-") or _MASTER.search(f.group)]

    def rank(file: MetsFile) -> tuple[bool, ...]:
        reduced = bool(_REDUCED.search(file.group))
        return not file.is_at_hand, file.kind == "pdf", not _MASTER.search(file.group), reduced

    return min(originals or scans[:1], key=rank, default=None)


def best_text_group(files: Sequence[MetsFile]) -> str | None:
    """The last group of recognised text, which in a workspace is the newest. Plain text comes last."""
    texts = [file for file in reversed(files) if file.kind == "text"]
    best = max(texts, key=lambda f: (not is_plain(f), bool(_RECOGNISED.search(f.group))), default=None)
    return best.group if best else None


def is_plain(file: MetsFile) -> bool:
    return file.mime_type == "text/plain" or file.href.lower().endswith(".txt")
