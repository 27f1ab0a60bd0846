"""The output folder, in which a result replaces only an unedited result of the same scan."""

import json
import os
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from reglet.batch.inputs import name_key
from reglet.errors import OutputError
from reglet.files import write_atomically

#: One JSON line for each page written: its name, its scan, and the checksum of each file.
LEDGER = ".reglet-ledger"
_ADVICE = "Choose another folder, or replace it with --overwrite."


class Destination:
    def __init__(self, folder: Path, *, overwrite: bool = False) -> None:
        self._folder, self._overwrite = folder, overwrite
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

    def close(self) -> None:
        self._ledger.close()

    def check(self, name: str, suffixes: Iterable[str], scan: Path) -> None:
        """Refuse a page whose files would replace somebody's work."""
        for suffix in () if self._overwrite else suffixes:
            path = self._folder / (name + suffix)
            try:
                content = path.read_bytes()
            except FileNotFoundError:
                continue
            except OSError as error:
                raise OutputError(f"cannot be written ({error.strerror})", path, "Check the path.") from error
            scans = self._origins.get((name_key(name + suffix), zlib.crc32(content)))
            if not scans:
                raise OutputError("was edited, or was not written by reglet ocr", path, _ADVICE)
            if self._relative(scan) not in scans:
                raise OutputError(f"holds the text of another scan, {min(scans)}", path, _ADVICE)

    def write(self, name: str, contents: Mapping[str, bytes], scan: Path) -> list[Path]:
        """Write a page's files, given by suffix."""
        self.check(name, contents, scan)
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
