"""Paths, and writing files so that a reader never sees half of one."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from reglet.errors import OutputError

#: One path or several.
Inputs = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def as_paths(inputs: Inputs) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | os.PathLike) else [Path(path) for path in inputs]


def write_atomically(path: Path, content: bytes) -> None:
    # The name is independent of the target's, which may already be as long as the system allows.
    partial = path.with_name(f".reglet-{os.urandom(6).hex()}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except BaseException as error:
        with suppress(OSError):
            partial.unlink()
        if isinstance(error, OSError):
            advice = "Check the folder's permissions and free space."
            raise OutputError(f"cannot be written ({error.strerror})", path, advice) from error
        raise
