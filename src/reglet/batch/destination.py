"""The output folder, in which a result replaces only an unedited result of the same scan."""

# A `Path` for each page would slow the reading of lines.
# ruff: noqa: PTH103, PTH108, PTH112, PTH118, PTH120, PTH122

import os
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from reglet.batch.kept import KEPT_PAGES, Kept
from reglet.batch.ledger import LEDGER, Appended, Ledger, Record
from reglet.batch.output import Output
from reglet.batch.scratch import Scratch
from reglet.batch.sources import identity
from reglet.batch.stamps import Stamp, content_of
from reglet.errors import OutputError
from reglet.files import partial_file, write_atomically, write_error
from reglet.formats.mets_files import checksum_of
from reglet.intake import is_address

_ADVICE = "Choose another folder, or replace it with --overwrite."


class Destination:
    def __init__(self, output: Output, scratch: Scratch, is_input: Callable[[str], bool]) -> None:
        self.output, self.folder, self._is_input = output, output.folder, is_input
        self._prefix = os.path.join(self.folder, "")
        self._kept = Appended(self.folder / KEPT_PAGES)
        self._seen_from_here = lru_cache(64)(self._relative_folder)
        #: Names this run's unfinished files.
        self.tag = os.urandom(6).hex()
        self.ledger = Ledger(self.folder, scratch)
        self.resolved = os.path.realpath(self.folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ledger.close()
        self._kept.close()

    def make(self) -> None:
        """Once the request has proved sound, and before any page is read in vain."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / LEDGER).open("ab").close()
        except OSError as error:
            raise write_error(error, self.folder) from error

    def holds_result(self, resolved: str) -> bool:
        """Whether a run wrote this scan or METS, which is then no input."""
        relative = Path(os.path.relpath(resolved, self.resolved)).as_posix()
        name = os.path.splitext(relative)[0].removesuffix(".mets")
        written = {record.checksums.get(relative[len(name) :]) for record in self.ledger.records(name)}
        return bool(written - {None}) and _checksum(Path(resolved)) in written

    def finished(self, name: str, stamp: Stamp, suffixes: Iterable[str]) -> list[Record]:
        """The records of this very work, newest first, if its files are all there as they were written."""
        if not (records := self.ledger.records(name)):
            return []
        origin = self._relative(stamp.origin)
        same = [r for r in records if r.origin == origin and r.details.get("recipe") == stamp.recipe]
        unchanged = [record for record in same if record.details.get("state") == stamp.state]
        # A scan that was only touched or copied need not be read again.
        if same and not unchanged and self.output.resume:
            content = content_of(Path(stamp.origin), stamp.state)
            alike = [record for record in same if record.details.get("content") == content]
            unchanged = [record for record in alike if record.details["state"] == alike[0].details["state"]]
            for record in reversed(unchanged):
                self.ledger.add(record._replace(details=record.details | {"state": stamp.state}))
        if unchanged and self.output.resume and all(self._holds(name, s, unchanged) for s in suffixes):
            return unchanged
        for record in records:  # A killed run may have left half of a file.
            with suppress(OSError, ValueError):
                os.unlink(partial_file(self._prefix + name, str(record.details.get("tag"))))
        return []

    def _holds(self, name: str, suffix: str, records: list[Record]) -> bool:
        written = {record.checksums.get(suffix) for record in records} - {None}
        return bool(written) and _checksum(self.folder / (name + suffix)) in written

    def guard(self, name: str, stamp: Stamp, suffixes: Iterable[str], layout: Path | None = None) -> None:
        """Raises if writing these files would replace an input or somebody's work."""
        for suffix in suffixes:
            if not os.path.lexists(place := self._prefix + name + suffix):
                continue
            path = Path(place)
            if self._is_input(identity(path)) or _is_same(path, stamp.origin) or _is_same(path, layout):
                raise OutputError("is an input, and is never replaced", path, "Choose another folder.")
            if self.output.overwrite:
                continue
            checksum = _checksum(path)
            origins = {r.origin for r in self.ledger.records(name) if r.checksums.get(suffix, -1) == checksum}
            if not origins:
                raise OutputError("was edited, or was not written by reglet ocr", path, _ADVICE)
            if self._relative(stamp.origin) not in origins:
                raise OutputError(f"holds the text of another scan, {min(origins)}", path, _ADVICE)

    def announce(self, name: str, stamp: Stamp, checksums: dict[str, int], **details: Any) -> None:
        """To be called before files are written, so that none is ever there without its record."""
        try:
            if "/" in name and not os.path.isdir(folder := os.path.dirname(self._prefix + name)):
                os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise write_error(error, self.folder / name) from error
        details = {"recipe": stamp.recipe, "state": stamp.state, "tag": self.tag} | details
        self.ledger.add(Record(name, self._relative(stamp.origin), checksums, details))

    def write(self, name: str, stamp: Stamp, contents: Mapping[str, bytes], **details: Any) -> list[str]:
        """Write files, given by suffix."""
        self.guard(name, stamp, contents)
        self.announce(name, stamp, {suffix: zlib.crc32(data) for suffix, data in contents.items()}, **details)
        paths = [self._prefix + name + suffix for suffix in contents]
        for path, content in zip(paths, contents.values(), strict=True):
            write_atomically(path, content, self.tag)
        return paths

    def keep(self, packed: bytes) -> Kept:
        return Kept(self._kept.append(packed), len(packed), zlib.crc32(packed))

    def _relative(self, origin: str) -> str:
        """As seen from here, which stays the same when both folders are moved."""
        if is_address(origin):
            return origin
        folder, name = os.path.split(origin)
        return f"{self._seen_from_here(folder)}/{name}"

    def _relative_folder(self, folder: str) -> str:
        seen = os.path.realpath(folder)
        with suppress(ValueError):  # No relative path leads to another drive.
            seen = os.path.relpath(seen, self.resolved)
        return Path(seen).as_posix()


def _checksum(path: Path) -> int | None:
    try:
        return int(checksum_of(path, "crc32"), 16)
    except OSError:
        return None


def _is_same(path: Path, other: str | Path | None) -> bool:
    try:
        return other is not None and path.samefile(other)
    except OSError:
        return False
