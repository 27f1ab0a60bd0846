"""The output folder, in which a result replaces only an unedited result of the same scan."""

import json
import os
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from reglet.batch.inputs import OVERLAY_SUFFIX, name_key
from reglet.errors import OutputError, UsageError
from reglet.files import write_atomically
from reglet.formats import OUTPUT_FORMATS

DEFAULT_FORMATS = ("txt", "page")
#: One JSON line for each page written: its name, its scan, and the checksum of each file.
LEDGER = ".reglet-ledger"
_ADVICE = "Choose another folder, or replace it with --overwrite."


@dataclass(frozen=True)
class Output:
    """Where results go, and in which forms."""

    folder: Path
    formats: Sequence[str] = DEFAULT_FORMATS
    #: Also draw each page's regions, lines and order.
    overlay: bool = False
    #: Also replace files that were edited, or that came from another scan or program.
    overwrite: bool = False

    def __post_init__(self) -> None:
        unknown = [name for name in self.formats if name not in OUTPUT_FORMATS]
        if unknown or not self.formats:
            cause = f"there is no format {unknown[0]!r}" if unknown else "no format was given"
            raise UsageError(cause, advice=f"Choose from {', '.join(OUTPUT_FORMATS)}.")

    @property
    def suffixes(self) -> list[str]:
        return [OUTPUT_FORMATS[name].suffix for name in self.formats] + [OVERLAY_SUFFIX] * self.overlay


class Destination:
    def __init__(self, output: Output) -> None:
        self._folder = folder = output.folder
        self._guarded = [] if output.overwrite else output.suffixes
        self._origins: dict[tuple[str, int], set[str]] = {}
        self._scan_folders: dict[Path, str] = {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._ledger = (folder / LEDGER).open("a+b", buffering=0)
            self._ledger.seek(0)
            records = self._ledger.read().splitlines()
        except OSError as error:
            advice = "Give a folder that you may write to."
            raise OutputError(f"cannot be written to ({error.strerror})", folder, advice) from error
        for record in records:
            # A line may have been cut short by a power failure. Its files then count as someone else's.
            with suppress(ValueError):
                name, scan, checksums = json.loads(record)
                for suffix, checksum in checksums.items():
                    self._origins.setdefault((name_key(name + suffix), checksum), set()).add(scan)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._ledger.close()

    def obstacle(self, name: str, scan: Path) -> OutputError | None:
        """Why a page's files must not be written, if they would replace somebody's work."""
        for suffix in self._guarded:
            path = self._folder / (name + suffix)
            try:
                content = path.read_bytes()
            except FileNotFoundError:
                continue
            except OSError as error:
                return OutputError(f"cannot be written ({error.strerror})", path, "Check the path.")
            scans = self._origins.get((name_key(name + suffix), zlib.crc32(content)))
            if not scans:
                return OutputError("was edited, or was not written by reglet ocr", path, _ADVICE)
            if self._relative(scan) not in scans:
                return OutputError(f"holds the text of another scan, {min(scans)}", path, _ADVICE)
        return None

    def write(self, name: str, contents: Mapping[str, bytes], scan: Path) -> list[Path]:
        """Write a page's files, given by suffix."""
        if refusal := self.obstacle(name, scan):
            raise refusal
        checksums = {suffix: zlib.crc32(content) for suffix, content in contents.items()}
        paths = [self._folder / (name + suffix) for suffix in contents]
        try:
            if "/" in name:
                paths[0].parent.mkdir(parents=True, exist_ok=True)
            # Recorded first, so that no file is ever there without its record.
            self._ledger.write(f"\n{json.dumps([name, self._relative(scan), checksums])}".encode())
        except OSError as error:
            advice = "Check the folder's permissions and free space."
            raise OutputError(f"cannot be written ({error.strerror})", paths[0], advice) from error
        for path, content in zip(paths, contents.values(), strict=True):
            write_atomically(path, content)
        return paths

    def _relative(self, scan: Path) -> str:
        """The scan as seen from here, which stays the same when both folders are moved."""
        folder = scan.parent
        if folder not in self._scan_folders:
            seen = folder.resolve()
            with suppress(ValueError):  # No relative path leads to another drive.
                seen = Path(os.path.relpath(seen, self._folder.resolve()))
            self._scan_folders[folder] = seen.as_posix()
        return f"{self._scan_folders[folder]}/{scan.name}"
