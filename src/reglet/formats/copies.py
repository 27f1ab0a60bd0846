"""The folder that converted or edited copies go to. No input or other work is replaced."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from reglet.errors import OutputError, RegletError, UsageError
from reglet.files import write_atomically
from reglet.formats.reading import UnknownFormatError

_TIMESTAMPS = re.compile(rb"<Created>[^<]*</Created>\s*<LastChange>[^<]*")


@dataclass
class FileResult:
    """What became of one input."""

    file: Path
    written: list[Path] = field(default_factory=list)
    #: Why a file in a folder was passed over.
    skipped: str | None = None
    error: RegletError | None = None

    @contextmanager
    def guarded(self, *, named: bool = True) -> Iterator[None]:
        """A file that fails costs only itself. One of another kind fails only if it was asked for by name."""
        try:
            yield
        except RegletError as error:
            if isinstance(error, UnknownFormatError) and not named:
                self.skipped = f"it {error.cause}"
            else:
                self.error = error


class OutputFolder:
    def __init__(self, folder: Path, inputs: Iterable[Path], *, overwrite: bool = False) -> None:
        self.folder, self._overwrite = folder, overwrite
        self._inputs = {path.resolve() for path in inputs}
        # Names are folded, as macOS and Windows do not tell letter cases apart.
        self._origins: dict[str, Path] = {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(f"cannot be made ({error.strerror})", folder, "Give a folder.") from error

    @classmethod
    def for_copies(cls, folder: Path, inputs: Collection[Path], *, overwrite: bool = False) -> Self:
        """For files that keep their names."""
        if folder.resolve() in {path.parent.resolve() for path in inputs}:
            advice = "Choose another output folder."
            raise UsageError("holds the inputs, which are never changed", folder, advice)
        return cls(folder, inputs, overwrite=overwrite)

    def write(self, contents: Mapping[str, bytes], result: FileResult) -> None:
        """Write the files made from one input, by name: all of them, or none."""
        for name, content in contents.items():
            path = self.folder / name
            if path.resolve() in self._inputs:
                raise OutputError(
                    f"would overwrite the input {path}", result.file, "Choose another output folder."
                )
            first = self._origins.setdefault(name.casefold(), result.file)
            if first != result.file:
                advice = "Send the two to different folders."
                raise OutputError(f"would get the same output name as {first}", result.file, advice)
            if not self._overwrite and path.is_file() and not _holds(path, content):
                advice = "Pass --overwrite to replace it."
                raise OutputError(f"would replace {path}, which has other content", result.file, advice)
        for name, content in contents.items():
            write_atomically(self.folder / name, content)
            result.written.append(self.folder / name)


def _holds(path: Path, content: bytes) -> bool:
    """Whether the file has this content already, timestamps aside."""
    try:
        return path.stat().st_size == len(content) and _undated(path.read_bytes()) == _undated(content)
    except OSError:
        return False


def _undated(content: bytes) -> bytes:
    return _TIMESTAMPS.sub(b"", content, count=1)
